//! Many JVMs: a row for each pod or restart, the odd one first.

use leptos::prelude::*;
use pausetrail_chart::{Track, sparkline};
use pausetrail_model::{Count, or_absent};
use pausetrail_report::{JvmReport, Report};

use super::chart::Chart;
use crate::app::App;
use crate::ui::{self, Region};

/// The rows shown until the user asks for all.
const FEW: usize = 8;

#[component]
pub(crate) fn Fleet() -> impl IntoView {
    let app = App::get();
    let count = Memo::new(move |_| app.report().map_or(0, |report| report.jvms.len()));
    let has_many = Memo::new(move |_| count.get() > 1);
    move || {
        has_many.get().then(|| view! { <Region id="jvms" title="JVMs" about="Is it one of them, or all? The odd one comes first."><Rows count/></Region> })
    }
}

#[component]
fn Rows(count: Memo<usize>) -> impl IntoView {
    let app = App::get();
    let (filter, show_all) = (RwSignal::new(String::new()), RwSignal::new(false));
    let listed = Memo::new(move |_| {
        let limit = if show_all.get() { usize::MAX } else { FEW };
        app.report().map(|report| listed(&report, &filter.read(), limit)).unwrap_or_default()
    });
    let columns = [
        ("JVM", ""),
        ("Verdict", ""),
        ("Heap after GC, and Full GCs", "spark"),
        ("Pauses", "number"),
        ("Longest", "number"),
        ("Paused", "number"),
        ("Full GCs", "number"),
    ];
    view! {
        <div class="controls" hidden=move || count.get() <= FEW && filter.read().is_empty()>
            <input
                type="search"
                aria-label="Find a JVM"
                placeholder="Find by name or verdict"
                on:input:target=move |event| filter.set(event.target().value().trim().to_lowercase())
            />
            {ui::toggle("Show all".into_any(), show_all.into(), move || show_all.update(|all| *all = !*all))}
            <span class="muted small" role="status">
                {move || format!("{} of {}", listed.read().len(), count.get())}
            </span>
        </div>
        <div class="table-frame fleet">
            <table>
                <thead>
                    <tr>{columns.map(|(name, class)| view! { <th scope="col" class=class>{name}</th> }).collect_view()}</tr>
                </thead>
                <tbody>
                    <For each=move || listed.get() key=|&index| index children=move |index| row(app, index)/>
                </tbody>
            </table>
        </div>
    }
}

/// The first JVMs that match the filter, and the one in focus if it does.
fn listed(report: &Report, filter: &str, limit: usize) -> Vec<usize> {
    let matches = |jvm: &JvmReport| {
        format!("{} {} {}", jvm.name(), jvm.status.label(), jvm.headline)
            .to_lowercase()
            .contains(filter)
    };
    let order = report.fleet_order.iter().copied();
    let matching = order.filter(|&index| report.jvms.get(index).is_some_and(matches)).enumerate();
    matching
        .filter(|&(place, index)| place < limit || index == report.focus)
        .map(|it| it.1)
        .collect()
}

fn row(app: App, index: usize) -> impl IntoView {
    let read = move |read: fn(&JvmReport) -> String| move || of_jvm(app, index, read);
    let layout =
        Callback::new(move |width| of_jvm(app, index, |jvm| sparkline(&jvm.timeline, width)));
    let label = Signal::derive(read(|jvm| Track::Heap.summary(jvm)));
    let numbers: [fn(&JvmReport) -> String; 4] = [
        |jvm| Count(jvm.totals.pauses).to_string(),
        |jvm| or_absent(jvm.totals.max_pause),
        |jvm| or_absent(jvm.metrics.paused_share),
        |jvm| Count(jvm.totals.full_gcs).to_string(),
    ];
    let current = move || (app.focus.get() == index).then_some("true");
    view! {
        <tr aria-current=current on:click=move |_| app.show_jvm(index)>
            <th scope="row">
                <button type="button" class="lead" aria-current=current>{read(JvmReport::name)}</button>
                <div class="muted small">{read(JvmReport::runtime)}</div>
            </th>
            <td class="verdict-cell">
                <span class=read(|jvm| format!("badge {}", jvm.status.label()))>
                    {read(|jvm| jvm.status.label().to_owned())}
                </span>
                " "
                {read(|jvm| jvm.headline.clone())}
            </td>
            <td class="spark"><Chart layout label/></td>
            {numbers.map(|number| view! { <td class="number">{read(number)}</td> }).collect_view()}
        </tr>
    }
}

fn of_jvm<T: Default>(app: App, index: usize, read: impl FnOnce(&JvmReport) -> T) -> T {
    app.report().and_then(|report| report.jvms.get(index).map(read)).unwrap_or_default()
}
