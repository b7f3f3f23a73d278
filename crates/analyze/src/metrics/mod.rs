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
pub(crate) use self::flow::{Flow, promoted, rate};
pub(crate) use self::full_gcs::{allocated_in_old, enlarged_heap, timer_interval};
pub(crate) use self::limit::{HeapLimit, freed_next_to_nothing};
pub(crate) use self::live_set::{Basis, LivePoint};
pub(crate) use self::overhead::{paused_share, worst_window};
pub(crate) use self::trend::{HeapTrend, MetaspaceTrend, Trend};
use crate::excerpt::Excerpt;

const PHASES_LISTED: usize = 12;

/// The series that are worked out from the collections.
pub(crate) struct Derived {
    pub live_set: Vec<LivePoint>,
    pub allocation: Vec<Flow>,
    pub promotion: Vec<Flow>,
    pub heap_trend: HeapTrend,
    pub metaspace_trend: MetaspaceTrend,
}

impl Derived {
    pub fn of(excerpt: &Excerpt) -> Self {
        let live_set = live_set::live_set(excerpt);
        Self {
            heap_trend: HeapTrend::of(excerpt, &live_set),
            metaspace_trend: MetaspaceTrend::of(excerpt),
            allocation: flow::allocation(excerpt),
            promotion: flow::promotion(excerpt),
            live_set,
        }
    }
}

pub(crate) fn totals(excerpt: &Excerpt) -> Totals {
    let (total_pause, max_pause) =
        excerpt.pauses.iter().fold((Nanos::ZERO, None), |(sum, max), it| {
            (sum + it.duration, max.max(Some(it.duration)))
        });
    Totals {
        pauses: excerpt.pauses.len() as u64,
        total_pause,
        max_pause,
        full_gcs: excerpt.full_gcs().count() as u64,
        concurrent_cycles: cycles_ending(excerpt, CycleOutcome::Completed),
        safepoints: excerpt.safepoints.len() as u64,
        max_time_to_safepoint: excerpt.safepoints.iter().filter_map(|stop| stop.waiting).max(),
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

pub(crate) fn measure(excerpt: &Excerpt, derived: &Derived) -> Metrics {
    let of_kind = |kind| {
        let pauses = distribution(excerpt.pauses_of(kind).map(|pause| pause.duration).collect())?;
        Some(KindDistribution { kind, pauses })
    };
    Metrics {
        observed: excerpt.observed(),
        pauses: distribution(excerpt.pauses.iter().map(|pause| pause.duration).collect()),
        pauses_by_kind: PauseKind::ALL.into_iter().filter_map(of_kind).collect(),
        paused_share: paused_share(excerpt),
        stopped: Some(stops::measure(excerpt)),
        worst_window: overhead::window_length(excerpt)
            .and_then(|length| worst_window(excerpt, length)),
        allocation_rate: rate(&derived.allocation),
        promotion_rate: rate(&derived.promotion),
        live_set: size_range(derived.live_set.iter().map(|point| (point.at, point.size))),
        metaspace: size_range(metaspace(excerpt)),
        heap_growth: derived.heap_trend.trend.growth(excerpt),
        metaspace_growth: derived.metaspace_trend.trend.growth(excerpt),
        peak_capacity: limit::peak_capacity(excerpt),
        phases: phases(excerpt.pauses),
        cycles: cycle_counts(excerpt),
        stalls: distribution(memory_stalls(excerpt).map(|stall| stall.duration).collect()),
    }
}

/// Class metadata in use after each collection that says: the pauses, and then the cycles.
pub(crate) fn metaspace(excerpt: &Excerpt) -> impl Iterator<Item = (Moment, Bytes)> {
    let pauses = excerpt.pauses.iter();
    let cycles = excerpt.cycles.iter();
    pauses
        .filter_map(|pause| Some((pause.start, pause.metaspace()?.after())))
        .chain(cycles.filter_map(|cycle| Some((cycle.start, cycle.metaspace_used?))))
        // ZGC rounds down to whole MiB, so its zero is no measurement.
        .filter(|&(_, used)| used > Bytes::ZERO)
}

/// The times that a thread waited for the collector to free memory.
pub(crate) fn memory_stalls<'a>(
    excerpt: &Excerpt<'a>,
) -> impl Iterator<Item = &'a Stall> + use<'a> {
    let for_memory = |kind| matches!(kind, StallKind::Allocation | StallKind::Relocation);
    excerpt.stalls.iter().filter(move |stall| for_memory(stall.kind))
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

fn cycle_counts(excerpt: &Excerpt) -> Option<CycleCounts> {
    (!excerpt.cycles.is_empty()).then(|| CycleCounts {
        started: excerpt.cycles.len() as u64,
        completed: cycles_ending(excerpt, CycleOutcome::Completed),
        aborted: cycles_ending(excerpt, CycleOutcome::Aborted),
        undone: cycles_ending(excerpt, CycleOutcome::Undone),
    })
}

fn cycles_ending(excerpt: &Excerpt, outcome: CycleOutcome) -> u64 {
    excerpt.cycles.iter().filter(|cycle| cycle.outcome == outcome).count() as u64
}
