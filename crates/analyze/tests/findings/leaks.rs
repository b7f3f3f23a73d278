//! A leak, a heap that is too small, and what only looks like either.

use pausetrail_report::Severity::{self, Critical, Note, Warning};
use pausetrail_report::{Report, Status};

use crate::log::*;

const ROUTINE: &str = "Young (Allocation Failure)";
const FULL: &str = "Full (Allocation Failure)";

fn serial(floors: impl IntoIterator<Item = u32>) -> Log {
    Log::of("Serial").floors(&Vec::from_iter(floors))
}

fn severity(report: &Report, id: &str) -> Option<Severity> {
    find(report, id).map(|finding| finding.severity)
}

fn growth(log: Log) -> Option<Severity> {
    severity(&report(log), "live-set-growth")
}

/// An hour of young collections that each leave 10 MiB more, up to 700 MiB.
fn filling() -> Log {
    let young = |log: Log, step| log.wait(60.0).pause(ROUTINE, (900, 110 + step * 10), 10.0);
    Log::of("Serial").times(60, young)
}

/// Full GCs back to back that free next to nothing.
fn thrash(log: Log, count: u32) -> Log {
    log.times(count, |log, _| log.wait(0.1).pause(FULL, (1012, 1010), 2000.0))
}

#[test]
fn a_leak_has_a_rate_and_a_forecast() {
    // 50 MiB in every 675 s, with 524 MiB left.
    let report = report(serial((2..=10).map(|step| step * 50)));
    assert_eq!(
        report.verdict.headline,
        "Likely memory leak: the live set grew from 100 to 500 MiB in 90 min, and at that rate \
         fills the heap in about 2 h"
    );
    assert!(report.findings[0].seen.contains("267 MiB an hour"));
}

#[test]
fn a_leak_that_starts_late_is_dated() {
    let report = report(serial((0..400u32).map(|step| 200 + step.saturating_sub(380) * 20)));
    assert_eq!(problems(&report), ["live-set-growth"]);
    let leak = &report.findings[0];
    assert!(leak.seen.contains("It was flat for 2.97 days, then grew by"), "{}", leak.seen);
    assert_eq!((leak.span.unwrap().from.secs() / 675.18).round(), 381.0);
}

#[test]
fn a_leak_is_found_however_long_the_heap_then_thrashes() {
    let report = report(thrash(serial((1..=10).map(|step| step * 100)), 20_000));
    assert_eq!(problems(&report)[..2], ["live-set-growth", "heap-exhaustion"]);
    let headline = &report.verdict.headline;
    assert!(
        headline.starts_with("Memory leak: the live set grew from 100 to 1000 MiB"),
        "{headline}"
    );
    assert!(headline.ends_with("until the heap was full"));
}

#[test]
fn what_an_out_of_memory_error_frees_is_no_live_set() {
    let log = thrash(serial((1..=10).map(|step| step * 100)), 5);
    let report = report(log.pause(FULL, (1012, 1), 20.0).raw(HEAP_ERROR));
    assert_eq!(severity(&report, "live-set-growth"), Some(Critical));
    assert_eq!(report.jvms[0].metrics.live_set.unwrap().last.mib(), 1010.0);
}

#[test]
fn a_heap_that_fills_in_minutes_after_days_is_no_slow_leak() {
    let burst = |log: Log, step: u32| log.wait(20.0).pause(FULL, (1012, 280 + step * 80), 500.0);
    let report = report(thrash(serial([200; 300]).times(10, burst), 30));
    assert!(
        report.verdict.headline.starts_with("Sudden memory growth"),
        "{}",
        report.verdict.headline
    );
}

#[test]
fn a_daily_swing_is_no_leak_wherever_the_log_ends() {
    for length in [110, 125, 137] {
        let swing = (0..length).map(|step: u32| 200 + (step % 50).min(50 - step % 50) * 12);
        assert_eq!(report(serial(swing)).verdict.status, Status::Healthy, "{length}");
    }
}

#[test]
fn a_leak_is_found_under_a_daily_swing() {
    let swing = |step: u32| (step % 20).min(20 - step % 20) * 15;
    assert_eq!(growth(serial((0..=200).map(|step| 100 + step + swing(step)))), Some(Warning));
    assert_eq!(growth(serial((0..=200).map(|step| 100 + step + swing(step) * 3))), Some(Note));
}

#[test]
fn a_ramp_a_cache_and_a_single_step_are_no_leak() {
    let ramp = report(serial((0..30).map(|step| 100 + step.min(20) * 30)));
    assert_eq!(ramp.verdict.status, Status::Healthy);
    assert_eq!(severity(&ramp, "live-set-levelled"), Some(Note));
    let cache = (0..40).map(|step| 700 - (600.0 * 0.85_f64.powi(step)) as u32);
    assert_eq!(growth(serial(cache)), None);
    assert_eq!(growth(serial((0..40).map(|step| if step < 25 { 200 } else { 500 }))), None);
}

#[test]
fn two_old_collections_make_a_note_and_days_of_slow_growth_a_warning() {
    let full = |log: Log, step| log.wait(3600.0).pause(FULL, (900, 100 + step * 200), 50.0);
    assert_eq!(growth(Log::of("Serial").times(2, full)), Some(Note));
    assert_eq!(growth(serial((0..300).map(|step| 60 + step / 5))), Some(Warning));
    assert_eq!(growth(serial([60, 75, 90, 105, 120])), None);
}

#[test]
fn old_collections_decide_what_a_filling_heap_meant() {
    let fulls = |first, second| {
        let log = filling().wait(60.0).pause(FULL, (900, first), 100.0);
        log.wait(60.0).pause(FULL, (900, second), 100.0)
    };
    assert_eq!(growth(fulls(705, 715)), Some(Critical));
    assert_eq!(growth(fulls(400, 410)), None);
}

#[test]
fn a_filling_heap_is_left_open_until_an_old_collection_has_shown_such_a_climb_to_be_garbage() {
    let open = report(filling());
    assert_eq!(open.findings[0].id.as_str(), "old-generation-high");
    assert!(open.verdict.summary.contains("no old collection yet to tell a leak from garbage"));
    let again = |log: Log, step| log.wait(60.0).pause(ROUTINE, (900, 110 + step * 10), 10.0);
    let sawtooth = filling().wait(60.0).pause(FULL, (900, 100), 100.0).times(50, again);
    assert_eq!(report(sawtooth).findings, []);
}

#[test]
fn a_heap_that_fills_at_one_go_shows_no_trend() {
    let full = |log: Log, step| log.pause(FULL, (1000, 700 + step * 100), 30.0);
    assert_eq!(growth(Log::of("Serial").times(4, full)), None);
}

#[test]
fn growth_in_the_first_minutes_is_a_note_while_the_heap_has_room() {
    let rising = |log: Log, by: u32| {
        log.times(6, |log, step| log.wait(30.0).pause(FULL, (900, 50 + step * by), 50.0))
    };
    assert_eq!(growth(rising(Log::of("Serial"), 50)), Some(Note));
    assert_eq!(growth(rising(Log::of("Serial"), 150)), Some(Critical));
    assert_eq!(growth(rising(Log::of("Serial").wait(3600.0), 50)), Some(Warning));
}

#[test]
fn a_level_live_set_near_the_limit_is_a_heap_too_small_with_the_size_that_would_do() {
    let report = report(serial((0..30).map(|step| (300 + step * 150).min(900))));
    assert_eq!(problems(&report), ["tight-heap"]);
    assert!(report.verdict.headline.ends_with("and did not grow"));
    assert!(report.verdict.summary.contains("A heap of 2.5 GiB would do: about 2.5 times"));
    assert!(commands(&report.findings[0]).contains("-Xmx2560m"));
}

#[test]
fn a_heap_that_is_full_only_at_peaks_is_too_small_for_them() {
    let peaks = |peak| serial([200, 500, peak, peak, 400, 150].into_iter().cycle().take(24));
    let tight = report(peaks(900));
    assert_eq!(problems(&tight), ["tight-heap"]);
    assert!(tight.verdict.headline.starts_with("Heap too small for the peaks"));
    assert_eq!(report(peaks(700)).verdict.status, Status::Healthy);
}

/// Metaspace in MiB at each Full GC, `apart` seconds from each other.
fn classes(used: impl IntoIterator<Item = u32>, apart: f64, flags: &str) -> Report {
    let log = Log::of("Serial").raw(&format!("Picked up JAVA_TOOL_OPTIONS: -Xmx1g {flags}"));
    report(used.into_iter().fold(log, |log, used| {
        let used = used * 1024;
        (log.routine(5, apart / 5.0).detail("gc,start", &format!("Pause {FULL}")))
            .detail("gc,metaspace", &format!("Metaspace: {used}K({used}K)->{used}K({used}K)"))
            .pause(FULL, (400, 100), 10.0)
    }))
}

#[test]
fn metaspace_leaks_when_it_nears_its_limit_or_goes_on_rising_after_startup() {
    let rising = || (1..=8).map(|step| step * 10);
    let near = classes(rising(), 10.0, "-XX:MaxMetaspaceSize=96m");
    assert_eq!(
        near.verdict.headline,
        "Likely class loader leak: metaspace grew from 10 to 80 MiB in 70.4 s, and reaches its \
         limit of 96 MiB in about 16 s"
    );
    assert_eq!(problems(&classes(rising(), 3600.0, "")), ["metaspace-pressure"]);
    assert_eq!(classes(rising(), 10.0, "-XX:MaxMetaspaceSize=512m").findings, []);
    let level = rising().chain([80; 8]);
    assert_eq!(classes(level, 3600.0, "-XX:MaxMetaspaceSize=96m").findings, []);
}

#[test]
fn generational_shenandoah_has_a_live_set_after_its_old_marking() {
    let log = Log::of("Shenandoah").times(6, |log, step| {
        let cleanup =
            |kind, after| format!("Concurrent cleanup ({kind}) 900M->{after}M(1024M) 0.010ms");
        (log.wait(600.0).detail("gc", "Pause Final Mark (Young) 0.100ms"))
            .detail("gc", &cleanup("Young", 800))
            .detail("gc", "Pause Final Mark (Old) 0.100ms")
            .end(&cleanup("Old", 800))
            .wait(1.0)
            .detail("gc", "Pause Final Mark (Young) 0.100ms")
            .end(&cleanup("Young", 100 + step * 50))
            .end("Coalescing and filling (Old) 4.000ms")
    });
    let report = report(log);
    assert_eq!(report.jvms[0].metrics.live_set.unwrap().peak.mib(), 350.0);
    assert_eq!(
        Vec::from_iter(report.findings.iter().map(|it| it.id.as_str())),
        ["live-set-growth"]
    );
}

#[test]
fn a_heap_that_fills_and_then_works_on_at_that_level_is_too_small_and_no_leak() {
    let loaded = thrash(serial((1..=9).map(|step| step * 100)).pause(FULL, (1012, 1000), 99.0), 2);
    let working = |log: Log, _| log.wait(300.0).pause(FULL, (1024, 900), 500.0);
    let report = report(loaded.times(100, working).pause(FULL, (930, 920), 99.0).pause(
        FULL,
        (930, 920),
        99.0,
    ));
    assert_eq!(problems(&report)[..2], ["tight-heap", "heap-exhaustion"]);
}

#[test]
fn a_concurrent_collector_that_ran_out_is_given_twice_the_heap() {
    for (collector, advised) in [("Serial", "-Xmx1536m"), ("The Z Garbage Collector", "-Xmx2g")] {
        let log = Log::of(collector).raw("Picked up JAVA_TOOL_OPTIONS: -Xmx1g");
        let report = report(log.raw("java.lang.OutOfMemoryError: Java heap space"));
        let commands = commands(&report.findings[0]);
        assert!(commands.contains(advised), "{commands}");
    }
}
