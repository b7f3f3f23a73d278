//! The verdict, its numbers, the list of JVMs and the findings.

use pausetrail_model::plural;
use pausetrail_report::{Finding, JvmReport, Report, Step};

use super::{ROWS, tables};
use crate::document::{Block, Document};
use crate::words::{identity, period, places, spread};

pub(super) fn add(document: &mut Document, report: &Report) {
    document.push(Block::Verdict(report.verdict.status, report.verdict.headline.clone()));
    document.paragraph(&report.verdict.summary);
    if let Some(jvm) = report.focused() {
        add_numbers(document, jvm);
    }
    add_warnings(document, report);
    if report.jvms.len() > 1 {
        document.heading("JVMs");
        document.short_table(tables::jvms(report), 2 * ROWS);
        let name = report.focused().map(JvmReport::name).unwrap_or_default();
        document.small_print(format!("The sections below are about {name}."));
    }
    let mut advised = Vec::new();
    for (number, finding) in report.findings_of(report.focus).enumerate() {
        if number == 0 {
            document.heading("Findings");
        }
        add_finding(document, finding, &mut advised);
    }
    if !report.verdict.next_steps.is_empty() {
        document.heading("What is still open");
        document.steps(&report.verdict.next_steps);
    }
}

fn add_numbers(document: &mut Document, jvm: &JvmReport) {
    document.fields([
        ("JVM", Some(identity(jvm))),
        ("Covers", jvm.span.map(|span| period(jvm.clock, span))),
        ("Window", jvm.window.map(|span| period(jvm.clock, span))),
        ("Pauses", headline_numbers(jvm)),
    ]);
}

/// What was not read bears on the verdict, so it is said beside it.
fn add_warnings(document: &mut Document, report: &Report) {
    let unknown = plural(report.lines.unknown, "line");
    let problems = plural(report.problems.len() as u64, "problem");
    document.fields([
        (
            "Caution",
            (report.lines.unknown > 0)
                .then(|| format!("{unknown} of JVM output could not be read: see Input.")),
        ),
        (
            "Caution",
            (!report.problems.is_empty()).then(|| format!("The input had {problems}: see Input.")),
        ),
    ]);
}

/// The pauses of a JVM in one line, if it had any.
pub(crate) fn headline_numbers(jvm: &JvmReport) -> Option<String> {
    let pauses = spread(jvm.metrics.pauses?);
    let share = jvm.metrics.paused_share.map(|share| format!("; {share} of the time"));
    let full_gcs = plural(jvm.totals.full_gcs, "Full GC");
    Some(format!("{pauses}{}; {full_gcs}", share.unwrap_or_default()))
}

/// Each finding keeps its first step. Of the rest, those that were `advised` above are not repeated.
fn add_finding<'a>(document: &mut Document, finding: &'a Finding, advised: &mut Vec<&'a Step>) {
    let title = format!("{} ({})", finding.title, finding.id);
    document.push(Block::Subheading(Some(finding.severity), title));
    document.paragraph(&finding.seen);
    document.fields([
        ("Evidence", Some(places(&finding.evidence))),
        ("Does not prove", Some(finding.does_not_prove.clone())),
        ("Refuted by", Some(finding.refuted_by.clone())),
    ]);
    let steps = finding.next_steps.iter().enumerate();
    let steps = steps.filter(|(number, step)| *number == 0 || !advised.contains(step));
    document.push(Block::Steps(steps.map(|(_, step)| step.clone()).collect()));
    advised.extend(&finding.next_steps);
}
