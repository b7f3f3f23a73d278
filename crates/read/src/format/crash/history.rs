//! `GC Heap History`: the heap before and after each of the last collections, with their uptimes.

use pausetrail_model::{
    Collector, EvidenceKind, HeapUse, Marks, Nanos, Occupancy, Pause, PauseKind, Place, SpaceSize,
};

use crate::cursor::{self, Cursor, SECOND};
use crate::format::heap_summary::HeapPrint;
use crate::record::{Record, Sink, Stamp};

#[derive(Default)]
pub(super) struct History {
    entries: Vec<Entry>,
    /// The lines of a heap belong to the last entry.
    is_printing: bool,
}

struct Entry {
    uptime: Nanos,
    is_before: bool,
    /// How many Full GCs the JVM had counted.
    full_count: Option<u64>,
    print: HeapPrint,
    place: Place,
}

impl History {
    /// Takes a line without its indent, and answers whether it is an event or a part of one.
    pub fn read(&mut self, text: &[u8], place: Place) -> bool {
        // A prefix may precede an event. So may the end of the last one, which JDK 25 cuts short.
        let (end, start) = text.split_at(cursor::find(text, "Event: ").unwrap_or(0));
        if let Some(entry) = self.entries.last_mut().filter(|_| self.is_printing && !end.is_empty())
        {
            entry.print.read(end);
        }
        self.read_line(start, place)
    }

    fn read_line(&mut self, text: &[u8], place: Place) -> bool {
        let mut line = Cursor::new(text);
        let is_event = line.eat("Event: ");
        if is_event {
            let uptime = line.time_in(SECOND);
            let is_before = line.eat_any(&[" GC heap before", " {heap Before "]);
            self.is_printing = is_before || line.eat_any(&[" GC heap after", " {heap After "]);
            match uptime.filter(|_| self.is_printing) {
                Some(uptime) => {
                    let print = HeapPrint::default();
                    self.entries.push(Entry { uptime, is_before, full_count: None, print, place });
                }
                None => self.is_printing = false,
            }
        }
        let Some(entry) = self.entries.last_mut().filter(|_| self.is_printing) else {
            return is_event;
        };
        if cursor::contains(text, "GC invocations=") {
            entry.full_count = line.skip_past("(full ").and_then(Cursor::integer);
            return true;
        }
        self.is_printing = text != b"}";
        is_event || !self.is_printing || entry.print.read(text)
    }

    pub fn collector(&self) -> Option<Collector> {
        self.entries.first()?.print.collector
    }

    /// The time between two prints is a pause, except where collections are concurrent.
    pub fn push_pauses(&self, sink: &mut dyn Sink) {
        if matches!(self.collector(), Some(Collector::Zgc | Collector::Shenandoah)) {
            return;
        }
        for (at, pair) in self.entries.windows(2).enumerate() {
            let earlier = self.entries[..at].last();
            if let Some(pause) = pause(earlier, &pair[0], &pair[1]) {
                let start = Stamp { uptime: Some(pair[0].uptime), ..Stamp::default() };
                sink.push(EvidenceKind::SecondHand, start, Record::Pause(pause));
            }
        }
    }
}

fn pause(earlier: Option<&Entry>, start: &Entry, end: &Entry) -> Option<Pause> {
    (start.is_before && !end.is_before && start.uptime <= end.uptime).then_some(())?;
    let (before, after) = (start.print.heap_use()?, end.print.heap_use()?);
    // Parallel counts a collection before it prints the heap, and the others after.
    let is_full = match (start.print.collector, earlier) {
        (Some(Collector::Parallel), Some(earlier)) => end.full_count? > earlier.full_count?,
        (Some(Collector::Parallel), None) => looks_full(before, after)?,
        _ => end.full_count? > start.full_count?,
    };
    let kind = if is_full { PauseKind::Full } else { PauseKind::Young };
    let mut pause = Pause::new(kind, end.uptime - start.uptime, end.place);
    pause.marks = Marks::SECOND_HAND;
    pause.heap = occupancy(before.heap, after.heap);
    if let Some((before, after)) = before.old.zip(after.old) {
        pause.detail_mut().old = occupancy(before, after);
    }
    Some(pause)
}

/// A young collection never shrinks the old generation, and always empties eden. With neither sign
/// of a Full GC, the kind is not known.
fn looks_full(before: HeapUse, after: HeapUse) -> Option<bool> {
    let eden_stayed = after.young? > before.young?.scaled(0.9);
    (after.old?.used < before.old?.used || eden_stayed).then_some(true)
}

fn occupancy(before: SpaceSize, after: SpaceSize) -> Option<Occupancy> {
    Occupancy::new(before.used, after.used, after.committed)
}
