//! The decision record: drafted from the findings, edited here, and kept in the browser.

use leptos::prelude::*;
use pausetrail_report::Report;
use pausetrail_share::{Conditions, DecisionRecord as Record, Field};

use crate::app::App;
use crate::browser;
use crate::ui::{self, Region};

#[derive(Clone, Copy)]
struct Form {
    app: App,
    /// Typing changes it without notice, so that the field under the cursor is not redrawn.
    record: RwSignal<Option<Record>>,
    /// False once the browser has refused to keep an edit.
    is_kept: RwSignal<bool>,
}

#[component]
pub(crate) fn DecisionRecord() -> impl IntoView {
    let app = App::get();
    let form = Form { app, record: RwSignal::new(None), is_kept: RwSignal::new(true) };
    Effect::new(move || form.record.set(app.report().map(|report| form.load(&report))));
    let is_open = RwSignal::new(false);
    let keeping = move || match form.is_kept.get() {
        true => {
            "Edits are kept in this browser, and come back when this input or its link is opened."
        }
        false => "This browser will not keep your edits. Save the record before you leave.",
    };
    view! {
        <Region id="record" title="Decision record" about="Drafted from the findings, for you to edit">
            <details class="folded" on:toggle=move |_| is_open.set(true)>
                <summary>"Evidence, hypothesis, options, thresholds and owners"</summary>
                {move || is_open.get().then(|| form.record.read().as_ref().map(|it| form.draw(it)))}
                <p class="muted small">{keeping}</p>
            </details>
        </Region>
    }
}

impl Form {
    /// The draft for this report, with the edits that the browser kept or, failing that, ours.
    fn load(self, report: &Report) -> Record {
        let saved = match self.is_kept.get_untracked() {
            true => browser::recall(&Record::storage_key(report)),
            false => self.record.read_untracked().as_ref().map(Record::save),
        };
        let restored = saved.and_then(|saved| Record::restore(report, &saved));
        restored.unwrap_or_else(|| Record::new(report, Conditions::of(report)))
    }

    fn change(self, change: &dyn Fn(&mut Record, &Report)) {
        let Some(report) = self.app.slot.report.get_untracked() else { return };
        if let Some(record) = self.record.write_untracked().as_mut() {
            change(record, &report);
            self.is_kept
                .set(browser::remember(&Record::storage_key(&report), Some(&record.save())));
        }
    }

    fn discard(self) {
        let Some(report) = self.app.slot.report.get_untracked() else { return };
        let question = "Discard your edits to the decision record?";
        if window().confirm_with_message(question) == Ok(true) {
            browser::remember(&Record::storage_key(&report), None);
            self.record.set(Some(Record::new(&report, Conditions::of(&report))));
        }
    }

    fn save(self) {
        if let Some(record) = self.record.read_untracked().as_ref() {
            browser::download(
                "decision-record.md",
                &browser::blob_of(&record.to_markdown().into()),
            );
        }
    }

    fn draw(self, record: &Record) -> AnyView {
        let now = record.conditions;
        let controls = vec![
            self.condition(
                "OOMs have begun",
                now.ooms_begun,
                Conditions { ooms_begun: !now.ooms_begun, ..now },
            ),
            self.condition(
                "There is only one replica",
                now.single_replica,
                Conditions { single_replica: !now.single_replica, ..now },
            ),
            ui::button("end", "Save the record", move || self.save()),
            ui::button("quiet", "Discard edits", move || self.discard()),
        ];
        let fields = record.fields.iter().map(|field| self.field(field)).collect();
        ui::block("stack", vec![ui::block("controls", controls), ui::block("record", fields)])
    }

    fn condition(self, label: &'static str, holds: bool, toggled: Conditions) -> AnyView {
        let toggle = move |_| {
            self.change(&|record, report| record.set_conditions(report, toggled));
            self.record.notify();
        };
        view! { <label class="choice"><input type="checkbox" prop:checked=holds on:change=toggle />{label}</label> }
            .into_any()
    }

    fn field(self, &Field { key, label, ref text }: &Field) -> AnyView {
        let edit = move |event| {
            self.change(&|record, _| record.edit(key, &event_target_value(&event)));
        };
        view! { <label>{label}<textarea rows="6" prop:value=text.clone() on:input=edit /></label> }
            .into_any()
    }
}
