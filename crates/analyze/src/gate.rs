//! Limits for a load test. A gate that lacks the evidence to judge does not pass.

use std::fmt;

use pausetrail_model::{EvidenceKind, Nanos, Share, UnknownLine};
use pausetrail_report::{CounterWindow, FindingId, JvmReport, Report, Severity, Status};

#[derive(Clone, Copy, Debug, Default)]
pub struct Gate {
    /// Fail on any finding of this severity or worse.
    pub fail_on: Option<Severity>,
    pub max_pause: Option<Nanos>,
    /// The largest share of time that any JVM may spend in pauses.
    pub max_overhead: Option<Share>,
}

/// Why a gate did not pass. It displays as a sentence, which may quote a JVM's label.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Breach(String);

impl fmt::Display for Breach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Gate {
    /// Empty when the gate passes.
    pub fn judge(&self, report: &Report) -> Vec<Breach> {
        let mut breaches = Vec::new();
        if let Some(severity) = self.fail_on {
            breaches.extend(findings(report, severity));
        }
        if let Some(limit) = self.max_pause {
            breaches.extend(within(report, "longest pause", limit, |jvm| jvm.totals.max_pause));
        }
        if let Some(limit) = self.max_overhead {
            breaches.extend(within(report, "share of time paused", limit, paused_share));
        }
        if self.fail_on.is_some() || self.max_pause.is_some() || self.max_overhead.is_some() {
            breaches.extend(unread(report));
        }
        breaches.into_iter().map(Breach).collect()
    }
}

fn findings(report: &Report, severity: Severity) -> Vec<String> {
    let failing = report.findings.iter().filter(|finding| finding.severity >= severity);
    let mut breaches: Vec<_> = failing
        .map(|finding| {
            let jvm = report.jvms.get(finding.jvm).map(|jvm| in_jvm(report, jvm));
            let (id, severity) = (&finding.id, finding.severity.label());
            format!("Found {id} ({severity}){}.", jvm.unwrap_or_default())
        })
        .collect();
    if report.verdict.status == Status::Inconclusive {
        breaches.push("Cannot judge the findings: the verdict is inconclusive.".to_owned());
    }
    breaches
}

fn within<T: PartialOrd + fmt::Display>(
    report: &Report,
    what: &str,
    limit: T,
    measured: fn(&JvmReport) -> Option<T>,
) -> Vec<String> {
    let some_measured = report.jvms.iter().any(|jvm| measured(jvm).is_some());
    let judge = |jvm: &JvmReport| {
        let place = in_jvm(report, jvm);
        let lacking = match measured(jvm) {
            Some(value) if value > limit => {
                return Some(format!("The {what}{place} is {value}, over the limit of {limit}."));
            }
            Some(_) if is_second_hand(jvm) => "a pause monitor reports only some pauses",
            None if !some_measured || collected(jvm) => "the input does not record it",
            _ => return None,
        };
        Some(format!("Cannot judge the {what}{place}: {lacking}."))
    };
    match &report.jvms[..] {
        [] => vec![format!("Cannot judge the {what}: the input shows no JVM.")],
        jvms => jvms.iter().filter_map(judge).collect(),
    }
}

fn paused_share(jvm: &JvmReport) -> Option<Share> {
    jvm.metrics
        .paused_share
        .or_else(|| jvm.evidence.counters.iter().find_map(CounterWindow::paused_share))
}

fn collected(jvm: &JvmReport) -> bool {
    jvm.totals.pauses > 0 || jvm.metrics.cycles.is_some()
}

fn is_second_hand(jvm: &JvmReport) -> bool {
    let first_hand =
        [EvidenceKind::GcLog, EvidenceKind::Jfr].iter().any(|layer| jvm.layers.contains(layer));
    jvm.layers.contains(&EvidenceKind::SecondHand) && !first_hand
}

/// What was not read may hold the very pause that would have failed the gate.
fn unread(report: &Report) -> Vec<String> {
    let line = report.unknown_lines.iter().find(|line| UnknownLine::may_be_pause(&line.text));
    let line = line.map(|line| {
        let (file, number) = (&line.location.file, line.location.line.unwrap_or_default());
        format!("Cannot judge: line {number} of {file} looks like a pause, but could not be read.")
    });
    let dropped = report.findings.iter().find(|finding| finding.id == FindingId::DroppedLines);
    let dropped = dropped.map(|_| "Cannot judge: the JVM dropped lines from its log.".to_owned());
    let problems = report.problems.iter();
    let problems = problems.map(|it| format!("Cannot judge all of {}: {}", it.file, it.message));
    problems.chain(line).chain(dropped).collect()
}

fn in_jvm(report: &Report, jvm: &JvmReport) -> String {
    if report.jvms.len() > 1 { format!(" in {}", jvm.name()) } else { String::new() }
}
