//! The page: its frame, and the regions of a report in their order.

use leptos::prelude::*;

use crate::app::App;
use crate::input::chosen_files;
use crate::{engine, ui, workbench};

#[component]
pub(crate) fn Page() -> impl IntoView {
    let app = App::provide();
    workbench::install();
    engine::warm_up();
    let has_report = Memo::new(move |_| app.slot.report.read().is_some());
    view! {
        <main>
            <textarea aria-label="Paste logs" on:input:target=move |event| app.sources.set_text(event.target().value()) />
            <input type="file" multiple aria-label="Open files" on:change:target=move |event| app.sources.add(chosen_files(&event.target())) />
            <p role="alert">{move || app.slot.failure.get().map(|failure| failure.to_string())}</p>
            <Show when=move || has_report.get()>
                <ui::Region id="verdict" title="Verdict">
                    {app.draw(|_, report, _| report.verdict.summary.clone())}
                </ui::Region>
                <workbench::Fleet />
                <workbench::Timeline />
                <workbench::Events />
                <workbench::Compare />
            </Show>
        </main>
        <workbench::Drawer />
    }
}
