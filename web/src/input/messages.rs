//! What the page has to say about the input.

use leptos::prelude::*;

use crate::app::App;
use crate::investigation::{Action, Kind};
use crate::protocol::Failure;
use crate::ui;

#[component]
pub(super) fn Messages() -> impl IntoView {
    let app = App::get();
    let set_aside = Memo::new(move |_| app.sources.read().kinds_set_aside());
    view! {
        <div class="set-aside" role="status">
            {move || set_aside.get().into_iter().map(|kind| explain(app, kind)).collect_view()}
        </div>
        <div class="complaints" role="alert">{move || complaint(app)}</div>
    }
}

fn explain(app: App, kind: Kind) -> AnyView {
    let remove = move || {
        let sources = app.sources.get_untracked();
        let aside =
            sources.listed().iter().filter(|it| it.kind == kind && sources.is_set_aside(it));
        app.act(Action::Remove(aside.map(|source| source.id).collect()));
    };
    let (words, choices) = match kind {
        Kind::Evidence => (
            "Your own input is set aside while this is shown.",
            vec![ui::button("lead", "Go back to it", move || app.act(Action::Show(None)))],
        ),
        Kind::Example => (
            "The example is set aside. Is your input from the same JVM?",
            vec![
                ui::button("lead", "Read them together", move || app.act(Action::KeepExample)),
                ui::button("lead", "Drop the example", remove),
            ],
        ),
        Kind::Report => (
            "A link or a saved report cannot be read together with other input, so it is set aside.",
            vec![ui::button("lead", "Drop it", remove)],
        ),
    };
    view! { <p class="controls small"><span class="muted">{words}</span>{choices}</p> }.into_any()
}

/// The stylesheet keeps it in the window, since a paste or a drop works anywhere on the page.
fn complaint(app: App) -> Option<AnyView> {
    let failure = app.analysis.failure.get();
    let words = app.notice.get().or_else(|| failure.as_ref().map(Failure::to_string))?;
    let is_stale = failure.is_some() && app.is_stale();
    let is_worth_retrying = matches!(failure, Some(Failure::Died(_) | Failure::Stopped));
    let dismiss = move || match app.notice.get_untracked() {
        Some(_) => app.notice.set(None),
        None => app.analysis.failure.set(None),
    };
    // It is all that says that the report is of other input, so then it stays.
    let can_dismiss = !is_stale || app.notice.read().is_some();
    let view = view! {
        <div class="notice warning">
            <p>{words}</p>
            <div class="controls">
                {is_stale.then(|| ui::paragraph("small", "The report below is of the earlier input."))}
                {is_worth_retrying.then(|| ui::button("", "Read again", move || app.read_again()))}
                {is_stale.then(|| ui::button("", "Take it back", move || app.undo()))}
                {can_dismiss.then(|| ui::button("quiet", "Dismiss", dismiss))}
            </div>
        </div>
    };
    Some(view.into_any())
}
