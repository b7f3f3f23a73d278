//! Slow requests against the stops of one JVM, and against chance.

mod align;
mod stops;
mod waits;

use pausetrail_model::{
    Axis, Evidence, EvidenceKind, Moment, Nanos, RequestStamp, Span, StableSort, TimeUnit,
};
use pausetrail_report::{
    Assumptions, Basis, JvmReport, RequestsConclusion, RequestsView, SlowRequest,
};

use self::align::Placed;
use self::stops::Stops;
use crate::scope::Scope;
use crate::sections::largest;

const MOST_ROWS: usize = 50;
/// Chance, and other clocks, are tried on this many of the slow requests at most.
const MOST_SAMPLED: usize = 200;
/// Each sampled request is tried at this many evenly spread times.
const TRIALS: u32 = 64;

/// With less of their delay in stops, it is fair to say that requests were slow for another reason.
const NOTABLE_PART: f64 = 0.2;
/// Among many tries of another clock or unit, one or two requests would fit by luck.
const FEWEST_TO_FIT: u64 = 3;

/// The view, and the spans of the slow requests for the timeline.
pub(crate) fn requests(
    evidence: &Evidence,
    focus: Option<(&Scope, &JvmReport)>,
    assumptions: &Assumptions,
) -> (Option<RequestsView>, Vec<Span>) {
    let answer = |unit| answer(evidence, focus, &Assumptions { unit, ..assumptions.clone() });
    let Some(first) = answer(assumptions.unit) else { return (None, Vec::new()) };
    let Answer { view, spans, .. } = with_likeliest_unit(first, |unit| answer(Some(unit)));
    (Some(view), spans)
}

struct Answer {
    view: RequestsView,
    spans: Vec<Span>,
    /// As they are read, some requests would have begun before the JVM did.
    is_impossible: bool,
}

/// `%D` is milliseconds up to Tomcat 9, and microseconds in Apache and later Tomcats. So a unit that
/// was only assumed gives way to the other where the evidence rules it out, or fits only the other.
fn with_likeliest_unit(mut first: Answer, read_in: impl Fn(TimeUnit) -> Option<Answer>) -> Answer {
    use RequestsConclusion::{DoubtfulUnit, SomeStops, Stops};
    let unit = match first.view.reading.unit {
        _ if first.view.conclusion == Stops && !first.is_impossible => return first,
        (TimeUnit::Milliseconds, Basis::Assumed) => TimeUnit::Microseconds,
        (TimeUnit::Microseconds, Basis::Assumed) => TimeUnit::Milliseconds,
        _ => return first,
    };
    let other = read_in(unit).filter(|other| !other.is_impossible);
    let fits = |it: &Answer| it.view.conclusion == Stops && it.view.explained >= FEWEST_TO_FIT;
    let may_fit = |it: &Answer| matches!(it.view.conclusion, Stops | SomeStops);
    match other {
        Some(mut other) if first.is_impossible || fits(&other) => {
            other.view.reading.unit.1 = Basis::Assumed;
            return other;
        }
        Some(other) if may_fit(&other) && !may_fit(&first) => {}
        _ if first.is_impossible => {}
        _ => return first,
    }
    (first.view.conclusion, first.view.reading.unit.1) = (DoubtfulUnit, Basis::Needed);
    first
}

fn answer(
    evidence: &Evidence,
    focus: Option<(&Scope, &JvmReport)>,
    assumptions: &Assumptions,
) -> Option<Answer> {
    let (mut view, slow) = align::align(evidence, focus, assumptions)?;
    if let Err(conclusion) = slow {
        view.conclusion = conclusion;
    }
    let (Ok(mut slow), Some((chosen, covered))) =
        (slow, focus.and_then(|(scope, _)| Some((scope, scope.run.span?))))
    else {
        return Some(Answer { view, spans: Vec::new(), is_impossible: false });
    };
    // A window chooses among the requests. Each is still set against all the stops of its time.
    let scope = &Scope::new(evidence, chosen.run, None);
    // Nothing was collected before the first collection.
    let is_from_start = scope.run.clock.axis == Axis::Uptime
        && scope.pauses.first().is_some_and(|it| it.gc_id == Some(0));
    let seen = if is_from_start { Span::new(Moment::default(), covered.to) } else { covered };
    let (all, gc, unseen) = (Stops::all(scope), Stops::of_gc(scope), Stops::unseen(scope, seen));
    let slack = Nanos::from_secs(view.reading.whole_seconds.into());
    let matcher =
        Matcher { scope, covered, stops: &all, unseen: &unseen, usual: view.usual, slack };
    let outlives_jvm =
        |span: Span| span.from + slack < Moment::default() && covered.contains(span.to);
    let is_impossible =
        scope.run.clock.axis == Axis::Uptime && slow.iter().any(|it| outlives_jvm(it.span));

    // Logs rarely say which end of a request they stamp. If only the other end fits, it is that.
    let flipped: Vec<Placed> = slow.iter().map(|request| request.flipped()).collect();
    if view.reading.stamp.1 == Basis::Assumed && matcher.fits_far_better(&flipped, &slow) {
        let was_end = view.reading.stamp.0 == RequestStamp::End;
        view.reading.stamp.0 = if was_end { RequestStamp::Start } else { RequestStamp::End };
        slow = flipped;
    }
    let is_alone = view.requests == 1;
    if let Some(window) = chosen.window.filter(|_| !is_alone) {
        slow.retain(|request| window.intersection(request.span).is_some());
    }
    let outcome = matcher.run(&slow);
    view.conclusion = match outcome.explained {
        // Chance has no bearing on what happened to one request.
        1 if is_alone => RequestsConclusion::Stops,
        _ => outcome.conclusion(),
    };
    if matches!(view.conclusion, RequestsConclusion::NotStops | RequestsConclusion::NoCommonTime) {
        view.better_shift = matcher.better_shift(&slow);
        view.conclusion =
            view.better_shift.map_or(view.conclusion, |_| RequestsConclusion::DoubtfulClock);
    }

    slow.retain(|request| matcher.covers(request.span));
    let by_gc = Matcher { stops: &gc, ..matcher };
    let count =
        |wanted: &dyn Fn(Span) -> bool| slow.iter().filter(|it| wanted(it.span)).count() as u64;
    let unexplained: Vec<Span> =
        slow.iter().map(|it| it.span).filter(|&it| !matcher.explains(it)).collect();
    let view = RequestsView {
        waits: waits::explain(scope, &unexplained, view.usual, slack),
        slow: outcome.slow,
        uncovered: outcome.uncovered,
        overlapping: count(&|span| all.best_fit(span, slack).1 > Nanos::ZERO),
        explained: outcome.explained,
        explained_by_gc: count(&|span| by_gc.explains(span)),
        explained_by_chance: outcome.by_chance,
        stopped_share: outcome.stopped.share_of(outcome.delay),
        sees_safepoints: !scope.run.safepoints.is_empty(),
        rows: largest(&slow, MOST_ROWS, |it| it.span.length().0)
            .into_iter()
            .map(|it| matcher.row(it))
            .collect(),
        ..view
    };
    let mut spans: Vec<Span> = slow.iter().map(|request| request.span).collect();
    spans.stable_sort_by_key(|span| span.from);
    Some(Answer { view, spans, is_impossible })
}

fn has_timed_stops(scope: &Scope) -> bool {
    let layers = [EvidenceKind::GcLog, EvidenceKind::SafepointLog, EvidenceKind::Jfr];
    scope.is_timed() && layers.into_iter().any(|layer| scope.run.has(layer))
}

/// Sets requests against one set of stops.
#[derive(Clone, Copy)]
struct Matcher<'a, 'run> {
    scope: &'a Scope<'run>,
    covered: Span,
    stops: &'a Stops,
    unseen: &'a Stops,
    usual: Nanos,
    /// How much later than its stamp a request may lie.
    slack: Nanos,
}

#[derive(Default)]
struct Outcome {
    slow: u64,
    uncovered: u64,
    explained: u64,
    by_chance: f64,
    time: Nanos,
    explained_time: Nanos,
    /// What the requests took beyond the usual, and how much of that the JVM was stopped.
    delay: Nanos,
    stopped: Nanos,
}

impl Matcher<'_, '_> {
    /// Time that the evidence does not cover may have been a stop, so it clears no request.
    fn covers(&self, request: Span) -> bool {
        let unseen = self.unseen.stopped(Span::new(request.from, request.to + self.slack));
        unseen <= self.delay(request).scaled(NOTABLE_PART / 2.0) || self.explains(request)
    }

    fn delay(&self, request: Span) -> Nanos {
        (request.length() - self.usual).max(Nanos::ZERO)
    }

    fn stopped(&self, request: Span) -> Nanos {
        self.stops.best_fit(request, self.slack).1
    }

    fn explains(&self, request: Span) -> bool {
        let stopped = self.stopped(request);
        stopped > Nanos::ZERO && stopped + stopped >= self.delay(request)
    }

    fn run(&self, requests: &[Placed]) -> Outcome {
        let spans: Vec<Span> =
            requests.iter().map(|it| it.span).filter(|&it| self.covers(it)).collect();
        let explained: Vec<Span> = spans.iter().copied().filter(|&it| self.explains(it)).collect();
        let time = |spans: &[Span]| spans.iter().map(|span| span.length()).sum();
        Outcome {
            slow: spans.len() as u64,
            uncovered: (requests.len() - spans.len()) as u64,
            explained: explained.len() as u64,
            by_chance: chance(&spans, self.covered, &|moved| self.explains(moved)),
            time: time(&spans),
            explained_time: time(&explained),
            delay: spans.iter().map(|&it| self.delay(it)).sum(),
            stopped: spans.iter().map(|&it| self.stopped(it).min(self.delay(it))).sum(),
        }
    }

    fn fits_far_better(&self, other: &[Placed], requests: &[Placed]) -> bool {
        let (other, usual) = (self.run(other), self.run(requests));
        other.conclusion() == RequestsConclusion::Stops && other.explained > 2 * usual.explained
    }

    /// A change of zone, or a small skew, under which stops would explain the requests.
    fn better_shift(&self, requests: &[Placed]) -> Option<Nanos> {
        let are_elsewhere = requests.iter().all(|it| self.covered.intersection(it.span).is_none());
        let skews = (1..=20).map(|step| Nanos::from_millis(250 * step));
        let zones = (1..=28).map(|step| Nanos::from_secs(1_800 * step));
        let sample: Vec<Placed> = sampled(requests).collect();
        let mut shifts = skews.chain(zones).flat_map(|shift| [shift, Nanos::ZERO - shift]);
        shifts.find(|&shift| {
            let moved: Vec<Placed> = sample.iter().map(|request| request.later_by(shift)).collect();
            let explained = moved.iter().filter(|it| self.explains(it.span)).count();
            let enough =
                explained as u64 >= FEWEST_TO_FIT || (are_elsewhere && explained == moved.len());
            enough && self.run(&moved).conclusion() == RequestsConclusion::Stops
        })
    }

    fn row(&self, request: &Placed) -> SlowRequest {
        let (span, stopped) = self.stops.best_fit(request.span, self.slack);
        let overlapped = self.stops.overlapping(span);
        let main = overlapped.iter().max_by_key(|stop| stop.span.overlap(span));
        SlowRequest {
            span,
            stops: overlapped.len() as u64,
            stopped,
            main_stop: main.map(|stop| stops::name(self.scope, stop.span).to_owned()),
            explained: self.explains(request.span),
            location: request.place.map(|place| self.scope.location(place)),
        }
    }
}

impl Outcome {
    fn conclusion(&self) -> RequestsConclusion {
        let beats_chance = self.explained as f64 >= 2.0 * self.by_chance;
        let (is_most, is_many) = (2 * self.explained >= self.slow, 4 * self.explained >= self.slow);
        // A few very slow requests matter more than their number says.
        let matters =
            10 * self.explained >= self.slow || self.explained_time >= self.time.scaled(0.25);
        match self.slow {
            0 if self.uncovered > 0 => RequestsConclusion::NoCommonTime,
            0 => RequestsConclusion::NoneSlow,
            _ if beats_chance && is_most => RequestsConclusion::Stops,
            _ if beats_chance && matters => RequestsConclusion::SomeStops,
            _ if is_many => RequestsConclusion::LikeChance,
            _ if self.stopped > self.delay.scaled(NOTABLE_PART) => RequestsConclusion::PartlyStops,
            _ => RequestsConclusion::NotStops,
        }
    }
}

/// How many of the requests would be explained at times that have nothing to do with the JVM.
fn chance(requests: &[Span], covered: Span, explains: &dyn Fn(Span) -> bool) -> f64 {
    /// Steps of the golden ratio spread evenly, and fall in with no period of the collector.
    const STEP: f64 = 0.618_033_988_749_895;
    let trials = sampled(requests).flat_map(|request| (0..TRIALS).map(move |_| request.length()));
    let (mut tried, mut explained) = (0.0, 0.0);
    for length in trials {
        tried += 1.0;
        let room = (covered.length() - length).max(Nanos::ZERO);
        let moved = Span::starting(covered.from + room.scaled((tried * STEP).fract()), length);
        explained += f64::from(u8::from(explains(moved)));
    }
    requests.len() as f64 * explained / f64::max(tried, 1.0)
}

fn sampled<T: Copy>(items: &[T]) -> impl Iterator<Item = T> {
    items.iter().copied().step_by(items.len().div_ceil(MOST_SAMPLED).max(1))
}
