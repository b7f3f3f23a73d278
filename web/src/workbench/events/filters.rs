//! The filters of the event table.

use leptos::prelude::*;
use pausetrail_analyze::parse_duration;
use pausetrail_model::Nanos;
use pausetrail_report::{EventKind, EventQuery, JvmReport};

use super::series_of;
use crate::app::App;
use crate::input::chip;
use crate::investigation::Step;
use crate::workbench::chart::Swatch;
use crate::workbench::timeline::pause_kinds;
use crate::{focus, ui};

#[component]
pub(super) fn Filters() -> impl IntoView {
    let app = App::get();
    let query = Memo::new(move |_| app.view.read().events.clone());
    // A kind that is chosen keeps its button, even where the range has none of it.
    let offered = Memo::new(move |_| {
        let mut kinds: Vec<EventKind> = app.jvm(kinds_in);
        let is_all_pauses = has_all_pauses(&query.read());
        let chosen =
            query.get().kinds.into_iter().filter(|kind| !(is_all_pauses && is_pause(kind)));
        let missing: Vec<EventKind> = chosen.filter(|kind| !kinds.contains(kind)).collect();
        kinds.extend(missing);
        kinds
    });
    let flip_pauses = move || {
        app.look(Step::Gradual, |view| {
            let added = if has_all_pauses(&view.events) { Vec::new() } else { pause_kinds() };
            view.events.kinds.retain(|kind| !is_pause(kind));
            view.events.kinds.extend(added);
        });
    };
    let filter = move |label: &str, value: String, clear: fn(&mut EventQuery)| {
        let remove = move || app.look(Step::New, |view| clear(&mut view.events));
        chip(&format!("the filter “{label}”"), label.to_owned(), value, remove)
    };
    let toggle = move |kind: EventKind| {
        let is_on = Signal::derive(move || query.read().kinds.contains(&kind));
        let face = view! { <Swatch series=series_of(kind)/>{kind.label()} };
        ui::toggle(face.into_any(), is_on, move || {
            app.look(Step::Gradual, |view| match view.events.kinds.contains(&kind) {
                true => view.events.kinds.retain(|&other| other != kind),
                false => view.events.kinds.push(kind),
            });
        })
    };
    let cleared = move || {
        let EventQuery { sort, descending, .. } = *query.read();
        EventQuery { sort, descending, ..EventQuery::default() }
    };
    let is_filtered = Memo::new(move |_| *query.read() != cleared());
    let clear = move || {
        focus::give_to_id("event-table");
        app.look(Step::New, |view| view.events = cleared());
    };
    view! {
        <div class="controls">
            <div class="controls" role="group" aria-label="Kinds of event">
                {ui::toggle("All pauses".into_any(), Signal::derive(move || has_all_pauses(&query.read())), flip_pauses)}
                {move || offered.get().into_iter().map(toggle).collect_view()}
            </div>
            <input
                type="search"
                aria-label="Cause contains"
                placeholder="Cause contains"
                prop:value=move || query.read().text.clone()
                on:input:target=move |event| {
                    app.look(Step::Gradual, |view| view.events.text = event.target().value());
                }
            />
            <AtLeast at_least=Memo::new(move |_| query.read().at_least)/>
            {move || query.get().cause.map(|cause| {
                let name = if cause.is_empty() { "not named".to_owned() } else { cause };
                filter("Cause", name, |events| events.cause = None)
            })}
            {move || query.read().shorter_than.map(|it| filter("Shorter than", it.to_string(), |events| events.shorter_than = None))}
            {move || query.read().window.map(|it| filter("Within", app.format().span(it), |events| events.window = None))}
            {move || is_filtered.get().then(|| ui::button("quiet", "Clear filters", clear))}
        </div>
    }
}

fn is_pause(kind: &EventKind) -> bool {
    matches!(kind, EventKind::Pause(_))
}

fn has_all_pauses(query: &EventQuery) -> bool {
    pause_kinds().iter().all(|kind| query.kinds.contains(kind))
}

#[component]
fn AtLeast(at_least: Memo<Option<Nanos>>) -> impl IntoView {
    let (app, error) = (App::get(), RwSignal::new(None));
    let apply = move |text: String| {
        let length = (!text.trim().is_empty()).then(|| parse_duration(&text)).transpose();
        let applied =
            length.map(|length| app.look(Step::New, |view| view.events.at_least = length));
        error.set(applied.err());
    };
    view! {
        <input
            type="text"
            class="at-least"
            aria-label="Lasting at least"
            placeholder="At least 50 ms"
            prop:value=move || at_least.get().map(|length| length.to_string()).unwrap_or_default()
            on:change:target=move |event| apply(event.target().value())
        />
        {move || error.get().map(ui::complaint)}
    }
}

fn kinds_in(jvm: &JvmReport) -> Vec<EventKind> {
    let pauses = jvm.metrics.pauses_by_kind.iter().map(|pauses| EventKind::Pause(pauses.kind));
    let others = [
        (!jvm.timeline.cycles.is_empty()).then_some(EventKind::Cycle),
        jvm.safepoints.as_ref().map(|_| EventKind::Safepoint),
        jvm.metrics.stalls.map(|_| EventKind::Stall),
    ];
    pauses.chain(others.into_iter().flatten()).collect()
}
