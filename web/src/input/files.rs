//! Files that were chosen or dropped, and the files inside dropped folders.

use js_sys::{Array, Promise};
use pausetrail_model::StableSort;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    DataTransfer, File, FileList, FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry,
    HtmlInputElement,
};

use crate::protocol::Input;

#[wasm_bindgen]
extern "C" {
    /// A file as a folder picker gives it.
    type FolderFile;

    #[wasm_bindgen(method, getter, js_name = webkitRelativePath)]
    fn path(this: &FolderFile) -> Option<String>;
}

/// Takes the files out of a file input, so that choosing the same ones again is a change.
pub(crate) fn chosen_files(picker: &HtmlInputElement) -> Vec<Input> {
    let inputs = picker.files().map(|files| listed(&files)).unwrap_or_default();
    picker.set_value("");
    inputs
}

pub(super) fn listed(files: &FileList) -> Vec<Input> {
    let files = (0..files.length()).filter_map(|index| files.get(index));
    files.map(named).collect()
}

pub(super) fn named(file: File) -> Input {
    let path = file.unchecked_ref::<FolderFile>().path().filter(|path| !path.is_empty());
    Input { name: path.unwrap_or_else(|| file.name()), blob: file.into() }
}

/// A drop can be looked into only during its event, so that part is done before the future starts.
pub(super) fn dropped(data: &DataTransfer) -> impl Future<Output = Vec<Input>> + use<> {
    let items = data.items();
    let entries = (0..items.length()).filter_map(|at| items.get(at)?.webkit_get_as_entry().ok()?);
    let entries: Vec<FileSystemEntry> = entries.collect();
    let files = data.files().map(|files| listed(&files)).unwrap_or_default();
    async move {
        if entries.iter().any(FileSystemEntry::is_directory) { walk(entries).await } else { files }
    }
}

async fn walk(mut entries: Vec<FileSystemEntry>) -> Vec<Input> {
    let mut inputs = Vec::new();
    while let Some(entry) = entries.pop() {
        if entry.is_directory() {
            entries.extend(children(entry.unchecked_ref()).await);
        } else if let Ok(file) = file_of(entry.unchecked_ref()).await {
            let name = entry.full_path().trim_start_matches('/').to_owned();
            inputs.push(Input { name, blob: file.unchecked_into() });
        }
    }
    inputs.stable_sort_by(|a, b| a.name.cmp(&b.name));
    inputs
}

fn file_of(entry: &FileSystemFileEntry) -> JsFuture {
    Promise::new(&mut |found, failed| entry.file_with_callback_and_callback(&found, &failed)).into()
}

/// A folder gives its entries a batch at a time, and then an empty batch.
async fn children(folder: &FileSystemDirectoryEntry) -> Vec<FileSystemEntry> {
    let reader = folder.create_reader();
    let mut children = Vec::new();
    loop {
        let batch = Promise::new(&mut |found, failed| {
            reader.read_entries_with_callback_and_callback(&found, &failed).unwrap_throw();
        });
        match JsFuture::from(batch).await.map(JsValue::unchecked_into::<Array>) {
            Ok(batch) if batch.length() > 0 => {
                children.extend(batch.iter().map(JsCast::unchecked_into));
            }
            _ => return children,
        }
    }
}
