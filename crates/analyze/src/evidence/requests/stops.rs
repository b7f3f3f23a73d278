//! The times at which the application stood still, for quick questions about overlap.

use pausetrail_model::{Moment, Nanos, Pause, Safepoint, Span, Stall, StallKind};

use crate::metrics::memory_stalls;
use crate::metrics::stops::{merged, single_threads, whole_jvm};
use crate::scope::{Scope, touching};

#[derive(Clone, Copy)]
pub(super) struct Stop {
    pub span: Span,
    /// The stopped time before this stop.
    before: Nanos,
}

/// In order of time, and never overlapping.
pub(super) struct Stops(Vec<Stop>);

impl Stops {
    pub fn all(scope: &Scope) -> Self {
        Self::new(whole_jvm(scope).chain(single_threads(scope)).collect())
    }

    /// A thread that waits for memory is as good as stopped.
    pub fn of_gc(scope: &Scope) -> Self {
        let stalls = memory_stalls(scope).map(Stall::span);
        Self::new(scope.pauses.iter().map(Pause::span).chain(stalls).collect())
    }

    /// The times at which a stop would not show: outside what is `covered`, and in its holes.
    pub fn unseen(scope: &Scope, covered: Span) -> Self {
        const EVER: i64 = i64::MAX / 4;
        let outside = [Span::new(Moment(-EVER), covered.from), Span::new(covered.to, Moment(EVER))];
        let lost = scope.run.losses.iter().filter_map(|loss| loss.span);
        Self::new(scope.run.gaps.iter().copied().chain(lost).chain(outside).collect())
    }

    fn new(spans: Vec<Span>) -> Self {
        let mut total = Nanos::ZERO;
        let stop = |span: Span| {
            let before = total;
            total += span.length();
            Stop { span, before }
        };
        Self(merged(spans).into_iter().map(stop).collect())
    }

    pub fn overlapping(&self, span: Span) -> &[Stop] {
        let stops = &self.0[..self.0.partition_point(|stop| stop.span.from < span.to)];
        &stops[stops.partition_point(|stop| stop.span.to <= span.from)..]
    }

    pub fn stopped(&self, span: Span) -> Nanos {
        match self.overlapping(span) {
            [] => Nanos::ZERO,
            [only] => only.span.overlap(span),
            [first, .., last] => {
                let between = last.before - first.before - first.span.length();
                first.span.overlap(span) + between + last.span.overlap(span)
            }
        }
    }

    /// Where a request that may lie up to `slack` later overlaps stops most, and by how much.
    pub fn best_fit(&self, request: Span, slack: Nanos) -> (Span, Nanos) {
        const MOST_TRIED: usize = 16;
        let reachable = self.overlapping(Span::starting(request.from, slack));
        let aligned = reachable.iter().step_by(reachable.len().div_ceil(MOST_TRIED).max(1));
        let starts = aligned
            .map(|stop| stop.span.from.max(request.from))
            .chain([request.from + slack, request.from]);
        let fits = starts
            .map(|from| Span::starting(from, request.length()))
            .map(|it| (it, self.stopped(it)));
        fits.max_by_key(|&(_, stopped)| stopped).unwrap_or((request, Nanos::ZERO))
    }
}

/// What most of a stop was: a kind of pause, a VM operation or a wait.
pub(super) fn name<'a>(scope: &Scope<'a>, stop: Span) -> &'a str {
    let is_most = |part: Span| part.overlap(stop) > stop.length().scaled(0.5);
    let pause = scope.pauses_in(stop).iter().max_by_key(|pause| pause.duration);
    let safepoints = touching(scope.safepoints, Some(stop), Safepoint::span);
    let stall = touching(scope.stalls, Some(stop), Stall::span).first();
    match (pause, safepoints.iter().max_by_key(|it| it.total), stall) {
        (Some(pause), ..) if is_most(pause.span()) => pause.kind.label(),
        (_, Some(it), _) if is_most(it.span()) && it.waiting > Some(it.working()) => {
            "time to safepoint"
        }
        (_, Some(it), _) if is_most(it.span()) => it.operation.as_deref().unwrap_or("safepoint"),
        (.., Some(Stall { kind: StallKind::Allocation | StallKind::Relocation, .. })) => {
            "Allocation Stall"
        }
        (Some(pause), ..) => pause.kind.label(),
        _ => "safepoint",
    }
}
