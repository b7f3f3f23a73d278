//! The heap's readings, and whether it ran out.

use pausetrail_model::{
    Bytes, Collector, CycleOutcome, Moment, OomKind, Pause, PauseKind, Span, StableSort,
};

use super::floor::Floor;
use super::{Reading, Series, Trend};
use crate::metrics::{Basis, Flow, HeapLimit, LivePoint};
use crate::scope::Scope;
use crate::thresholds::*;
use crate::vocabulary::is_metaspace;

/// The young collections of a long log are thinned to the lowest of each of this many runs.
const MOST_READINGS: usize = 2048;

pub(crate) struct HeapTrend {
    pub trend: Trend,
    /// The most that the heap can hold or, where that is not logged, has committed.
    pub limit: Bytes,
    /// The last moment at which the heap was seen to be exhausted, if the trend ends there.
    pub filled: Option<Moment>,
}

impl HeapTrend {
    pub fn of(scope: &Scope, live_set: &[LivePoint], allocation: &[Flow]) -> Self {
        let mut readings = readings(scope, live_set);
        let heap = HeapLimit::of(scope);
        let highest = readings.iter().map(|reading| reading.size).max().unwrap_or_default();
        let fullest = live_set.iter().max_by_key(|point| point.size);
        let limit = heap.ceiling(fullest.and_then(|point| point.capacity)).unwrap_or(highest);
        let work = Work::of(scope, allocation, heap);
        let filled = filled_until(scope, live_set, heap, &work);
        let floor = match filled {
            // An exhausted heap stops the application, and so any leak, while time runs on.
            Some(until) => {
                readings.retain(|reading| reading.at <= until);
                Floor::new(readings, |reading| work.until(reading.at))
            }
            None => {
                let is_long = scope.observed() >= Some(LONG_LOG);
                readings.retain(|reading| !(is_long && scope.may_be_starting(reading.at)));
                Floor::new(readings, |reading| reading.at.secs())
            }
        };
        let series = floor.map(|floor| Series { floor, limit, filled: filled.is_some() });
        // A heap that fills as soon as the log begins was filled at one go.
        let from = scope.span.unwrap_or_default().from;
        let trend = match series.map_or(Trend::Unknown, |series| series.judge()) {
            Trend::Rising(rise) if rise.last.at - from < SHORTEST_WINDOW => Trend::Unknown,
            trend => trend,
        };
        Self { trend, limit, filled }
    }
}

fn readings(scope: &Scope, live_set: &[LivePoint]) -> Vec<Reading> {
    let left = |pause: &Pause| {
        let size = pause.heap.filter(|_| !pause.kind.is_part_of_cycle())?.after();
        // A degenerated pause finishes the marking of the whole heap.
        let collected = pause.kind == PauseKind::Degenerated && !scope.run.jvm.generational;
        Some(Reading { at: pause.start, size, collected, place: pause.place })
    };
    let runs = scope.pauses.chunks(scope.pauses.len() / MOST_READINGS + 1);
    let lowest = runs.filter_map(|run| run.iter().filter_map(left).min_by_key(|it| it.size));
    let live = live_set.iter().map(|&LivePoint { at, size, basis, place, .. }| Reading {
        at,
        size,
        collected: basis != Basis::Warmup,
        place,
    });
    let mut readings: Vec<_> = live.chain(lowest).collect();
    if matches!(scope.collector(), Some(Collector::Zgc | Collector::Shenandoah)) {
        let completed = scope.cycles.iter().filter(|it| it.outcome == CycleOutcome::Completed);
        readings.extend(completed.filter_map(|cycle| {
            let (at, size) = (cycle.span().to, cycle.heap?.after());
            Some(Reading { at, size, collected: false, place: cycle.place })
        }));
    }
    readings.stable_sort_by_key(|reading| reading.at);
    readings.dedup_by_key(|reading| (reading.at, reading.place));
    let loaded = classes_loaded(scope);
    readings.retain(|reading| Some(reading.at) > loaded);
    readings
}

/// The last collection that class loading started at startup: until then the application is
/// still being built.
fn classes_loaded(scope: &Scope) -> Option<Moment> {
    let starting = scope.pauses.iter().take_while(|pause| scope.may_be_starting(pause.start));
    starting.filter(|pause| pause.cause.as_ref().is_some_and(is_metaspace)).last().map(Pause::end)
}

/// The last old collection that left the heap exhausted, unless the application then recovered
/// by itself and carried on. What follows an OutOfMemoryError is only the stack unwinding.
fn filled_until(
    scope: &Scope,
    live_set: &[LivePoint],
    heap: HeapLimit,
    work: &Work,
) -> Option<Moment> {
    let is_full = |point: &LivePoint| heap.fullness(point) >= Some(FULL_HEAP);
    if scope.ooms.iter().any(|oom| matches!(oom.kind, OomKind::Heap | OomKind::GcOverhead)) {
        let peak = live_set.iter().map(|point| point.size).max()?;
        let last = live_set.iter().rfind(|point| point.size >= peak.scaled(FULL_SPACE.0))?;
        return heap.fullness(last).filter(|&full| full >= HALF_FULL).map(|_| last.at);
    }
    let mut futile = scope.pauses.iter().rev().filter(|pause| is_futile(pause, heap));
    let (last, _) = (futile.next()?, futile.next()?);
    let later = &live_set[live_set.partition_point(|point| point.at < last.start)..];
    let until =
        later.iter().take_while(|point| is_full(point)).last().map_or(last.start, |it| it.at);
    let Span { from, to } = scope.span?;
    let (before, after) =
        (work.until(until) - work.until(from), work.until(to) - work.until(until));
    (after <= before / LEAK_STRETCHES as f64).then_some(until)
}

fn is_futile(pause: &Pause, limit: HeapLimit) -> bool {
    let freed =
        pause.heap.filter(|_| pause.is_full()).and_then(|it| it.freed().share_of(it.before()));
    freed.is_some_and(|freed| freed < FUTILE_FREED) && limit.stays_full(pause.heap, None)
}

/// How much the application has got done: the bytes that it has allocated or, where the log does
/// not give those for all of the time, the time itself. Between futile Full GCs it does nothing.
struct Work(Vec<(Moment, f64)>);

impl Work {
    fn of(scope: &Scope, allocation: &[Flow], limit: HeapLimit) -> Self {
        if matches!(scope.collector(), Some(Collector::Zgc | Collector::Shenandoah)) {
            return Self(Vec::new());
        }
        let futile = scope.pauses.iter().enumerate().filter(|(_, pause)| is_futile(pause, limit));
        let pairs = futile.clone().zip(futile.skip(1));
        let in_a_row = pairs.filter(|((at, _), (next, _))| next - at <= PAUSES_BETWEEN_FULLS + 1);
        let stuck: Vec<_> = in_a_row.map(|((_, a), (_, b))| Span::new(a.end(), b.end())).collect();
        let totals = allocation.iter().scan(0.0, |total, flow| {
            let around = stuck.get(stuck.partition_point(|span| span.to < flow.span.to));
            if around.is_none_or(|span| span.from > flow.span.from) {
                *total += flow.bytes.0 as f64;
            }
            Some((flow.span.from, *total))
        });
        Self(totals.collect())
    }

    fn until(&self, at: Moment) -> f64 {
        match self.0.partition_point(|&(from, _)| from <= at).checked_sub(1) {
            _ if self.0.is_empty() => at.secs(),
            Some(last) => self.0[last].1,
            None => 0.0,
        }
    }
}
