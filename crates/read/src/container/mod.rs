//! Unpacks archives, encodings and exports down to text and recordings.

use std::io::{Read, Seek};

use crate::intake::Intake;

/// Whether a file that starts with `head` can go straight to [`crate::Reader::text`].
pub fn is_plain_text(head: &[u8]) -> bool {
    !head.contains(&0)
}

pub(crate) fn read(intake: &mut Intake, name: &str, input: impl Read + Seek) {
    read_stream(intake, name, input);
}

pub(crate) fn read_stream(intake: &mut Intake, name: &str, mut input: impl Read) {
    let source = intake.add_source(name);
    let mut feed = intake.text(source);
    let mut buffer = vec![0; 1 << 16];
    while let Ok(length @ 1..) = input.read(&mut buffer) {
        feed.feed(&buffer[..length]);
    }
    feed.finish();
}
