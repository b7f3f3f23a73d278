//! The verdict: how bad it is, in which order to read the findings, and the story that they tell.

mod incident;
mod quiet;
mod story;

use pausetrail_model::{Collector, EvidenceKind, Marks, Share, plural};
use pausetrail_report::{Finding, FindingId, JvmReport, Report, Severity, Status, Step, Verdict};

use crate::findings;
use crate::metrics::paused_share;
use crate::scope::Scope;
use crate::thresholds::*;

const MOST_SENTENCES: usize = 3;
const MOST_STEPS: usize = 3;

/// The status of one JVM.
pub(crate) fn status(scope: &Scope, findings: &[Finding]) -> Status {
    findings.iter().map(status_from).fold(baseline(scope), Status::max)
}

/// Whether the evidence would be enough to call this JVM healthy, if nothing is found.
fn baseline(scope: &Scope) -> Status {
    let first_hand = scope.pauses.iter().filter(|it| !it.marks.contains(Marks::SECOND_HAND));
    // A filter for Full GCs or for one cause leaves no picture of the ordinary collections.
    let ordinary = first_hand.filter(|pause| !pause.is_full());
    // Where young collections do most of the work, one cycle and its pauses are no picture either.
    let cycles_aside = matches!(scope.collector(), Some(Collector::G1 | Collector::Cms));
    let ordinary = ordinary.filter(|pause| !(cycles_aside && pause.kind.is_part_of_cycle()));
    let events = ordinary.take(HEALTHY_EVENTS).count() + scope.cycles.len();
    let from_start = scope.run.jvm.collector_stated && scope.run.gaps.is_empty();
    let needed = if from_start { HEALTHY_EVENTS_FROM_START } else { HEALTHY_EVENTS };
    let logged = scope.run.has(EvidenceKind::GcLog) || scope.run.has(EvidenceKind::Jfr);
    let glimpse =
        scope.is_timed() && scope.span.is_some_and(|span| span.length() < SHORTEST_WINDOW);
    // Too few pauses to report overhead are also too few to rule it out.
    let busy = paused_share(scope) >= Some(OVERHEAD_SHARE);
    if logged && events >= needed && !glimpse && !busy && !is_partly_unread(scope) {
        Status::Healthy
    } else {
        Status::Inconclusive
    }
}

/// Whether too many of the run's pauses and stops could not be read. A torn line or two are usual.
fn is_partly_unread(Scope { evidence, run, .. }: &Scope) -> bool {
    let unread = run.sources.iter().map(|&source| evidence.unread_stops(source)).sum::<u64>();
    let read = run.pauses.len().max(run.safepoints.len());
    unread > TORN_LINES && Share::of(unread as f64, read as f64) >= Some(UNREAD_SHARE)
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
    report.verdict = Verdict {
        // A scrap of another JVM, too short to judge, does not unsettle a healthy one.
        status: troubled.clone().max().or(statuses().min()).unwrap_or_default(),
        jvms: report.jvms.len() as u32,
        jvms_in_trouble: troubled.count() as u32,
        ..Verdict::default()
    };
}

fn status_from(finding: &Finding) -> Status {
    match finding.severity {
        Severity::Critical => Status::Critical,
        Severity::Warning => Status::Warning,
        Severity::Note if finding.id == FindingId::ContainerRestarted => Status::Inconclusive,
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
    sentences = sentences
        .iter()
        .flat_map(|it| it.split_inclusive(". "))
        .map(|it| it.trim().to_owned())
        .collect();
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
    let status = report.focused().map(|jvm| jvm.status);
    let unread = (status == Some(Status::Inconclusive) && report.lines.unknown > TORN_LINES)
        .then(|| quiet::unread(report.lines.unknown));
    let told = report
        .findings_of(report.focus)
        .any(|it| it.id == FindingId::SlowRequests && it.severity > Severity::Note);
    let requests = report.requests.as_ref().filter(|_| !told).map(|it| it.summary.clone());
    [fleet(report), requests, unread].into_iter().flatten()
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
             when more than {TORN_LINES} of its stops, and {UNREAD_SHARE} of them, could not be read."
        ),
    ]
}
