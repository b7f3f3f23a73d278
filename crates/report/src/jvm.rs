//! All that the report says of one JVM.

use std::collections::BTreeMap;

use pausetrail_model::{Bytes, Collector, EvidenceKind, JdkRange, Span};

use crate::{
    CauseRow, Chain, EvidenceView, Metrics, OomTriage, ReportClock, SafepointsView, Status,
    Timeline, TlabView, Totals,
};

report_types! {
    #[derive(Default)]
    pub struct JvmReport {
        /// Private: the pod, container, process or file.
        pub label: String,
        /// How many earlier runs in the input have the same label.
        pub restart: u32,
        pub status: Status,
        /// Words: this JVM's verdict in a few words, for a list of many.
        pub headline: String,
        pub collector: Option<Collector>,
        pub setup: Setup,
        pub layers: Vec<EvidenceKind>,
        pub clock: ReportClock,
        /// All that the input covers.
        pub span: Option<Span>,
        /// The part that every number and finding is about, when one was chosen.
        pub window: Option<Span>,
        pub totals: Totals,
        /// What the JVM's MXBeans and jstat should have counted for the events read.
        pub implied_counters: BTreeMap<String, u64>,
        pub metrics: Metrics,
        pub causes: Vec<CauseRow>,
        pub chains: Vec<Chain>,
        pub tlab: Option<TlabView>,
        pub ooms: Vec<OomTriage>,
        pub safepoints: Option<SafepointsView>,
    #[serde(default)]
    pub memory: Option<crate::MemoryBudget>,
        /// Oldest first.
        #[serde(default)]
        pub heap_dumps: Vec<pausetrail_model::HeapDump>,
        #[serde(default)]
        pub threads: Option<crate::ThreadsView>,
        pub timeline: Timeline,
        /// Counters, stacks and histograms, and how they agree with the log.
        pub evidence: EvidenceView,
        /// Words.
        pub empty: EmptyReasons,
        /// It came in a link that lacks some of its sections, so an empty one proves nothing.
        #[serde(default)]
        pub is_abridged: bool,
    }

    #[derive(Default)]
    pub struct Setup {
        /// No header or flag named the collector.
        pub collector_inferred: bool,
        pub generational: bool,
        pub native_image: bool,
        pub jdk: JdkRange,
        /// As the JVM stated it. Without it, `jdk` is inferred.
        pub version: Option<String>,
        pub cpus: Option<u32>,
        #[serde(rename = "max_heap_bytes")]
        pub max_heap: Option<Bytes>,
        #[serde(rename = "region_size_bytes")]
        pub region_size: Option<Bytes>,
        /// The container's limit, or else the memory that the JVM saw.
        #[serde(rename = "memory_limit_bytes")]
        pub memory_limit: Option<Bytes>,
        /// Private: the flags seen, less those known to be defaults and system properties.
        pub flags: BTreeMap<String, String>,
    }

    /// For each view that has nothing to show: why, and what would fill it.
    #[derive(Default)]
    pub struct EmptyReasons {
        pub causes: Option<EmptyReason>,
        pub chains: Option<EmptyReason>,
        pub tlab: Option<EmptyReason>,
        pub ooms: Option<EmptyReason>,
        pub safepoints: Option<EmptyReason>,
        pub timeline: Option<EmptyReason>,
    }

    pub struct EmptyReason {
        pub reason: String,
        /// JVM flags, right for this JDK.
        pub flags: Option<String>,
    }
}

impl JvmReport {
    /// The label, with the number of the run where a restart came before.
    pub fn name(&self) -> String {
        match self.restart {
            0 => self.label.clone(),
            restart => format!("{} (run {})", self.label, u64::from(restart) + 1),
        }
    }

    /// Whether a GC log or a recording shows its single collections.
    pub fn is_logged(&self) -> bool {
        self.layers.contains(&EvidenceKind::GcLog) || self.layers.contains(&EvidenceKind::Jfr)
    }

    /// Such as "G1, JDK 17.0.18+8" or "ZGC (inferred), JDK 21 or later (inferred)".
    pub fn runtime(&self) -> String {
        let Setup { generational, native_image, jdk, version, .. } = &self.setup;
        let mode = if *generational { "generational " } else { "" };
        let collector = match self.collector {
            Some(name) if self.setup.collector_inferred => format!("{mode}{name} (inferred)"),
            Some(name) => format!("{mode}{name}"),
            None => "collector unknown".to_owned(),
        };
        match version {
            _ if *native_image => format!("{collector}, GraalVM native image"),
            Some(version) => format!("{collector}, JDK {version}"),
            None if *jdk == JdkRange::default() => format!("{collector}, {jdk}"),
            None => format!("{collector}, {jdk} (inferred)"),
        }
    }
}
