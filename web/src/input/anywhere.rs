//! Drops and pastes on any part of the page.

use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsCast;
use web_sys::{DragEvent, Element, Event};

use super::{add_files, files, give_to_side, paste, paste_to_side};
use crate::app::App;
use crate::investigation::Side;

#[component]
pub(crate) fn DropAnywhere() -> impl IntoView {
    let app = App::get();
    // What a drop would do.
    let hint = RwSignal::new(None);
    window_event_listener(ev::dragover, move |event| {
        if is_for_the_page(&event) {
            event.prevent_default();
            hint.set(holds_files(&event).then_some(match side_under(&event) {
                Some(Side::Before) => "Drop to compare, as Before",
                Some(Side::After) => "Drop to compare, as After",
                None => "Drop files, archives or folders anywhere",
            }));
        }
    });
    window_event_listener(ev::dragleave, move |event| {
        if event.related_target().is_none() {
            hint.set(None);
        }
    });
    window_event_listener(ev::drop, move |event| {
        hint.set(None);
        let Some(data) = event.data_transfer().filter(|_| is_for_the_page(&event)) else { return };
        event.prevent_default();
        let side = side_under(&event);
        if holds_files(&event) {
            let dropped = files::dropped(&data);
            spawn_local(async move {
                match side {
                    Some(side) => give_to_side(app, side, dropped.await),
                    None => add_files(app, dropped.await),
                }
            });
        } else if let Some(side) = side {
            paste_to_side(app, side, &paste::text_of(&data));
        } else {
            paste::paste(app, &paste::text_of(&data), false);
        }
    });
    window_event_listener(ev::paste, move |event| {
        if !is_in_a_field(&event) {
            paste::paste_anywhere(app, event.unchecked_ref());
        }
    });
    view! { <div class="drop-veil" hidden=move || hint.read().is_none()><p>{hint}</p></div> }
}

/// The side of the comparison that the pointer is over.
fn side_under(event: &DragEvent) -> Option<Side> {
    let card = event.target()?.dyn_into::<Element>().ok()?.closest(".side").ok()??;
    Some(if card.matches(":first-child").ok()? { Side::Before } else { Side::After })
}

/// Text dragged into an ordinary field is that field's business.
fn is_for_the_page(event: &DragEvent) -> bool {
    let is_paste_box = event_target::<Element>(event).matches(".paste-box") == Ok(true);
    holds_files(event) || is_paste_box || side_under(event).is_some() || !is_in_a_field(event)
}

fn holds_files(event: &DragEvent) -> bool {
    event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0))
}

fn is_in_a_field(event: &Event) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    let fields = "textarea, input:not([type=file], [type=checkbox])";
    target.is_some_and(|element| element.matches(fields) == Ok(true))
}
