//! The lines around a place in the input, and what the chosen one means.

use leptos::html::Div;
use leptos::prelude::*;
use pausetrail_analyze::explain_line;
use pausetrail_report::{Explanation, Location};
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, KeyboardEvent};

use crate::app::App;
use crate::engine::follow;
use crate::protocol::FetchLines;
use crate::ui::{button, paragraph};
use crate::workbench::events::NO_EVIDENCE;

/// Lines on either side of the place, and how many more each click adds.
const CONTEXT: u32 = 40;

type Line = (u32, String);

/// The children go beside the lines, with the explanation.
#[component]
pub(super) fn RawLines(location: Memo<Location>, children: Children) -> impl IntoView {
    let analysis = App::get().analysis;
    let (context, chosen) = (RwSignal::new(CONTEXT), RwSignal::new(0));
    let cited = Memo::new(move |_| location.read().line);
    Effect::new(move || {
        chosen.set(location.read().line.unwrap_or_default());
        context.set(CONTEXT);
    });
    let (reply, _) = follow(analysis, move || {
        let (line, context) = (cited.get()?, context.get());
        let lines = line.saturating_sub(context).max(1)..line.saturating_add(context + 1);
        Some(FetchLines { file: location.read().file.clone(), lines })
    });
    let lines = Memo::new(move |_| reply.get().and_then(Result::ok).unwrap_or_default());
    let obstacle = Memo::new(move |_| match &*reply.read() {
        _ if !analysis.has_evidence() => Some(NO_EVIDENCE.to_owned()),
        _ if cited.read().is_none() => {
            Some("This source is binary, so it has no lines.".to_owned())
        }
        None => Some("Fetching the lines…".to_owned()),
        Some(reply) => reply.as_ref().err().map(ToString::to_string),
    });
    let explanation = move || {
        let lines = lines.read();
        let (_, text) = lines.iter().find(|(number, _)| *number == chosen.get())?;
        Some(explained(explain_line(text)))
    };
    let source = move || match obstacle.get() {
        Some(obstacle) => paragraph("muted", obstacle),
        None => view! {
            <LineList lines cited chosen/>
            {button("quiet", "More lines", move || context.update(|lines| *lines += CONTEXT))}
        }
        .into_any(),
    };
    view! {
        <div class="panes">
            <div class="raw">{source}</div>
            <div class="reading" tabindex="0" role="group" aria-label="Explanation">
                <div hidden=move || cited.get().is_some_and(|line| line != chosen.get())>{children()}</div>
                {explanation}
            </div>
        </div>
    }
}

#[component]
fn LineList(
    lines: Memo<Vec<Line>>,
    cited: Memo<Option<u32>>,
    chosen: RwSignal<u32>,
) -> impl IntoView {
    let list = NodeRef::<Div>::new();
    Effect::new(move || {
        lines.track();
        let number = chosen.get();
        // The lines reach the document only after this effect has run.
        request_animation_frame(move || {
            if let Some(list) = list.try_get_untracked().flatten() {
                bring_into_view(&list, number);
            }
        });
    });
    let on_key = move |event: KeyboardEvent| {
        let next = match event.key().as_str() {
            "ArrowDown" => chosen.get().saturating_add(1),
            "ArrowUp" => chosen.get().saturating_sub(1),
            _ => return,
        };
        event.prevent_default();
        if lines.read().iter().any(|(number, _)| *number == next) {
            chosen.set(next);
        }
    };
    let line = move |(number, text): Line| {
        view! {
            <div
                role="option"
                id=line_id(number)
                data-line=number
                class:origin=move || cited.get() == Some(number)
                aria-selected=move || (chosen.get() == number).to_string()
                on:click=move |_| chosen.set(number)
            >
                {text}
            </div>
        }
    };
    view! {
        <div
            class="lines"
            node_ref=list
            role="listbox"
            tabindex="0"
            aria-label="Raw lines"
            aria-activedescendant=move || line_id(chosen.get())
            on:keydown=on_key
        >
            {move || lines.get().into_iter().map(line).collect_view()}
        </div>
    }
}

fn line_id(number: u32) -> String {
    format!("line-{number}")
}

/// Scrolls the list alone, and only if the line is out of sight.
fn bring_into_view(list: &HtmlElement, number: u32) {
    let Some(line) = document().get_element_by_id(&line_id(number)) else { return };
    let (top, height) = (line.unchecked_ref::<HtmlElement>().offset_top(), list.client_height());
    if !(0..height - line.client_height()).contains(&(top - list.scroll_top())) {
        // What explains an event is mostly logged before its last line.
        list.set_scroll_top(top - height * 2 / 3);
    }
}

fn explained(explanation: Option<Explanation>) -> AnyView {
    let Some(Explanation { title, parts }) = explanation else {
        return paragraph("muted", "There is no explanation of this line. Select another.");
    };
    let part =
        |(piece, meaning)| view! { <div><dt><code>{piece}</code></dt><dd>{meaning}</dd></div> };
    view! { <h3>{title}</h3><dl>{parts.into_iter().map(part).collect_view()}</dl> }.into_any()
}
