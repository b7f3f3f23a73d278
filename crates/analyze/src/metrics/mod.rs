//! The numbers of one JVM.

mod counters;
mod distribution;
mod flow;
mod full_gcs;
mod limit;
mod live_set;
mod overhead;
pub(crate) mod stops;
mod trend;

use std::cmp::Reverse;

use pausetrail_model::{
    Bytes, CycleOutcome, Moment, Name, Nanos, Pause, PauseKind, Phase, StableSort, Stall, StallKind,
};
use pausetrail_report::{CycleCounts, KindDistribution, Metrics, PhaseTotal, SizeRange, Totals};

pub(crate) use self::counters::implied_counters;
pub(crate) use self::distribution::{distribution, median};
pub(crate) use self::flow::{Flow, allocation, promoted, promotion, rate};
pub(crate) use self::full_gcs::{allocated_in_old, enlarged_heap, timer_interval};
pub(crate) use self::limit::{HeapLimit, freed_next_to_nothing};
pub(crate) use self::live_set::{Basis, LivePoint, live_set};
pub(crate) use self::overhead::{paused_share, worst_window};
pub(crate) use self::trend::{HeapTrend, MetaspaceTrend, Trend};
use crate::scope::Scope;

const PHASES_LISTED: usize = 12;

pub(crate) fn totals(scope: &Scope) -> Totals {
    let durations = scope.pauses.iter().map(|pause| pause.duration);
    Totals {
        pauses: scope.pauses.len() as u64,
        total_pause: durations.clone().sum(),
        max_pause: durations.max(),
        full_gcs: scope.pauses.iter().filter(|pause| pause.is_full()).count() as u64,
        concurrent_cycles: cycles_ending(scope, CycleOutcome::Completed),
        safepoints: scope.safepoints.len() as u64,
        max_time_to_safepoint: scope.safepoints.iter().filter_map(|stop| stop.waiting).max(),
    }
}

pub(crate) fn combined(a: Totals, b: Totals) -> Totals {
    Totals {
        pauses: a.pauses.saturating_add(b.pauses),
        total_pause: a.total_pause + b.total_pause,
        max_pause: a.max_pause.max(b.max_pause),
        full_gcs: a.full_gcs.saturating_add(b.full_gcs),
        concurrent_cycles: a.concurrent_cycles.saturating_add(b.concurrent_cycles),
        safepoints: a.safepoints.saturating_add(b.safepoints),
        max_time_to_safepoint: a.max_time_to_safepoint.max(b.max_time_to_safepoint),
    }
}

pub(crate) fn measure(scope: &Scope) -> Metrics {
    let of_kind = |kind| {
        let pauses = scope.pauses.iter().filter(|pause| pause.kind == kind);
        let pauses = distribution(pauses.map(|pause| pause.duration).collect())?;
        Some(KindDistribution { kind, pauses })
    };
    Metrics {
        observed: scope.observed(),
        pauses: distribution(scope.pauses.iter().map(|pause| pause.duration).collect()),
        pauses_by_kind: PauseKind::ALL.into_iter().filter_map(of_kind).collect(),
        paused_share: paused_share(scope),
        stopped: Some(stops::measure(scope)),
        worst_window: overhead::window_length(scope).and_then(|length| worst_window(scope, length)),
        allocation_rate: rate(scope.allocation()),
        promotion_rate: rate(scope.promotion()),
        live_set: size_range(scope.live_set().iter().map(|point| (point.at, point.size))),
        metaspace: size_range(metaspace(scope)),
        peak_capacity: limit::peak_capacity(scope),
        phases: phases(scope.pauses),
        cycles: cycle_counts(scope),
        stalls: distribution(memory_stalls(scope).map(|stall| stall.duration).collect()),
    }
}

/// Class metadata in use after each collection that says: the pauses, and then the cycles.
pub(crate) fn metaspace(scope: &Scope) -> impl Iterator<Item = (Moment, Bytes)> {
    let pauses = scope.pauses.iter();
    let cycles = scope.cycles.iter();
    pauses
        .filter_map(|pause| Some((pause.start, pause.metaspace()?.after())))
        .chain(cycles.filter_map(|cycle| Some((cycle.start, cycle.metaspace_used?))))
        // ZGC rounds down to whole MiB, so its zero is no measurement.
        .filter(|&(_, used)| used > Bytes::ZERO)
}

/// The times that a thread waited for the collector to free memory.
pub(crate) fn memory_stalls<'a>(scope: &Scope<'a>) -> impl Iterator<Item = &'a Stall> + use<'a> {
    let for_memory = |kind| matches!(kind, StallKind::Allocation | StallKind::Relocation);
    scope.stalls.iter().filter(move |stall| for_memory(stall.kind))
}

fn size_range(mut sizes: impl Iterator<Item = (Moment, Bytes)>) -> Option<SizeRange> {
    let any = sizes.next()?;
    let (first, last, peak) = sizes.fold((any, any, any.1), |(first, last, peak), point| {
        (first.min(point), last.max(point), peak.max(point.1))
    });
    Some(SizeRange { first: first.1, last: last.1, peak })
}

fn phases(pauses: &[Pause]) -> Vec<PhaseTotal> {
    /// No collector has nearly as many.
    const MOST_NAMES: usize = 100;
    let mut totals: Vec<(&Name, Nanos, Nanos)> = Vec::new();
    for Phase { name, duration } in pauses.iter().flat_map(Pause::phases) {
        match totals.iter().position(|(known, ..)| *known == name) {
            Some(at) => totals[at] = (name, totals[at].1 + *duration, totals[at].2.max(*duration)),
            None if totals.len() < MOST_NAMES => totals.push((name, *duration, *duration)),
            None => {}
        }
    }
    totals.stable_sort_by_key(|&(name, total, _)| (Reverse(total), name));
    let listed = totals.into_iter().take(PHASES_LISTED);
    listed.map(|(name, total, max)| PhaseTotal { name: name.to_string(), total, max }).collect()
}

fn cycle_counts(scope: &Scope) -> Option<CycleCounts> {
    (!scope.cycles.is_empty()).then(|| CycleCounts {
        started: scope.cycles.len() as u64,
        completed: cycles_ending(scope, CycleOutcome::Completed),
        aborted: cycles_ending(scope, CycleOutcome::Aborted),
        undone: cycles_ending(scope, CycleOutcome::Undone),
    })
}

fn cycles_ending(scope: &Scope, outcome: CycleOutcome) -> u64 {
    scope.cycles.iter().filter(|cycle| cycle.outcome == outcome).count() as u64
}
