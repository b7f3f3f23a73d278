use pausetrail_analyze::compare;
use pausetrail_report::{Caveat, Change, Comparison, Measure};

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
