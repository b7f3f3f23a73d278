//! What each way of running out of memory points at, and what to do first.

use pausetrail_model::OomKind;
use pausetrail_report::{JvmReport, Report};

use crate::advice::*;
use crate::findings::finding_of;

pub(crate) struct Knowledge {
    pub title: &'static str,
    /// What happened, as a clause in the past tense.
    pub event: &'static str,
    pub points_at: &'static str,
    pub first_step: &'static Advice,
    /// Whether the automatic heap dump fires.
    pub dumps: bool,
    pub does_not_prove: &'static str,
    pub refuted_by: &'static str,
    /// For the verdict, where the obvious reaction is the wrong one.
    pub takeaway: Option<&'static str>,
}

pub(crate) const WHOLE_PROCESS: &str = "The limit is on the whole process: heap, metaspace, stacks, \
    code and native memory together.";
pub(crate) const NOTHING_TO_COMMIT: &str =
    "The host, or a limit on the process, had no more memory to commit or map.";

const HEAP_IS_NOT_IT: Option<&str> = Some("A larger heap will not help.");

const HEAP: Knowledge = Knowledge {
    title: "OutOfMemoryError: Java heap space",
    event: "the JVM threw OutOfMemoryError (Java heap space)",
    points_at: "The live data, or one large request, did not fit in the heap.",
    first_step: HEAP_DUMP,
    dumps: true,
    does_not_prove: "A leak, or that the process died. The thread that failed need not be the one \
        that holds the memory.",
    refuted_by: "Full GCs just before it that left ample room, which would point at one huge \
        request or at JNI critical sections.",
    takeaway: None,
};

const GC_OVERHEAD: Knowledge = Knowledge {
    title: "OutOfMemoryError: GC overhead limit exceeded",
    event: "the JVM threw OutOfMemoryError (GC overhead limit exceeded)",
    points_at: "Nearly all time went to collections that freed nearly nothing. Look at what is \
        retained first, and at the size of the heap second.",
    does_not_prove: "A leak, or that the process died. Switching the limit off only prolongs the \
        thrashing.",
    refuted_by: "A live set that levels off, with room to spare, in a larger heap: it was then \
        only too small.",
    ..HEAP
};

const METASPACE: Knowledge = Knowledge {
    title: "OutOfMemoryError: Metaspace",
    event: "the JVM ran out of room for classes (OutOfMemoryError: Metaspace)",
    points_at: "Class metadata reached MaxMetaspaceSize (before JDK 8, MaxPermSize). Generated \
        classes and class loaders that are never released are the usual reasons.",
    first_step: CLASS_LOADERS,
    dumps: true,
    does_not_prove: "A leak of class loaders: the limit may be too low for the application.",
    refuted_by: "A count of classes that levels off under a higher limit.",
    takeaway: HEAP_IS_NOT_IT,
};

const CLASS_SPACE: Knowledge = Knowledge {
    title: "OutOfMemoryError: Compressed class space",
    event: "the JVM ran out of room for classes (OutOfMemoryError: Compressed class space)",
    points_at: "Class structures reached CompressedClassSpaceSize, 1 GiB by default. Generated \
        classes and class loaders that are never released are the usual reasons.",
    ..METASPACE
};

const CODE_CACHE: Knowledge = Knowledge {
    title: "Out of space in the code cache",
    event: "the JVM had no room for code that it must generate, and threw an error",
    points_at: "The code cache reached ReservedCodeCacheSize. Generated classes and method handles \
        fill it, or the limit was set low.",
    first_step: MORE_CODE_CACHE,
    dumps: false,
    does_not_prove: "A leak of classes: the limit may be too low for the application.",
    refuted_by: "The same error with a far larger cache, which would point at such a leak.",
    takeaway: HEAP_IS_NOT_IT,
};

const DIRECT_BUFFER: Knowledge = Knowledge {
    title: "OutOfMemoryError: direct buffer memory",
    event: "direct buffers reached their limit (OutOfMemoryError)",
    points_at: "Direct buffers reached MaxDirectMemorySize. They are still held, or dead and not \
        yet found by a collection.",
    first_step: RETURN_BUFFERS,
    dumps: false,
    does_not_prove: "Anything about the heap, or that buffers leak: the limit may be too low.",
    refuted_by: "Use of direct memory that levels off under a higher limit.",
    takeaway: Some("That memory is outside the heap."),
};

const NATIVE_THREAD: Knowledge = Knowledge {
    title: "OutOfMemoryError: unable to create a native thread",
    event: "the operating system refused the JVM a new thread (OutOfMemoryError)",
    points_at: "A limit on threads, processes or memory outside the heap was reached, often by a \
        pool without a bound.",
    first_step: THREAD_COUNT,
    dumps: false,
    does_not_prove: "That this JVM has too many threads: the limits are shared with other \
        processes of the user or the container.",
    refuted_by: "A thread count far below every limit, which would point at stack size or address \
        space.",
    takeaway: Some("It is not the heap: a larger one leaves less for stacks."),
};

const ARRAY_SIZE: Knowledge = Knowledge {
    title: "OutOfMemoryError: an array too large for any heap",
    event: "code asked for a longer array than the JVM allows (OutOfMemoryError)",
    points_at: "An array's length came near 2^31, through a wrong size or data without a bound.",
    first_step: FIX_ARRAY_SIZE,
    dumps: true,
    does_not_prove: "That memory was short.",
    refuted_by: "Nothing about the heap: the length alone is at fault.",
    takeaway: HEAP_IS_NOT_IT,
};

const LIBRARY_ARRAY_SIZE: Knowledge = Knowledge {
    event: "a collection or string outgrew the longest possible array (OutOfMemoryError)",
    points_at: "A collection, builder, string or read needed more than 2^31 elements in one array.",
    dumps: false,
    ..ARRAY_SIZE
};

const NATIVE_CRASH: Knowledge = Knowledge {
    title: "The operating system refused the JVM memory",
    event: "the operating system refused the JVM memory, and it could not go on",
    points_at: "The host or a limit on the process had no more memory to commit or map. This is a \
        crash, not a Java exception.",
    first_step: HOST_MEMORY,
    dumps: false,
    does_not_prove: "That this JVM used the memory up, or that its heap was full.",
    refuted_by: "Ample free memory at the time, which would point at a limit on address space or \
        on mappings.",
    takeaway: Some("A larger heap would make it worse."),
};

const NATIVE_ALLOCATION: Knowledge = Knowledge {
    title: "OutOfMemoryError: native memory",
    event: "an allocation outside the heap failed (OutOfMemoryError)",
    points_at: "The operating system refused memory that Java code asked for outside the heap.",
    first_step: NATIVE_MEMORY_TRACKING,
    ..NATIVE_CRASH
};

const MAP_FAILED: Knowledge = Knowledge {
    title: "OutOfMemoryError: Map failed",
    event: "a file could not be mapped (OutOfMemoryError: Map failed)",
    points_at: "The process ran out of address space, or of mappings (vm.max_map_count).",
    first_step: MAPPING_COUNT,
    takeaway: HEAP_IS_NOT_IT,
    ..NATIVE_CRASH
};

const KILLED: Knowledge = Knowledge {
    title: "Killed for using too much memory",
    event: "the kernel killed the process for its use of memory",
    points_at: "The whole process passed a container's limit, or the host ran out: heap, \
        metaspace, stacks, code and native memory together. This is not a Java OutOfMemoryError.",
    first_step: NATIVE_MEMORY_TRACKING,
    dumps: false,
    does_not_prove: "That the heap was full, or which part of the process grew.",
    refuted_by: "Resident memory well under the limit at the time, which would point at another \
        process.",
    takeaway: Some(
        "That is not a Java OutOfMemoryError, and a larger heap would make it likelier.",
    ),
};

const UNKNOWN: Knowledge = Knowledge {
    title: "OutOfMemoryError of an unknown kind",
    event: "an OutOfMemoryError of an unknown kind was thrown",
    points_at: "The message is missing or not one of the JVM's own. Library or native code may \
        have thrown it, or the heap was too full to print it.",
    first_step: READ_THE_STACK,
    dumps: false,
    does_not_prove: "That the heap was full.",
    refuted_by: "An earlier line that names the kind.",
    takeaway: None,
};

pub(crate) const fn knowledge(kind: OomKind) -> &'static Knowledge {
    match kind {
        OomKind::Heap => &HEAP,
        OomKind::GcOverhead => &GC_OVERHEAD,
        OomKind::Metaspace => &METASPACE,
        OomKind::ClassSpace => &CLASS_SPACE,
        OomKind::CodeCache => &CODE_CACHE,
        OomKind::DirectBuffer => &DIRECT_BUFFER,
        OomKind::NativeThread => &NATIVE_THREAD,
        OomKind::ArraySize => &ARRAY_SIZE,
        OomKind::LibraryArraySize => &LIBRARY_ARRAY_SIZE,
        OomKind::MapFailed => &MAP_FAILED,
        OomKind::NativeAllocation => &NATIVE_ALLOCATION,
        OomKind::NativeCrash => &NATIVE_CRASH,
        OomKind::Killed => &KILLED,
        OomKind::Unknown => &UNKNOWN,
    }
}

/// Whether `HeapDumpOnOutOfMemoryError` fires for this kind, and its limits.
pub(crate) fn heap_dump(kind: OomKind) -> &'static str {
    match kind {
        OomKind::Killed => "No. The process is killed from outside: no exception and no dump.",
        OomKind::NativeCrash => "No. The JVM writes an hs_err file instead.",
        OomKind::Unknown => "Only if the JVM itself threw it, and not if a library did.",
        _ if knowledge(kind).dumps => {
            "Yes, if HeapDumpOnOutOfMemoryError is set: once per process, with the JVM frozen \
             while it writes."
        }
        _ => "No. HeapDumpOnOutOfMemoryError does not fire for this kind.",
    }
}

/// Writes what is true of each row of OOM triage, whatever else was found.
pub(crate) fn narrate(jvm: &mut JvmReport) {
    let mut ooms = std::mem::take(&mut jvm.ooms);
    let target = Target::of(jvm);
    for oom in &mut ooms {
        let known = knowledge(oom.kind);
        oom.title = known.title.to_owned();
        oom.points_at = known.points_at.to_owned();
        let step = known.first_step.step(target).or_else(|| READ_THE_STACK.step(target));
        oom.first_step = step.unwrap_or_default();
        oom.heap_dump = heap_dump(oom.kind).to_owned();
    }
    jvm.ooms = ooms;
}

/// Gives each row the first step of its incident, so that the triage and the verdict never disagree.
pub(crate) fn follow_verdict(report: &mut Report) {
    let Report { jvms, findings, verdict, focus, .. } = report;
    for (index, jvm) in jvms.iter_mut().enumerate() {
        let mut own = findings.iter().filter(|finding| finding.jvm == index);
        let found = own.clone();
        let leading = if jvm.ooms.is_empty() { None } else { own.next().map(|it| it.id) };
        for oom in &mut jvm.ooms {
            let by_id = |id| found.clone().find(|finding| finding.id == id);
            let Some(finding) = by_id(finding_of(oom.kind)) else { continue };
            let cause = finding.explained_by.and_then(by_id).unwrap_or(finding);
            let step = match index == *focus && Some(cause.id) == leading {
                true => verdict.next_steps.first(),
                false => cause.next_steps.iter().min_by_key(|step| step.purpose),
            };
            if let Some(step) = step {
                oom.first_step = step.clone();
            }
            if oom.kind == OomKind::Killed {
                oom.title.clone_from(&finding.title);
            }
        }
    }
}
