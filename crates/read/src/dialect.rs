//! What the scanner asks of each kind of text.

use pausetrail_model::Place;

use crate::record::{Sink, Stamp};

/// A line with its prefix, colour codes and line end taken off.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Line<'a> {
    pub text: &'a [u8],
    pub place: Place,
    /// The time that a log shipper put in the prefix, for records that have none of their own.
    pub shipped: &'a Stamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Claim {
    /// JVM output whose kind we know, used or not.
    Understood,
    /// Looks like this dialect, but no rule reads it.
    Unknown,
    NotMine,
}

impl Claim {
    /// The claim on a line that holds two records. One that could not be read must show.
    pub fn and(self, other: Self) -> Self {
        if self == Self::NotMine || other == Self::Unknown { other } else { self }
    }
}

/// One kind of text. Each stream has an instance of its own, so it may keep state between lines.
pub(crate) trait Dialect {
    /// Words of which every line that can begin a record has one. None may need escaping in JSON.
    /// Amid an application's output, only lines with a keyword are offered to the dialects.
    fn keywords() -> Vec<&'static str>
    where
        Self: Sized;

    /// Where a record of this dialect starts in a raw line. What precedes it is the prefix.
    fn locate(raw: &[u8]) -> Option<usize>
    where
        Self: Sized;

    /// The part of an application's own prefix that names the JVM, if it is known to have one.
    fn jvm_named(_prefix: &[u8]) -> Option<&[u8]>
    where
        Self: Sized,
    {
        None
    }

    /// Reads a line that this dialect located, or one that no dialect did, which may continue an
    /// open record. Answering [`Claim::NotMine`] is cheap, and at most notes that other text came.
    fn read(&mut self, line: &Line<'_>, sink: &mut dyn Sink) -> Claim;

    /// A shortcut past every `locate`, offered to the dialect that understood the stream's last
    /// line. Answer `None`, and change nothing, unless the text is yours from its first byte.
    fn read_next(&mut self, _line: &Line<'_>, _sink: &mut dyn Sink) -> Option<Claim> {
        None
    }

    /// Whether a record is under way that may go on after lines that no dialect reads. While it
    /// is, every line is offered, with or without a keyword.
    fn is_open(&self) -> bool {
        false
    }

    /// Is shown the command that printed this stream, where its line stands in another.
    fn take_command(&mut self, _command: &[u8]) {}

    /// The stream has ended.
    fn finish(&mut self, _sink: &mut dyn Sink) {}
}
