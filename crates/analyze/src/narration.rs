//! Writes every word of a report from its numbers.

use pausetrail_report::Report;

use crate::{compare, evidence, findings, sections, triage, verdict};

/// Fills in the fields marked *Words*. It reads nothing but the report, so it serves a report that
/// came from a link as well as a fresh one.
pub fn narrate(report: &mut Report) {
    report.jvms.iter_mut().for_each(sections::narrate);
    report.comparison.iter_mut().for_each(compare::narrate);
    evidence::narrate(report);
    narrate_verdict(report);
}

/// Writes the findings and the verdict alone.
pub fn narrate_verdict(report: &mut Report) {
    for finding in &mut report.findings {
        if let Some(jvm) = report.jvms.get(finding.jvm) {
            findings::narrate(finding, jvm);
        }
    }
    verdict::narrate(report);
    triage::follow_verdict(report);
}
