//! The decision records that this browser keeps, whatever is open.

use std::cmp::Reverse;

use leptos::prelude::*;
use pausetrail_model::{StableSort, WallTime};
use pausetrail_report::{ReportClock, ShownAs};
use pausetrail_share::{DecisionRecord as Record, Field};

use super::record::{delete, edit, field, save};
use crate::app::App;
use crate::investigation::Notes;
use crate::protocol::Clock;
use crate::{focus, ui};

const ID: &str = "saved-records";

#[component]
pub(crate) fn SavedRecords() -> impl IntoView {
    let app = App::get();
    // An id grows with the time at which its record was begun, so an edit moves no row.
    let ids = Memo::new(move |_| {
        let mut ids: Vec<String> = app.notebook(|it| it.records.keys().cloned().collect());
        ids.stable_sort_by_key(|id| Reverse(u64::from_str_radix(id, 16).ok()));
        ids
    });
    view! {
        <div id=ID class="stack">
            <h3 hidden=move || ids.read().is_empty()>"Saved decision records"</h3>
            <ul class="saved-records" aria-label="Saved decision records" hidden=move || ids.read().is_empty()>
                <For each=move || ids.get() key=String::clone children=move |id| row(app, id) />
            </ul>
        </div>
    }
}

fn row(app: App, id: String) -> AnyView {
    let (id, is_open) = (StoredValue::new(id), RwSignal::new(false));
    let notes = Memo::new(move |_| {
        app.notebook(|it| it.records.get(&*id.read_value()).cloned().unwrap_or_default())
    });
    let is_current =
        Memo::new(move |_| app.notebook(|it| it.current_id() == Some(&id.read_value())));
    let can_be_used = Memo::new(move |_| app.report().is_some() && !is_current.get());
    let title = move || match notes.read().title.as_str() {
        "" => "A record from an earlier release".to_owned(),
        title => title.to_owned(),
    };
    let remove = move || {
        focus::give_to_id(ID);
        delete(app, &id.get_value(), "Delete this decision record?");
    };
    let opened = move || {
        let record = move || Record::of_edits(notes.get_untracked().edits);
        let one = move |&Field { key, label, .. }: &Field| {
            let text = Memo::new(move |_| notes.read().edits.get(key).cloned().unwrap_or_default());
            field(label, text, move |text| app.write(Some(&id.get_value()), edit(key, text)))
        };
        view! {
            <div class="record">{record().fields.iter().map(one).collect_view()}</div>
            <div class="controls">
                {ui::button("", "Save as Markdown", move || save(&record()))}
                {move || can_be_used.get().then(|| ui::button("", "Use for this report", move || app.use_notes_here(&id.get_value())))}
                <span class="muted small">"Only edited fields are kept. The logs draft the rest."</span>
            </div>
        }
    };
    view! {
        <li class="stack">
            <div class="controls">
                <strong>{title}</strong>
                {move || is_current.get().then(|| ui::badge("note", "this report"))}
                <span class="muted small excerpt">{move || excerpt(&notes.read(), app.clock.get())}</span>
                <button type="button" aria-expanded=move || is_open.get().to_string() on:click=move |_| is_open.update(|it| *it ^= true)>
                    "Open"
                </button>
                {ui::button("quiet", "Delete", remove)}
            </div>
            {move || is_open.get().then(opened)}
        </li>
    }
    .into_any()
}

/// When it was last edited, and the last line of an edit, which is most often the user's own.
fn excerpt(notes: &Notes, clock: Clock) -> String {
    let shown = if clock == Clock::Local { clock.into() } else { ShownAs::Utc };
    let date = notes.edited_at_ms.map(|ms| {
        let zero = Some(WallTime::from(ms as f64 / 1000.0));
        ReportClock { zero, shown, ..ReportClock::default() }.describe(Default::default())
    });
    let words = notes.edits.values().find_map(|edit| edit.trim().lines().last());
    date.as_deref().into_iter().chain(words).collect::<Vec<_>>().join(" · ")
}
