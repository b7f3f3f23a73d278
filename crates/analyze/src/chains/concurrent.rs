//! Climbs with no Full GC in them: ZGC's stalls, and requests that a concurrent cycle served.

use pausetrail_model::{
    Cause, Collector, Cycle, Marks, Nanos, Pause, PauseKind, SignalKind, Span, Stall,
};
use pausetrail_report::{CauseClass, ChainEnd, RungStep, SoftReferences, Trigger};

use super::climb::{Climb, Reached};
use crate::excerpt::{Excerpt, touching};
use crate::metrics::{HeapLimit, memory_stalls};

use crate::vocabulary::{cause_class, is_metaspace};

/// One climb for each stretch in which some thread was waiting for memory.
pub(super) fn stalls<'a>(excerpt: &Excerpt<'a>) -> Vec<Climb<'a>> {
    // Without times, events stand a second apart, and stalls in a row are taken for one episode.
    let slack = if excerpt.is_timed() { Nanos::from_millis(2) } else { Nanos::from_secs(1) };
    let mut episodes: Vec<(Span, Vec<&Stall>)> = Vec::new();
    for stall in memory_stalls(excerpt) {
        match episodes.last_mut() {
            Some((span, stalls)) if stall.start <= span.to + slack => {
                *span = span.union(stall.span());
                stalls.push(stall);
            }
            _ => episodes.push((stall.span(), vec![stall])),
        }
    }
    let mut climbs: Vec<_> =
        episodes.iter().filter_map(|(span, stalls)| episode(excerpt, *span, stalls)).collect();
    add_failed_allocations(excerpt, &mut climbs);
    climbs
}

fn episode<'a>(excerpt: &Excerpt<'a>, span: Span, stalls: &[&Stall]) -> Option<Climb<'a>> {
    let stalled = Reached::stalls(RungStep::Stall, stalls)?;
    let mut climb = Climb::new(Trigger::AllocationStall, Vec::new(), stalled);
    let cycles = touching(excerpt.cycles, Some(span), Cycle::span);
    let (clearing, ordinary): (Vec<_>, Vec<_>) =
        cycles.iter().partition(|cycle| cycle.clears_soft_references);
    let steps =
        [(RungStep::ConcurrentCycle, ordinary), (RungStep::SoftReferenceClearing, clearing)];
    for (step, cycles) in steps {
        let cycles = cycles.into_iter().map(|cycle| Reached::cycle(step, cycle));
        if let Some(rung) = cycles.reduce(Reached::then) {
            climb.rise_to(rung);
        }
    }
    if climb.top().step == RungStep::SoftReferenceClearing {
        climb.soft_references = SoftReferences::Stated;
    }
    if HeapLimit(excerpt.run.jvm.max_heap).stays_full(climb.top().heap, None) {
        climb.end = ChainEnd::BarelyRecovered;
    }
    Some(climb)
}

/// ZGC says when an allocation fails for good, so every other stall ended with the memory given.
fn add_failed_allocations(excerpt: &Excerpt, climbs: &mut [Climb]) {
    let failures = excerpt.signals.iter();
    for signal in failures.filter(|it| matches!(it.kind, SignalKind::AllocationFailed { .. })) {
        let Some(at) = signal.at else { continue };
        let started = climbs.partition_point(|climb| climb.span().from <= at);
        let latest = climbs[..started].last_mut();
        if let Some(climb) = latest.filter(|climb| climb.end != ChainEnd::LastStepBeforeOom) {
            climb.rise_to(Reached::at(RungStep::AllocationFailed, Span::new(at, at), signal.place));
            climb.end = ChainEnd::LastStepBeforeOom;
        }
    }
}

pub(super) fn requested_cycles<'a>(excerpt: &Excerpt<'a>) -> Vec<Climb<'a>> {
    // CMS answers a request with a young collection only when a cycle is to follow.
    let cms = excerpt.collector() == Some(Collector::Cms);
    let starts = |pause: &&Pause| {
        pause.marks.contains(Marks::STARTS_MARKING) || (cms && pause.kind == PauseKind::Young)
    };
    let starters = excerpt.pauses.iter().filter(starts);
    let starters = starters.map(|pause| Reached::pause(RungStep::ConcurrentCycle, pause));
    let cycles = excerpt.cycles_with_causes().iter();
    let cycles = cycles.map(|cycle| Reached::cycle(RungStep::ConcurrentCycle, cycle));
    starters.chain(cycles).filter_map(requested).collect()
}

fn requested(cycle: Reached<'_>) -> Option<Climb<'_>> {
    let cause = cycle.cause?;
    match cause_class(cause) {
        CauseClass::ExternalRequest => Some(Climb::new(Trigger::Explicit, Vec::new(), cycle)),
        CauseClass::DiagnosticTool => Some(Climb::new(Trigger::Diagnostic, Vec::new(), cycle)),
        _ if is_metaspace(cause) && *cause != Cause::MetadataThreshold => {
            let clearing = Reached { step: RungStep::SoftReferenceClearing, ..cycle };
            let mut climb = Climb::new(Trigger::Metaspace, Vec::new(), clearing);
            climb.soft_references = SoftReferences::Stated;
            climb.end = ChainEnd::LastStepBeforeOom;
            Some(climb)
        }
        _ => None,
    }
}
