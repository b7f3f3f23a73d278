//! The state that every part of the page shares.

use std::sync::Arc;

use leptos::prelude::*;
use pausetrail_report::{Assumptions, Comparison, JvmReport, Question, Report};

use crate::engine::Slot;
use crate::input::Sources;
use crate::theme::Theme;
use crate::view::View;

#[derive(Clone, Copy)]
pub(crate) struct App {
    pub sources: Sources,
    pub slot: Slot,
    pub view: RwSignal<View>,
    pub assumptions: RwSignal<Assumptions>,
    /// The comparison on show, which links and exports carry.
    pub comparison: RwSignal<Option<Comparison>>,
    pub theme: Theme,
}

impl App {
    pub fn provide() -> Self {
        let slot = Slot::new();
        let app = Self {
            sources: Sources::new(slot),
            slot,
            view: RwSignal::default(),
            assumptions: RwSignal::default(),
            comparison: RwSignal::default(),
            theme: Theme::follow(),
        };
        provide_context(app);
        // Indexes and times of one input mean nothing in the next. The reset is immediate, so
        // that no effect sees the new report with the old view.
        let reset = ImmediateEffect::new(move || {
            if slot.opened.read().is_none() {
                app.assumptions.set(Assumptions::default());
            }
            app.view.set(View::default());
        });
        on_cleanup(|| drop(reset));
        Effect::new(move || slot.ask(app.question()));
        app
    }

    pub fn get() -> Self {
        expect_context()
    }

    pub fn report(self) -> Option<Arc<Report>> {
        self.slot.report.get()
    }

    pub fn question(self) -> Question {
        let View { jvm: focus, window, .. } = *self.view.read();
        Question { focus, window, assumptions: self.assumptions.get() }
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
