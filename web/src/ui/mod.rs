//! The small pieces that regions are built from.

mod table;

use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;
use pausetrail_model::{Share, Span};
use pausetrail_report::{EmptyReason, Location, Report, Step};
use pausetrail_share::words::period;

use crate::app::App;
use crate::browser;
pub(crate) use table::Grid;

/// A landmark of the page, named by its heading.
#[component]
pub(crate) fn Region(
    id: &'static str,
    title: &'static str,
    /// What question it answers.
    #[prop(optional)]
    about: &'static str,
    children: Children,
) -> impl IntoView {
    view! {
        <section class="region" id=id aria-label=title>
            <header>
                <h2>{title}</h2>
                <p class="muted small">{about}</p>
            </header>
            {children()}
        </section>
    }
}

/// Why a region has nothing to show, and the flags that would fill it.
pub(crate) fn empty_reason(empty: &EmptyReason) -> AnyView {
    let flags = empty.flags.clone().map(command);
    view! { <div class="empty"><p class="muted">{empty.reason.clone()}</p>{flags}</div> }.into_any()
}

/// `tone` is a status or a severity.
pub(crate) fn badge(tone: &'static str, text: &'static str) -> AnyView {
    view! { <span class=format!("badge {tone}")>{text}</span> }.into_any()
}

pub(crate) fn paragraph(class: &'static str, text: impl Into<String>) -> AnyView {
    view! { <p class=class>{text.into()}</p> }.into_any()
}

/// A paragraph in which no line ends between a number and its unit.
pub(crate) fn paragraph_with_figures(text: &str) -> AnyView {
    let words: Vec<&str> = text.split_inclusive(' ').collect();
    let is_figure = |word: &&str| word.trim_end().ends_with(|last: char| last.is_ascii_digit());
    let phrases = words.split_inclusive(|word| !is_figure(word)).map(|phrase| match phrase {
        [word] => (*word).to_owned().into_any(),
        _ => unbroken(&phrase.concat()),
    });
    view! { <p>{phrases.collect_view()}</p> }.into_any()
}

/// Text that moves to the next line whole, unless it is longer than a line.
fn unbroken(text: &str) -> AnyView {
    let (text, space) = text.split_at(text.trim_end().len());
    view! { <span class="unbroken">{text.to_owned()}</span>{space.to_owned()} }.into_any()
}

pub(crate) fn heading(text: impl Into<String>) -> AnyView {
    view! { <h3>{text.into()}</h3> }.into_any()
}

/// Terms with what is said of each.
pub(crate) fn definitions(class: &'static str, rows: Vec<(&'static str, AnyView)>) -> AnyView {
    let rows =
        rows.into_iter().map(|(term, said)| view! { <div><dt>{term}</dt><dd>{said}</dd></div> });
    view! { <dl class=class>{rows.collect_view()}</dl> }.into_any()
}

/// [`definitions`] of the terms that have a value.
pub(crate) fn known(class: &'static str, rows: Vec<(&'static str, Option<String>)>) -> AnyView {
    let rows = rows.into_iter().filter_map(|(term, value)| Some((term, value?.into_any())));
    definitions(class, rows.collect())
}

/// Text from the input.
pub(crate) fn code(text: &str) -> AnyView {
    view! { <code class="quoted">{text.to_owned()}</code> }.into_any()
}

pub(crate) fn block(class: impl Into<String>, children: Vec<AnyView>) -> AnyView {
    view! { <div class=class.into()>{children}</div> }.into_any()
}

/// Two parts of a whole as a bar, each with its class. It only repeats figures that stand beside it.
pub(crate) fn meter(parts: [(&'static str, Option<Share>); 2]) -> AnyView {
    let part = |(class, share): (&'static str, Option<Share>)| {
        let width = format!("{:.2}%", 100.0 * share.unwrap_or_default().0);
        view! { <span class=class style:width=width></span> }
    };
    view! { <span class="gauge" aria-hidden="true">{parts.into_iter().map(part).collect_view()}</span> }
        .into_any()
}

pub(crate) fn notice(tone: &str, content: AnyView) -> AnyView {
    block(format!("notice {tone}"), vec![content])
}

/// Something that is folded away until it is asked for.
pub(crate) fn folded(summary: impl Into<String>, content: AnyView) -> AnyView {
    view! { <details class="folded"><summary>{summary.into()}</summary>{content}</details> }
        .into_any()
}

pub(crate) fn button(
    class: &'static str,
    label: impl Into<String>,
    act: impl Fn() + 'static,
) -> AnyView {
    let act: Box<dyn Fn()> = Box::new(act);
    boxed_button(class, label.into(), act)
}

/// Apart from [`button`], so that the view's code is in the page once.
fn boxed_button(class: &'static str, label: String, act: Box<dyn Fn()>) -> AnyView {
    view! { <button type="button" class=class on:click=move |_| act()>{label}</button> }.into_any()
}

/// Text that leads to events or lines. It is plain text where the report has none behind it.
pub(crate) fn lead(app: App, label: impl Into<String>, act: impl Fn() + 'static) -> AnyView {
    if app.slot.has_evidence() { button("lead", label, act) } else { label.into().into_any() }
}

/// A place in the input, which leads to its raw lines.
pub(crate) fn place(app: App, location: &Location) -> AnyView {
    let name = location.file.rsplit('/').next().unwrap_or_default();
    let Some(line) = location.line else { return name.to_owned().into_any() };
    line_lead(app, format!("{name}:{line}"), location)
}

/// Places in the input, with each file named once.
pub(crate) fn places(app: App, locations: &[Location]) -> Vec<AnyView> {
    let files = locations.chunk_by(|a, b| a.file == b.file);
    let one = |(index, location): (usize, &Location)| match location.line {
        Some(line) if index > 0 => line_lead(app, format!(":{line}"), location),
        _ => place(app, location),
    };
    let places = files.flat_map(|same_file| same_file.iter().enumerate().map(one));
    places.map(|place| view! { <span>{place}</span>" " }.into_any()).collect()
}

fn line_lead(app: App, label: String, location: &Location) -> AnyView {
    let location = location.clone();
    lead(app, label, move || app.show_lines(location.clone()))
}

/// A stretch of a JVM's time, which leads to the timeline.
pub(crate) fn when(app: App, report: &Report, jvm: usize, span: Span) -> AnyView {
    let clock = report.jvms.get(jvm).map(|jvm| jvm.clock).unwrap_or_default();
    lead(app, period(clock, span), move || app.zoom_to(jvm, span))
}

pub(crate) fn step(step: &Step) -> AnyView {
    let cost = (!step.cost.is_empty()).then(|| paragraph("cost", format!("Cost: {}", step.cost)));
    view! {
        <div class="step"><p>{step.action.clone()}</p>{step.command.clone().map(command)}{cost}</div>
    }
    .into_any()
}

/// A command or flags, to be copied.
pub(crate) fn command(text: String) -> AnyView {
    let copy = copy_button("quiet", "Copy", text.clone());
    let words = text.split_inclusive(' ').map(unbroken).collect_view();
    view! { <div class="command"><code>{words}</code>{copy}</div> }.into_any()
}

pub(crate) fn copy_button(class: &'static str, label: &'static str, text: String) -> AnyView {
    const SHOWN_FOR_MS: u32 = 2_000;
    let shown = ArcRwSignal::new(label);
    let label_shown = shown.clone();
    let copy = move |_| {
        let (shown, text) = (shown.clone(), text.clone());
        spawn_local(async move {
            shown.set(if browser::copy(&text).await { "Copied" } else { "Not allowed: select it" });
            TimeoutFuture::new(SHOWN_FOR_MS).await;
            shown.set(label);
        });
    };
    view! { <button type="button" class=class on:click=copy>{move || label_shown.get()}</button> }
        .into_any()
}
