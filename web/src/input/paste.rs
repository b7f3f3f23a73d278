//! The paste box.

use js_sys::JsString;
use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{ClipboardEvent, DataTransfer, HtmlTextAreaElement, InputEvent};

use super::files::listed;
use super::intake::add_files;
use crate::app::App;
use crate::browser::{self, HEAD};
use crate::investigation::{Action, Kind, Origin, Pasted};
use crate::protocol::Input;

/// Laying out more characters than this in a text box would freeze the page.
const HUGE: u32 = 250_000;
/// A phone's keyboard inserts its clipboard as if it were typed. No word is this long.
const LONGEST_WORD: u32 = 30;

#[wasm_bindgen]
extern "C" {
    /// Browser objects that hold text, read here without a copy into WebAssembly memory.
    type HoldsText;

    #[wasm_bindgen(method, js_name = getData)]
    fn clipboard_text(this: &HoldsText, format: &str) -> JsString;

    #[wasm_bindgen(method, getter, js_name = data)]
    fn inserted_text(this: &HoldsText) -> Option<JsString>;

    #[wasm_bindgen(method, getter, js_name = value)]
    fn box_text(this: &HoldsText) -> JsString;
}

#[component]
pub(super) fn PasteBox() -> impl IntoView {
    let app = App::get();
    let on_paste = move |event: ClipboardEvent| {
        if let Some(text) = text_or_files(app, &event) {
            insert(app, &event, &text);
        }
    };
    let before_input = move |event: InputEvent| {
        let text = event.unchecked_ref::<HoldsText>().inserted_text();
        let is_pasted = |text: &JsString| {
            text.length() > LONGEST_WORD || (text.length() > 1 && text.includes("\n", 0))
        };
        if let Some(text) = text.filter(|text| event.cancelable() && is_pasted(text)) {
            insert(app, &event, &text);
        }
    };
    let on_input = move |event: ev::Event| {
        let text = event_target::<HoldsText>(&event).box_text();
        let growth =
            text.length().saturating_sub(app.sources.read_untracked().box_text().len() as u32);
        if growth > HUGE || (growth > 1 && is_report(&text)) {
            paste(app, &text, true);
        } else {
            app.act(Action::Type(text.into()));
        }
    };
    view! {
        <textarea
            class="paste-box"
            aria-label="Paste logs"
            placeholder=move || match app.analysis.report.read().is_some() {
                true => "Paste more evidence",
                false => "Paste a GC or safepoint log, jstat rows, an OutOfMemoryError or a Pausetrail link",
            }
            wrap="off"
            spellcheck="false"
            autocomplete="off"
            autocapitalize="off"
            prop:value=move || app.sources.read().box_text()
            on:paste=on_paste
            on:beforeinput=before_input
            on:input=on_input
        />
    }
}

/// A paste never lands inside a line of what is there, unless it is a correction of selected text.
fn insert(app: App, event: &ev::Event, text: &JsString) {
    let field: HtmlTextAreaElement = event_target(event);
    let [from, to] =
        [field.selection_start(), field.selection_end()].map(|it| it.ok().flatten().unwrap_or(0));
    let is_all = from < to && (from, to) == (0, field.text_length());
    let is_correction =
        from < to && !is_all && !text.includes("\n", 0) && text.length() <= LONGEST_WORD;
    if !is_correction {
        event.prevent_default();
        paste(app, text, is_all);
    }
}

/// Adds the files of a paste, or gives its text.
fn text_or_files(app: App, event: &ClipboardEvent) -> Option<JsString> {
    let data = event.clipboard_data()?;
    let (files, text) =
        (data.files().map(|files| listed(&files)).unwrap_or_default(), text_of(&data));
    // Mail and office programs put a picture of the copied text beside it.
    let is_files = text.length() == 0 || files.iter().any(|it| it.blob.type_() != "image/png");
    if files.is_empty() || !is_files {
        return Some(text);
    }
    event.prevent_default();
    add_files(app, files);
    None
}

/// A paste made outside any text box.
pub(super) fn paste_anywhere(app: App, event: &ClipboardEvent) {
    if let Some(text) = text_or_files(app, event) {
        event.prevent_default();
        paste(app, &text, false);
    }
}

pub(super) fn text_of(data: &DataTransfer) -> JsString {
    data.unchecked_ref::<HoldsText>().clipboard_text("text/plain")
}

pub(super) fn paste(app: App, text: &JsString, replaces: bool) {
    let listed = |name: &str, kind| {
        let input = Input { name: name.to_owned(), blob: browser::blob_of(text) };
        Pasted::Listed(app.keep(input, kind, Origin::Paste))
    };
    let pasted = match text.length() {
        0 => return,
        _ if is_report(text) => listed("pasted report", Kind::Report),
        1..=HUGE => Pasted::Text(String::from(text).replace("\r\n", "\n")),
        _ => listed("pasted text", Kind::Evidence),
    };
    app.act(Action::Paste { pasted, replaces });
}

fn is_report(text: &JsString) -> bool {
    pausetrail_share::may_be_report(String::from(text.slice(0, HEAD)).as_bytes())
}
