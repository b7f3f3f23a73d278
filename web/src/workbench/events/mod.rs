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
use self::scroll::Scroll;
pub(crate) use self::scroll::VISIBLE_ROWS;
use super::EVENTS;
use super::chart::pixels;
use crate::app::App;
use crate::engine::follow;
use crate::protocol::{EventPage, ListEvents};
use crate::ui::Region;

/// Rows are fetched in blocks of this many: the block on show, and one on either side.
const BLOCK: usize = 2 * VISIBLE_ROWS;

#[component]
pub(crate) fn Events() -> impl IntoView {
    let app = App::get();
    let has_evidence = Memo::new(move |_| app.has_evidence());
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
    let (app, frame) = (App::get(), NodeRef::<Div>::new());
    let first = Memo::new(move |_| app.view.read().first_row);
    let query = Memo::new(move |_| app.event_query());
    let (reply, busy) = follow(app.analysis, move || {
        let start = (first.get() / BLOCK).saturating_sub(1) * BLOCK;
        Some(ListEvents { query: query.get(), rows: start..start + 3 * BLOCK })
    });
    let page = Memo::new(move |_| reply.get().and_then(Result::ok).unwrap_or_default());
    // The query that `page` is of, from the frame after it is drawn.
    let listed = RwSignal::new(None);
    Effect::new(move || {
        if !busy.get() {
            let query = query.get_untracked();
            request_animation_frame(move || _ = listed.try_set(Some(query)));
        }
    });
    let scroll = Memo::new(move |_| Scroll { rows: page.read().total });
    let move_to = move |row: usize| app.scroll_events(row.min(scroll.get_untracked().last()));
    // The row at which the frame's own scrolling last left it.
    let scrolled_to = StoredValue::new(None);
    Effect::new(move || {
        let (row, scroll) = (first.get(), scroll.get());
        if scrolled_to.get_value() != Some((row, scroll)) {
            scrolled_to.set_value(None);
            // The frame has its new length only after this effect has run.
            request_animation_frame(move || {
                if let Some(frame) = frame.try_get_untracked().flatten() {
                    frame.set_scroll_top(scroll.offset(row));
                }
            });
        }
    });
    let on_scroll = move |_| {
        let (offset, scroll) = (frame.get().map_or(0, |frame| frame.scroll_top()), scroll.get());
        let is_at_place = (scroll.offset(first.get().min(scroll.last())) - offset).abs() <= 1;
        // A list that is being replaced scrolls as it shrinks, which is no wish of the user's.
        if !is_at_place && listed.get() == Some(query.get()) {
            scrolled_to.set_value(Some((scroll.row(offset), scroll)));
            move_to(scroll.row(offset));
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
            id="event-table"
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
                <thead>{rows::head(app)}</thead>
                <tbody>{move || rows::body(app, shown.get())}</tbody>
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
