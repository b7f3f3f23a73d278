//! Snapshots find their JVM, and a run knows what it lacks.

use std::io::Cursor;

use pausetrail_model::{Bytes, ClassHistogram, Jvm, LossKind, Moment, Run, WallTime};
use pausetrail_read::Reader;

fn pause(id: u32) -> String {
    format!(
        "[2026-03-11T09:00:{id:02}.000+0000][{id}.000s][info][gc] GC({id}) Pause Young (Normal) \
         (G1 Evacuation Pause) 9M->2M(20M) 1.{id}ms\n"
    )
}

fn reader(files: &[&[u32]]) -> Reader {
    let mut reader = Reader::new();
    for (number, ids) in files.iter().enumerate() {
        let text: String = ids.iter().copied().map(pause).collect();
        reader.read(&format!("gc.log.{number}"), Cursor::new(text));
    }
    reader
}

/// Adds a snapshot that was taken this many seconds after 09:00, and holds that many bytes.
fn add(reader: &mut Reader, second: u32) {
    let taken = WallTime::from(1_773_219_600.0 + f64::from(second));
    let content = ClassHistogram { classes: Vec::new(), total_size: Some(Bytes(second.into())) };
    reader.add_snapshot("dump", Bytes(1), Some(taken), Jvm::default(), content.into());
}

fn only_run(reader: Reader) -> Run {
    let [run] = reader.finish().unwrap().runs.try_into().unwrap();
    run
}

#[test]
fn snapshots_are_placed_on_the_axis_of_the_log_oldest_first() {
    let mut reader = reader(&[&[1, 2, 3]]);
    add(&mut reader, 40);
    add(&mut reader, 2);
    let times: Vec<_> = only_run(reader).snapshots.iter().map(|it| it.at).collect();
    assert_eq!(times, [2.0, 40.0].map(|secs| Some(Moment::from_secs_f64(secs))));
}

#[test]
fn snapshots_alone_are_one_jvm() {
    let mut reader = Reader::new();
    add(&mut reader, 40);
    add(&mut reader, 2);
    let run = only_run(reader);
    let sizes = run.snapshots_of::<ClassHistogram>().map(|it| it.content.total_size);
    assert_eq!(sizes.collect::<Vec<_>>(), [Some(Bytes(2)), Some(Bytes(40))]);
}

#[test]
fn ids_that_are_passed_over_are_losses() {
    let run = only_run(reader(&[&[1, 2, 5, 6], &[10, 11]]));
    let kinds: Vec<_> = run.losses.iter().map(|loss| loss.kind).collect();
    let missing = LossKind::MissingFile { collections: Some(3) };
    assert_eq!(kinds, [LossKind::SkippedIds { first: 3, count: 2 }, missing]);
}

#[test]
fn a_date_above_a_snapshot_says_when_it_was_taken() {
    let mut reader = reader(&[&[1, 2, 3]]);
    let text =
        "2026-03-11T10:00:07,5+01:00\n411:\n num #instances #bytes class name\n 1: 9 990 [B\n";
    reader.read("histogram", Cursor::new(text));
    let run = only_run(reader);
    assert_eq!((run.snapshots[0].at, run.jvm.pid), (Some(Moment::from_secs_f64(7.5)), Some(411)));
}

#[test]
fn snapshots_with_different_fingerprints_are_of_different_jvms() {
    let mut reader = Reader::new();
    for fingerprint in [1, 2, 1] {
        let jvm = Jvm { fingerprint: Some(fingerprint), ..Jvm::default() };
        reader.add_snapshot("dump", Bytes(1), None, jvm, ClassHistogram::default().into());
    }
    let counts: Vec<_> =
        reader.finish().unwrap().runs.iter().map(|it| it.snapshots.len()).collect();
    assert_eq!(counts, [2, 1]);
}
