//! The small pieces that regions are built from.

use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;
use pausetrail_model::Share;
use pausetrail_report::Location;

use crate::app::App;
use crate::browser;
use crate::investigation::Selection;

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

/// `tone` is a status or a severity.
pub(crate) fn badge(tone: &'static str, text: &'static str) -> AnyView {
    view! { <span class=format!("badge {tone}")>{text}</span> }.into_any()
}

pub(crate) fn paragraph(class: &'static str, text: impl Into<String>) -> AnyView {
    view! { <p class=class>{text.into()}</p> }.into_any()
}

/// Text that moves to the next line whole, unless it is longer than a line.
pub(crate) fn unbroken(text: &str) -> AnyView {
    let (text, space) = text.split_at(text.trim_end().len());
    view! { <span class="unbroken">{text.to_owned()}</span>{space.to_owned()} }.into_any()
}

/// Terms with what is said of each.
pub(crate) fn definitions(class: &'static str, rows: Vec<(&str, AnyView)>) -> AnyView {
    let rows = rows
        .into_iter()
        .map(|(term, said)| view! { <div><dt>{term.to_owned()}</dt><dd>{said}</dd></div> });
    view! { <dl class=class>{rows.collect_view()}</dl> }.into_any()
}

/// [`definitions`] in words alone.
pub(crate) fn known(class: &'static str, rows: Vec<(&'static str, String)>) -> AnyView {
    let rows = rows.into_iter().map(|(term, value)| (term, value.into_any()));
    definitions(class, rows.collect())
}

/// A share as a CSS length.
pub(crate) fn percent(share: Share) -> String {
    format!("{:.3}%", 100.0 * share.0)
}

pub(crate) fn block(class: impl Into<String>, children: Vec<AnyView>) -> AnyView {
    view! { <div class=class.into()>{children}</div> }.into_any()
}

pub(crate) fn notice(tone: &str, content: AnyView) -> AnyView {
    block(format!("notice {tone}"), vec![content])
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

/// A button that is either on or off.
pub(crate) fn toggle(face: AnyView, is_on: Signal<bool>, act: impl Fn() + 'static) -> AnyView {
    let pressed = move || is_on.get().to_string();
    view! { <button type="button" aria-pressed=pressed on:click=move |_| act()>{face}</button> }
        .into_any()
}

/// Why what was just entered cannot be used.
pub(crate) fn complaint(why: impl ToString) -> AnyView {
    view! { <p class="complaint" role="alert">{why.to_string()}</p> }.into_any()
}

/// A place in the input, which leads to its raw lines.
pub(crate) fn place(app: App, location: &Location) -> AnyView {
    let name = location.file.rsplit('/').next().unwrap_or_default();
    let Some(line) = location.line else { return name.to_owned().into_any() };
    line_lead(app, format!("{name}:{line}"), location)
}

/// It is plain text where the report has no lines behind it.
pub(crate) fn line_lead(app: App, label: String, location: &Location) -> AnyView {
    let location = location.clone();
    let show = move || app.select(Some(Selection::Lines(location.clone())));
    if app.has_evidence() { button("lead", label, show) } else { label.into_any() }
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
