//! The state that the workbench's parts share, and every change that they make to the view.

use gloo::events::EventListener;
use leptos::prelude::*;
use leptos::task::spawn_local;
use pausetrail_chart::TimeFormat;
use pausetrail_model::Span;
use pausetrail_report::{EventQuery, EventRow, JvmReport};
use wasm_bindgen::JsCast;
use web_sys::PopStateEvent;

use super::calls::Neighbour;
use super::history::{History, Step};
use super::time_mode::TimeMode;
use super::{EVENTS, chart, range, reveal};
use crate::app::App;
use crate::view::{Selection, View};

#[derive(Clone, Copy)]
pub(crate) struct Bench {
    pub app: App,
    /// The index of the JVM on show.
    pub focus: Memo<usize>,
    pub time_mode: RwSignal<TimeMode>,
    pub(super) selected: Memo<Option<Selection>>,
    pub(super) help_open: RwSignal<bool>,
    pub(super) pixel_ratio: RwSignal<f64>,
    history: StoredValue<History>,
}

impl Bench {
    pub(super) fn provide(app: App) -> Self {
        let bench = Self {
            app,
            focus: Memo::new(move |_| app.report().map_or(0, |report| report.focus)),
            // Findings are dated in UTC, so the axis starts out agreeing with them.
            time_mode: RwSignal::new(TimeMode::Utc),
            selected: Memo::new(move |_| app.view.read().selected.clone()),
            help_open: RwSignal::new(false),
            pixel_ratio: RwSignal::new(1.0),
            history: StoredValue::new(History::new()),
        };
        provide_context(bench);
        chart::follow_pixel_ratio(bench.pixel_ratio);
        Effect::new(move || {
            app.slot.opened.track();
            bench.history.set_value(History::new());
        });
        EventListener::new(&window(), "popstate", move |event| {
            let entry = event.unchecked_ref::<PopStateEvent>().state();
            let view = bench.history.write_value().arrive(&entry, app.view.get_untracked());
            app.view.set(view);
        })
        .forget();
        bench
    }

    pub fn get() -> Self {
        expect_context()
    }

    /// Reads from the JVM in focus. Without one, gives the default.
    pub fn jvm<T: Default>(self, read: impl FnOnce(&JvmReport) -> T) -> T {
        self.app.report().and_then(|report| report.focused().map(read)).unwrap_or_default()
    }

    pub fn format(self) -> TimeFormat {
        self.time_mode.get().format(self.jvm(|jvm| jvm.clock))
    }

    /// All that the JVM's input covers.
    pub(super) fn whole(self) -> Span {
        self.jvm(|jvm| jvm.span.unwrap_or(jvm.timeline.span))
    }

    /// The range asked for, which the report may not have caught up with.
    pub(super) fn range(self) -> Span {
        self.app
            .view
            .read()
            .window
            .unwrap_or_else(|| self.jvm(|jvm| jvm.window).unwrap_or(self.whole()))
    }

    /// What the event table lists.
    pub(super) fn event_query(self) -> EventQuery {
        let view = self.app.view.read();
        let jvm = view.jvm.unwrap_or_else(|| self.focus.get());
        EventQuery { jvm, window: view.events.window.or(view.window), ..view.events.clone() }
    }

    /// Changes the view in a way that Back undoes.
    pub fn go(self, step: Step, change: impl FnOnce(&mut View)) {
        let mut view = self.app.view.get_untracked();
        change(&mut view);
        self.arrive_at(view, step);
    }

    fn arrive_at(self, view: View, step: Step) {
        let before = self.app.view.get_untracked();
        if view != before {
            self.history.write_value().leave(before, step);
            self.app.view.set(view);
        }
    }

    pub(super) fn zoom(self, window: Span, step: Step) {
        self.zoom_jvm(self.focus.get_untracked(), window, self.whole(), step);
    }

    /// A new step adds to the trail, and a gradual one adjusts its end.
    pub fn zoom_jvm(self, jvm: usize, window: Span, whole: Span, step: Step) {
        let window = Some(range::fitted(window, whole)).filter(|&window| window != whole);
        if !self.app.slot.has_evidence() || window == self.app.view.read_untracked().window {
            return;
        }
        self.go(step, |view| {
            match (window, step) {
                (None, _) => view.trail.clear(),
                (Some(_), Step::New) => view.trail.extend(view.window),
                (Some(_), Step::Gradual) => {}
            }
            (view.jvm, view.window, view.events.window) = (Some(jvm), window, None);
        });
    }

    /// Goes back along the trail until so many zooms are left.
    pub(super) fn keep_zooms(self, count: usize) {
        self.go(Step::New, |view| {
            view.trail.extend(view.window);
            view.trail.truncate(count);
            view.window = view.trail.pop();
        });
    }

    pub fn select(self, selection: Option<Selection>) {
        self.go(Step::Gradual, |view| view.selected = selection);
    }

    pub(super) fn select_event(self, event: EventRow) {
        self.select(Some(Selection::Event(Box::new(event))));
    }

    /// Selects the next or the previous in time of the events that the table lists.
    pub(super) fn step_event(self, later: bool) {
        let from = self.selected.get_untracked().and_then(|selected| selected.event().cloned());
        let call = Neighbour { query: self.event_query(), from, later };
        spawn_local(async move {
            if let Ok(Some(event)) = self.app.slot.call(call).await {
                self.select_event(event);
            }
        });
    }

    pub fn list_events(self, query: EventQuery) {
        self.go(Step::New, |view| view.events = query);
        reveal(EVENTS);
    }
}
