//! Draws the blocks of a document.

use leptos::prelude::*;
use pausetrail_report::document::{Block, Chart, FlowStop, Fold, Tone};
use pausetrail_report::{EmptyReason, Step};

use super::evidence_chart::evidence_chart;
use super::table::table;
use super::text::{figures_unbroken, text};
use super::{TYPED_REQUEST, assumption};
use crate::app::App;
use crate::{ui, workbench};

pub(crate) fn blocks(app: App, blocks: &[Block]) -> AnyView {
    let shown = blocks.iter().filter(|block| !block.is_blank());
    shown.map(|it| block(app, it)).collect_view().into_any()
}

fn block(app: App, block: &Block) -> AnyView {
    let stack = |class: &str, inner: &[Block]| ui::block(class, vec![blocks(app, inner)]);
    match block {
        Block::Verdict(status, headline) => {
            let tone = Tone::from(*status).name();
            let headline = view! { <p>{figures_unbroken(headline)}</p> }.into_any();
            ui::block(format!("headline {tone}"), vec![ui::badge(tone, status.label()), headline])
        }
        Block::Heading(title) | Block::Subheading(title) => {
            view! { <h3>{title.clone()}</h3> }.into_any()
        }
        Block::Paragraph(words) => view! { <p class="prose">{text(app, words)}</p> }.into_any(),
        Block::SmallPrint(words) => {
            view! { <p class="prose muted small">{text(app, words)}</p> }.into_any()
        }
        Block::Fields(fields) => {
            let rows = fields.iter().map(|(label, value)| (label.as_str(), text(app, value)));
            ui::definitions("terms", rows.collect())
        }
        Block::Figures(figures) => ui::known("tiles", figures.clone()),
        Block::Steps(steps) => {
            view! { <ol class="steps">{steps.iter().map(step).collect_view()}</ol> }.into_any()
        }
        Block::Table(it) => table(app, it),
        Block::Stack(frames) => stack_frames(frames),
        Block::Flow(stops) => flow(stops),
        Block::Waterfall(it) => super::table::waterfall(it),
        Block::Lines(lines) => view! { <code class="quoted">{lines.join("\n")}</code> }.into_any(),
        Block::Chart(Chart::Evidence(plot, marked)) => evidence_chart(*plot, *marked),
        Block::Chart(Chart::Causes) => view! { <workbench::CausesChart /> }.into_any(),
        // The timeline's tracks are the workbench's, which keeps them through a zoom.
        Block::Chart(Chart::Timeline) => ().into_any(),
        Block::Assumptions(rows) => {
            let rows = rows.iter().filter(|row| !TYPED_REQUEST.contains(&row.assumption));
            let fields = rows.map(|row| assumption::field(app, row.assumption, Some(row)));
            ui::block("fields", fields.collect())
        }
        Block::Empty(reason) => empty(reason),
        Block::Fold(Fold { summary, is_open, anchor, blocks }) => view! {
            <details class="folded" id=anchor.clone() open=*is_open>
                <summary>{text(app, summary)}</summary>
                {stack("stack", blocks)}
            </details>
        }
        .into_any(),
        Block::Nested(inner) => stack("nested", inner),
        Block::Columns(columns) => {
            let filled = columns.iter().filter(|column| !column.iter().all(Block::is_blank));
            ui::block("columns", filled.map(|column| stack("stack", column)).collect())
        }
        Block::Notice(tone, inner) => ui::notice(tone.name(), blocks(app, inner)),
    }
}

fn step(step: &Step) -> AnyView {
    view! {
        <li>
            <span class="purpose">{step.purpose.label()}</span>
            <div>
                <p>{step.action.clone()}</p>
                {step.command.clone().map(ui::command)}
                <p class="cost">"Cost: "{step.cost.clone()}</p>
            </div>
        </li>
    }
    .into_any()
}

/// One line, which opens to the flags that would fill the region.
fn empty(EmptyReason { reason, flags }: &EmptyReason) -> AnyView {
    match flags {
        Some(flags) => view! {
            <details class="empty folded"><summary>{reason.clone()}</summary>{ui::command(flags.clone())}</details>
        }
        .into_any(),
        None => ui::paragraph("empty muted", reason),
    }
}

fn stack_frames(frames: &[(String, bool)]) -> AnyView {
    let frame = |(frame, is_own): &(String, bool)| view! { <li class=is_own.then_some("own")>{frame.clone()}</li> };
    view! { <ol class="frames">{frames.iter().map(frame).collect_view()}</ol> }.into_any()
}

fn flow(stops: &[FlowStop]) -> AnyView {
    let stop = |(index, FlowStop { arrow, title, detail, tone }): (usize, &FlowStop)| {
        let arrow = (index > 0).then(|| view! { <span class="arrow">{*arrow}" "</span> });
        let words = view! { <strong>{title.clone()}</strong>" "<span>{detail.clone()}</span> };
        view! { <li>{arrow}{ui::block(format!("stop {}", tone.name()), vec![words.into_any()])}</li> }
    };
    view! { <ol class="flow">{stops.iter().enumerate().map(stop).collect_view()}</ol> }.into_any()
}
