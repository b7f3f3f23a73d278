//! One climb of a ladder, and how to tell where it ended.

use pausetrail_model::{Cause, Cycle, Nanos, Occupancy, OomKind, Pause, Place, Span, Stall};
use pausetrail_report::{ChainEnd, RungStep, SoftReferences, Trigger};

#[derive(Debug)]
pub(crate) struct Climb<'a> {
    pub trigger: Trigger,
    below: Vec<Reached<'a>>,
    top: Reached<'a>,
    pub soft_references: SoftReferences,
    pub end: ChainEnd,
    pub oom: Option<OomKind>,
}

/// A rung that a climb reached. With repeats, the id, sizes and place are those of the last.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reached<'a> {
    pub step: RungStep,
    pub repeats: u64,
    pub gc_id: Option<u32>,
    pub cause: Option<&'a Cause>,
    pub span: Span,
    pub heap: Option<Occupancy>,
    pub lost: Nanos,
    pub place: Place,
}

impl<'a> Climb<'a> {
    pub(super) fn new(trigger: Trigger, below: Vec<Reached<'a>>, top: Reached<'a>) -> Self {
        let requested = matches!(trigger, Trigger::Explicit | Trigger::Diagnostic);
        let end = if requested { ChainEnd::Completed } else { ChainEnd::Recovered };
        Self { trigger, below, top, soft_references: SoftReferences::NotReached, end, oom: None }
    }

    pub(super) fn rise_to(&mut self, next: Reached<'a>) {
        self.below.push(std::mem::replace(&mut self.top, next));
    }

    pub fn top(&self) -> &Reached<'a> {
        &self.top
    }

    pub fn rungs(&self) -> impl Iterator<Item = &Reached<'a>> {
        self.below.iter().chain([&self.top])
    }

    /// From the first rung that held the application up. A cycle that was overtaken began earlier.
    pub fn span(&self) -> Span {
        let held_up = self.below.iter().filter(|rung| rung.lost > Nanos::ZERO);
        held_up.fold(self.top.span, |span, rung| span.union(rung.span))
    }

    /// Time with every thread stopped.
    pub fn paused(&self) -> Nanos {
        let of_one_thread = |step| matches!(step, RungStep::Stall | RungStep::Pacing);
        self.rungs().filter(|rung| !of_one_thread(rung.step)).map(|rung| rung.lost).sum()
    }

    pub fn lost(&self) -> Nanos {
        self.rungs().map(|rung| rung.lost).sum()
    }
}

impl<'a> Reached<'a> {
    pub(super) fn at(step: RungStep, span: Span, place: Place) -> Self {
        let lost = Nanos::ZERO;
        Self { step, repeats: 1, gc_id: None, cause: None, span, heap: None, lost, place }
    }

    pub(super) fn pause(step: RungStep, pause: &'a Pause) -> Self {
        let Pause { gc_id, heap, duration: lost, .. } = *pause;
        let cause = pause.cause.as_ref();
        Self { gc_id, cause, heap, lost, ..Self::at(step, pause.span(), pause.place) }
    }

    pub(super) fn cycle(step: RungStep, cycle: &'a Cycle) -> Self {
        let Cycle { gc_id, heap, .. } = *cycle;
        let cause = cycle.cause.as_ref();
        Self { gc_id, cause, heap, ..Self::at(step, cycle.span(), cycle.place) }
    }

    /// The waits of different threads overlap, so the longest stands for them all.
    pub(super) fn stalls(step: RungStep, stalls: &[&Stall]) -> Option<Self> {
        let longest = stalls.iter().max_by_key(|stall| stall.duration)?;
        let span = stalls.iter().fold(longest.span(), |span, stall| span.union(stall.span()));
        let repeats = stalls.len() as u64;
        Some(Self { repeats, lost: longest.duration, ..Self::at(step, span, longest.place) })
    }

    /// This rung, followed by another of the same step.
    pub(super) fn then(self, next: Self) -> Self {
        let (repeats, lost) = (self.repeats + next.repeats, self.lost + next.lost);
        Self { repeats, lost, span: self.span.union(next.span), ..next }
    }
}
