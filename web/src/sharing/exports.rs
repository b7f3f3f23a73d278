//! The report as files to save.

use leptos::prelude::*;
use leptos::task::spawn_local;
use pausetrail_report::Report;
use web_sys::Blob;

use crate::app::App;
use crate::protocol::{ExportEvents, Exported, Failure};
use crate::{browser, ui};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Markdown,
    Html,
    Json,
    Csv,
}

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
            let Some(report) = untrack(|| app.shown()) else { return };
            spawn_local(async move {
                let saved = export(app, &report, format).await;
                let saved = saved.map(|blob| browser::download(file, &blob));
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

async fn export(app: App, report: &Report, format: Format) -> Result<Blob, Failure> {
    let text = match format {
        Format::Markdown => pausetrail_share::to_markdown(report),
        Format::Html => pausetrail_share::to_html(report),
        Format::Json => pausetrail_share::to_json(report),
        Format::Csv => {
            let events = app.analysis.call(ExportEvents(report.event_queries())).await;
            return events.map(|Exported(blob)| blob);
        }
    };
    Ok(browser::blob_of(&text.into()))
}
