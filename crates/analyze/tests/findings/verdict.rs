use pausetrail_analyze::narrate;
use pausetrail_report::{FindingId, Purpose, Severity, Status};

use crate::log::*;

const HUMONGOUS: &str = "Young (Normal) (G1 Humongous Allocation)";

fn exhausted(log: Log) -> Log {
    log.wait(1.0).pause(HUMONGOUS, (1010, 1010), 5.0).pause(COMPACTION, (1010, 1005), 400.0).pause(
        COMPACTION,
        (1005, 1005),
        400.0,
    )
}

#[test]
fn an_incident_is_one_story_from_cause_to_outcome() {
    let report = report(exhausted(Log::g1().routine(5, 60.0)).raw(HEAP_ERROR));
    assert_eq!(problems(&report), ["humongous-pressure", "heap-exhaustion", "oom-heap"]);
    assert_eq!(report.verdict.status, Status::Critical);
    assert_eq!(
        report.verdict.headline,
        "Large objects: humongous allocations started a collection"
    );
    assert!(report.verdict.summary.contains(
        "2 Full GCs left the heap 98% full, and the JVM threw OutOfMemoryError (Java heap space)."
    ));
    let causes: Vec<_> = report.findings.iter().map(|finding| finding.explained_by).collect();
    let cause = Some(FindingId::HumongousPressure);
    assert_eq!(causes[..3], [None, cause, cause]);
    let purposes: Vec<_> = report.verdict.next_steps.iter().map(|step| step.purpose).collect();
    assert_eq!(purposes, [Purpose::Now, Purpose::Confirm, Purpose::Fix]);
}

#[test]
fn ten_bad_minutes_in_a_healthy_week_are_found_and_dated() {
    let half_week = |log: Log| log.routine(5_040, 60.0);
    let incident =
        |log: Log| log.times(1_000, |log, _| log.wait(0.3).pause(YOUNG, (400, 100), 300.0));
    let report = report(half_week(incident(half_week(Log::g1()))));
    assert_eq!(problems(&report), ["gc-overhead"]);
    let span = report.findings[0].span.unwrap();
    assert!((302_380.0..302_460.0).contains(&span.from.secs()), "{span:?}");
    assert!((600.0..730.0).contains(&span.length().secs()), "{span:?}");
    assert!(report.verdict.summary.contains("this was from uptime"), "{}", report.verdict.summary);
}

#[test]
fn severity_follows_the_harm() {
    let severity = |count, interval, millis| {
        let call =
            |log: Log, _| log.routine(10, interval).pause("Full (System.gc())", (300, 100), millis);
        find(&report(Log::g1().times(count, call)), "explicit-gc").unwrap().severity
    };
    assert_eq!(severity(1, 60_000.0, 200.0), Severity::Note);
    assert_eq!(severity(24, 360.0, 700.0), Severity::Warning);
    assert_eq!(severity(1, 60_000.0, 30_000.0), Severity::Critical);
}

#[test]
fn hourly_calls_suggest_rmi_and_bursts_direct_buffers() {
    let calls = |waits: &[f64]| {
        let call = |log: Log, &wait| log.wait(wait).pause("Full (System.gc())", (200, 100), 100.0);
        find(&report(waits.iter().fold(Log::of("Parallel"), call)), "explicit-gc").unwrap().clone()
    };
    let hourly = calls(&[3600.0; 4]);
    assert!(hourly.seen.contains("RMI") && commands(&hourly).contains("gcInterval"));
    assert!(commands(&hourly).contains("+DisableExplicitGC"));
    assert!(!commands(&hourly).contains("ExplicitGCInvokesConcurrent"));
    let bursts = calls(&[100.0, 1.0, 4.0, 0.5, 9.0]);
    assert!(bursts.seen.contains("direct buffers"));
    assert!(!commands(&bursts).contains("DisableExplicitGC"));
}

#[test]
fn a_slow_safepoint_is_put_down_to_loops_only_where_they_lack_a_poll() {
    let slow = |collector| report(Log::of(collector).wait(9.0).safepoint("Cleanup", 900.0, 1.0));
    let (parallel, g1) = (slow("Parallel"), slow("G1"));
    assert!(g1.verdict.summary.contains("GC tuning will not help"));
    assert!(commands(&parallel.findings[0]).contains("-XX:LoopStripMiningIter=1000"));
    assert!(commands(&g1.findings[0]).starts_with("cat /sys/fs/cgroup/cpu.stat"));
    assert!(!commands(&g1.findings[0]).contains("LoopStripMiningIter"));
}

#[test]
fn a_healthy_verdict_accounts_for_a_tools_full_gc() {
    let report = report(Log::g1().routine(9, 60.0).pause(
        "Full (Heap Inspection Initiated GC)",
        (300, 100),
        20.0,
    ));
    assert_eq!(report.verdict.status, Status::Healthy);
    assert!(report.verdict.summary.starts_with("A class histogram forced a Full GC of 20 ms"));
    assert!(report.jvms[0].headline.starts_with("GC looks healthy"));
}

#[test]
fn an_error_with_heap_to_spare_is_not_put_down_to_live_data() {
    let gave_up = "scan-4: Retried waiting for GCLocker too often allocating 1048578 words";
    let report = report(Log::g1().routine(5, 1.0).line("gc,alloc", gave_up).raw(HEAP_ERROR));
    assert_eq!(problems(&report), ["gc-locker", "oom-heap"]);
    assert!(report.findings[1].seen.contains("The heap had room"));
}

#[test]
fn a_glimpse_is_not_healthy() {
    assert_eq!(report(Log::g1().routine(6, 0.1)).verdict.status, Status::Inconclusive);
}

#[test]
fn healthy_needs_evidence_and_says_where_else_to_look() {
    let little = report(Log::g1().routine(2, 1.0));
    assert_eq!(little.verdict.status, Status::Inconclusive);
    assert!(little.verdict.summary.contains("Add the whole log"));
    let with_stops = |log: Log, _| log.routine(1, 1.0).safepoint("Cleanup", 0.1, 0.1);
    let enough = report(Log::g1().times(20, with_stops));
    assert_eq!(enough.verdict.status, Status::Healthy);
    assert!(enough.verdict.summary.contains("look at locks"));
    assert!(!enough.verdict.headline.contains("not recorded"));
}

#[test]
fn no_share_of_time_is_taken_without_times() {
    let lines = (0..50).map(|id| format!("GC({id}) Pause {YOUNG} 400M->100M(1024M) 450.000ms\n"));
    assert_eq!(problems(&report(lines.collect::<String>())), [""; 0]);
}

#[test]
fn a_fleet_reads_the_same_when_only_the_jvm_in_focus_is_kept() {
    let prefixed = |pod: &str, log: Log| -> String {
        String::from(log).lines().map(|line| format!("[pod/{pod}/app] {line}\n")).collect()
    };
    let healthy = Log::g1().routine(10, 60.0);
    let whole = report(prefixed("a", healthy.clone()) + &prefixed("b", exhausted(healthy)));
    assert!(whole.verdict.summary.contains("1 of 2 JVMs is in trouble"));

    let mut link = whole.clone();
    link.jvms = vec![whole.focused().unwrap().clone()];
    link.findings.retain(|finding| finding.jvm == whole.focus);
    link.findings.iter_mut().for_each(|finding| finding.jvm = 0);
    link.focus = 0;
    link.verdict.summary.clear();
    narrate(&mut link);
    assert_eq!(link.verdict, whole.verdict);
}

#[test]
fn a_note_leads_a_verdict_that_has_too_little_else() {
    let headline = report(Log::g1().wait(9.0).pause(YOUNG, (400, 100), 974.0)).verdict.headline;
    assert_eq!(headline, "Too little to judge: a young pause stopped the JVM for 974 ms");
}

#[test]
fn a_busy_host_is_not_blamed_for_an_exhausted_heap() {
    let starved = |log: Log, _| log.pause(COMPACTION, (1020, 1015), 400.0).cpu(0.1, 0.0, 0.4);
    let report = report(Log::g1().routine(5, 1.0).times(10, starved));
    assert!(report.verdict.headline.starts_with("Heap full: 10 Full GCs left the heap 99.1% full"));
    assert!(!report.verdict.summary.contains("points at the host"), "{}", report.verdict.summary);
}

#[test]
fn a_stall_without_a_collection_is_not_put_down_to_gc() {
    let report = report(
        "2026-03-11 09:14:50,417 INFO  [JvmPauseMonitor] util.JvmPauseMonitor: Detected pause in \
         JVM or host machine (eg GC): pause of approximately 3273ms\nNo GCs detected\n",
    );
    assert!(report.verdict.summary.contains("GC does not explain that"));
}

#[test]
fn counters_date_their_findings() {
    let rows = (0..5).map(|row| {
        let (at, fulls) = (100 + 10 * row, 2 * row);
        format!(
            "{at}.0 0.00 0.00 100.00 99.90 96.00 90.00 50 0.000 {fulls} {fulls}.000 {fulls}.000\n"
        )
    });
    let header = "Timestamp S0 S1 E O M CCS YGC YGCT FGC FGCT GCT\n".to_owned();
    let report = report(header + &rows.collect::<String>());
    let seen = &find(&report, "heap-exhaustion").unwrap().seen;
    assert!(seen.ends_with("from uptime 100.0 s to 140.0 s."), "{seen}");
}

#[test]
fn shenandoah_is_exhausted_where_degenerated_pauses_end_in_an_error() {
    let degenerated = |log: Log, _| log.wait(0.1).pause("Degenerated GC (Mark)", (750, 750), 90.0);
    let log = Log::of("Shenandoah").wait(9.0).times(2, degenerated);
    assert_eq!(problems(&report(log.clone())), ["degenerated-gc"]);
    assert_eq!(
        problems(&report(log.raw(HEAP_ERROR))),
        ["heap-exhaustion", "degenerated-gc", "oom-heap"]
    );
}

#[test]
fn a_log_whose_pauses_are_partly_unread_is_not_called_healthy() {
    let verdict = |read, unread| {
        let cut = |log: Log, _| log.wait(60.0).end("Pause Full (G1 Compaction Pause) 999M->99");
        report(Log::g1().routine(read, 60.0).times(unread, cut)).verdict
    };
    assert_eq!(verdict(200, 0).status, Status::Healthy);
    assert_eq!(verdict(200, 1).status, Status::Inconclusive);
    let partly = verdict(20, 3);
    assert!(partly.summary.contains("2 pauses began with no end"), "{}", partly.summary);
}

#[test]
fn a_busy_host_does_not_hide_a_heap_that_is_too_small() {
    let starved = |millis: f64| {
        let full = |log: Log, _| {
            log.wait(20.0).pause("Full (Allocation Failure)", (1010, 900), millis).cpu(
                0.1,
                0.0,
                millis / 1e3,
            )
        };
        report(Log::of("Serial").times(40, full).wait(1.0).safepoint("ThreadDump", 0.1, 1900.0))
    };
    let loaded = starved(300.0);
    assert_eq!(problems(&loaded), ["tight-heap", "cpu-starvation", "diagnostic-stops"]);
    assert!(loaded.findings.iter().all(|finding| finding.explained_by.is_none()));
    // An outage still leads, and the heap is the next thing told.
    let stalled = starved(30_000.0);
    assert_eq!(problems(&stalled)[0], "cpu-starvation");
    let summary = &stalled.verdict.summary;
    assert!(summary.contains("Separately, live data held 900 MiB"), "{summary}");
}
