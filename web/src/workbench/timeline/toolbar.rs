//! The controls above the tracks.

use leptos::prelude::*;
use pausetrail_analyze::parse_moment;
use pausetrail_model::Span;

use crate::workbench::keys::Command;
use crate::workbench::time_mode::TimeMode;
use crate::workbench::{Bench, Step, range};

#[component]
pub(super) fn Toolbar() -> impl IntoView {
    let bench = Bench::get();
    let has_evidence = Memo::new(move |_| bench.app.slot.has_evidence());
    let tools = move || {
        view! {
            <div class="segments" role="group" aria-label="Range">
                {Command::ZoomIn.button("+")}
                {Command::ZoomOut.button("−")}
                {Command::PanLeft.button("←")}
                {Command::PanRight.button("→")}
                {Command::StepBack.button("Step back")}
            </div>
            <Jump/>
        }
    };
    view! {
        <div class="controls toolbar">
            {move || has_evidence.get().then(tools)}
            <TimeModes/>
            {Command::Help.button("?")}
        </div>
    }
}

#[component]
fn TimeModes() -> impl IntoView {
    let bench = Bench::get();
    let choices = Memo::new(move |_| {
        let clock = bench.jvm(|jvm| jvm.clock);
        TimeMode::choices(clock)
            .into_iter()
            .map(|mode| (mode, mode.label(clock)))
            .collect::<Vec<_>>()
    });
    let button = move |(mode, label): (TimeMode, String)| {
        let pressed = move || (bench.time_mode.get() == mode).to_string();
        view! {
            <button type="button" aria-pressed=pressed on:click=move |_| bench.time_mode.set(mode)>
                {label}
            </button>
        }
    };
    view! {
        <div class="segments" role="group" aria-label="Show times as" hidden=move || choices.read().len() < 2>
            {move || choices.get().into_iter().map(button).collect_view()}
        </div>
    }
}

/// Takes a time, or two with "to" between them.
#[component]
fn Jump() -> impl IntoView {
    let (bench, typed, error) = (Bench::get(), RwSignal::new(String::new()), RwSignal::new(None));
    let jump = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        let window = destination(&typed.read(), bench);
        error.set(window.map(|window| bench.zoom(window, Step::New)).err());
    };
    let example = move || {
        let middle = bench.whole().middle();
        let spelled = bench.format().moment(middle);
        let time_of_day = spelled.split([' ', '.']).find(|part| part.contains(':'));
        format!("such as {}", time_of_day.map_or(format!("{:.0}", middle.secs()), str::to_owned))
    };
    view! {
        <form class="jump" on:submit=jump>
            <input
                type="text"
                aria-label="Go to a time"
                title="A time, or two with “to” between them"
                placeholder=example
                spellcheck="false"
                on:input:target=move |event| {
                    typed.set(event.target().value());
                    error.set(None);
                }
            />
            <button type="submit">"Go to"</button>
        </form>
        {move || error.get().map(|error: String| view! { <p class="complaint" role="alert">{error}</p> })}
    }
}

fn destination(typed: &str, bench: Bench) -> Result<Span, String> {
    let (format, shown, whole) = (bench.format(), bench.range(), bench.whole());
    let parse = |text: &str| {
        let offset = format.clock.offset_at(whole.from).unwrap_or(0);
        bench.jvm(|jvm| Some(parse_moment(text, jvm, offset))).unwrap_or(Ok(whole.from))
    };
    let asked = match typed.split_once(" to ") {
        Some((from, to)) => Span::new(parse(from)?, parse(to)?),
        None => Span::new(parse(typed)?, parse(typed)?),
    };
    match asked.intersection(whole) {
        None => Err(format!("That is outside this run, which covers {}.", format.span(whole))),
        Some(asked) if asked.from < asked.to => Ok(asked),
        Some(asked) => {
            Ok(range::centred(asked.from, shown.length().min(whole.length().scaled(0.05))))
        }
    }
}

/// The zooms that led here, and the range on show.
#[component]
pub(super) fn Trail() -> impl IntoView {
    let bench = Bench::get();
    let zooms = Memo::new(move |_| {
        let view = bench.app.view.read();
        view.trail.iter().copied().chain(view.window).collect::<Vec<Span>>()
    });
    let crumbs = move || {
        let (format, count) = (bench.format(), zooms.read().len());
        let lengths = zooms.get().into_iter().map(move |zoom| format.length(zoom));
        let names = std::iter::once("Whole run".to_owned()).chain(lengths).enumerate();
        let crumb = move |(kept, name): (usize, String)| {
            view! {
                <li>
                    <button
                        type="button"
                        class="lead"
                        aria-current=(kept == count).then_some("true")
                        on:click=move |_| bench.keep_zooms(kept)
                    >
                        {name}
                    </button>
                </li>
            }
        };
        names.map(crumb).collect_view()
    };
    let hint = move || match (bench.app.slot.has_evidence(), zooms.read().is_empty()) {
        (true, true) => "Drag across the tracks to zoom. Every number and finding follows.",
        (true, false) => "Every number and finding is for this range.",
        (false, _) => "This report has no events behind it. Open the log to zoom.",
    };
    view! {
        <div class="trail">
            <ol aria-label="Zoom trail" hidden=move || !bench.app.slot.has_evidence()>{crumbs}</ol>
            <output aria-label="Range shown">{move || bench.format().span(bench.range())}</output>
            <span class="muted">{hint}</span>
        </div>
    }
}
