//! One side of a comparison. Until it is pinned or given a log, it follows the page.

use std::sync::Arc;

use leptos::prelude::*;
use pausetrail_chart::{Track, sparkline};
use pausetrail_report::{JvmReport, Question, Report};
use web_sys::ClipboardEvent;

use crate::app::App;
use crate::browser::blob_of;
use crate::engine::{Input, Open, Slot};
use crate::input::chosen_files;
use crate::workbench::Bench;
use crate::workbench::chart::Chart;

#[derive(Clone, Copy)]
pub(super) struct Side {
    app: App,
    name: &'static str,
    /// Holds a log of this side's own.
    slot: Slot,
    pinned: RwSignal<Option<Arc<Report>>>,
}

impl Side {
    pub fn new(app: App, name: &'static str) -> Self {
        Self { app, name, slot: Slot::new(), pinned: RwSignal::new(None) }
    }

    pub fn report(self) -> Option<Arc<Report>> {
        self.slot.report.get().or_else(|| self.pinned.get()).or_else(|| self.app.report())
    }

    pub fn is_set(self) -> bool {
        self.has_own_log() || self.pinned.read().is_some()
    }

    pub fn differs_from(self, other: Self) -> bool {
        let place =
            |side: Self| side.report().and_then(|it| Some((it.focus, it.focused()?.window)));
        self.has_own_log() || other.has_own_log() || place(self) != place(other)
    }

    pub fn clear(self) {
        self.slot.close();
        self.pinned.set(None);
    }

    fn has_own_log(self) -> bool {
        self.slot.report.read().is_some()
    }

    fn pin(self) {
        self.slot.close();
        self.pinned.set(self.app.report());
    }

    fn open(self, inputs: Vec<Input>) {
        if !inputs.is_empty() {
            self.slot.open(Open { inputs, ..Open::default() });
        }
    }

    fn jvm<T: Default>(self, read: impl FnOnce(&JvmReport) -> T) -> T {
        self.report().and_then(|report| report.focused().map(read)).unwrap_or_default()
    }
}

#[component]
pub(super) fn SideCard(side: Side) -> impl IntoView {
    let (bench, name) = (Bench::get(), side.name.to_lowercase());
    let origin = move || match side.slot.progress.get() {
        Some(progress) => format!("reading, {}", progress.share()),
        None if side.has_own_log() => "another log".to_owned(),
        None if side.is_set() => "pinned".to_owned(),
        None => "follows the page".to_owned(),
    };
    let describe = move |jvm: &JvmReport| {
        let span = bench.time_mode.get().format(jvm.clock).span(jvm.timeline.span);
        format!("{}, {span}", jvm.name())
    };
    let layout = Callback::new(move |width| side.jvm(|jvm| sparkline(&jvm.timeline, width)));
    let label = Signal::derive(move || side.jvm(|jvm| Track::Heap.summary(jvm)));
    let on_paste = move |event: ClipboardEvent| {
        // The box only catches the text, so that the page does not take it for more of its own input.
        event.prevent_default();
        event.stop_propagation();
        let text = event.clipboard_data().and_then(|data| data.get_data("text").ok());
        let input =
            text.map(|text| Input { name: "paste".to_owned(), blob: blob_of(&text.into()) });
        side.open(input.into_iter().collect());
    };
    view! {
        <div class="side stack" role="group" aria-label=side.name>
            <h3>{side.name} " " <span class="summary">{origin}</span></h3>
            <p class="small">{move || side.jvm(describe)}</p>
            <Chart layout label/>
            <JvmChoice side/>
            <div class="controls">
                <button type="button" on:click=move |_| side.pin()>"Pin this range"</button>
                <label class="button">
                    "Choose a log"
                    <input
                        type="file"
                        class="unseen"
                        multiple
                        on:change:target=move |event| side.open(chosen_files(&event.target()))
                    />
                </label>
                <input type="text" aria-label=format!("Paste the {name} log") placeholder="or paste one here" on:paste=on_paste/>
                <button type="button" class="quiet" hidden=move || !side.is_set() && !side.slot.is_busy() on:click=move |_| side.clear()>
                    "Clear"
                </button>
            </div>
            {move || side.slot.failure.get().map(|failure| view! { <p class="complaint" role="alert">{failure.to_string()}</p> })}
        </div>
    }
}

/// Offered when the side's own log holds several JVMs.
#[component]
fn JvmChoice(side: Side) -> impl IntoView {
    let report = move || side.slot.report.get().filter(|report| report.jvms.len() > 1);
    let options = move || {
        let report = report()?;
        let option = |(index, jvm): (usize, &JvmReport)| {
            view! { <option value=index selected=index == report.focus>{jvm.name()}</option> }
        };
        Some(report.jvms.iter().enumerate().map(option).collect_view())
    };
    view! {
        <select
            aria-label="JVM to compare"
            hidden=move || report().is_none()
            on:change:target=move |event| {
                side.slot.ask(Question { focus: event.target().value().parse().ok(), ..Question::default() });
            }
        >
            {options}
        </select>
    }
}
