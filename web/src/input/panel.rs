//! The paste box, the file buttons, what is open, and how its reading goes.

use leptos::prelude::*;
use pausetrail_model::Count;

use super::chosen_files;
use super::paste::PasteBox;
use super::sources::{Listed, Sources, Standing};
use crate::app::App;
use crate::engine::Slot;
use crate::ui;

/// A folder may hold thousands of files. The newest are shown, and the rest are counted.
const FILES_SHOWN: usize = 24;

#[component]
pub(crate) fn InputPanel() -> impl IntoView {
    let App { sources, slot, .. } = App::get();
    let add = move |event| sources.add(chosen_files(&event_target(&event)));
    let is_empty =
        Memo::new(move |_| sources.text.read().is_empty() && sources.listed.read().is_empty());
    view! {
        <div class="input-panel">
            <PasteBox />
            <div class="controls">
                <label class="button">
                    "Open files"
                    <input id="open-files" class="unseen" type="file" multiple on:change=add />
                </label>
                <label class="button folder">
                    "Open a folder"
                    {view! { <input class="unseen" type="file" on:change=add /> }
                        .attr("webkitdirectory", "")}
                </label>
                {move || files(sources)}
                {move || {
                    (!is_empty.get()).then(|| ui::button("quiet end", "Start again", move || sources.clear()))
                }}
            </div>
            {progress(slot)}
            <div role="alert">{move || failure(sources, slot)}</div>
        </div>
    }
}

fn files(sources: Sources) -> AnyView {
    let listed = sources.listed.read();
    let (earlier, shown) = listed.split_at(listed.len().saturating_sub(FILES_SHOWN));
    let earlier = (!earlier.is_empty()).then(|| {
        ui::paragraph("muted small", format!("{} more, and", Count(earlier.len() as u64)))
    });
    let chips = shown.iter().map(|entry| chip(sources, entry)).collect_view();
    let retry = listed.iter().any(|entry| entry.standing == Standing::Unread);
    let retry = retry.then(|| ui::button("", "Read again", move || sources.retry()));
    (earlier, chips, retry).into_any()
}

fn chip(sources: Sources, Listed { input, standing }: &Listed) -> AnyView {
    let name = input.name.clone();
    let is_unread = *standing == Standing::Unread;
    let detail = if is_unread { "not read".to_owned() } else { input.size().to_string() };
    view! {
        <span class="chip" class:unread=is_unread>
            <span class="name" title=name.clone()>{name.clone()}</span>
            <span class="muted">{detail}</span>
            <button
                type="button"
                class="quiet"
                aria-label=format!("Remove {name}")
                on:click={
                    let name = name.clone();
                    move |_| sources.remove(&name)
                }
            >
                "×"
            </button>
        </span>
    }
    .into_any()
}

/// The stylesheet holds it back for a moment, so that a quick reading does not flash it.
fn progress(slot: Slot) -> impl IntoView {
    let progress = move || slot.progress.get().unwrap_or_default();
    let words = move || match progress() {
        it if it.total.0 == 0 => "Reading".to_owned(),
        it => format!("Read {} of {}", it.read.min(it.total), it.total),
    };
    view! {
        <div class="progress" hidden=move || slot.progress.read().is_none()>
            <progress aria-label="Reading" max="1" value=move || progress().share().0.to_string() />
            <span class="number">{words}</span>
            {ui::button("", "Cancel", move || slot.cancel())}
        </div>
    }
}

fn failure(sources: Sources, slot: Slot) -> Option<AnyView> {
    let failure = slot.failure.get()?;
    let kept = slot.report.read().is_some();
    let kept = kept.then(|| ui::paragraph("small", "The report below is of the earlier input."));
    let has_unread = sources.listed.read().iter().any(|it| it.standing == Standing::Unread);
    let retry = (failure.may_pass() && !has_unread)
        .then(|| ui::button("", "Read again", move || sources.retry()));
    Some(
        view! { <div class="notice warning"><p>{failure.to_string()}</p>{kept}{retry}</div> }
            .into_any(),
    )
}
