//! What is a leak, and what only looks like one.

use pausetrail_report::{Severity, Status};

use crate::log::*;

const ROUTINE: &str = "Young (Allocation Failure)";
const FULL: &str = "Full (Allocation Failure)";

fn growth(log: Log) -> Option<Severity> {
    find(&report(log), "live-set-growth").map(|finding| finding.severity)
}

/// An hour of young collections that each leave 10 MiB more, up to 700 MiB.
fn filling() -> Log {
    let young = |log: Log, step| log.wait(60.0).pause(ROUTINE, (900, 110 + step * 10), 10.0);
    Log::of("Serial").times(60, young)
}

#[test]
fn a_leak_that_starts_late_is_found_but_a_daily_swing_is_not() {
    let late: Vec<u32> = (0..200u32).map(|step| 200 + step.saturating_sub(170) * 10).collect();
    assert_eq!(problems(&report(Log::of("Serial").floors(&late))), ["live-set-growth"]);
    let swing: Vec<u32> =
        (0..125).map(|step: u32| 200 + (step % 50).min(50 - step % 50) * 12).collect();
    assert_eq!(report(Log::of("Serial").floors(&swing)).verdict.status, Status::Healthy);
}

#[test]
fn two_old_collections_make_a_note_and_days_of_slow_growth_a_warning() {
    let severity = |floors: &[u32]| {
        let report = report(Log::of("Serial").floors(floors));
        find(&report, "live-set-growth").map(|finding| finding.severity)
    };
    assert_eq!(severity(&[100, 300]), Some(Severity::Note));
    assert_eq!(
        severity(&Vec::from_iter((0..300).map(|step| 60 + step / 5))),
        Some(Severity::Warning)
    );
    assert_eq!(severity(&[60, 75, 90, 105, 120]), None);
}

#[test]
fn old_collections_decide_what_a_filling_heap_meant() {
    let fulls = |first, second| {
        let log = filling().wait(60.0).pause(FULL, (900, first), 100.0);
        log.wait(60.0).pause(FULL, (900, second), 100.0)
    };
    assert_eq!(growth(fulls(705, 715)), Some(Severity::Critical));
    assert_eq!(growth(fulls(400, 410)), None);
}

#[test]
fn a_filling_heap_with_no_old_collection_is_left_open() {
    let report = report(filling());
    assert_eq!(report.verdict.status, Status::Healthy);
    assert_eq!(report.findings[0].id.as_str(), "old-generation-high");
    assert!(report.verdict.summary.contains("no old collection yet to tell a leak from garbage"));
}

#[test]
fn a_heap_that_fills_at_one_go_shows_no_trend() {
    let full = |log: Log, step| log.pause(FULL, (1000, 700 + step * 100), 30.0);
    assert_eq!(growth(Log::of("Serial").times(4, full)), None);
    assert_eq!(growth(Log::of("Serial").routine(9, 60.0).times(4, full)), Some(Severity::Note));
}

#[test]
fn growth_in_the_first_minutes_is_a_note_while_the_heap_has_room() {
    let rising = |log: Log, by: u32| {
        log.times(6, |log, step| log.wait(30.0).pause(FULL, (900, 50 + step * by), 50.0))
    };
    assert_eq!(growth(rising(Log::of("Serial"), 50)), Some(Severity::Note));
    assert_eq!(growth(rising(Log::of("Serial"), 150)), Some(Severity::Critical));
    assert_eq!(growth(rising(Log::of("Serial").wait(3600.0), 50)), Some(Severity::Warning));
}

#[test]
fn a_sawtooth_under_rising_load_needs_more_than_two_old_collections() {
    let young = |log: Log, step: u32| {
        let after = if step % 10 == 5 { 900 } else { 100 + step * 5 };
        log.wait(60.0).pause(ROUTINE, (950, after), 10.0)
    };
    let log = Log::of("Serial").times(60, young);
    assert_eq!(growth(log.times(2, |log, _| log.wait(60.0).pause(FULL, (900, 400), 99.0))), None);
}
