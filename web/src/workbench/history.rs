//! Back and Forward.
//!
//! Browsers write their history to disk, and a view names files and quotes events. So an entry
//! holds only a number, and the views stay in memory.

use leptos::prelude::window;
use wasm_bindgen::JsValue;

use crate::view::View;

/// A pause this long, in milliseconds, ends a run of small changes.
const LULL: f64 = 800.0;

/// How a change of view counts in the history.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Step {
    New,
    /// One of many small changes, such as a turn of the wheel, which Back undoes together.
    Gradual,
}

pub(super) struct History {
    /// The number of the first view. Taken from the clock, it tells ours from older entries.
    origin: f64,
    views: Vec<View>,
    current: usize,
    last_gradual: f64,
}

impl History {
    pub fn new() -> Self {
        let origin = js_sys::Date::now() * 1000.0;
        Self { origin, views: vec![View::default()], current: 0, last_gradual: 0.0 }
    }

    /// Notes that `view` is about to change.
    pub fn leave(&mut self, view: View, step: Step) {
        let now = js_sys::Date::now();
        let continues = step == Step::Gradual && now - self.last_gradual < LULL;
        self.last_gradual = if step == Step::Gradual { now } else { 0.0 };
        if continues {
            return;
        }
        self.views.truncate(self.current);
        self.views.extend([view, View::default()]);
        self.current += 1;
        if let Ok(history) = window().history() {
            // A browser that refuses only loses Back.
            let _ = history.push_state(&(self.origin + self.current as f64).into(), "");
        }
    }

    /// Swaps the view on show for that of the entry which the browser has moved to. An entry from
    /// before this input stands for its first view.
    pub fn arrive(&mut self, entry: &JsValue, on_show: View) -> View {
        let index = entry.as_f64().map(|number| (number - self.origin) as usize);
        self.views[self.current] = on_show;
        self.current = index.filter(|&index| index < self.views.len()).unwrap_or(0);
        self.last_gradual = 0.0;
        self.views[self.current].clone()
    }
}
