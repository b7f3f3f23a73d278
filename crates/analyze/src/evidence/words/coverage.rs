//! Which layers are present, what each can prove, and the cheapest one to add.

use pausetrail_model::EvidenceKind;
use pausetrail_report::CellKind::Text;
use pausetrail_report::{JvmReport, Panel, StackQuestion, Status, Step};

use super::{row, titled};
use crate::advice::{
    ALIGN_REQUESTS, ALLOCATION_PROFILE, CLASS_HISTOGRAM, GC_LOG, GC_LOG_NOW, SAFEPOINTS_NOW,
    Target, WATCH_COUNTERS,
};

/// Each layer, what it can prove, and what it cannot prove alone.
const LAYERS: [(EvidenceKind, &str, &str); 7] = [
    (
        EvidenceKind::GcLog,
        "The kind, cause, length and yield of each collection",
        "Time to safepoint; who holds the memory; that anyone waited",
    ),
    (
        EvidenceKind::SafepointLog,
        "Every global stop, and how much of it was waiting for threads",
        "Which code was late; waits of a single thread",
    ),
    (
        EvidenceKind::Jstat,
        "Counts and summed time over a window; occupancy at each row",
        "Any single pause; time to safepoint; concurrent work",
    ),
    (
        EvidenceKind::Beans,
        "Counts and summed time since the JVM started",
        "The longest pause; time to safepoint",
    ),
    (
        EvidenceKind::Jfr,
        "Pauses and their causes, on one clock with the stacks of the code",
        "Whatever was switched off, under a threshold or unsampled; by default, stops under 10 ms",
    ),
    (
        EvidenceKind::Histogram,
        "What filled the heap at one instant; with two, what grew",
        "Who holds it; how fast it is allocated; native memory",
    ),
    (EvidenceKind::Requests, "Who waited, and when", "Why"),
];

pub(super) fn panel(jvm: &JvmReport, has_requests: bool) -> Panel {
    let has =
        |layer| jvm.layers.contains(&layer) || (layer == EvidenceKind::Requests && has_requests);
    let columns =
        [("Evidence", Text), ("Present", Text), ("Can prove", Text), ("Cannot prove alone", Text)];
    let mut panel = titled("Evidence", &columns);
    let extra = jvm.layers.iter().filter(|layer| LAYERS.iter().all(|known| known.0 != **layer));
    let present =
        LAYERS.iter().map(|known| known.0).filter(|&layer| has(layer)).chain(extra.copied());
    let present: Vec<&str> = present.map(EvidenceKind::label).collect();
    panel.say(format!("This report rests on: {}.", present.join(", ")));
    panel.rows = (LAYERS.iter())
        .map(|(layer, can, cannot)| {
            row(&[&layer.label(), &if has(*layer) { "yes" } else { "no" }, can, cannot])
        })
        .collect();
    panel.step = cheapest_next(jvm, &has);
    panel
}

/// The first thing that is missing, from the cheapest to the dearest.
fn cheapest_next(jvm: &JvmReport, has: &dyn Fn(EvidenceKind) -> bool) -> Option<Step> {
    let has_events = jvm.is_logged();
    let has_window = jvm.evidence.counters.iter().any(|window| window.readings > 1);
    let has_stops = has(EvidenceKind::SafepointLog) || has(EvidenceKind::Jfr);
    let has_sites = jvm.evidence.stacks.iter().any(|it| it.question == StackQuestion::Allocation);
    let in_trouble = jvm.status >= Status::Warning;
    let missing = [
        (!has_events && !has_window, WATCH_COUNTERS),
        (!has_events, GC_LOG_NOW),
        (!has_events, GC_LOG),
        (!has_stops, SAFEPOINTS_NOW),
        (!has(EvidenceKind::Requests), ALIGN_REQUESTS),
        (in_trouble && !has_sites, ALLOCATION_PROFILE),
        (in_trouble && !has(EvidenceKind::Histogram), CLASS_HISTOGRAM),
    ];
    missing
        .into_iter()
        .filter(|(lacks, _)| *lacks)
        .find_map(|(_, advice)| advice.step(Target::of(jvm)))
}
