//! What a set of events cost, when it was worst, and how severe that is.

use pausetrail_model::{Moment, Nanos, Pause, Place, Safepoint, Share, Span, StallKind};
use pausetrail_report::Severity;

use super::context::{Context, Period};
use super::pauses::is_collection;
use super::rule::{Detection, Extent};
use crate::chains::Climb;
use crate::thresholds::*;

/// One event that a finding counts.
#[derive(Clone, Copy)]
pub(super) struct Occurrence {
    pub span: Span,
    /// The time that it adds to the total, which may be only a part of its span.
    pub cost: Nanos,
    pub place: Place,
}

impl Occurrence {
    pub fn whole(span: Span, place: Place) -> Self {
        Self { span, cost: span.length(), place }
    }

    pub fn lasting(start: Moment, length: Nanos, place: Place) -> Self {
        Self::whole(Span::starting(start, length), place)
    }

    /// The part of a stop after every thread had arrived.
    pub fn working(stop: &Safepoint) -> Self {
        Self::lasting(stop.span().to - stop.working(), stop.working(), stop.place)
    }

    pub fn instant(at: Moment, place: Place) -> Self {
        Self::lasting(at, Nanos::ZERO, place)
    }
}

impl From<&Pause> for Occurrence {
    fn from(pause: &Pause) -> Self {
        Self::whole(pause.span(), pause.place)
    }
}

impl From<&Safepoint> for Occurrence {
    fn from(stop: &Safepoint) -> Self {
        Self::whole(stop.span(), stop.place)
    }
}

impl From<&Climb<'_>> for Occurrence {
    fn from(climb: &Climb) -> Self {
        Self::lasting(climb.span().from, climb.paused(), climb.top().place)
    }
}

/// The most that any one window of time holds.
#[derive(Clone, Copy, Default)]
pub(super) struct Peak {
    pub count: u64,
    pub per_second: f64,
    pub share: Share,
}

/// Some events, at least one, in order of time.
pub(super) struct Impact<'a> {
    period: Period<'a>,
    occurrences: Vec<Occurrence>,
    pub count: u64,
    pub lost: Nanos,
    pub longest: Nanos,
}

impl<'a> Impact<'a> {
    pub fn of(
        context: &Context<'_, 'a>,
        occurrences: impl Iterator<Item = impl Into<Occurrence>>,
    ) -> Option<Self> {
        Self::new(context, occurrences.map(Into::into).collect())
    }

    pub fn of_pauses(context: &Context<'_, 'a>, wanted: fn(&Pause) -> bool) -> Option<Self> {
        Self::of(context, context.pauses.iter().filter(|pause| wanted(pause)))
    }

    /// The waits of several threads overlap, and time in which any waited counts once.
    pub fn of_stalls(context: &Context<'_, 'a>, kind: StallKind) -> Option<Self> {
        let mut counted_until = Moment(i64::MIN);
        let stalls = context.stalls.iter().filter(|stall| stall.kind == kind).map(|stall| {
            let span = stall.span();
            let from = if context.is_timed() { counted_until.max(span.from) } else { span.from };
            counted_until = counted_until.max(span.to);
            Occurrence { span, cost: (span.to - from).max(Nanos::ZERO), place: stall.place }
        });
        Self::of(context, stalls)
    }

    pub fn new(context: &Context<'_, 'a>, occurrences: Vec<Occurrence>) -> Option<Self> {
        let longest = occurrences.iter().map(|occurrence| occurrence.span.length()).max()?;
        Some(Self {
            period: context.period,
            count: occurrences.len() as u64,
            lost: cost(&occurrences),
            longest,
            occurrences,
        })
    }

    /// The severity of events that are harmless in themselves.
    pub fn harm(&self) -> Severity {
        let share = if self.count >= RECURRING { self.peak().share } else { Share(0.0) };
        if self.longest >= OUTAGE_STOP || share >= CRIPPLING_SHARE {
            Severity::Critical
        } else if self.longest >= LONG_STOP || share >= COSTLY_SHARE || self.keeps_hurting() {
            Severity::Warning
        } else {
            Severity::Note
        }
    }

    /// The severity of events that should not happen at all: a warning unless short and rare.
    pub fn failure(&self) -> Severity {
        self.harm_or_warning_if(!self.is_rare() || self.longest >= NOTICEABLE_STOP)
    }

    /// The severity of collections that someone asked for, of which `full_gcs` were Full GCs.
    pub fn needless(&self, full_gcs: u64) -> Severity {
        self.harm_or_warning_if(full_gcs >= RECURRING && self.peak().share >= NEEDLESS_SHARE)
    }

    pub fn harm_or_warning_if(&self, warn: bool) -> Severity {
        self.harm().max(warning_if(warn))
    }

    fn keeps_hurting(&self) -> bool {
        let noticeable = self
            .occurrences
            .iter()
            .filter(|occurrence| occurrence.span.length() >= NOTICEABLE_STOP);
        let count = noticeable.count() as u64;
        count >= RECURRING && !self.period.is_rarer_than(count, RARE_INTERVAL.scaled(2.0))
    }

    pub fn is_rare(&self) -> bool {
        self.period.is_rarer_than(self.count, RARE_INTERVAL)
            && self.incidents().all(|incident| (incident.len() as u64) < RECURRING)
    }

    /// Whether the worst incident has events in quick succession.
    pub fn is_frequent(&self) -> bool {
        let incident = self.incident();
        let count = incident.len() as u64;
        count >= RECURRING && span(incident).length() <= FREQUENT_INTERVAL.scaled(count as f64)
    }

    /// Missing lines can only lower these figures. They are zero where events have no times.
    pub fn peak(&self) -> Peak {
        let Some(window) = self.period.window else { return Peak::default() };
        let (mut first, mut lost) = (0, Nanos::ZERO);
        let (mut most, mut most_lost) = (0, Nanos::ZERO);
        for (index, occurrence) in self.occurrences.iter().enumerate() {
            lost += occurrence.cost;
            while first < index && occurrence.span.to - self.occurrences[first].span.from > window {
                lost = lost - self.occurrences[first].cost;
                first += 1;
            }
            most = most.max(index + 1 - first);
            most_lost = most_lost.max(lost);
        }
        Peak {
            count: most as u64,
            per_second: most as f64 / window.secs(),
            share: most_lost.min(window).share_of(window).unwrap_or_default(),
        }
    }

    /// The runs of events with no long quiet between them.
    fn incidents(&self) -> impl Iterator<Item = &[Occurrence]> {
        let timed = self.period.window.is_some();
        self.occurrences.chunk_by(move |a, b| !timed || b.span.from - a.span.to <= INCIDENT_GAP)
    }

    /// The incident that cost most.
    fn incident(&self) -> &[Occurrence] {
        self.incidents()
            .max_by_key(|occurrences| (cost(occurrences), occurrences.len()))
            .unwrap_or_default()
    }

    pub fn incident_span(&self) -> Span {
        span(self.incident())
    }

    /// The share of all collections that these are: around the worst incident if they come
    /// in quick succession there, and otherwise in the whole input.
    pub fn share_of_collections(&self, context: &Context) -> Option<Share> {
        let Span { from, to } = self.incident_span();
        let (occurrences, around) = match self.is_frequent() {
            true => (
                self.incident(),
                context.pauses_in(Span::new(from - BUSY_WINDOW, to + BUSY_WINDOW)),
            ),
            false => (&self.occurrences[..], context.pauses),
        };
        let collections = around.iter().filter(|pause| is_collection(pause)).count();
        Share::of_counts(occurrences.len().min(collections), collections)
    }

    /// A finding about these events. It cites the worst one, and both ends of the worst incident.
    pub fn finding<F>(&self, severity: Severity, facts: F) -> Detection<F> {
        let (extent, places) = self.summary();
        Detection { severity, facts, extent, evidence: self.period.locate(&places) }
    }

    fn summary(&self) -> (Extent, Vec<Place>) {
        let incident = self.incident();
        let worst = self.occurrences.iter().rev().max_by_key(|occurrence| occurrence.span.length());
        let cited = [worst, incident.first(), incident.last()];
        let extent = Extent {
            count: self.count,
            count_in_span: Some(incident.len() as u64).filter(|&count| count < self.count),
            lost: Some(self.lost).filter(|&lost| lost > Nanos::ZERO),
            longest: Some(self.longest).filter(|&longest| longest > Nanos::ZERO),
            ..Extent::during(span(incident))
        };
        (extent, cited.into_iter().flatten().map(|occurrence| occurrence.place).collect())
    }
}

pub(super) fn warning_if(warn: bool) -> Severity {
    if warn { Severity::Warning } else { Severity::Note }
}

fn cost(occurrences: &[Occurrence]) -> Nanos {
    occurrences.iter().map(|occurrence| occurrence.cost).sum()
}

fn span(occurrences: &[Occurrence]) -> Span {
    occurrences.iter().map(|occurrence| occurrence.span).reduce(Span::union).unwrap_or_default()
}
