//! Concurrent cycles: what all collectors share, and the lines of G1 and CMS.

use pausetrail_model::{
    Cause, Collector, Cycle, CycleOutcome, CycleScope, EvidenceKind, JdkRange, Marks, Occupancy,
    Pause, PauseKind,
};

use super::{Log, Message, millis};
use crate::cursor::Cursor;
use crate::dialect::Claim;
use crate::record::{Record, Sink, Stamp};

#[derive(Default)]
pub(super) struct Cycles {
    /// At most one of each scope.
    pub open: Vec<OpenCycle>,
    /// What the next cycle will have been started by.
    pub trigger: Option<Cause>,
    /// Lines of a CMS cycle trail on after a Full GC has ended it.
    last_closed: Option<u32>,
    pub in_pacing_table: bool,
}

#[derive(Default)]
pub(super) struct OpenCycle {
    pub cycle: Cycle,
    pub start: Stamp,
    /// When it was last heard of.
    pub end: Stamp,
    /// Marking is over, so a Full GC can no longer make the cycle pointless.
    pub marked: bool,
    /// What a major ZGC cycle found alive in the young generation.
    pub young_live: Option<pausetrail_model::Bytes>,
}

/// A pause or a concurrent phase, on the line that ends it.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub name: &'a str,
    /// The line from the parentheses that follow the name.
    pub groups: Cursor<'a>,
    pub start: Stamp,
    pub message: &'a Message<'a>,
}

impl Cycles {
    pub fn find(&mut self, gc_id: Option<u32>) -> Option<&mut OpenCycle> {
        self.open.iter_mut().find(|open| open.cycle.gc_id == gc_id)
    }
}

impl Log {
    /// The cycle that `message` belongs to. A new one ends the previous one of its scope.
    pub(super) fn cycle(
        &mut self,
        message: &Message<'_>,
        scope: CycleScope,
        start: Stamp,
        sink: &mut dyn Sink,
    ) -> &mut OpenCycle {
        let gc_id = message.gc_id;
        let at = self.cycles.open.iter().position(|open| open.cycle.gc_id == gc_id);
        let at = at.unwrap_or_else(|| {
            self.follow_time(message.stamp(), sink);
            self.close_cycle_if(|cycle| cycle.scope == scope, sink);
            let cause = self.cycles.trigger.take();
            let cycle = Cycle { gc_id, scope, cause, place: message.place, ..Cycle::default() };
            self.cycles.open.push(OpenCycle { cycle, start, end: start, ..OpenCycle::default() });
            self.cycles.open.len() - 1
        });
        &mut self.cycles.open[at]
    }

    pub(super) fn close_cycle_if(&mut self, ends: impl Fn(&Cycle) -> bool, sink: &mut dyn Sink) {
        while let Some(at) = self.cycles.open.iter().position(|open| ends(&open.cycle)) {
            let OpenCycle { mut cycle, start, end, .. } = self.cycles.open.remove(at);
            if cycle.outcome != CycleOutcome::Unfinished {
                cycle.duration = cycle.duration.or(end.since(start).filter(|it| it.0 > 0));
            }
            self.cycles.last_closed = cycle.gc_id;
            self.infer_jdk(JdkRange::since(9));
            // A held pause may yet turn out to be inside another, so it is not released.
            self.push(EvidenceKind::GcLog, start, Record::Cycle(cycle), sink);
        }
    }

    pub(super) fn close_cycles(&mut self, sink: &mut dyn Sink) {
        self.close_cycle_if(|_| true, sink);
    }

    /// Lets a pause that has just ended start, advance or overtake a cycle.
    pub(super) fn place_in_cycle(
        &mut self,
        step: Step<'_>,
        pause: &mut Pause,
        sink: &mut dyn Sink,
    ) {
        let Step { start, message, .. } = step;
        match (self.collector, pause.kind) {
            (Some(Collector::Shenandoah), _) => self.place_in_shenandoah_cycle(step, pause, sink),
            (Some(Collector::Zgc), _) => self.place_in_zgc_cycle(start, message, sink),
            (_, PauseKind::InitialMark) => {
                self.cycle(message, CycleScope::Whole, start, sink);
            }
            (_, PauseKind::Cleanup) => {
                self.cycles.find(pause.gc_id).into_iter().for_each(|open| open.marked = true);
            }
            (collector, PauseKind::Full) => {
                for open in self.cycles.open.iter_mut().filter(|open| !open.marked) {
                    (open.cycle.outcome, open.end) = (CycleOutcome::Aborted, start);
                }
                if collector == Some(Collector::Cms) {
                    self.close_cycles(sink);
                }
            }
            _ if pause.marks.contains(Marks::STARTS_MARKING) => {
                self.cycles.trigger.clone_from(&pause.cause);
            }
            _ => {}
        }
    }

    pub(super) fn read_concurrent(
        &mut self,
        message: &Message<'_>,
        sink: &mut dyn Sink,
    ) -> Option<Claim> {
        let mut text = message.after("Concurrent ")?;
        if text.eat("Mark Cycle") {
            self.read_g1_cycle(message, text, CycleOutcome::Completed, JdkRange::since(16), sink)
        } else if text.eat("Undo Cycle") {
            self.read_g1_cycle(message, text, CycleOutcome::Undone, JdkRange::since(16), sink)
        } else if text.eat("Cycle") {
            self.read_g1_cycle(message, text, CycleOutcome::Completed, JdkRange::until(15), sink)
        } else if text.eat("Mark Abort") {
            self.cycle(message, CycleScope::Whole, message.stamp(), sink).cycle.outcome =
                CycleOutcome::Aborted;
            Some(Claim::Understood)
        } else if text.starts_with("mode ") {
            self.read_notice(message, sink)
        } else {
            self.read_cms_phase(message, text, sink)
                .or_else(|| self.read_shenandoah_phase(message, text, sink))
        }
    }

    /// The line is printed twice: bare at the start, and with a duration at the end.
    fn read_g1_cycle(
        &mut self,
        message: &Message<'_>,
        mut text: Cursor<'_>,
        outcome: CycleOutcome,
        jdk: JdkRange,
        sink: &mut dyn Sink,
    ) -> Option<Claim> {
        let duration = millis(&mut text);
        if duration.is_none() && !text.is_empty() {
            return Some(Claim::Unknown);
        }
        let start = message.stamp().earlier_by(duration.unwrap_or_default());
        let cycle = &mut self.cycle(message, CycleScope::Whole, start, sink).cycle;
        if duration.is_some() {
            (cycle.duration, cycle.place) = (duration, message.place);
            if cycle.outcome != CycleOutcome::Aborted || outcome == CycleOutcome::Undone {
                cycle.outcome = outcome;
            }
        }
        self.infer_collector(Collector::G1);
        self.infer_jdk(jdk);
        self.close_cycle_if(|cycle| cycle.duration.is_some(), sink);
        Some(Claim::Understood)
    }

    fn read_cms_phase(
        &mut self,
        message: &Message<'_>,
        mut text: Cursor<'_>,
        sink: &mut dyn Sink,
    ) -> Option<Claim> {
        let reclaims = text.eat_any(&["Sweep", "Reset"]);
        if !reclaims && !text.eat("Abortable Preclean") {
            return None;
        }
        let duration = millis(&mut text)?;
        self.infer_collector(Collector::Cms);
        self.infer_jdk(JdkRange::between(9, 13));
        if self.cycles.last_closed != message.gc_id {
            let end = message.stamp();
            let open = self.cycle(message, CycleScope::Whole, end.earlier_by(duration), sink);
            open.end = end;
            if reclaims {
                (open.cycle.outcome, open.marked) = (CycleOutcome::Completed, true);
            }
        }
        Some(Claim::Understood)
    }

    /// The last line of a CMS cycle gives the old generation around it.
    pub(super) fn swept(
        &mut self,
        message: &Message<'_>,
        old: Occupancy,
        sink: &mut dyn Sink,
    ) -> Option<()> {
        let cycle = &mut self.cycles.find(message.gc_id)?.cycle;
        (cycle.old, cycle.place) = (Some(old), message.place);
        self.close_cycles(sink);
        Some(())
    }
}
