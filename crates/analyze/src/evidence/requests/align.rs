//! Picks out the slow requests, and puts them on the JVM's axis.

use pausetrail_model::{
    Axis, Evidence, Moment, Nanos, Place, Request, RequestForm, RequestStamp, Span, StableSort,
    WallTime,
};
use pausetrail_report::{
    Assumptions, Basis, JvmReport, ReportClock, RequestReading, RequestsConclusion, RequestsView,
};

use super::has_timed_stops;
use crate::scope::Scope;
use crate::typed::parse_moment;

/// The view with what is known before any stop is looked at, and the slow requests on the JVM's
/// axis, or else the reason why they cannot be put there.
pub(super) type Aligned = (RequestsView, Result<Vec<Placed>, RequestsConclusion>);

#[derive(Clone, Copy)]
pub(super) struct Placed {
    pub span: Span,
    /// Which end was taken from the input, if that was a guess.
    guessed: Option<RequestStamp>,
    pub place: Option<Place>,
}

impl Placed {
    fn new(
        at: Moment,
        length: Nanos,
        (stamp, basis): (RequestStamp, Basis),
        place: Option<Place>,
    ) -> Self {
        let start = if stamp == RequestStamp::Start { at } else { at - length };
        Self {
            span: Span::starting(start, length),
            guessed: (basis == Basis::Assumed).then_some(stamp),
            place,
        }
    }

    pub fn later_by(self, shift: Nanos) -> Self {
        Self { span: Span::starting(self.span.from + shift, self.span.length()), ..self }
    }

    /// The request if its time marks the other end.
    pub fn flipped(self) -> Self {
        self.later_by(match self.guessed {
            Some(RequestStamp::End) => self.span.length(),
            Some(RequestStamp::Start) => Nanos::ZERO - self.span.length(),
            None => Nanos::ZERO,
        })
    }
}

/// `None` if there are no requests. One that was typed in is asked about alone.
pub(super) fn align(
    evidence: &Evidence,
    focus: Option<(&Scope, &JvmReport)>,
    assumptions: &Assumptions,
) -> Option<Aligned> {
    let log_zone = focus.and_then(|(scope, _)| scope.run.clock.utc_offset_secs).unwrap_or(0);
    let aligner = Aligner { focus, assumptions, log_zone };
    match (&assumptions.request_time, assumptions.request_duration) {
        (Some(time), Some(duration)) => Some(aligner.typed(time, duration)),
        _ => aligner.logged(evidence.requests.iter().flat_map(|log| &log.requests).collect()),
    }
}

struct Aligner<'a, 'run> {
    focus: Option<(&'a Scope<'run>, &'a JvmReport)>,
    assumptions: &'a Assumptions,
    log_zone: i32,
}

impl<'run> Aligner<'_, 'run> {
    fn reading(&self, form: RequestForm) -> RequestReading {
        fn based<T>(given: Option<T>, read: T, stated: bool) -> (T, Basis) {
            given.map_or((read, if stated { Basis::Stated } else { Basis::Assumed }), |it| {
                (it, Basis::Given)
            })
        }
        let given = self.assumptions;
        let zone = match form.zone_stated {
            true => (0, Basis::Stated),
            false => based(given.utc_offset_secs, self.log_zone, false),
        };
        RequestReading {
            stamp: based(given.stamp, form.stamp, form.stamp_stated),
            unit: based(given.unit, form.unit, form.unit_stated),
            utc_offset_secs: zone,
            skew: based(given.skew, Nanos::ZERO, false),
            slow: based(given.slow, Nanos::ZERO, false),
            jvm_start: given.jvm_start,
            whole_seconds: form.whole_seconds,
        }
    }

    /// The JVM in focus with a clock that has dates, or why there is none.
    fn dated(&self) -> Result<(&Scope<'run>, &JvmReport, ReportClock), RequestsConclusion> {
        let (scope, jvm) = self.timed()?;
        let given = self
            .assumptions
            .jvm_start
            .filter(|_| jvm.clock.axis == Axis::Uptime || jvm.clock.zero.is_none());
        let zero = given.or(jvm.clock.zero).ok_or(RequestsConclusion::NeedsJvmStart)?;
        Ok((scope, jvm, ReportClock { zero: Some(zero), ..jvm.clock }))
    }

    fn timed(&self) -> Result<(&Scope<'run>, &JvmReport), RequestsConclusion> {
        self.focus
            .filter(|(scope, _)| has_timed_stops(scope))
            .ok_or(RequestsConclusion::NoTimedStops)
    }

    fn typed(&self, time: &str, duration: Nanos) -> Aligned {
        let is_uptime = !time.contains(':');
        let form = RequestForm {
            unit_stated: true,
            zone_stated: is_uptime,
            whole_seconds: !time.contains(['.', ',']) && !time.ends_with("ms"),
            ..RequestForm::default()
        };
        let mut reading = self.reading(form);
        reading.slow = (duration, Basis::Stated);
        let place = || {
            let (jvm, clock) = match is_uptime {
                true => self.timed().map(|(_, jvm)| (jvm, jvm.clock))?,
                false => self.dated().map(|(_, jvm, clock)| (jvm, clock))?,
            };
            let axis = JvmReport { clock, span: jvm.span, ..JvmReport::default() };
            // To the minute, a time could not single out one stop.
            let at = parse_moment(time, &axis, reading.utc_offset_secs.0)
                .ok()
                .filter(|_| time.matches(':').count() != 1);
            let at = at.ok_or(RequestsConclusion::UnreadTime)? - reading.skew.0;
            Ok(vec![Placed::new(at, duration, reading.stamp, None)])
        };
        (RequestsView { requests: 1, reading, ..RequestsView::default() }, place())
    }

    fn logged(&self, requests: Vec<&Request>) -> Option<Aligned> {
        let mut reading = self.reading(requests.first()?.form);
        let length = |request: &Request| {
            let unit = self.assumptions.unit.unwrap_or(request.form.unit);
            request.duration.scaled(unit.length().0 as f64 / request.form.unit.length().0 as f64)
        };
        let (usual, slow_from) =
            usual_and_slow(requests.iter().map(|it| length(it)).collect(), self.assumptions.slow);
        reading.slow.0 = slow_from;
        let placed = self.dated().map(|(scope, _, clock)| {
            let slow = requests.iter().filter(|request| length(request) >= slow_from);
            let place = |request: &&Request| {
                let RequestReading { stamp, utc_offset_secs, skew, .. } =
                    self.reading(request.form);
                let wall = request.at - Nanos::from_secs(utc_offset_secs.0.into()) - skew.0;
                let at = self.moment(wall, scope, clock);
                Placed::new(at, length(request), stamp, Some(request.place))
            };
            slow.map(place).collect()
        });
        let view = RequestsView {
            requests: requests.len() as u64,
            usual,
            reading,
            ..RequestsView::default()
        };
        Some((view, placed))
    }

    fn moment(&self, mut wall: WallTime, scope: &Scope, clock: ReportClock) -> Moment {
        let zero = clock.zero.unwrap_or(WallTime(0));
        if wall.is_undated() {
            // A time of day falls on the day that puts it nearest to the middle of the evidence.
            let span = scope.span.unwrap_or_default();
            let middle = zero + Nanos(span.middle().0);
            let days = ((middle - wall).secs() / Nanos::DAY.secs()).round() as i64;
            wall = wall + Nanos(Nanos::DAY.0.saturating_mul(days));
        }
        let exact = scope.run.clock.moment(wall).filter(|_| self.assumptions.jvm_start.is_none());
        exact.unwrap_or(Moment::default() + (wall - zero))
    }
}

/// How long a request usually takes, and from what length on one is slow. Where the input holds
/// only slow ones, the usual length is unknown and counts as nothing.
fn usual_and_slow(mut lengths: Vec<Nanos>, given: Option<Nanos>) -> (Nanos, Nanos) {
    const NOTICEABLE: [Nanos; 2] = [Nanos::from_millis(50), Nanos::from_millis(10)];
    const SLOW_ANYWHERE: Nanos = Nanos::from_millis(100);
    lengths.stable_sort();
    let (Some(&quickest), Some(&slowest)) = (lengths.first(), lengths.last()) else {
        return Default::default();
    };
    let median = lengths[(lengths.len() - 1) / 2];
    let standing_out = NOTICEABLE.map(|delay| (median + delay).max(median.scaled(3.0)));
    let slow = given.or(standing_out.into_iter().find(|&slow| slow <= slowest));
    let slow = slow.unwrap_or(if median >= SLOW_ANYWHERE {
        quickest.max(SLOW_ANYWHERE)
    } else {
        standing_out[1]
    });
    (if median < slow { median } else { Nanos::ZERO }, slow)
}
