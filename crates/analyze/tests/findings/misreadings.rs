//! Common misreadings of GC evidence, which the product must never make.

use pausetrail_model::{Bytes, Nanos};
use pausetrail_report::{ChainEnd, RungStep, Status};

use crate::log::*;

fn ladder() -> Log {
    let log = Log::g1().routine(5, 60.0).pause(YOUNG, (1020, 1020), 5.0);
    log.pause(COMPACTION, (1020, 1020), 400.0).pause(COMPACTION, (1020, 1020), 400.0)
}

#[test]
fn g1s_second_full_gc_is_no_duplicate() {
    let report = report(ladder());
    assert_eq!(report.totals.full_gcs, 2);
    assert_eq!(
        report.jvms[0].chains[0].rungs.last().unwrap().step,
        RungStep::SoftReferenceClearing
    );
    assert!(find(&report, "heap-exhaustion").unwrap().seen.starts_with("2 Full GCs"));
}

#[test]
fn diagnostic_commands_do_not_only_read() {
    let log =
        Log::g1().routine(5, 60.0).pause("Full (Heap Inspection Initiated GC)", (300, 100), 1500.0);
    let report = report(log);
    assert_eq!(problems(&report), ["diagnostic-gc"]);
    assert!(report.findings[0].seen.contains("a Full GC of 1.5 s"));
    assert!(report.verdict.summary.contains("the tool's doing"));
}

#[test]
fn used_memory_need_not_fall() {
    let log = Log::g1().routine(5, 1.0).pause(YOUNG, (100, 100), 5.0).pause(YOUNG, (100, 110), 5.0);
    let report = report(log);
    assert_eq!((report.totals.pauses, report.lines.unknown), (7, 0));
    assert_eq!(report.verdict.status, Status::Healthy);
}

#[test]
fn the_region_size_decides_what_is_humongous() {
    let humongous = "Young (Concurrent Start) (G1 Humongous Allocation)";
    let log = Log::g1().line("gc,init", "Heap Region Size: 1M");
    let report = report(log.times(5, |log, _| log.wait(1.0).pause(humongous, (500, 100), 5.0)));
    assert!(report.findings[0].seen.contains("any object over 512 KiB is humongous"));
    assert!(commands(&report.findings[0]).contains("-XX:G1HeapRegionSize=4m"));
}

#[test]
fn a_full_gc_is_not_blamed_for_slowness_without_an_overlap() {
    let log =
        Log::of("Serial").routine(5, 60.0).pause("Full (Allocation Failure)", (900, 100), 2000.0);
    let report = report(log);
    assert_eq!(problems(&report), ["long-pauses"]);
    assert!(report.findings[0].does_not_prove.contains("overlap on one clock"));
}

#[test]
fn short_pauses_and_no_full_gc_do_not_mean_short_stops() {
    let report = report(Log::g1().routine(20, 1.0).wait(1.0).safepoint("Cleanup", 3000.0, 0.1));
    assert_eq!(
        (report.totals.full_gcs, report.totals.max_pause),
        (0, Some(Nanos::from_millis(10)))
    );
    assert_eq!(problems(&report), ["slow-safepoint"]);
}

#[test]
fn fgc_under_cms_does_not_count_full_gcs() {
    let report = report(
        "Timestamp S0 S1 E O M CCS YGC YGCT FGC FGCT GCT LGCC GCC\n\
         100.0 0.00 9.00 20.00 60.00 96.00 90.00 50 1.000 10 0.100 1.100 CMS Final Remark No GC\n\
         200.0 0.00 9.00 20.00 50.00 96.00 90.00 90 1.400 30 0.300 1.700 CMS Initial Mark No GC\n",
    );
    assert_eq!(problems(&report), [""; 0]);
}

#[test]
fn concurrent_time_stalls_and_safepoints_are_not_pause_time() {
    let report = report(
        "[1.000s][info][gc,start] GC(0) Garbage Collection (Allocation Stall)\n\
         [1.001s][info][gc,phases] GC(0) Pause Mark Start 1.000ms\n\
         [1.001s][info][safepoint] Safepoint \"ZMarkStart\", Time since last: 1000 ns, Reaching safepoint: 1000 ns, At safepoint: 1100000 ns, Total: 1101000 ns\n\
         [2.000s][info][gc,phases] GC(0) Concurrent Mark 999.000ms\n\
         [2.000s][info][gc] Allocation Stall (a) 900.000ms\n\
         [2.000s][info][gc] Allocation Stall (b) 900.000ms\n\
         [2.001s][info][gc] GC(0) Garbage Collection (Allocation Stall) 32M(100%)->16M(50%)\n",
    );
    assert_eq!((report.totals.pauses, report.totals.total_pause), (1, Nanos::from_millis(1)));
    assert_eq!(problems(&report), ["allocation-stall"]);
}

#[test]
fn routine_causes_and_one_tlab_figure_are_no_fault() {
    let totals = "TLAB totals: thrds: 1  refills: 1 max: 1 slow allocs: 45 max 45 waste: 97.0% \
                  gc: 371712B max: 371712B slow: 0B max: 0B";
    let loading =
        |log: Log, _| log.routine(2, 1.0).pause("Full (Metadata GC Threshold)", (200, 50), 150.0);
    let log = Log::of("Serial").times(3, loading).detail("gc,tlab", totals).routine(10, 1.0);
    assert_eq!(report(log).verdict.status, Status::Healthy);
}

#[test]
fn a_sub_phase_is_no_cause_and_capacity_is_not_the_maximum() {
    let report = report(Log::g1().routine(5, 1.0));
    let jvm = &report.jvms[0];
    assert_eq!(
        jvm.causes.iter().map(|row| row.label()).collect::<Vec<_>>(),
        ["G1 Evacuation Pause"]
    );
    assert_eq!((jvm.metrics.peak_capacity, jvm.setup.max_heap), (Some(Bytes::from_gib(1)), None));
}

#[test]
fn evacuation_failure_is_not_promotion_failure_and_gets_flags_of_its_own_jdk() {
    let report = report(
        "10.000: [GC pause (G1 Evacuation Pause) (young) (to-space exhausted) 1000M->990M(1024M), 0.3000000 secs]\n",
    );
    assert_eq!(problems(&report), ["evacuation-failure"]);
    let commands = commands(&report.findings[0]);
    assert!(commands.contains("G1ReservePercent") && !commands.contains("G1UseAdaptiveIHOP"));
    assert!(!report.findings[0].seen.contains("promotion"));
}

#[test]
fn the_ladder_proves_no_oom_and_not_every_oom_needs_more_heap() {
    let ladder = report(ladder());
    assert_eq!(ladder.jvms[0].chains[0].end, ChainEnd::LastStepBeforeOom);
    assert_eq!(problems(&ladder), ["heap-exhaustion"]);
    assert!(ladder.findings[0].seen.contains("No OutOfMemoryError is in the input"));

    let killed = report("Out of memory: Killed process 2301 (java) total-vm:900kB, anon-rss:800kB");
    assert_eq!(problems(&killed), ["oom-killed"]);
    assert!(killed.verdict.summary.contains("not a Java OutOfMemoryError"));

    let classes = report("java.lang.OutOfMemoryError: Metaspace");
    assert!(classes.verdict.summary.contains("A larger heap will not help"));
    assert!(!commands(&classes.findings[0]).contains("-Xmx"));
}

#[test]
fn young_pauses_show_no_leak() {
    let rising =
        |log: Log, step| log.wait(60.0).pause(YOUNG, (300 + step * 10, 100 + step * 10), 10.0);
    assert_eq!(report(Log::g1().times(60, rising)).verdict.status, Status::Healthy);
}

#[test]
fn what_was_not_logged_is_not_recorded_rather_than_absent() {
    let report = report(Log::g1().routine(20, 1.0));
    assert_eq!(report.totals.max_time_to_safepoint, None);
    assert!(report.verdict.headline.contains("time to safepoint not recorded"));
    assert!(report.jvms[0].headline.contains("not recorded"));
    assert!(report.verdict.next_steps[0].command.as_ref().unwrap().starts_with("jcmd PID VM.log"));
}
