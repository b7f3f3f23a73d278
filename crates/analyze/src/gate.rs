//! Limits for a load test. A gate that lacks the evidence to judge does not pass.

use std::fmt;

use pausetrail_model::{Nanos, Share};
use pausetrail_report::{CounterWindow, GateFigures, JvmReport, Report, Severity, Status, Stopped};

use crate::findings;
use crate::verdict::completeness::shows_loss;

#[derive(Clone, Copy, Debug, Default)]
pub struct Gate {
    /// Fail on any finding of this severity or worse.
    pub fail_on: Option<Severity>,
    /// The longest that any JVM may be stopped at a time, for whatever reason.
    pub max_pause: Option<Nanos>,
    /// The largest share of time that any JVM may be stopped.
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
    ///
    /// The verdict alone decides, since a link holds all of it. The rest only names the culprit.
    pub fn judge(&self, report: &Report) -> Vec<Breach> {
        let GateFigures { stopped, is_whole } =
            report.verdict.gate.unwrap_or_else(|| figures(report));
        let mut breaches = Vec::new();
        if let Some(severity) = self.fail_on {
            breaches.extend(too_severe(report, severity));
        }
        if let Some(limit) = self.max_pause {
            let longest = |it: Stopped| (it.longest, it.knows_longest);
            breaches.extend(over(report, "longest stop", limit, stopped, longest));
        }
        if let Some(limit) = self.max_overhead {
            let share = |it: Stopped| (it.share, it.knows_share);
            breaches.extend(over(report, "share of time stopped", limit, stopped, share));
        }
        let is_asked =
            self.fail_on.is_some() || self.max_pause.is_some() || self.max_overhead.is_some();
        if is_asked && !is_whole {
            breaches.extend(what_is_missing(report));
        }
        breaches.into_iter().map(Breach).collect()
    }
}

/// The worst figures of all JVMs.
pub(crate) fn figures(report: &Report) -> GateFigures {
    let each = || report.jvms.iter().map(|jvm| (jvm, stopped(jvm)));
    // A scrap that shows no collection, such as a list of flags, is no JVM to measure.
    let knows = |known: fn(Stopped) -> bool| {
        each().any(|(_, it)| known(it)) && each().all(|(jvm, it)| known(it) || !has_collected(jvm))
    };
    let shares = each().filter_map(|(_, it)| it.share);
    GateFigures {
        stopped: Stopped {
            longest: each().filter_map(|(_, it)| it.longest).max(),
            share: shares.max_by(|a, b| a.0.total_cmp(&b.0)),
            knows_longest: knows(|it| it.knows_longest),
            knows_share: knows(|it| it.knows_share),
        },
        is_whole: report.problems.is_empty() && !report.findings.iter().any(shows_loss),
    }
}

fn stopped(jvm: &JvmReport) -> Stopped {
    let logged = jvm.metrics.stopped.unwrap_or_else(|| stopped_in_first_release(jvm));
    let counted = jvm.evidence.counters.iter().find_map(CounterWindow::paused_share);
    match counted.filter(|_| logged.share.is_none()) {
        Some(share) => {
            let share = Share((share.0 * 1e6).round() / 1e6);
            Stopped { share: Some(share), knows_share: true, ..logged }
        }
        None => logged,
    }
}

/// Its saved reports and links have each kind of stop apart.
fn stopped_in_first_release(jvm: &JvmReport) -> Stopped {
    let (safepoints, metrics) = (jvm.safepoints.as_ref(), &jvm.metrics);
    let others = [safepoints.map(|it| it.stops), metrics.stalls].into_iter().flatten();
    let longest = others.map(|it| it.max).chain(jvm.totals.max_pause).max();
    let shares = safepoints.and_then(|it| it.stopped_share).into_iter().chain(metrics.paused_share);
    let share = shares.max_by(|a, b| a.0.total_cmp(&b.0));
    let sees_all = safepoints.is_some() || (jvm.is_logged() && jvm.totals.pauses > 0);
    Stopped { longest, share, knows_longest: sees_all, knows_share: sees_all && share.is_some() }
}

fn has_collected(jvm: &JvmReport) -> bool {
    jvm.totals.pauses > 0 || jvm.metrics.cycles.is_some()
}

fn too_severe(report: &Report, severity: Severity) -> Vec<String> {
    let failing = report.findings.iter().filter(|finding| finding.severity >= severity);
    let found = failing.map(|finding| {
        let (id, severity) = (finding.id, finding.severity.label());
        format!("Found {id} ({severity}){}.", in_jvm(report, report.jvms.get(finding.jvm)))
    });
    let mut breaches: Vec<_> = found.collect();
    let status = report.verdict.status;
    let fails = match status {
        Status::Healthy => false,
        Status::Warning => severity <= Severity::Warning,
        Status::Inconclusive | Status::Critical => true,
    };
    match status {
        Status::Inconclusive => {
            breaches.push("Cannot judge the findings: the verdict is inconclusive.".to_owned())
        }
        _ if fails && breaches.is_empty() => {
            breaches.push(format!("The verdict is {}.", status.label()))
        }
        _ => {}
    }
    breaches
}

fn over<T: Copy + PartialOrd + fmt::Display>(
    report: &Report,
    what: &str,
    limit: T,
    worst: Stopped,
    figure: fn(Stopped) -> (Option<T>, bool),
) -> Option<String> {
    match figure(worst) {
        (Some(value), _) if value > limit => {
            let jvm = report.jvms.iter().find(|jvm| figure(stopped(jvm)).0 == Some(value));
            let place = in_jvm(report, jvm);
            Some(format!("The {what}{place} is {value}, over the limit of {limit}."))
        }
        (_, true) => None,
        (_, false) => {
            let jvm = report.jvms.iter().find(|it| has_collected(it) && !figure(stopped(it)).1);
            let place = in_jvm(report, jvm);
            Some(format!(
                "Cannot judge the {what}{place}: the input does not show every stop and its time."
            ))
        }
    }
}

fn what_is_missing(report: &Report) -> Vec<String> {
    let files = report.problems.iter();
    let files = files.map(|it| format!("Cannot judge all of {}: {}", it.file, it.message));
    let losses = report.findings.iter().filter(|it| shows_loss(it)).filter_map(|finding| {
        let jvm = report.jvms.get(finding.jvm);
        let clause = findings::words(finding, jvm?)?.clause;
        Some(format!("Cannot judge every stop{}: {clause}.", in_jvm(report, jvm)))
    });
    let reasons: Vec<_> = files.chain(losses).collect();
    if reasons.is_empty() {
        vec!["Cannot judge every stop: evidence is missing.".to_owned()]
    } else {
        reasons
    }
}

fn in_jvm(report: &Report, jvm: Option<&JvmReport>) -> String {
    findings::phrase(" in ", jvm.filter(|_| report.verdict.jvms > 1).map(JvmReport::name))
}
