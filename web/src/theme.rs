//! Light or dark: the system's choice, unless the user has made one.

use gloo::events::EventListener;
use gloo::utils::document_element;
use leptos::prelude::*;

use crate::browser;

const STORAGE_KEY: &str = "pausetrail.theme";

#[derive(Clone, Copy)]
pub(crate) struct Theme {
    system_dark: RwSignal<bool>,
    /// Changes after the root element has, so an effect that reads it finds the new colours.
    dark: RwSignal<bool>,
}

impl Theme {
    pub fn follow() -> Self {
        let theme = Self { system_dark: RwSignal::new(false), dark: RwSignal::new(false) };
        if let Ok(Some(query)) = window().match_media("(prefers-color-scheme: dark)") {
            let follow_system = {
                let query = query.clone();
                move || {
                    theme.system_dark.set(query.matches());
                    let chosen = browser::recall(STORAGE_KEY);
                    theme.apply(chosen.map_or(query.matches(), |name| name == "dark"));
                }
            };
            follow_system();
            EventListener::new(&query, "change", move |_| follow_system()).forget();
        }
        theme
    }

    pub fn is_dark(self) -> bool {
        self.dark.get()
    }

    /// Switching back to the system's theme forgets the choice.
    pub fn toggle(self) {
        let dark = !self.dark.get_untracked();
        let overrides = dark != self.system_dark.get_untracked();
        browser::remember(STORAGE_KEY, overrides.then_some(name(dark)));
        self.apply(dark);
    }

    fn apply(self, dark: bool) {
        // It fails only for a name that is not valid.
        let _ = document_element().set_attribute("data-theme", name(dark));
        self.dark.set(dark);
    }
}

fn name(dark: bool) -> &'static str {
    if dark { "dark" } else { "light" }
}
