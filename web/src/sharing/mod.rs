//! How a report leaves the page: as a link, a file or a decision record.

mod exports;
mod link;
mod record;
mod saved;

use leptos::ev;
use leptos::prelude::*;

pub(crate) use record::DecisionRecord;
pub(crate) use saved::SavedRecords;

use crate::focus;

/// The Share button, and the panel that it reveals.
#[component]
pub(crate) fn Share() -> impl IntoView {
    let is_open = RwSignal::new(false);
    let close = move || {
        is_open.set(false);
        focus::give_to_id("share");
    };
    let escape = window_event_listener(ev::keydown, move |event| {
        if event.key() == "Escape" && is_open.get_untracked() {
            close();
        }
    });
    on_cleanup(|| escape.remove());
    let panel = move || {
        // Until the link has taken its room, a button under it would move from under the pointer.
        let has_settled = RwSignal::new(false);
        view! {
            <div class="share-panel stack">
                <link::LinkMaker has_settled />
                <div class="stack" hidden=move || !has_settled.get()><exports::Exports /></div>
                {crate::ui::button("quiet close", "Close", close)}
            </div>
        }
    };
    view! {
        <button
            type="button"
            id="share"
            class="primary"
            aria-expanded=move || is_open.get().to_string()
            on:click=move |_| is_open.update(|is_open| *is_open = !*is_open)
        >
            "Share"
        </button>
        {move || is_open.get().then(panel)}
    }
}
