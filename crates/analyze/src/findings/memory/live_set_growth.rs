use crate::findings::prelude::*;
use crate::metrics::{Basis, LivePoint};

/// Enough for two in each stretch.
const MANY_POINTS: usize = LEAK_STRETCHES * 2;

facts! {
    struct LiveSetGrowth {
        first: Bytes,
        last: Bytes,
        ceiling: Option<Bytes>,
        over: Option<Nanos>,
        /// The time to a full heap at the fastest rate of any stretch, and at the slowest.
        soonest: Option<Nanos>,
        latest: Option<Nanos>,
        during_startup: bool,
    }
}

impl Rule for LiveSetGrowth {
    const DEFINITION: Definition = Definition {
        id: "live-set-growth",
        title: "The live set keeps growing",
        meaning: "What survives collections of the old generation keeps rising, as it does in a \
            leak. A cache that levels off, and an old generation that fills and is reclaimed, do \
            not count.",
        does_not_prove: "That it is a leak: a cache that is still filling and a rising load look \
            the same. The log does not say which objects grow.",
        refuted_by: "A floor that stays level for as long again under the same load.",
        stage: Stage::Cause,
    };

    fn criteria() -> String {
        format!(
            "Over {LEAK_POINTS} or more old collections, the floor rises by {LEAK_RISE} of the \
             heap, in each of up to {LEAK_STRETCHES} stretches at no less than {LEAK_STEADINESS} \
             of the overall rate. {SLOW_LEAK_RISE} is enough if it grows by half over \
             {SLOW_LEAK_TIME} or more, or fills the heap. Critical when the heap is {TIGHT_HEAP} \
             full, or {HALF_FULL} full and due to fill within {LEAK_URGENT}. With only two \
             collections, a note."
        )
    }

    fn check(case: &Case) -> Option<Detection<Self>> {
        let points = until_collapse(case, settled_points(case));
        let (points, floors) = rising_part(case, &points)?;
        let (first, last) = (floors.first()?, floors.last()?);
        let newest = points.last()?;
        let (ceiling, fullness) = (case.ceiling(newest.capacity), case.fullness(last));
        let brief = points.len() < MANY_POINTS
            && (newest.at - first.at).share_of(case.span?.length()) < Some(LEAK_PERSISTENCE);
        if fullness < Some(FULL_HEAP) && (brief || has_levelled_off(case, points, &floors)) {
            return None;
        }
        // A heap that is still being enlarged has an unknown way to go.
        let bounded = case.jvm.max_heap.is_some()
            || first
                .capacity
                .zip(ceiling)
                .is_some_and(|(then, now)| then >= now.scaled(GROWN_HEAP.0));
        let room = ceiling.filter(|_| {
            bounded && points.len() >= LEAK_POINTS && case.is_timed() && fullness < Some(TIGHT_HEAP)
        });
        let left = |rate: f64| Some(Nanos::from_secs_f64((room? - last.size).0 as f64 / rate));
        let rates = || floors.windows(2).map(|pair| rate(&pair[0], &pair[1]));
        let soonest = rates().reduce(f64::max).and_then(left);
        let urgent = soonest.is_some_and(|left| left <= LEAK_URGENT) && fullness >= Some(HALF_FULL);
        let critical = urgent || fullness >= Some(TIGHT_HEAP);
        let facts = Self {
            first: first.size,
            last: last.size,
            ceiling,
            over: case.is_timed().then(|| last.at - first.at),
            soonest,
            latest: rates().reduce(f64::min).and_then(left),
            during_startup: case.is_timed()
                && fullness < Some(TIGHT_HEAP)
                && case.may_be_starting(last.at),
        };
        let places: Vec<_> = floors.iter().map(|point| point.place).collect();
        Some(Detection {
            severity: match (points.len() >= LEAK_POINTS, critical) {
                (false, _) => Severity::Note,
                (true, false) => Severity::Warning,
                (true, true) => Severity::Critical,
            },
            facts,
            extent: Extent {
                count: points.len() as u64,
                ..Extent::during(Span::new(first.at, newest.at))
            },
            evidence: case.locate(&places),
        })
    }

    fn tell(&self, words: &mut Words) {
        let Self { first, last, .. } = *self;
        words.urgent = true;
        let over = self.over.map(|over| format!(" in {over}")).unwrap_or_default();
        words.open(format!("the live set grew from {first} to {last}{over}"));
        if words.extent.count < LEAK_POINTS as u64 {
            words.title = "The live set may be growing".to_owned();
            words.say("Two old collections make no trend: a longer log would tell.");
            return words.advise(&[WATCH_COUNTERS]);
        }
        words.say(format!("The floor kept rising over {}.", words.counted("old collection")));
        if let Some(rate) = self.over.and_then(|over| pace(last - first, over)) {
            words.say(format!("That is about {rate}."));
        }
        if let Some(((soonest, latest), ceiling)) = self.soonest.zip(self.latest).zip(self.ceiling)
        {
            let (soonest, latest) = (soonest.scaled(0.8), latest.scaled(1.2));
            let heap = match words.jvm.setup.max_heap {
                Some(_) => format!("the heap of {ceiling}"),
                None => format!("the {ceiling} committed so far (the maximum is not logged)"),
            };
            words.say(format!("If it goes on, {heap} fills in another {soonest} to {latest}."));
            words.clause.push_str(&format!(" (heap full in {soonest} to {latest} at that rate)"));
        }
        if self.during_startup {
            words.say("The JVM was only minutes old, so it may still have been warming up.");
        }
        words.advise(&[CLASS_HISTOGRAM, HEAP_DUMP, DUMP_ON_OOM]);
    }
}

/// Growth in the unit of time that suits how long it was watched.
fn pace(growth: Bytes, over: Nanos) -> Option<String> {
    const UNITS: [(f64, &str); 4] =
        [(86_400.0, "a day"), (3_600.0, "an hour"), (60.0, "a minute"), (1.0, "a second")];
    let (secs, unit) = UNITS.into_iter().find(|&(secs, _)| secs <= over.secs().max(1.0))?;
    Some(format!("{} {unit}", growth.per_second(over.scaled(1.0 / secs))?))
}

/// Leaves out the collections that class loading starts: the application is still being built.
fn settled_points(case: &Case) -> Vec<LivePoint> {
    let loading = case.pauses.iter().take_while(|pause| case.may_be_starting(pause.start));
    let loaded = loading.filter(|pause| is_for_metadata(pause)).last().map(Pause::end);
    let settled = |point: &&LivePoint| point.basis != Basis::Warmup && Some(point.at) > loaded;
    case.live_set().iter().filter(settled).copied().collect()
}

/// A leak that filled the heap ends there: what follows is the unwinding of the failure.
fn until_collapse(case: &Case, mut points: Vec<LivePoint>) -> Vec<LivePoint> {
    let peak = points.iter().map(|point| point.size).max().unwrap_or_default();
    let near_peak = |point: &LivePoint| point.size >= peak.scaled(FULL_SPACE.0);
    if let Some(at) = points.iter().position(near_peak)
        && case.fullness(&points[at]) >= Some(TIGHT_HEAP)
        && points.iter().skip(at).filter(|point| near_peak(point)).count() >= 2
    {
        points.truncate(at + 1);
    }
    points
}

/// The whole series if it rises, or else its longest tail that rises above all that came before.
fn rising_part<'p>(case: &Case, all: &'p [LivePoint]) -> Option<(&'p [LivePoint], Vec<LivePoint>)> {
    let newest = all.last()?;
    let heap = case.ceiling(newest.capacity).unwrap_or(newest.size);
    let lengths = std::iter::successors(Some(all.len()), |length| Some(length * 2 / 3));
    lengths.take_while(|&length| length >= 2).find_map(|length| {
        let (earlier, points) = all.split_at(all.len() - length);
        let floors = floors(points);
        let (first, last) = (floors.first()?, floors.last()?);
        let before = earlier.iter().map(|point| point.size).max().unwrap_or_default();
        let overall = rate(first, last);
        // Near a full heap the application hardly runs, so even a leak slows down.
        let filled = case.fullness(last) >= Some(TIGHT_HEAP);
        let slowest = if filled { 0.0 } else { overall * LEAK_STEADINESS.0 };
        let steady = |pair: &[LivePoint]| rate(&pair[0], &pair[1]) > slowest;
        // A tail was picked from many, so it needs more points to be more than chance.
        let enough = earlier.is_empty() || length >= MANY_POINTS;
        let rises = floors.len() >= LEAK_POINTS.min(length)
            && is_real_rise(first.size.max(before), last.size, last.at - first.at, heap, filled)
            && floors.windows(2).all(steady);
        (enough && rises).then_some((points, floors))
    })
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

fn rate(from: &LivePoint, to: &LivePoint) -> f64 {
    let growth = to.size.0 as f64 - from.size.0 as f64;
    Share::of(growth, (to.at - from.at).secs()).map_or(0.0, |rate| rate.0)
}

/// Growth would bring the next old collection sooner, so a long wait for it shows that it ended.
fn has_levelled_off(case: &Case, points: &[LivePoint], floors: &[LivePoint]) -> bool {
    let Some(((first, last), end)) = floors.first().zip(points.last()).zip(case.span) else {
        return false;
    };
    let usual_wait = points.windows(2).map(|pair| pair[1].at - pair[0].at).max();
    let waited = end.to - last.at;
    let expected =
        last.size + Bytes((rate(first, last) * waited.secs() * LEAK_STEADINESS.0) as u64);
    let in_use = case.pauses.iter().rev().find(|pause| is_collection(pause)).and_then(heap_after);
    let usual_wait = usual_wait.unwrap_or_default();
    waited > usual_wait.scaled(3.0)
        || (waited > usual_wait && in_use.is_some_and(|it| it < expected))
}
