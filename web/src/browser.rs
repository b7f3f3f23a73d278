//! Small services of the browser.

use gloo::timers::callback::Timeout;
use js_sys::{Promise, Uint8Array};
use leptos::prelude::{document, window};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, HtmlAnchorElement, Storage, Url};

/// Enough of a file to tell a saved report by.
pub(crate) const HEAD: u32 = 64 << 10;

#[wasm_bindgen]
extern "C" {
    /// One of the site's own files.
    #[wasm_bindgen(catch, js_namespace = pausetrail, js_name = fetchBlob)]
    pub(crate) async fn fetch_blob(name: &str) -> Result<Blob, JsValue>;

    /// It throws on a site served over plain HTTP, which has no clipboard.
    #[wasm_bindgen(catch, js_namespace = ["navigator", "clipboard"], js_name = writeText)]
    async fn write_clipboard(text: &str) -> Result<(), JsValue>;
}

fn storage() -> Option<Storage> {
    window().local_storage().ok()?
}

pub(crate) fn recall(key: &str) -> Option<String> {
    storage()?.get_item(key).ok()?
}

pub(crate) fn remembered_keys() -> Vec<String> {
    let Some(storage) = storage() else { return Vec::new() };
    (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?).collect()
}

/// Keeps a value across reloads, or forgets it. False if the browser would not.
pub(crate) fn remember(key: &str, value: Option<&str>) -> bool {
    storage().is_some_and(|storage| match value {
        Some(value) => storage.set_item(key, value).is_ok(),
        None => storage.remove_item(key).is_ok(),
    })
}

/// False if the browser would not.
pub(crate) async fn copy(text: &str) -> bool {
    write_clipboard(text).await.is_ok()
}

/// A blob of a JavaScript string or byte array.
pub(crate) fn blob_of(part: &JsValue) -> Blob {
    Blob::new_with_str_sequence(&js_sys::Array::of1(part)).unwrap_throw()
}

/// Starts to read a part of a blob, for [`bytes_of`].
pub(crate) fn slice(blob: &Blob, from: f64, to: f64) -> Option<Promise> {
    Some(blob.slice_with_f64_and_f64(from, to).ok()?.array_buffer())
}

pub(crate) async fn bytes_of(read: Option<Promise>) -> Option<Uint8Array> {
    Some(Uint8Array::new(&JsFuture::from(read?).await.ok()?))
}

pub(crate) fn download(name: &str, blob: &Blob) {
    const TIME_TO_START_MS: u32 = 60_000;
    let address = Url::create_object_url_with_blob(blob).unwrap_throw();
    let anchor: HtmlAnchorElement = document().create_element("a").unwrap_throw().unchecked_into();
    anchor.set_href(&address);
    anchor.set_download(name);
    anchor.click();
    Timeout::new(TIME_TO_START_MS, move || drop(Url::revoke_object_url(&address))).forget();
}

/// The page's address without its query, which may hold a login's token, or its fragment.
pub(crate) fn address() -> String {
    let whole = window().location().href().unwrap_or_default();
    whole.split(['?', '#']).next().unwrap_or_default().to_owned()
}

pub(crate) fn address_without_fragment() -> String {
    let whole = window().location().href().unwrap_or_default();
    whole.split('#').next().unwrap_or_default().to_owned()
}
