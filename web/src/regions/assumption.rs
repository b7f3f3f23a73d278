//! A field in which the user settles what the input leaves open.

use leptos::prelude::*;
use pausetrail_report::{Assumption, AssumptionRow, Basis};

use crate::app::App;
use crate::investigation::Action;

/// `row` is what the report took it to be. Emptying the field takes a correction back.
pub(super) fn field(app: App, assumption: Assumption, row: Option<&AssumptionRow>) -> AnyView {
    let typed = move || app.assumptions.read().get(&assumption).cloned();
    let error =
        move || pausetrail_analyze::assume(&mut Default::default(), assumption, &typed()?).err();
    let settle = move |event| app.act(Action::Assume(assumption, event_target_value(&event)));
    let taken = row.map(|row| row.value.clone()).unwrap_or_default();
    let value = Memo::new(move |_| typed().unwrap_or_else(|| taken.clone()));
    // The field is drawn again with each report, and the keyboard finds it by this.
    let id = format!("assumption-{}", assumption as usize);
    let is_fixed = !app.has_evidence();
    let control = match assumption.choices() {
        [] => {
            let example = format!("such as {}", assumption.example());
            view! { <input id=id type="text" placeholder=example disabled=is_fixed prop:value=value on:change=settle /> }
                .into_any()
        }
        choices => {
            let option = |&it: &&'static str| view! { <option prop:selected=move || it == value.get()>{it}</option> };
            let options = choices.iter().map(option).collect_view();
            view! { <select id=id disabled=is_fixed on:change=settle>{options}</select> }.into_any()
        }
    };
    let basis = row.map(|row| row.basis);
    view! {
        <div class="field" class:needed={basis == Some(Basis::Needed)}>
            <label>{assumption.label()}{control}</label>
            <span class="muted small">{basis.map(Basis::label)}</span>
            <span class="error small" aria-live="polite">{error}</span>
        </div>
    }
    .into_any()
}
