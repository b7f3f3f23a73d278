//! Where the user is looking.

use pausetrail_model::{Nanos, Span};
use pausetrail_report::{EventQuery, EventRow, JvmReport, Location, Report, ReportClock};

use super::Step;

/// A JVM's date at zero uptime moves a little with the evidence, since wall clocks drift.
const DRIFT: Nanos = Nanos::from_secs(60);

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct View {
    /// Without it, the JVM in most trouble.
    pub jvm: Option<usize>,
    pub window: Option<Span>,
    /// The windows that led to this one, first zoom first.
    pub trail: Vec<Span>,
    /// The filter and order of the event table. Its window, if any, replaces the view's.
    pub events: EventQuery,
    /// The first row on show in the event table.
    pub first_row: usize,
    pub selected: Option<Selection>,
}

/// What the drawer shows.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Selection {
    Lines(Location),
    Event(Box<EventRow>),
}

impl Selection {
    pub fn location(&self) -> &Location {
        match self {
            Self::Lines(location) => location,
            Self::Event(event) => &event.location,
        }
    }

    pub fn event(&self) -> Option<&EventRow> {
        match self {
            Self::Lines(_) => None,
            Self::Event(event) => Some(event),
        }
    }
}

impl View {
    /// A new step adds to the trail, and a gradual one adjusts its end.
    pub fn zoom(&mut self, jvm: usize, window: Option<Span>, step: Step) {
        if window == self.window {
            return;
        }
        match (window, step) {
            (None, _) => self.trail.clear(),
            (Some(_), Step::New) => self.trail.extend(self.window),
            (Some(_), Step::Gradual) => {}
        }
        (self.jvm, self.window, self.events.window) = (Some(jvm), window, None);
    }

    /// Goes back along the trail until so many zooms are left.
    pub fn keep_zooms(&mut self, count: usize) {
        self.trail.extend(self.window);
        self.trail.truncate(count);
        self.window = self.trail.pop();
    }

    /// Another list of events starts at its top.
    pub(super) fn change_to(&mut self, next: Self) {
        let is_same_list =
            (next.jvm, next.window, &next.events) == (self.jvm, self.window, &self.events);
        *self = Self { first_row: if is_same_list { next.first_row } else { 0 }, ..next };
    }

    /// As much of this view as holds in a report of other sources, where its JVM has this index.
    /// The view stays with a JVM that was chosen, zoomed or written about.
    pub(super) fn carried(&self, report: &Report, index: usize, has_notes: bool) -> Self {
        let stays = self.jvm.is_some() || has_notes;
        if !stays && index != report.focus {
            return Self::default();
        }
        let covered = report.jvms[index].span;
        let window = self.window.and_then(|window| window.intersection(covered?));
        let is_read =
            |it: &Selection| report.sources.iter().any(|source| source.name == it.location().file);
        Self {
            jvm: (self.jvm.is_some() || (has_notes && report.jvms.len() > 1)).then_some(index),
            window,
            trail: window.map(|_| self.trail.clone()).unwrap_or_default(),
            selected: self.selected.clone().filter(is_read),
            ..self.clone()
        }
    }
}

/// Tells a JVM again in a report of other sources.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct JvmIdentity {
    name: String,
    clock: ReportClock,
    is_alone: bool,
}

impl JvmIdentity {
    pub fn in_focus(report: &Report) -> Option<Self> {
        let jvm = report.focused()?;
        Some(Self { name: jvm.name(), clock: jvm.clock, is_alone: report.jvms.len() == 1 })
    }

    /// Its index. A JVM whose times now count from elsewhere is not found.
    pub fn find(&self, report: &Report) -> Option<usize> {
        let is_alone = self.is_alone && report.jvms.len() == 1;
        let fits = |jvm: &JvmReport| {
            let zeros = self.clock.zero.zip(jvm.clock.zero);
            jvm.clock.axis == self.clock.axis
                && zeros.is_none_or(|(a, b)| (a - b).max(b - a) <= DRIFT)
                && (is_alone || jvm.name() == self.name)
        };
        report.jvms.iter().position(fits)
    }
}
