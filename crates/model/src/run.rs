//! One JVM's life, from every source that speaks of it.

use serde::{Deserialize, Serialize};

use crate::{
    BeanSample, ClassHistogram, Clock, Cycle, JstatSample, Jvm, Name, Oom, Pause, Safepoint,
    Sighting, Signal, SourceId, Span, StackSample, Stall, TlabTotals,
};

/// Every list is in order of time, and an event that several sources show is in it once.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Run {
    /// The pod, container, process or file that tells this JVM from the others.
    pub label: Name,
    /// How many earlier runs in the input have the same label.
    pub restart: u32,
    pub sources: Vec<SourceId>,
    pub layers: Vec<EvidenceKind>,
    pub jvm: Jvm,
    pub clock: Clock,
    /// From the first record to the last. `None` if no record has a place in time.
    pub span: Option<Span>,
    /// Stretches in which collections are missing from the input. No rate may cross one.
    pub gaps: Vec<Span>,
    pub pauses: Vec<Pause>,
    pub cycles: Vec<Cycle>,
    pub stalls: Vec<Stall>,
    pub safepoints: Vec<Safepoint>,
    pub tlabs: Vec<TlabTotals>,
    pub ooms: Vec<Oom>,
    pub signals: Vec<Signal>,
    pub jstat: Vec<JstatSample>,
    pub beans: Vec<BeanSample>,
    pub samples: Vec<StackSample>,
    pub histograms: Vec<ClassHistogram>,
    /// How a log and a recording each saw the pauses of the time that both cover.
    pub sightings: Vec<Sighting>,
}

impl Run {
    pub fn has(&self, layer: EvidenceKind) -> bool {
        self.layers.contains(&layer)
    }
}

/// A kind of evidence. Each can prove things that the others cannot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum EvidenceKind {
    GcLog,
    SafepointLog,
    Jstat,
    Beans,
    Jfr,
    Histogram,
    Requests,
    /// Exceptions, crash banners and kernel messages.
    Errors,
    /// Flags and container limits.
    Settings,
    /// An application's own pause monitor.
    SecondHand,
}

impl EvidenceKind {
    pub fn label(self) -> &'static str {
        match self {
            Self::GcLog => "GC log",
            Self::SafepointLog => "Safepoint log",
            Self::Jstat => "jstat",
            Self::Beans => "JMX counters",
            Self::Jfr => "JFR",
            Self::Histogram => "Class histogram",
            Self::Requests => "Request times",
            Self::Errors => "Error output",
            Self::Settings => "Flags and limits",
            Self::SecondHand => "Pause monitor",
        }
    }
}
