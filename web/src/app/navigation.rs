//! Ties the investigation's history to the browser's, and opens the link in the address.

use gloo::events::EventListener;
use gloo::utils::history;
use leptos::prelude::*;
use pausetrail_share::link;
use wasm_bindgen::JsValue;

use super::App;
use crate::investigation::{Action, History, Investigation, Kind, Origin, ScrollPosition};
use crate::protocol::Input;
use crate::{browser, scroll};

pub(super) fn now_ms() -> u64 {
    js_sys::Date::now() as u64
}

fn entry_id() -> Option<u64> {
    history().state().ok()?.as_f64().map(|id| id as u64)
}

fn name_entry(id: u64) {
    // A browser that refuses only loses Back.
    let _ = history().replace_state(&(id as f64).into(), "");
}

pub(super) fn first_entry() -> History {
    let id = entry_id().unwrap_or(now_ms() * 1_000);
    name_entry(id);
    // The browser would scroll before the report that it scrolls through has come back.
    let _ = js_sys::Reflect::set(&history(), &"scrollRestoration".into(), &"manual".into());
    History::new(id)
}

/// The address keeps its link only for as long as that is the report on show.
pub(super) fn push_entry(id: u64, next: &Investigation) -> Option<ScrollPosition> {
    let shows_link = next.sources.inputs().listed.iter().any(|it| it.origin == Origin::Address);
    let address = (!shows_link).then(browser::address_without_fragment);
    let state = JsValue::from(id as f64);
    history().push_state_with_url(&state, "", address.as_deref()).ok()?;
    Some(scroll::position())
}

impl App {
    pub fn can_undo(self) -> bool {
        self.history.read().can_undo()
    }

    pub fn undo(self) {
        if untrack(|| self.can_undo()) {
            let _ = history().back();
        }
    }

    pub fn redo(self) {
        if self.history.read_untracked().can_redo() {
            let _ = history().forward();
        }
    }

    pub(super) fn follow_navigation(self) {
        self.open_address();
        EventListener::new(&window(), "popstate", move |_| {
            self.notice.set(None);
            self.reading.write_value().addition = None;
            let position = match entry_id() {
                Some(id) => self.history.write().arrive(id, scroll::position()),
                // Only the fragment has changed, by hand or through a link.
                None => {
                    name_entry(self.history.write().branch(now_ms(), scroll::position()));
                    None
                }
            };
            match position {
                Some(position) => scroll::restore(position),
                None => self.open_address(),
            }
            self.read();
        })
        .forget();
    }

    fn open_address(self) {
        let fragment = window().location().hash().unwrap_or_default();
        if link::find_in_text(&fragment).is_some() {
            let input = Input {
                name: "received report".to_owned(),
                blob: browser::blob_of(&fragment.into()),
            };
            let source = self.keep(input, Kind::Report, Origin::Address);
            self.amend(|now| now.apply(Action::Add(vec![source])));
            self.read();
        } else if !fragment.is_empty() {
            self.notice.set(Some(link::Error::NotALink.to_string()));
        }
    }
}
