//! What the static shell was given while the page's code was on its way.

use js_sys::{Array, JsString};
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::File;

use super::{add_files, files, paste};
use crate::app::App;

#[wasm_bindgen]
extern "C" {
    /// Removes the shell, and gives its texts and files in the order that they came.
    #[wasm_bindgen(js_namespace = pausetrailShell, js_name = leave)]
    fn leave_shell() -> Array;
}

/// Takes the shell's place. The page's own paste box must be there to take the focus.
pub(crate) fn take_over(app: App) {
    let given = leave_shell();
    let texts = given.iter().filter_map(|it| it.dyn_into::<JsString>().ok());
    untrack(|| texts.for_each(|text| paste::paste(app, &text, false)));
    let files: Vec<_> =
        given.iter().filter_map(|it| it.dyn_into::<File>().ok()).map(files::named).collect();
    if !files.is_empty() {
        add_files(app, files);
    }
}
