//! Where the user is looking, as one value, and the ways to look elsewhere.

use leptos::prelude::*;
use pausetrail_model::Span;
use pausetrail_report::{EventQuery, EventRow, Location};

use crate::app::App;
use crate::workbench::{self, Bench, Step, range};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct View {
    /// Without it, the JVM in most trouble.
    pub jvm: Option<usize>,
    pub window: Option<Span>,
    /// The windows that led to this one, first zoom first.
    pub trail: Vec<Span>,
    /// The filter and order of the event table. Its window, if any, replaces the view's.
    pub events: EventQuery,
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

impl App {
    /// Keeps the window, where the two JVMs have dates that it can be carried over by.
    pub fn show_jvm(self, jvm: usize) {
        let report = self.slot.report.get_untracked();
        let window =
            report.filter(|_| self.view.read_untracked().window.is_some()).and_then(|it| {
                let target = it.jvms.get(jvm)?;
                target.window?.intersection(target.span?)
            });
        Bench::get()
            .go(Step::New, |view| *view = View { jvm: Some(jvm), window, ..View::default() });
    }

    pub fn show_lines(self, location: Location) {
        Bench::get().select(Some(Selection::Lines(location)));
    }

    /// Zooms to a span of the axis of the JVM with this index, with a little of its surroundings.
    pub fn zoom_to(self, jvm: usize, span: Span) {
        let bench = Bench::get();
        if bench.focus.get_untracked() != jvm {
            bench.go(Step::New, |view| *view = View { jvm: Some(jvm), ..View::default() });
        }
        let report = self.slot.report.get_untracked();
        if let Some(whole) = report.and_then(|report| report.jvms.get(jvm)?.span) {
            bench.zoom_jvm(jvm, range::around(span, whole), whole, Step::New);
        }
        workbench::reveal(workbench::TIMELINE);
    }
}
