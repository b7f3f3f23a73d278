//! How full the heap was at one moment.

use crate::{Bytes, Share};

/// One reading of the heap, garbage included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HeapUse {
    pub heap: SpaceSize,
    /// The old generation, where it has a boundary of its own.
    pub old: Option<SpaceSize>,
    /// What is in use in the young generation.
    pub young: Option<Bytes>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SpaceSize {
    pub used: Bytes,
    pub committed: Option<Bytes>,
    /// What it may grow to.
    pub max: Option<Bytes>,
}

impl SpaceSize {
    /// The share of its maximum that is in use.
    pub fn fullness(self) -> Option<Share> {
        self.used.share_of(self.max?)
    }
}
