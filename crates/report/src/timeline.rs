//! Series for charts. When events outnumber columns, each column keeps its extremes, so no spike
//! is lost. Statistics are never computed from these points.

use pausetrail_model::{Bytes, CycleOutcome, Moment, Nanos, PauseKind, Span};

report_types! {
    #[derive(Default)]
    pub struct Timeline {
        /// What the series cover: the window, or else the whole run.
        pub span: Span,
        /// Whether any series holds fewer points than there are events.
        pub reduced: bool,
        pub heap_before: Vec<SizePoint>,
        pub heap_after: Vec<SizePoint>,
        pub capacity: Vec<SizePoint>,
        pub live_set: Vec<SizePoint>,
        pub metaspace: Vec<SizePoint>,
        /// Bytes a second.
        pub allocation_rate: Vec<SizePoint>,
        /// Bytes a second.
        pub promotion_rate: Vec<SizePoint>,
        /// One series for each kind that occurs.
        pub pauses: Vec<PauseSeries>,
        pub time_to_safepoint: Vec<TimePoint>,
        pub stalls: Vec<TimePoint>,
        pub cycles: Vec<CycleBar>,
        pub markers: Vec<Marker>,
        /// The longest pauses of the whole run, whatever the window, for an overview strip.
        pub overview: Vec<TimePoint>,
        pub pause_histogram: Vec<HistogramBin>,
    }

    /// Seconds on the JVM's axis, and bytes.
    #[derive(Copy)]
    pub struct SizePoint(pub Moment, pub Bytes);

    /// Seconds on the JVM's axis, and milliseconds.
    #[derive(Copy)]
    pub struct TimePoint(pub Moment, pub Nanos);

    pub struct PauseSeries {
        pub kind: PauseKind,
        pub points: Vec<TimePoint>,
    }

    #[derive(Copy)]
    pub struct CycleBar {
        pub span: Span,
        pub outcome: CycleOutcome,
    }

    #[derive(Copy)]
    pub struct Marker {
        pub kind: MarkerKind,
        pub span: Span,
    }

    pub enum MarkerKind {
        Chain = "Chain",
        Oom = "OOM",
        Restart = "Restart",
        Gap = "Gap",
        SlowRequest = "Slow request",
        HeapDump = "Heap dump",
    }

    /// Pauses from `from_ms` up to but not including `to_ms`.
    #[derive(Copy)]
    pub struct HistogramBin {
        #[serde(rename = "from_ms")]
        pub from: Nanos,
        #[serde(rename = "to_ms")]
        pub to: Nanos,
        pub count: u64,
    }
}
