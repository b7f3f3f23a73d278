use std::io::Cursor;

use pausetrail_analyze::{analyze, compare, with_comparison};
use pausetrail_read::Reader;
use pausetrail_report::{Caveat, Change, Comparison, Measure, Question, Report, Status};

use crate::{report, report_between, young};

fn change(comparison: &Comparison, measure: Measure) -> Change {
    comparison.rows.iter().find(|row| row.measure == measure).unwrap().change
}

#[test]
fn two_windows_of_different_lengths_are_normalised_by_time() {
    let log = young(100..500, |id| if id < 200 { 80.0 } else { 8.0 });
    let comparison =
        compare(&report_between(&log, 100.0, 199.5), &report_between(&log, 200.0, 500.0));
    assert_eq!(change(&comparison, Measure::PausesPerHour), Change::Similar);
    assert_eq!(change(&comparison, Measure::P99Pause), Change::Better);
    assert_eq!(change(&comparison, Measure::MaxTimeToSafepoint), Change::Unknown);
    assert_eq!(comparison.caveats, []);
}

#[test]
fn a_short_run_after_a_restart_proves_little() {
    let comparison = compare(&report(&young(900..999, |_| 80.0)), &report(&young(1..6, |_| 8.0)));
    assert_eq!(comparison.caveats, [Caveat::TooShort, Caveat::OnlyRestarted]);
}

#[test]
fn another_load_and_another_heap_are_pointed_out() {
    let log = |heap, used| {
        let header = format!("[0.005s][info][gc,init] Heap Max Capacity: {heap}\n");
        header + &young(1..99, |_| 8.0).replace("150M", used)
    };
    let comparison = compare(&report(&log("512M", "150M")), &report(&log("1G", "450M")));
    assert_eq!(comparison.caveats, [Caveat::LoadDiffers]);
    let flag = &comparison.flags[0];
    assert_eq!((flag.name.as_str(), flag.after.as_deref()), ("MaxHeapSize", Some("1 GiB")));
}

#[test]
fn more_collections_are_no_worse_where_more_is_allocated() {
    let hurried = (0..400).map(|id| {
        let at = 100.0 + f64::from(id) / 4.0;
        format!("[{at:.3}s][info][gc] GC({id}) Pause Young (Allocation Failure) 150M->50M(512M) 8.000ms\n")
    });
    let (before, hurried) = (report(&young(100..200, |_| 8.0)), hurried.collect::<String>());
    let pauses = |after: &str| change(&compare(&before, &report(after)), Measure::PausesPerHour);
    assert_eq!(pauses(&hurried), Change::Different);
    assert_eq!(pauses(&hurried.replace("150M", "75M")), Change::Worse);
}

/// A Full GC or a young pause every minute, which leaves `after` MiB of a heap of `heap` MiB.
fn minutes(what: &str, heap: u32, count: u32, after: impl Fn(u32) -> u32) -> Report {
    let line = |id: u32| {
        let (at, after) = (3600 + id * 60, after(id));
        let before = (after + 100).min(heap);
        format!(
            "[{at}.000s][info][gc] GC({id}) Pause {what} (Allocation Failure) {before}M->{after}M({heap}M) 9.000ms\n"
        )
    };
    report(&(0..count).map(line).collect::<String>())
}

fn after_a_leak(after: Report) -> (Report, Comparison) {
    let after = with_comparison(&minutes("Full", 1024, 40, |id| 100 + id * 10), after);
    let comparison = after.comparison.clone().unwrap();
    (after, comparison)
}

#[test]
fn a_larger_heap_does_not_make_a_leak_gone() {
    let (after, comparison) = after_a_leak(minutes("Young", 16_384, 40, |id| 100 + id * 10));
    assert_eq!((after.verdict.status, comparison.after), (Status::Warning, Status::Warning));
    assert!(after.verdict.headline.starts_with("The leak is likely still there"));
    assert!(
        comparison.summary.contains("The growth goes on") && !comparison.summary.contains("Gone")
    );
    assert_eq!(change(&comparison, Measure::HeapGrowth), Change::Similar);
    assert_eq!(change(&comparison, Measure::Headroom), Change::Better);
}

#[test]
fn nor_does_a_full_heap_or_a_short_run() {
    let (_, full) = after_a_leak(minutes("Full", 1024, 40, |_| 1010));
    assert_eq!((full.caveats[0], full.summary.contains("Gone")), (Caveat::StillFull, false));
    let (after, short) = after_a_leak(minutes("Young", 1024, 12, |_| 100));
    assert_eq!(
        (short.caveats[0], short.summary.contains("Gone")),
        (Caveat::LeakNotRuledOut, false)
    );
    assert_eq!(after.verdict.status, Status::Inconclusive);
}

#[test]
fn a_floor_that_stays_level_for_as_long_does() {
    let (after, comparison) = after_a_leak(minutes("Young", 1024, 40, |_| 100));
    assert_eq!(after.verdict.status, Status::Healthy);
    assert!(comparison.summary.contains("Gone: live-set-growth"));
    assert_eq!(change(&comparison, Measure::HeapGrowth), Change::Better);
}

#[test]
fn request_times_are_compared_where_they_are_given() {
    let with_requests = |slowest: u32| {
        let log = young(1..99, |_| 8.0).replacen('[', "[2026-03-11T09:00:01.008+0000][", 1);
        let row =
            |at| format!("2026-03-11T09:00:{at}.500Z,{}\n", if at == 30 { slowest } else { 20 });
        let mut reader = Reader::new();
        reader.read("gc.log", Cursor::new(log));
        let rows: String = (10..50).map(row).collect();
        reader.read("requests.csv", Cursor::new(format!("start,duration_ms\n{rows}")));
        analyze(&reader.finish().unwrap(), &Question::default())
    };
    let comparison = compare(&with_requests(900), &with_requests(3000));
    assert_eq!(change(&comparison, Measure::MedianRequest), Change::Similar);
    assert_eq!(change(&comparison, Measure::SlowestRequest), Change::Worse);
    let without = compare(&report(&young(1..99, |_| 8.0)), &report(&young(1..99, |_| 8.0)));
    assert!(without.rows.iter().all(|row| row.measure != Measure::MedianRequest));
}
