//! The kinds of evidence that an input can hold.

use serde::{Deserialize, Serialize};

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
    ThreadDump,
    /// The output of async-profiler.
    Profile,
    HeapDump,
    /// Sizes of the process, of its container, or of its pools outside the heap.
    MemoryUse,
    /// Native Memory Tracking.
    NativeMemory,
    /// A container's counts of CPU throttling.
    CpuQuota,
    ClassLoaders,
    Requests,
    /// Exceptions, crash banners and kernel messages.
    Errors,
    /// Flags and container limits.
    Settings,
    /// Pauses as an application's own monitor or a crash report tells of them.
    SecondHand,
    /// How full the heap was at one moment.
    HeapSummary,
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
            Self::ThreadDump => "Thread dump",
            Self::Profile => "Profile",
            Self::HeapDump => "Heap dump",
            Self::MemoryUse => "Memory readings",
            Self::NativeMemory => "Native Memory Tracking",
            Self::CpuQuota => "CPU quota counters",
            Self::ClassLoaders => "Class loader statistics",
            Self::Requests => "Request times",
            Self::Errors => "Error output",
            Self::Settings => "Flags and limits",
            Self::SecondHand => "Second-hand pauses",
            Self::HeapSummary => "Heap summary",
        }
    }
}
