//! Space lost in thread-local allocation buffers, and whether it matters.

use leptos::prelude::*;
use pausetrail_model::{Count, plural};
use pausetrail_report::{JvmReport, Report, TlabFigures, TlabView};
use pausetrail_share::tables;

use crate::app::App;
use crate::ui::{self, Grid, Region};

#[component]
pub(crate) fn Tlab() -> impl IntoView {
    view! {
        <Region id="tlab" title="TLAB waste" about="Eden lost in each thread's own allocation buffer">
            {App::get().draw(tlab)}
        </Region>
    }
}

fn tlab(app: App, _: &Report, jvm: &JvmReport) -> AnyView {
    let Some(view) = &jvm.tlab else {
        return jvm.empty.tlab.as_ref().map(ui::empty_reason).into_any();
    };
    let reading = view! {
        <p class="prose">
            {if view.matters { ui::badge("warning", "matters") } else { ui::badge("note", "harmless") }}
            " "
            {view.reading.clone()}
        </p>
    };
    let fields = TlabFigures::FIELDS.map(|(name, meaning)| (name, Some(meaning.to_owned())));
    let parts = [reading.into_any(), collections(app, view), threads(view)];
    ui::block("stack", parts.into_iter().chain([ui::known("glossary", fields.into())]).collect())
}

fn collections(app: App, view: &TlabView) -> AnyView {
    let lines = view.rows.iter().map(|row| ui::place(app, &row.location)).collect();
    let grid = Grid::new("Waste by collection", tables::tlab_collections(view)).with("Line", lines);
    listing(view.rows.len(), view.collections, "collection", grid)
}

fn threads(view: &TlabView) -> AnyView {
    let grid = Grid::new("Waste by thread", tables::tlab_threads(view));
    listing(view.threads.len(), view.threads_seen, "thread", grid)
}

fn listing(shown: usize, all: u64, noun: &str, grid: Grid) -> AnyView {
    let title = match shown as u64 {
        0 => return ().into_any(),
        shown if shown < all => {
            format!("The {} of {} that wasted most", Count(shown), plural(all, noun))
        }
        _ => format!("By {noun}"),
    };
    ui::block("stack short", vec![ui::heading(title), grid.draw()])
}
