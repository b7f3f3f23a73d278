//! Turns files into sources.
//!
//! A browser will not read a file again once it has changed, and each change to the input reads
//! every source again. So a file that a JVM may still be writing is copied into memory first.

use std::collections::BTreeMap;

use leptos::prelude::*;
use leptos::task::spawn_local;
use pausetrail_model::Bytes;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, File};

use crate::app::App;
use crate::browser::{HEAD, blob_of, bytes_of, slice};
use crate::investigation::{Action, Compared, Kind, Origin, PASTE, Side, Source};
use crate::protocol::Input;

/// HotSpot rotates its logs at 20 MiB by default. A larger file is copied only if it is fresh.
const ALWAYS_COPIED: Bytes = Bytes::from_mib(64);
const FRESH_FOR_MS: f64 = 60_000.0;
/// The most that one addition copies, and the most files that it looks into.
const MOST_COPIED: Bytes = Bytes::from_mib(512);
const MOST_EXAMINED: usize = 200;
/// Two files are compared by this much of each end.
const COMPARED: f64 = 4_194_304.0;

const NO_FILES: &str = "There are no files in that folder.";

/// Adds to the input. A file that is open already, or has grown since, takes its own place.
pub(crate) fn add_files(app: App, inputs: Vec<Input>) {
    if inputs.is_empty() {
        return app.notice.set(Some(NO_FILES.to_owned()));
    }
    spawn_local(async move {
        let mut sources = sources_of(app, inputs).await;
        let mut namesakes = BTreeMap::<_, Vec<Source>>::new();
        let listed = app.sources.get_untracked();
        for old in listed
            .listed()
            .iter()
            .filter(|old| old.origin == Origin::File && old.kind != Kind::Example)
        {
            namesakes.entry(old.file_name.clone()).or_default().push(old.clone());
        }
        let mut unchanged = None;
        for source in &mut sources {
            let Some(candidates) = namesakes.get_mut(&source.file_name) else { continue };
            for (index, old) in candidates.iter().enumerate() {
                if continues(&app.content(source), &app.content(old)).await {
                    source.id = old.id;
                    let is_in_the_report = !old.is_unread && !listed.is_set_aside(old);
                    unchanged =
                        (is_in_the_report && source.size == old.size).then(|| old.name.clone());
                    candidates.remove(index);
                    break;
                }
            }
        }
        let unchanged = unchanged.filter(|_| sources.len() == 1);
        app.act(Action::Add(sources));
        app.notice
            .set(unchanged.map(|name| format!("{name} is open already, and has not changed.")));
    });
}

/// Puts a log of its own on one side of the comparison.
pub(crate) fn give_to_side(app: App, side: Side, inputs: Vec<Input>) {
    if inputs.is_empty() {
        return app.notice.set(Some(NO_FILES.to_owned()));
    }
    spawn_local(async move {
        let sources = sources_of(app, inputs).await;
        app.act(Action::Compare(side, Compared::Log { sources, jvm: None }));
    });
}

pub(crate) fn paste_to_side(app: App, side: Side, text: &JsValue) {
    give_to_side(app, side, vec![Input { name: PASTE.to_owned(), blob: blob_of(text) }]);
}

async fn sources_of(app: App, inputs: Vec<Input>) -> Vec<Source> {
    let mut room = MOST_COPIED;
    // All the reading starts at once, since a live log will not stay as it is for long.
    let start = |(index, input): (usize, &Input)| {
        let is_copied = input.size() <= room
            && (is_fresh(&input.blob) || (index < MOST_EXAMINED && input.size() <= ALWAYS_COPIED));
        room = if is_copied { room - input.size() } else { room };
        let head = || slice(&input.blob, 0.0, HEAD.into()).filter(|_| index < MOST_EXAMINED);
        (is_copied, if is_copied { Some(input.blob.array_buffer()) } else { head() })
    };
    let reads: Vec<_> = inputs.iter().enumerate().map(start).collect();
    let mut sources = Vec::new();
    for (Input { name, blob }, (is_copied, read)) in inputs.into_iter().zip(reads) {
        // The worker meets the same failure, and explains it.
        let bytes = bytes_of(read).await;
        let is_report = bytes
            .as_ref()
            .is_some_and(|it| pausetrail_share::may_be_report(&it.subarray(0, HEAD).to_vec()));
        let copy = bytes.filter(|_| is_copied).map(|it| blob_of(&it));
        let kind = if is_report { Kind::Report } else { Kind::Evidence };
        sources.push(app.keep(Input { name, blob: copy.unwrap_or(blob) }, kind, Origin::File));
    }
    sources
}

fn is_fresh(blob: &Blob) -> bool {
    blob.dyn_ref::<File>()
        .is_some_and(|file| js_sys::Date::now() - file.last_modified() < FRESH_FOR_MS)
}

/// Whether `new` begins with all of `old`, or `old` can no longer be read.
async fn continues(new: &Blob, old: &Blob) -> bool {
    for from in [0.0, (old.size() - COMPARED).max(0.0)] {
        let part = |blob| bytes_of(slice(blob, from, old.size().min(from + COMPARED)));
        let Some(known) = part(old).await else { return true };
        if part(new).await.map(|bytes| bytes.to_vec()) != Some(known.to_vec()) {
            return false;
        }
    }
    true
}
