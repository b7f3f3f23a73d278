//! The words of GC and safepoint logs.

use pausetrail_report::OperationClass;

const YOUNG: &str = "The young generation: eden and the survivor spaces.";
const OLD: &str = "The old generation, which holds objects that have survived a while.";
const FULL: &str = "The whole heap was collected with the application stopped.";
const YOUNG_PAUSE: &str = "The young generation was collected with the application stopped.";
const MIXED: &str = "This pause also collects the old regions that marking found emptiest.";
const STARTS_MARKING: &str = "This pause also starts a concurrent marking cycle. It is no cause.";
const CYCLE: &str =
    "A whole concurrent cycle. It runs beside the application and is no pause time.";
const MARK_START: &str = "A short stop that opens a concurrent cycle.";
const MARK_END: &str = "A stop that finishes concurrent marking.";
const NO_ROOM_TO_COPY: &str =
    "G1 had no free region to copy survivors into, so they stayed where they were.";
const USER: &str = "CPU time of all threads in user mode. Parallel work makes it exceed real.";
const SYS: &str = "CPU time in the kernel. High values mean page faults, heap growth or swap.";
const REAL: &str = "Elapsed time. Far above user plus sys, the JVM was waiting for the machine.";
const WAITING: &str =
    "Time to safepoint: the wait for the last thread to stop. No GC figure includes it.";

/// A phrase that ends in `:` or `=` is followed by its value.
pub(super) const PHRASES: &[(&str, &str)] = &[
    ("Pause Young", YOUNG_PAUSE),
    ("Pause Incremental GC", YOUNG_PAUSE),
    ("GC pause", "G1 stopped the application to copy live objects out of some regions."),
    ("Pause Full", FULL),
    ("Full GC", FULL),
    ("Pause Remark", MARK_END),
    ("GC remark", MARK_END),
    ("Pause Mark End", MARK_END),
    ("Pause Final Mark", MARK_END),
    ("Pause Initial Mark", MARK_START),
    ("Pause Init Mark", MARK_START),
    ("Pause Mark Start", MARK_START),
    ("Pause Cleanup", "A stop in which G1 picks the old regions that are worth collecting."),
    ("GC cleanup", "A stop in which G1 frees empty regions and ranks the rest."),
    ("Pause Relocate Start", "A short stop before ZGC starts to move objects."),
    ("Pause Init Update Refs", "A short stop before Shenandoah updates references."),
    ("Pause Final Update Refs", "A short stop after Shenandoah has updated references."),
    (
        "Pause Degenerated GC",
        "The heap filled, so the cycle finished with the application stopped. The bracket says where, not why.",
    ),
    ("(Normal)", "An ordinary young pause of G1. It is a sub-phase, not a cause."),
    ("(young)", "Only young regions were collected."),
    ("(Concurrent Start)", STARTS_MARKING),
    ("(initial-mark)", STARTS_MARKING),
    ("(Prepare Mixed)", "The last young pause before the mixed ones."),
    ("(Mixed)", MIXED),
    ("(mixed)", MIXED),
    ("Concurrent Mark Cycle", CYCLE),
    ("Concurrent Cycle", CYCLE),
    ("Garbage Collection", CYCLE),
    ("Major Collection", "A concurrent cycle of both generations. It is no pause time."),
    ("Minor Collection", "A concurrent cycle of the young generation. It is no pause time."),
    ("Concurrent Undo Cycle", "Marking was asked for, then proved unnecessary. It is no failure."),
    ("Concurrent Mark Abort", "A Full GC overtook the marking, whose work was thrown away."),
    ("Concurrent", "This phase runs beside the application. Its time is no pause time."),
    ("Evacuation Failure", NO_ROOM_TO_COPY),
    ("To-space exhausted", NO_ROOM_TO_COPY),
    ("to-space exhausted", NO_ROOM_TO_COPY),
    ("Promotion failed", "Survivors did not fit in the old generation. A Full GC follows."),
    ("promotion failed", "Survivors did not fit in the old generation. A Full GC follows."),
    ("concurrent mode failure", "The old generation filled before the CMS cycle had finished."),
    ("concurrent mode interrupted", "A requested collection cut the CMS cycle short."),
    ("clearing soft references", "The last collection that the JVM tries before it gives up."),
    ("Attempting full compaction", "Young collections were not enough, so a Full GC follows."),
    ("Out Of Memory", "An allocation failed for good, and the thread gets an OutOfMemoryError."),
    ("Relocation Stall", "One thread waited for an object to be moved. The others ran on."),
    ("Trigger", "Why Shenandoah starts the next cycle."),
    ("PSYoungGen:", YOUNG),
    ("DefNew:", YOUNG),
    ("ParNew:", YOUNG),
    ("ParOldGen:", OLD),
    ("PSOldGen:", OLD),
    ("Tenured:", OLD),
    ("CMS:", OLD),
    ("Metaspace:", "Class metadata, which lives outside the heap."),
    ("Eden regions:", "Regions of new objects, before and after. In brackets, the next target."),
    ("Survivor regions:", "Regions of young objects that survived, before and after."),
    ("Old regions:", "Regions of the old generation, before and after. A rise is promotion."),
    ("Humongous regions:", "Regions of objects that take half a region or more, before and after."),
    ("Eden:", "Where new objects are placed: use before and after, each with its capacity."),
    ("Survivors:", "Young objects that have survived a collection, before and after."),
    ("Heap:", "The whole heap: use before and after, each with its committed size."),
    ("Evacuate Collection Set:", "Copying live objects. It grows with what survives."),
    ("Pre Evacuate Collection Set:", "Getting ready to copy."),
    ("Post Evacuate Collection Set:", "Reference processing and tidying up after the copy."),
    ("Merge Heap Roots:", "Gathering the references that point into the collected regions."),
    ("Desired survivor size", "What survivors may take before the tenuring age is lowered."),
    ("new threshold", "The age at which the next collection promotes objects."),
    ("User=", USER),
    ("user=", USER),
    ("Sys=", SYS),
    ("sys=", SYS),
    ("Real=", REAL),
    ("real=", REAL),
    ("Time since last:", "How long the application ran since the previous stop."),
    ("Application time:", "How long the application ran since the previous stop."),
    ("Reaching safepoint:", WAITING),
    ("Stopping threads took:", WAITING),
    ("Cleanup:", "Housekeeping inside the stop."),
    ("At safepoint:", "The work that the threads were stopped for."),
    ("Leaving safepoint:", "Waking the threads again."),
    ("Total:", "The whole stop: waiting and working together."),
    ("Threads:", "Threads still running when the JVM first checked."),
    (
        "Total time for which application threads were stopped:",
        "The whole stop, with the wait for threads. It need not be a collection.",
    ),
    ("Timeout detected", "Some threads were late to stop. They are named below."),
    ("TLAB totals", "Use of the threads' private allocation buffers since the last collection."),
    ("thrds:", "Threads that took at least one buffer."),
    ("refills:", "Buffers handed out."),
    ("slow allocs:", "Objects placed outside a buffer, because they did not fit."),
    ("waste:", "Wasted bytes as a share of all bytes handed out as buffers, not of the heap."),
    ("gc:", "Bytes still unused in live buffers when the collection began."),
    ("slow:", "Bytes thrown away when a buffer was swapped for a new one."),
    ("desired_size:", "The size that this thread's buffers aim at."),
    ("refill waste:", "The most that may be thrown away at a refill. It is a limit, not a loss."),
    ("YGC", "jstat's count of young collections since the JVM started."),
    ("FGC", "jstat's count of Full GCs. CMS on JDK 8 and Shenandoah count other work here too."),
    ("CGC", "jstat's count of the pauses inside concurrent cycles, not of the cycles."),
];

/// What people call things, and the term that explains each.
pub(super) const ALIASES: &[(&str, &str)] = &[
    ("leak", "live-set-growth"),
    ("memory leak", "live-set-growth"),
    ("live set", "live-set-growth"),
    ("humongous", "humongous-pressure"),
    ("safepoint", "slow-safepoint"),
    ("time to safepoint", "Reaching safepoint"),
    ("TTSP", "Reaching safepoint"),
    ("TLAB", "tlab-waste"),
    ("GCLocker", "gc-locker"),
    ("pacing", "allocation-pacing"),
    ("OOM", "Java heap space"),
];

pub(super) fn operation(class: OperationClass) -> &'static str {
    match class {
        OperationClass::Gc => "The threads were stopped for the collector.",
        OperationClass::Diagnostic => "The threads were stopped for a diagnostic tool or an agent.",
        OperationClass::Runtime => "The threads were stopped for the JVM's own housekeeping.",
        OperationClass::Unknown => "The operation that the threads were stopped for.",
    }
}
