//! Why a view has nothing to show. "Not recorded" and "did not happen" are different answers.

use pausetrail_model::EvidenceKind;
use pausetrail_report::document::Block;
use pausetrail_report::{EmptyReason, EmptyReasons, JvmReport, Timeline};

use crate::advice::{Advice, DUMP_ON_OOM, GC_LOG, SAFEPOINT_LOG, TLAB_LOG, Target};

/// The blocks of a section that has a reason to be empty.
pub(super) fn nothing(reason: &Option<EmptyReason>) -> Option<Vec<Block>> {
    Some(vec![Block::Empty(reason.clone()?)])
}

/// The blocks of a section whose evidence is not in the input, with the command that would get it.
pub(super) fn not_given(reason: &str, command: Option<&str>) -> Vec<Block> {
    vec![Block::Empty(EmptyReason { reason: reason.to_owned(), flags: command.map(str::to_owned) })]
}

/// A section that a link dropped must not say that the JVM logged nothing.
pub(super) fn or_withheld(blocks: Vec<Block>, jvm: &JvmReport) -> Vec<Block> {
    match blocks.as_slice() {
        [] | [Block::Empty(_)] if jvm.is_abridged => vec![Block::Empty(withheld())],
        _ => blocks,
    }
}

fn withheld() -> EmptyReason {
    let reason = "The link had no room for this. Ask the sender for the saved report.";
    EmptyReason { reason: reason.to_owned(), flags: None }
}

pub(super) fn reasons(jvm: &JvmReport) -> EmptyReasons {
    let mut reasons = of_the_input(jvm);
    let EmptyReasons { causes, chains, tlab, ooms, safepoints, timeline } = &mut reasons;
    for reason in [causes, chains, tlab, ooms, safepoints, timeline].into_iter().flatten() {
        if jvm.is_abridged {
            *reason = withheld();
        }
    }
    reasons
}

fn of_the_input(jvm: &JvmReport) -> EmptyReasons {
    let collections = jvm.metrics.pauses.is_some() || jvm.metrics.cycles.is_some();
    let safepoints_logged = jvm.layers.contains(&EvidenceKind::SafepointLog);
    let none = |reason: &str| EmptyReason { reason: reason.to_owned(), flags: None };
    let missing = |what: &str, logging: &Advice| {
        let within = if jvm.window.is_some() { "this window" } else { "the input" };
        let flags = logging.flags(Target::of(jvm));
        EmptyReason { reason: format!("No {what} recorded in {within}."), flags }
    };
    let no_collections = || missing("single collections are", GC_LOG);
    EmptyReasons {
        causes: jvm.causes.is_empty().then(no_collections),
        chains: jvm.chains.is_empty().then(|| match collections {
            true => none("No collection escalated, and none was requested."),
            false => no_collections(),
        }),
        tlab: jvm.tlab.is_none().then(|| missing("TLAB statistics are", TLAB_LOG)),
        ooms: jvm.ooms.is_empty().then(|| EmptyReason {
            reason: "No OutOfMemoryError is in view. A GC log does not record one: if there was \
                     one, add the application's output."
                .to_owned(),
            flags: DUMP_ON_OOM.flags(Target::of(jvm)),
        }),
        safepoints: jvm.safepoints.is_none().then(|| match safepoints_logged {
            true if jvm.window.is_some() => none("No safepoint falls in this window."),
            _ => missing("safepoint times are", SAFEPOINT_LOG),
        }),
        timeline: is_blank(&jvm.timeline).then(no_collections),
    }
}

fn is_blank(timeline: &Timeline) -> bool {
    let Timeline { pauses, heap_after, time_to_safepoint, stalls, cycles, .. } = timeline;
    pauses.is_empty()
        && heap_after.is_empty()
        && time_to_safepoint.is_empty()
        && stalls.is_empty()
        && cycles.is_empty()
}
