//! The ways to look elsewhere: another JVM, range, list of events or line.

use leptos::prelude::*;
use leptos::task::spawn_local;
use pausetrail_chart::TimeFormat;
use pausetrail_model::Span;
use pausetrail_report::{EventQuery, EventRow};

use super::App;
use crate::investigation::{Action, Selection, Step, View};
use crate::protocol::{FindRow, Neighbour};
use crate::scroll;
use crate::workbench::{EVENTS, TIMELINE, VISIBLE_ROWS, range};

impl App {
    pub fn format(self) -> TimeFormat {
        TimeFormat { clock: self.jvm(|jvm| jvm.clock) }
    }

    /// All that the JVM's input covers.
    pub fn whole(self) -> Span {
        self.jvm(|jvm| jvm.span.unwrap_or(jvm.timeline.span))
    }

    /// The range asked for, which the report may not have caught up with. A link has its sender's.
    pub fn range(self) -> Span {
        let window =
            if self.has_evidence() { self.view.read().window } else { self.jvm(|jvm| jvm.window) };
        window.unwrap_or_else(|| self.whole())
    }

    /// What the event table lists.
    pub fn event_query(self) -> EventQuery {
        let view = self.view.read();
        let jvm = view.jvm.unwrap_or_else(|| self.focus.get());
        EventQuery { jvm, window: view.events.window.or(view.window), ..view.events.clone() }
    }

    /// Changes the view in a way that Back undoes.
    pub fn look(self, step: Step, change: impl FnOnce(&mut View)) {
        let mut view = self.view.get_untracked();
        change(&mut view);
        self.act(Action::Look(Box::new(view), step));
    }

    /// Keeps the window, where the two JVMs have dates that it can be carried over by.
    pub fn show_jvm(self, jvm: usize) {
        let report = self.analysis.report.get_untracked();
        self.look(Step::New, |view| {
            let target = report.as_ref().and_then(|report| report.jvms.get(jvm));
            let window = view.window.and(target).and_then(|it| it.window?.intersection(it.span?));
            *view = View { jvm: Some(jvm), window, ..View::default() };
        });
    }

    pub fn zoom(self, window: Span, step: Step) {
        let (jvm, whole) = (self.focus.get_untracked(), self.whole());
        if self.has_evidence() {
            self.look(step, |view| view.zoom(jvm, range::window(window, whole), step));
        }
    }

    /// Zooms to a span of the axis of the JVM with this index, with a little of its surroundings.
    pub fn zoom_to(self, jvm: usize, span: Span) {
        let report = self.analysis.report.get_untracked().filter(|_| self.has_evidence());
        if let Some(whole) = report.and_then(|report| report.jvms.get(jvm)?.span) {
            self.look(Step::New, |view| {
                if self.focus.get_untracked() != jvm {
                    *view = View { jvm: Some(jvm), ..View::default() };
                }
                view.zoom(jvm, range::window(range::around(span, whole), whole), Step::New);
            });
        }
        scroll::reveal(TIMELINE);
    }

    /// Goes back along the trail until so many zooms are left.
    pub fn keep_zooms(self, count: usize) {
        self.look(Step::New, |view| view.keep_zooms(count));
    }

    /// A window in the query limits the table, and leaves the zoom as it is.
    pub fn list_events(self, query: EventQuery) {
        self.look(Step::New, |view| view.events = query);
        scroll::reveal(EVENTS);
    }

    pub fn scroll_events(self, first_row: usize) {
        self.amend(|now| now.view.first_row = first_row);
    }

    pub fn select(self, selection: Option<Selection>) {
        self.look(Step::Gradual, |view| view.selected = selection);
    }

    /// The event table scrolls to the event, if it lists it.
    pub fn select_event(self, event: EventRow) {
        self.select(Some(Selection::Event(Box::new(event.clone()))));
        let query = move || untrack(|| self.event_query());
        let asked = query();
        spawn_local(async move {
            let found = self.analysis.call(FindRow(asked.clone(), event)).await;
            if let Some(row) = found.ok().flatten().filter(|_| query() == asked) {
                let first = self.view.read_untracked().first_row;
                self.scroll_events(first.clamp(row.saturating_sub(VISIBLE_ROWS - 1), row));
            }
        });
    }

    /// Selects the next or the previous in time of the events that the table lists.
    pub fn step_event(self, later: bool) {
        let from = self.selected.get_untracked().and_then(|selected| selected.event().cloned());
        let call = Neighbour { query: self.event_query(), from, later };
        spawn_local(async move {
            if let Ok(Some(event)) = self.analysis.call(call).await {
                self.select_event(event);
            }
        });
    }
}
