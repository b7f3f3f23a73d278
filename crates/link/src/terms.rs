//! The JVM's own words, which a link spells in one byte.

use crate::Error;
use crate::privacy::RareTerm;
use crate::wire::{Reader, Wire, Writer};

/// A cause, phase, operation or counter.
pub struct Term;

impl Wire<String> for Term {
    fn put(term: &String, out: &mut Writer) {
        let place = VOCABULARY.iter().position(|word| word == term);
        out.flag(place.is_some());
        match place {
            Some(place) => out.bits(u8::BITS, place as u64),
            None => RareTerm::put(term, out),
        }
    }

    fn take(input: &mut Reader) -> Result<String, Error> {
        if !input.flag()? {
            return RareTerm::take(input);
        }
        let word = VOCABULARY.get(input.bits(u8::BITS)? as usize).ok_or(Error::TooNew)?;
        Ok((*word).to_owned())
    }
}

const _: () = assert!(VOCABULARY.len() <= 1 << u8::BITS);

/// Grows only at its end.
#[rustfmt::skip]
const VOCABULARY: &[&str] = &[
    // Causes
    "G1 Evacuation Pause", "Allocation Failure", "System.gc()", "JvmtiEnv ForceGarbageCollection",
    "Diagnostic Command", "Heap Inspection Initiated GC", "Heap Dump Initiated GC", "Ergonomics",
    "G1 Humongous Allocation", "G1 Compaction Pause", "G1 Preventive Collection",
    "G1 Periodic Collection", "GCLocker Initiated GC", "Metadata GC Threshold",
    "Metadata GC Clear Soft References", "Last ditch collection", "Permanent Generation Full",
    "CodeCache GC Threshold", "CodeCache GC Aggressive", "CMS Initial Mark", "CMS Final Remark",
    "CMS Concurrent Mark", "CMS Generation Full", "Tenured Generation Full",
    "Old Generation Expanded On Last Scavenge", "Old Generation Too Full To Scavenge", "Timer",
    "Warmup", "Proactive", "Allocation Rate", "High Usage", "Allocation Stall", "Concurrent GC",
    "Stopping VM", "Allocation Failure During Evacuation", "Upgrade To Full GC",
    "Collect on allocation", "Learning", "Allocation Threshold", "Free Below Minimum",
    "Old Generation Growth",
    // VM operations
    "G1CollectForAllocation", "G1CollectFull", "G1IncCollectionPause", "CGC_Operation",
    "G1Concurrent", "G1PauseRemark", "G1PauseCleanup", "G1TryInitiateConcMark",
    "ParallelGCFailedAllocation", "ParallelGCSystemGC", "GenCollectForAllocation", "GenCollectFull",
    "ParallelCollectForAllocation", "ParallelGCCollect", "SerialCollectForAllocation",
    "SerialGCCollect", "CMS_Initial_Mark", "CMS_Final_Remark", "GenCollectFullConcurrent",
    "CollectForMetadataAllocation", "ZOperation", "ZMarkStart", "ZMarkEnd", "ZRelocateStart",
    "XMarkStart", "XMarkEnd", "XRelocateStart", "ZMarkStartYoung", "ZMarkStartYoungAndOld",
    "ZMarkEndYoung", "ZMarkEndOld", "ZRelocateStartYoung", "ZRelocateStartOld",
    "ShenandoahInitMark", "ShenandoahFinalMarkStartEvac", "ShenandoahInitUpdateRefs",
    "ShenandoahFinalUpdateRefs", "ShenandoahFinalRoots", "ShenandoahDegeneratedGC",
    "ShenandoahFullGC", "PrintThreads", "PrintJNI", "FindDeadlocks", "ThreadDump",
    "GetAllStackTraces", "GetThreadListStackTraces", "GC_HeapInspection", "HeapDumper",
    "RedefineClasses", "JFROldObject", "JFRCheckpoint", "JFRSafepointWrite", "JFRSafepointClear",
    "Cleanup", "ICBufferFull", "RevokeBias", "BulkRevokeBias", "EnableBiasedLocking", "Deoptimize",
    "ForceSafepoint", "CleanClassLoaderDataMetaspaces", "Exit", "Halt", "no vm operation",
    // Phases
    "Pre Evacuate Collection Set", "Merge Heap Roots", "Evacuate Collection Set",
    "Post Evacuate Collection Set", "Other", "Phase 1: Mark live objects",
    "Phase 2: Prepare for compaction", "Phase 2: Prepare compaction",
    "Phase 2: Compute new object addresses", "Phase 3: Adjust pointers", "Phase 4: Compact heap",
    "Phase 4: Move objects", "Phase 5: Reset Metadata", "Marking Phase", "Summary Phase",
    "Adjust Roots", "Compaction Phase", "Post Compact", "Forward", "Adjust Pointers", "Object Copy",
    "Ext Root Scanning", "Update RS", "Scan RS", "Ref Proc", "Termination", "Reference Processing",
    "Root Region Scan Waiting", "Evacuation Failure", "Clear CT", "Free CSet", "Choose CSet",
    "GC ref-proc", "Rescan", "weak refs processing", "class unloading", "scrub symbol table",
    "scrub string table", "Phase 5: Full GC epilog",
    // Counters, and kinds of pause
    "YGC", "FGC", "CGC", "G1 Young Generation", "G1 Old Generation", "G1 Concurrent GC",
    "PS Scavenge", "PS MarkSweep", "Copy", "MarkSweepCompact", "ParNew", "ConcurrentMarkSweep",
    "ZGC", "ZGC Cycles", "ZGC Pauses", "ZGC Minor Cycles", "ZGC Minor Pauses", "ZGC Major Cycles",
    "ZGC Major Pauses", "Shenandoah Cycles", "Shenandoah Pauses", "Young", "Mixed", "Full",
    "Remark", "Degenerated",
    // Parts of the memory budget, categories of Native Memory Tracking, and owners of native memory
    "heap", "metaspace", "compiled code", "thread stacks", "direct buffers", "collector's tables",
    "compiler's arenas", "JVM internals", "untracked memory", "other native memory",
    "rest of the container", "Internal", "Symbol", "Tracing", "Object Monitors", "Serviceability",
    "String Deduplication", "Module", "Synchronization", "java.util.zip.Deflater",
    "java.util.zip.Inflater",
    // What a JVM crashes of
    "SIGSEGV", "SIGBUS", "SIGILL", "SIGFPE", "EXCEPTION_ACCESS_VIOLATION",
    "EXCEPTION_STACK_OVERFLOW", "EXCEPTION_ILLEGAL_INSTRUCTION", "EXCEPTION_IN_PAGE_ERROR",
];
