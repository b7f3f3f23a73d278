//! The account of what was read, and of what was not.

use pausetrail_model::plural;
use pausetrail_report::{JvmReport, Report};

use super::{ROWS, tables};
use crate::document::{Block, Document};
use crate::words::place;

pub(super) fn add(document: &mut Document, report: &Report) {
    document.heading("Input");
    document.short_table(tables::sources(report), ROWS);
    let problems = report.problems.iter().take(2 * ROWS);
    document.fields(problems.map(|it| ("Problem", Some(format!("{}: {}", it.file, it.message)))));
    document.more(report.problems.len().saturating_sub(2 * ROWS), "problem");
    for source in report.ambiguities.iter().take(ROWS) {
        let candidates = source.candidates.iter().filter_map(|&jvm| report.jvms.get(jvm));
        let names: Vec<String> = candidates.take(ROWS).map(JvmReport::name).collect();
        document.paragraph(format!(
            "{} names no JVM and fits {}, so it stands alone. It could belong to {}.",
            source.file,
            source.candidates.len(),
            names.join(" or "),
        ));
    }
    if !report.unknown_lines.is_empty() {
        document.paragraph(format!(
            "No rule reads {} of what looks like JVM output, so events may be missing:",
            plural(report.lines.unknown, "line"),
        ));
        let lines = report.unknown_lines.iter().take(ROWS);
        let lines = lines.map(|line| format!("{}: {}", place(&line.location), line.text));
        document.push(Block::Verbatim(lines.collect()));
    }
    if let Some(shared) = &report.shared {
        let left_out = shared.left_out.join("; ");
        document.small_print(format!("Opened from a link, which leaves out {left_out}."));
    }
}
