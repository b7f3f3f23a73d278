//! Commands, each with its keys and a visible control.

use gloo::events::{EventListener, EventListenerOptions};
use leptos::html::Dialog;
use leptos::prelude::*;
use pausetrail_model::Span;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, KeyboardEvent};

use super::{Bench, Step, range};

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

const GESTURES: [(&str, &str); 8] = [
    ("Zoom to a range", "Drag"),
    ("Zoom at the pointer", "Ctrl + wheel"),
    ("Pan", "Shift + drag"),
    ("Whole run", "Double-click"),
    ("Open an event", "Click it"),
    ("Show one series alone", "Click its name"),
    ("Go to a section", "1 to 9"),
    ("Choose files", "Ctrl + O"),
];

impl Command {
    pub fn run(self, bench: Bench) {
        let shown = bench.range();
        let zoom = |factor| range::scaled(shown, shown.middle(), factor);
        let pan = |share| range::shifted(shown, shown.length().scaled(share));
        match self {
            Self::ZoomIn => bench.zoom(zoom(0.5), Step::Gradual),
            Self::ZoomOut => bench.zoom(zoom(2.0), Step::Gradual),
            Self::PanLeft => bench.zoom(pan(-0.25), Step::Gradual),
            Self::PanRight => bench.zoom(pan(0.25), Step::Gradual),
            Self::StepBack => bench.keep_zooms(bench.app.view.with_untracked(|it| it.trail.len())),
            Self::WholeRun => bench.keep_zooms(0),
            Self::PreviousEvent => bench.step_event(false),
            Self::NextEvent => bench.step_event(true),
            Self::FitEvent => {
                if let Some(span) = selected_span(bench) {
                    bench.zoom(range::around(span, shown.union(span)), Step::New);
                    super::reveal(super::TIMELINE);
                }
            }
            Self::Close => bench.select(None),
            Self::Help => bench.help_open.set(true),
        }
    }

    fn is_useless(self, bench: Bench) -> bool {
        match self {
            Self::ZoomOut | Self::StepBack | Self::WholeRun => bench.range() == bench.whole(),
            Self::PanLeft => bench.range().from <= bench.whole().from,
            Self::PanRight => bench.range().to >= bench.whole().to,
            Self::Close => bench.selected.read().is_none(),
            _ => false,
        }
    }

    /// The visible control. It stays focusable when it has nothing to do, so focus is never lost.
    pub fn button(self, face: &'static str) -> impl IntoView {
        let bench = Bench::get();
        let (_, name, keys) =
            COMMANDS.into_iter().find(|entry| entry.0 == self).unwrap_or(COMMANDS[0]);
        view! {
            <button
                type="button"
                aria-label=name
                aria-disabled=move || self.is_useless(bench).then_some("true")
                title=format!("{name} ({})", keys[0])
                on:click=move |_| self.run(bench)
            >
                {face}
            </button>
        }
    }
}

/// The time that the selected event took up.
pub(super) fn selected_span(bench: Bench) -> Option<Span> {
    let selected = bench.selected.read();
    let event = selected.as_ref()?.event()?;
    Some(Span::starting(event.at, event.duration.unwrap_or_default()))
}

pub(super) fn listen(bench: Bench) {
    let options = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(&document(), "keydown", options, move |event| {
        // Autofill sends a keydown that is no keyboard event.
        if event.dyn_ref().and_then(|event| untrack(|| act_on(event, bench))).is_some() {
            event.prevent_default();
        }
    })
    .forget();
}

/// `None` leaves the key to the browser.
fn act_on(event: &KeyboardEvent, bench: Bench) -> Option<()> {
    const TAKES_KEYS: &str = "dialog, textarea, select, input:not([type=checkbox], [type=file])";
    let (key, is_chord) = (event.key(), event.ctrl_key() || event.meta_key());
    if is_chord && key == "o" {
        return click("#open-files");
    }
    let is_taken = event.target()?.dyn_into::<Element>().ok()?.closest(TAKES_KEYS).ok()?.is_some();
    if is_chord || is_taken || event.alt_key() || bench.app.report().is_none() {
        return None;
    }
    if let Ok(digit @ 1..=9) = key.parse::<u8>() {
        return click(&format!("nav a:nth-of-type({digit})"));
    }
    let has_key = |keys: &[&str]| keys.iter().any(|it| it.eq_ignore_ascii_case(&key));
    let (command, ..) = COMMANDS.into_iter().find(|(_, _, keys)| has_key(keys))?;
    (!command.is_useless(bench)).then(|| command.run(bench))
}

fn click(selector: &str) -> Option<()> {
    let control = document().query_selector(selector).ok()??;
    control.dyn_ref::<HtmlElement>().map(HtmlElement::click)
}

#[component]
pub(super) fn Help() -> impl IntoView {
    let (open, dialog) = (Bench::get().help_open, NodeRef::<Dialog>::new());
    Effect::new(move || match dialog.get() {
        Some(dialog) if open.get() => drop(dialog.show_modal()),
        Some(dialog) => dialog.close(),
        None => {}
    });
    let keys = COMMANDS.map(|(_, name, keys)| {
        let keys = keys.iter().map(|&key| view! { <kbd>{key}</kbd> }).collect_view();
        view! { <dt>{name}</dt><dd>{keys}</dd> }
    });
    let gestures = GESTURES.map(|(name, how)| view! { <dt>{name}</dt><dd>{how}</dd> });
    view! {
        <dialog node_ref=dialog class="help" aria-label="Keys and gestures" on:close=move |_: web_sys::Event| open.set(false)>
            <header>
                <h2>"Keys and gestures"</h2>
                <button type="button" on:click=move |_| open.set(false)>"Close"</button>
            </header>
            <div class="side-by-side">
                <dl class="facts">{keys.collect_view()}</dl>
                <dl class="facts">{gestures.collect_view()}</dl>
            </div>
            <p class="muted small">"The browser’s Back and Forward restore the range, the JVM and the event."</p>
        </dialog>
    }
}
