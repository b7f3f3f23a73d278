//! A comparison, drawn the same whether it was made here or came in a link.

use leptos::prelude::*;
use pausetrail_model::ABSENT;
use pausetrail_report::{Change, Comparison, FindingChange, Severity};
use pausetrail_share::tables;

use crate::ui::{Grid, badge, paragraph};

pub(super) fn show(comparison: Comparison) -> impl IntoView {
    let Comparison { summary, rows, findings, caveats, .. } = &comparison;
    let changes = rows.iter().map(|row| change(row.change, row.change.label()));
    let measures = Grid::new("Measures compared", tables::compared_measures(&comparison))
        .with("Change", changes.collect());
    let findings = Grid::new("Findings compared", tables::compared_findings(&comparison))
        .with("Before", findings.iter().map(|finding| severity(finding.before)).collect())
        .with("After", findings.iter().map(|finding| severity(finding.after)).collect())
        .with("Change", findings.iter().map(fate).collect());
    let flags = Grid::new("Flags compared", tables::compared_flags(&comparison));
    view! {
        {paragraph("comparison-summary", summary)}
        {caveats.iter().map(|caveat| paragraph("caveat warning", caveat.message())).collect_view()}
        <div class="side-by-side">
            {measures.draw()}
            <div class="stack">{findings.draw()}{flags.draw()}</div>
        </div>
    }
}

fn change(change: Change, text: &'static str) -> AnyView {
    match change {
        Change::Better => badge("healthy", text),
        Change::Worse => badge("critical", text),
        _ => paragraph("muted", text),
    }
}

fn severity(severity: Option<Severity>) -> AnyView {
    severity.map_or_else(|| ABSENT.into_any(), |it| badge(it.label(), it.label()))
}

fn fate(&FindingChange { before, after, .. }: &FindingChange) -> AnyView {
    match (before, after) {
        (_, None) => change(Change::Better, "gone"),
        (None, _) => change(Change::Worse, "new"),
        _ if after < before => change(Change::Better, "milder"),
        _ if after > before => change(Change::Worse, "worse"),
        _ => change(Change::Similar, "stays"),
    }
}
