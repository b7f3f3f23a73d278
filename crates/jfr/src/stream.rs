//! Cuts a stream of bytes into chunks.

use std::io::Read;

use crate::{Chunk, Error, MAGIC, MAX_CHUNK_SIZE};

const HEADER_SIZE: u64 = 68;
/// The size that async-profiler gives a chunk until it closes it.
const UNFINISHED_SIZE: u64 = 1 << 30;
const FIRST_READ: u64 = 1 << 20;

/// The chunks of a recording. They share one buffer, so only one is open at a time.
#[derive(Debug)]
pub struct Chunks<R> {
    input: R,
    buffer: Vec<u8>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Header {
    pub start_nanos: i64,
    pub start_ticks: i64,
    pub nanos_per_tick: f64,
    /// The JVM closed the chunk, and all of it is here.
    pub complete: bool,
}

impl<R: Read> Chunks<R> {
    pub fn new(input: R) -> Self {
        Self { input, buffer: Vec::new() }
    }

    /// `None` at the end of the recording.
    pub fn next_chunk(&mut self) -> Result<Option<Chunk<'_>>, Error> {
        self.fill(HEADER_SIZE)?;
        if self.buffer.is_empty() {
            return Ok(None);
        }
        let (mut header, size) = parse_header(&self.buffer)?;
        // Before JDK 14 the size stays zero until the chunk is closed.
        let wanted = size.checked_sub(HEADER_SIZE).unwrap_or(MAX_CHUNK_SIZE);
        self.fill(wanted)?;
        if self.buffer.len() as u64 >= MAX_CHUNK_SIZE {
            return Err(Error::TooLarge);
        }
        header.complete &= self.buffer.len() as u64 == wanted;
        Chunk::index(header, &self.buffer).map(Some)
    }

    /// Reads up to `wanted` bytes. The buffer grows with what arrives, not with what was promised.
    fn fill(&mut self, wanted: u64) -> Result<(), Error> {
        self.buffer.clear();
        loop {
            let held = self.buffer.len() as u64;
            let step = (wanted - held).min(held.max(FIRST_READ));
            self.buffer.reserve_exact(step as usize);
            let read = self.input.by_ref().take(step).read_to_end(&mut self.buffer)?;
            if step == 0 || (read as u64) < step {
                return Ok(());
            }
        }
    }
}

/// The header, and the size that it gives its chunk.
fn parse_header(bytes: &[u8]) -> Result<(Header, u64), Error> {
    let bytes = bytes.first_chunk::<{ HEADER_SIZE as usize }>();
    let bytes = bytes.filter(|bytes| bytes.starts_with(MAGIC)).ok_or(Error::NoHeader)?;
    let short = |at: usize| u16::from_be_bytes([bytes[at], bytes[at + 1]]);
    let long = |at: usize| i64::from_be_bytes(std::array::from_fn(|index| bytes[at + index]));
    let (major, minor, size, ticks_per_second) = (short(4), short(6), long(8) as u64, long(56));
    if major != 2 {
        return Err(Error::Version { major, minor });
    }
    if size == UNFINISHED_SIZE {
        return Err(Error::Unfinished);
    }
    if size > MAX_CHUNK_SIZE {
        return Err(Error::TooLarge);
    }
    if ticks_per_second <= 0 {
        return Err(if size == 0 { Error::NoMetadata } else { Error::NoHeader });
    }
    let header = Header {
        start_nanos: long(32),
        start_ticks: long(48),
        nanos_per_tick: 1e9 / ticks_per_second as f64,
        complete: bytes[64] == 0,
    };
    Ok((header, size))
}
