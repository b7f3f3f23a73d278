//! The page: its frame, and the regions of a report in their order.

mod bar;
mod header;
mod welcome;

use leptos::prelude::*;

use crate::app::App;
use crate::input::{self, DropAnywhere, InputPanel};
use crate::sharing::DecisionRecord;
use crate::{engine, regions, workbench};

#[component]
pub(crate) fn Page() -> impl IntoView {
    let app = App::provide();
    workbench::install();
    engine::warm_up();
    input::follow_address(app.sources, app.slot);
    let has_report = Memo::new(move |_| app.slot.report.read().is_some());
    Effect::new(move || {
        let status = app.report().map(|report| format!(": {}", report.verdict.status.label()));
        document().set_title(&format!("Pausetrail{}", status.unwrap_or_default()));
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

fn report(app: App) -> AnyView {
    view! {
        <div class="report" aria-busy=move || app.slot.is_busy().to_string()>
            {app.draw(header::header)}
            <regions::Verdict />
            <workbench::Fleet />
            <workbench::Timeline />
            <regions::Causes />
            <regions::Chains />
            <regions::Ooms />
            <regions::Safepoints />
            <regions::Tlab />
            <regions::Numbers />
            <regions::Evidence />
            <regions::Requests />
            <workbench::Events />
            <workbench::Compare />
            <DecisionRecord />
        </div>
    }
    .into_any()
}
