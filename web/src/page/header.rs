//! What was read, and what could not be.

use leptos::prelude::*;
use pausetrail_analyze::document;
use pausetrail_report::document::Block;
use pausetrail_report::{JvmReport, Report};

use crate::app::App;
use crate::{regions, ui};

pub(super) fn header(app: App, report: &Report, jvm: &JvmReport) -> AnyView {
    let sources = (report.sources.len() > 1)
        .then(|| Block::folded("Lines in each source", vec![document::sources(report)]));
    let below: Vec<Block> = sources.into_iter().chain(document::cautions(report)).collect();
    view! {
        <section class="what-was-read" aria-label="What was read">
            {ui::known("run-in", document::provenance(report, jvm))}
            {regions::blocks(app, &below)}
        </section>
    }
    .into_any()
}
