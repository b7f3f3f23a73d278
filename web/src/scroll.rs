//! Scrolling in a page whose regions change height as answers arrive.

use std::cell::Cell;

use gloo::events::EventListener;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::Element;

use crate::focus;
use crate::investigation::ScrollPosition;

/// The page has settled when nothing has been busy for this many frames.
const QUIET_FRAMES: u32 = 4;

thread_local! {
    /// Goes up with each jump and each move of the user's own, which ends the jump before.
    static MOVES: Cell<u32> = const { Cell::new(0) };
}

#[wasm_bindgen]
extern "C" {
    type Scrollable;

    #[wasm_bindgen(method, js_name = scrollIntoView)]
    fn scroll_into_view(this: &Scrollable, options: &JsValue);
}

pub(crate) fn install() {
    for event in ["wheel", "pointerdown", "keydown"] {
        let options = gloo::events::EventListenerOptions::run_in_capture_phase();
        EventListener::new_with_options(&window(), event, options, |_| MOVES.set(MOVES.get() + 1))
            .forget();
    }
}

/// Brings the element with this id to the top of the window, and the keyboard with it.
pub(crate) fn reveal(id: &str) {
    reveal_with(id, id);
}

/// As [`reveal`], but scrolls on if the drawer would cover the element with the id `part`.
pub(crate) fn reveal_with(id: &str, part: &str) {
    let (id, part) = (id.to_owned(), (part != id).then(|| part.to_owned()));
    let has_keyboard = Cell::new(false);
    until_settled(move || {
        // The last regions of a new report may not be drawn yet.
        let Some(element) = by_id(&id) else { return };
        if !has_keyboard.replace(true) {
            focus::give_to(&element);
        }
        element.scroll_into_view();
        part.as_deref().and_then(by_id).iter().for_each(uncover);
    });
}

/// Scrolls as little as keeps an element in sight once the drawer has opened.
pub(crate) fn keep_in_sight(id: &str) {
    if let Some(element) = by_id(id) {
        until_settled(move || uncover(&element));
    }
}

fn uncover(element: &Element) {
    let options = js_sys::JSON::parse(r#"{"block":"nearest"}"#).unwrap_or_default();
    element.unchecked_ref::<Scrollable>().scroll_into_view(&options);
}

/// The region with the keyboard if it is in sight, or else the one in the middle of the window.
pub(crate) fn position() -> ScrollPosition {
    const REGION: &str = ".report > section[id]";
    let height = f64::from(gloo::utils::document_element().client_height());
    let focused = document().active_element().and_then(|it| it.closest(REGION).ok()?);
    let first = document().query_selector(REGION).ok().flatten();
    let regions = std::iter::successors(first, Element::next_element_sibling)
        .filter(|it| !it.id().is_empty());
    let edges = |it: &Element| {
        (it.get_bounding_client_rect().top(), it.get_bounding_client_rect().bottom())
    };
    let region = focused
        .filter(|it| matches!(edges(it), (top, bottom) if top < height && bottom > 0.0))
        .or_else(|| regions.into_iter().find(|it| edges(it).1 > height / 2.0))
        .filter(|_| window().scroll_y().is_ok_and(|y| y > 0.0));
    region.map(|it| ScrollPosition { region: it.id(), top: edges(&it).0 }).unwrap_or_default()
}

pub(crate) fn restore(ScrollPosition { region, top }: ScrollPosition) {
    until_settled(move || match by_id(&region) {
        Some(it) => window().scroll_by_with_x_and_y(0.0, it.get_bounding_client_rect().top() - top),
        None => window().scroll_to_with_x_and_y(0.0, 0.0),
    });
}

fn by_id(id: &str) -> Option<Element> {
    document().get_element_by_id(id)
}

/// Scrolls now, and in each frame until the page has settled or the user has moved.
fn until_settled(scroll: impl Fn() + 'static) {
    MOVES.set(MOVES.get() + 1);
    repeat(Box::new(scroll), MOVES.get(), 0);
}

fn repeat(scroll: Box<dyn Fn()>, moves: u32, quiet_frames: u32) {
    if MOVES.get() != moves || quiet_frames > QUIET_FRAMES {
        return;
    }
    scroll();
    let is_busy = document().query_selector("[aria-busy=true]").is_ok_and(|it| it.is_some());
    request_animation_frame(move || {
        repeat(scroll, moves, if is_busy { 0 } else { quiet_frames + 1 })
    });
}
