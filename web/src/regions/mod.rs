//! The regions of a report. Each is drawn from the report alone, so a link shares every one of them.

mod assumption;
mod blocks;
mod evidence_chart;
mod table;
mod text;

use leptos::prelude::*;
use pausetrail_analyze::document;
use pausetrail_model::EvidenceKind;
use pausetrail_report::document::Block;
use pausetrail_report::{Assumption, JvmReport, Report};

pub(crate) use self::blocks::blocks;
use crate::app::App;
use crate::heap;
use crate::ui::{self, Region};

/// The fields in which one slow request is typed. They are always on offer.
const TYPED_REQUEST: [Assumption; 2] = [Assumption::RequestTime, Assumption::RequestDuration];

/// The first screen, then the numbers and the findings behind it.
#[component]
pub(crate) fn Verdict() -> impl IntoView {
    let app = App::get();
    let first_screen = described(app, |report, _| document::first_screen(report));
    // Only the headline is read out when the report changes.
    let headline = Memo::new(move |_| first_screen.read().first().cloned());
    let behind = |report: &Report, jvm: &JvmReport| {
        [vec![document::key_figures(jvm)], document::findings(report)].concat()
    };
    view! {
        <Region id="verdict" title="Verdict">
            <div aria-live="polite">{move || blocks(app, headline.read().as_slice())}</div>
            {move || blocks(app, first_screen.read().get(1..).unwrap_or_default())}
            <div class="findings">{contents(app, behind)}</div>
        </Region>
    }
}

/// Any section of the report.
pub(crate) fn section(app: App, region: &'static document::Region) -> AnyView {
    view! {
        <Region id=region.id title=region.title about=region.about>
            {(region.id == heap::REGION).then(|| heap::explorer(app))}
            {contents(app, region.describe)}
        </Region>
    }
    .into_any()
}

#[component]
pub(crate) fn Requests() -> impl IntoView {
    let app = App::get();
    let has_evidence = Memo::new(move |_| app.has_evidence());
    let described = described(app, document::requests);
    let requests = move || match described.read().as_slice() {
        [] if has_evidence.get() => ui::paragraph(
            "muted",
            "Add an access log, or CSV or JSON Lines with a time and a duration, or type one request in.",
        ),
        [] => ui::paragraph("muted empty", "No requests were set against this report."),
        described => blocks(app, described),
    };
    let overridden = move || {
        let is_typed = TYPED_REQUEST.iter().all(|it| app.assumptions.read().contains_key(it));
        let has_log =
            app.report()?.sources.iter().any(|it| it.layers.contains(&EvidenceKind::Requests));
        let words =
            "The request log is not used while a request is typed. Empty a field to use it.";
        (is_typed && has_log).then(|| ui::notice("warning", ui::paragraph("", words)))
    };
    let typed = move || {
        let fields = TYPED_REQUEST.map(|assumption| assumption::field(app, assumption, None));
        has_evidence.get().then(|| ui::block("fields", fields.into()))
    };
    view! {
        <Region id="requests" title="Slow requests" about="Do the JVM's stops explain them?">
            {overridden}
            {requests}
            {typed}
        </Region>
    }
}

pub(crate) fn contents(app: App, describe: fn(&Report, &JvmReport) -> Vec<Block>) -> AnyView {
    let described = described(app, describe);
    (move || blocks(app, &described.read())).into_any()
}

/// A part that a new report leaves as it was is not drawn again, so its folds stay as they are.
fn described(app: App, describe: fn(&Report, &JvmReport) -> Vec<Block>) -> Memo<Vec<Block>> {
    Memo::new(move |_| {
        let report = app.report();
        let described =
            report.as_ref().and_then(|report| Some(describe(report, report.focused()?)));
        described.unwrap_or_default()
    })
}
