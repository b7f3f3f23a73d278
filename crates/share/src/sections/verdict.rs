//! The verdict, its numbers, the list of JVMs and the findings.

use pausetrail_model::Count;
use pausetrail_report::{Finding, JvmReport, Report};

use super::{ROWS, tables};
use crate::document::{Block, Document};
use crate::words::{counted, period, places};

pub(super) fn add(document: &mut Document, report: &Report) {
    document.push(Block::Verdict(report.verdict.status, report.verdict.summary.clone()));
    if let Some(jvm) = report.focused() {
        add_numbers(document, jvm);
    }
    add_warnings(document, report);
    document.steps(&report.verdict.next_steps);
    if report.jvms.len() > 1 {
        document.heading("JVMs");
        document.short_table(tables::jvms(report), 2 * ROWS);
        let name = report.focused().map(JvmReport::name).unwrap_or_default();
        document.small_print(format!("The sections below are about {name}."));
    }
    let mut findings = report.findings_of(report.focus).peekable();
    if let (Some(jvm), Some(_)) = (report.focused(), findings.peek()) {
        document.heading("Findings");
        findings.for_each(|finding| add_finding(document, finding, jvm));
    }
}

fn add_numbers(document: &mut Document, jvm: &JvmReport) {
    document.fields([
        ("JVM", Some(format!("{}: {}", jvm.name(), jvm.runtime()))),
        ("Covers", jvm.span.map(|span| period(jvm.clock, span))),
        ("Window", jvm.window.map(|span| period(jvm.clock, span))),
        ("Pauses", headline_numbers(jvm)),
    ]);
}

/// What was not read bears on the verdict, so it is said beside it.
fn add_warnings(document: &mut Document, report: &Report) {
    let unknown = counted(report.lines.unknown, "line");
    let problems = counted(report.problems.len() as u64, "problem");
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
    let pauses = jvm.metrics.pauses?;
    let share = jvm.metrics.paused_share.map(|share| format!(" ({share} of the time)"));
    Some(format!(
        "{}, {} in all{}; median {}, p99 {}, longest {}; {}",
        Count(pauses.count),
        pauses.total,
        share.unwrap_or_default(),
        pauses.median,
        pauses.p99,
        pauses.max,
        counted(jvm.totals.full_gcs, "Full GC"),
    ))
}

fn add_finding(document: &mut Document, finding: &Finding, jvm: &JvmReport) {
    let title = format!("{} ({})", finding.title, finding.id);
    document.push(Block::Subheading(Some(finding.severity), title));
    document.paragraph(&finding.seen);
    document.fields([
        ("When", finding.span.filter(|_| jvm.clock.is_timed()).map(|it| period(jvm.clock, it))),
        ("Evidence", Some(places(&finding.evidence))),
        ("Does not prove", Some(finding.does_not_prove.clone())),
        ("Refuted by", Some(finding.refuted_by.clone())),
    ]);
    document.steps(&finding.next_steps);
}
