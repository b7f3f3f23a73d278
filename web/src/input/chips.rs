//! Everything that affects the report, each with a way to remove it.

use leptos::prelude::*;
use pausetrail_model::Count;

use crate::app::App;
use crate::investigation::{Action, Source, Sources};
use crate::ui;

/// With more sources than this, a button spreads them over several rows.
const FEW: usize = 3;
/// A folder may hold thousands of files. The rest are drawn when the list is spread out.
const MOST_IN_A_ROW: usize = 200;

#[component]
pub(super) fn Chips() -> impl IntoView {
    let (app, is_asked) = (App::get(), RwSignal::new(false));
    let count = Memo::new(move |_| app.sources.read().listed().len());
    let is_spread = Memo::new(move |_| is_asked.get() && count.get() > FEW);
    let window = Memo::new(move |_| app.view.read().window);
    let zoom = move || {
        let span = app.format().span(window.get()?);
        Some(chip("the zoom", "Only".to_owned(), span, move || app.keep_zooms(0)))
    };
    let assumptions = move || {
        let one = |(which, text): (pausetrail_report::Assumption, String)| {
            let remove = move || app.act(Action::Assume(which, String::new()));
            chip(&format!("the assumption “{text}”"), which.label().to_owned(), text, remove)
        };
        app.assumptions.get().into_iter().map(one).collect_view()
    };
    let attachments = move || {
        let one = |(source, jvm): (String, String)| {
            let (what, label) =
                (format!("the choice of a JVM for {source}"), format!("{source} is from"));
            chip(&what, label, jvm, move || {
                app.act(Action::Attach { source: source.clone(), jvm: None })
            })
        };
        app.sources.read().attachments().clone().into_iter().map(one).collect_view()
    };
    let listed = move || {
        let sources = app.sources.read();
        let drawn = if is_spread.get() { usize::MAX } else { MOST_IN_A_ROW };
        // The newest comes first, so that it is in sight.
        sources.listed().iter().rev().take(drawn).map(|it| source(app, &sources, it)).collect_view()
    };
    view! {
        <div class="chips" class:spread=is_spread role="group" aria-label="What the report is made from">
            {zoom}{assumptions}{attachments}{listed}
        </div>
        <button
            type="button"
            class="quiet"
            hidden=move || count.get() <= FEW
            aria-expanded=move || is_spread.get().to_string()
            on:click=move |_| is_asked.set(!is_spread.get())
        >
            {move || format!("All {}", Count(count.get() as u64))}
        </button>
    }
}

fn source(app: App, sources: &Sources, source: &Source) -> AnyView {
    let (id, name, is_set_aside) =
        (source.id, source.name.to_string(), sources.is_set_aside(source));
    let detail = match (is_set_aside, source.is_unread) {
        (true, _) => {
            ("set aside: ", ui::button("lead", "show", move || app.act(Action::Show(Some(id)))))
                .into_any()
        }
        (_, true) => {
            ("not read: ", ui::button("lead", "read", move || app.read_again())).into_any()
        }
        _ => source.size.to_string().into_any(),
    };
    view! {
        <span class="chip" class:left-out={is_set_aside || source.is_unread}>
            <span class="name" title=name.clone()>{name.clone()}</span>
            <span class="muted">{detail}</span>
            {remover(&name, Box::new(move || app.act(Action::Remove(vec![id]))))}
        </span>
    }
    .into_any()
}

/// A choice that is in force. `what` names it for the button that removes it.
pub(crate) fn chip(
    what: &str,
    label: String,
    value: String,
    remove: impl Fn() + 'static,
) -> AnyView {
    view! { <span class="chip choice-made"><span class="muted">{label}</span>{value}{remover(what, Box::new(remove))}</span> }
        .into_any()
}

fn remover(what: &str, remove: Box<dyn Fn()>) -> AnyView {
    view! { <button type="button" class="quiet" aria-label=format!("Remove {what}") on:click=move |_| remove()>"×"</button> }
        .into_any()
}
