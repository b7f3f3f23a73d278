use pausetrail_model::{Evidence, LossKind, Pause, Run, SourceId};

use super::*;
use crate::intake::Intake;

const LOGS: [&str; 4] = [
    include_str!("../../../../../tests/samples/17-g1-oom-ladder.log"),
    include_str!("../../../../../tests/samples/17-parallel-oom-ladder.log"),
    include_str!("../../../../../tests/samples/11-cms-concurrent-mode-failure.log"),
    include_str!("../../../../../tests/samples/8-g1-oom-ladder.log"),
];

/// Reads the lines in blocks of this many, through windows of a few blocks.
fn read_in_blocks(lines: &[impl AsRef<str>], block: usize) -> Evidence {
    let mut intake = Intake::default();
    intake.add_source("gc.log");
    let mut repair = Repair { window: block * 400, ..Repair::new(SourceId(0)) };
    for lines in lines.chunks(block) {
        let text: String = lines.iter().flat_map(|line| [line.as_ref(), "\n"]).collect();
        repair.take_block(text.as_bytes());
    }
    repair.finish().for_each(|pass| pass.deliver(&mut intake));
    let evidence = intake.finish(&[]).unwrap();
    let counts = evidence.sources[0].lines;
    assert_eq!(counts.understood + counts.foreign + counts.unknown, lines.len() as u64);
    evidence
}

fn read(lines: &[impl AsRef<str>]) -> Evidence {
    read_in_blocks(lines, 100_000)
}

fn lines(log: &str) -> Vec<&str> {
    log.lines().collect()
}

/// All that is known of the pauses, the number of safepoints, and the losses.
fn digest(run: &Run) -> (Vec<Pause>, usize, Vec<LossKind>) {
    let pauses = run.pauses.iter().map(|it| Pause { place: <_>::default(), ..it.clone() });
    (pauses.collect(), run.safepoints.len(), run.losses.iter().map(|it| it.kind).collect())
}

#[track_caller]
fn assert_reads_as(evidence: &Evidence, logs: &[&[&str]]) {
    assert_eq!(evidence.runs.len(), logs.len());
    for (run, log) in evidence.runs.iter().zip(logs) {
        let (ours, clean) = (digest(run), digest(&read(log).runs[0]));
        assert_eq!((ours.0.len(), ours.1, &ours.2), (clean.0.len(), clean.1, &clean.2));
        ours.0.iter().zip(&clean.0).for_each(|(ours, clean)| assert_eq!(ours, clean));
    }
}

fn losses(evidence: &Evidence) -> Vec<Vec<LossKind>> {
    evidence.runs.iter().map(|run| digest(run).2).collect()
}

/// A JDK 8 log with a pause every ten seconds, of a JVM that started this many ms after 09:00.
fn legacy(born: u32, first: u32, is_dated: bool) -> Vec<String> {
    let line = |step: u32| {
        let (uptime, wall) = (first + step * 10_000, born + first + step * 10_000);
        let date = format!(
            "2026-03-11T09:{:02}:{:02}.{:03}+0000: ",
            wall / 60_000,
            wall / 1_000 % 60,
            wall % 1_000
        );
        format!(
            "{}{}.{:03}: [GC (Allocation Failure) 9{step}K->1{step}K(2000K), 0.00{step}{born}1 secs]",
            if is_dated { &date } else { "" },
            uptime / 1_000,
            uptime % 1_000
        )
    };
    (0..30).map(line).collect()
}

fn strs(lines: &[String]) -> Vec<&str> {
    lines.iter().map(String::as_str).collect()
}

fn interleaved<'a>(one: &[&'a str], other: &[&'a str]) -> Vec<&'a str> {
    let both = (0..one.len().max(other.len())).flat_map(|at| [one.get(at), other.get(at)]);
    both.flatten().copied().collect()
}

#[test]
fn reversed_lines_are_put_right_however_many_windows_they_fill() {
    for log in LOGS.map(lines) {
        let reversed: Vec<_> = log.iter().rev().collect();
        assert_reads_as(&read(&reversed), &[&log]);
        assert_reads_as(&read_in_blocks(&reversed, 200), &[&log]);
    }
}

#[test]
fn damage_is_found_wherever_it_begins() {
    let log = lines(LOGS[1]);
    let noise = vec!["09:14:09.123 INFO main started a bean"; 1_000];
    let late: Vec<&str> = noise.iter().chain(log.iter().rev()).copied().collect();
    assert_reads_as(&read_in_blocks(&late, 200), &[&log]);
}

#[test]
fn lines_that_come_twice_count_once() {
    for log in LOGS.map(lines) {
        let twice = interleaved(&log, &log);
        assert_reads_as(&read(&twice), &[&log]);
        assert_reads_as(&read(&twice.iter().rev().collect::<Vec<_>>()), &[&log]);
    }
}

#[test]
fn copies_may_lag_behind() {
    let log = lines(LOGS[0]);
    let lagging: Vec<&str> = log.chunks(25).flat_map(|batch| batch.repeat(2)).collect();
    assert_reads_as(&read(&lagging), &[&log]);
}

#[test]
fn sorted_lines_are_put_right_if_each_has_a_time() {
    let log = legacy(0, 500, false);
    let mut sorted = log.clone();
    sorted.sort();
    assert_reads_as(&read(&sorted), &[&strs(&log)]);
}

#[test]
fn jvms_in_one_stream_are_told_apart_by_when_they_started() {
    let (one, other) = (lines(LOGS[0]), lines(LOGS[1]));
    let mut evidence = read(&interleaved(&one, &other));
    evidence.runs.sort_by_key(|run| run.jvm.collector);
    assert_reads_as(&evidence, &[&one, &other]);

    let (one, other) = (legacy(0, 500, true), legacy(200, 4_000, true));
    let evidence = read(&interleaved(&strs(&one), &strs(&other)));
    assert_reads_as(&evidence, &[&strs(&one), &strs(&other)]);
    let names: Vec<_> = evidence.runs.iter().map(|run| (&*run.label, run.restart)).collect();
    assert_eq!(names, [("gc.log (JVM 1)", 0), ("gc.log (JVM 2)", 0)]);
}

#[test]
fn jvms_with_nothing_but_uptimes_are_said_to_be_mixed() {
    let (one, other) = (legacy(0, 500, false), legacy(200, 64_000, false));
    let evidence = read(&interleaved(&strs(&one), &strs(&other)));
    assert_eq!(losses(&evidence), [[LossKind::MixedJvms]]);
}

#[test]
fn lines_that_cannot_be_put_in_order_are_one_run_that_says_so() {
    let log = legacy(0, 500, false);
    let shuffled: Vec<_> = (0..log.len()).map(|at| &log[at * 13 % log.len()]).collect();
    let evidence = read(&shuffled);
    assert_eq!(
        (evidence.runs[0].pauses.len(), losses(&evidence)),
        (30, vec![vec![LossKind::OutOfOrder]])
    );
}

#[test]
fn restarts_are_left_alone() {
    let life = legacy(0, 500, false);
    let lives: Vec<String> = (1..5).flat_map(|born| legacy(born, 500 + born, false)).collect();
    let pauses: Vec<_> = read(&lives).runs.iter().map(|run| run.pauses.len()).collect();
    assert_eq!(pauses, [life.len(); 4]);
}

#[test]
fn sorting_may_part_a_pause_from_the_lines_of_its_own_millisecond() {
    let log = lines(include_str!(
        "../../../../../tests/samples/incidents/17-parallel-promotion-failed.log"
    ));
    let mut sorted = log.clone();
    sorted.sort_unstable();
    let figures = |lines: &[&str]| -> Vec<_> {
        read(lines).runs[0].pauses.iter().map(|it| (it.marks, it.old(), it.cpu())).collect()
    };
    assert_eq!(figures(&sorted), figures(&log));
}

#[test]
fn sorting_tears_the_records_of_jdk_8_for_good() {
    let mut sorted =
        lines(include_str!("../../../../../tests/samples/incidents/8-g1-evacuation-failure.log"));
    sorted.sort_unstable();
    assert!(losses(&read(&sorted)).iter().all(|losses| losses.contains(&LossKind::OutOfOrder)));
}
