//! The verdict when nothing is found: healthy, or too little to tell, and what is still open.

use pausetrail_model::{Nanos, plural};
use pausetrail_report::{Counted, Finding, FindingId, JvmReport, Status, Step};

use super::Account;
use super::completeness::{awaits_readings, shows_loss};
use crate::advice::*;
use crate::findings::{self, capitalised, phrase, shortened};
use crate::threads::words::{all_quiet, beyond_dumps};

/// The notes that the owner of a healthy log would ask about, the most pressing first.
const NOTED: &[FindingId] = &[
    FindingId::LiveSetGrowth,
    FindingId::FullGcFallback,
    FindingId::ConcurrentModeFailure,
    FindingId::PromotionFailure,
    FindingId::EvacuationFailure,
    FindingId::DiagnosticGc,
    FindingId::ExplicitGc,
    FindingId::OldGenerationHigh,
    FindingId::HeapResizing,
    FindingId::LiveSetLevelled,
];

pub(super) fn no_jvm() -> Account {
    Account {
        headline: "Nothing from a JVM to judge".to_owned(),
        sentences: vec!["Add a GC log, a safepoint log or a recording.".to_owned()],
        ..Account::default()
    }
}

/// `notes` are the JVM's findings, none of which is a problem.
pub(super) fn account(jvm: &JvmReport, notes: &[Finding]) -> Account {
    match jvm.status {
        Status::Healthy => healthy(jvm, notes),
        Status::Inconclusive => {
            leading_note(jvm, notes).unwrap_or_else(|| inconclusive(jvm, notes))
        }
        // A link may hold a JVM's status without its findings.
        status => Account {
            headline: capitalised(status.label()),
            sentences: vec![format!("The status is {}.", status.label())],
            ..Account::default()
        },
    }
}

/// The steps that would fill the largest holes in the evidence.
pub(super) fn missing_evidence(jvm: &JvmReport) -> Vec<Step> {
    let advice: &[&Advice] = if !jvm.is_logged() {
        &[GC_LOG_NOW, GC_LOG]
    } else if jvm.totals.max_time_to_safepoint.is_none() {
        &[SAFEPOINTS_NOW]
    } else {
        &[]
    };
    Advice::steps(advice, jvm)
}

fn healthy(jvm: &JvmReport, notes: &[Finding]) -> Account {
    let totals = jvm.totals;
    let over = phrase(" in ", jvm.metrics.observed);
    let numbers = match (totals.max_pause, jvm.metrics.paused_share) {
        (Some(longest), share) => {
            let share = share.map(|share| format!(", {share} of the time")).unwrap_or_default();
            format!("{}{over}{share}, the longest {longest}", plural(totals.pauses, "pause"))
        }
        (None, _) => {
            let cycles = plural(totals.concurrent_cycles, "concurrent cycle");
            format!("{cycles}{over} and no stall, though this log does not show their pauses")
        }
    };
    let note = NOTED.iter().find_map(|&id| notes.iter().find(|note| note.id == id));
    let note = note.and_then(|note| findings::words(note, jvm));
    // Growth that is still in doubt is the first thing to settle.
    let open = [FindingId::LiveSetGrowth, FindingId::OldGenerationHigh];
    let open = note.as_ref().filter(|note| open.contains(&note.id));
    let settling = open.and_then(|note| note.steps.first().cloned());
    let headline = match open {
        Some(_) => format!("Healthy so far, but watch the heap: {numbers}"),
        None => format!("GC looks healthy: {numbers}"),
    };
    let note = note.map(|note| format!("{}.", capitalised(&note.clause)));
    let wait = totals.max_time_to_safepoint;
    let waits = wait.map(|wait| format!("Threads reached each safepoint within {wait}."));
    let unknown = if wait.is_none() { "; time to safepoint not recorded" } else { "" };
    let dumps = jvm.threads.as_ref().filter(|view| !view.dumps.is_empty());
    let waits = dumps.and_then(all_quiet).map(|it| format!("{}.", capitalised(&it))).or(waits);
    let elsewhere = match dumps {
        Some(_) => "If the application is slow, look at I/O, its dependencies and the host.",
        None => "If the application is slow, look at locks, I/O, its dependencies and the host.",
    };
    let mut next_steps = missing_evidence(jvm);
    if next_steps.is_empty() && totals.max_time_to_safepoint.is_none() {
        next_steps = Advice::steps(&[SAFEPOINT_LOG], jvm);
    }
    next_steps.extend(Advice::steps(&dumps.map(beyond_dumps).unwrap_or_default(), jvm));
    next_steps.extend(Advice::steps(&[ALIGN_REQUESTS, APPLICATION_PROFILE, THROTTLING], jvm));
    next_steps.splice(0..0, settling);
    Account {
        headline: shortened(headline + unknown),
        sentences: [note, waits, Some(elsewhere.to_owned())].into_iter().flatten().collect(),
        asides: Vec::new(),
        next_steps,
    }
}

/// A note that is a verdict in itself: what the log has lost, what may be a native leak or, with no
/// log, what a dump shows.
fn leading_note(jvm: &JvmReport, notes: &[Finding]) -> Option<Account> {
    let holder = notes.iter().find(|note| note.id == FindingId::HeapHolder);
    let loss = notes.iter().find(|note| shows_loss(note));
    let loss = loss.or_else(|| notes.iter().find(|note| awaits_readings(note)));
    let words =
        findings::words(if jvm.is_logged() { loss.or(holder) } else { holder.or(loss) }?, jvm)?;
    let headline = words.headline();
    let is_told = headline.ends_with(&words.clause);
    let sentences = words.seen.into_iter().skip(is_told.into()).collect();
    Some(Account { headline, sentences, next_steps: words.steps, ..Account::default() })
}

fn inconclusive(jvm: &JvmReport, notes: &[Finding]) -> Account {
    if let Some(account) = of_threads_alone(jvm).filter(|_| notes.is_empty()) {
        return account;
    }
    let restarted = notes.iter().find(|note| note.id == FindingId::ContainerRestarted);
    let note = restarted.or(notes.first()).and_then(|note| findings::words(note, jvm));
    let shown = note.map_or_else(|| little_shown(jvm), |note| note.clause);
    let (wanted, advice): (&str, &[&Advice]) = if restarted.is_some() {
        ("Add the log of the one that ended, from kubectl logs --previous.", &[PREVIOUS_LOGS])
    } else if jvm.window.is_some() {
        ("Choose a longer window.", &[])
    } else if jvm.is_logged() {
        ("Add the whole log, or at least the minutes around the trouble.", &[GC_LOG])
    } else {
        ("Add a GC log with safepoints that covers the trouble.", &[GC_LOG_NOW, GC_LOG])
    };
    Account {
        headline: shortened(format!("Too little to judge: {shown}")),
        sentences: vec![wanted.to_owned()],
        asides: Vec::new(),
        next_steps: Advice::steps(advice, jvm),
    }
}

/// Dumps or a profile with nothing wrong, and no word of the collector.
fn of_threads_alone(jvm: &JvmReport) -> Option<Account> {
    let view = jvm.threads.as_ref().filter(|_| !jvm.is_logged() && jvm.totals.pauses == 0)?;
    let shown = all_quiet(view)?;
    let shows_all = view.dumps.iter().any(|dump| dump.is_whole && !dump.hides_virtual_threads);
    let opening = if shows_all { "No trouble in the threads" } else { "Too little to judge" };
    Some(Account {
        headline: shortened(format!("{opening}: {shown}; GC not recorded")),
        sentences: vec![
            "That says nothing of pauses or memory, so add a GC log with safepoints that covers the trouble."
                .to_owned(),
        ],
        asides: Vec::new(),
        next_steps: Advice::steps(&[beyond_dumps(view), vec![GC_LOG_NOW, GC_LOG]].concat(), jvm),
    })
}

/// What there is, where it raises not even a note.
fn little_shown(jvm: &JvmReport) -> String {
    let totals = jvm.totals;
    let counters = jvm.evidence.counters.iter();
    let counted =
        counters.filter_map(|it| Some((it.sum(Counted::is_pauses)?, it.paused_share()))).next();
    if let Some(((count, time), share)) = counted {
        let share = share.map(|share| format!(" ({share} of the time)")).unwrap_or_default();
        let pauses = plural(count, "pause");
        format!("counters show {pauses} taking {time} in all{share}, but no single stop")
    } else if let Some(longest) = totals.max_pause.filter(|&longest| longest > Nanos::ZERO) {
        let length = if totals.pauses > 1 { "up to " } else { "" };
        format!("the input shows only {} of {length}{longest}", plural(totals.pauses, "pause"))
    } else if totals.safepoints > 0 {
        let stops = plural(totals.safepoints, "safepoint");
        format!("the input shows {stops} with nothing amiss, and no collection")
    } else if jvm.tlab.is_some() {
        "the input shows TLAB statistics with no waste that matters, and no pause".to_owned()
    } else {
        "the input shows no collection and no stop".to_owned()
    }
}
