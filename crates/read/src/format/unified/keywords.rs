//! Words of which every line that begins a record has one.

#[rustfmt::skip]
pub(super) const KEYWORDS: &[&str] = &[
    // Decorators
    "][info", "] [info", "][debug", "][trace", "][warning", "][error", "[gc]", "[gc,", "[gc ",
    "[safepoint",
    // Messages that are believed without them
    "GC(0", "GC(1", "GC(2", "GC(3", "GC(4", "GC(5", "GC(6", "GC(7", "GC(8", "GC(9", "Pause ",
    "Safepoint", "safepoint region", "Total time for which", "Stopping threads took",
    "Application time: ", "ocation Stall ", "Failed to start thread", "allocation failed for size", "GCLocker", "TLAB",
    "Z Garbage Collector", "Using G1", "Using Parallel", "Using Serial", "Using Concurrent",
    "Using Shenandoah", "vmop ", "VM Operation ",
    // A row of safepoint statistics
    " ]  ",
];
