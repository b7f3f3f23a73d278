//! Thread-local allocation buffer statistics, which cover the time since the previous collection.

use crate::{Bytes, Moment, Place, Share};

#[derive(Clone, Debug, PartialEq)]
pub struct TlabTotals {
    pub at: Moment,
    pub gc_id: Option<u32>,
    pub threads: u32,
    pub usage: TlabUsage,
    /// Empty unless logged at trace level.
    pub per_thread: Vec<TlabThread>,
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TlabThread {
    /// The operating system's thread id.
    pub id: u64,
    pub desired_size: Bytes,
    pub usage: TlabUsage,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TlabUsage {
    pub refills: u64,
    /// Objects allocated outside a buffer.
    pub slow_allocations: u64,
    /// Wasted bytes as a share of all bytes handed out as buffers.
    pub waste: Share,
    /// Unused in the buffers that were live when the collection began.
    pub gc_waste: Bytes,
    /// Discarded when a buffer was swapped for a new one: `slow` and `fast` together.
    pub refill_waste: Bytes,
}

impl TlabUsage {
    pub fn wasted(&self) -> Bytes {
        self.gc_waste + self.refill_waste
    }
}
