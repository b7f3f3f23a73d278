//! Each climb towards a Full GC, drawn as a ladder.

use leptos::prelude::*;
use pausetrail_model::{Bytes, Count, plural};
use pausetrail_report::{Chain, ChainEnd, JvmReport, Report, Rung};

use crate::app::App;
use crate::ui::{self, Region};

/// Later ladders are folded away.
const UNFOLDED: usize = 3;

#[component]
pub(crate) fn Chains() -> impl IntoView {
    view! {
        <Region id="chains" title="Escalation chains" about="Each climb to a Full GC, rung by rung">
            {App::get().draw(chains)}
        </Region>
    }
}

/// The id of the element that draws the chain with this index.
pub(super) fn anchor(index: usize) -> String {
    format!("chain-{index}")
}

fn chains(app: App, report: &Report, jvm: &JvmReport) -> AnyView {
    if let Some(empty) = &jvm.empty.chains {
        return ui::empty_reason(empty);
    }
    let chains = jvm.chains.iter().enumerate();
    ui::block("chains", chains.map(|(index, it)| chain(app, report, it, index)).collect())
}

fn chain(app: App, report: &Report, chain: &Chain, index: usize) -> AnyView {
    let tone = tone(chain.end);
    let sizes = chain.rungs.iter().flat_map(|rung| [rung.before, rung.after, rung.capacity]);
    let scale = sizes.flatten().max().unwrap_or_default();
    let rungs = chain.rungs.iter().map(|it| rung(app, it, scale)).collect_view();
    let alike = (chain.count > 1).then(|| format!("The worst of {} alike, ", Count(chain.count)));
    let tally = format!("{}, stopped for {}", plural(chain.count, "climb"), chain.paused);
    view! {
        <details class=format!("chain {tone}") id=anchor(index) open={index < UNFOLDED}>
            <summary>
                <strong>{chain.title.clone()}</strong>
                {ui::badge(tone, chain.end.label())}
                <span class="muted number end">{tally}</span>
            </summary>
            <ol class="ladder">
                {rungs}
                <li class="outcome">{chain.outcome.clone()}</li>
            </ol>
            <p class="muted small">{alike}{ui::when(app, report, report.focus, chain.span)}</p>
        </details>
    }
    .into_any()
}

fn rung(app: App, rung: &Rung, scale: Bytes) -> AnyView {
    let span = rung.span;
    let repeats = (rung.repeats > 1).then(|| format!(" ×{}", Count(rung.repeats)));
    let heap = rung.before.zip(rung.after).map(|(before, after)| {
        let capacity = rung.capacity.map(|capacity| format!(" of {capacity}"));
        format!("{before} → {after}{}", capacity.unwrap_or_default())
    });
    view! {
        <li>
            <span class="gc-id muted">{rung.gc_id.map(|id| format!("GC({id})"))}</span>
            <span class="step-name">
                {ui::lead(app, &rung.label, move || app.list_events_in(span))}
                {repeats}
                " "
                <span class="muted small">{rung.cause.clone()}</span>
            </span>
            {gauge(rung, scale)}
            <span class="number">{heap}</span>
            <span class="number">{rung.lost.to_string()}</span>
            <span class="number">{ui::place(app, &rung.location)}</span>
        </li>
    }
    .into_any()
}

/// What stayed and what was freed, against the largest heap of the ladder.
fn gauge(rung: &Rung, scale: Bytes) -> AnyView {
    let Some((before, after)) = rung.before.zip(rung.after) else {
        return view! { <span></span> }.into_any();
    };
    ui::meter([("kept", after.share_of(scale)), ("freed", (before - after).share_of(scale))])
}

fn tone(end: ChainEnd) -> &'static str {
    match end {
        ChainEnd::Completed | ChainEnd::Recovered => "note",
        ChainEnd::BarelyRecovered => "warning",
        ChainEnd::LastStepBeforeOom | ChainEnd::OomSeen => "critical",
    }
}
