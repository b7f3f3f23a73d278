//! The figures behind the verdict. What the input lacks is left out, never shown as zero.

use leptos::prelude::*;
use pausetrail_report::{EventKind, JvmReport, KindDistribution, Report};
use pausetrail_share::tables;
use pausetrail_share::words::counted;

use crate::app::App;
use crate::ui::{self, Grid, Region};

#[component]
pub(crate) fn Numbers() -> impl IntoView {
    view! {
        <Region id="numbers" title="Numbers" about="What the input does not record is left out">
            {App::get().draw(numbers)}
        </Region>
    }
}

fn numbers(app: App, _: &Report, jvm: &JvmReport) -> AnyView {
    let kind = |&KindDistribution { kind, .. }: &KindDistribution| {
        let list = move || app.list_events(vec![EventKind::Pause(kind)], String::new());
        ui::lead(app, kind.label(), list)
    };
    let kinds = jvm.metrics.pauses_by_kind.iter().map(kind).collect();
    let pauses = Grid::new("Pauses by kind", tables::pauses_by_kind(jvm)).with("Pause", kinds);
    let phases = Grid::new("Phases of pauses", tables::phases(jvm));
    let figures = ui::known("terms", tables::figures(jvm));
    let columns = vec![
        ui::block("stack", vec![figures, flags(jvm)]),
        ui::block("stack", vec![pauses.draw(), phases.draw()]),
    ];
    ui::block("columns", columns)
}

fn flags(jvm: &JvmReport) -> AnyView {
    let flags = &jvm.setup.flags;
    let lines: Vec<String> =
        flags.iter().map(|(name, value)| format!("{name} = {value}")).collect();
    let summary =
        format!("{} seen; defaults assumed for the rest", counted(lines.len() as u64, "flag"));
    (!lines.is_empty()).then(|| ui::folded(summary, ui::code(&lines.join("\n")))).into_any()
}
