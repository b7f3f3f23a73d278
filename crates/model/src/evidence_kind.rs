//! The kinds of evidence that an input can hold.

use serde::{Deserialize, Serialize};

use crate::labelled::labelled;

labelled! {
    /// A kind of evidence. Each can prove things that the others cannot.
    #[derive(Hash, Serialize, Deserialize)]
    #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
    #[serde(rename_all = "kebab-case")]
    pub enum EvidenceKind {
        GcLog = "GC log",
        SafepointLog = "Safepoint log",
        Jstat = "jstat",
        Beans = "JMX counters",
        Jfr = "JFR",
        Histogram = "Class histogram",
        ThreadDump = "Thread dump",
        /// The output of async-profiler.
        Profile = "Profile",
        HeapDump = "Heap dump",
        /// Sizes of the process, of its container, or of its pools outside the heap.
        MemoryUse = "Memory readings",
        /// Native Memory Tracking.
        NativeMemory = "Native Memory Tracking",
        /// A container's counts of CPU throttling.
        CpuQuota = "CPU quota counters",
        ClassLoaders = "Class loader statistics",
        Requests = "Request times",
        /// Exceptions, crash banners and kernel messages.
        Errors = "Error output",
        /// Flags and container limits.
        Settings = "Flags and limits",
        /// Pauses as an application's own monitor or a crash report tells of them.
        SecondHand = "Second-hand pauses",
        /// How full the heap was at one moment.
        HeapSummary = "Heap summary",
    }
}
