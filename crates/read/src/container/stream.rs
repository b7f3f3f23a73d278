//! Small adapters for readers.

use std::cell::Cell;
use std::io::{self, Read, Seek, SeekFrom};

use super::{CHUNK, ReadSeek};

/// A reader made from a function.
pub(super) struct ReadWith<F>(pub F);

impl<F: FnMut(&mut [u8]) -> io::Result<usize>> Read for ReadWith<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (self.0)(buffer)
    }
}

/// Counts what is read from a seekable input.
pub(super) struct Seeker<'a> {
    pub inner: &'a mut dyn ReadSeek,
    pub consumed: &'a Cell<u64>,
}

impl Read for Seeker<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.inner.read(buffer)?;
        self.consumed.set(self.consumed.get() + read as u64);
        Ok(read)
    }
}

impl Seek for Seeker<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.inner.seek(to)
    }
}

/// The next chunk of `input`, which is shorter only at its end or at a failure.
pub(super) fn read_head(input: &mut dyn Read) -> Vec<u8> {
    let mut head = Vec::new();
    // The walk reports a failure where it happens; here it only makes the head shorter.
    let _ = input.take(CHUNK as u64).read_to_end(&mut head);
    head
}
