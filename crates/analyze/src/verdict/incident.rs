//! Groups one JVM's findings into incidents: each is one cause, with the symptoms that it explains.

use std::cmp::Reverse;

use pausetrail_model::{Nanos, Span, StableSort};
use pausetrail_report::{Finding, FindingId, JvmReport, Severity};

use crate::findings::{self, Stage, Words};
use crate::thresholds::INCIDENT_GAP;

/// A finding that is more than a note, with all that can be said of it.
pub(super) struct Problem<'a> {
    pub finding: &'a Finding,
    pub words: Words<'a>,
}

pub(super) struct Incident<'a> {
    pub cause: Problem<'a>,
    /// From the first effect to the outcome.
    pub symptoms: Vec<Problem<'a>>,
}

impl<'a> Incident<'a> {
    pub fn problems(&self) -> impl Iterator<Item = &Problem<'a>> + Clone {
        std::iter::once(&self.cause).chain(&self.symptoms)
    }

    pub fn has(&self, id: FindingId) -> bool {
        self.problems().any(|problem| problem.finding.id == id)
    }

    /// Severity, which says how concentrated the harm was; then whether the JVM failed, or is about
    /// to; then the time lost. Symptoms share their stops, so that is the most that any counts.
    ///
    /// Where the JVM is starved of CPU, the time lost measures the host's load. A heap that is nearly
    /// full of live data will be so on any host, and therefore goes ahead of that.
    fn harm(&self, is_starved: bool) -> (Option<Severity>, bool, bool, bool, Option<Nanos>) {
        (
            self.problems().map(|it| it.finding.severity).max(),
            self.problems().any(|it| it.words.definition.stage == Stage::Outcome),
            self.problems().any(|it| it.words.urgent),
            is_starved && self.has(FindingId::TightHeap),
            self.problems().filter_map(|it| it.words.lost()).max(),
        )
    }
}

/// The incidents among the findings of one JVM, the most harmful first.
pub(super) fn incidents<'a>(findings: &'a [Finding], jvm: &'a JvmReport) -> Vec<Incident<'a>> {
    let mut left: Vec<Problem> = Vec::new();
    for finding in findings.iter().filter(|it| it.severity > Severity::Note) {
        // A JVM has each kind once. Holding a link to that bounds the work.
        if left.iter().all(|problem| problem.finding.id != finding.id) {
            left.extend(findings::words(finding, jvm).map(|words| Problem { finding, words }));
        }
    }
    // Where two causes can explain a symptom, the first in this order takes it.
    left.stable_sort_by_key(|Problem { finding, words }| {
        let harm = Reverse((finding.severity, words.lost()));
        (!words.urgent, words.definition.stage, harm, finding.id)
    });
    let mut incidents = Vec::new();
    while !left.is_empty() {
        let is_root = |problem: &Problem| !left.iter().any(|other| explains(other, problem));
        let cause = left.remove(left.iter().position(is_root).unwrap_or(0));
        let mut incident = Incident { cause, symptoms: Vec::new() };
        while let Some(next) =
            left.iter().position(|it| incident.problems().any(|cause| explains(cause, it)))
        {
            incident.symptoms.push(left.remove(next));
        }
        incident.symptoms.stable_sort_by_key(|it| (it.words.definition.stage, it.finding.id));
        incidents.push(incident);
    }
    let is_starved = incidents.iter().any(|incident| incident.has(FindingId::CpuStarvation));
    incidents.stable_sort_by_key(|incident| Reverse(incident.harm(is_starved)));
    incidents
}

/// Whether `cause` can be the reason for `effect`, by its kind and by its time.
fn explains(cause: &Problem, effect: &Problem) -> bool {
    let near = |(cause, effect): (Span, Span)| {
        cause.from <= effect.to + INCIDENT_GAP && effect.from <= cause.to + INCIDENT_GAP
    };
    // A cause that keeps coming back is dated by its worst stretch only, so its cost decides.
    let outweighs = cause.words.recurs()
        && effect.words.lost().is_some_and(|lost| cause.words.lost() >= Some(lost));
    findings::can_explain(cause.finding.id, effect.finding)
        && (outweighs || cause.words.span().zip(effect.words.span()).is_none_or(near))
}

/// Puts one JVM's findings in the order in which they are told, and ties symptoms to their causes.
pub(super) fn order(findings: &mut [Finding], jvm: &JvmReport) {
    let mut told = Vec::new();
    for Incident { cause, symptoms } in incidents(findings, jvm) {
        told.push((cause.finding.id, None));
        told.extend(symptoms.iter().map(|it| (it.finding.id, Some(cause.finding.id))));
    }
    let place = |finding: &Finding| told.iter().position(|&(id, _)| id == finding.id);
    findings.stable_sort_by_key(|finding| place(finding).unwrap_or(usize::MAX));
    for finding in findings {
        finding.explained_by = place(finding).and_then(|place| told[place].1);
    }
}
