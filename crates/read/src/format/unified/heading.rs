//! What a line of a JVM's log says of when and by whom it was written, before it is interpreted.

use super::decorators::Decorators;
use super::locate;
use crate::cursor::Cursor;
use crate::record::Stamp;

/// What precedes the message, in a unified log or in one of JDK 8.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Heading {
    pub stamp: Stamp,
    pub pid: Option<u32>,
    pub gc_id: Option<u32>,
}

impl Heading {
    /// Splits a line that has no prefix.
    pub fn split(text: &[u8]) -> (Self, &[u8]) {
        let (decorators, message) = Decorators::split(text);
        let mut message = Cursor::new(message);
        let gc_id = locate::gc_id(&mut message);
        (Self { stamp: decorators.stamp(), pid: decorators.pid(), gc_id }, message.rest())
    }
}
