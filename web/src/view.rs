//! Where the user is looking, as one value.

use leptos::prelude::*;
use pausetrail_model::{Moment, Span};
use pausetrail_report::{EventKind, Location, ReportClock};
use serde::{Deserialize, Serialize};

use crate::app::App;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct View {
    /// Without it, the JVM in most trouble.
    pub jvm: Option<usize>,
    pub window: Option<Span>,
    /// The place whose raw lines are shown.
    pub selected: Option<Location>,
    pub event_kinds: Vec<EventKind>,
    pub event_text: String,
}

impl App {
    pub fn show_jvm(self, jvm: usize) {
        self.view.set(View { jvm: Some(jvm), ..View::default() });
    }

    pub fn show_lines(self, location: Location) {
        self.view.update(|view| view.selected = Some(location));
    }

    /// Zooms to a span of the axis of the JVM with this index.
    pub fn zoom_to(self, jvm: usize, span: Span) {
        self.view.update(|view| (view.jvm, view.window) = (Some(jvm), Some(span)));
    }

    /// Lists the events of these kinds, or of any, whose cause or operation contains `text`.
    pub fn list_events(self, kinds: Vec<EventKind>, text: String) {
        self.view.update(|view| (view.event_kinds, view.event_text) = (kinds, text));
    }

    /// A moment for a table cell.
    pub fn time_label(self, clock: ReportClock, moment: Moment) -> String {
        clock.describe(moment)
    }
}
