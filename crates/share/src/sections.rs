//! The sections of a report, described once for text, Markdown and HTML.

mod input;
pub mod tables;
mod verdict;
mod views;

use pausetrail_report::{Comparison, Explanation, Report};

use crate::document::{Block, Document};

pub(crate) use self::verdict::headline_numbers;

/// An export is for reading. The JSON report has the rest of a longer table.
const ROWS: usize = 10;

pub(crate) fn report(report: &Report) -> Document<'_> {
    let mut document = Document::default();
    if let Some(comparison) = &report.comparison {
        add_comparison(&mut document, comparison);
        document.heading("The report after the change");
    }
    verdict::add(&mut document, report);
    if let Some(jvm) = report.focused() {
        views::add(&mut document, jvm);
    }
    if let Some(requests) = &report.requests {
        views::add_panel(&mut document, &requests.panel);
    }
    input::add(&mut document, report);
    document
}

pub(crate) fn comparison(comparison: &Comparison) -> Document<'_> {
    let mut document = Document::default();
    add_comparison(&mut document, comparison);
    document
}

fn add_comparison(document: &mut Document, comparison: &Comparison) {
    document.heading("Before and after");
    document.paragraph(&comparison.summary);
    let (before, after) = (comparison.before.label(), comparison.after.label());
    let verdicts = ("Verdict", Some(format!("{before} before, {after} after")));
    let caveats = comparison.caveats.iter().map(|it| ("Caution", Some(it.message().to_owned())));
    document.fields([verdicts].into_iter().chain(caveats));
    document.table(tables::compared_measures(comparison));
    document.table(tables::compared_findings(comparison));
    document.short_table(tables::compared_flags(comparison), 3 * ROWS);
}

pub(crate) fn explanation(explanation: &Explanation) -> Document<'_> {
    let mut document = Document::default();
    document.subheading(&explanation.title);
    document.push(Block::Fields(explanation.parts.clone()));
    document
}
