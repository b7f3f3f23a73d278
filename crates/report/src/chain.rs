//! Escalation chains: each climb from a failed allocation or a request towards a Full GC.

use pausetrail_model::{Bytes, Nanos, OomKind, Span};

use crate::Location;

report_types! {
    /// All climbs of one shape. The rungs are those of the one that lost most time.
    pub struct Chain {
        pub trigger: Trigger,
        pub count: u64,
        /// From the start of the first climb to the end of the last.
        pub span: Span,
        /// Stopped time over all the climbs.
        #[serde(rename = "paused_ms")]
        pub paused: Nanos,
        pub rungs: Vec<Rung>,
        pub soft_references: SoftReferences,
        pub end: ChainEnd,
        /// The OutOfMemoryError in the evidence that followed.
        pub oom: Option<OomKind>,
        /// Words.
        pub title: String,
        /// Words: where it ended, and how sure that is.
        pub outcome: String,
    }

    pub enum Trigger {
        Allocation,
        HumongousAllocation,
        EvacuationFailure,
        PromotionFailure,
        PromotionGuarantee,
        ConcurrentModeFailure,
        Metaspace,
        AllocationStall,
        Explicit,
        Diagnostic,
        /// The log states no cause, or one that we do not know.
        Unstated,
    }

    pub struct Rung {
        pub step: RungStep,
        /// Collections or stalls of the same step in a row that this rung stands for.
        pub repeats: u64,
        pub gc_id: Option<u32>,
        pub cause: Option<String>,
        pub span: Span,
        #[serde(rename = "heap_before_bytes")]
        pub before: Option<Bytes>,
        #[serde(rename = "heap_after_bytes")]
        pub after: Option<Bytes>,
        #[serde(rename = "capacity_bytes")]
        pub capacity: Option<Bytes>,
        /// Stopped time or, for stalls and pacing, the longest wait of one thread.
        #[serde(rename = "lost_ms")]
        pub lost: Nanos,
        pub location: Location,
        /// Words: the step as this collector's ladder names it.
        pub label: String,
    }

    pub enum RungStep {
        Young,
        EvacuationFailure,
        PromotionFailure,
        ConcurrentCycle,
        Pacing,
        Stall,
        Degenerated,
        /// A Full GC that Parallel ran after, or instead of, a young collection.
        ErgonomicFull,
        Full,
        /// The last collection before an OutOfMemoryError.
        SoftReferenceClearing,
        /// The collector itself reported the failed allocation.
        AllocationFailed,
    }

    /// How sure it is that the rung which clears soft references was reached.
    pub enum SoftReferences {
        NotReached,
        /// Back-to-back Full GCs under Serial or Parallel, where separate allocations look the same.
        WeakInference,
        /// The second Full GC starts as the first ends, with nothing allocated between them.
        Inference,
        /// Two Full GCs inside one safepoint.
        StrongInference,
        Stated,
    }

    pub enum ChainEnd {
        /// A requested collection ran. Nothing was wrong with the heap.
        Completed = "completed",
        Recovered = "recovered",
        /// The allocation went through, but the heap stayed nearly full.
        BarelyRecovered = "recovered, heap still full",
        LastStepBeforeOom = "at the last step before OOM",
        OomSeen = "OOM seen",
    }
}
