//! The events of one run in the chosen window, and the plain questions that can be asked of them.

use std::cell::OnceCell;

use pausetrail_model::{
    Axis, Collector, Cycle, Evidence, Loss, LossKind, Moment, Nanos, Oom, Pause, PauseKind, Place,
    Run, Safepoint, Signal, Span, Stall, TlabTotals,
};
use pausetrail_report::{CauseClass, Location, OperationClass};

use crate::thresholds::STARTUP;
use crate::vocabulary::{operation_class, pause_class};

/// Between gaps, fewer pauses than this are what a filter left over, and no basis for a rate.
const FEWEST_PAUSES_BETWEEN_GAPS: usize = 5;

pub(crate) struct Excerpt<'a> {
    pub evidence: &'a Evidence,
    /// The whole run, whatever the window.
    pub run: &'a Run,
    pub window: Option<Span>,
    /// The part of the run inside the window.
    pub span: Option<Span>,
    pub pauses: &'a [Pause],
    pub cycles: &'a [Cycle],
    pub stalls: &'a [Stall],
    pub safepoints: &'a [Safepoint],
    pub tlabs: &'a [TlabTotals],
    pub ooms: Vec<&'a Oom>,
    pub signals: Vec<&'a Signal>,
    /// Positions in `pauses`. Many rules look for a rare kind among millions of young collections.
    by_kind: OnceCell<[Vec<u32>; PauseKind::ALL.len()]>,
}

impl<'a> Excerpt<'a> {
    pub fn new(evidence: &'a Evidence, run: &'a Run, window: Option<Span>) -> Self {
        let undated = window.and_then(|_| moment_of_undated_events(run));
        let holds = |at: Option<Moment>| match (window, at.or(undated)) {
            (Some(window), Some(at)) => window.contains(at),
            _ => true,
        };
        Self {
            evidence,
            run,
            window,
            span: window.map_or(run.span, |window| run.span?.intersection(window)),
            pauses: touching(&run.pauses, window, Pause::span),
            cycles: touching(&run.cycles, window, Cycle::span),
            stalls: touching(&run.stalls, window, Stall::span),
            safepoints: touching(&run.safepoints, window, Safepoint::span),
            tlabs: touching(&run.tlabs, window, |tlab| Span::new(tlab.at, tlab.at)),
            ooms: run.ooms.iter().filter(|oom| holds(oom.at)).collect(),
            signals: run.signals.iter().filter(|signal| holds(signal.at)).collect(),
            by_kind: OnceCell::new(),
        }
    }

    pub fn collector(&self) -> Option<Collector> {
        self.run.jvm.collector
    }

    pub fn is_timed(&self) -> bool {
        self.run.clock.is_timed()
    }

    pub fn location(&self, place: Place) -> Location {
        location(self.evidence, place)
    }

    /// How long the JVM is known to have been running by then.
    pub fn age_at(&self, at: Moment) -> Nanos {
        match self.run.clock.axis {
            Axis::Order => Nanos::ZERO,
            Axis::Uptime => at - Moment::default(),
            Axis::Elapsed => at - self.run.span.map_or(at, |span| span.from),
        }
    }

    /// Whether `at` is known to be in the JVM's first minutes, or cannot be told from them.
    pub fn may_be_starting(&self, at: Moment) -> bool {
        self.age_at(at) < STARTUP
    }

    /// The cycles that state a cause. Under the other collectors, the pause that starts one does.
    pub fn cycles_with_causes(&self) -> &'a [Cycle] {
        match self.collector() {
            Some(Collector::Zgc | Collector::Shenandoah) => self.cycles,
            _ => &[],
        }
    }

    /// Whether collections are missing from the input somewhere inside `span`.
    pub fn crosses_gap(&self, span: Span) -> bool {
        let gaps = &self.run.gaps;
        let next = gaps.partition_point(|gap| gap.to <= span.from);
        gaps.get(next).is_some_and(|gap| gap.from < span.to)
    }

    /// The unbroken stretches over which a rate or a share of time may be computed.
    pub fn stretches(&self) -> Vec<Span> {
        let Some(span) = self.span.filter(|_| self.is_timed()) else { return Vec::new() };
        if !self.crosses_gap(span) {
            return vec![span];
        }
        let gaps = self.run.gaps.iter().filter_map(|gap| gap.intersection(span));
        let starts = std::iter::once(span.from).chain(gaps.clone().map(|gap| gap.to));
        let ends = gaps.map(|gap| gap.from).chain([span.to]);
        let stretches = starts.zip(ends).filter(|(from, to)| from < to);
        stretches
            .map(|(from, to)| Span { from, to })
            .filter(|&stretch| self.pauses_in(stretch).len() >= FEWEST_PAUSES_BETWEEN_GAPS)
            .collect()
    }

    /// The time that the stretches cover, if any.
    pub fn observed(&self) -> Option<Nanos> {
        let observed: Nanos = self.stretches().into_iter().map(Span::length).sum();
        (observed > Nanos::ZERO).then_some(observed)
    }

    pub fn pauses_of(&self, kind: PauseKind) -> impl DoubleEndedIterator<Item = &'a Pause> + Clone {
        let pauses = self.pauses;
        let by_kind = self.by_kind.get_or_init(|| {
            let mut by_kind = PauseKind::ALL.map(|_| Vec::new());
            (0..).zip(pauses).for_each(|(at, pause)| by_kind[pause.kind as usize].push(at));
            by_kind
        });
        by_kind[kind as usize].iter().map(move |&at| &pauses[at as usize])
    }

    pub fn full_gcs(&self) -> impl DoubleEndedIterator<Item = &'a Pause> + Clone {
        self.pauses_of(PauseKind::Full)
    }

    pub fn pauses_in(&self, span: Span) -> &'a [Pause] {
        touching(self.pauses, Some(span), Pause::span)
    }

    /// JDK 8 names no operation, but a stop that holds a pause was for GC.
    pub fn class_of(&self, stop: &Safepoint) -> OperationClass {
        let holds = |pause| self.safepoint_around(pause).is_some_and(|it| std::ptr::eq(it, stop));
        match &stop.operation {
            Some(operation) => operation_class(operation),
            None if self.pauses_in(stop.span()).iter().any(holds) => OperationClass::Gc,
            None => OperationClass::Unknown,
        }
    }

    /// The safepoint that a pause ran in. Stamps are rounded, so it is found by the pause's middle.
    pub fn safepoint_around(&self, pause: &Pause) -> Option<&'a Safepoint> {
        let middle = pause.start + pause.duration.scaled(0.5);
        let started = self.safepoints.partition_point(|stop| stop.start <= middle);
        let stop = self.safepoints[..started].last().filter(|_| self.is_timed())?;
        (stop.span().contains(middle) && stop.total >= pause.duration).then_some(stop)
    }
}

pub(crate) fn location(evidence: &Evidence, place: Place) -> Location {
    let file = evidence.source_name(place.source).to_owned();
    Location { file, line: place.line.map(Into::into) }
}

/// The events that start in the window, and those under way when it opens.
pub(crate) fn touching<T>(events: &[T], window: Option<Span>, span: fn(&T) -> Span) -> &[T] {
    let Some(window) = window else { return events };
    let events = &events[..events.partition_point(|event| span(event).from <= window.to)];
    let before = &events[..events.partition_point(|event| span(event).from < window.from)];
    let under_way = before.iter().rev().take_while(|event| span(event).to > window.from).count();
    &events[before.len() - under_way..]
}

/// A stack trace has no time. It belongs with the last Full GC forced by pressure, or at the end.
fn moment_of_undated_events(run: &Run) -> Option<Moment> {
    let forced = |pause: &&Pause| {
        pause.is_full() && pause_class(pause, run.jvm.collector) == CauseClass::ResourcePressure
    };
    run.pauses.iter().rfind(forced).map(|pause| pause.start).or(run.span.map(|span| span.to))
}

/// The losses that touch the window, or may.
pub(crate) fn losses<'a>(excerpt: &Excerpt<'a>) -> impl Iterator<Item = &'a Loss> {
    excerpt.run.losses.iter().filter(|loss| match (excerpt.window, loss.span, loss.kind) {
        (None, ..) | (_, _, LossKind::OutOfOrder | LossKind::MixedJvms) => true,
        // It may have begun after the last whole event, where a window to the end stops.
        (Some(window), Some(span), LossKind::EndsInPause { .. }) => {
            span.from <= window.to || excerpt.run.span.is_none_or(|all| all.to <= window.to)
        }
        (Some(window), Some(span), _) => window.intersection(span).is_some(),
        (Some(_), None, _) => may_lie_in_window(excerpt, loss.place),
    })
}

/// A line with no time lies outside the window if a pause outside it stands between them.
pub(crate) fn may_lie_in_window(excerpt: &Excerpt, place: Place) -> bool {
    let Some(window) = excerpt.window else { return true };
    let pauses = &excerpt.run.pauses;
    let before = pauses[..pauses.partition_point(|it| it.start < window.from)].last();
    let after = pauses.get(pauses.partition_point(|it| it.start <= window.to));
    let is_earlier = before.is_some_and(|it| it.place.source == place.source && place < it.place);
    let is_later = after.is_some_and(|it| it.place.source == place.source && place > it.place);
    !is_earlier && !is_later
}
