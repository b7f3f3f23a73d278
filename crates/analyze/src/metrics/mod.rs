//! The numbers of one JVM.

mod counters;
mod distribution;
mod flow;
mod live_set;
mod overhead;

use std::collections::BTreeMap;

use pausetrail_model::{Bytes, CycleOutcome, Moment, Nanos, Pause, PauseKind, Stall, StallKind};
use pausetrail_report::{CycleCounts, KindDistribution, Metrics, PhaseTotal, SizeRange, Totals};

pub(crate) use self::counters::implied_counters;
pub(crate) use self::distribution::{distribution, median};
pub(crate) use self::flow::{Flow, allocation, promoted, promotion, rate};
pub(crate) use self::live_set::{Basis, LivePoint, live_set};
pub(crate) use self::overhead::{paused_share, worst_window};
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
    let heaps = scope.pauses.iter().map(|pause| pause.heap);
    let heaps = heaps.chain(scope.cycles.iter().map(|cycle| cycle.heap));
    Metrics {
        observed: scope.observed(),
        pauses: distribution(scope.pauses.iter().map(|pause| pause.duration).collect()),
        pauses_by_kind: PauseKind::ALL.into_iter().filter_map(of_kind).collect(),
        paused_share: paused_share(scope),
        worst_window: overhead::window_length(scope).and_then(|length| worst_window(scope, length)),
        allocation_rate: rate(&allocation(scope)),
        promotion_rate: rate(&promotion(scope)),
        live_set: size_range(scope.live_set().iter().map(|point| point.size)),
        metaspace: size_range(metaspace(scope).into_iter().map(|(_, used)| used)),
        peak_capacity: heaps.filter_map(|heap| heap?.capacity()).max(),
        phases: phases(scope.pauses),
        cycles: cycle_counts(scope),
        stalls: distribution(memory_stalls(scope).map(|stall| stall.duration).collect()),
    }
}

/// Class metadata in use after each collection that says.
pub(crate) fn metaspace(scope: &Scope) -> Vec<(Moment, Bytes)> {
    let pauses = scope.pauses.iter();
    let cycles = scope.cycles.iter();
    let mut used: Vec<_> = pauses
        .filter_map(|pause| Some((pause.start, pause.metaspace()?.after())))
        .chain(cycles.filter_map(|cycle| Some((cycle.start, cycle.metaspace_used?))))
        .collect();
    used.sort_unstable();
    used
}

/// The times that a thread waited for the collector to free memory.
pub(crate) fn memory_stalls<'a>(scope: &Scope<'a>) -> impl Iterator<Item = &'a Stall> + use<'a> {
    let for_memory = |kind| matches!(kind, StallKind::Allocation | StallKind::Relocation);
    scope.stalls.iter().filter(move |stall| for_memory(stall.kind))
}

fn size_range(mut sizes: impl Iterator<Item = Bytes>) -> Option<SizeRange> {
    let first = sizes.next()?;
    let start = SizeRange { first, last: first, peak: first };
    Some(sizes.fold(start, |range, last| SizeRange { last, peak: range.peak.max(last), ..range }))
}

fn phases(pauses: &[Pause]) -> Vec<PhaseTotal> {
    let mut by_name: BTreeMap<&str, (Nanos, Nanos)> = BTreeMap::new();
    for phase in pauses.iter().flat_map(Pause::phases) {
        let (total, max) = by_name.entry(&phase.name).or_default();
        *total += phase.duration;
        *max = phase.duration.max(*max);
    }
    let mut phases: Vec<_> = by_name
        .into_iter()
        .map(|(name, (total, max))| PhaseTotal { name: name.to_owned(), total, max })
        .collect();
    phases.sort_unstable_by(|a, b| b.total.cmp(&a.total).then_with(|| a.name.cmp(&b.name)));
    phases.truncate(PHASES_LISTED);
    phases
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
