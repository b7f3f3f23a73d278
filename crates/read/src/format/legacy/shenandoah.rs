//! Shenandoah as it was backported to JDK 8: `[Pause Init Mark, 1.745 ms]`.

use pausetrail_model::{
    Cause, Collector, Cycle, CycleOutcome, EvidenceKind, JdkRange, Marks, Nanos, Pause, PauseKind,
    Stall, StallKind,
};

use super::{Origin, note};
use crate::cursor::{self, Cursor, MILLISECOND};
use crate::dialect::Line;
use crate::record::{Record, Sink, Stamp};

const PAUSES: [(&str, PauseKind); 6] = [
    ("Pause Init Mark", PauseKind::InitialMark),
    ("Pause Final Mark", PauseKind::Remark),
    ("Pause Degenerated GC", PauseKind::Degenerated),
    ("Pause Full", PauseKind::Full),
    ("Pause Init ", PauseKind::CyclePhase),
    ("Pause Final ", PauseKind::CyclePhase),
];

/// What only Shenandoah prints as it starts.
const FIRST_WORDS: &[&str] =
    &["Shenandoah ", "Initialize Shenandoah", "Heuristics ergonomically", "Pacer for "];

/// How its other lines of commentary start.
const OTHER_LINES: &[&str] = &[
    "Regions: ",
    "Humongous object threshold",
    "Max TLAB size",
    "GC threads: ",
    "Reference processing: ",
    "Soft Max Heap Size",
    "Using ",
    "Free: ",
    "Free headroom",
    "Evacuation Reserve",
    "Adaptive CSet",
    "Collectable Garbage",
    "Immediate Garbage",
    "Failed to allocate ",
    "Good progress for ",
    "Bad progress for ",
    "Uncommitted ",
    "Clearing All Soft",
    "All times are wall-clock",
    "all workers. Dividing",
    "Allocation pacing accrued",
    ", [Metaspace: ",
    "Status: ",
    "Reserved region:",
    "Collection set:",
    "- [0x",
    "- map (",
];

#[derive(Default)]
pub(super) struct Shenandoah {
    is_seen: bool,
    /// The JVM is exiting, and what follows is its summary.
    is_summing_up: bool,
    trigger: Option<Cause>,
    /// When the pause under way began, if a line announced it.
    pause_start: Option<Stamp>,
    is_cancelled: bool,
    is_upgraded: bool,
    cycle: Option<(Cycle, Stamp)>,
    latest: Stamp,
}

impl Shenandoah {
    /// Reads the inside of a bracket.
    pub fn event(&mut self, text: &[u8], origin: Origin, sink: &mut dyn Sink) -> Option<()> {
        let (stamp, place) = origin;
        (self.is_seen, self.is_summing_up) = (true, false);
        let mut rest = Cursor::new(text);
        let name = rest.take_while(|byte| !byte.is_ascii_digit() && byte != b',');
        let kind = PAUSES.iter().find(|(start, _)| name.starts_with(start.as_bytes()));
        if name.starts_with(b"Concurrent reset")
            || kind.is_some_and(|it| it.1 == PauseKind::InitialMark)
        {
            self.begin_cycle(origin, sink);
        }
        if text.ends_with(b"start") {
            self.pause_start = Some(stamp);
            return Some(());
        }
        let heap = rest.occupancy();
        let duration = rest.expect(",")?.skip_spaces().time_in(MILLISECOND)?;
        // Without a line of its own for the start, the one line is stamped when the step begins.
        let start = self.pause_start.take().unwrap_or(stamp);
        self.latest = start.later_by(duration);
        if let Some(&(_, kind)) = kind {
            self.pause(Pause { heap, ..Pause::new(kind, duration, place) }, start, sink);
        } else if let Some((cycle, began)) = &mut self.cycle
            && !name.starts_with(b"Concurrent uncommit")
        {
            // Memory is freed after marking and again after evacuation, if there is any.
            let is_cleanup = name.starts_with(b"Concurrent cleanup");
            cycle.outcome =
                if is_cleanup { CycleOutcome::Completed } else { CycleOutcome::Unfinished };
            cycle.duration = self.latest.since(*began).filter(|_| is_cleanup);
            cycle.heap = heap.filter(|_| is_cleanup).or(cycle.heap);
        }
        note(sink, Some(Collector::Shenandoah), JdkRange::exactly(8));
        Some(())
    }

    /// Reads a line that has no bracket, and answers whether it was one of Shenandoah's.
    pub fn plain_line(
        &mut self,
        text: &[u8],
        line: &Line<'_>,
        is_legacy: bool,
        sink: &mut dyn Sink,
    ) -> bool {
        let mut rest = Cursor::new(text);
        if text.is_empty() || !(self.is_seen || is_legacy && { rest }.eat_any(FIRST_WORDS)) {
            return false;
        }
        self.is_seen = true;
        if rest.eat("Trigger: ") {
            self.finish(sink);
            self.trigger = Some(Cause::from_trigger(rest.rest()));
        } else if rest.eat("Cancelling GC: ") {
            self.is_cancelled = !rest.starts_with("Stopping VM");
        } else if rest.eat("Cannot finish degeneration") {
            self.is_upgraded = true;
        } else if self.is_summing_up || rest.eat("GC STATISTICS") {
            self.is_summing_up = !text.ends_with(b"upgraded from Degenerated GC");
        } else if self.pacing(rest, line, sink).is_none() {
            return rest.eat_any(FIRST_WORDS) || rest.eat_any(OTHER_LINES) || is_table_row(text);
        }
        true
    }

    /// Ends the cycle, which has no line of its own for that.
    pub fn finish(&mut self, sink: &mut dyn Sink) {
        if let Some((mut cycle, stamp)) = self.cycle.take() {
            if self.is_cancelled {
                cycle.outcome = CycleOutcome::Aborted;
            }
            sink.push(EvidenceKind::GcLog, stamp, Record::Cycle(cycle));
        }
        self.is_cancelled = false;
    }

    fn begin_cycle(&mut self, (stamp, place): Origin, sink: &mut dyn Sink) {
        if self.cycle.as_ref().is_some_and(|(cycle, _)| cycle.heap.is_some()) {
            self.finish(sink);
        }
        if self.cycle.is_none() {
            let cause = self.trigger.take();
            self.cycle =
                Some((Cycle { cause, ..Cycle::new(CycleOutcome::Unfinished, place) }, stamp));
        }
    }

    fn pause(&mut self, mut pause: Pause, start: Stamp, sink: &mut dyn Sink) {
        if !pause.kind.is_part_of_cycle() {
            pause.cause = self.trigger.take();
            self.is_cancelled |= self.cycle.as_ref().is_some_and(|(it, _)| it.duration.is_none());
            self.finish(sink);
        }
        if std::mem::take(&mut self.is_upgraded) && pause.kind == PauseKind::Degenerated {
            pause.marks |= Marks::UPGRADED_TO_FULL;
        }
        sink.push(EvidenceKind::GcLog, start, Record::Pause(pause));
    }

    /// `11 of 23607 ms (  0.0%): worker-3`, in the table that follows a cycle.
    fn pacing(&self, mut row: Cursor<'_>, line: &Line<'_>, sink: &mut dyn Sink) -> Option<()> {
        let duration = row.time_in(MILLISECOND)?;
        row.expect(" of ")?.skip_spaces().duration()?;
        let thread = row.skip_past("%): ")?.rest();
        if duration > Nanos::ZERO && !thread.starts_with(b"<") {
            let stall =
                Stall::new(StallKind::Pacing, duration, Some(cursor::name(thread)), line.place);
            sink.push(EvidenceKind::GcLog, self.latest.earlier_by(duration), Record::Stall(stall));
        }
        Some(())
    }
}

/// A row of the timings of a cycle's phases, or of a print of the heap.
fn is_table_row(text: &[u8]) -> bool {
    let endings = [" us", " used", " regions"];
    endings.iter().any(|ending| text.ends_with(ending.as_bytes()))
        || cursor::contains(text, " us, ")
}
