//! The views of the JVM in focus.

use pausetrail_model::{Count, Share};
use pausetrail_report::{Chain, EmptyReason, JvmReport, OomTriage, Panel, TlabFigures};

use super::{ROWS, tables};
use crate::document::{Block, Document};
use crate::words::{period, place, spread};

const CHAINS: usize = 5;
const FRAMES: usize = 5;

pub(super) fn add<'a>(document: &mut Document<'a>, jvm: &'a JvmReport) {
    if region(document, "Causes", &jvm.empty.causes) {
        add_causes(document, jvm);
    }
    if region(document, "Escalation chains", &jvm.empty.chains) {
        jvm.chains.iter().take(CHAINS).for_each(|chain| add_chain(document, chain, jvm));
        document.more(jvm.chains.len().saturating_sub(CHAINS), "chain");
    }
    if region(document, "OOM triage", &jvm.empty.ooms) {
        jvm.ooms.iter().for_each(|oom| add_oom(document, oom, jvm));
    }
    if region(document, "Safepoints", &jvm.empty.safepoints) {
        add_safepoints(document, jvm);
    }
    if region(document, "TLAB waste", &jvm.empty.tlab) {
        add_tlab(document, jvm);
    }
    if region(document, "Timeline", &jvm.empty.timeline) {
        document.push(Block::Timeline(jvm));
    }
    add_numbers(document, jvm);
    jvm.evidence.panels.iter().for_each(|panel| add_panel(document, panel));
}

/// Opens a region, and says whether it has anything to show.
fn region(document: &mut Document, title: &str, empty: &Option<EmptyReason>) -> bool {
    document.heading(title);
    if let Some(EmptyReason { reason, flags }) = empty {
        document.small_print(reason);
        document.push(Block::Verbatim(flags.iter().cloned().collect()));
    }
    empty.is_none()
}

fn add_causes<'a>(document: &mut Document<'a>, jvm: &'a JvmReport) {
    document.push(Block::CauseCharts(jvm));
    document.short_table(tables::causes(jvm), 2 * ROWS);
    let enquiries = jvm.causes.iter().take(2 * ROWS).map(|row| {
        let has_twin = jvm.causes.iter().filter(|other| other.cause == row.cause).count() > 1;
        let class = if has_twin { format!("As {}: ", row.class.label()) } else { String::new() };
        (row.label(), Some(class + &row.enquiry))
    });
    document.fields(enquiries);
}

fn add_chain(document: &mut Document, chain: &Chain, jvm: &JvmReport) {
    document.subheading(&chain.title);
    document.paragraph(&chain.outcome);
    document.table(tables::rungs(chain));
    let (when, paused) = (period(jvm.clock, chain.span), chain.paused);
    document.small_print(match chain.count {
        1 => format!("Once, {when}; stopped for {paused}."),
        count => {
            format!("The worst of {} alike, {when}; stopped for {paused} in all.", Count(count))
        }
    });
}

fn add_oom(document: &mut Document, oom: &OomTriage, jvm: &JvmReport) {
    document.subheading(&oom.title);
    let first = oom.first_at.filter(|_| jvm.clock.is_timed()).map(|at| jvm.clock.describe(at));
    let first = first.map(|when| format!(", {when}")).unwrap_or_default();
    let seen = match oom.count {
        0 | 1 => format!("Once, at {}{first}", place(&oom.location)),
        count => format!("{} times, first at {}{first}", Count(count), place(&oom.location)),
    };
    document.fields([
        ("Seen", Some(seen)),
        ("Message", oom.message.clone()),
        ("Thread", oom.thread.clone()),
        ("Points at", Some(oom.points_at.clone())),
        ("Led to by", oom.chain.and_then(|it| jvm.chains.get(it)).map(|it| it.title.clone())),
        ("Heap dump", Some(oom.heap_dump.clone())),
    ]);
    let frames = oom.frames.iter().take(FRAMES).map(|frame| format!("at {frame}"));
    document.push(Block::Verbatim(frames.collect()));
    document.steps(std::slice::from_ref(&oom.first_step));
}

fn add_safepoints(document: &mut Document, jvm: &JvmReport) {
    let Some(view) = &jvm.safepoints else { return };
    document.fields([
        ("Stops", Some(spread(view.stops))),
        ("Time to safepoint", Some(view.waiting.map_or_else(|| "not recorded".into(), spread))),
        ("Share of time stopped", view.stopped_share.as_ref().map(Share::to_string)),
    ]);
    document.short_table(tables::operations(view), ROWS);
    document.short_table(tables::worst_stops(view, jvm.clock), ROWS / 2);
}

fn add_tlab(document: &mut Document, jvm: &JvmReport) {
    let Some(view) = &jvm.tlab else { return };
    document.paragraph(&view.reading);
    document.short_table(tables::tlab_collections(view), ROWS);
    document.short_table(tables::tlab_threads(view), ROWS);
    document.fields(TlabFigures::FIELDS.map(|(name, meaning)| (name, Some(meaning.to_owned()))));
}

fn add_numbers(document: &mut Document, jvm: &JvmReport) {
    let mut numbers = Document::default();
    numbers.table(tables::pauses_by_kind(jvm));
    numbers.fields(tables::figures(jvm));
    numbers.short_table(tables::phases(jvm), ROWS / 2);
    if !numbers.blocks.is_empty() {
        document.heading("Numbers");
        document.blocks.append(&mut numbers.blocks);
    }
}

pub(super) fn add_panel(document: &mut Document, panel: &Panel) {
    document.heading(&panel.title);
    panel.paragraphs.iter().for_each(|paragraph| document.paragraph(paragraph));
    document.short_table(tables::panel(panel), ROWS + ROWS / 2);
    document.fields(panel.assumptions.iter().map(|row| {
        let value = format!("{} ({})", row.value, row.basis.label());
        (row.assumption.label(), Some(value.trim_start().to_owned()))
    }));
    panel.notes.iter().for_each(|note| document.small_print(note));
    document.steps(panel.step.as_slice());
}
