//! The right files go to the right JVM.

use std::io::Cursor;

use pausetrail_model::{LossKind, Nanos, Run};
use pausetrail_read::Reader;

/// Pauses of JDK 8, one each second, of a JVM that started `born` milliseconds after 09:00.
fn pauses(born: u32, seconds: std::ops::Range<u32>) -> String {
    let line = |second: u32| {
        let wall = born + second * 1_000;
        format!(
            "2026-03-11T09:{:02}:{:02}.{:03}+0000: {second}.000: [GC (Allocation Failure) 9K->1K(20K), \
             0.00{second}{born}1 secs]\n",
            wall / 60_000,
            wall / 1_000 % 60,
            wall % 1_000
        )
    };
    seconds.map(line).collect()
}

fn runs(files: &[(&str, String)]) -> Vec<Run> {
    let mut reader = Reader::new();
    files.iter().for_each(|(name, text)| reader.read(name, Cursor::new(text)));
    reader.finish().unwrap().runs
}

/// The label of each run, with its number of pauses and of losses.
fn outline(files: &[(&str, String)]) -> Vec<(String, usize, usize)> {
    runs(files)
        .iter()
        .map(|run| (run.label.to_string(), run.pauses.len(), run.losses.len()))
        .collect()
}

#[test]
fn pods_that_started_together_keep_their_own_files() {
    let files = [
        ("a/gc.log.0", pauses(0, 1..10)),
        ("a/gc.log.1", pauses(0, 10..30)),
        ("b/gc.log.3", pauses(20, 10..20)),
        ("b/gc.log.4", pauses(20, 20..25)),
    ];
    assert_eq!(outline(&files), [("a/gc.log".into(), 29, 0), ("b/gc.log".into(), 15, 0)]);
}

#[test]
fn files_of_one_jvm_may_be_dealt_into_two_folders() {
    let files = [
        ("a/gc.log.0", pauses(0, 1..10)),
        ("b/gc.log.1", pauses(0, 10..20)),
        ("a/gc.log.2", pauses(0, 20..30)),
        ("b/gc.log.3", pauses(0, 30..40)),
    ];
    assert_eq!(outline(&files), [("a/gc.log".into(), 39, 0)]);
}

#[test]
fn files_that_follow_each_other_are_two_jvms_if_they_started_apart() {
    let files = [("a/gc.log", pauses(0, 1..10)), ("b/gc.log", pauses(1_500, 10..20))];
    assert_eq!(runs(&files).len(), 2);
}

#[test]
fn a_step_of_the_wall_clock_is_no_restart() {
    for (before, after) in [(9_000, 0), (0, 9_000)] {
        let files = [("gc.log.0", pauses(before, 1..30)), ("gc.log.1", pauses(after, 30..60))];
        assert_eq!(outline(&files), [("gc.log".into(), 59, 0)]);
    }
    let restarted = [("gc.log.0", pauses(0, 1..30)), ("gc.log.1", pauses(40_000, 30..60))];
    assert_eq!(runs(&restarted).len(), 2);
}

#[test]
fn without_ids_a_missing_file_shows_in_the_numbers_of_the_others() {
    let runs = runs(&[("gc.log.0", pauses(0, 1..10)), ("gc.log.2", pauses(0, 15..25))]);
    let kinds: Vec<_> = runs[0].losses.iter().map(|loss| loss.kind).collect();
    assert_eq!(kinds, [LossKind::MissingFile { collections: None }]);
}

#[test]
fn an_error_goes_to_the_jvm_in_its_folder() {
    let runs = runs(&[
        ("a/gc.log", pauses(0, 1..10)),
        ("b/gc.log", pauses(500, 1..10)),
        ("b/stderr.txt", "java.lang.OutOfMemoryError: Java heap space\n".into()),
    ]);
    assert_eq!(runs.iter().map(|run| run.ooms.len()).collect::<Vec<_>>(), [0, 1]);
}

#[test]
fn an_undated_stop_holds_the_collection_above_it_and_the_others_are_spread() {
    let stop =
        |secs| format!("Total time for which application threads were stopped: {secs} seconds\n");
    let pause = |at| format!("{at}.000: [Full GC 9K->1K(20K), 2.0000000 secs]\n");
    let text = [pause(10), stop("2.001"), stop("0.001"), stop("0.001"), pause(42), stop("2.001")];
    let runs = runs(&[("gc.log", text.concat())]);
    let starts: Vec<_> =
        runs[0].safepoints.iter().map(|it| Nanos(it.start.0).secs().round()).collect();
    assert_eq!(starts, [10.0, 22.0, 32.0, 42.0]);
}
