//! Commands, each with its keys and a visible control.

use gloo::events::{EventListener, EventListenerOptions};
use leptos::prelude::*;
use pausetrail_model::Span;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlDialogElement, HtmlElement, KeyboardEvent};

use super::timeline::track_of;
use super::{TIMELINE, range};
use crate::app::App;
use crate::investigation::Step;
use crate::{scroll, ui};

const HELP: &str = "help";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Command {
    ZoomIn,
    ZoomOut,
    PanLeft,
    PanRight,
    StepBack,
    WholeRun,
    PreviousEvent,
    NextEvent,
    FitEvent,
    Close,
    Help,
}

/// Each command, its name and its keys.
const COMMANDS: [(Command, &str, &[&str]); 11] = [
    (Command::ZoomIn, "Zoom in", &["W", "+", "="]),
    (Command::ZoomOut, "Zoom out", &["S", "-"]),
    (Command::PanLeft, "Pan left", &["A"]),
    (Command::PanRight, "Pan right", &["D"]),
    (Command::StepBack, "Step back", &["Backspace"]),
    (Command::WholeRun, "Whole run", &["0"]),
    (Command::PreviousEvent, "Previous event", &[","]),
    (Command::NextEvent, "Next event", &["."]),
    (Command::FitEvent, "Zoom to the event", &["F"]),
    (Command::Close, "Close the details", &["Escape"]),
    (Command::Help, "Keys and gestures", &["?"]),
];

const GESTURES: [(&str, &str); 9] = [
    ("Zoom to a range", "Drag"),
    ("Zoom at the pointer", "Ctrl + wheel"),
    ("Pan", "Shift + drag"),
    ("Whole run", "Double-click"),
    ("Open an event", "Click it"),
    ("Show one series alone", "Click its name"),
    ("Go to a section", "1 to 9"),
    ("Choose files", "Ctrl + O"),
    ("Undo", "Ctrl + Z"),
];

impl Command {
    pub fn run(self, app: App) {
        let shown = app.range();
        let zoom = |factor| range::scaled(shown, shown.middle(), factor);
        let pan = |share| range::shifted(shown, shown.length().scaled(share));
        match self {
            Self::ZoomIn => app.zoom(zoom(0.5), Step::Gradual),
            Self::ZoomOut => app.zoom(zoom(2.0), Step::Gradual),
            Self::PanLeft => app.zoom(pan(-0.25), Step::Gradual),
            Self::PanRight => app.zoom(pan(0.25), Step::Gradual),
            Self::StepBack => app.keep_zooms(app.view.with_untracked(|it| it.trail.len())),
            Self::WholeRun => app.keep_zooms(0),
            Self::PreviousEvent => app.step_event(false),
            Self::NextEvent => app.step_event(true),
            Self::FitEvent => {
                let kind = app.selected.get().and_then(|it| Some(it.event()?.kind));
                if let Some((span, kind)) = selected_span(app).zip(kind) {
                    app.zoom(range::around(span, shown.union(span)), Step::New);
                    scroll::reveal_with(TIMELINE, &track_of(kind));
                }
            }
            Self::Close => app.select(None),
            Self::Help => help().iter().for_each(|dialog| drop(dialog.show_modal())),
        }
    }

    fn is_useless(self, app: App) -> bool {
        match self {
            Self::ZoomOut | Self::StepBack | Self::WholeRun => app.range() == app.whole(),
            Self::PanLeft => app.range().from <= app.whole().from,
            Self::PanRight => app.range().to >= app.whole().to,
            Self::Close => app.selected.read().is_none(),
            _ => false,
        }
    }

    /// The visible control. It stays focusable when it has nothing to do, so focus is never lost.
    pub fn button(self, face: &'static str) -> impl IntoView {
        let app = App::get();
        let (_, name, keys) =
            COMMANDS.into_iter().find(|entry| entry.0 == self).unwrap_or(COMMANDS[0]);
        view! {
            <button
                type="button"
                aria-label=name
                aria-disabled=move || self.is_useless(app).then_some("true")
                title=format!("{name} ({})", keys[0])
                on:click=move |_| self.run(app)
            >
                {face}
            </button>
        }
    }
}

/// The time that the selected event took up.
pub(super) fn selected_span(app: App) -> Option<Span> {
    let selected = app.selected.read();
    let event = selected.as_ref()?.event()?;
    Some(Span::starting(event.at, event.duration.unwrap_or_default()))
}

pub(super) fn listen(app: App) {
    let options = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(&document(), "keydown", options, move |event| {
        // Autofill sends a keydown that is no keyboard event.
        if event.dyn_ref().and_then(|event| untrack(|| act_on(event, app))).is_some() {
            event.prevent_default();
        }
    })
    .forget();
}

/// `None` leaves the key to the browser.
fn act_on(event: &KeyboardEvent, app: App) -> Option<()> {
    const TAKES_KEYS: &str = "dialog, textarea, select, input:not([type=checkbox], [type=file])";
    let (key, is_chord) = (event.key(), event.ctrl_key() || event.meta_key());
    if is_chord && key == "o" {
        return click("#open-files");
    }
    let is_taken = event.target()?.dyn_into::<Element>().ok()?.closest(TAKES_KEYS).ok()?.is_some();
    // The page sets the paste box's text itself, which empties the browser's own undo.
    let is_ours = !is_taken || event_target::<Element>(event).matches(".paste-box") == Ok(true);
    if is_chord && is_ours && key.eq_ignore_ascii_case("z") {
        if event.shift_key() {
            app.redo()
        } else {
            app.undo()
        }
        return Some(());
    }
    if is_chord || is_taken || event.alt_key() || app.report().is_none() {
        return None;
    }
    if let Ok(digit @ 1..=9) = key.parse::<u8>() {
        return click(&format!("nav a:nth-of-type({digit})"));
    }
    let has_key = |keys: &[&str]| keys.iter().any(|it| it.eq_ignore_ascii_case(&key));
    let (command, ..) = COMMANDS.into_iter().find(|(_, _, keys)| has_key(keys))?;
    (!command.is_useless(app)).then(|| command.run(app))
}

fn click(selector: &str) -> Option<()> {
    let control = document().query_selector(selector).ok()??;
    control.dyn_ref::<HtmlElement>().map(HtmlElement::click)
}

fn help() -> Option<HtmlDialogElement> {
    document().get_element_by_id(HELP)?.dyn_into().ok()
}

#[component]
pub(super) fn Help() -> impl IntoView {
    let keys = COMMANDS.map(|(_, name, keys)| {
        let keys = keys.iter().map(|&key| view! { <kbd>{key}</kbd> }).collect_view();
        (name, keys.into_any())
    });
    let gestures = GESTURES.map(|(name, how)| (name, how.into_any()));
    view! {
        <dialog id=HELP class="help" aria-label="Keys and gestures">
            <header>
                <h2>"Keys and gestures"</h2>
                <button type="button" on:click=|_| help().iter().for_each(HtmlDialogElement::close)>"Close"</button>
            </header>
            <div class="side-by-side">
                {ui::definitions("terms", keys.into())}
                {ui::definitions("terms", gestures.into())}
            </div>
            <p class="muted small">"The browser’s Back and Forward undo and redo every step: a zoom, a filter, a paste or a file."</p>
        </dialog>
    }
}
