//! The decision record: drafted from the findings, edited here, and kept in the browser.

use leptos::prelude::*;
use pausetrail_share::{Conditions, DecisionRecord as Record, Field};

use super::saved::SavedRecords;
use crate::app::App;
use crate::browser;
use crate::investigation::Notes;
use crate::ui::{self, Region};

#[component]
pub(crate) fn DecisionRecord() -> impl IntoView {
    let (app, was_opened) = (App::get(), RwSignal::new(false));
    let has_notes = Memo::new(move |_| app.notebook(|it| it.current().is_some()));
    let keeping = move || match app.keeps_notes.get() {
        true => {
            "Edits are kept in this browser, and come back when this JVM's logs or link are opened."
        }
        false => "This browser will not keep your edits. Save the record before you leave.",
    };
    view! {
        <Region id="record" title="Decision record" about="Drafted from the findings, for you to edit">
            <details class="folded" on:toggle=move |_| was_opened.set(true)>
                <summary>
                    "Evidence, hypothesis, options, thresholds and owners "
                    {move || has_notes.get().then(|| ui::badge("note", "has your edits"))}
                </summary>
                <Show when=move || was_opened.get()>{form(app)}</Show>
                <p class="muted small">{keeping}</p>
            </details>
            <SavedRecords />
        </Region>
    }
}

fn form(app: App) -> AnyView {
    let conditions = Memo::new(move |_| {
        let chosen = app.notebook(|it| {
            it.current().filter(|it| !it.has_drafted_conditions).map(|it| it.conditions)
        });
        chosen.or_else(|| app.report().as_deref().map(Conditions::of)).unwrap_or_default()
    });
    let draft =
        Memo::new(move |_| Record::new(&app.report().unwrap_or_default(), conditions.get()));
    let condition = move |label: &'static str, field: fn(&mut Conditions) -> &mut bool| {
        let toggle = move |_| {
            let mut toggled = conditions.get_untracked();
            *field(&mut toggled) ^= true;
            app.write(None, |notes| {
                (notes.conditions, notes.has_drafted_conditions) = (toggled, false)
            });
        };
        let holds = move || *field(&mut conditions.get());
        view! { <label class="choice"><input type="checkbox" prop:checked=holds on:change=toggle />{label}</label> }
    };
    let edits = move || {
        app.notebook(|it| it.current().map(|notes| notes.edits.clone()).unwrap_or_default())
    };
    let discard = move || {
        if let Some(id) = untrack(|| app.notebook(|it| it.current_id().map(str::to_owned))) {
            delete(app, &id, "Discard your edits to the decision record?");
        }
    };
    let text = move |key: &str| {
        let drafted =
            || draft.read().fields.iter().find(|it| it.key == key).map(|it| it.text.clone());
        edits().remove(key).or_else(drafted).unwrap_or_default()
    };
    let field = move |&Field { key, label, .. }: &Field| {
        field(label, Memo::new(move |_| text(key)), move |text| app.write(None, edit(key, text)))
    };
    view! {
        <div class="stack">
            <div class="controls">
                {condition("OOMs have begun", |it| &mut it.ooms_begun)}
                {condition("There is only one replica", |it| &mut it.single_replica)}
                {ui::button("end", "Save the record", move || save(&draft.get().with_edits(edits())))}
                {ui::button("quiet", "Discard edits", discard)}
            </div>
            <div class="record">{draft.get_untracked().fields.iter().map(field).collect_view()}</div>
        </div>
    }
    .into_any()
}

pub(super) fn field(
    label: &'static str,
    text: Memo<String>,
    write: impl Fn(String) + 'static,
) -> AnyView {
    view! { <label>{label}<textarea rows="6" prop:value=text on:input=move |event| write(event_target_value(&event)) /></label> }
        .into_any()
}

pub(super) fn edit(key: &str, text: String) -> impl FnOnce(&mut Notes) {
    move |notes| _ = notes.edits.insert(key.to_owned(), text)
}

pub(super) fn save(record: &Record) {
    browser::download("decision-record.md", &browser::blob_of(&record.to_markdown().into()));
}

/// Back does not bring a record back, so this asks first.
pub(super) fn delete(app: App, id: &str, question: &str) {
    if window().confirm_with_message(question) == Ok(true) {
        app.delete_notes(id);
    }
}
