//! Shenandoah prints no line for a cycle as a whole, so cycles are pieced together from phases.

use pausetrail_model::{
    Cause, Collector, CycleOutcome, CycleScope, Marks, Occupancy, Pause, PauseKind, Stall,
    StallKind,
};

use super::cycles::Step;
use super::{Log, Message, millis};
use crate::cursor::{Cursor, MILLISECOND, contains};
use crate::dialect::Claim;
use crate::record::Sink;

const COALESCING: &str = "Coalescing and filling";

const PHASES: &[&str] = &[
    "reset",
    "marking",
    "cleanup",
    "evacuation",
    "update",
    "weak",
    "strong",
    "thread",
    "class",
    "roots",
    "precleaning",
    "remembered",
    "Final Roots",
    "Init Update Refs",
];

impl Log {
    pub(super) fn read_shenandoah(
        &mut self,
        message: &Message<'_>,
        sink: &mut dyn Sink,
    ) -> Option<Claim> {
        let mut text = message.text;
        if text.eat("Trigger") {
            text.skip_spaces().parenthesised();
            let cause = Cause::from_trigger(text.expect(": ")?.rest());
            self.cycles.trigger = Some(cause);
            self.cycles.in_pacing_table = false;
            self.infer_collector(Collector::Shenandoah);
        } else if text.eat_any(&["Cannot finish degeneration", "Degenerated GC upgrading"]) {
            self.mark_pause(message.gc_id, Marks::UPGRADED_TO_FULL);
        } else if text.eat(COALESCING) {
            // The last step of an old collection may resume under an id of its own, with no pause.
            let groups = text;
            let duration = millis(text.skip_past(")")?)?;
            let start = message.stamp().earlier_by(duration);
            self.advance_cycle(Step { name: COALESCING, groups, start, message }, None, sink);
        } else if text.eat("Allocation pacing accrued:") {
            self.cycles.in_pacing_table = true;
        } else {
            return self.cycles.in_pacing_table.then(|| self.read_pacing(message, sink))?;
        }
        Some(Claim::Understood)
    }

    /// `33 of 294 ms ( 11.2%): main`
    fn read_pacing(&mut self, message: &Message<'_>, sink: &mut dyn Sink) -> Option<Claim> {
        let mut text = message.text;
        let duration = text.time_in(MILLISECOND)?;
        let thread = text.expect(" of ")?.skip_past("%): ")?.rest();
        if thread.starts_with(b"<") || duration.0 == 0 {
            return Some(Claim::Understood);
        }
        let thread = Some(self.names.get(thread));
        self.emit_stall(
            Stall::new(StallKind::Pacing, duration, thread, message.place),
            message,
            sink,
        )
    }

    /// `text` follows the word `Concurrent`.
    pub(super) fn read_shenandoah_phase(
        &mut self,
        message: &Message<'_>,
        mut text: Cursor<'_>,
        sink: &mut dyn Sink,
    ) -> Option<Claim> {
        let name = *PHASES.iter().find(|name| text.starts_with(name))?;
        text.take_while(|byte| byte != b'(' && !byte.is_ascii_digit());
        let groups = text;
        while text.skip_spaces().parenthesised().is_some() {}
        let heap = text.occupancy();
        let duration = millis(&mut text)?;
        let start = message.stamp().earlier_by(duration);
        self.advance_cycle(Step { name, groups, start, message }, heap, sink);
        self.infer_collector(Collector::Shenandoah);
        Some(Claim::Understood)
    }

    pub(super) fn place_in_shenandoah_cycle(
        &mut self,
        step: Step<'_>,
        pause: &mut Pause,
        sink: &mut dyn Sink,
    ) {
        if pause.kind.is_part_of_cycle() {
            return self.advance_cycle(step, None, sink);
        }
        pause.cause = pause.cause.take().or(self.cycles.trigger.take());
        let interrupts = pause.kind == PauseKind::Degenerated
            && !contains(step.groups.rest(), "Outside of Cycle");
        let latest = self.cycles.open.len().saturating_sub(1);
        for (at, open) in self.cycles.open.iter_mut().enumerate() {
            if open.cycle.outcome == CycleOutcome::Unfinished
                || (interrupts && at == latest && !open.marked)
            {
                (open.cycle.outcome, open.end) = (CycleOutcome::Aborted, step.start);
            }
        }
        self.close_cycles(sink);
    }

    fn advance_cycle(&mut self, step: Step<'_>, heap: Option<Occupancy>, sink: &mut dyn Sink) {
        let Step { name, groups, start, message } = step;
        let is_young = groups.starts_with("(Young") || groups.starts_with(" (Young");
        let is_old = contains(groups.rest(), "(Old)");
        self.generational |= is_young || is_old;
        if self.cycles.find(message.gc_id).is_none() {
            self.close_cycle_if(|cycle| cycle.outcome != CycleOutcome::Unfinished, sink);
        }
        let scope = if is_young { CycleScope::Young } else { CycleScope::Whole };
        let open = self.cycle(message, scope, start, sink);
        open.end = message.stamp();
        let cycle = &mut open.cycle;
        match name {
            // A cycle that finds enough empty regions ends at its first cleanup.
            "cleanup" => {
                let before = cycle.heap.or(heap).map(Occupancy::before);
                cycle.heap = heap.and_then(|it| Occupancy::new(before?, it.after(), it.capacity()));
                (cycle.outcome, cycle.place) = (CycleOutcome::Completed, message.place);
            }
            "evacuation" | "Init Update Refs" => cycle.outcome = CycleOutcome::Unfinished,
            COALESCING if cycle.heap.is_none() => cycle.outcome = CycleOutcome::Completed,
            "Final Update Refs" | "Final Roots" => {
                (cycle.outcome, open.marked) = (CycleOutcome::Completed, true)
            }
            // The marking of the old generation goes on under the id of the young cycle before it.
            "Final Mark" if is_old => {
                (cycle.outcome, cycle.scope) = (CycleOutcome::Completed, CycleScope::Whole)
            }
            _ => {}
        }
    }
}
