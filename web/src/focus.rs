//! Keeps the keyboard's place when the control that had it goes.

use std::cell::RefCell;

use gloo::events::EventListener;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, FocusOptions, HtmlElement};

use crate::app::App;

/// A control, and then each element around it.
#[derive(Clone, Default)]
pub(crate) struct Place(Vec<Element>);

thread_local! {
    static LAST: RefCell<Place> = RefCell::default();
}

impl Place {
    pub fn last_focused() -> Self {
        LAST.with_borrow(Self::clone)
    }

    /// If the control has gone, the nearest element with an id takes its place.
    pub fn focus(&self) {
        let control = self.0.first().filter(|control| control.is_connected()).cloned();
        let nearest = || self.0.iter().find_map(|it| document().get_element_by_id(&it.id()));
        control.or_else(nearest).iter().for_each(give_to);
    }
}

pub(crate) fn install(app: App) {
    EventListener::new(&document(), "focusin", |_| {
        let around = std::iter::successors(document().active_element(), |it| it.parent_element());
        LAST.set(Place(around.collect()));
    })
    .forget();
    Effect::new(move || {
        app.analysis.report.track();
        app.analysis.failure.track();
        app.notice.track();
        app.sources.track();
        app.assumptions.track();
        app.view.track();
        request_animation_frame(|| {
            let place = Place::last_focused();
            if place.0.first().is_some_and(|control| !control.is_connected()) {
                place.focus();
            }
        });
    });
}

/// Gives any element the keyboard, and scrolls nothing.
pub(crate) fn give_to(element: &Element) {
    let element: &HtmlElement = element.unchecked_ref();
    if element.tab_index() < 0 {
        element.set_tab_index(-1);
    }
    let options = FocusOptions::new();
    options.set_prevent_scroll(true);
    // It fails only for an element that cannot take focus.
    let _ = element.focus_with_options(&options);
}

pub(crate) fn give_to_id(id: &str) {
    document().get_element_by_id(id).iter().for_each(give_to);
}
