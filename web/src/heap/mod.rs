//! Explores the latest heap dump of the JVM on show: a picture, a tree, the classes and paths.
//! A link has no graph behind it, and shows only the report's own section.

mod picture;
mod rows;
mod tree;

use leptos::prelude::*;
use pausetrail_model::{Bytes, HeapAnswer, HeapQuestion};

use self::rows::{Line, Rows};
use crate::app::App;
use crate::engine::follow;
use crate::protocol::Json;
use crate::ui;

/// The id of the region that it goes into.
pub(crate) const REGION: &str = "heap";

pub(crate) fn explorer(app: App) -> AnyView {
    let dump = Memo::new(move |_| {
        let latest =
            app.jvm(|jvm| jvm.heap_dumps.last().map(|it| (it.file.clone(), it.reachable.strongly)));
        latest.filter(|_| app.has_evidence())
    });
    let drawn = move || {
        // Ids of rows mean nothing to the next worker.
        app.analysis.opened.track();
        dump.get().map(|(file, whole)| untrack(|| explore(Rows::new(app, file), whole)))
    };
    drawn.into_any()
}

fn explore(rows: Rows, whole: Bytes) -> AnyView {
    rows.load_picture(whole);
    let search = RwSignal::new(String::new());
    let (classes, _) = follow(rows.app.analysis, move || {
        let search = search.get();
        rows.shows_classes.get().then(|| rows.ask(HeapQuestion::Classes { search }))
    });
    let lines = Memo::new(move |_| match (rows.shows_classes.get(), &*classes.read()) {
        (false, _) => rows.lines(),
        (true, Some(Ok(Json(HeapAnswer::Rows { rows, more })))) => Line::flat(rows, *more),
        (true, _) => Vec::new(),
    });
    let choice = move |label: &'static str, classes: bool| {
        let is_chosen = Signal::derive(move || rows.shows_classes.get() == classes);
        ui::toggle(label.into_any(), is_chosen, move || rows.shows_classes.set(classes))
    };
    let find = move |event| {
        search.set(event_target_value(&event));
        rows.shows_classes.set(true);
    };
    view! {
        <div class="heap" aria-busy=move || rows.is_loading.get().to_string()>
            {move || rows.failure.get().map(|failure| ui::paragraph("muted", failure))}
            {picture::picture(rows, whole)}
            <div class="controls">
                {choice("Holders", false)}
                {choice("Classes", true)}
                <input type="search" aria-label="Find a class" placeholder="Find a class" on:input=find />
            </div>
            <div class="heap-panes">{tree::tree(rows, lines, whole)} {path(rows)}</div>
        </div>
    }
    .into_any()
}

/// From a GC root to the selected row.
fn path(rows: Rows) -> AnyView {
    let question = move || rows.selected.get().map(|row| rows.ask(HeapQuestion::Path { row }));
    let (answer, is_busy) = follow(rows.app.analysis, question);
    let steps = move || match &*answer.read() {
        Some(Ok(Json(HeapAnswer::Path(steps)))) => {
            let steps = steps.iter().map(|step| view! { <li>{step.to_string()}</li> });
            view! { <ol tabindex="0" aria-label="Path from a GC root">{steps.collect_view()}</ol> }
                .into_any()
        }
        _ => ui::paragraph("muted", "Choose a row."),
    };
    view! {
        <div class="heap-path" aria-busy=move || is_busy.get().to_string()>
            <h3>"Path from a GC root to its largest object"</h3>
            {steps}
        </div>
    }
    .into_any()
}
