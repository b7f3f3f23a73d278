//! A pause is explained from its own numbers, and the pauses that cost most come first.

use pausetrail_report::Severity::{Note, Warning};
use pausetrail_report::{Report, Status};

use crate::log::*;

const MIB: u32 = 1024;

/// A line of CMS on JDK 8 with a young generation of 100 MiB and an old one of 1,000 MiB.
fn par_new(at: u32, old: u32, promoted: u32, secs: f64) -> String {
    let (before, after) = ((old + 100) * MIB, (old + promoted + 10) * MIB);
    format!(
        "{at}.000: [GC (Allocation Failure) {at}.000: [ParNew: 102400K->10240K(102400K), {secs:.4} \
         secs] {before}K->{after}K(1126400K), {secs:.4} secs]\n"
    )
}

/// A promotion that fails while the old generation holds `old` MiB.
pub fn failed_promotion(old: u32) -> String {
    let ordinary: String = (1..10).map(|step| par_new(step * 100, old, 2, 0.02)).collect();
    let (old, heap) = (old * MIB, (old + 100) * MIB);
    format!(
        "{ordinary}1000.000: [GC (Allocation Failure) 1000.000: [ParNew (promotion failed): \
         102400K->102400K(102400K), 0.4000 secs]1000.400: [CMS: {old}K->204800K(1024000K), 3.0000 \
         secs] {heap}K->204800K(1126400K), [Metaspace: 2735K->2735K(1056768K)], 3.4000 secs]\n"
    )
}

/// Full GCs of Parallel, after `direct` MiB went straight into the old generation each time.
pub fn old_allocations(direct: u32) -> Log {
    Log::of("Parallel").times(5, |log, _| {
        let generations = |log: Log, what: &str, before: u32, after: u32| {
            (log.wait(0.5).detail("gc,start", &format!("Pause {what}")))
                .detail("gc,heap", "PSYoungGen: 204800K->0K(307200K)")
                .detail(
                    "gc,heap",
                    &format!("ParOldGen: {}K->{}K(741376K)", before * MIB, after * MIB),
                )
                .pause(what, (before + 200, after), 30.0)
        };
        let log = generations(log, "Young (Allocation Failure)", 100 + direct, 700);
        generations(log, "Full (Ergonomics)", 700, 100)
    })
}

/// Full GCs that each leave the heap `factor` times as large.
pub fn resized(factor: f64) -> Log {
    Log::of("Parallel").times(6, |log, step| {
        let capacity = (100.0 * factor.powi(step as i32)) as u32;
        let log =
            log.wait(10.0).end(&format!("Pause Full (Ergonomics) 90M->50M({capacity}M) 40.000ms"));
        log.wait(1.0)
            .end(&format!("Pause Young (Allocation Failure) 80M->50M({capacity}M) 4.000ms"))
    })
}

fn headline(report: &Report) -> &str {
    &report.verdict.headline
}

#[test]
fn a_promotion_that_fails_with_room_is_fragmentation_and_gets_no_larger_heap() {
    let roomy = report(failed_promotion(600));
    assert_eq!(problems(&roomy), ["old-generation-fragmented", "promotion-failure"]);
    assert!(roomy.findings.iter().all(|finding| !commands(finding).contains("-Xmx")));
    let full = report(failed_promotion(990));
    assert_eq!(problems(&full), ["promotion-failure"]);
    assert!(!full.findings[0].seen.contains("fragment"));
}

#[test]
fn many_young_pauses_outweigh_one_longer_remark() {
    let young = |log: Log, _| log.wait(60.0).pause(YOUNG, (900, 400), 800.0);
    let report = report(Log::g1().times(50, young).wait(60.0).pause("Remark", (500, 500), 6000.0));
    assert_eq!(
        headline(&report),
        "Long GC pauses: 50 young pauses of over 500 ms stopped the JVM for 40 s in all"
    );
    assert!(report.findings[0].seen.contains("a remark pause took another 6 s"));
}

#[test]
fn minutes_for_little_live_data_point_at_the_host_unless_the_cpu_was_busy() {
    let full = |live, secs: f64| {
        let log = Log::of("Serial").routine(5, 600.0).wait(600.0);
        log.pause("Full (Allocation Failure)", (1000, live), secs * 1e3)
    };
    let stalled = report(full(100, 200.0));
    assert_eq!(
        headline(&stalled),
        "Likely swapping: a Full GC took 3.33 min for only 100 MiB of live data"
    );
    assert!(commands(&stalled.findings[0]).contains("vmstat"));
    assert!(headline(&report(full(100, 200.0).cpu(199.0, 0.1, 200.0))).starts_with("Unexplained"));
    assert!(headline(&report(full(100, 200.0).cpu(1.0, 0.1, 200.0))).contains("swapping"));
    assert!(report(full(800, 6.0)).findings[0].seen.contains("in proportion to the live data"));
}

#[test]
fn one_pause_in_the_kernel_among_many_long_ones_is_no_lead() {
    let young = |log: Log, _| log.wait(60.0).pause(YOUNG, (900, 400), 600.0).cpu(1.2, 0.0, 0.6);
    let log = Log::g1().times(100, young).wait(60.0).pause(YOUNG, (900, 400), 2000.0);
    assert_eq!(problems(&report(log.cpu(1.2, 2.8, 2.0))), ["long-pauses"]);
}

#[test]
fn full_gcs_without_a_cause_are_put_down_to_a_timer_only_if_they_keep_its_time() {
    let log = |intervals: [u32; 5]| {
        let mut at = 0;
        let hour = |interval: u32| {
            at += interval;
            format!(
                "{}.000: [GC 300000K->100000K(2000000K), 0.0100000 secs]\n\
                 {at}.000: [Full GC 200000K->90000K(2000000K), 0.9000000 secs]\n",
                at - 100
            )
        };
        report(intervals.map(hour).concat())
    };
    let hourly = log([3601; 5]);
    assert!(commands(find(&hourly, "explicit-gc").unwrap()).contains("sun.rmi.dgc"));
    let other = log([900; 5]);
    assert!(find(&other, "explicit-gc").unwrap().seen.contains("every 15 min"));
    assert_eq!(find(&log([3601, 3480, 3710, 3540, 3650]), "explicit-gc"), None);
}

#[test]
fn survivors_that_overflow_at_age_one_are_found_in_an_excerpt() {
    let excerpt = |count: u32, threshold: u32| {
        let ages =
            format!("\nDesired survivor size 5242880 bytes, new threshold {threshold} (max 6)\n:");
        let pause = |step| {
            par_new(9000 + step, 300 + step * 30, 30, 0.05).replacen(
                "ParNew:",
                &format!("ParNew{ages}"),
                1,
            )
        };
        let report = report((0..count).map(pause).collect::<String>());
        find(&report, "premature-promotion").map(|finding| finding.severity)
    };
    assert_eq!((excerpt(1, 1), excerpt(4, 1), excerpt(4, 6)), (Some(Note), Some(Warning), None));
}

#[test]
fn large_arrays_and_a_growing_heap_are_no_failed_promotion_guarantee() {
    assert_eq!(problems(&report(old_allocations(590)))[0], "large-allocations");
    assert_eq!(find(&report(old_allocations(590)), "promotion-guarantee"), None);
    assert_eq!(problems(&report(old_allocations(0)))[0], "promotion-guarantee");
    assert_eq!(report(resized(1.5)).verdict.status, Status::Healthy);
}

#[test]
fn a_recordings_own_stops_are_no_tools() {
    let log = |last| {
        let log = Log::g1().routine(5, 1.0).safepoint("ClassLoaderStatsOperation", 0.1, 1.0);
        report(log.safepoint("PrintThreads", 0.1, 1.0).safepoint(last, 0.1, 1.0))
    };
    assert_eq!(find(&log("JFRCheckpoint"), "diagnostic-stops"), None);
    assert!(find(&log("Cleanup"), "diagnostic-stops").is_some());
}

#[test]
fn no_finding_states_a_pause_longer_than_the_longest() {
    let call = |log: Log, _| {
        let log = log.routine(3, 10.0).wait(10.0).pause("Young (System.gc())", (300, 100), 18.0);
        log.pause("Full (System.gc())", (100, 90), 32.0)
    };
    let report = report(Log::of("Parallel").times(3, call));
    let seen = &find(&report, "explicit-gc").unwrap().seen;
    assert!(seen.contains("3 Full GCs of up to 32 ms. That cost 150 ms in all"), "{seen}");
}

#[test]
fn an_earlier_stretch_of_fruitless_cycles_is_kept_when_the_log_goes_on() {
    let log = |old: u32| {
        let cycle = |at: u32| {
            let (old, end) = (old * MIB, at + 20);
            format!(
                "{at}.000: [GC [1 CMS-initial-mark: {old}K(1024000K)] {old}K(1126400K), 0.0100 secs]\n\
                 {at}.010: [CMS-concurrent-mark-start]\n\
                 {end}.000: [CMS-concurrent-sweep: 0.010/0.010 secs]\n"
            )
        };
        let later: String =
            (0..50).map(|step| par_new(10_000 + step * 600, 100, 0, 0.02)).collect();
        report((0..100).map(|step| cycle(1000 + step * 22)).collect::<String>() + &later)
    };
    assert!(
        headline(&log(990))
            .ends_with("100 concurrent cycles in a row left the old generation 99% full")
    );
    assert_eq!(problems(&log(700)), [""; 0]);
}

#[test]
fn young_pauses_that_copy_little_are_not_put_down_to_survivors() {
    let seen = |promoted| {
        let pauses = (1..9).map(|step| par_new(step * 100, 100, promoted, 2.0));
        report(pauses.collect::<String>()).findings[0].seen.clone()
    };
    assert!(seen(0).contains("copied only 10 MiB, which does not explain it"));
    assert!(
        seen(60).contains("had to copy 70 MiB of survivors, more than the survivor space holds")
    );
}

#[test]
fn shenandoahs_unknown_cause_is_a_failed_allocation() {
    let log = Log::of("Shenandoah").wait(1.0).line("gc", "Trigger: GC request (unknown GCCause)");
    let report = report(log.pause("Degenerated GC (Outside of Cycle)", (900, 300), 50.0));
    assert_eq!(report.jvms[0].causes[0].cause.as_deref(), Some("Allocation Failure"));
}
