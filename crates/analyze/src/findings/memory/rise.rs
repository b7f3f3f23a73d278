//! Whether the floor of the heap keeps rising, and how firmly the evidence says so.

use pausetrail_model::{CycleOutcome, Moment, Occupancy, Place, StableSort};

use crate::findings::prelude::*;
use crate::metrics::{Basis, LivePoint};

/// Enough for two in each stretch.
const MANY_POINTS: usize = LEAK_STRETCHES * 2;
/// A long log is thinned to the lowest of each of this many runs of collections.
const MOST_POINTS: usize = 256;

pub(super) struct Rise {
    /// At least two, each higher than the one before.
    pub floors: Vec<LivePoint>,
    /// The last old collection that shows it.
    pub newest: LivePoint,
    pub old_collections: usize,
    /// There is enough of it to call it a trend.
    pub firm: bool,
}

impl Rise {
    pub fn find(context: &Context) -> Option<Self> {
        match between_old_collections(context) {
            Some(rise) if rise.firm => Some(rise),
            weak => borne_out(context).filter(|rise| rise.firm || weak.is_none()).or(weak),
        }
    }
}

/// A rise from one old collection to the next.
fn between_old_collections(context: &Context) -> Option<Rise> {
    let loaded = classes_loaded(context);
    let settled = |point: &&LivePoint| point.basis != Basis::Warmup && Some(point.at) > loaded;
    let mut points: Vec<_> = context.live_set().iter().filter(settled).copied().collect();
    points.truncate(collapse(context, &points).map_or(points.len(), |at| at + 1));
    let (points, floors) = rising_part(context, &points)?;
    let (first, &newest, whole) = (floors.first()?, points.last()?, context.span?);
    let brief = points.len() < MANY_POINTS
        && (newest.at - first.at).share_of(whole.length()) < Some(LEAK_PERSISTENCE);
    let has_room = context.fullness(floors.last()?) < Some(FULL_HEAP);
    // A heap that fills as soon as the log begins was filled at one go.
    let at_once = newest.at - whole.from < SHORTEST_WINDOW;
    if at_once || (has_room && (brief || has_levelled_off(context, points, &floors))) {
        return None;
    }
    let firm = points.len() >= LEAK_POINTS && newest.at - first.at >= SHORTEST_WINDOW;
    Some(Rise { floors, newest, old_collections: points.len(), firm })
}

/// A rise of what every collection leaves, which old collections near its end did not undo.
///
/// A leak in a roomy heap looks like this: it has gone far before the first old collection.
fn borne_out(context: &Context) -> Option<Rise> {
    let mut old = old_collections(context);
    let collapsed = collapse(context, &old);
    old.truncate(collapsed.map_or(old.len(), |at| at + 1));
    let newest = *old.last()?;
    let until = if collapsed.is_some() { newest.at } else { context.span?.to };
    let mut floors = rising_use(context, until)?;
    // The first stretch may hold only the start of the application.
    let [first, second, ..] = floors[..] else { return None };
    let stale = (until - newest.at).share_of(until - first.at)? > LEAK_PERSISTENCE;
    let heap = context.ceiling(newest.capacity).unwrap_or(newest.size);
    if stale || newest.size < second.size + heap.scaled(LEAK_RISE.0) {
        return None;
    }
    floors.truncate(LEAK_STRETCHES - 1);
    floors.retain(|floor| floor.at < newest.at && floor.size < newest.size);
    floors.push(newest);
    Some(Rise { floors, newest, old_collections: old.len(), firm: old.len() >= 2 })
}

/// The floors of what collections of any kind leave in use, if they rise steadily `until` then.
/// They include whatever garbage the old generation holds.
pub(super) fn rising_use(context: &Context, until: Moment) -> Option<Vec<LivePoint>> {
    let span = Span::new(classes_loaded(context).unwrap_or(context.span?.from), until);
    let pauses = context.pauses_in(span);
    let lowest = |pauses: &[Pause]| {
        let collections = pauses.iter().filter(|pause| is_collection(pause));
        collections.filter_map(|it| left(it.start, it.heap, it.place)).min_by_key(|it| it.size)
    };
    let mut points: Vec<_> =
        pauses.chunks(pauses.len() / MOST_POINTS + 1).filter_map(lowest).collect();
    if context.uses(Collector::Zgc) || context.uses(Collector::Shenandoah) {
        let cycles = context.cycles.iter().filter(|cycle| span.contains(cycle.start));
        let cycles = cycles.filter(|cycle| cycle.outcome == CycleOutcome::Completed);
        points.extend(cycles.filter_map(|it| left(it.start, it.heap, it.place)));
        points.stable_sort_by_key(|point| (point.at, point.place));
    }
    let floors = floors(&points);
    let enough = points.len() > LEAK_STRETCHES
        && floors.len() >= LEAK_STRETCHES
        && span.length() >= SHORTEST_WINDOW;
    // Use that swings far above its floor is filling and being reclaimed.
    let (first, last) = (floors.first()?.size, floors.last()?.size);
    let unbroken = points.iter().all(|point| point.size <= last + (last - first).scaled(MOST.0));
    (enough && unbroken && is_steady(&floors, LEAK_STEADINESS)).then_some(floors)
}

/// With those that say too little of the live set to measure it: Shenandoah's degenerated
/// pauses, and the cycles that mark its old generation.
fn old_collections(context: &Context) -> Vec<LivePoint> {
    let mut points = context.live_set().to_vec();
    if context.uses(Collector::Shenandoah) {
        let pauses = context.pauses.iter().filter(|pause| is_degenerated(pause));
        points.extend(pauses.filter_map(|it| left(it.start, it.heap, it.place)));
        let cycles =
            context.cycles.iter().filter(|it| it.cause == Some(Cause::OldGenerationGrowth));
        points.extend(cycles.filter_map(|it| left(it.start, it.heap, it.place)));
        points.stable_sort_by_key(|point| (point.at, point.place));
    }
    points
}

/// The last old collection since the application was built.
pub(super) fn last_old_collection(context: &Context) -> Option<LivePoint> {
    let last = old_collections(context).pop()?;
    (last.basis != Basis::Warmup && Some(last.at) > classes_loaded(context)).then_some(last)
}

fn left(at: Moment, heap: Option<Occupancy>, place: Place) -> Option<LivePoint> {
    let (size, capacity) = (heap?.after(), heap?.capacity());
    Some(LivePoint { at, size, capacity, basis: Basis::EndOfCycle, place })
}

/// The last collection that class loading started: until then the application is being built.
fn classes_loaded(context: &Context) -> Option<Moment> {
    let loading = context.pauses.iter().take_while(|pause| context.may_be_starting(pause.start));
    loading.filter(|pause| is_for_metadata(pause)).last().map(Pause::end)
}

/// The point at which the heap had filled. What follows is the unwinding of the failure.
fn collapse(context: &Context, points: &[LivePoint]) -> Option<usize> {
    let peak = points.iter().map(|point| point.size).max()?;
    let near_peak = |point: &LivePoint| point.size >= peak.scaled(FULL_SPACE.0);
    let at = points.iter().position(near_peak)?;
    let stayed = points[at + 1..].iter().any(near_peak);
    (stayed && context.fullness(&points[at]) >= Some(TIGHT_HEAP)).then_some(at)
}

/// The whole series if it rises, or else its longest tail that rises above all that came before.
fn rising_part<'p>(
    context: &Context,
    all: &'p [LivePoint],
) -> Option<(&'p [LivePoint], Vec<LivePoint>)> {
    let newest = all.last()?;
    let heap = context.ceiling(newest.capacity).unwrap_or(newest.size);
    let lengths = std::iter::successors(Some(all.len()), |length| Some(length * 2 / 3));
    lengths.take_while(|&length| length >= 2).find_map(|length| {
        let (earlier, points) = all.split_at(all.len() - length);
        let floors = floors(points);
        let (first, last) = (floors.first()?, floors.last()?);
        let before = earlier.iter().map(|point| point.size).max().unwrap_or_default();
        // Near a full heap the application hardly runs, so even a leak slows down.
        let filled = context.fullness(last) >= Some(TIGHT_HEAP);
        // A tail was picked from many, so it needs more points to be more than chance.
        let enough = earlier.is_empty() || length >= MANY_POINTS;
        let rises = floors.len() >= LEAK_POINTS.min(length)
            && is_real_rise(first.size.max(before), last.size, last.at - first.at, heap, filled)
            && is_steady(&floors, if filled { Share(0.0) } else { LEAK_STEADINESS });
        (enough && rises).then_some((points, floors))
    })
}

/// Whether each floor rises to the next at more than the `least` share of the overall rate.
fn is_steady(floors: &[LivePoint], least: Share) -> bool {
    let [first, .., last] = floors else { return false };
    let slowest = (rate(first, last) * least.0).max(0.0);
    floors.windows(2).all(|pair| rate(&pair[0], &pair[1]) > slowest)
}

fn is_real_rise(from: Bytes, to: Bytes, over: Nanos, heap: Bytes, filled: bool) -> bool {
    let slow = over >= SLOW_LEAK_TIME && to >= from.scaled(1.5);
    to >= from + heap.scaled(if slow || filled { SLOW_LEAK_RISE.0 } else { LEAK_RISE.0 })
}

/// The lowest point of each stretch of time, so that floating garbage and peaks of load drop out.
fn floors(points: &[LivePoint]) -> Vec<LivePoint> {
    let (Some(first), Some(last)) = (points.first(), points.last()) else { return Vec::new() };
    if points.len() <= LEAK_STRETCHES {
        return points.to_vec();
    }
    let stretch = |point: &LivePoint| {
        let along = (point.at - first.at).share_of(last.at - first.at).unwrap_or_default();
        ((along.0 * LEAK_STRETCHES as f64) as usize).min(LEAK_STRETCHES - 1)
    };
    let stretches = points.chunk_by(|a, b| stretch(a) == stretch(b));
    let mut floors: Vec<_> =
        stretches.filter_map(|it| it.iter().min_by_key(|point| point.size)).copied().collect();
    // A rising stretch is lowest at its start, so the floor at the very end is added.
    let tail = &points[points.len() - (points.len() / LEAK_STRETCHES.pow(2)).max(1)..];
    let end = tail.iter().min_by_key(|point| point.size);
    floors.extend(
        end.filter(|end| floors.last().is_some_and(|floor| is_well_after(end, floor, first))),
    );
    floors
}

/// Whether `end` is far enough past `floor` for a rate between them to mean something.
fn is_well_after(end: &LivePoint, floor: &LivePoint, first: &LivePoint) -> bool {
    end.at - floor.at >= (end.at - first.at).scaled(0.5 / LEAK_STRETCHES as f64)
}

/// Bytes a second.
pub(super) fn rate(from: &LivePoint, to: &LivePoint) -> f64 {
    let growth = to.size.0 as f64 - from.size.0 as f64;
    Share::of(growth, (to.at - from.at).secs()).map_or(0.0, |rate| rate.0)
}

/// Growth would bring the next old collection sooner, so a long wait for it shows that it ended.
fn has_levelled_off(context: &Context, points: &[LivePoint], floors: &[LivePoint]) -> bool {
    let Some(((first, last), end)) = floors.first().zip(points.last()).zip(context.span) else {
        return false;
    };
    let usual_wait = points.windows(2).map(|pair| pair[1].at - pair[0].at).max();
    let waited = end.to - last.at;
    let expected =
        last.size + Bytes((rate(first, last) * waited.secs() * LEAK_STEADINESS.0) as u64);
    let in_use =
        context.pauses.iter().rev().find(|pause| is_collection(pause)).and_then(heap_after);
    let usual_wait = usual_wait.unwrap_or_default();
    waited > usual_wait.scaled(3.0)
        || (waited > usual_wait && in_use.is_some_and(|it| it < expected))
}
