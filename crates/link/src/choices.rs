//! The number that stands for each variant. A new variant takes the next free one.

use pausetrail_model::{
    Axis, Collector, CycleOutcome, EvidenceKind, OomKind, PauseKind, RequestStamp, TimeUnit,
};
use pausetrail_report::*;

use crate::{Plain, choices};

choices! { Plain;
    Status { Healthy = 0, Inconclusive = 1, Warning = 2, Critical = 3 }
    Severity { Note = 0, Warning = 1, Critical = 2 }
    Collector { G1 = 0, Parallel = 1, Serial = 2, Cms = 3, Zgc = 4, Shenandoah = 5 }
    Axis { Uptime = 0, Elapsed = 1, Order = 2 }
    EvidenceKind {
        GcLog = 0, SafepointLog = 1, Jstat = 2, Beans = 3, Jfr = 4, Histogram = 5, Requests = 6,
        Errors = 7, Settings = 8, SecondHand = 9, HeapSummary = 15,
        MemoryUse = 22, NativeMemory = 23, CpuQuota = 24, ClassLoaders = 25,
        ThreadDump = 20, Profile = 21, HeapDump = 30,
    }
    PauseKind {
        Young = 0, Mixed = 1, Full = 2, InitialMark = 3, Remark = 4, Cleanup = 5, CyclePhase = 6,
        Degenerated = 7,
    }
    CycleOutcome { Completed = 0, Aborted = 1, Undone = 2, Unfinished = 3 }
    OomKind {
        Heap = 0, GcOverhead = 1, Metaspace = 2, ClassSpace = 3, DirectBuffer = 4, NativeThread = 5,
        ArraySize = 6, LibraryArraySize = 7, MapFailed = 8, NativeAllocation = 9, NativeCrash = 10,
        Killed = 11, Unknown = 12, CodeCache = 13,
    }
    CauseClass {
        ExternalRequest = 0, DiagnosticTool = 1, ResourcePressure = 2, Routine = 3, Unknown = 4,
    }
    OperationClass { Gc = 0, Diagnostic = 1, Runtime = 2, Unknown = 3 }
    Trigger {
        Allocation = 0, HumongousAllocation = 1, EvacuationFailure = 2, PromotionFailure = 3,
        PromotionGuarantee = 4, ConcurrentModeFailure = 5, Metaspace = 6, AllocationStall = 7,
        Explicit = 8, Diagnostic = 9, Unstated = 10,
    }
    RungStep {
        Young = 0, EvacuationFailure = 1, PromotionFailure = 2, ConcurrentCycle = 3, Pacing = 4,
        Stall = 5, Degenerated = 6, ErgonomicFull = 7, Full = 8, SoftReferenceClearing = 9,
        AllocationFailed = 10,
    }
    SoftReferences {
        NotReached = 0, WeakInference = 1, Inference = 2, StrongInference = 3, Stated = 4,
    }
    ChainEnd {
        Completed = 0, Recovered = 1, BarelyRecovered = 2, LastStepBeforeOom = 3, OomSeen = 4,
    }
    MarkerKind { Chain = 0, Oom = 1, Restart = 2, Gap = 3, SlowRequest = 4, HeapDump = 5 }
    Measure {
        Observed = 0, PausesPerHour = 1, FullGcsPerHour = 2, MedianPause = 3, P99Pause = 4,
        MaxPause = 5, PausedShare = 6, P99TimeToSafepoint = 7, MaxTimeToSafepoint = 8,
        AllocationRate = 9, PromotionRate = 10, LiveSet = 11, Headroom = 12, HeapGrowth = 13,
        MetaspaceGrowth = 14, MedianRequest = 15, SlowestRequest = 16, RequestsSlowedByStops = 17,
    }
    Side { Before = 0, After = 1 }
    Change { Better = 0, Worse = 1, Similar = 2, Different = 3, Unknown = 4 }
    Caveat {
        LoadDiffers = 0, TooShort = 1, OnlyRestarted = 2, NoTimes = 3, EvidenceDiffers = 4,
        IncludesToolCollections = 5, GrowthGoesOn = 6, StillFull = 7, LeakNotRuledOut = 8,
    }
    Counted {
        YoungPauses = 0, FullPauses = 1, CyclePauses = 2, FullAndCyclePauses = 3,
        FullPausesAndCycles = 4, Cycles = 5, Phases = 6, Unknown = 7,
    }
    Space { Eden = 0, Old = 1, Metaspace = 2 }
    Agreement {
        Agrees = 0, AgreesButForEdges = 1, Expected = 2, MissingFromLog = 3, MissingFromLayer = 4,
        TimesDiffer = 5, NoCommonWindow = 6,
    }
    StackQuestion { SystemGcCallers = 0, Allocation = 1, BeforeSlowSafepoints = 2 }
    RequestsConclusion {
        Stops = 0, SomeStops = 1, NotStops = 2, LikeChance = 3, DoubtfulClock = 4, NoneSlow = 5,
        NoCommonTime = 6, NeedsJvmStart = 7, UnreadTime = 8, NoTimedStops = 9,
        PartlyStops = 10, DoubtfulUnit = 11,
    }
    RequestStamp { Start = 0, End = 1 }
    TimeUnit { Nanoseconds = 0, Microseconds = 1, Milliseconds = 2, Seconds = 3 }
    Basis { Stated = 0, Assumed = 1, Given = 2, Needed = 3 }
    Omission {
        Rows = 0, Tracks = 1, Sources = 2, OtherViews = 3, Jvms = 4, Chains = 5, Rungs = 6,
        Evidence = 7, Quotations = 8, Views = 9, Names = 10, Findings = 11, Changes = 12, Private = 13,
        Newer = 14,
    }
}
