//! Time spent waiting for threads to stop, against time spent working once they had.

use leptos::prelude::*;
use pausetrail_model::{Count, Nanos, Span, or_absent};
use pausetrail_report::{EventKind, JvmReport, OperationRow, Report, SafepointsView, Stop};
use pausetrail_share::tables;

use crate::app::App;
use crate::ui::{self, Grid, Region};

#[component]
pub(crate) fn Safepoints() -> impl IntoView {
    view! {
        <Region id="safepoints" title="Safepoints" about="Waiting for threads to stop, against the work itself">
            {App::get().draw(safepoints)}
        </Region>
    }
}

fn safepoints(app: App, report: &Report, jvm: &JvmReport) -> AnyView {
    let Some(view) = &jvm.safepoints else {
        return jvm.empty.safepoints.as_ref().map(ui::empty_reason).into_any();
    };
    let legend = view! {
        <p class="key small muted">
            <span class="waiting">"Waiting: the time to safepoint, which GC tuning does not change"</span>
            <span class="working">"Working: the operation itself"</span>
        </p>
    };
    let parts = vec![
        tiles(view),
        legend.into_any(),
        operations(app, view),
        worst_stops(app, report.focus, jvm, view),
    ];
    ui::block("stack", parts)
}

fn tiles(view: &SafepointsView) -> AnyView {
    let tiles = [
        ("Stops", Count(view.stops.count).to_string()),
        ("Stopped in all", view.stops.total.to_string()),
        ("Time stopped", or_absent(view.stopped_share)),
        ("Longest stop", view.stops.max.to_string()),
        ("Waiting in all", or_absent(view.waiting.map(|it| it.total))),
        ("Median wait", or_absent(view.waiting.map(|it| it.median))),
        ("p99 wait", or_absent(view.waiting.map(|it| it.p99))),
        ("Longest wait", or_absent(view.waiting.map(|it| it.max))),
    ];
    ui::known("tiles", tiles.map(|(name, value)| (name, Some(value))).into())
}

fn operations(app: App, view: &SafepointsView) -> AnyView {
    let name = |row: &OperationRow| {
        let text = row.operation.clone().unwrap_or_default();
        let label = row.operation.as_deref().unwrap_or("Not named");
        ui::lead(app, label, move || app.list_events(vec![EventKind::Safepoint], text.clone()))
    };
    let times = view.operations.iter().map(|row| (row.waiting, row.working)).collect();
    Grid::new("Stops by operation", tables::operations(view))
        .with("Operation", view.operations.iter().map(name).collect())
        .with("Stopped time", meters(times))
        .draw()
}

fn worst_stops(app: App, index: usize, jvm: &JvmReport, view: &SafepointsView) -> AnyView {
    let when = |stop: &Stop| {
        let span = Span::starting(stop.at, stop.waiting.unwrap_or_default() + stop.working);
        ui::lead(app, app.time_label(jvm.clock, stop.at), move || app.zoom_to(index, span))
    };
    let times = view.worst.iter().map(|stop| (stop.waiting, stop.working)).collect();
    Grid::new("Worst stops", tables::worst_stops(view, jvm.clock))
        .with("When", view.worst.iter().map(when).collect())
        .with("Line", view.worst.iter().map(|stop| ui::place(app, &stop.location)).collect())
        .with("Stopped time", meters(times))
        .draw()
}

/// A bar for each pair of waiting and working time, all on one scale.
fn meters(times: Vec<(Option<Nanos>, Nanos)>) -> Vec<AnyView> {
    let times = times.iter().map(|&(waiting, working)| (waiting.unwrap_or_default(), working));
    let scale = times.clone().map(|(waiting, working)| waiting + working).max().unwrap_or_default();
    let meter = |(waiting, working): (Nanos, Nanos)| {
        ui::meter([("waiting", waiting.share_of(scale)), ("working", working.share_of(scale))])
    };
    times.map(meter).collect()
}
