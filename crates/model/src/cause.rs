//! Why a collection ran. One vocabulary serves logs, JFR, jstat and JMX.

use std::fmt;

use crate::Name;

macro_rules! causes {
    ($($variant:ident = $name:literal,)*) => {
        /// What triggered a collection. It does not say what was collected.
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Cause {
            $($variant,)*
            /// A cause that we do not know, as the JVM spelled it.
            Other(Name),
        }

        impl Cause {
            pub const KNOWN: &[Self] = &[$(Self::$variant,)*];

            /// The cause with exactly this name, if we know it.
            pub fn known(name: &[u8]) -> Option<Self> {
                $(if name == $name.as_bytes() {
                    return Some(Self::$variant);
                })*
                None
            }

            pub fn name(&self) -> &str {
                match self {
                    $(Self::$variant => $name,)*
                    Self::Other(name) => name,
                }
            }
        }
    };
}

causes! {
    G1Evacuation = "G1 Evacuation Pause",
    AllocationFailure = "Allocation Failure",
    SystemGc = "System.gc()",
    JvmtiForce = "JvmtiEnv ForceGarbageCollection",
    DiagnosticCommand = "Diagnostic Command",
    HeapInspection = "Heap Inspection Initiated GC",
    HeapDump = "Heap Dump Initiated GC",
    Ergonomics = "Ergonomics",
    G1Humongous = "G1 Humongous Allocation",
    G1Compaction = "G1 Compaction Pause",
    G1Preventive = "G1 Preventive Collection",
    G1Periodic = "G1 Periodic Collection",
    GcLocker = "GCLocker Initiated GC",
    MetadataThreshold = "Metadata GC Threshold",
    MetadataClearSoftReferences = "Metadata GC Clear Soft References",
    LastDitch = "Last ditch collection",
    PermanentGenerationFull = "Permanent Generation Full",
    CodeCacheThreshold = "CodeCache GC Threshold",
    CodeCacheAggressive = "CodeCache GC Aggressive",
    CmsInitialMark = "CMS Initial Mark",
    CmsFinalRemark = "CMS Final Remark",
    CmsConcurrentMark = "CMS Concurrent Mark",
    CmsGenerationFull = "CMS Generation Full",
    TenuredGenerationFull = "Tenured Generation Full",
    OldExpandedOnLastScavenge = "Old Generation Expanded On Last Scavenge",
    OldTooFullToScavenge = "Old Generation Too Full To Scavenge",
    Timer = "Timer",
    Warmup = "Warmup",
    Proactive = "Proactive",
    AllocationRate = "Allocation Rate",
    HighUsage = "High Usage",
    AllocationStall = "Allocation Stall",
    ConcurrentGc = "Concurrent GC",
    StoppingVm = "Stopping VM",
    AllocationFailureDuringEvacuation = "Allocation Failure During Evacuation",
    UpgradeToFull = "Upgrade To Full GC",
    CollectOnAllocation = "Collect on allocation",
    // Shenandoah's triggers are sentences with numbers in them; these names stand for them.
    // Its allocation-rate and interval triggers are `AllocationRate` and `Timer`.
    Learning = "Learning",
    AllocationThreshold = "Allocation Threshold",
    FreeBelowMinimum = "Free Below Minimum",
    OldGenerationGrowth = "Old Generation Growth",
}

impl Cause {
    /// `None` for the placeholders that JFR and the beans give where there is no cause.
    pub fn stated(name: &str) -> Option<Self> {
        let is_placeholder =
            matches!(name, "" | "No GC" | "unknown GCCause") || name.starts_with("ILLEGAL");
        (!is_placeholder).then(|| Self::from_name(name))
    }

    pub fn from_name(name: &str) -> Self {
        Self::known(name.as_bytes()).unwrap_or_else(|| Self::Other(name.into()))
    }

    /// The cause that a Shenandoah trigger stands for, given the text after `Trigger: `.
    pub fn from_trigger(text: &[u8]) -> Self {
        const OPENINGS: [(&str, Cause); 9] = [
            ("Learning", Cause::Learning),
            ("Average GC time", Cause::AllocationRate),
            ("Time since last", Cause::Timer),
            ("Allocated since last", Cause::AllocationThreshold),
            ("Free (", Cause::FreeBelowMinimum),
            ("Handle Allocation Failure", Cause::AllocationFailure),
            ("Old has", Cause::OldGenerationGrowth),
            ("Expedite", Cause::OldGenerationGrowth),
            ("Metadata GC Threshold", Cause::MetadataThreshold),
        ];
        let text = String::from_utf8_lossy(text);
        if let Some((_, request)) = text.split_once("GC request (") {
            // JDK 25 has no name for the failure of a humongous allocation.
            return match request.strip_suffix(')').unwrap_or(request) {
                "unknown GCCause" | "Humongous Allocation Failure" => Self::AllocationFailure,
                name => Self::from_name(name),
            };
        }
        let known = OPENINGS.into_iter().find(|(opening, _)| text.starts_with(opening));
        known.map_or(Self::ConcurrentGc, |(_, cause)| cause)
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
