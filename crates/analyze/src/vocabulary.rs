//! What the JVM's names for causes and safepoint operations mean.

use pausetrail_model::{Cause, Collector, Pause, PauseKind};
use pausetrail_report::{CauseClass, OperationClass};

/// The class of a pause, which depends on its kind as well as its cause.
pub(crate) fn pause_class(pause: &Pause, collector: Option<Collector>) -> CauseClass {
    let out_of_room = match pause.kind {
        PauseKind::Degenerated => true,
        PauseKind::Full => pause.cause.is_some() || collector == Some(Collector::Shenandoah),
        _ => false,
    };
    // These ask for a Full GC in the ordinary course of things, as when Parallel starts up.
    let planned = matches!(
        pause.cause,
        Some(Cause::MetadataThreshold | Cause::CodeCacheThreshold | Cause::G1Periodic)
    );
    match pause.cause.as_ref().map(cause_class) {
        Some(CauseClass::Routine) | None if out_of_room && !planned => CauseClass::ResourcePressure,
        Some(class) => class,
        None if pause.is_full() => CauseClass::Unknown,
        None => CauseClass::Routine,
    }
}

/// The class of a cause on a young pause or a concurrent cycle.
pub(crate) fn cause_class(cause: &Cause) -> CauseClass {
    use Cause::*;
    match cause {
        SystemGc => CauseClass::ExternalRequest,
        JvmtiForce | DiagnosticCommand | HeapInspection | HeapDump => CauseClass::DiagnosticTool,
        Ergonomics
        | G1Humongous
        | G1Compaction
        | G1Preventive
        | MetadataClearSoftReferences
        | LastDitch
        | PermanentGenerationFull
        | CodeCacheAggressive
        | CmsGenerationFull
        | TenuredGenerationFull
        | OldExpandedOnLastScavenge
        | OldTooFullToScavenge
        | HighUsage
        | AllocationStall
        | AllocationFailureDuringEvacuation
        | UpgradeToFull
        | FreeBelowMinimum => CauseClass::ResourcePressure,
        Other(name) if is_test_hook(name) => CauseClass::DiagnosticTool,
        Other(_) => CauseClass::Unknown,
        _ => CauseClass::Routine,
    }
}

fn is_test_hook(name: &str) -> bool {
    const INTERNAL: [&str; 5] = [
        "FullGCAlot",
        "ScavengeAlot",
        "Allocation Profiler",
        "Update Allocation Context Stats",
        "Full GC for -Xshare:dump",
    ];
    name.starts_with("WhiteBox Initiated") || INTERNAL.contains(&name)
}

pub(crate) fn is_metaspace(cause: &Cause) -> bool {
    use Cause::*;
    matches!(
        cause,
        MetadataThreshold | MetadataClearSoftReferences | LastDitch | PermanentGenerationFull
    )
}

/// Whether a frame is the JDK's own part of a call to `System.gc()`.
pub(crate) fn is_gc_call(frame: &str) -> bool {
    frame.starts_with("java.lang.Runtime.gc") || frame.starts_with("java.lang.System.gc")
}

/// The line of enquiry for a cause in a class.
pub(crate) fn enquiry(cause: Option<&Cause>, class: CauseClass) -> &'static str {
    use Cause::*;
    let pressure = class == CauseClass::ResourcePressure;
    let Some(cause) = cause else {
        return match class {
            CauseClass::Routine => "These pauses name no cause. They are ordinary collector work.",
            CauseClass::ResourcePressure => {
                "The collector lost the race with allocation. Weigh the allocation rate against headroom."
            }
            _ => "The input does not say why these ran. A request and a full heap look alike here.",
        };
    };
    match cause {
        SystemGc => "Code asked for it. Find the caller: RMI, direct buffers or the application.",
        JvmtiForce => "An attached agent or profiler asked for it.",
        DiagnosticCommand => "Someone ran jcmd GC.run. Find the person or the script.",
        HeapInspection => "Someone took a class histogram, often from a scheduled script.",
        HeapDump => "Someone took a heap dump of live objects.",
        AllocationFailure | G1Evacuation | CollectOnAllocation if pressure => {
            "A young collection was not enough. Weigh what survives against the heap's size."
        }
        AllocationFailure | G1Evacuation | CollectOnAllocation => {
            "Eden filled, as it is meant to. Look at the allocation rate only if these come too often."
        }
        Ergonomics => "Survivors did not fit in the old generation, or were expected not to.",
        G1Humongous => {
            "An object of half a region or more was allocated. A few are harmless; if many, find the large arrays."
        }
        G1Compaction => "G1 ran out of space. The pause before each one names the trigger.",
        G1Preventive => "G1 collected early because free regions were scarce.",
        G1Periodic => "The idle collection that G1PeriodicGCInterval asks for.",
        GcLocker if pressure => {
            "JNI critical sections keep delaying collections. Look for native compression or crypto."
        }
        GcLocker => "A collection waited for a JNI critical section to end. A few are normal.",
        MetadataThreshold if pressure => {
            "Class metadata keeps growing. Count class loaders and generated classes; -Xmx does not help."
        }
        MetadataThreshold => "Class loading passed a moving mark. A few at start-up are normal.",
        MetadataClearSoftReferences | LastDitch | PermanentGenerationFull => {
            "The space for class metadata is full. Look for a class loader leak; -Xmx does not help."
        }
        CodeCacheThreshold => {
            "Compiled code was unloaded. It concerns the code cache, not the heap."
        }
        CodeCacheAggressive => "The code cache is nearly full. Look at ReservedCodeCacheSize.",
        CmsInitialMark | CmsFinalRemark | CmsConcurrentMark => "A step of the ordinary CMS cycle.",
        CmsGenerationFull
        | TenuredGenerationFull
        | OldExpandedOnLastScavenge
        | OldTooFullToScavenge => "The old generation is full. Look at what survives in it.",
        Timer => "A set time passed since the previous cycle.",
        Warmup | Learning => "Early cycles that gather statistics. They show no trend.",
        Proactive => "Housekeeping, done while it is cheap.",
        AllocationRate | AllocationThreshold => {
            "The normal trigger. It means pressure only when cycles run back to back."
        }
        HighUsage | FreeBelowMinimum => {
            "Little of the heap was free. Look at the live set and headroom."
        }
        AllocationStall => "A thread was already waiting for memory when the cycle began.",
        ConcurrentGc | OldGenerationGrowth => "An ordinary concurrent cycle.",
        StoppingVm => "The cycle was cancelled because the JVM was exiting.",
        AllocationFailureDuringEvacuation | UpgradeToFull => {
            "The heap filled before the cycle could finish. Weigh the allocation rate against headroom."
        }
        Other(_) if class == CauseClass::DiagnosticTool => {
            "One of the JVM's own test or debug hooks."
        }
        Other(_) => "Pausetrail does not know this cause. Its pauses are still counted.",
    }
}

pub(crate) fn operation_class(operation: &str) -> OperationClass {
    const DIAGNOSTIC: [&str; 18] = [
        "PrintThreads",
        "PrintJNI",
        "FindDeadlocks",
        "ThreadDump",
        "GetAllStackTraces",
        "GetThreadListStackTraces",
        "GC_HeapInspection",
        "HeapDumper",
        "HeapWalkOperation",
        "HeapIterateOperation",
        "ClassLoaderStatsOperation",
        "PrintMetadata",
        "PrintClassHierarchy",
        "PrintCompileQueue",
        "DumpHashtable",
        "RedefineClasses",
        "ChangeBreakpoints",
        "JFR",
    ];
    const GC: [&str; 14] = [
        "G1",
        "CGC_Operation",
        "Parallel",
        "GenCollect",
        "Serial",
        "CMS_",
        "CollectForMetadataAllocation",
        "ZOperation",
        "ZMark",
        "ZRelocate",
        "ZVerify",
        "XMark",
        "XRelocate",
        "Shenandoah",
    ];
    const RUNTIME: [&str; 13] = [
        "Cleanup",
        "no vm operation",
        "None",
        "ICBufferFull",
        "RevokeBias",
        "BulkRevokeBias",
        "EnableBiasedLocking",
        "Deoptimize",
        "ForceSafepoint",
        "CleanClassLoaderDataMetaspaces",
        "Rehash",
        "Exit",
        "Halt",
    ];
    let classes = [
        (&GC[..], OperationClass::Gc),
        (&DIAGNOSTIC, OperationClass::Diagnostic),
        (&RUNTIME, OperationClass::Runtime),
    ];
    classes
        .into_iter()
        .find(|(prefixes, _)| prefixes.iter().any(|prefix| operation.starts_with(prefix)))
        .map_or(OperationClass::Unknown, |(_, class)| class)
}
