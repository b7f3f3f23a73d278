use pausetrail_model::{Bytes, Collector, Marks, Nanos, PauseKind, Run, SignalKind, StallKind};

use super::patterns::{PATTERNS, SAMPLES};
use crate::cursor::Cursor;
use crate::testing::{pause_micros, read, refusal, run};

/// All that a run holds, in the words of the samples.
fn digest(run: &Run) -> String {
    let (ms, mib) = (|time: Nanos| time.0 / 1_000_000, |size: Bytes| size.0 >> 20);
    let stalls = stalls(run).into_iter().map(|(length, gc_time)| match gc_time {
        Some(gc_time) => format!("stall of {length} ms, {gc_time} ms in GC"),
        None => format!("stall of {length} ms"),
    });
    let pauses = run.pauses.iter().map(|pause| {
        let heap =
            pause.heap.map(|it| format!(", {} to {} MiB", mib(it.before()), mib(it.after())));
        format!("{} of {} ms{}", pause.kind.label(), ms(pause.duration), heap.unwrap_or_default())
    });
    let signals = run.signals.iter().map(|signal| match signal.kind {
        SignalKind::ReportedOverhead { collecting, window } => {
            format!("{} of {} ms in GC", ms(collecting), ms(window))
        }
        SignalKind::ReportedHeap { used, max } => {
            format!("{} of {} MiB in use", mib(used), mib(max.unwrap()))
        }
        ref other => panic!("{other:?}"),
    });
    stalls.chain(pauses).chain(signals).collect::<Vec<_>>().join("; ")
}

#[test]
fn each_pattern_reads_its_sample_and_no_other() {
    for (own, (sample, expected)) in SAMPLES.iter().enumerate() {
        let reads = |pattern: &super::Pattern| {
            let at = pattern.locate(sample.as_bytes());
            at.is_some_and(|at| pattern.read(&mut Cursor::new(&sample.as_bytes()[at..])).is_some())
        };
        let readers: Vec<_> = (0..PATTERNS.len()).filter(|&at| reads(&PATTERNS[at])).collect();
        assert_eq!(readers, [own], "{sample}");
        for prefix in ["", "2026-03-11 09:14:01,100 WARN [main] Monitor.java:28 - "] {
            assert_eq!(digest(&run(format!("{prefix}{sample}"))), *expected);
        }
    }
}

#[test]
fn a_mark_before_three_digits_separates_thousands() {
    for (time, size) in
        [("31,652 ms", "6,291,456"), ("31.652ms", "6.291.456"), ("31 652 ms", "6 291 456")]
    {
        let line = format!("G1 Old Generation GC in {time}. G1 Old Gen: {size} -> {size}");
        assert_eq!(digest(&run(line)), "Full of 31652 ms, 6 to 6 MiB");
    }
    assert_eq!(digest(&run("JVM paused for 2,49s")), "stall of 2490 ms");
    assert_eq!(digest(&run("JVM paused for 745.3ms")), "stall of 745 ms");
}

#[test]
fn prose_about_pauses_is_no_report() {
    for text in [
        "The old GC in 200ms is fine",
        "We slept on it",
        "What does Possible too long JVM pause mean?",
    ] {
        assert!(read(text).is_err(), "{text}");
    }
}

#[test]
fn a_pause_whose_collector_was_left_out_is_reported_and_not_counted() {
    for text in
        ["GC in 61,500 ms", "so ... GC in 61,500 ms", "WARN - GC in 61500ms. G1 Old Gen: 9 -> 8"]
    {
        let message = refusal(text);
        assert!(message.contains("61.5 s on line 1 does not name its collector"), "{message}");
    }
    let (named, cut) =
        ("G1 Old Generation GC in 2,000 ms.", "… GC in 61,500 ms. G1 Old Gen: 9 -> 8");
    for text in [format!("{named} | {cut}"), format!("{cut} | {named}")] {
        let evidence = read(text).unwrap();
        assert_eq!(digest(&evidence.runs[0]), "Full of 2000 ms");
        assert!(evidence.problems[0].message.contains("does not name its collector"));
    }
}

#[test]
fn spark_gives_the_pools_on_the_lines_that_follow() {
    let run = run("\
[08:00:19 INFO]: [⚡] Old Gen GC lasting 2714 ms. (cause = System.gc())
[08:00:19 INFO]:   1 GB freed from G1 Eden Space
[08:00:19 INFO]:     1 GB → 0 bytes (100%)
[08:00:19 INFO]:   1.5 GB freed from G1 Old Gen
[08:00:19 INFO]:     5.5 GB → 4 GB (27%)
[08:00:20 INFO]: Alex joined the game");
    assert_eq!(digest(&run), "Full of 2714 ms, 6656 to 4096 MiB");
    assert_eq!(run.pauses[0].cause, Some(pausetrail_model::Cause::SystemGc));
    assert_eq!(run.jvm.collector, Some(Collector::G1));
}

fn health(member: u8, time: &str, majors: u32) -> String {
    format!(
        "2026-03-11 {time},000 INFO [192.0.2.{member}]:5701 [cart] [5.3.6] processors=8, \
         heap.memory.used=7.5G, heap.memory.max=8.0G, minor.gc.count=20, minor.gc.time=611ms, \
         major.gc.count={majors}, major.gc.time={majors}000ms\n"
    )
}

#[test]
fn hazelcast_gives_totals_of_which_only_recent_changes_count() {
    let text =
        [("09:00:00", 40), ("09:00:30", 42), ("11:00:00", 90)].map(|(at, n)| health(1, at, n));
    let run = run(text.concat());
    assert_eq!(pause_micros(&run), [1_000_000; 2]);
    assert!(digest(&run).contains("2000 of 30000 ms in GC; 7680 of 8192 MiB in use"));
}

#[test]
fn the_members_of_a_cluster_are_not_subtracted_from_each_other() {
    let lines = [(1, "09:00:00", 1), (2, "09:00:01", 50), (1, "09:00:30", 1), (2, "09:00:31", 50)];
    let runs = read(lines.map(|(member, at, n)| health(member, at, n)).concat()).unwrap().runs;
    assert_eq!(runs.iter().map(|run| run.pauses.len()).collect::<Vec<_>>(), [0, 0]);
}

fn stalls(run: &Run) -> Vec<(i64, Option<i64>)> {
    let millis = |time: Nanos| time.0 / 1_000_000;
    let stalls = run.stalls.iter().map(|stall| match stall.kind {
        StallKind::Process { gc_time } => (millis(stall.duration), gc_time.map(millis)),
        other => panic!("{other:?}"),
    });
    stalls.collect()
}

#[test]
fn elasticsearch_repeats_a_collection_as_overhead() {
    let run = run("\
[2026-03-11T09:14:08,536][WARN ][o.e.m.j.JvmGcMonitorService] [data-2] [gc][old][88121][31] duration [6.4s], collections [2]/[6.7s], total [6.4s]/[14.2m], memory [7.5gb]->[7gb]/[8gb], all_pools {[young] [96mb]->[0b]/[0b]}{[old] [7gb]->[7gb]/[8gb]}
[2026-03-11T09:14:08,536][WARN ][o.e.m.j.JvmGcMonitorService] [data-2] [gc][88121] overhead, spent [6.4s] collecting in the last [6.7s]");
    assert_eq!(pause_micros(&run), [3_200_000, 3_200_000]);
    let last = &run.pauses[1];
    assert_eq!((last.kind, last.marks), (PauseKind::Full, Marks::SECOND_HAND));
    assert_eq!(last.heap.map(|heap| heap.after()), Some(Bytes::from_gib(7)));
    let (collecting, window) = (Nanos::from_millis(6_400), Nanos::from_millis(6_700));
    assert_eq!(run.signals[0].kind, SignalKind::ReportedOverhead { collecting, window });
}

#[test]
fn hadoop_says_how_much_of_a_stall_was_gc() {
    let report = |minute, millis| {
        format!(
            "2026-03-11 09:{minute}:50,417 WARN util.JvmPauseMonitor: Detected pause in JVM or host \
             machine (eg GC): pause of approximately {millis}ms\n"
        )
    };
    let run = run(format!(
        "{}No GCs detected\n{}GC pool 'ParNew' had collection(s): count=1 time=23ms
GC pool 'ConcurrentMarkSweep' had collection(s): count=1 time=5000ms\n{}",
        report(14, 3273),
        report(15, 5100),
        report(16, 1200)
    ));
    assert_eq!(stalls(&run), [(3273, Some(0)), (5100, Some(5023)), (1200, None)]);
    assert_eq!(
        (pause_micros(&run), run.jvm.collector),
        (vec![23_000, 5_000_000], Some(Collector::Cms))
    );
}

#[test]
fn cassandra_reports_an_ordinary_cms_cycle_under_the_name_of_a_full_gc() {
    let run = run("\
INFO  [Service Thread] 2026-03-11 09:14:01,100 GCInspector.java:284 - ConcurrentMarkSweep GC in 231ms.  CMS Old Gen: 4194304 -> 1048576;
INFO  [Service Thread] 2026-03-11 09:15:01,100 GCInspector.java:284 - GC for ConcurrentMarkSweep: 9000 ms for 1 collections, 9 used; max is 10");
    let kinds: Vec<_> = run.pauses.iter().map(|pause| pause.kind).collect();
    assert_eq!(kinds, [PauseKind::Remark, PauseKind::Full]);
    assert_eq!(run.pauses[0].old().map(|old| old.freed()), Some(Bytes::from_mib(3)));
}

#[test]
fn a_stall_is_read_in_the_unit_that_it_is_given_in() {
    for length in ["2490ms", "2490000000ns.", "2.49s"] {
        let report =
            format!("Detected pause in JVM or host machine (eg GC): approximately {length}");
        assert_eq!(stalls(&run(report)), [(2_490, None)]);
    }
}

#[test]
fn a_stall_that_two_threads_noticed_counts_once() {
    let run = run("\
2026-03-11 09:14:40,001 WARN util.Sleeper: We slept 33000ms instead of 3000ms, this is likely
2026-03-11 09:14:40,002 WARN Detected pause in JVM or host machine (eg GC): pause of approximately 30000ms
No GCs detected");
    assert_eq!(stalls(&run), [(30_000, Some(0))]);
}

#[test]
fn reports_on_one_line_keep_their_own_times() {
    let report =
        |second| format!("2026-03-11 09:14:{second},000 GCInspector - ParNew GC in 250ms. ");
    let run = run([10, 20, 30].map(report).concat());
    assert_eq!(pause_micros(&run), [250_000; 3]);
    assert_eq!(run.pauses[2].start - run.pauses[0].start, Nanos::from_secs(20));
}

#[test]
fn a_report_of_two_lines_stays_whole_behind_a_containers_name() {
    let run = run("\
app-1  | 2026-03-11 09:14:50,417 WARN Detected pause in JVM or host machine: approximately 3100ms
app-1  | GC pool 'ParNew' had collection(s): count=1 time=3000ms");
    assert_eq!(stalls(&run), [(3100, Some(3000))]);
}

#[test]
fn an_abridged_pause_is_noticed_after_much_other_output() {
    let other = "INFO order 17 was paid\n".repeat(3_000);
    let refusal = crate::testing::refusal(format!("{other}GC in 104,285 ms\n{other}"));
    assert!(refusal.contains("line 3001 does not name its collector"), "{refusal}");
}
