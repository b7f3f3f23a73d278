//! The report as files to save.

use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::app::App;
use crate::protocol::{Export, Exported, Format};
use crate::{browser, ui};

/// Each format with its button and the name of its file.
const EXPORTS: [(Format, &str, &str); 4] = [
    (Format::Markdown, "Markdown", "pausetrail-report.md"),
    (Format::Html, "HTML with charts", "pausetrail-report.html"),
    (Format::Json, "JSON", "pausetrail-report.json"),
    (Format::Csv, "CSV of events", "pausetrail-events.csv"),
];

#[component]
pub(super) fn Exports() -> impl IntoView {
    let app = App::get();
    let failure = RwSignal::new(None);
    let button = move |(format, label, file): (Format, &'static str, &'static str)| {
        let save = move || {
            let call = Export(untrack(|| app.shown()), format);
            spawn_local(async move {
                let saved = app.analysis.call(call).await;
                let saved = saved.map(|Exported(blob)| browser::download(file, &blob));
                failure.try_set(saved.err().map(|failure| failure.to_string()));
            });
        };
        (format != Format::Csv || app.has_evidence()).then(|| ui::button("", label, save))
    };
    view! {
        <h3>"Save as a file"</h3>
        <div class="controls">{move || EXPORTS.into_iter().map(button).collect_view()}</div>
        <p class="muted small">
            "Files keep the real names of hosts, files and threads. The JSON opens here again as a report."
        </p>
        {move || failure.get().map(|why: String| ui::notice("warning", ui::paragraph("", why)))}
    }
}
