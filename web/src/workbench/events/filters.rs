//! The filters of the event table.

use leptos::prelude::*;
use pausetrail_analyze::parse_duration;
use pausetrail_model::Nanos;
use pausetrail_report::{EventKind, EventQuery, JvmReport};

use super::series_of;
use crate::ui::paragraph;
use crate::workbench::chart::Swatch;
use crate::workbench::{Bench, Step};

#[component]
pub(super) fn Filters() -> impl IntoView {
    let bench = Bench::get();
    let query = Memo::new(move |_| bench.app.view.read().events.clone());
    let offered = Memo::new(move |_| bench.jvm(kinds_in));
    let toggle = move |kind: EventKind| {
        let is_on = move || query.read().kinds.contains(&kind);
        let flip = move |_| {
            let was_on = is_on();
            bench.go(Step::Gradual, |view| match was_on {
                true => view.events.kinds.retain(|&other| other != kind),
                false => view.events.kinds.push(kind),
            });
        };
        view! {
            <button type="button" aria-pressed=move || is_on().to_string() on:click=flip>
                <Swatch series=series_of(kind)/>{kind.label()}
            </button>
        }
    };
    let cleared = move || {
        let EventQuery { sort, descending, .. } = *query.read();
        EventQuery { sort, descending, ..EventQuery::default() }
    };
    view! {
        <div class="controls">
            <div class="controls" role="group" aria-label="Kinds of event">
                {move || offered.get().into_iter().map(toggle).collect_view()}
            </div>
            <input
                type="search"
                aria-label="Cause contains"
                placeholder="Cause contains"
                prop:value=move || query.read().text.clone()
                on:input:target=move |event| {
                    bench.go(Step::Gradual, |view| view.events.text = event.target().value());
                }
            />
            <AtLeast at_least=Memo::new(move |_| query.read().at_least)/>
            {move || query.read().shorter_than.map(|limit| chip(format!("Shorter than {limit}")))}
            {move || query.read().window.map(|window| chip(bench.format().span(window)))}
            <button
                type="button"
                class="quiet"
                hidden=move || *query.read() == cleared()
                on:click=move |_| bench.go(Step::New, |view| view.events = cleared())
            >
                "Clear filters"
            </button>
        </div>
    }
}

fn chip(text: String) -> AnyView {
    paragraph("badge note", text)
}

#[component]
fn AtLeast(at_least: Memo<Option<Nanos>>) -> impl IntoView {
    let (bench, error) = (Bench::get(), RwSignal::new(None));
    let apply = move |text: String| {
        let length = (!text.trim().is_empty()).then(|| parse_duration(&text)).transpose();
        let applied =
            length.map(|length| bench.go(Step::New, |view| view.events.at_least = length));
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
        {move || error.get().map(|error: String| view! { <p class="complaint" role="alert">{error}</p> })}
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
