//! The controls above the tracks.

use leptos::prelude::*;
use pausetrail_analyze::parse_span;
use pausetrail_chart::TimeFormat;
use pausetrail_model::{Nanos, Span};
use pausetrail_report::{ReportClock, ShownAs};

use crate::app::App;
use crate::investigation::Step;
use crate::protocol::Clock;
use crate::ui;
use crate::workbench::keys::Command;
use crate::workbench::range;

#[component]
pub(super) fn Toolbar() -> impl IntoView {
    let app = App::get();
    let has_evidence = Memo::new(move |_| app.has_evidence());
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
            <Clocks/>
            {Command::Help.button("?")}
        </div>
    }
}

/// The one setting for every time on the page.
#[component]
fn Clocks() -> impl IntoView {
    let app = App::get();
    let choices = Memo::new(move |_| {
        let clock = app.jvm(|jvm| jvm.clock);
        let axis = TimeFormat { clock: ReportClock { shown: ShownAs::Axis, ..clock } };
        let has_own_zone = clock.utc_offset_secs.is_some_and(|offset| offset != 0);
        let logged = (has_own_zone || app.clock.get() == Clock::Logged)
            .then_some((Clock::Logged, "As logged"));
        let dated = [Some((Clock::Utc, "UTC")), logged, Some((Clock::Local, "Local"))];
        let dated = dated.into_iter().flatten().filter(|_| clock.zero.is_some());
        let first = (Clock::Axis, axis.name(Span::default()));
        std::iter::once(first)
            .chain(dated.map(|(clock, label)| (clock, label.to_owned())))
            .collect::<Vec<_>>()
    });
    let button = move |(clock, label): (Clock, String)| {
        let is_chosen = Signal::derive(move || app.clock.get() == clock);
        ui::toggle(label.into_any(), is_chosen, move || app.set_clock(clock))
    };
    view! {
        <div class="segments" role="group" aria-label="Show times as" hidden=move || choices.read().len() < 2>
            {move || choices.get().into_iter().map(button).collect_view()}
        </div>
    }
}

/// Takes a time, or two with "to" or a dash between them.
#[component]
fn Jump() -> impl IntoView {
    let (app, typed, error) = (App::get(), RwSignal::new(String::new()), RwSignal::new(None));
    let jump = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        let window = destination(&typed.read(), app);
        error.set(window.map(|window| app.zoom(window, Step::New)).err());
    };
    let example = move || {
        let middle = app.whole().middle();
        let spelled = app.format().moment(middle);
        let time_of_day = spelled.split([' ', '.']).find(|part| part.contains(':'));
        format!("such as {}", time_of_day.map_or(format!("{:.0}", middle.secs()), str::to_owned))
    };
    view! {
        <form class="jump" on:submit=jump>
            <input
                type="text"
                aria-label="Go to a time"
                title="A time, or two with “to” or a dash between them"
                placeholder=example
                spellcheck="false"
                on:input:target=move |event| {
                    typed.set(event.target().value());
                    error.set(None);
                }
            />
            <button type="submit">"Go to"</button>
        </form>
        {move || error.get().map(ui::complaint)}
    }
}

fn destination(typed: &str, app: App) -> Result<Span, String> {
    let (format, shown, whole) = (app.format(), app.range(), app.whole());
    let asked = app.jvm(|jvm| Some(parse_span(typed, jvm))).unwrap_or(Ok(whole))?;
    // A time that was rounded for a sentence may fall just outside the run.
    let near = Span::new(whole.from - Nanos::from_secs(1), whole.to + Nanos::from_secs(1));
    match asked.intersection(near) {
        None => Err(format!("That is outside this run, which covers {}.", format.span(whole))),
        Some(asked) if asked.from < asked.to => Ok(asked.intersection(whole).unwrap_or(asked)),
        Some(asked) => {
            Ok(range::centred(asked.from, shown.length().min(whole.length().scaled(0.05))))
        }
    }
}

/// The zooms that led here, and the range on show.
#[component]
pub(super) fn Trail() -> impl IntoView {
    let app = App::get();
    let zooms = Memo::new(move |_| {
        let view = app.view.read();
        view.trail.iter().copied().chain(view.window).collect::<Vec<Span>>()
    });
    let crumbs = move || {
        let (format, count) = (app.format(), zooms.read().len());
        let lengths = zooms.get().into_iter().map(move |zoom| format.length(zoom));
        let names = std::iter::once("Whole run".to_owned()).chain(lengths).enumerate();
        let crumb = move |(kept, name): (usize, String)| {
            view! {
                <li>
                    <button
                        type="button"
                        class="lead"
                        aria-current=(kept == count).then_some("true")
                        on:click=move |_| app.keep_zooms(kept)
                    >
                        {name}
                    </button>
                </li>
            }
        };
        names.map(crumb).collect_view()
    };
    let hint = move || match (app.has_evidence(), zooms.read().is_empty()) {
        (true, true) => "Drag across the tracks to zoom. Every number and finding follows.",
        (true, false) => "Every number and finding is for this range.",
        (false, _) => "This report has no events behind it. Open the log to zoom.",
    };
    view! {
        <div class="trail">
            <ol aria-label="Zoom trail" hidden=move || !app.has_evidence()>{crumbs}</ol>
            <output aria-label="Range shown">{move || app.format().span(app.range())}</output>
            <span class="muted">{hint}</span>
        </div>
    }
}
