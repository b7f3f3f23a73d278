//! A field in which the user settles what the input leaves open.

use leptos::prelude::*;
use pausetrail_report::{Assumption, AssumptionRow, Basis};

use crate::app::App;

/// `row` is what the report took it to be. Emptying the field takes a correction back.
pub(super) fn field(app: App, assumption: Assumption, row: Option<&AssumptionRow>) -> AnyView {
    let error = ArcRwSignal::new(None);
    let settle = {
        let error = error.clone();
        move |event| {
            let mut assumptions = app.assumptions.get_untracked();
            let text = event_target_value(&event);
            error.set(pausetrail_analyze::assume(&mut assumptions, assumption, &text).err());
            app.assumptions.set(assumptions);
        }
    };
    let value = row.map(|row| row.value.clone()).unwrap_or_default();
    let is_fixed = !app.slot.has_evidence();
    let control = match assumption.choices() {
        [] => {
            let example = format!("such as {}", assumption.example());
            view! { <input type="text" placeholder=example disabled=is_fixed prop:value=value on:change=settle /> }
                .into_any()
        }
        choices => {
            let option =
                |&it: &&'static str| view! { <option prop:selected={it == value}>{it}</option> };
            let options = choices.iter().map(option).collect_view();
            view! { <select disabled=is_fixed on:change=settle>{options}</select> }.into_any()
        }
    };
    let basis = row.map(|row| row.basis);
    view! {
        <div class="field" class:needed={basis == Some(Basis::Needed)}>
            <label>{assumption.label()}{control}</label>
            <span class="muted small">{basis.map(Basis::label)}</span>
            <span class="error small" aria-live="polite">{move || error.get()}</span>
        </div>
    }
    .into_any()
}
