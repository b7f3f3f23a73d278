//! The page: its frame, and the regions of a report in their order.

mod bar;
mod header;
mod welcome;

use std::ops::RangeBounds;

use leptos::prelude::*;
use pausetrail_analyze::document::REGIONS;

use crate::app::App;
use crate::input::{self, DropAnywhere, InputPanel};
use crate::sharing::DecisionRecord;
use crate::{engine, focus, regions, scroll, turns, workbench};

/// How many sections one frame can draw.
const SECTIONS_AT_ONCE: usize = 5;

#[component]
pub(crate) fn Page() -> impl IntoView {
    let app = App::provide();
    workbench::install(app);
    focus::install(app);
    scroll::install();
    engine::warm_up();
    let has_report = Memo::new(move |_| app.analysis.report.read().is_some());
    Effect::new(move || {
        let status = app.report().map(|report| format!(": {}", report.verdict.status.label()));
        document().set_title(&format!("Pausetrail{}", status.unwrap_or_default()));
    });
    Effect::new(move || input::take_over(app));
    // The empty page may be scrolled down to its examples.
    Effect::new(move || {
        if has_report.get() {
            window().scroll_to_with_x_and_y(0.0, 0.0);
        }
    });
    view! {
        <bar::Bar has_report />
        <main class:welcome=move || !has_report.get()>
            {move || (!has_report.get()).then(welcome::introduction)}
            <InputPanel />
            {move || if has_report.get() { report(app) } else { welcome::guidance() }}
        </main>
        <workbench::Drawer />
        <DropAnywhere />
    }
}

/// The verdict is drawn at once. The rest follows a step to a frame, so the page never freezes.
fn report(app: App) -> AnyView {
    let steps: [fn() -> AnyView; 4] = [
        || view! { <workbench::Fleet /> <workbench::Timeline /> }.into_any(),
        || sections(..SECTIONS_AT_ONCE),
        || (sections(SECTIONS_AT_ONCE..), view! { <regions::Requests /> }).into_any(),
        || view! { <workbench::Events /> <workbench::Compare /> <DecisionRecord /> }.into_any(),
    ];
    let drawn = RwSignal::new(0);
    let is_drawing = move || drawn.get() < steps.len();
    Effect::new(move || {
        if is_drawing() {
            after_next_frame(move || _ = drawn.try_update(|drawn| *drawn += 1));
        }
    });
    let in_turn = move |(index, draw): (usize, fn() -> AnyView)| {
        let is_due = Memo::new(move |_| drawn.get() > index);
        move || is_due.get().then(draw)
    };
    view! {
        <div class="report" aria-busy=move || (app.is_busy() || is_drawing()).to_string()>
            {app.draw(header::header)}
            <regions::Verdict />
            {steps.into_iter().enumerate().map(in_turn).collect_view()}
        </div>
    }
    .into_any()
}

/// The timeline is left out, since the workbench draws it.
fn sections(places: impl RangeBounds<usize>) -> AnyView {
    let all = REGIONS.iter().filter(|region| region.id != workbench::TIMELINE).enumerate();
    let wanted = all.filter(|(place, _)| places.contains(place));
    wanted.map(|(_, region)| regions::section(App::get(), region)).collect_view().into_any()
}

fn after_next_frame(act: impl FnOnce() + 'static) {
    request_animation_frame(|| turns::take(act));
}
