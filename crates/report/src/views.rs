//! The tables of one JVM: causes, safepoints, TLAB waste and OOM triage.

use pausetrail_model::{Bytes, Moment, Nanos, OomKind, PauseKind, Share};

use crate::{Distribution, EventKind, EventQuery, Location, Step};

report_types! {
    /// The collections of one cause and class. A cause has two rows when it means one thing on a
    /// young pause and another on a Full GC.
    pub struct CauseRow {
        /// Null for pauses that state no cause, such as G1's Remark.
        pub cause: Option<String>,
        pub class: CauseClass,
        pub by_kind: Vec<KindTally>,
        /// Concurrent cycles with this cause, where no pause states it.
        pub cycles: u64,
        /// Words: the line of enquiry.
        pub enquiry: String,
    }

    pub enum CauseClass {
        ExternalRequest = "external request",
        DiagnosticTool = "diagnostic tool",
        ResourcePressure = "resource pressure",
        Routine = "routine",
        Unknown = "unknown",
    }

    #[derive(Copy)]
    pub struct KindTally {
        pub kind: PauseKind,
        pub count: u64,
        #[serde(rename = "paused_ms")]
        pub paused: Nanos,
    }

    pub struct SafepointsView {
        /// Whole stops.
        pub stops: Distribution,
        /// Time to safepoint, where it was recorded.
        pub waiting: Option<Distribution>,
        pub stopped_share: Option<Share>,
        /// Most stopped time first.
        pub operations: Vec<OperationRow>,
        /// The longest stops, longest first.
        pub worst: Vec<Stop>,
    }

    pub struct OperationRow {
        /// Null where the log names none, as on JDK 8.
        pub operation: Option<String>,
        pub class: OperationClass,
        pub count: u64,
        #[serde(rename = "waiting_ms")]
        pub waiting: Option<Nanos>,
        #[serde(rename = "working_ms")]
        pub working: Nanos,
        #[serde(rename = "max_waiting_ms")]
        pub max_waiting: Option<Nanos>,
    }

    pub enum OperationClass {
        Gc = "GC",
        Diagnostic = "diagnostic",
        Runtime = "runtime",
        Unknown = "unknown",
    }

    pub struct Stop {
        #[serde(rename = "at_s")]
        pub at: Moment,
        pub operation: Option<String>,
        #[serde(rename = "waiting_ms")]
        pub waiting: Option<Nanos>,
        #[serde(rename = "working_ms")]
        pub working: Nanos,
        pub location: Location,
    }

    #[derive(Default)]
    pub struct TlabView {
        /// Collections with TLAB totals. `rows` may hold fewer.
        pub collections: u64,
        pub median_threads: u32,
        #[serde(rename = "median_wasted_bytes")]
        pub median_wasted: Bytes,
        /// The median of wasted bytes as a share of eden, where eden is known.
        pub median_eden_share: Option<Share>,
        pub matters: bool,
        /// Words: whether the waste matters, and why.
        pub reading: String,
        /// The collections that wasted most, in order of time.
        pub rows: Vec<TlabRow>,
        /// Threads seen in per-thread lines. `threads` may hold fewer.
        pub threads_seen: u64,
        /// Summed over the collections, most waste first.
        pub threads: Vec<TlabThreadRow>,
    }

    pub struct TlabRow {
        #[serde(rename = "at_s")]
        pub at: Moment,
        pub gc_id: Option<u32>,
        pub threads: u32,
        pub usage: TlabFigures,
        pub eden_share: Option<Share>,
        pub location: Location,
    }

    #[derive(Default)]
    pub struct TlabThreadRow {
        /// The operating system's thread id.
        pub id: u64,
        pub collections: u64,
        /// At the last collection.
        #[serde(rename = "desired_size_bytes")]
        pub desired_size: Bytes,
        pub usage: TlabFigures,
    }

    #[derive(Copy, Default)]
    pub struct TlabFigures {
        pub refills: u64,
        pub slow_allocations: u64,
        /// Of the bytes handed out as TLABs. For a thread, the mean over its collections.
        pub waste: Share,
        #[serde(rename = "gc_waste_bytes")]
        pub gc_waste: Bytes,
        #[serde(rename = "refill_waste_bytes")]
        pub refill_waste: Bytes,
    }

    /// All failures of one kind.
    pub struct OomTriage {
        pub kind: OomKind,
        pub count: u64,
        #[serde(rename = "first_at_s")]
        pub first_at: Option<Moment>,
        /// Private: the first one's message, thread and top frames.
        pub message: Option<String>,
        pub thread: Option<String>,
        pub frames: Vec<String>,
        /// The index of the chain that led to it.
        pub chain: Option<usize>,
        pub location: Location,
        /// Words.
        pub title: String,
        /// Words.
        pub points_at: String,
        /// Words.
        pub first_step: Step,
        /// Words: whether `-XX:+HeapDumpOnOutOfMemoryError` fires for this kind.
        pub heap_dump: String,
    }
}

impl CauseRow {
    pub fn label(&self) -> &str {
        self.cause.as_deref().unwrap_or("No cause stated")
    }

    /// The query that lists the events which it counts.
    pub fn events(&self) -> EventQuery {
        let pauses = self.by_kind.iter().map(|tally| EventKind::Pause(tally.kind));
        let kinds = pauses.chain((self.cycles > 0).then_some(EventKind::Cycle)).collect();
        EventQuery {
            kinds,
            cause: Some(self.cause.clone().unwrap_or_default()),
            ..EventQuery::default()
        }
    }

    pub fn pauses(&self) -> u64 {
        self.by_kind.iter().fold(0, |sum, tally| sum.saturating_add(tally.count))
    }

    pub fn paused(&self) -> Nanos {
        self.by_kind.iter().map(|tally| tally.paused).sum()
    }
}

impl TlabFigures {
    /// Each figure of the TLAB tables, and what it means.
    pub const FIELDS: [(&str, &str); 7] = [
        ("Threads", "Threads that took at least one TLAB since the previous collection."),
        ("Refills", "TLABs handed out."),
        (
            "Slow allocs",
            "Objects placed outside a TLAB because they did not fit. Many point at large objects.",
        ),
        ("Waste", "Wasted bytes as a share of the bytes handed out as TLABs, not of the heap."),
        ("At GC", "Bytes still unused in the live TLABs when the collection began."),
        ("At refill", "Bytes thrown away when a TLAB was swapped for a new one."),
        (
            "Of eden",
            "Wasted bytes as a share of eden. This is the figure that decides whether waste matters.",
        ),
    ];

    pub fn wasted(&self) -> Bytes {
        self.gc_waste + self.refill_waste
    }
}
