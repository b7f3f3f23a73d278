//! Readings of what a process holds besides objects, and of the limits of its container.

use crate::{Bytes, Name};

/// One figure about the memory of a process. All are bytes, unless they say otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gauge {
    Resident,
    /// The resident memory that neither maps a file nor is shared.
    Anonymous,
    /// Resident shared memory, which is where ZGC keeps its heap.
    Shared,
    Swapped,
    /// The pages of the heap that have been written to, and so take up memory.
    HeapTouched,
    HeapCommitted,
    Metaspace,
    CodeCache,
    DirectBuffers,
    /// What the C allocator has had back, and keeps.
    AllocatorRetained,
    /// A count.
    Threads,
    /// The JVM's age, in whole seconds.
    Uptime,
    ContainerLimit,
    /// The anonymous memory of all the container's processes.
    ContainerAnonymous,
    /// Shared memory and files in tmpfs, which the kernel cannot drop.
    ContainerShared,
    ContainerKernel,
    /// All that the container is charged for, less idle file cache.
    ContainerWorkingSet,
}

/// The figures that one source gave at one moment.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MemoryReading(Vec<(Gauge, u64)>);

impl MemoryReading {
    pub fn get(&self, gauge: Gauge) -> Option<u64> {
        self.0.iter().find(|(known, _)| *known == gauge).map(|&(_, value)| value)
    }

    pub fn set(&mut self, gauge: Gauge, value: u64) {
        self.0.retain(|(known, _)| *known != gauge);
        self.0.push((gauge, value));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl FromIterator<(Gauge, u64)> for MemoryReading {
    fn from_iter<T: IntoIterator<Item = (Gauge, u64)>>(figures: T) -> Self {
        Self(figures.into_iter().collect())
    }
}

/// A summary of Native Memory Tracking. Sizes are of committed memory.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TrackedMemory {
    /// Missing if the summary was cut or filtered.
    pub total: Option<Tracked>,
    pub categories: Vec<(Name, Tracked)>,
    /// It gives changes since a baseline.
    pub is_diff: bool,
    /// What the sizes were rounded to.
    pub unit: Bytes,
    pub threads: Option<u64>,
    /// Before JDK 11, direct buffers count as `Internal`.
    pub is_before_11: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tracked {
    pub now: Bytes,
    /// The same as `now`, outside a diff.
    pub at_baseline: Bytes,
}

/// The counters of a CPU quota, from the start of the container.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CpuThrottling {
    /// The scheduler's periods in which the container ran.
    pub periods: u64,
    /// Those in which it used up its quota, and was stopped until the next.
    pub throttled: u64,
    /// In thousandths of a CPU.
    pub quota_millis: Option<u64>,
}

/// The class loaders that have not been unloaded. Some may be garbage already.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ClassLoaders(pub Vec<ClassLoader>);

#[derive(Clone, Debug, PartialEq)]
pub struct ClassLoader {
    pub class: Name,
    pub classes: u64,
    /// Its metaspace, in bytes or, in some builds of JDK 17, in words. Only shares are safe.
    pub size: u64,
}
