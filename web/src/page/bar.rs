//! The bar that stays at the top.

use leptos::prelude::*;
use pausetrail_analyze::document::REGIONS;

use crate::app::App;
use crate::scroll;
use crate::sharing::Share;

/// The ids of the regions around the report's own sections, with short names.
const FIRST: [(&str, &str); 1] = [("top", "Verdict")];
const LAST: [(&str, &str); 3] =
    [("events", "Events"), ("compare", "Compare"), ("record", "Decision")];

#[component]
pub(super) fn Bar(has_report: Memo<bool>) -> impl IntoView {
    let theme = App::get().theme;
    let other_theme = move || if theme.is_dark() { "Light theme" } else { "Dark theme" };
    view! {
        <div id="top"></div>
        <header class="bar">
            <h1>"Pausetrail"</h1>
            {move || has_report.get().then(sections)}
            <div class="controls end">
                <button
                    type="button"
                    class="quiet theme"
                    aria-label=other_theme
                    title=other_theme
                    on:click=move |_| theme.toggle()
                ></button>
                {move || has_report.get().then(Share)}
            </div>
        </header>
    }
}

/// These leave the address alone, since its fragment may hold a shared report.
fn sections() -> AnyView {
    let anchor = |(id, name): (&'static str, String)| {
        let go = move |event: leptos::ev::MouseEvent| {
            event.prevent_default();
            scroll::reveal(id);
        };
        view! { <a href="#" on:click=go>{name}</a> }
    };
    let of_report = REGIONS.iter().map(|region| (region.id, short_name(region.id, region.title)));
    let named = |(id, name): (&'static str, &str)| (id, name.to_owned());
    let all = FIRST.map(named).into_iter().chain(of_report).chain(LAST.map(named));
    view! { <nav aria-label="Sections">{all.map(anchor).collect_view()}</nav> }.into_any()
}

/// The word of a title that its id spells, such as "Chains" of "Escalation chains".
fn short_name(id: &str, title: &str) -> String {
    let word = title.split(' ').find(|word| id.starts_with(&word.to_lowercase())).unwrap_or(title);
    let (first, rest) = word.split_at_checked(1).unwrap_or_default();
    first.to_uppercase() + rest
}
