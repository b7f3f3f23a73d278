//! What is left once the old generation has been collected. Young pauses say nothing of it.

use pausetrail_model::{
    Bytes, Cause, Collector, Cycle, CycleOutcome, CycleScope, Marks, Moment, Occupancy, Pause,
    PauseKind, Place, StableSort,
};

use super::HeapLimit;
use crate::excerpt::Excerpt;
use crate::thresholds::{FULL_HEAP, MOST};

#[derive(Clone, Copy, Debug)]
pub(crate) struct LivePoint {
    pub at: Moment,
    pub size: Bytes,
    /// The committed heap at the time.
    pub capacity: Option<Bytes>,
    /// The old generation, where it has a fixed boundary and the log gives it.
    pub old: Option<Occupancy>,
    pub basis: Basis,
    pub place: Place,
}

/// How a figure for the live set was had, which decides how far it can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Basis {
    FullGc,
    /// The collector's own count of what it marked.
    Marking,
    /// The lowest use after a G1 or CMS cycle, which still holds some garbage.
    Floor,
    /// Use at the end of a ZGC or Shenandoah cycle, with all that was allocated during it.
    EndOfCycle,
    /// A cycle that ran while the application was starting.
    Warmup,
}

pub(crate) fn live_set(excerpt: &Excerpt) -> Vec<LivePoint> {
    let fulls = excerpt.full_gcs();
    let mut points: Vec<_> = fulls.filter_map(|pause| after(pause, Basis::FullGc)).collect();
    let completed = excerpt.cycles.iter().filter(|cycle| {
        cycle.outcome == CycleOutcome::Completed && cycle.scope == CycleScope::Whole
    });
    match excerpt.collector() {
        Some(Collector::G1) => points.extend(floors_after_marking(excerpt.pauses)),
        Some(Collector::Cms) => points.extend(completed.filter_map(|cycle| swept(excerpt, cycle))),
        Some(Collector::Shenandoah) if excerpt.run.jvm.generational => {
            points.extend(floors_after_old_marking(excerpt.cycles))
        }
        _ => points.extend(completed.filter_map(marked)),
    }
    points.stable_sort_by_key(|point| (point.at, point.place));
    // Sizes are rounded down to whole MiB, so zero is no measurement.
    points.retain(|point| point.size > Bytes::ZERO);
    points.truncate(points.len() - unwinding(excerpt, &points));
    points
}

/// How many points at the very end show only what was left once the application had failed or quit.
fn unwinding(excerpt: &Excerpt, points: &[LivePoint]) -> usize {
    /// The JVM collects a few more times on its way out.
    const LAST_PAUSES: usize = 5;
    let pauses = &excerpt.run.pauses;
    let Some(ending) = pauses.len().checked_sub(LAST_PAUSES).map(|at| pauses[at].start) else {
        return 0;
    };
    let limit = HeapLimit::of(excerpt);
    let Some(full) = points.iter().rposition(|it| limit.fullness(it) >= Some(FULL_HEAP)) else {
        return 0;
    };
    let is_emptied = |it: &LivePoint| it.at >= ending && it.size < points[full].size.scaled(MOST.0);
    let after = &points[full + 1..];
    if after.iter().all(is_emptied) { after.len() } else { 0 }
}

fn after(pause: &Pause, basis: Basis) -> Option<LivePoint> {
    let heap = pause.heap?;
    let (size, capacity) = (heap.after(), heap.capacity());
    let old = pause.old().filter(|old| old.capacity().is_some());
    Some(LivePoint { at: pause.start, size, capacity, old, basis, place: pause.place })
}

/// G1 reclaims what marking found in the mixed pauses that follow, so each Cleanup gives one point:
/// the lowest use before marking starts again.
fn floors_after_marking(pauses: &[Pause]) -> impl Iterator<Item = LivePoint> {
    let ends_round = |pause: &Pause| pause.is_full() || pause.marks.contains(Marks::STARTS_MARKING);
    pauses.split_inclusive(ends_round).filter_map(|round| {
        let reclaims = |pause: &Pause| matches!(pause.kind, PauseKind::Cleanup | PauseKind::Mixed);
        let since = &round[round.iter().position(reclaims)?..];
        let collections =
            since.iter().filter(|pause| matches!(pause.kind, PauseKind::Young | PauseKind::Mixed));
        let last = since.last()?;
        // One young pause comes between Cleanup and the mixed ones. A second shows that none will.
        // A log that ends among the mixed ones ends with garbage still to come out.
        let finished = (last.kind != PauseKind::Mixed
            && collections.clone().any(|pause| pause.kind == PauseKind::Mixed))
            || last.marks.contains(Marks::STARTS_MARKING)
            || (last.kind == PauseKind::Young && collections.clone().count() >= 2);
        let floors = collections.filter_map(|pause| after(pause, Basis::Floor));
        floors.min_by_key(|point| point.size).filter(|_| finished)
    })
}

/// Generational Shenandoah does the same as G1, in the young cycles that follow an old marking.
fn floors_after_old_marking(cycles: &[Cycle]) -> impl Iterator<Item = LivePoint> {
    let rounds = cycles.chunk_by(|_, next| next.scope == CycleScope::Young || next.heap.is_none());
    rounds.filter(|round| round.len() > 1).filter_map(|round| {
        let is_completed = |cycle: &&Cycle| cycle.outcome == CycleOutcome::Completed;
        let old = round.first().filter(is_completed).filter(|it| it.scope == CycleScope::Whole)?;
        let lowest =
            round.iter().filter(is_completed).filter_map(marked).min_by_key(|it| it.size)?;
        let basis = if marked(old).is_some_and(|it| it.basis == Basis::Warmup) {
            Basis::Warmup
        } else {
            Basis::Floor
        };
        Some(LivePoint { basis, ..lowest })
    })
}

/// Where CMS does not say what its sweep left, the next young pause does.
fn swept(excerpt: &Excerpt, cycle: &Cycle) -> Option<LivePoint> {
    let end = cycle.span().to;
    let later = &excerpt.pauses[excerpt.pauses.partition_point(|pause| pause.start < end)..];
    // The next cycle's initial mark and remark may come first.
    let next = later.iter().take(3).find(|pause| !pause.kind.is_part_of_cycle());
    let next = next.filter(|pause| !pause.is_full()).and_then(|pause| after(pause, Basis::Floor));
    let Some(old) = cycle.old else { return next };
    let capacity = next.and_then(|point| point.capacity);
    Some(LivePoint {
        at: end,
        size: old.after(),
        capacity,
        old: Some(old),
        basis: Basis::Floor,
        place: cycle.place,
    })
}

fn marked(cycle: &Cycle) -> Option<LivePoint> {
    let basis = match (&cycle.cause, cycle.live) {
        (Some(Cause::Warmup | Cause::Learning), _) => Basis::Warmup,
        (_, Some(_)) => Basis::Marking,
        (_, None) => Basis::EndOfCycle,
    };
    Some(LivePoint {
        at: cycle.span().to,
        size: cycle.live.or(cycle.heap.map(Occupancy::after))?,
        capacity: cycle.heap.and_then(Occupancy::capacity),
        old: None,
        basis,
        place: cycle.place,
    })
}
