//! The heap's readings, and whether it ran out.

use pausetrail_model::{
    Bytes, Collector, CycleOutcome, Moment, Nanos, Occupancy, OomKind, Pause, PauseKind, Span,
    StableSort,
};

use pausetrail_report::CauseClass;

use super::floor::Floor;
use super::{MOST_READINGS, Reading, Series, Trend};
use crate::excerpt::Excerpt;
use crate::metrics::{Basis, HeapLimit, LivePoint, freed_next_to_nothing};
use crate::thresholds::*;
use crate::vocabulary::{is_metaspace, pause_class};

pub(crate) struct HeapTrend {
    pub trend: Trend,
    /// The most that the heap can hold or, where that is not logged, has committed.
    pub limit: Bytes,
    /// The last moment at which the heap was seen to be exhausted, if it climbed straight into that.
    pub filled: Option<Moment>,
}

impl HeapTrend {
    pub fn of(excerpt: &Excerpt, live_set: &[LivePoint]) -> Self {
        let mut readings = readings(excerpt, live_set);
        let heap = HeapLimit::of(excerpt);
        let highest = readings.iter().map(|reading| reading.size).max().unwrap_or_default();
        let fullest = live_set.iter().max_by_key(|point| point.size);
        let limit = heap.ceiling(fullest.and_then(|point| point.capacity)).unwrap_or(highest);
        let exhausted = exhausted_until(excerpt, live_set, heap);
        let is_short = excerpt.observed() < Some(LONG_LOG);
        readings.retain(|reading| match exhausted {
            Some(until) => reading.at <= until,
            None => is_short || !excerpt.may_be_starting(reading.at),
        });
        let judge =
            |readings, filled| Some(Series { floor: Floor::new(readings)?, limit, filled }.judge());
        let climbed = exhausted.and_then(|until| {
            // An exhausted heap stops the application, and so any leak, while time runs on. So the
            // climb is judged without the level stretch on top, unless the application
            // went on working there for longer than the climb took.
            let top = Floor::new(readings.clone())?.first_collected_near_top()?;
            let Some(Trend::Rising(rise)) = judge(readings[..=top].to_vec(), true) else {
                return None;
            };
            let on_top = time_at_work(excerpt, heap, Span::new(rise.last.at, until));
            (on_top <= rise.span().length()).then_some(rise)
        });
        let filled = exhausted.filter(|_| climbed.is_some());
        // A heap that fills as soon as the log begins was filled at one go.
        let from = excerpt.span.unwrap_or_default().from;
        let trend = match climbed.map(Trend::Rising).or_else(|| judge(readings, false)) {
            Some(Trend::Rising(rise)) if rise.last.at - from < SHORTEST_WINDOW => Trend::Unknown,
            trend => trend.unwrap_or(Trend::Unknown),
        };
        Self { trend, limit, filled }
    }
}

fn readings(excerpt: &Excerpt, live_set: &[LivePoint]) -> Vec<Reading> {
    let left = |pause: &Pause| {
        let size = pause.heap.filter(|_| !pause.kind.is_part_of_cycle())?.after();
        // A degenerated pause finishes the marking of the whole heap.
        let collected = pause.kind == PauseKind::Degenerated && !excerpt.run.jvm.generational;
        Some(Reading { at: pause.start, size, collected, place: pause.place })
    };
    let runs = excerpt.pauses.chunks(excerpt.pauses.len() / MOST_READINGS + 1);
    let lowest = runs.filter_map(|run| run.iter().filter_map(left).min_by_key(|it| it.size));
    let live = live_set.iter().map(|&LivePoint { at, size, basis, place, .. }| Reading {
        at,
        size,
        collected: basis != Basis::Warmup,
        place,
    });
    let mut readings: Vec<_> = live.chain(lowest).collect();
    if matches!(excerpt.collector(), Some(Collector::Zgc | Collector::Shenandoah)) {
        let completed = excerpt.cycles.iter().filter(|it| it.outcome == CycleOutcome::Completed);
        readings.extend(completed.filter_map(|cycle| {
            let (at, size) = (cycle.span().to, cycle.heap?.after());
            Some(Reading { at, size, collected: false, place: cycle.place })
        }));
    }
    readings.stable_sort_by_key(|reading| reading.at);
    readings.dedup_by_key(|reading| (reading.at, reading.place));
    let loaded = classes_loaded(excerpt);
    readings.retain(|reading| Some(reading.at) > loaded);
    readings
}

/// The last collection that class loading started at startup: until then the application is
/// still being built.
fn classes_loaded(excerpt: &Excerpt) -> Option<Moment> {
    let starting = excerpt.pauses.iter().take_while(|pause| excerpt.may_be_starting(pause.start));
    starting.filter(|pause| pause.cause.as_ref().is_some_and(is_metaspace)).last().map(Pause::end)
}

/// The last old collection that left the heap exhausted, unless the application then recovered
/// by itself and carried on. What follows an OutOfMemoryError is only the stack unwinding.
fn exhausted_until(excerpt: &Excerpt, live_set: &[LivePoint], heap: HeapLimit) -> Option<Moment> {
    let is_full = |point: &LivePoint| heap.fullness(point) >= Some(FULL_HEAP);
    if excerpt.ooms.iter().any(|oom| matches!(oom.kind, OomKind::Heap | OomKind::GcOverhead)) {
        let peak = live_set.iter().map(|point| point.size).max()?;
        let last = live_set.iter().rfind(|point| point.size >= peak.scaled(FULL_SPACE.0))?;
        return heap.fullness(last).filter(|&full| full >= HALF_FULL).map(|_| last.at);
    }
    let mut futile = excerpt.pauses.iter().rev().filter(|pause| is_futile(excerpt, pause, heap));
    let (last, _) = (futile.next()?, futile.next()?);
    let later = &live_set[live_set.partition_point(|point| point.at < last.start)..];
    let until =
        later.iter().take_while(|point| is_full(point)).last().map_or(last.start, |it| it.at);
    let Span { from, to } = excerpt.span?;
    let (before, after) = (Span::new(from, until), Span::new(until, to));
    let carried_on = excerpt.pauses_in(after).len() > MANY_LEAK_POINTS
        && time_at_work(excerpt, heap, after) > before.length().scaled(1.0 / LEAK_STRETCHES as f64);
    let recovered = later.iter().filter(|point| !is_full(point)).count() >= LEAK_POINTS;
    (!carried_on && !recovered).then_some(until)
}

/// A Full GC that the heap made necessary, and that gained next to nothing.
fn is_futile(excerpt: &Excerpt, pause: &Pause, limit: HeapLimit) -> bool {
    let class = || pause_class(pause, excerpt.collector());
    pause.is_full()
        && !matches!(class(), CauseClass::ExternalRequest | CauseClass::DiagnosticTool)
        && pause.heap.is_some_and(frees_nothing)
        && limit.stays_full(pause.heap, None)
}

fn frees_nothing(heap: Occupancy) -> bool {
    heap.freed().share_of(heap.before()).is_some_and(|freed| freed < FUTILE_FREED)
}

/// The time in which the application ran and made garbage. Among futile Full GCs it gets nothing
/// done, however long they go on.
fn time_at_work(excerpt: &Excerpt, limit: HeapLimit, span: Span) -> Nanos {
    let collections = excerpt.pauses_in(span).iter().filter(|it| !it.kind.is_part_of_cycle());
    let (mut worked, mut ran_from, mut since_futile) = (Nanos::ZERO, span.from, usize::MAX);
    for pause in collections {
        let is_futile = is_futile(excerpt, pause, limit);
        since_futile = if is_futile { 0 } else { since_futile.saturating_add(1) };
        let frees_much = pause.heap.is_some_and(|heap| !freed_next_to_nothing(heap));
        if since_futile > PAUSES_BETWEEN_FULLS || frees_much {
            worked += (pause.start - ran_from).max(Nanos::ZERO);
        }
        ran_from = pause.end();
    }
    // ZGC and Shenandoah do their ordinary work in cycles.
    let cycles = excerpt.cycles_with_causes().windows(2).filter(|it| span.contains(it[0].start));
    let fruitful = cycles.filter(|it| it[1].heap.is_some_and(|heap| !freed_next_to_nothing(heap)));
    let in_cycles = fruitful.map(|it| (it[1].start.min(span.to)) - it[0].start).sum();
    if excerpt.cycles_with_causes().is_empty() { worked } else { in_cycles }
}
