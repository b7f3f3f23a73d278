//! Follows the concurrent cycle of CMS or G1. The log gives it no id, but only one runs at a time.

use pausetrail_model::{
    Collector, Cycle, CycleOutcome, EvidenceKind, Marks, Nanos, Pause, PauseKind,
};

use super::Origin;
use super::event::Event;
use crate::record::{Record, Sink, Stamp};

#[derive(Default)]
pub(super) struct Cycles {
    running: Option<Running>,
    /// After that, steps outside a cycle are what an overtaken one still prints.
    has_seen_cycle: bool,
}

struct Running {
    cycle: Cycle,
    stamp: Stamp,
    /// The input holds the cycle's start.
    is_whole: bool,
}

impl Cycles {
    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// A concurrent step, perhaps printed in the middle of a pause.
    pub fn step(
        &mut self,
        collector: Collector,
        step: &[u8],
        during: Option<&Pause>,
        origin: Origin,
        sink: &mut dyn Sink,
    ) {
        // The pause that started this cycle is about to end, and will open it.
        if during.is_some_and(|pause| pause.marks.contains(Marks::STARTS_MARKING)) {
            return;
        }
        let is_mark = step.starts_with(b"mark") || step.starts_with(b"root-region");
        if is_mark || (collector == Collector::Cms && !step.starts_with(b"reset")) {
            self.join(origin);
        }
        if step == b"mark-abort" {
            self.end(CycleOutcome::Aborted, origin.0, sink);
        } else if step.starts_with(b"sweep:") && !during.is_some_and(Pause::is_full) {
            self.end(CycleOutcome::Completed, origin.0, sink);
        }
    }

    pub fn after_pause(&mut self, event: &Event, sink: &mut dyn Sink) {
        let pause = &event.pause;
        let ended = event.stamp.later_by(pause.duration);
        match pause.kind {
            PauseKind::InitialMark => self.start(event.stamp, pause, sink),
            _ if pause.marks.contains(Marks::STARTS_MARKING) => self.start(ended, pause, sink),
            PauseKind::Full => self.end(CycleOutcome::Aborted, ended, sink),
            PauseKind::Remark | PauseKind::Cleanup => {
                self.join((event.stamp, pause.place));
                // A brief CMS log shows nothing of a cycle after its remark.
                let is_brief_cms = event.collector == Some(Collector::Cms) && event.is_brief();
                if pause.kind == PauseKind::Cleanup || is_brief_cms {
                    self.end(CycleOutcome::Completed, ended, sink);
                }
            }
            _ => {}
        }
    }

    /// The JVM's log ends, or the next cycle starts, with this one still running.
    pub fn give_up(&mut self, sink: &mut dyn Sink) {
        self.end(CycleOutcome::Unfinished, Stamp::default(), sink);
    }

    fn start(&mut self, stamp: Stamp, pause: &Pause, sink: &mut dyn Sink) {
        self.give_up(sink);
        // CMS names its pause where the cause would be, and not what triggered the cycle.
        let cause = pause.cause.clone().filter(|_| pause.kind != PauseKind::InitialMark);
        let cycle = Cycle { cause, ..Cycle::new(CycleOutcome::Unfinished, pause.place) };
        self.running = Some(Running { cycle, stamp, is_whole: true });
        self.has_seen_cycle = true;
    }

    /// Takes up a cycle that began before the input does.
    fn join(&mut self, (stamp, place): Origin) {
        if !std::mem::replace(&mut self.has_seen_cycle, true) {
            let cycle = Cycle::new(CycleOutcome::Unfinished, place);
            self.running = Some(Running { cycle, stamp, is_whole: false });
        }
    }

    fn end(&mut self, outcome: CycleOutcome, ended: Stamp, sink: &mut dyn Sink) {
        if let Some(Running { cycle, stamp, is_whole }) = self.running.take() {
            let duration = ended.since(stamp).filter(|time| is_whole && *time >= Nanos::ZERO);
            sink.push(
                EvidenceKind::GcLog,
                stamp,
                Record::Cycle(Cycle { outcome, duration, ..cycle }),
            );
        }
    }
}
