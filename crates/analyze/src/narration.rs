//! Writes every word of a report from its numbers.

use pausetrail_report::{JvmReport, Report};

use crate::views::{causes, empty, tlab};
use crate::{chains, compare, evidence, findings, triage, verdict};

/// Fills in the fields marked *Words*. It reads nothing but the report, so it serves a report that
/// came from a link as well as a fresh one.
pub fn narrate(report: &mut Report) {
    report.jvms.iter_mut().for_each(narrate_jvm);
    report.comparison.iter_mut().for_each(compare::narrate);
    evidence::narrate(report);
    for finding in &mut report.findings {
        if let Some(jvm) = report.jvms.get(finding.jvm) {
            findings::narrate(finding, jvm);
        }
    }
    verdict::narrate(report);
}

fn narrate_jvm(jvm: &mut JvmReport) {
    jvm.causes.iter_mut().for_each(causes::narrate);
    jvm.tlab.iter_mut().for_each(tlab::narrate);
    for chain in &mut jvm.chains {
        chains::narrate(chain, jvm.collector, jvm.setup.jdk);
    }
    triage::narrate(jvm);
    jvm.empty = empty::reasons(jvm);
}
