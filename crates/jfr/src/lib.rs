//! A small reader of Java Flight Recorder files, as written by JDK 8u262 and later.
//!
//! A recording is a series of self-contained chunks, and one is held in memory at a time. Each
//! describes its own types, so nothing here knows any event. Nothing is decoded until it is asked
//! for, and no length from the file is trusted before the bytes behind it have arrived.
//!
//! ```no_run
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let mut chunks = pausetrail_jfr::Chunks::new(std::fs::File::open("recording.jfr")?);
//! while let Some(chunk) = chunks.next_chunk()? {
//!     for ((), event) in chunk.events(|name| (name == "jdk.GarbageCollection").then_some(())) {
//!         println!("{:?}", event.get("cause").and_then(|cause| cause.text()));
//!     }
//! }
//! # Ok(())
//! # }
//! ```

mod chunk;
mod cursor;
mod metadata;
mod stream;
mod value;

pub use chunk::Chunk;
pub use stream::Chunks;
pub use value::Value;

/// The first bytes of every chunk.
pub const MAGIC: &[u8; 4] = b"FLR\0";

/// The largest chunk that is read, in bytes.
pub const MAX_CHUNK_SIZE: u64 = 256 << 20;

/// Why a chunk cannot be read. The chunks before it stand.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("no chunk header stands where one should")]
    NoHeader,
    #[error("it is in format {major}.{minor}, and only format 2 (JDK 8u262 and later) is read")]
    Version { major: u16, minor: u16 },
    #[error("a chunk is larger than the limit of {} MiB", MAX_CHUNK_SIZE >> 20)]
    TooLarge,
    #[error("it was cut short before the JVM had described its events")]
    NoMetadata,
    #[error(
        "it is unfinished: async-profiler writes the stacks only when it stops, as with `asprof stop PID`"
    )]
    Unfinished,
    #[error("the description of its events is damaged")]
    DamagedMetadata,
}
