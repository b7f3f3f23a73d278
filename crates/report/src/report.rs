//! The top of the report, and the account of what was read.

use pausetrail_model::{Bytes, EvidenceKind, LineCounts, Nanos};

use crate::{Comparison, Finding, JvmReport, RequestsView, Shared, Verdict};

/// The version of the JSON form. Fields are added under it, and never changed or removed.
pub const SCHEMA: u32 = 1;

report_types! {
    #[derive(Default)]
    pub struct Report {
        pub schema: u32,
        pub verdict: Verdict,
        /// Over all JVMs.
        pub totals: Totals,
        pub lines: LineCounts,
        pub jvms: Vec<JvmReport>,
        /// Those of the JVM in focus first. The most harmful incident leads, its cause ahead of its
        /// symptoms, and the notes come last.
        pub findings: Vec<Finding>,
        /// The index of the JVM to show: the one asked for, or else the one in most trouble.
        pub focus: usize,
        /// Indexes of all JVMs, the odd one first.
        pub fleet_order: Vec<usize>,
        pub sources: Vec<SourceSummary>,
        pub unknown_lines: Vec<UnknownLine>,
        pub problems: Vec<Problem>,
        pub ambiguities: Vec<Ambiguity>,
        /// Slow requests set against the stops of the JVM in focus.
        pub requests: Option<RequestsView>,
        pub comparison: Option<Comparison>,
        /// Present when the report was opened from a link.
        pub shared: Option<Shared>,
    }

    #[derive(Copy, Default)]
    pub struct Totals {
        /// Stop-the-world GC pauses.
        pub pauses: u64,
        #[serde(rename = "total_pause_ms")]
        pub total_pause: Nanos,
        #[serde(rename = "max_pause_ms")]
        pub max_pause: Option<Nanos>,
        pub full_gcs: u64,
        /// Completed ones.
        pub concurrent_cycles: u64,
        pub safepoints: u64,
        #[serde(rename = "max_time_to_safepoint_ms")]
        pub max_time_to_safepoint: Option<Nanos>,
    }

    /// A place in the input.
    #[derive(Default, Eq, Hash)]
    pub struct Location {
        /// Private. The name as given: `-`, `paste`, or `logs.zip/gc.log` inside an archive.
        pub file: String,
        /// From 1, and null in a binary source.
        pub line: Option<u32>,
    }

    pub struct SourceSummary {
        /// Private.
        pub name: String,
        #[serde(rename = "size_bytes")]
        pub size: Bytes,
        pub layers: Vec<EvidenceKind>,
        pub lines: LineCounts,
    }

    /// A line that looks like GC or safepoint output, but that no rule reads.
    pub struct UnknownLine {
        pub location: Location,
        /// Private.
        pub text: String,
    }

    /// Something wrong with one source. The others were still analysed.
    pub struct Problem {
        /// Private.
        pub file: String,
        /// Private, since it may quote the input. Empty where a link keeps it back.
        pub message: String,
    }

    /// A source that names no JVM and fits several.
    pub struct Ambiguity {
        /// Private.
        pub file: String,
        /// Indexes of the JVMs that it could belong to.
        pub candidates: Vec<usize>,
    }
}

impl Report {
    pub fn focused(&self) -> Option<&JvmReport> {
        self.jvms.get(self.focus)
    }

    /// How many sources were read, though a link may list fewer.
    pub fn source_count(&self) -> u64 {
        self.shared.as_ref().and_then(|it| it.sources).unwrap_or(self.sources.len() as u64)
    }

    pub fn findings_of(&self, jvm: usize) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(move |finding| finding.jvm == jvm)
    }
}
