//! Drops and pastes on any part of the page.

use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsCast;
use web_sys::{DragEvent, Element, Event};

use super::{files, paste};
use crate::app::App;

#[component]
pub(crate) fn DropAnywhere() -> impl IntoView {
    let sources = App::get().sources;
    let hovering = RwSignal::new(false);
    window_event_listener(ev::dragover, move |event| {
        if is_for_the_page(&event) {
            event.prevent_default();
            hovering.set(holds_files(&event));
        }
    });
    window_event_listener(ev::dragleave, move |event| {
        if event.related_target().is_none() {
            hovering.set(false);
        }
    });
    window_event_listener(ev::drop, move |event| {
        hovering.set(false);
        let Some(data) = event.data_transfer().filter(|_| is_for_the_page(&event)) else { return };
        event.prevent_default();
        if holds_files(&event) {
            let dropped = files::dropped(&data);
            spawn_local(async move { sources.add(dropped.await) });
        } else {
            paste::append(sources, &data);
        }
    });
    window_event_listener(ev::paste, move |event| {
        if !is_in_a_field(&event) {
            paste::paste_anywhere(sources, event.unchecked_ref());
        }
    });
    view! {
        <div class="drop-veil" hidden=move || !hovering.get()>
            <p>"Drop files, archives or folders anywhere"</p>
        </div>
    }
}

/// Text dragged into a field is that field's business.
fn is_for_the_page(event: &DragEvent) -> bool {
    holds_files(event) || !is_in_a_field(event)
}

fn holds_files(event: &DragEvent) -> bool {
    event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0))
}

fn is_in_a_field(event: &Event) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    let fields = "textarea, input:not([type=file], [type=checkbox])";
    target.is_some_and(|element| element.matches(fields) == Ok(true))
}
