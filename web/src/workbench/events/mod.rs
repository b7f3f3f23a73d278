//! The event table. Only the rows on show exist, and only those near them leave the worker.

mod filters;
mod rows;
mod scroll;

use leptos::html::Div;
use leptos::prelude::*;
use pausetrail_model::Count;
use web_sys::KeyboardEvent;

use self::filters::Filters;
pub(super) use self::rows::series_of;
use self::scroll::{Scroll, VISIBLE_ROWS};
use super::calls::{EventPage, ListEvents, follow};
use super::chart::pixels;
use super::{Bench, EVENTS};
use crate::ui::Region;

/// Rows are fetched in blocks of this many: the block on show, and one on either side.
const BLOCK: usize = 2 * VISIBLE_ROWS;

#[component]
pub(crate) fn Events() -> impl IntoView {
    let slot = Bench::get().app.slot;
    let has_evidence = Memo::new(move |_| slot.has_evidence());
    let content = move || match has_evidence.get() {
        true => view! { <Filters/><EventTable/> }.into_any(),
        false => view! { <p class="muted">{NO_EVIDENCE}</p> }.into_any(),
    };
    view! { <Region id=EVENTS title="Events" about="Each pause, cycle, safepoint and stall in the range.">{content}</Region> }
}

pub(super) const NO_EVIDENCE: &str = "A link or a saved report holds conclusions, and no events or \
    raw lines. Open the log itself to drill down.";

#[component]
fn EventTable() -> impl IntoView {
    let (bench, frame, first) = (Bench::get(), NodeRef::<Div>::new(), RwSignal::new(0));
    let query = Memo::new(move |_| bench.event_query());
    let (reply, busy) = follow(bench.app.slot, move || {
        let start = (first.get() / BLOCK).saturating_sub(1) * BLOCK;
        Some(ListEvents { query: query.get(), rows: start..start + 3 * BLOCK })
    });
    let page = Memo::new(move |_| reply.get().and_then(Result::ok).unwrap_or_default());
    let scroll = Memo::new(move |_| Scroll { rows: page.read().total });
    let move_to = move |row: usize| {
        first.set(row.min(scroll.get_untracked().last()));
        if let Some(frame) = frame.get_untracked() {
            frame.set_scroll_top(scroll.get_untracked().offset(first.get_untracked()));
        }
    };
    Effect::watch(
        move || query.track(),
        move |(), _, _| {
            if first.get_untracked() > 0 {
                move_to(0)
            }
        },
        false,
    );
    let on_scroll = move |_| {
        let (offset, scroll) = (frame.get().map_or(0, |frame| frame.scroll_top()), scroll.get());
        // Where a pixel stands for several rows, the keyboard's place is the more exact.
        if scroll.offset(first.get()) != offset {
            first.set(scroll.row(offset));
        }
    };
    let on_key = move |event: KeyboardEvent| {
        if let Some(row) = scroll::after_key(&event.key(), first.get()) {
            event.prevent_default();
            move_to(row);
        }
    };
    let shown = Memo::new(move |_| on_show(&page.read(), first.get()));
    let status = move || match reply.read().as_ref()? {
        Ok(_) => Some(position(&shown.read())),
        Err(failure) => Some(failure.to_string()),
    };
    view! {
        <div
            class="event-frame"
            node_ref=frame
            tabindex="0"
            role="group"
            aria-label="Event table"
            aria-busy=move || busy.get().to_string()
            on:scroll=on_scroll
            on:keydown=on_key
        >
            <table aria-rowcount=move || shown.read().total + 1>
                <thead>{rows::head(bench)}</thead>
                <tbody>{move || rows::body(bench, shown.get())}</tbody>
            </table>
            <div style:height=move || pixels(scroll.get().length())></div>
        </div>
        <p class="muted small" role="status">{status}</p>
    }
}

/// The rows from `first`. Until those arrive it gives the nearest to hand, so no scroll shows blanks.
fn on_show(page: &EventPage, first: usize) -> EventPage {
    let skipped =
        first.saturating_sub(page.first).min(page.rows.len().saturating_sub(VISIBLE_ROWS));
    let rows = page.rows.iter().skip(skipped).take(VISIBLE_ROWS).cloned().collect();
    EventPage { total: page.total, first: page.first + skipped, rows }
}

fn position(shown: &EventPage) -> String {
    let [from, to, total] =
        [shown.first + 1, shown.first + shown.rows.len(), shown.total].map(|it| Count(it as u64));
    match shown.total {
        0 => "No event in this range passes the filters.".to_owned(),
        1 => "1 event".to_owned(),
        2..=VISIBLE_ROWS => format!("{total} events"),
        _ => format!("{from} to {to} of {total} events"),
    }
}
