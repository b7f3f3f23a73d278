//! The verdict: how bad it is, in which order to read the findings, and the story that they tell.

pub(crate) mod completeness;
mod incident;
mod quiet;
mod story;

use pausetrail_model::plural;
use pausetrail_report::{Finding, FindingId, JvmReport, Report, Severity, Status, Step, Verdict};

use crate::scope::Scope;
use crate::thresholds::*;
use crate::{findings, gate};

const MOST_SENTENCES: usize = 3;
const MOST_STEPS: usize = 3;

/// The status of one JVM.
pub(crate) fn status(scope: &Scope, findings: &[Finding]) -> Status {
    findings.iter().map(status_from).fold(completeness::best_status(scope, findings), Status::max)
}

/// Adds what slow requests show, and sums up the JVMs.
pub(crate) fn conclude(report: &mut Report) {
    if let Some(finding) = findings::detect_in_requests(report)
        && let Some(jvm) = report.jvms.get_mut(finding.jvm)
    {
        jvm.status = jvm.status.max(status_from(&finding));
        report.findings.push(finding);
    }
    let statuses = || report.jvms.iter().map(|jvm| jvm.status);
    let troubled = statuses().filter(|&status| status >= Status::Warning);
    // A scrap of another JVM does not unsettle a healthy one, but a hole in its log does.
    let has_holes = report.findings.iter().any(completeness::shows_loss);
    let untroubled = if has_holes { statuses().max() } else { statuses().min() };
    report.verdict = Verdict {
        status: troubled.clone().max().or(untroubled).unwrap_or_default(),
        gate: Some(gate::figures(report)),
        jvms: report.jvms.len() as u32,
        jvms_in_trouble: troubled.count() as u32,
        ..Verdict::default()
    };
}

fn status_from(finding: &Finding) -> Status {
    match finding.severity {
        Severity::Critical => Status::Critical,
        Severity::Warning => Status::Warning,
        Severity::Note => Status::Healthy,
    }
}

/// What the verdict says of one JVM.
#[derive(Default)]
struct Account {
    headline: String,
    /// The story, its most needed sentence first.
    sentences: Vec<String>,
    /// What else the reader must be told, which takes the place of the story's last sentences.
    asides: Vec<String>,
    next_steps: Vec<Step>,
}

/// Orders the findings, and writes the verdict and each JVM's headline.
///
/// The verdict is of the JVM in focus and only counts the others, because a link may lack them.
pub(crate) fn narrate(report: &mut Report) {
    let mut by_jvm = vec![Vec::new(); report.jvms.len()];
    for finding in report.findings.drain(..) {
        if let Some(findings) = by_jvm.get_mut(finding.jvm) {
            findings.push(finding);
        }
    }
    let mut in_focus = quiet::no_jvm();
    for (index, (jvm, findings)) in report.jvms.iter_mut().zip(&mut by_jvm).enumerate() {
        incident::order(findings, jvm);
        let account = account(jvm, findings);
        jvm.headline.clone_from(&account.headline);
        if index == report.focus {
            in_focus = account;
        }
    }
    for jvm in std::iter::once(&report.focus).chain(&report.fleet_order) {
        report.findings.extend(by_jvm.get_mut(*jvm).map(std::mem::take).unwrap_or_default());
    }
    report.findings.extend(by_jvm.into_iter().flatten());

    let Account { headline, mut sentences, asides, mut next_steps } = in_focus;
    let mut asides: Vec<_> = report_asides(report).chain(asides).collect();
    asides.truncate(MOST_SENTENCES - 1);
    // What was seen may hold two sentences in one entry.
    let split = sentences.iter().flat_map(|it| it.split_inclusive(". "));
    sentences = split.map(|it| it.trim().to_owned()).collect();
    sentences.truncate(MOST_SENTENCES - asides.len());
    next_steps.truncate(MOST_STEPS);
    report.verdict.headline = headline;
    report.verdict.summary = [sentences, asides].concat().join(" ");
    report.verdict.next_steps = next_steps;
}

fn account(jvm: &JvmReport, findings: &[Finding]) -> Account {
    match incident::incidents(findings, jvm).split_first() {
        Some((worst, others)) => story::account(worst, others, jvm),
        None => quiet::account(jvm, findings),
    }
}

/// What bears on the verdict from outside the findings of the JVM in focus.
fn report_asides(report: &Report) -> impl Iterator<Item = String> {
    let troubled = report.focused().filter(|jvm| jvm.status >= Status::Warning);
    // Only the first is told, and an unfinished stop is told as a problem.
    let missing = report.findings_of(report.focus).find(|it| completeness::shows_loss(it));
    let missing = missing.filter(|it| it.severity == Severity::Note);
    let missing = missing.zip(troubled).and_then(|(it, jvm)| findings::words(it, jvm));
    let missing = missing.map(|words| format!("The input is not whole: {}.", words.clause));
    let told = report
        .findings_of(report.focus)
        .any(|it| it.id == FindingId::SlowRequests && it.severity > Severity::Note);
    let requests = report.requests.as_ref().filter(|_| !told).map(|it| it.summary.clone());
    [fleet(report), requests, missing].into_iter().flatten()
}

/// Places the JVM in focus among the others.
fn fleet(report: &Report) -> Option<String> {
    let Verdict { jvms, jvms_in_trouble: troubled, .. } = report.verdict;
    let (shown, all) = (report.focused()?, plural(jvms.into(), "JVM"));
    let verb = if troubled == 1 { "is" } else { "are" };
    Some(match troubled {
        _ if jvms < 2 => return None,
        0 if jvms == 2 => "Neither JVM shows trouble.".to_owned(),
        0 => format!("None of the {all} shows trouble."),
        _ if shown.status < Status::Warning => {
            format!("{troubled} of {all} {verb} in trouble, but not this one.")
        }
        _ => format!("{troubled} of {all} {verb} in trouble; this is {}.", shown.name()),
    })
}

/// How severity and status are decided, a paragraph each, with today's thresholds.
pub fn severity_criteria() -> [String; 4] {
    [
        format!(
            "Severity follows the harm. Stops are critical when one lasts {OUTAGE_STOP} or they \
             take {CRIPPLING_SHARE} of the worst {BUSY_WINDOW}. They are a warning when one lasts \
             {LONG_STOP}, when they take {COSTLY_SHARE} of that time, or when {RECURRING} or more \
             last {NOTICEABLE_STOP} and keep coming back. Anything less is a note."
        ),
        format!(
            "A failure, such as a failed evacuation or an allocation stall, is at least a warning, \
             unless it is shorter than {NOTICEABLE_STOP} and comes less than once in \
             {RARE_INTERVAL}, never {RECURRING} in a row."
        ),
        format!(
            "A problem that another can explain, and that came within {INCIDENT_GAP} of it, is its \
             symptom. The verdict tells the cause and the symptoms of the most harmful incident."
        ),
        format!(
            "A JVM is healthy when it has nothing above a note, and a log or recording shows \
             {HEALTHY_EVENTS} ordinary pauses or cycles ({HEALTHY_EVENTS_FROM_START} if it begins \
             with the JVM) over {SHORTEST_WINDOW} or more. With less it is inconclusive, as it is \
             when evidence is known to be missing."
        ),
    ]
}
