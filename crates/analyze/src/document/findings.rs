//! The findings: each cause with its symptoms under it, and each with its five parts.

use pausetrail_report::document::{Block, Fold, Inline, Target, Text};
use pausetrail_report::{Finding, FindingId, Report};

pub fn findings(report: &Report) -> Vec<Block> {
    let blocks = incidents(report).into_iter().flat_map(|incident| {
        let symptoms = incident[1..].iter().map(|symptom| entry(symptom));
        [entry(incident[0]), Block::Nested(symptoms.collect())]
    });
    blocks.collect()
}

/// The findings of the JVM in focus, in groups that each start with a cause.
pub(super) fn incidents(report: &Report) -> Vec<Vec<&Finding>> {
    let findings: Vec<_> = report.findings_of(report.focus).collect();
    findings.chunk_by(|_, next| next.explained_by.is_some()).map(<[_]>::to_vec).collect()
}

pub(super) fn anchor(id: FindingId) -> String {
    format!("finding-{id}")
}

pub(super) fn whereabouts(finding: &Finding) -> Text {
    let zoom = finding.span.map(|span| Inline::Action("Zoom to this".into(), Target::Zoom(span)));
    let places = (!finding.evidence.is_empty()).then(|| Inline::Places(finding.evidence.clone()));
    Text::from(places).and(zoom)
}

fn entry(finding: &Finding) -> Block {
    let summary = Text::from(finding.severity)
        .and(" ")
        .and(Inline::Strong(finding.title.clone()))
        .and(Inline::Muted(format!(" ({})", finding.id)));
    let limits = Block::fields([
        ("Evidence", Some(whereabouts(finding))),
        ("Does not prove", Some(Text::from(&finding.does_not_prove))),
        ("Refuted by", Some(Text::from(&finding.refuted_by))),
    ]);
    let blocks = vec![Block::Columns(vec![
        vec![Block::paragraph(&finding.seen), limits],
        vec![Block::Steps(finding.next_steps.clone())],
    ])];
    Block::Fold(Fold { summary, is_open: false, anchor: Some(anchor(finding.id)), blocks })
}
