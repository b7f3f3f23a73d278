//! Who holds each object, in the terms of the code's author.
//!
//! Dominators say how much, but often not who: an executor is kept by its own workers as well as
//! by the application's field, and 24 threads with a little each dominate nothing large. So every
//! reachable object is claimed by one place in the code, and equal places are added up.

mod claims;
mod collection;
mod contents;
mod describe;

pub(crate) use claims::Claims;
pub(crate) use describe::describe;
