//! Slow requests against the stops of one JVM, and against chance.

mod align;
mod stops;
mod waits;

use pausetrail_model::{Evidence, EvidenceKind, Nanos, RequestStamp, Span, StableSort};
use pausetrail_report::{
    Assumptions, Basis, JvmReport, RequestsConclusion, RequestsView, SlowRequest,
};

use self::align::{Aligned, Placed};
use self::stops::Stops;
use crate::scope::Scope;
use crate::sections::largest;

const MOST_ROWS: usize = 50;
/// Chance, and other clocks, are tried on this many of the slow requests at most.
const MOST_SAMPLED: usize = 200;
/// Each sampled request is tried at this many evenly spread times.
const TRIALS: u32 = 64;

/// The view, and the spans of the slow requests for the timeline.
pub(crate) fn requests(
    evidence: &Evidence,
    focus: Option<(&Scope, &JvmReport)>,
    assumptions: &Assumptions,
) -> (Option<RequestsView>, Vec<Span>) {
    let Some(Aligned { mut view, slow }) = align::align(evidence, focus, assumptions) else {
        return (None, Vec::new());
    };
    let (Some(mut slow), Some((scope, _))) = (slow, focus) else { return (Some(view), Vec::new()) };
    let Some(covered) = scope.span else { return (Some(view), Vec::new()) };
    let (all, gc) = Stops::of(scope);
    let slack = Nanos::from_secs(view.reading.whole_seconds.into());
    let test = Test { scope, covered, stops: &all, usual: view.usual, slack };

    // Logs rarely say which end of a request they stamp. If only the other end fits, it is that.
    let flipped: Vec<Placed> = slow.iter().map(|request| request.flipped()).collect();
    if view.reading.stamp.1 == Basis::Assumed && test.fits_far_better(&flipped, &slow) {
        let was_end = view.reading.stamp.0 == RequestStamp::End;
        view.reading.stamp.0 = if was_end { RequestStamp::Start } else { RequestStamp::End };
        slow = flipped;
    }
    slow.retain(|it| scope.window.is_none_or(|window| window.intersection(it.span).is_some()));
    let outcome = test.run(&slow);
    view.conclusion = outcome.conclusion();
    if matches!(view.conclusion, RequestsConclusion::NotStops | RequestsConclusion::NoCommonTime) {
        view.better_shift = test.better_shift(&slow, outcome.slow);
        view.conclusion =
            view.better_shift.map_or(view.conclusion, |_| RequestsConclusion::DoubtfulClock);
    }

    slow.retain(|request| test.covers(request.span));
    let by_gc = Test { stops: &gc, ..test };
    let count =
        |wanted: &dyn Fn(Span) -> bool| slow.iter().filter(|it| wanted(it.span)).count() as u64;
    let unexplained: Vec<Span> =
        slow.iter().map(|it| it.span).filter(|&it| !test.explains(it)).collect();
    let view = RequestsView {
        waits: waits::explain(scope, &unexplained, view.usual, slack),
        slow: outcome.slow,
        uncovered: outcome.uncovered,
        overlapping: count(&|span| all.best_fit(span, slack).1 > Nanos::ZERO),
        explained: outcome.explained,
        explained_by_gc: count(&|span| by_gc.explains(span)),
        explained_by_chance: outcome.by_chance,
        sees_safepoints: !scope.run.safepoints.is_empty(),
        rows: largest(&slow, MOST_ROWS, |it| it.span.length().0)
            .into_iter()
            .map(|it| test.row(it))
            .collect(),
        ..view
    };
    let mut spans: Vec<Span> = slow.iter().map(|request| request.span).collect();
    spans.stable_sort_by_key(|span| span.from);
    (Some(view), spans)
}

fn has_timed_stops(scope: &Scope) -> bool {
    let layers = [EvidenceKind::GcLog, EvidenceKind::SafepointLog, EvidenceKind::Jfr];
    scope.is_timed() && layers.into_iter().any(|layer| scope.run.has(layer))
}

#[derive(Clone, Copy)]
struct Test<'a, 'run> {
    scope: &'a Scope<'run>,
    covered: Span,
    stops: &'a Stops<'run>,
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
}

impl Test<'_, '_> {
    fn covers(&self, request: Span) -> bool {
        let widest = Span::new(request.from, request.to + self.slack);
        self.covered.intersection(widest).is_some() && !self.scope.crosses_gap(request)
    }

    fn explains(&self, request: Span) -> bool {
        let (stopped, delay) =
            (self.stops.best_fit(request, self.slack).1, request.length() - self.usual);
        stopped > Nanos::ZERO && stopped + stopped >= delay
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
        }
    }

    fn fits_far_better(&self, other: &[Placed], requests: &[Placed]) -> bool {
        let (other, usual) = (self.run(other), self.run(requests));
        other.conclusion() == RequestsConclusion::Stops && other.explained > 2 * usual.explained
    }

    /// A change of zone, or a small skew, under which stops would explain the requests.
    fn better_shift(&self, requests: &[Placed], covered: u64) -> Option<Nanos> {
        // Among so many tries, one or two requests would fit somewhere by luck.
        const FEWEST: usize = 3;
        let skews = (1..=20).map(|step| Nanos::from_millis(250 * step));
        let zones = (1..=28).map(|step| Nanos::from_secs(1_800 * step));
        let sample: Vec<Placed> = sampled(requests).collect();
        let mut shifts = skews.chain(zones).flat_map(|shift| [shift, Nanos::ZERO - shift]);
        shifts.find(|&shift| {
            let moved: Vec<Placed> = sample.iter().map(|request| request.later_by(shift)).collect();
            let explained =
                moved.iter().filter(|it| self.covers(it.span) && self.explains(it.span)).count();
            let enough = explained >= FEWEST || (covered == 0 && explained == moved.len());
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
            main_stop: main.map(|stop| stop.name.to_owned()),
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
