//! A document in each format. Text from the input is made harmless here, and nowhere earlier.

mod html;
pub(crate) mod markdown;
mod sketch;
mod text;

pub(crate) use self::html::html;
pub(crate) use self::markdown::markdown;
pub(crate) use self::text::text;
