//! What a JVM's MXBeans and jstat should have counted for the events that were read.

use std::collections::BTreeMap;

use pausetrail_model::{Collector, Cycle, CycleOutcome, CycleScope, Jvm, Marks, Pause, PauseKind};

pub(crate) fn implied_counters(
    jvm: &Jvm,
    pauses: &[Pause],
    cycles: &[Cycle],
) -> BTreeMap<String, u64> {
    if jvm.native_image || pauses.is_empty() {
        return BTreeMap::new();
    }
    let seen = Seen::count(pauses, cycles);
    let mut counters = beans(jvm, &seen);
    counters.extend(jstat(jvm, &seen));
    counters.into_iter().map(|(name, count)| (name.to_owned(), count)).collect()
}

#[derive(Default)]
struct Seen {
    pauses: u64,
    young: u64,
    full: u64,
    in_cycles: u64,
    in_minor_cycles: u64,
    completed_cycles: u64,
    ended_cycles: u64,
    ended_minor_cycles: u64,
}

impl Seen {
    fn count(pauses: &[Pause], cycles: &[Cycle]) -> Self {
        let cycles = |test: fn(&Cycle) -> bool| cycles.iter().filter(|it| test(it)).count() as u64;
        let mut seen = Self {
            pauses: pauses.len() as u64,
            completed_cycles: cycles(|cycle| cycle.outcome == CycleOutcome::Completed),
            ended_cycles: cycles(|cycle| cycle.outcome != CycleOutcome::Unfinished),
            ended_minor_cycles: cycles(|cycle| {
                cycle.outcome != CycleOutcome::Unfinished && cycle.scope == CycleScope::Young
            }),
            ..Self::default()
        };
        for Pause { kind, marks, .. } in pauses {
            let is_young = matches!(kind, PauseKind::Young | PauseKind::Mixed);
            seen.young += u64::from(is_young || marks.contains(Marks::HOLDS_YOUNG));
            seen.full += u64::from(*kind == PauseKind::Full);
            seen.in_cycles += u64::from(kind.is_part_of_cycle());
            seen.in_minor_cycles += u64::from(marks.contains(Marks::MINOR_CYCLE));
        }
        seen
    }
}

fn beans(jvm: &Jvm, seen: &Seen) -> Vec<(&'static str, u64)> {
    match jvm.collector {
        None => Vec::new(),
        Some(Collector::Serial) => vec![("Copy", seen.young), ("MarkSweepCompact", seen.full)],
        Some(Collector::Parallel) => vec![("PS Scavenge", seen.young), ("PS MarkSweep", seen.full)],
        Some(Collector::Cms) => {
            vec![("ParNew", seen.young), ("ConcurrentMarkSweep", seen.completed_cycles + seen.full)]
        }
        Some(Collector::G1) => {
            let mut beans =
                vec![("G1 Young Generation", seen.young), ("G1 Old Generation", seen.full)];
            if !jvm.jdk.surely_at_most(19) {
                beans.push(("G1 Concurrent GC", seen.in_cycles));
            }
            beans
        }
        Some(Collector::Zgc) if jvm.generational => vec![
            ("ZGC Minor Pauses", seen.in_minor_cycles),
            ("ZGC Major Pauses", seen.pauses - seen.in_minor_cycles),
            ("ZGC Minor Cycles", seen.ended_minor_cycles),
            ("ZGC Major Cycles", seen.ended_cycles - seen.ended_minor_cycles),
        ],
        Some(Collector::Zgc) if jvm.jdk.surely_at_most(16) => vec![("ZGC", seen.ended_cycles)],
        Some(Collector::Zgc) => {
            vec![("ZGC Pauses", seen.pauses), ("ZGC Cycles", seen.ended_cycles)]
        }
        Some(Collector::Shenandoah) => {
            // A degenerated or Full GC counts as a cycle of its own.
            let cycles = seen.ended_cycles + seen.pauses - seen.in_cycles;
            vec![("Shenandoah Pauses", seen.pauses), ("Shenandoah Cycles", cycles)]
        }
    }
}

fn jstat(jvm: &Jvm, seen: &Seen) -> Vec<(&'static str, u64)> {
    let lacks_cgc = jvm.jdk.surely_at_most(10);
    match jvm.collector {
        // Its FGC also counts concurrent phases, which cannot be told from the log.
        Some(Collector::Shenandoah) => Vec::new(),
        Some(Collector::Zgc) if jvm.generational => {
            vec![("YGC", seen.in_minor_cycles), ("CGC", seen.pauses - seen.in_minor_cycles)]
        }
        Some(Collector::Zgc) => vec![("CGC", seen.pauses)],
        Some(Collector::Cms) if lacks_cgc => {
            vec![("YGC", seen.young), ("FGC", seen.full + seen.in_cycles)]
        }
        Some(Collector::Cms | Collector::G1) if !lacks_cgc => {
            vec![("YGC", seen.young), ("FGC", seen.full), ("CGC", seen.in_cycles)]
        }
        _ => vec![("YGC", seen.young), ("FGC", seen.full)],
    }
}
