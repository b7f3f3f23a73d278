//! Climbs that reach a Full GC or a degenerated pause.

use pausetrail_model::{
    Cause, Collector, Cycle, CycleOutcome, Marks, Nanos, Pause, PauseKind, Span, StableSort,
    StallKind,
};
use pausetrail_report::{CauseClass, ChainEnd, RungStep, SoftReferences, Trigger};

use super::climb::{Climb, Reached};
use crate::excerpt::{Excerpt, touching};
use crate::metrics::{HeapLimit, allocated_in_old, freed_next_to_nothing};
use crate::vocabulary::{is_metaspace, pause_class};

/// Two collections for one allocation are this close, given rounded stamps and the time to log.
const AT_ONCE: Nanos = Nanos::from_millis(10);
/// After a stated failure the application may limp on for a while before the Full GC.
const SOON: Nanos = Nanos::from_secs(5);

pub(super) fn climbs<'a>(excerpt: &Excerpt<'a>) -> Vec<Climb<'a>> {
    let states_clearing = excerpt.collector() == Some(Collector::G1)
        && excerpt
            .run
            .pauses
            .iter()
            .any(|pause| pause.marks.contains(Marks::CLEARS_SOFT_REFERENCES));
    let ladder = Ladder { excerpt, states_clearing };
    let mut climbs = Vec::new();
    let mut rest = excerpt.pauses;
    while let Some(at) = rest.iter().position(is_last_resort) {
        let (before, first, after) = (&rest[..at], &rest[at], &rest[at + 1..]);
        let (climb, taken) = ladder.climb(before, first, after);
        climbs.push(climb);
        rest = &after[taken..];
    }
    climbs
}

fn is_last_resort(pause: &Pause) -> bool {
    matches!(pause.kind, PauseKind::Full | PauseKind::Degenerated)
}

/// A Full GC that Parallel chose over a young collection. From JDK 24 it has no cause of its own.
pub(crate) fn is_ergonomic_full(excerpt: &Excerpt, pause: &Pause) -> bool {
    let renamed =
        excerpt.collector() == Some(Collector::Parallel) && excerpt.run.jvm.jdk.surely_at_least(24);
    let cause = if renamed { Cause::AllocationFailure } else { Cause::Ergonomics };
    pause.is_full() && pause.cause == Some(cause) && allocated_in_old(excerpt, pause).is_none()
}

/// The concurrent cycle that a pause cut short.
pub(crate) fn overtaken_cycle<'a>(excerpt: &Excerpt<'a>, pause: &Pause) -> Option<&'a Cycle> {
    let started = excerpt.cycles.partition_point(|cycle| cycle.start <= pause.start);
    let cycle = excerpt.cycles[..started].last()?;
    let ran_until_then = cycle.duration.is_none() || cycle.span().to + AT_ONCE >= pause.start;
    let since = excerpt.pauses_in(Span::new(cycle.start, pause.start)).iter().rev();
    let first_to_cut_in =
        || !since.filter(|earlier| earlier.start < pause.start).any(is_last_resort);
    (cycle.outcome == CycleOutcome::Aborted && ran_until_then && first_to_cut_in()).then_some(cycle)
}

struct Ladder<'s, 'a> {
    excerpt: &'s Excerpt<'a>,
    /// This log says when G1 clears soft references, so silence means that it did not.
    states_clearing: bool,
}

impl<'a> Ladder<'_, 'a> {
    /// The climb through `first`, and how many of the pauses `after` it belong to that climb.
    fn climb(
        &self,
        before: &'a [Pause],
        first: &'a Pause,
        after: &'a [Pause],
    ) -> (Climb<'a>, usize) {
        let lead_in = self.lead_in(before, first);
        let trigger = self.trigger(lead_in, first);
        let below = self.lower_rungs(trigger, lead_in, first);
        let mut climb = Climb::new(trigger, below, Reached::pause(self.step(first), first));
        let taken = match trigger {
            Trigger::Explicit | Trigger::Diagnostic => 0,
            Trigger::Metaspace => self.finish_metaspace(&mut climb, first, after),
            _ => self.finish_heap(&mut climb, first, after.first()),
        };
        (climb, taken)
    }

    /// The young pauses that tried first: a series of failures, or the one just before.
    fn lead_in(&self, before: &'a [Pause], first: &Pause) -> &'a [Pause] {
        let requested =
            |pause: &Pause| pause.cause.as_ref().filter(|_| self.is_request(pause)).cloned();
        let mut next = first;
        let series = before.iter().rev().take_while(|&pause| {
            let leads = if self.is_request(first) || self.is_request(pause) {
                std::ptr::eq(next, first)
                    && requested(pause) == requested(first)
                    && self.follows(pause, next, AT_ONCE)
            } else if failure(pause).is_some() || is_futile_humongous(pause) {
                self.follows(pause, next, SOON)
            } else {
                std::ptr::eq(next, first) && self.follows(pause, next, AT_ONCE)
            };
            next = pause;
            leads && !pause.kind.is_part_of_cycle()
        });
        &before[before.len() - series.count()..]
    }

    /// Whether the pause ran for a reason other than a full heap.
    fn is_request(&self, pause: &Pause) -> bool {
        let class = pause_class(pause, self.excerpt.collector());
        matches!(class, CauseClass::ExternalRequest | CauseClass::DiagnosticTool)
            || pause.cause.as_ref().is_some_and(is_metaspace)
    }

    fn follows(&self, earlier: &Pause, later: &Pause, within: Nanos) -> bool {
        if self.excerpt.is_timed() {
            let between = Span::new(earlier.end(), later.start);
            between.length() <= within && !self.excerpt.crosses_gap(between)
        } else {
            within > AT_ONCE || nothing_allocated(earlier, later).unwrap_or(false)
        }
    }

    fn trigger(&self, lead_in: &[Pause], first: &Pause) -> Trigger {
        let collector = self.excerpt.collector();
        let class = pause_class(first, collector);
        let mut all = lead_in.iter().chain([first]);
        let last_young = lead_in.last().unwrap_or(first);
        match class {
            CauseClass::ExternalRequest => return Trigger::Explicit,
            CauseClass::DiagnosticTool => return Trigger::Diagnostic,
            _ if first.cause.as_ref().is_some_and(is_metaspace) => return Trigger::Metaspace,
            _ => {}
        }
        if [last_young, first].iter().any(|pause| pause.cause == Some(Cause::G1Humongous)) {
            Trigger::HumongousAllocation
        } else if let Some(step) = all.find_map(failure) {
            match step {
                RungStep::EvacuationFailure => Trigger::EvacuationFailure,
                _ => Trigger::PromotionFailure,
            }
        } else if first.marks.contains(Marks::CONCURRENT_MODE_FAILURE)
            || (collector == Some(Collector::Cms)
                && class == CauseClass::ResourcePressure
                && overtaken_cycle(self.excerpt, first).is_some())
        {
            Trigger::ConcurrentModeFailure
        } else if is_ergonomic_full(self.excerpt, first) && self.would_state_failure(first) {
            Trigger::PromotionGuarantee
        } else if class == CauseClass::ResourcePressure {
            Trigger::Allocation
        } else {
            Trigger::Unstated
        }
    }

    /// Plain `-Xlog:gc` leaves `Promotion failed` out, so there its absence proves nothing.
    fn would_state_failure(&self, pause: &Pause) -> bool {
        pause.detail.is_some() || self.excerpt.run.jvm.jdk.surely_at_most(8)
    }

    fn lower_rungs(
        &self,
        trigger: Trigger,
        lead_in: &'a [Pause],
        first: &Pause,
    ) -> Vec<Reached<'a>> {
        let mut rungs = Vec::new();
        let requested = matches!(trigger, Trigger::Explicit | Trigger::Diagnostic);
        if let Some(cycle) = overtaken_cycle(self.excerpt, first).filter(|_| !requested) {
            let during = Span::new(cycle.start, first.end());
            let stalls = touching(self.excerpt.stalls, Some(during), |stall| stall.span());
            let paced: Vec<_> = stalls.iter().filter(|it| it.kind == StallKind::Pacing).collect();
            rungs.push(Reached::cycle(RungStep::ConcurrentCycle, cycle));
            rungs.extend(Reached::stalls(RungStep::Pacing, &paced));
        }
        let step = |pause: &Pause| failure(pause).unwrap_or(RungStep::Young);
        let young = lead_in.chunk_by(|a, b| step(a) == step(b)).filter_map(|alike| {
            alike.iter().map(|pause| Reached::pause(step(pause), pause)).reduce(Reached::then)
        });
        rungs.extend(young);
        if self.excerpt.collector() != Some(Collector::Shenandoah) {
            rungs.stable_sort_by_key(|rung| rung.span.from);
        }
        rungs
    }

    fn step(&self, pause: &Pause) -> RungStep {
        match pause.cause {
            _ if pause.kind == PauseKind::Degenerated => RungStep::Degenerated,
            Some(Cause::MetadataClearSoftReferences | Cause::LastDitch) => {
                RungStep::SoftReferenceClearing
            }
            Some(Cause::Ergonomics) => RungStep::ErgonomicFull,
            _ => RungStep::Full,
        }
    }

    /// Parallel runs a young pause of the same cause before the Full GC that clears.
    fn finish_metaspace(&self, climb: &mut Climb<'a>, first: &Pause, after: &'a [Pause]) -> usize {
        let clears = |pause: &Pause| self.step(pause) == RungStep::SoftReferenceClearing;
        let next = after.iter().take_while(|pause| clears(pause) && !clears(first));
        let taken = next.take(2).position(Pause::is_full).map_or(0, |at| at + 1);
        for pause in &after[..taken] {
            let step = if pause.is_full() { self.step(pause) } else { RungStep::Young };
            climb.rise_to(Reached::pause(step, pause));
        }
        if climb.top().step == RungStep::SoftReferenceClearing {
            climb.soft_references = SoftReferences::Stated;
            climb.end = ChainEnd::LastStepBeforeOom;
        }
        taken
    }

    fn finish_heap(
        &self,
        climb: &mut Climb<'a>,
        first: &'a Pause,
        next: Option<&'a Pause>,
    ) -> usize {
        let next = next.filter(|next| next.is_full() && !self.is_request(next));
        let second = next.and_then(|next| {
            if first.kind == PauseKind::Degenerated {
                let upgraded = first.marks.contains(Marks::UPGRADED_TO_FULL);
                let follows = !upgraded && self.follows(first, next, SOON);
                return follows.then_some((next, RungStep::Full, SoftReferences::NotReached));
            }
            let confidence = self.second_full(climb.trigger, first, next)?;
            Some((next, RungStep::SoftReferenceClearing, confidence))
        });
        let mut last = first;
        if let Some((next, step, confidence)) = second {
            climb.rise_to(Reached::pause(step, next));
            climb.soft_references = confidence;
            last = next;
        } else if first.marks.contains(Marks::UPGRADED_TO_FULL) {
            climb.rise_to(Reached { lost: Nanos::ZERO, ..Reached::pause(RungStep::Full, first) });
        }
        if last.marks.contains(Marks::CLEARS_SOFT_REFERENCES) {
            climb.soft_references = SoftReferences::Stated;
        }
        climb.end = self.end(climb.top().step, last);
        usize::from(second.is_some())
    }

    /// How sure it is that `second` is the same allocation's last resort, if it may be at all.
    fn second_full(
        &self,
        trigger: Trigger,
        first: &Pause,
        second: &Pause,
    ) -> Option<SoftReferences> {
        let collector = self.excerpt.collector();
        let stated = |pause: &Pause| pause.marks.contains(Marks::CLEARS_SOFT_REFERENCES);
        if collector == Some(Collector::Shenandoah) || stated(first) {
            return None;
        }
        if stated(second) {
            return self.follows(first, second, SOON).then_some(SoftReferences::Stated);
        }
        let impossible = self.states_clearing
            || self.excerpt.run.jvm.native_image
            || second.cause == Some(Cause::Ergonomics)
            || second.marks.intersects(Marks::SECOND_HAND | Marks::HOLDS_YOUNG)
            || nothing_allocated(first, second) == Some(false)
            // Without causes, two calls of System.gc() in a row would look the same.
            || (trigger == Trigger::Unstated && !self.stays_full(second));
        if impossible {
            return None;
        }
        if let (Some(one), Some(other)) =
            (self.excerpt.safepoint_around(first), self.excerpt.safepoint_around(second))
        {
            return std::ptr::eq(one, other).then_some(SoftReferences::StrongInference);
        }
        let distinct = collector == Some(Collector::G1) || first.cause == Some(Cause::Ergonomics);
        let confidence =
            if distinct { SoftReferences::Inference } else { SoftReferences::WeakInference };
        self.follows(first, second, AT_ONCE).then_some(confidence)
    }

    fn stays_full(&self, pause: &Pause) -> bool {
        HeapLimit(self.excerpt.run.jvm.max_heap).stays_full(pause.heap, pause.old())
    }

    fn end(&self, top: RungStep, last: &Pause) -> ChainEnd {
        let still_full = self.stays_full(last);
        let last_step = match top {
            RungStep::SoftReferenceClearing => last.heap.is_none_or(freed_next_to_nothing),
            RungStep::Full => still_full && self.excerpt.collector() == Some(Collector::Shenandoah),
            _ => false,
        };
        match (last_step, still_full) {
            (true, _) => ChainEnd::LastStepBeforeOom,
            (false, true) => ChainEnd::BarelyRecovered,
            (false, false) => ChainEnd::Recovered,
        }
    }
}

fn failure(pause: &Pause) -> Option<RungStep> {
    if pause.marks.contains(Marks::EVACUATION_FAILURE) {
        Some(RungStep::EvacuationFailure)
    } else {
        pause.marks.contains(Marks::PROMOTION_FAILURE).then_some(RungStep::PromotionFailure)
    }
}

fn is_futile_humongous(pause: &Pause) -> bool {
    pause.cause == Some(Cause::G1Humongous) && pause.heap.is_some_and(freed_next_to_nothing)
}

fn nothing_allocated(earlier: &Pause, later: &Pause) -> Option<bool> {
    Some(later.heap?.before() <= earlier.heap?.after())
}
