//! The paste box, the file buttons, what is open, and how its reading goes.
//! Once there is a report, all of it fits in one strip.

use leptos::prelude::*;

use super::chips::Chips;
use super::messages::Messages;
use super::paste::PasteBox;
use super::{add_files, chosen_files};
use crate::app::App;
use crate::engine::Analysis;
use crate::investigation::Action;
use crate::ui;

#[component]
pub(crate) fn InputPanel() -> impl IntoView {
    let app = App::get();
    let add = move |event| add_files(app, chosen_files(&event_target(&event)));
    let has_input = Memo::new(move |_| !app.sources.read().is_empty());
    let can_undo = Memo::new(move |_| app.can_undo());
    view! {
        <div class="input-panel" id="input">
            <PasteBox />
            <label class="button">
                "Open files"
                <input id="open-files" class="unseen" type="file" multiple on:change=add />
            </label>
            <label class="button folder">
                "Open a folder"
                {view! { <input class="unseen" type="file" on:change=add /> }
                    .attr("webkitdirectory", "")}
            </label>
            <Chips />
            <div class="controls end">
                {move || can_undo.get().then(|| ui::button("quiet", "Undo", move || app.undo()))}
                {move || has_input.get().then(|| ui::button("quiet", "Start again", move || app.act(Action::StartAgain)))}
            </div>
            {progress(app.analysis)}
        </div>
        <Messages />
    }
}

/// The stylesheet holds it back for a moment, so that a quick reading does not flash it.
fn progress(analysis: Analysis) -> impl IntoView {
    let progress = move || analysis.progress.get().unwrap_or_default();
    let words = move || match progress() {
        it if it.total.0 == 0 => "Reading".to_owned(),
        it if it.read >= it.total => "Analysing".to_owned(),
        it => format!("Read {} of {}", it.read, it.total),
    };
    view! {
        <div class="progress" hidden=move || analysis.progress.read().is_none()>
            <progress aria-label="Reading" max="1" value=move || progress().share().0.to_string() />
            <span class="number">{words}</span>
            {ui::button("", "Cancel", move || analysis.cancel())}
        </div>
    }
}
