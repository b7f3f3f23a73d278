use pausetrail_model::{Bytes, Collector, Marks, Nanos, PauseKind, Run, SignalKind, StallKind};

use crate::testing::{pause_micros, run};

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
fn other_monitors_only_notice_that_they_overslept() {
    let ignite =
        run("[WARN ][jvm-pause-detector-worker] Possible too long JVM pause: 1234 milliseconds.");
    assert_eq!(stalls(&ignite), [(1234, None)]);
    let neo4j =
        run("WARN Detected VM stop-the-world pause: {pauseTime=310, gcTime=290, gcCount=1}");
    assert_eq!(stalls(&neo4j), [(310, Some(290))]);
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
fn trino_reports_its_full_gcs() {
    let run = run("INFO JmxGcMonitor Major GC: application 5310ms, stopped 12340ms: 59GB -> 58GB");
    assert_eq!(pause_micros(&run), [12_340_000]);
    assert_eq!(run.pauses[0].heap.map(|heap| heap.after()), Some(Bytes::from_gib(58)));
}

#[test]
fn reports_on_one_line_keep_their_own_times() {
    let report =
        |second| format!("2026-03-11 09:14:{second},000 GCInspector - ParNew GC in 250ms. ");
    let run = run([10, 20, 30].map(report).concat());
    assert_eq!(pause_micros(&run), [250_000; 3]);
    assert_eq!(run.pauses[2].start - run.pauses[0].start, Nanos::from_secs(20));
}
