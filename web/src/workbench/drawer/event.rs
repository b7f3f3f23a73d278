//! What is known of one event.

use leptos::prelude::*;
use pausetrail_chart::TimeFormat;
use pausetrail_model::Nanos;
use pausetrail_report::EventRow;

use crate::ui;
use crate::workbench::chart::Swatch;
use crate::workbench::events::series_of;

pub(super) fn title(event: &EventRow) -> AnyView {
    let id = event.gc_id.map(|id| format!(" GC({id})"));
    let cause = event.cause.as_ref().map(|cause| format!(": {cause}"));
    view! { <Swatch series=series_of(event.kind)/>{event.kind.label()}{id}{cause} }.into_any()
}

pub(super) fn figures(event: &EventRow, format: TimeFormat) -> AnyView {
    let capacity = event.capacity.map(|capacity| format!(" of {capacity}")).unwrap_or_default();
    let heap = event.before.zip(event.after);
    let facts = [
        ("Start", Some(format.moment(event.at))),
        ("Duration", event.duration.map(|time| time.to_string())),
        ("To safepoint", event.time_to_safepoint.map(|time| time.to_string())),
        ("Heap", heap.map(|(before, after)| format!("{before} → {after}{capacity}"))),
        ("CPU", event.cpu.map(|[user, sys, real]| format!("user {user}, sys {sys}, real {real}"))),
        ("Noted", (!event.notes.is_empty()).then(|| event.notes.join(", "))),
    ];
    let facts = facts.into_iter().filter_map(|(name, value)| Some((name, value?.into_any())));
    ui::definitions("run-in", facts.collect())
}

pub(super) fn phases(event: &EventRow) -> AnyView {
    let logged: Nanos = event.phases.iter().map(|&(_, time)| time).sum();
    let whole = event.duration.unwrap_or_default().max(logged);
    let row = |(name, time): &(String, Nanos)| {
        let share = time.share_of(whole).unwrap_or_default();
        view! {
            <tr>
                <th scope="row">{name.clone()}</th>
                <td><span class="gauge"><span class="working" style:width=ui::percent(share)></span></span></td>
                <td class="number">{time.to_string()}</td>
            </tr>
        }
    };
    view! {
        <table class="phases" hidden=event.phases.is_empty()>
            <caption>"Phases"</caption>
            <tbody>{event.phases.iter().map(row).collect_view()}</tbody>
        </table>
    }
    .into_any()
}
