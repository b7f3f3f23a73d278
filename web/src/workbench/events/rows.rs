//! The head and the rows of the event table.

use leptos::prelude::*;
use pausetrail_chart::Series;
use pausetrail_model::CycleOutcome;
use pausetrail_report::{EventKind, EventRow, EventSort};

use crate::app::App;
use crate::investigation::Step;
use crate::protocol::EventPage;
use crate::workbench::chart::Swatch;

/// Each column's name, class and order.
const COLUMNS: [(&str, &str, Option<EventSort>); 8] = [
    ("Time", "time", Some(EventSort::Time)),
    ("Kind", "kind", Some(EventSort::Kind)),
    ("Duration", "number", Some(EventSort::Duration)),
    ("Cause", "cause", Some(EventSort::Cause)),
    ("To safepoint", "number", None),
    ("Heap after", "number", Some(EventSort::HeapAfter)),
    ("Freed", "number", Some(EventSort::Freed)),
    ("GC id", "number id", None),
];

pub(super) fn head(app: App) -> impl IntoView {
    let column = move |(name, class, sort): (&'static str, &'static str, Option<EventSort>)| {
        let order = move || {
            let events = &app.view.read().events;
            let order = if events.descending { "descending" } else { "ascending" };
            (Some(events.sort) == sort).then_some(order)
        };
        let label = match sort {
            Some(sort) => {
                view! { <button type="button" on:click=move |_| sort_by(app, sort)>{name}</button> }
                    .into_any()
            }
            None => name.into_any(),
        };
        view! { <th scope="col" class=class aria-sort=order>{label}</th> }
    };
    view! { <tr aria-rowindex="1">{COLUMNS.map(column).collect_view()}</tr> }
}

/// Amounts sort with the largest first, since that is the one being looked for.
fn sort_by(app: App, sort: EventSort) {
    let is_amount = matches!(sort, EventSort::Duration | EventSort::HeapAfter | EventSort::Freed);
    app.look(Step::New, |view| {
        let events = &mut view.events;
        events.descending = if events.sort == sort { !events.descending } else { is_amount };
        events.sort = sort;
    });
}

pub(super) fn body(app: App, shown: EventPage) -> impl IntoView {
    let (format, selected) = (app.format(), app.selected.get());
    let row = |(event, index): (EventRow, usize)| {
        let is_selected = selected.as_ref().and_then(|it| it.event()) == Some(&event);
        let (time, kind, notes) = (format.moment(event.at), event.kind, event.notes.join(", "));
        let (date, time) = time.split_at(time.find(':').and(time.find(' ')).map_or(0, |at| at + 1));
        let (cause, duration) = (event.cause.clone(), text(event.duration));
        let freed = event.before.zip(event.after).map(|(before, after)| before - after);
        let numbers =
            [text(event.time_to_safepoint), text(event.after), text(freed), text(event.gc_id)];
        view! {
            <tr
                aria-rowindex=index
                aria-current=is_selected.then_some("true")
                on:click=move |_| app.select_event(event.clone())
            >
                <td><button type="button" class="lead"><span class="date">{date.to_owned()}</span>{time.to_owned()}</button></td>
                <td><Swatch series=series_of(kind)/>{kind.label()}</td>
                <td class="number">{duration}</td>
                <td class="cause">{cause} " " <span class="muted">{notes}</span></td>
                {numbers.map(|number| view! { <td class="number">{number}</td> }).collect_view()}
            </tr>
        }
    };
    // The head is the first row, and they count from one.
    shown.rows.into_iter().zip(shown.first + 2..).map(row).collect_view()
}

fn text(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

pub(in crate::workbench) fn series_of(kind: EventKind) -> Series {
    match kind {
        EventKind::Pause(kind) => Series::Pause(kind),
        EventKind::Cycle => Series::Cycle(CycleOutcome::Completed),
        EventKind::Safepoint => Series::TimeToSafepoint,
        EventKind::Stall => Series::Stall,
    }
}
