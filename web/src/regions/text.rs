//! Draws the running text of a document, and follows its links.

use leptos::prelude::*;
use pausetrail_chart::Series;
use pausetrail_model::Share;
use pausetrail_report::Location;
use pausetrail_report::document::{Fill, Inline, Target, Text};

use crate::app::App;
use crate::investigation::Action;
use crate::workbench::Swatch;
use crate::{scroll, ui};

pub(super) fn text(app: App, Text(pieces): &Text) -> AnyView {
    pieces.iter().map(|piece| inline(app, piece)).collect_view().into_any()
}

fn inline(app: App, piece: &Inline) -> AnyView {
    match piece {
        Inline::Plain(words) => words.clone().into_any(),
        Inline::Strong(words) => view! { <strong>{words.clone()}</strong> }.into_any(),
        Inline::Muted(words) => view! { <span class="muted">{words.clone()}</span> }.into_any(),
        Inline::Code(code) => view! { <code class="name">{code.clone()}</code> }.into_any(),
        Inline::Badge(tone, label) => ui::badge(tone.name(), label),
        Inline::Places(locations) => places(app, locations),
        Inline::Link(words, target) => {
            link(app, words, target).unwrap_or_else(|| words.clone().into_any())
        }
        Inline::Action(words, target) => link(app, words, target).map(|it| (" ", it)).into_any(),
        Inline::Meter(parts) => meter(parts),
        Inline::Swatch(kind) => view! { <Swatch series=Series::Pause(*kind) /> }.into_any(),
    }
}

/// `None` where the report has no events behind it, as when it came in a link.
fn link(app: App, words: &str, target: &Target) -> Option<AnyView> {
    let is_in_reach = matches!(target, Target::Anchor(_)) || app.has_evidence();
    let target = target.clone();
    is_in_reach.then(|| ui::button("lead", words, move || follow(app, target.clone())))
}

fn follow(app: App, target: Target) {
    match target {
        Target::Events(query) => app.list_events(query),
        Target::Zoom(span) => app.zoom_to(app.focus.get_untracked(), span),
        Target::Jvm(jvm) => app.show_jvm(jvm),
        Target::Attach { source, run } => app.act(Action::Attach { source, jvm: Some(run) }),
        Target::Anchor(anchor) => {
            if let Some(fold) = document().get_element_by_id(&anchor) {
                _ = fold.set_attribute("open", "");
            }
            scroll::reveal(&anchor);
        }
    }
}

/// Places in the input, with each file named once.
fn places(app: App, locations: &[Location]) -> AnyView {
    let files = locations.chunk_by(|a, b| a.file == b.file);
    let one = |(index, location): (usize, &Location)| match location.line {
        Some(line) if index > 0 => ui::line_lead(app, format!(":{line}"), location),
        _ => ui::place(app, location),
    };
    let places = files.flat_map(|same_file| same_file.iter().enumerate().map(one));
    let places = places.map(|place| view! { <span>{place}</span>" " });
    view! { <span class="places">{places.collect_view()}</span> }.into_any()
}

fn meter(parts: &[(Fill, Option<Share>); 2]) -> AnyView {
    let part = |(fill, share): &(Fill, Option<Share>)| {
        let class = match fill {
            Fill::Waiting => "waiting",
            Fill::Working => "working",
            Fill::Kept => "kept",
            Fill::Freed => "freed",
        };
        view! { <span class=class style:width=ui::percent(share.unwrap_or_default())></span> }
    };
    view! { <span class="gauge" aria-hidden="true">{parts.iter().map(part).collect_view()}</span> }
        .into_any()
}

/// Words in which no line ends between a number and its unit.
pub(super) fn figures_unbroken(text: &str) -> AnyView {
    let words: Vec<&str> = text.split_inclusive(' ').collect();
    let is_figure = |word: &&str| word.trim_end().ends_with(|last: char| last.is_ascii_digit());
    let phrases = words.split_inclusive(|word| !is_figure(word)).map(|phrase| match phrase {
        [word] => (*word).to_owned().into_any(),
        _ => ui::unbroken(&phrase.concat()),
    });
    phrases.collect_view().into_any()
}
