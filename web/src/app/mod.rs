//! The investigation in the browser: what the page reads from it, and how it is changed.

mod comparing;
mod looking;
mod navigation;
mod reading;
mod writing;

use std::collections::BTreeMap;
use std::sync::Arc;

use leptos::prelude::*;
use pausetrail_report::{Assumption, Comparison, JvmReport, Report, ShownAs};
use web_sys::Blob;

use self::reading::Reading;
use crate::engine::Analysis;
use crate::investigation::{
    Action, Addition, Compared, History, Investigation, Selection, Side, Sources, View,
};
use crate::protocol::Clock;
use crate::theme::Theme;

#[derive(Clone, Copy)]
pub(crate) struct App {
    history: RwSignal<History>,
    /// The bytes of every source that was ever listed, by `ContentId`. Back needs the old ones.
    contents: StoredValue<Vec<Blob>, LocalStorage>,
    reading: StoredValue<Reading, LocalStorage>,

    // Parts of the investigation, so that a change to one redraws only what shows it.
    pub sources: Memo<Sources>,
    pub assumptions: Memo<BTreeMap<Assumption, String>>,
    pub compared: Memo<[Compared; 2]>,
    pub view: Memo<View>,
    pub selected: Memo<Option<Selection>>,
    pub clock: Memo<Clock>,

    pub analysis: Analysis,
    /// Of the logs that the sides of the comparison were given.
    pub side_analyses: [Analysis; 2],
    /// The index of the JVM on show.
    pub focus: Memo<usize>,
    /// The comparison on show, which links and exports carry.
    pub comparison: RwSignal<Option<Comparison>>,
    /// What the user should know of their last action.
    pub notice: RwSignal<Option<String>>,
    /// False once the browser has refused to store a decision record.
    pub keeps_notes: RwSignal<bool>,
    pub theme: Theme,
}

impl App {
    pub fn provide() -> Self {
        let (history, analysis) = (RwSignal::new(navigation::first_entry()), Analysis::new());
        let view = Memo::new(move |_| history.read().now().view.clone());
        let app = Self {
            history,
            contents: StoredValue::new_local(Vec::new()),
            reading: StoredValue::new_local(Reading::default()),
            sources: Memo::new(move |_| history.read().now().sources.clone()),
            assumptions: Memo::new(move |_| history.read().now().assumptions.clone()),
            compared: Memo::new(move |_| history.read().now().comparison.clone()),
            view,
            selected: Memo::new(move |_| view.read().selected.clone()),
            clock: Memo::new(move |_| history.read().now().clock),
            analysis,
            side_analyses: [Analysis::new(), Analysis::new()],
            focus: Memo::new(move |_| analysis.report.read().as_ref().map_or(0, |it| it.focus)),
            comparison: RwSignal::default(),
            notice: RwSignal::default(),
            keeps_notes: RwSignal::new(true),
            theme: Theme::follow(),
        };
        provide_context(app);
        app.follow_storage();
        app.follow_reports();
        app.follow_comparison();
        app.follow_navigation();
        app
    }

    pub fn get() -> Self {
        expect_context()
    }

    /// Changes the investigation in a way that Back undoes, and brings the report up to date.
    pub fn act(self, action: Action) {
        if !matches!(action, Action::Look(..)) {
            self.notice.set(None);
            let report = untrack(|| self.report().filter(|_| self.has_evidence()));
            self.reading.write_value().addition = Addition::of(&action, report.as_deref());
        }
        let is_typing = matches!(action, Action::Type(_));
        self.history.write().act(action, navigation::now_ms(), navigation::push_entry);
        if is_typing { self.read_after_typing() } else { self.read() }
    }

    /// Changes the investigation with no step in the history.
    fn amend<T>(self, change: impl FnOnce(&mut Investigation) -> T) -> T {
        change(self.history.write().amend())
    }

    fn now<T>(self, read: impl FnOnce(&Investigation) -> T) -> T {
        read(self.history.read_untracked().now())
    }

    pub fn report(self) -> Option<Arc<Report>> {
        self.analysis.report.get()
    }

    /// Whether there are events and raw lines behind the report, as there are not behind a link.
    pub fn has_evidence(self) -> bool {
        self.analysis.has_evidence()
    }

    /// Whether a newer report is on its way.
    pub fn is_busy(self) -> bool {
        self.analysis.is_busy()
    }

    /// The report on show, for a link or an export.
    pub fn shown(self) -> Option<Report> {
        let is_after = matches!(self.compared.read()[Side::After as usize], Compared::FollowsPage);
        let judged = is_after.then(|| self.open_leak()).flatten();
        let mut report = judged.or_else(|| self.report().as_deref().cloned())?;
        report.comparison = self.comparison.get().or(report.comparison);
        // Whoever reads it may be in another zone.
        if report.focused().is_some_and(|jvm| jvm.clock.shown != ShownAs::Utc) {
            report.show_times_as(ShownAs::Utc);
            pausetrail_analyze::narrate(&mut report);
        }
        Some(report)
    }

    /// Reads from the JVM in focus. Without one, gives the default.
    pub fn jvm<T: Default>(self, read: impl FnOnce(&JvmReport) -> T) -> T {
        self.report().and_then(|report| report.focused().map(read)).unwrap_or_default()
    }

    /// Draws from the JVM in focus, and again whenever the report changes.
    pub fn draw(self, draw: fn(Self, &Report, &JvmReport) -> AnyView) -> AnyView {
        let drawn = move || {
            let report = self.report()?;
            Some(draw(self, &report, report.focused()?))
        };
        drawn.into_any()
    }
}
