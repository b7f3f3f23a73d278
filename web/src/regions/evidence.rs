//! What counters, recordings, histograms and requests add to the log.

use leptos::prelude::*;
use pausetrail_report::{Assumption, CellKind, JvmReport, Panel, PanelRow, Report};
use pausetrail_share::tables;

use super::assumption::field;
use crate::app::App;
use crate::ui::{self, Grid, Region};

/// The region's title, which one of its panels shares.
const EVIDENCE: &str = "Evidence";

/// The fields in which one slow request is typed. They are always on offer.
const TYPED_REQUEST: [Assumption; 2] = [Assumption::RequestTime, Assumption::RequestDuration];

#[component]
pub(crate) fn Evidence() -> impl IntoView {
    view! {
        <Region id="evidence" title=EVIDENCE about="What each source can prove, and whether they agree">
            {App::get().draw(panels)}
        </Region>
    }
}

#[component]
pub(crate) fn Requests() -> impl IntoView {
    let app = App::get();
    let has_evidence = Memo::new(move |_| app.slot.has_evidence());
    let typed = move || {
        let fields = TYPED_REQUEST.map(|assumption| field(app, assumption, None));
        has_evidence.get().then(|| ui::block("fields", fields.into()))
    };
    view! {
        <Region id="requests" title="Slow requests" about="Do the JVM's stops explain them?">
            {app.draw(requests)}
            {typed}
        </Region>
    }
}

fn panels(app: App, report: &Report, jvm: &JvmReport) -> AnyView {
    let titled = |it: &Panel| {
        let heading = (it.title != EVIDENCE).then(|| ui::heading(&it.title));
        ui::block("panel stack", vec![heading.into_any(), panel(app, report, it)])
    };
    ui::block("panels", jvm.evidence.panels.iter().map(titled).collect())
}

fn requests(app: App, report: &Report, _: &JvmReport) -> AnyView {
    match &report.requests {
        Some(requests) => panel(app, report, &requests.panel),
        None if app.slot.has_evidence() => ui::paragraph(
            "muted",
            "Add an access log, or CSV or JSON Lines with a time and a duration, or type one request in.",
        ),
        None => ui::paragraph("muted", "No requests were set against this report."),
    }
}

fn panel(app: App, report: &Report, panel: &Panel) -> AnyView {
    let paragraphs = |class, texts: &[String]| {
        ui::block("stack", texts.iter().map(|text| ui::paragraph(class, text)).collect())
    };
    let assumptions = panel.assumptions.iter().filter(|it| !TYPED_REQUEST.contains(&it.assumption));
    let parts = vec![
        paragraphs("prose", &panel.paragraphs),
        table(app, report, panel),
        ui::block("fields", assumptions.map(|it| field(app, it.assumption, Some(it))).collect()),
        paragraphs("prose muted small", &panel.notes),
        panel.step.as_ref().map(ui::step).into_any(),
    ];
    ui::block("stack", parts)
}

fn table(app: App, report: &Report, panel: &Panel) -> AnyView {
    let cells = |cell: &dyn Fn(&PanelRow) -> AnyView| panel.rows.iter().map(cell).collect();
    let flags = panel.rows.iter().map(|row| row.flagged).collect();
    let mut grid = Grid::new(&panel.title, tables::panel(panel)).flag(flags);
    for (at, column) in panel.columns.iter().enumerate() {
        if column.kind == CellKind::Code {
            let code = |row: &PanelRow| ui::code(row.cells.get(at).map_or("", String::as_str));
            grid = grid.with(&column.title, cells(&code));
        }
    }
    if panel.rows.iter().any(|row| row.location.is_some() || row.span.is_some()) {
        grid = grid.with("Where", cells(&|row| whereabouts(app, report.focus, row)));
    }
    grid.draw()
}

fn whereabouts(app: App, jvm: usize, row: &PanelRow) -> AnyView {
    let span = row.span.filter(|_| app.slot.has_evidence());
    let zoom = span.map(|span| ui::button("lead", "Zoom", move || app.zoom_to(jvm, span)));
    let place = row.location.as_ref().map(|location| ui::place(app, location));
    ui::block("places", place.into_iter().chain(zoom).collect())
}
