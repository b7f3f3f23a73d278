//! Concurrent collections. `jdk.GarbageCollection` spans the cycle, and only its pauses are stops.

use pausetrail_model::{Cycle, CycleOutcome, CycleScope, Marks, Nanos, Pause, PauseKind};

use super::Timed;
use super::collections::{Collection, Interval};
use crate::record::Record;

pub(super) const ESTIMATED: &str = "Concurrent cycles have no jdk.GCPhasePause events. Their total \
    and longest pause are exact, but the number and the times of their pauses are estimates. Add \
    GCPhasePause to --events.";

/// The pauses of an ordinary cycle, by the name of its collection. The first is usually longest.
fn usual_pauses(collection: &str) -> &'static [&'static str] {
    match collection {
        "G1Old" => &["Remark", "Cleanup"],
        "ConcurrentMarkSweep" => &["Remark", "Initial Mark"],
        "Z" | "ZGC Minor" | "ZGC Major" => &["Mark End", "Mark Start", "Relocate Start"],
        "Shenandoah" => &["Final Mark", "Init Mark", "Init Update Refs", "Final Update Refs"],
        _ => &[],
    }
}

pub(super) fn is_cycle(collection: &Collection) -> bool {
    let is_phase = |pause: &Interval| !matches!(&*pause.name, "GC Pause" | "");
    !usual_pauses(collection.name()).is_empty()
        || (collection.whole.is_none() && collection.pauses.iter().any(is_phase))
}

fn kind_of(pause: &Interval) -> PauseKind {
    // JDK 8 has `GC remark` where later ones have `Pause Remark`.
    let name = pause.name.to_lowercase();
    let says = |words: &[&str]| words.iter().any(|word| name.contains(word));
    if says(&["degenerated"]) {
        PauseKind::Degenerated
    } else if says(&["full", "gc pause"]) {
        PauseKind::Full
    } else if says(&["initial mark", "init mark", "mark start"]) {
        PauseKind::InitialMark
    } else if says(&["remark", "final mark", "mark end"]) {
        PauseKind::Remark
    } else if says(&["cleanup"]) {
        PauseKind::Cleanup
    } else {
        PauseKind::CyclePhase
    }
}

/// Spreads the stated sum over pauses, where only the cycle's own event is present. Returns
/// whether it did.
pub(super) fn estimate_missing_pauses(collection: &mut Collection) -> bool {
    const MOST_PAUSES: i64 = 16;
    let (Some(whole), Some(paused), []) =
        (&collection.whole, collection.paused, &collection.pauses[..])
    else {
        return false;
    };
    let (names, longest) = (usual_pauses(&whole.name), collection.longest.unwrap_or(paused));
    if longest <= Nanos::ZERO {
        return false;
    }
    let rest = paused - longest;
    let others = match rest.0 {
        ..=0 => 0,
        _ => ((rest.0 - 1) / longest.0 + 1).clamp(names.len() as i64 - 1, MOST_PAUSES),
    };
    let step = whole.duration.unwrap_or_default().scaled(1.0 / (others + 1) as f64);
    collection.pauses = (0..=others)
        .map(|index| Interval {
            start: whole.start.map(|start| start + step.scaled(index as f64)),
            duration: Some(if index == 0 { longest } else { Nanos(rest.0 / others) }),
            name: names[index as usize % names.len()].into(),
            place: whole.place,
        })
        .collect();
    true
}

pub(super) fn push_records(collection: &Collection, gc_id: Option<u32>, records: &mut Vec<Timed>) {
    let minor = collection.name() == "ZGC Minor";
    for interval in &collection.pauses {
        let Some(duration) = interval.duration else { continue };
        let mut pause = Pause::new(kind_of(interval), duration, interval.place);
        pause.gc_id = gc_id;
        pause.marks.set(Marks::MINOR_CYCLE, minor);
        if !pause.kind.is_part_of_cycle() {
            (pause.cause, pause.heap) = (collection.cause.clone(), collection.heap.occupancy());
        }
        records.push((interval.start, Record::Pause(pause)));
    }
    let Some((whole, outcome)) = collection.whole.as_ref().zip(outcome(collection)) else { return };
    let young = minor || collection.pauses.iter().any(|pause| pause.name.contains("(Young)"));
    // G1 and CMS give a cycle the cause of the young pause that started it, or none that matters.
    let has_own_cause = !matches!(collection.name(), "G1Old" | "ConcurrentMarkSweep");
    let cycle = Cycle {
        duration: whole.duration,
        scope: if young { CycleScope::Young } else { CycleScope::Whole },
        cause: collection.cause.clone().filter(|_| has_own_cause),
        gc_id,
        heap: collection.heap.occupancy().filter(|_| has_own_cause),
        metaspace_used: collection.metaspace.after,
        ..Cycle::new(outcome, whole.place)
    };
    records.push((whole.start, Record::Cycle(cycle)));
}

/// `None` for a collection that ran wholly stopped, and so was no cycle.
fn outcome(collection: &Collection) -> Option<CycleOutcome> {
    let has = |kind| collection.pauses.iter().any(|pause| kind_of(pause) == kind);
    if has(PauseKind::Full) || has(PauseKind::Degenerated) {
        return has(PauseKind::InitialMark).then_some(CycleOutcome::Aborted);
    }
    Some(match collection.name() {
        _ if collection.marks.contains(Marks::CONCURRENT_MODE_FAILURE) => CycleOutcome::Aborted,
        "G1Old" if collection.paused == Some(Nanos::ZERO) => CycleOutcome::Undone,
        "G1Old" if !has(PauseKind::Cleanup) && has_every_pause(collection) => CycleOutcome::Aborted,
        "ConcurrentMarkSweep" | "Shenandoah" if !has(PauseKind::Remark) => CycleOutcome::Aborted,
        _ => CycleOutcome::Completed,
    })
}

/// Whether the pauses add up to the stated sum, as far as `jfr print` rounds them.
fn has_every_pause(collection: &Collection) -> bool {
    let seen: Nanos = collection.pauses.iter().filter_map(|pause| pause.duration).sum();
    let is_printed_apart = |pause: &Interval| {
        pause.place.line.is_none()
            || Some(pause.place) != collection.whole.as_ref().map(|it| it.place)
    };
    collection.pauses.iter().all(is_printed_apart)
        && collection.paused.is_some_and(|paused| seen >= paused.scaled(0.995))
}
