//! What triggered the collections, and where each cause points.

use leptos::prelude::*;
use pausetrail_report::{CauseClass, CauseRow, JvmReport, Report};
use pausetrail_share::tables;

use crate::app::App;
use crate::ui::{self, Grid, Region};
use crate::workbench::{CausesChart, list_cause};

#[component]
pub(crate) fn Causes() -> impl IntoView {
    view! {
        <Region id="causes" title="Causes" about="What triggered each collection">
            <CausesChart />
            {App::get().draw(causes)}
        </Region>
    }
}

fn causes(app: App, _: &Report, jvm: &JvmReport) -> AnyView {
    if let Some(empty) = &jvm.empty.causes {
        return ui::empty_reason(empty);
    }
    let cells = |cell: &dyn Fn(&CauseRow) -> AnyView| jvm.causes.iter().map(cell).collect();
    Grid::new("Collections by cause", tables::causes(jvm))
        .with("Cause", cells(&|row| cause(app, row)))
        .with("Class", cells(&|row| ui::badge(tone(row.class), row.class.label())))
        .with("Line of enquiry", cells(&|row| ui::paragraph("prose", &row.enquiry)))
        .draw()
}

fn cause(app: App, row: &CauseRow) -> AnyView {
    let row = row.clone();
    ui::lead(app, row.label().to_owned(), move || list_cause(app, &row))
}

fn tone(class: CauseClass) -> &'static str {
    match class {
        CauseClass::ResourcePressure => "warning",
        CauseClass::ExternalRequest | CauseClass::DiagnosticTool => "requested",
        CauseClass::Routine | CauseClass::Unknown => "note",
    }
}
