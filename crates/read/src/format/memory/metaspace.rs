//! `jcmd VM.metaspace`, which `VM.info` and crash files also hold.

use pausetrail_model::{Gauge, Jvm, MemoryReading, Place};

use crate::cursor::{Cursor, contains, find, indent};
use crate::dialect::{Claim, Dialect, Line};
use crate::record::{Sink, Stamp};

const OPENINGS: [&str; 3] = ["Total Usage - ", "Non-class: ", VIRTUAL_SPACE];
const VIRTUAL_SPACE: &str = "Virtual space:";

/// How the report's other lines begin.
#[rustfmt::skip]
const STARTS: &[&str] = &[
    "Non-class", "Non-Class:", "Class:", "Class space:", "Both:", "Chunk freelists:", "Total",
    "Waste ", "Committed unused:", "Free in chunks", "Overhead in chunks", "In free chunks",
    "Deallocated from", "-total-:", "chunk header pool:", "Internal statistics:", "num_",
    "Settings:", "MaxMetaspaceSize:", "CompressedClassSpaceSize:", "Initial GC threshold:",
    "Current GC threshold:", "CDS:", "InitialBootClassLoader", "MetaspaceReclaimPolicy:",
    "- commit_granule", "- virtual_space", "- enlarge_chunks", "- new_chunks", "- uncommit_free",
    "- use_allocation", "- handle_deallocations", "UseCompressedClassPointers ", "Narrow klass",
    "Encoding Range:", "Klass ", "Protection zone:", "No class space",
];
/// The report has runs of up to three blank lines.
const REACH: u32 = 4;

#[derive(Default)]
pub(crate) struct MetaspaceReport {
    open: Option<Report>,
}

#[derive(Default)]
struct Report {
    place: Place,
    taken: Stamp,
    last_line: u32,
    has_virtual_space: bool,
    committed: Option<u64>,
}

impl Dialect for MetaspaceReport {
    fn keywords() -> Vec<&'static str> {
        OPENINGS.into()
    }

    fn locate(raw: &[u8]) -> Option<usize> {
        let has = |opening, more| find(raw, opening).filter(|_| contains(raw, more));
        let start = (has(OPENINGS[0], " loaders, ").or_else(|| has(OPENINGS[1], " used")))
            .or_else(|| raw.strip_suffix(VIRTUAL_SPACE.as_bytes()).map(<[u8]>::len))?;
        // Behind decorators, it is the report that a GC log gives of a failed allocation.
        let prefix = raw[..start].trim_ascii_end();
        (!(prefix.ends_with(b"]") && matches!(prefix, [b'[', b'0'..=b'9', ..]))).then_some(start)
    }

    fn read(&mut self, line: &Line<'_>, sink: &mut dyn Sink) -> Claim {
        let opens = Self::locate(line.text) == Some(indent(line.text));
        let is_over = |open: &Report| {
            (opens && open.has_virtual_space)
                || line.place.line_number().abs_diff(open.last_line) > REACH
        };
        if self.open.as_ref().is_some_and(is_over) {
            self.finish(sink);
        }
        if opens && self.open.is_none() {
            self.open =
                Some(Report { place: line.place, taken: *line.shipped, ..Report::default() });
        }
        let Some(open) = &mut self.open else { return Claim::NotMine };
        let mut text = Cursor::new(line.text.trim_ascii_start());
        open.has_virtual_space |= text.starts_with(VIRTUAL_SPACE);
        // The line for both spaces comes last. Without a class space there is only one.
        let committed = Cursor::after(line.text, " reserved,").filter(|_| open.has_virtual_space);
        let committed = committed.and_then(|mut text| text.skip_spaces().size());
        open.committed = committed.map(|size| size.0).or(open.committed);
        let is_chunk_count = contains(line.text, ": (none)") || contains(line.text, ", capacity");
        if !(opens || committed.is_some() || is_chunk_count || text.eat_any(STARTS)) {
            return Claim::NotMine;
        }
        open.last_line = line.place.line_number();
        Claim::Understood
    }

    fn finish(&mut self, sink: &mut dyn Sink) {
        if let Some(Report { place, taken, committed: Some(size), .. }) = self.open.take() {
            let reading = MemoryReading::from_iter([(Gauge::Metaspace, size)]);
            sink.snapshot(taken, place, Jvm::default(), reading.into());
        }
    }
}
