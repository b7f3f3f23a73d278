//! Keeps the notebook of decision records in the browser's storage, which other tabs share.

use gloo::events::EventListener;
use leptos::prelude::*;

use super::App;
use super::navigation::now_ms;
use crate::browser;
use crate::investigation::{Investigation, Notebook, Notes};

/// A record's key is this and its id.
const PREFIX: &str = "pausetrail.record.";

impl App {
    pub fn notebook<T>(self, read: impl FnOnce(&Notebook) -> T) -> T {
        read(&self.history.read().now().notebook)
    }

    /// Changes the record with this id, or with none the record of the JVM on show.
    pub fn write(self, id: Option<&str>, change: impl FnOnce(&mut Notes)) {
        // Another tab's edit may not have been announced yet.
        self.load_notes();
        let title = self.analysis.report.get_untracked().and_then(|report| {
            report.focused().map(|jvm| format!("{}: {}", jvm.name(), jvm.headline))
        });
        self.storing_notes(|Investigation { notebook, .. }| {
            let new_id = format!("{:x}", now_ms());
            let id =
                id.map_or_else(|| notebook.open(new_id, &title.unwrap_or_default()), str::to_owned);
            if let Some(notes) = notebook.records.get_mut(&id) {
                change(notes);
                notes.edited_at_ms = Some(now_ms());
            }
        });
    }

    pub fn use_notes_here(self, id: &str) {
        self.storing_notes(|now| now.notebook.use_here(id));
        // Of two records about one JVM, the later is the one that opens.
        self.write(Some(id), |_| ());
    }

    pub fn delete_notes(self, id: &str) {
        self.storing_notes(|now| _ = now.notebook.records.remove(id));
    }

    /// Amends the investigation, and stores each record that this changes.
    pub(super) fn storing_notes(self, change: impl FnOnce(&mut Investigation)) {
        let before = self.now(|now| now.notebook.records.clone());
        self.amend(change);
        let after = self.now(|now| now.notebook.records.clone());
        let removed = before.keys().filter(|&id| !after.contains_key(id));
        let changed = after.keys().filter(|&id| after.get(id) != before.get(id));
        for id in removed.chain(changed) {
            let stored = after.get(id).map(Notes::to_stored);
            if !browser::remember(&format!("{PREFIX}{id}"), stored.as_deref()) {
                self.keeps_notes.set(false);
            }
        }
    }

    pub(super) fn follow_storage(self) {
        self.load_notes();
        EventListener::new(&window(), "storage", move |_| self.load_notes()).forget();
    }

    fn load_notes(self) {
        // Storage would be behind what is written here.
        if !self.keeps_notes.get_untracked() {
            return;
        }
        let keys = browser::remembered_keys();
        self.amend(|Investigation { notebook, .. }| {
            notebook.records.clear();
            for (key, id) in keys.iter().filter_map(|key| Some((key, key.strip_prefix(PREFIX)?))) {
                notebook.load(id, &browser::recall(key).unwrap_or_default());
            }
        });
        // Only a tab with no record of its JVM looks for one, so two tabs never write in turns.
        if self.now(|now| now.notebook.current().is_none()) && !untrack(|| self.is_busy()) {
            self.settle(false);
        }
    }
}
