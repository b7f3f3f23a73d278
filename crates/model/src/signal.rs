//! Things that a JVM says once, outside any pause.

use crate::{Bytes, Crash, GuardTrip, Killer, Moment, Name, Nanos, Place};

#[derive(Clone, Debug, PartialEq)]
pub struct Signal {
    pub at: Option<Moment>,
    pub kind: SignalKind,
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq)]
pub enum SignalKind {
    /// A `SafepointTimeout` report, with the threads that had not stopped.
    SafepointTimeout {
        late_threads: Vec<Name>,
    },
    /// Parallel weighed the expected promotion against free old space.
    PromotionCheck {
        padded_average: Bytes,
        free_old: Bytes,
        chose_full: bool,
    },
    /// `Retried waiting for GCLocker too often`.
    GcLockerGaveUp {
        thread: Option<Name>,
    },
    /// The collector says that an allocation failed for good: ZGC's `Out Of Memory`, or G1's
    /// overhead limit.
    AllocationFailed {
        thread: Option<Name>,
    },
    /// `Failed to start thread`.
    ThreadStartFailed,
    /// The automatic heap dump ran.
    HeapDumped {
        size: Option<Bytes>,
        took: Option<Nanos>,
    },
    /// Asynchronous logging lost lines, so counts are lower bounds.
    LinesDropped {
        count: u64,
    },
    /// An application's own account of how much of a window went to GC.
    ReportedOverhead {
        collecting: Nanos,
        window: Nanos,
    },
    /// An application's own look at how much of the heap is in use.
    ReportedHeap {
        used: Bytes,
        max: Option<Bytes>,
    },
    /// The code cache, or one of its heaps, is full, and the compiler has stopped.
    CodeCacheFull,
    /// Netty found a buffer that was never released.
    BufferLeak {
        allocated_in: Option<Name>,
    },
    Guard(Box<GuardTrip>),
    /// Exit code 137, with no reason given.
    Sigkill {
        platform: Option<Killer>,
    },
    Crash(Box<Crash>),
}
