//! Reads the HPROF heap dumps of JDK 8 to 25, and names what holds the memory.
//!
//! It does no I/O of its own, and knows nothing of GC logs. A dump is pushed through twice:
//!
//! 1. [`Scan`] sees every byte, and keeps the graph of objects in columns of `u32`.
//! 2. [`Lookup`] asks for the few places that hold the names of threads. No other value is read.
//!
//! The [`Heap`] then gives a summary for the report, and an [`Explorer`] answers the page. Nothing
//! recurses, and no length from the file is trusted before the bytes behind it have arrived.
//!
//! ```no_run
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let heap = pausetrail_heap::read(std::fs::File::open("heap.hprof")?)?;
//! for holder in heap.summary().holders {
//!     println!("{} holds {}", holder.name, holder.retained_bytes);
//! }
//! # Ok(())
//! # }
//! ```

mod column;
mod dominators;
mod explorer;
mod graph;
mod holders;
mod hprof;
mod loaders;
mod paths;
mod reach;
mod summary;

use std::io::{self, Read, Seek, SeekFrom};

use pausetrail_model::{Bytes, Count, HeapReading};

use crate::dominators::Dominators;
pub use crate::explorer::Explorer;
use crate::graph::Graph;
use crate::holders::Claims;
pub use crate::hprof::{Lookup, Scan};

/// A chunk is parsed while it is still in the processor's cache.
const CHUNK: usize = 256 << 10;

/// How large a graph may be.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub objects: u32,
    pub references: u32,
}

impl Limits {
    /// What an index of 32 bits can tell apart.
    pub const WIDEST: Self = Self { objects: 1_000_000_000, references: 3_000_000_000 };
    /// What fits the 4 GiB of a WebAssembly module, with the tree that the page opens.
    pub const BROWSER: Self = Self { objects: 80_000_000, references: 160_000_000 };
}

/// Why a dump cannot be analysed. One that is merely cut off can.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("It could not be read to the end: {0}.")]
    Io(#[from] io::Error),
    #[error("This is not a heap dump in the HPROF format that HotSpot writes.")]
    NotHprof,
    #[error("This heap dump is damaged at byte {}: {what}. Copy or take it again.", Count(*at))]
    Damaged { at: u64, what: &'static str },
    #[error("This heap dump is cut off before its first object. Copy or take it again.")]
    Empty,
    #[error("This heap dump has more than the limit of {} {what}.", Count((*limit).into()))]
    TooLarge { limit: u32, what: &'static str },
}

/// The objects of a dump, with who dominates and who holds each.
pub struct Heap {
    graph: Graph,
    dominators: Dominators,
    claims: Claims,
}

impl Heap {
    fn new(mut graph: Graph) -> Self {
        if graph.incomplete {
            reach::adopt_orphans(&mut graph);
        }
        let dominators = Dominators::of(&graph.edges, graph.root_objects(), |it| graph.size(it));
        let claims = Claims::of(&graph, &dominators);
        Self { graph, dominators, claims }
    }

    /// The summary, with the size of the file.
    pub fn reading(&self) -> HeapReading {
        HeapReading { size: Bytes(self.graph.file_bytes), dump: self.summary() }
    }
}

/// Both passes over a dump that is not compressed.
pub fn read(mut input: impl Read + Seek) -> Result<Heap, Error> {
    let mut lookup = scan(&mut input, Limits::WIDEST)?;
    look_up(&mut lookup, &mut input, |input, _, to| input.seek(SeekFrom::Start(to)).map(drop))?;
    Ok(lookup.finish())
}

/// The first pass, over a stream.
pub fn scan(input: &mut dyn Read, limits: Limits) -> Result<Lookup, Error> {
    let mut scan = Scan::new(limits);
    let mut chunk = vec![0; CHUNK];
    loop {
        match input.read(&mut chunk)? {
            0 => return scan.finish(),
            length => scan.feed(&chunk[..length])?,
        }
    }
}

/// The second pass, over a stream that starts at the dump's first byte again.
pub fn look_up_in_stream(lookup: &mut Lookup, mut input: &mut dyn Read) -> io::Result<()> {
    look_up(lookup, &mut input, |input, from, to| {
        io::copy(&mut input.take(to - from), &mut io::sink()).map(drop)
    })
}

fn look_up<R: Read>(
    lookup: &mut Lookup,
    input: &mut R,
    advance: impl Fn(&mut R, u64, u64) -> io::Result<()>,
) -> io::Result<()> {
    let mut chunk = vec![0; CHUNK];
    let mut at = 0;
    while let Some(wanted) = lookup.position() {
        advance(input, at, wanted)?;
        let length = input.read(&mut chunk)?;
        if length == 0 {
            break;
        }
        lookup.feed(&chunk[..length]);
        at = wanted + length as u64;
    }
    Ok(())
}
