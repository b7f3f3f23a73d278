//! What the diagnostic flags of JDK 8 add to a log. Little of it is used, but it is all known.

use pausetrail_model::{Collector, EvidenceKind, JdkRange};

use super::note;
use crate::cursor::{self, Cursor};
use crate::record::Sink;

/// The first line of each generation in a print of the heap, which also tells the collector.
const GENERATIONS: &[(&str, Option<Collector>)] = &[
    ("garbage-first heap ", Some(Collector::G1)),
    ("PSYoungGen ", Some(Collector::Parallel)),
    ("ParOldGen ", Some(Collector::Parallel)),
    ("PSOldGen ", Some(Collector::Parallel)),
    ("concurrent mark-sweep generation ", Some(Collector::Cms)),
    ("tenured generation ", Some(Collector::Serial)),
    ("par new generation ", None),
    ("def new generation ", None),
    ("PSPermGen ", None),
    ("compacting perm gen ", None),
    ("concurrent-mark-sweep perm gen ", None),
];

const WHOLE_LINES: &[&str] = &["Heap", "}", "/proc/meminfo:", "Before GC:", "After GC:"];

/// How the other lines start, by the flag that prints them.
const STARTS: &[&str] = &[
    // PrintHeapAtGC, and the heap at exit
    "Heap after ",
    "eden space ",
    "from space ",
    "to   space ",
    "to space ",
    "object space ",
    "the space ",
    "ro space ",
    "rw space ",
    "class space ",
    "Metaspace  ",
    "Metaspace used",
    "No shared spaces ",
    // PrintAdaptiveSizePolicy
    "AdaptiveSize",
    "PSAdaptiveSizePolicy::",
    "avg_survived_padded_avg",
    "UseAdaptiveSizePolicy actions",
    "GC overhead (%)",
    "Young generation: ",
    "Tenured generation: ",
    "Tenuring threshold: ",
    "GC time would exceed GCTimeLimit",
    "GC time is exceeding GCTimeLimit",
    // PrintFLSStatistics and PrintCMSStatistics
    "Statistics for BinaryTreeDictionary",
    "Statistics for IndexedFreeLists",
    "------------------------------------",
    "Total Free Space: ",
    "Max   Chunk Size: ",
    "Number of Blocks: ",
    "Av.  Block  Size: ",
    "Tree      Height: ",
    "CMS: Large ",
    "CMSCollector",
    "CMS: abort preclean",
    "(cardTable: ",
    "(modUnionTable: ",
    "(re-scanned ",
    "Finished young gen ",
    "Finished remaining root ",
    "Finished dirty card ",
    "Finished work stealing ",
    "Finished unhandled class ",
    "Finished dirty klass ",
    "Finished cms space ",
    "Finished perm space ",
    "Work queue overflow",
    // PrintGCTaskTimeStamps and PrintJNIGCStalls
    "VM-Thread ",
    "GC-Thread ",
    "GC locker: ",
    "Setting _needs_gc",
    "Allocation failed. Thread ",
    // G1SummarizeRSetStats
    "Before GC RS summary",
    "After GC RS summary",
    "Cumulative RS summary",
    "Recent concurrent refinement",
    "Current rem set statistics",
    "Concurrent RS threads",
    "Concurrent sampling threads",
    "Total per region rem sets",
    "Total heap region code root",
    "Static structures = ",
    "Region with largest ",
];

/// Answers whether the line is one of these.
pub(super) fn read(text: &[u8], is_under_way: bool, sink: &mut dyn Sink) -> bool {
    let mut line = Cursor::new(text);
    line.legacy_stamp();
    if line.starts_with("{Heap before ") {
        return true;
    }
    if !is_under_way {
        return false;
    }
    if line.eat("region size ") {
        let size = line.size();
        return size.map(|size| sink.jvm(EvidenceKind::GcLog).region_size = Some(size)).is_some();
    }
    let first = line.peek();
    let is_next = |start: &str| start.bytes().next() == first && line.starts_with(start);
    if let Some(&(_, collector)) = GENERATIONS.iter().find(|(name, _)| is_next(name)) {
        note(sink, collector, JdkRange::default());
        return true;
    }
    STARTS.iter().any(|start| is_next(start))
        || WHOLE_LINES.iter().any(|whole| line.rest() == whole.as_bytes())
        || (line.starts_with("(") && cursor::contains(line.rest(), "promotion failure size"))
}
