//! The paste box.

use gloo::timers::callback::Timeout;
use js_sys::JsString;
use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{ClipboardEvent, HtmlTextAreaElement, InputEvent};

use super::files::listed;
use super::sources::{PASTE, Sources};
use crate::app::App;
use crate::browser;
use crate::engine::Input;

/// Laying out more characters than this in a text box would freeze the page.
const HUGE: u32 = 250_000;
/// Typing is analysed when it has paused for this long. A paste does not wait.
const TYPING_PAUSE_MS: u32 = 200;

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
    let sources = App::get().sources;
    let typing = StoredValue::new_local(None);
    let before_input = move |event: InputEvent| {
        let text = event.unchecked_ref::<HoldsText>().inserted_text();
        if text.is_some_and(|text| list_if_huge(sources, &text)) {
            event.prevent_default();
        }
    };
    let changed = move |event: ev::Event| {
        let text = event_target::<HoldsText>(&event).box_text();
        typing.set_value(None);
        if text.length() > 2 * HUGE {
            sources.text.set(String::new());
            list_if_huge(sources, &text);
            return;
        }
        let text = String::from(text);
        let earlier = std::mem::replace(&mut *sources.text.write(), text.clone());
        if text == earlier {
            return;
        }
        if text.len().abs_diff(earlier.len()) <= 1 {
            typing.set_value(Some(Timeout::new(TYPING_PAUSE_MS, move || sources.read_text())));
        } else {
            sources.read_text();
        }
    };
    view! {
        <textarea
            class="paste-box"
            aria-label="Paste logs"
            placeholder="Paste a GC or safepoint log, jstat rows, an OutOfMemoryError or a Pausetrail link"
            wrap="off"
            spellcheck="false"
            autocomplete="off"
            autocapitalize="off"
            prop:value=move || sources.text.get()
            on:paste=move |event| paste(sources, event.unchecked_ref())
            on:beforeinput=before_input
            on:input=changed
        />
    }
}

/// The browser lays a paste out before it reports the change. One that will be all of the text is
/// read meanwhile.
fn paste(sources: Sources, event: &ClipboardEvent) {
    divert(sources, event);
    let field: HtmlTextAreaElement = event_target(event);
    let selection = (field.selection_start(), field.selection_end());
    let Some(data) = event.clipboard_data().filter(|_| !event.default_prevented()) else { return };
    let text = data.get_data("text/plain").unwrap_or_default();
    if !text.is_empty() && selection == (Ok(Some(0)), Ok(Some(field.text_length()))) {
        *sources.text.write_untracked() = text.replace("\r\n", "\n");
        sources.read_text();
    }
}

/// Lists pasted files and huge text instead of putting them in the box.
fn divert(sources: Sources, event: &ClipboardEvent) {
    let Some(data) = event.clipboard_data() else { return };
    let files = data.files().map(|files| listed(&files)).unwrap_or_default();
    let text = data.unchecked_ref::<HoldsText>().clipboard_text("text/plain");
    // Mail and office programs put a picture of the copied text beside it.
    let is_files = text.length() == 0 || files.iter().any(|it| it.blob.type_() != "image/png");
    if is_files && !files.is_empty() {
        event.prevent_default();
        sources.add(files);
    } else if list_if_huge(sources, &text) {
        event.prevent_default();
    }
}

/// A paste made outside any text box.
pub(super) fn paste_anywhere(sources: Sources, event: &ClipboardEvent) {
    divert(sources, event);
    if let Some(data) = event.clipboard_data().filter(|_| !event.default_prevented()) {
        event.prevent_default();
        append(sources, &data);
    }
}

/// Adds the text of a paste or a drop to what the box holds.
pub(super) fn append(sources: Sources, data: &web_sys::DataTransfer) {
    let text = data.unchecked_ref::<HoldsText>().clipboard_text("text/plain");
    if text.length() == 0 || list_if_huge(sources, &text) {
        return;
    }
    sources.text.update(|held| {
        if !held.is_empty() && !held.ends_with('\n') {
            held.push('\n');
        }
        held.push_str(&String::from(text));
    });
    sources.read_text();
}

fn list_if_huge(sources: Sources, text: &JsString) -> bool {
    let is_huge = text.length() > HUGE;
    if is_huge {
        sources.add(vec![Input { name: PASTE.to_owned(), blob: browser::blob_of(text) }]);
    }
    is_huge
}
