//! The small pieces that regions are built from.

mod table;

use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;
use pausetrail_report::{EmptyReason, Location, Step};

use crate::app::App;
use crate::browser;
pub(crate) use table::{Cell, Grid};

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

pub(crate) fn heading(text: impl Into<String>) -> AnyView {
    view! { <h3>{text.into()}</h3> }.into_any()
}

/// Terms with what is said of each.
pub(crate) fn definitions(class: &'static str, rows: Vec<(&'static str, AnyView)>) -> AnyView {
    let rows =
        rows.into_iter().map(|(term, said)| view! { <div><dt>{term}</dt><dd>{said}</dd></div> });
    view! { <dl class=class>{rows.collect_view()}</dl> }.into_any()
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
    let location = location.clone();
    lead(app, format!("{name}:{line}"), move || app.show_lines(location.clone()))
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
    view! { <div class="command"><code>{text}</code>{copy}</div> }.into_any()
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
