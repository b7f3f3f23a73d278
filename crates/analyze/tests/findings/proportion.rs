//! The same cause is a fault or a blemish, by how much of it there is and when it comes.

use pausetrail_report::Severity::{self, Note, Warning};

use crate::log::*;

const METADATA: &str = "Full (Metadata GC Threshold)";

fn severity(log: impl Into<String>, id: &str) -> Option<Severity> {
    find(&report(log), id).map(|finding| finding.severity)
}

/// Six short events, `apart` seconds from each other, in the middle of a quiet week.
fn in_a_week(what: &str, apart: u32) -> Log {
    let event = |log: Log, _| log.routine(apart / 100, 100.0).pause(what, (900, 100), 50.0);
    Log::g1().routine(500, 600.0).times(6, event).routine(500, 600.0)
}

#[test]
fn a_quiet_week_does_not_excuse_ten_bad_minutes() {
    let failure = format!("{YOUNG} (Evacuation Failure)");
    for (what, id) in [(&*failure, "evacuation-failure"), (METADATA, "metaspace-pressure")] {
        assert_eq!(severity(in_a_week(what, 100), id), Some(Warning), "{id}");
        assert_eq!(severity(in_a_week(what, 10_000), id), Some(Note), "{id}");
    }
}

#[test]
fn a_stray_humongous_allocation_is_not_worth_a_note() {
    let humongous = "Young (Concurrent Start) (G1 Humongous Allocation)";
    assert_eq!(severity(in_a_week(humongous, 10_000), "humongous-pressure"), None);
}

#[test]
fn loading_an_application_is_not_class_churn() {
    let collections = |used: [u32; 5]| {
        used.map(|mib| mib * 1024).iter().fold(Log::of("Serial"), |log, used| {
            log.wait(5.0)
                .detail("gc,start", &format!("Pause {METADATA}"))
                .detail("gc,metaspace", &format!("Metaspace: {used}K->{used}K(1071104K)"))
                .pause(METADATA, (200, 50), 50.0)
        })
    };
    assert_eq!(severity(collections([20, 34, 57, 95, 158]), "metaspace-pressure"), Some(Note));
    assert_eq!(severity(collections([20, 21, 20, 22, 21]), "metaspace-pressure"), Some(Warning));
}

#[test]
fn cms_cycles_on_an_empty_old_generation_are_for_class_metadata() {
    let cycles = |old: u32| {
        Log::of("Concurrent Mark Sweep").times(20, |log, _| {
            log.routine(5, 10.0)
                .wait(1.0)
                .detail("gc", "Pause Initial Mark 150M->150M(1024M) 1.000ms")
                .detail("gc", "Concurrent Mark")
                .wait(0.5)
                .detail("gc", "Pause Remark 150M->150M(1024M) 5.000ms")
                .detail("gc", "Concurrent Sweep 1.000ms")
                .detail("gc", "Concurrent Reset 1.000ms")
                .last("gc,heap", &format!("Old: {old}K->20000K(700000K)"))
        })
    };
    assert_eq!(severity(cycles(21_000), "metaspace-pressure"), Some(Warning));
    assert_eq!(severity(cycles(600_000), "metaspace-pressure"), None);
}

#[test]
fn a_degenerated_pause_of_a_millisecond_is_a_note() {
    let log = Log::of("Shenandoah").wait(2.0).pause("Degenerated GC (Mark)", (900, 300), 1.3);
    assert_eq!(severity(log, "degenerated-gc"), Some(Note));
}

#[test]
fn the_gc_locker_warns_only_where_it_dominates() {
    let every_other = |log: Log, _| {
        log.routine(1, 1.0).wait(1.0).pause(
            "Young (Normal) (GCLocker Initiated GC)",
            (400, 100),
            5.0,
        )
    };
    assert_eq!(severity(Log::g1().times(20, every_other), "gc-locker"), Some(Note));
}
