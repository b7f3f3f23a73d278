//! All that a check may look at: one run in the chosen window, and what was measured of it.

use std::cell::{Cell, OnceCell};
use std::num::NonZeroU32;
use std::ops::Deref;

use pausetrail_model::{
    Bytes, Cause, Collector, Evidence, EvidenceKind, Jvm, Moment, Nanos, Oom, OomKind, Pause,
    Place, Safepoint, Share, SignalKind, Span,
};
use pausetrail_report::{
    CounterWindow, Finding, FindingId, JvmReport, Location, OperationClass, Severity, Trigger,
};

use super::impact::{Occurrence, warning_if};
use super::registry;
use super::rule::Detection;
use crate::chains::Climb;
use crate::evidence;
use crate::metrics::{Basis, HeapLimit, LivePoint, enlarged_heap};
use crate::scope::{Scope, location};
use crate::thresholds::*;
use crate::vocabulary::operation_class;

/// Stamps are rounded to the millisecond, and a stop's line is written a little after its pause's.
const STAMP_SLACK: Nanos = Nanos::from_millis(3);

pub(super) struct Context<'s, 'a> {
    scope: &'s Scope<'a>,
    pub report: &'s JvmReport,
    pub jvm: &'a Jvm,
    pub period: Period<'a>,
    counted_incident: OnceCell<Option<(Span, CounterWindow)>>,
    /// The result of each check, by id. A check runs when it is first asked for.
    checks: Vec<Check>,
}

#[derive(Default)]
struct Check {
    started: Cell<bool>,
    result: OnceCell<Option<Finding>>,
}

/// What events are weighed against.
#[derive(Clone, Copy)]
pub(super) struct Period<'a> {
    evidence: &'a Evidence,
    observed: Option<Nanos>,
    /// The stretch over which shares of time are taken. `None` where events have no times.
    pub window: Option<Nanos>,
}

impl Period<'_> {
    /// Whether `count` events in the observed time come less often than one in `interval`.
    pub fn is_rarer_than(&self, count: u64, interval: Nanos) -> bool {
        self.observed.is_some_and(|observed| observed >= interval.scaled(count as f64))
    }

    /// Each of the places once, in the order given.
    pub fn locate(&self, places: &[Place]) -> Vec<Location> {
        let is_first = |&(index, place): &(usize, &Place)| !places[..index].contains(place);
        let distinct = places.iter().enumerate().filter(is_first);
        distinct.map(|(_, &place)| location(self.evidence, place)).collect()
    }
}

impl<'a> Deref for Context<'_, 'a> {
    type Target = Scope<'a>;

    fn deref(&self) -> &Self::Target {
        self.scope
    }
}

impl<'s, 'a> Context<'s, 'a> {
    pub fn new(scope: &'s Scope<'a>, report: &'s JvmReport) -> Self {
        let length = scope.span.filter(|_| scope.is_timed()).map(Span::length);
        let period = Period {
            evidence: scope.evidence,
            observed: report.metrics.observed,
            window: length.map(|length| length.clamp(SHORTEST_WINDOW, BUSY_WINDOW)),
        };
        Self {
            scope,
            report,
            jvm: &scope.run.jvm,
            period,
            counted_incident: OnceCell::new(),
            checks: FindingId::ALL.iter().map(|_| Check::default()).collect(),
        }
    }

    pub fn uses(&self, collector: Collector) -> bool {
        self.jvm.collector == Some(collector)
    }

    pub fn locate(&self, places: &[Place]) -> Vec<Location> {
        self.period.locate(places)
    }

    /// An undated finding that cites these places.
    pub fn detection<F>(&self, severity: Severity, facts: F, cited: &[Place]) -> Detection<F> {
        Detection::undated(severity, facts, self.locate(cited))
    }

    /// The signals that `wanted` picks, as events that cost no time.
    pub fn signalled(&self, wanted: fn(&SignalKind) -> bool) -> Vec<Occurrence> {
        let signals = self.signals.iter().filter(|signal| wanted(&signal.kind));
        signals.map(|signal| self.instant(signal.at, signal.place)).collect()
    }

    /// An event that has no time of its own is taken to end the evidence.
    fn instant(&self, at: Option<Moment>, place: Place) -> Occurrence {
        Occurrence::instant(at.or(self.span.map(|span| span.to)).unwrap_or_default(), place)
    }

    /// What another check finds. Two checks may not ask for each other.
    pub fn finding(&self, id: FindingId) -> Option<&Finding> {
        let Check { started, result } = self.checks.get(id as usize)?;
        if !started.replace(true) {
            let found = registry::check(id, self);
            return result.get_or_init(|| found).as_ref();
        }
        debug_assert!(result.get().is_some(), "the check for {id} depends on itself");
        result.get()?.as_ref()
    }

    /// Whether another check finds this, as more than a note.
    pub fn has_problem(&self, id: FindingId) -> bool {
        self.finding(id).is_some_and(|finding| finding.severity > Severity::Note)
    }

    /// Whether `at` is in or near the worst stretch of another finding.
    pub fn is_during(&self, id: FindingId, at: Moment) -> bool {
        let span = self.finding(id).and_then(|finding| finding.span);
        span.is_some_and(|it| Span::new(it.from - INCIDENT_GAP, it.to + INCIDENT_GAP).contains(at))
    }

    /// Whether a pause belongs to an exhausted heap, which is a finding of its own.
    pub fn is_part_of_exhaustion(&self, pause: &Pause) -> bool {
        let left_full = || pause.is_full() && self.is_heap_full_after(pause) == Some(true);
        self.is_during(FindingId::HeapExhaustion, pause.start)
            || (self.has_problem(FindingId::HeapExhaustion) && left_full())
    }

    pub fn is_heap_full_after(&self, pause: &Pause) -> Option<bool> {
        self.limit().is_full_after(pause.heap?)
    }

    /// Whether someone is known to have set a flag.
    pub fn was_chosen(&self, flag: &str) -> bool {
        self.jvm.flags.get(flag).is_some_and(|flag| flag.set_by_user == Some(true))
    }

    /// Where the sizes of the heap and the container are stated, or else the top of the log.
    pub fn settings(&self) -> Vec<Location> {
        let heap = self.jvm.flags.get("MaxHeapSize").map(|flag| flag.place);
        let container = self.jvm.container.as_ref().map(|container| container.place);
        let line = NonZeroU32::new(self.run.has(EvidenceKind::GcLog).into());
        let top = self.run.sources.first().map(|&source| Place { source, line });
        let places: Vec<_> =
            [heap, container, self.jvm.memory_place].into_iter().flatten().collect();
        self.locate(if places.is_empty() { top.as_slice() } else { &places })
    }

    pub fn threw(&self, kinds: &[OomKind]) -> bool {
        self.ooms.iter().any(|oom| kinds.contains(&oom.kind))
    }

    pub fn ran_out_of_heap(&self) -> bool {
        self.threw(&[OomKind::Heap, OomKind::GcOverhead])
    }

    pub fn ran_out_of_metaspace(&self) -> bool {
        self.threw(&[OomKind::Metaspace, OomKind::ClassSpace])
    }

    /// Whether this is a Full GC that only a heap still short of its size made necessary.
    pub fn enlarged_heap(&self, pause: &Pause) -> bool {
        self.report.metrics.peak_capacity.is_some_and(|peak| enlarged_heap(self, pause, peak))
    }

    pub fn climbs_from(&self, trigger: Trigger) -> impl Iterator<Item = &Climb<'a>> {
        self.climbs().iter().filter(move |climb| climb.trigger == trigger)
    }

    fn limit(&self) -> HeapLimit {
        HeapLimit(self.jvm.max_heap.or(self.report.metrics.peak_capacity))
    }

    pub fn ceiling(&self, capacity: Option<Bytes>) -> Option<Bytes> {
        self.limit().ceiling(capacity)
    }

    /// Whether the committed heap was at some time much larger than this `capacity`.
    pub fn has_grown_since(&self, capacity: Option<Bytes>) -> bool {
        let peak = HeapLimit(self.report.metrics.peak_capacity);
        capacity.is_some() && peak.ceiling(capacity) != capacity
    }

    pub fn fullness(&self, point: &LivePoint) -> Option<Share> {
        self.limit().fullness(point)
    }

    /// The live set where it is known well enough to be set against the size of the heap.
    pub fn reliable_live_set(&self) -> impl DoubleEndedIterator<Item = &LivePoint> {
        let sound = |point: &&LivePoint| !matches!(point.basis, Basis::Warmup | Basis::EndOfCycle);
        self.live_set().iter().filter(sound)
    }

    /// Where the heap was seen to be too small for what it had to hold.
    pub fn shortage(&self) -> Option<Place> {
        let of_heap = |oom: &&&Oom| matches!(oom.kind, OomKind::Heap | OomKind::GcOverhead);
        let full = self.reliable_live_set().find(|point| self.fullness(point) >= Some(FULL_HEAP));
        full.map(|point| point.place).or(self.ooms.iter().find(of_heap).map(|oom| oom.place))
    }

    /// The class of a stop. Where the log names no operation, one that holds a pause is GC's.
    pub fn known_class(&self, stop: &Safepoint) -> Option<OperationClass> {
        if let Some(operation) = &stop.operation {
            return Some(operation_class(operation));
        }
        let can_tell = self.is_timed() && !self.pauses.is_empty() && !self.crosses_gap(stop.span());
        let class =
            if self.holds_pause(stop) { OperationClass::Gc } else { OperationClass::Unknown };
        can_tell.then_some(class)
    }

    pub fn holds_pause(&self, stop: &Safepoint) -> bool {
        let around = Span::new(stop.start - STAMP_SLACK, stop.span().to + STAMP_SLACK);
        let fits = |pause: &Pause| pause.duration <= stop.total + STAMP_SLACK;
        self.is_timed() && self.pauses_in(around).iter().any(fits)
    }

    /// What counters added between two readings, where no log shows the single collections.
    pub fn counters(&self) -> Option<&CounterWindow> {
        let whole = self
            .report
            .evidence
            .counters
            .iter()
            .find(|it| it.readings >= 2 && !self.report.is_logged())?;
        Some(self.counted_incident().map_or(whole, |(_, window)| window))
    }

    fn counted_incident(&self) -> Option<&(Span, CounterWindow)> {
        self.counted_incident.get_or_init(|| evidence::counted_incident(self.scope)).as_ref()
    }

    /// How many collections the counters put down to the causes that `wanted` picks, if any.
    pub fn counted_cause(&self, wanted: fn(&Cause) -> bool) -> Option<u64> {
        let causes = self.counters()?.causes.iter();
        let named = causes.filter(|row| wanted(&Cause::from_name(&row.cause)));
        Some(named.map(|row| row.count).sum()).filter(|&count| count > 0)
    }

    /// A finding for requested collections that only counters show, which cannot time them.
    pub fn requested_in_counters<F>(
        &self,
        wanted: fn(&Cause) -> bool,
        facts: F,
    ) -> Option<Detection<F>> {
        let count = self.counted_cause(wanted)?;
        let counters = self.counters()?;
        let costly = count >= RECURRING && counters.paused_share() >= Some(COSTLY_SHARE);
        self.counted(warning_if(costly), facts, count, None)
    }

    /// A finding about events that counters show, dated by the stretch that the readings cover.
    pub fn counted<F>(
        &self,
        severity: Severity,
        facts: F,
        count: u64,
        lost: Option<Nanos>,
    ) -> Option<Detection<F>> {
        let span = self.counted_incident().map(|it| it.0).or(self.span.filter(|_| self.is_timed()));
        let evidence = vec![self.counters()?.location.clone()];
        let mut found = Detection::undated(severity, facts, evidence).during(span).counting(count);
        found.extent.lost = lost;
        Some(found)
    }
}
