//! The numbers of one JVM. Each is absent, not zero, when the input lacks it.

use pausetrail_model::{Bytes, Nanos, PauseKind, Share, Span};

report_types! {
    #[derive(Default)]
    pub struct Metrics {
        /// The time that the input covers, less its gaps.
        #[serde(rename = "observed_ms")]
        pub observed: Option<Nanos>,
        pub pauses: Option<Distribution>,
        pub pauses_by_kind: Vec<KindDistribution>,
        /// The share of observed time spent in GC pauses.
        pub paused_share: Option<Share>,
        /// Absent from the reports and links of the first release.
        #[serde(default)]
        pub stopped: Option<Stopped>,
        pub worst_window: Option<WorstWindow>,
        #[serde(rename = "allocation_bytes_per_s")]
        pub allocation_rate: Option<Bytes>,
        #[serde(rename = "promotion_bytes_per_s")]
        pub promotion_rate: Option<Bytes>,
        /// What was left after collections of the old generation.
        pub live_set: Option<SizeRange>,
        pub metaspace: Option<SizeRange>,
        /// Links do not carry these two.
        #[serde(default)]
        pub heap_growth: Option<Growth>,
        #[serde(default)]
        pub metaspace_growth: Option<Growth>,
        /// The largest committed heap seen. It is not `-Xmx`.
        #[serde(rename = "peak_capacity_bytes")]
        pub peak_capacity: Option<Bytes>,
        /// Where pause time went, most first.
        pub phases: Vec<PhaseTotal>,
        pub cycles: Option<CycleCounts>,
        /// Waits of single threads for memory. They overlap, and are no pause time.
        pub stalls: Option<Distribution>,
    }

    /// What the application felt: GC pauses, waits for a safepoint, other VM operations and
    /// allocation stalls, each stop once. Gates judge these figures.
    #[derive(Copy, Default)]
    pub struct Stopped {
        #[serde(rename = "longest_ms")]
        pub longest: Option<Nanos>,
        pub share: Option<Share>,
        /// Otherwise the figure is only a lower bound, which can fail a limit but not pass it.
        pub knows_longest: bool,
        pub knows_share: bool,
    }

    /// The worst of all JVMs, which is all that a gate needs.
    #[derive(Copy, Default)]
    pub struct GateFigures {
        pub stopped: Stopped,
        /// No evidence is known to be missing, and every file was read.
        pub is_whole: bool,
    }

    /// The latest stretch in which the least that collections leave rose steadily, or stayed level.
    pub struct Growth {
        pub span: Span,
        #[serde(rename = "first_bytes")]
        pub first: Bytes,
        #[serde(rename = "last_bytes")]
        pub last: Bytes,
        /// Zero where it stayed level.
        pub bytes_per_hour: Bytes,
        /// No collection of the whole space has shown whether the rise is live data or garbage.
        pub unconfirmed: bool,
        pub evidence: Vec<crate::Location>,
    }

    /// Percentiles are by nearest rank, over every event.
    #[derive(Copy, Default)]
    pub struct Distribution {
        pub count: u64,
        #[serde(rename = "total_ms")]
        pub total: Nanos,
        #[serde(rename = "median_ms")]
        pub median: Nanos,
        #[serde(rename = "p90_ms")]
        pub p90: Nanos,
        #[serde(rename = "p99_ms")]
        pub p99: Nanos,
        #[serde(rename = "max_ms")]
        pub max: Nanos,
    }

    #[derive(Copy)]
    pub struct KindDistribution {
        pub kind: PauseKind,
        pub pauses: Distribution,
    }

    /// The stretch in which pauses took the largest share of the time.
    #[derive(Copy)]
    pub struct WorstWindow {
        pub span: Span,
        pub paused_share: Share,
    }

    #[derive(Copy)]
    pub struct SizeRange {
        #[serde(rename = "first_bytes")]
        pub first: Bytes,
        #[serde(rename = "last_bytes")]
        pub last: Bytes,
        #[serde(rename = "peak_bytes")]
        pub peak: Bytes,
    }

    pub struct PhaseTotal {
        pub name: String,
        #[serde(rename = "total_ms")]
        pub total: Nanos,
        #[serde(rename = "max_ms")]
        pub max: Nanos,
    }

    #[derive(Copy, Default)]
    pub struct CycleCounts {
        pub started: u64,
        pub completed: u64,
        pub aborted: u64,
        pub undone: u64,
    }
}
