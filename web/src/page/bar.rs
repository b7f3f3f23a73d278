//! The bar that stays at the top.

use leptos::prelude::*;

use crate::app::App;
use crate::scroll;
use crate::sharing::Share;

/// The ids of the regions, with short names.
const SECTIONS: [(&str, &str); 13] = [
    ("top", "Verdict"),
    ("timeline", "Timeline"),
    ("heap", "Heap"),
    ("threads", "Threads"),
    ("causes", "Causes"),
    ("chains", "Chains"),
    ("ooms", "OOM"),
    ("safepoints", "Safepoints"),
    ("tlab", "TLAB"),
    ("evidence", "Evidence"),
    ("events", "Events"),
    ("compare", "Compare"),
    ("record", "Decision"),
];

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
    let anchor = |(id, name): (&'static str, &'static str)| {
        let go = move |event: leptos::ev::MouseEvent| {
            event.prevent_default();
            scroll::reveal(id);
        };
        view! { <a href="#" on:click=go>{name}</a> }
    };
    view! { <nav aria-label="Sections">{SECTIONS.into_iter().map(anchor).collect_view()}</nav> }
        .into_any()
}
