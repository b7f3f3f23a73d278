//! The page's side of the workers.

mod client;
mod protocol;
mod slot;

pub(crate) use client::warm_up;
pub(crate) use protocol::*;
pub(crate) use slot::Slot;
