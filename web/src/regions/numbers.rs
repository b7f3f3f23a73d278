//! The figures behind the verdict. What the input lacks is left out, never shown as zero.

use leptos::prelude::*;
use pausetrail_model::plural;
use pausetrail_report::{JvmReport, Report};
use pausetrail_share::tables;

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

fn numbers(_: App, _: &Report, jvm: &JvmReport) -> AnyView {
    let figures = tables::figures(jvm);
    let phases = Grid::new("Phases of pauses", tables::phases(jvm)).draw();
    let figures = match figures.iter().any(|(_, value)| value.is_some()) {
        true => ui::known("terms", figures),
        false => ui::paragraph("muted", "The input records no sizes or rates."),
    };
    ui::block("columns", vec![ui::block("stack", vec![figures, flags(jvm)]), phases])
}

fn flags(jvm: &JvmReport) -> AnyView {
    let flags = &jvm.setup.flags;
    let lines: Vec<String> =
        flags.iter().map(|(name, value)| format!("{name} = {value}")).collect();
    let summary =
        format!("{} seen; defaults assumed for the rest", plural(lines.len() as u64, "flag"));
    (!lines.is_empty()).then(|| ui::folded(summary, ui::code(&lines.join("\n")))).into_any()
}
