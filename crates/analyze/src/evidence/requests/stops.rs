//! The times at which the application stood still, for quick questions about overlap.

use pausetrail_model::{Nanos, Span, StableSort};

use crate::metrics::memory_stalls;
use crate::scope::Scope;

#[derive(Clone, Copy)]
pub(super) struct Stop<'a> {
    pub span: Span,
    pub name: &'a str,
    /// The stopped time before this stop.
    before: Nanos,
}

/// In order of time, and never overlapping.
pub(super) struct Stops<'a>(Vec<Stop<'a>>);

impl<'a> Stops<'a> {
    /// All stops, and those of GC alone. A thread that waits for memory is as good as stopped.
    pub fn of(scope: &Scope<'a>) -> (Self, Self) {
        let pauses = scope.pauses.iter().map(|pause| (pause.span(), pause.kind.label()));
        let stalls = memory_stalls(scope).map(|stall| (stall.span(), "Allocation Stall"));
        let gc = pauses.chain(stalls).collect::<Vec<_>>();
        let others = scope.safepoints.iter().map(|stop| {
            let mostly_waiting = stop.waiting.is_some_and(|waiting| waiting > stop.working());
            let operation = stop.operation.as_deref().unwrap_or("safepoint");
            (stop.span(), if mostly_waiting { "time to safepoint" } else { operation })
        });
        (Self::new(gc.iter().copied().chain(others).collect()), Self::new(gc))
    }

    fn new(mut spans: Vec<(Span, &'a str)>) -> Self {
        spans.stable_sort_by_key(|(span, _)| span.from);
        let mut stops: Vec<Stop> = Vec::new();
        for (span, name) in spans {
            match stops.last_mut() {
                Some(last) if span.from < last.span.to => {
                    let merged = last.span.union(span);
                    // A pause names its safepoint, if it is most of it.
                    if span.length() + span.length() > merged.length() {
                        last.name = name;
                    }
                    last.span = merged;
                }
                last => {
                    let before = last.map_or(Nanos::ZERO, |last| last.before + last.span.length());
                    stops.push(Stop { span, name, before });
                }
            }
        }
        Self(stops)
    }

    pub fn overlapping(&self, span: Span) -> &[Stop<'a>] {
        let stops = &self.0[..self.0.partition_point(|stop| stop.span.from < span.to)];
        &stops[stops.partition_point(|stop| stop.span.to <= span.from)..]
    }

    fn stopped(&self, span: Span) -> Nanos {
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
