//! The drawer at the foot of the page: an event's figures and phases, and raw lines in context.

mod event;
mod lines;

use leptos::html::Section;
use leptos::prelude::*;
use pausetrail_report::Location;

use self::lines::RawLines;
use super::keys::{Command, Help};
use crate::app::App;
use crate::focus;

#[component]
pub(crate) fn Drawer() -> impl IntoView {
    let app = App::get();
    let is_open = Memo::new(move |_| app.selected.read().is_some() && app.report().is_some());
    view! {
        {move || is_open.get().then(|| view! { <Details/> })}
        <Help/>
    }
}

#[component]
fn Details() -> impl IntoView {
    let (app, drawer) = (App::get(), NodeRef::<Section>::new());
    borrow_focus(drawer);
    let event = Memo::new(move |_| app.selected.read().as_ref()?.event().cloned());
    let location = Memo::new(move |_| {
        app.selected.read().as_ref().map(|it| it.location().clone()).unwrap_or_default()
    });
    let title = move || event.read().as_ref().map_or_else(|| "Raw lines".into_any(), event::title);
    view! {
        <section class="drawer" aria-label="Details" tabindex="-1" node_ref=drawer>
            <header>
                <h2>{title}</h2>
                <span class="place muted">{move || place(&location.read())}</span>
                <div class="segments" hidden=move || event.read().is_none()>
                    {Command::PreviousEvent.button("Previous")}
                    {Command::NextEvent.button("Next")}
                    {Command::FitEvent.button("Zoom")}
                </div>
                {Command::Close.button("Close")}
            </header>
            {move || event.read().as_ref().map(|event| event::figures(event, app.format()))}
            <RawLines location>{move || event.read().as_ref().map(event::phases)}</RawLines>
        </section>
    }
}

fn place(Location { file, line }: &Location) -> String {
    line.map_or_else(|| file.clone(), |line| format!("{file}, line {line}"))
}

/// Takes the keyboard to the drawer, and gives it back when the drawer closes.
fn borrow_focus(drawer: NodeRef<Section>) {
    let opener = StoredValue::new_local(focus::Place::last_focused());
    Effect::new(move || drawer.get().iter().for_each(|it| focus::give_to(it)));
    on_cleanup(move || opener.try_get_value().iter().for_each(focus::Place::focus));
}
