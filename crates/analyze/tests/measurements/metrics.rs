use pausetrail_model::{Bytes, Nanos};

use crate::{jvm, report_between, span, young};

#[test]
fn rates_and_shares_follow_from_sizes_and_times() {
    let metrics = jvm(&young(100..201, |_| 10.0)).metrics;
    assert_eq!(metrics.allocation_rate, Some(Bytes::from_mib(100)));
    assert_eq!(metrics.paused_share.unwrap().to_string(), "1.01%");
    assert_eq!(metrics.pauses.unwrap().p99, Nanos::from_millis(10));
}

#[test]
fn what_the_log_lacks_is_absent_not_zero() {
    let metrics = jvm(&young(100..110, |_| 10.0)).metrics;
    assert_eq!((metrics.promotion_rate, metrics.live_set, metrics.metaspace), (None, None, None));
    assert_eq!((metrics.cycles, metrics.stalls), (None, None));
}

#[test]
fn no_rate_crosses_a_gap() {
    let metrics = jvm(&(young(100..111, |_| 10.0) + &young(5000..5011, |_| 10.0))).metrics;
    assert_eq!(metrics.observed, Some(Nanos::from_millis(20_020)));
    assert_eq!(metrics.allocation_rate, Some(Bytes::from_mib(100)));
}

#[test]
fn lines_without_times_give_no_rate_and_no_share() {
    let line = |id| format!("GC({id}) Pause Young (Allocation Failure) 150M->50M(512M) 9.000ms\n");
    let metrics = jvm(&(0..20).map(line).collect::<String>()).metrics;
    assert_eq!((metrics.allocation_rate, metrics.paused_share), (None, None));
    assert_eq!(metrics.pauses.unwrap().count, 20);
}

#[test]
fn one_pause_is_not_all_of_the_time() {
    assert_eq!(jvm(&young(100..101, |_| 900.0)).metrics.paused_share, None);
}

#[test]
fn the_worst_minute_is_found_in_a_calm_hour() {
    let log = young(100..3700, |id| if (2000..2060).contains(&id) { 500.0 } else { 5.0 });
    let worst = jvm(&log).metrics.worst_window.unwrap();
    assert_eq!(worst.span, span(2000.0, 2060.0));
    assert_eq!(worst.paused_share.to_string(), "50%");
}

#[test]
fn a_window_drives_the_totals() {
    let report = report_between(&young(100..200, f64::from), 149.5, 159.5);
    assert_eq!(report.totals.pauses, 10);
    assert_eq!(report.totals.max_pause, Some(Nanos::from_millis(159)));
}

#[test]
fn the_live_set_of_g1_is_the_floor_after_its_mixed_pauses() {
    let live_set = jvm("\
[10.0s][info][gc] GC(7) Pause Young (Concurrent Start) (G1 Evacuation Pause) 480M->400M(512M) 5.0ms
[10.2s][info][gc] GC(8) Pause Remark 410M->410M(512M) 1.0ms
[10.3s][info][gc] GC(8) Pause Cleanup 415M->415M(512M) 0.1ms
[11.0s][info][gc] GC(9) Pause Young (Prepare Mixed) (G1 Evacuation Pause) 480M->402M(512M) 5.0ms
[12.0s][info][gc] GC(10) Pause Young (Mixed) (G1 Evacuation Pause) 440M->300M(512M) 5.0ms
[13.0s][info][gc] GC(11) Pause Young (Mixed) (G1 Evacuation Pause) 340M->200M(512M) 5.0ms
[14.0s][info][gc] GC(12) Pause Young (Normal) (G1 Evacuation Pause) 400M->210M(512M) 5.0ms
")
    .metrics
    .live_set
    .unwrap();
    assert_eq!((live_set.last, live_set.peak), (Bytes::from_mib(200), Bytes::from_mib(200)));
}

#[test]
fn cms_on_jdk_8_counts_its_marking_pauses_as_fgc() {
    let counters = jvm("\
1.000: [GC (Allocation Failure) 1.000: [ParNew: 900K->90K(1000K), 0.0010000 secs] 1900K->1100K(4000K), 0.0010000 secs]
2.000: [GC (CMS Initial Mark) [1 CMS-initial-mark: 1000K(3000K)] 1200K(4000K), 0.0010000 secs]
3.000: [GC (CMS Final Remark) [1 CMS-remark: 1000K(3000K)] 1300K(4000K), 0.0020000 secs]
")
    .implied_counters;
    assert_eq!((counters["YGC"], counters["FGC"], counters.get("CGC")), (1, 2, None));
}

#[test]
fn shenandoahs_bean_counts_degenerated_and_full_pauses_as_cycles() {
    let log = include_str!("../../../../tests/samples/25-shengen-degenerated.log");
    let counters = jvm(log).implied_counters;
    assert_eq!((counters["Shenandoah Pauses"], counters["Shenandoah Cycles"]), (14, 13));
}

#[test]
fn the_nodes_of_a_cluster_are_measured_apart() {
    let line = |(second, node): (u32, &str)| {
        format!(
            "[2026-03-11T09:14:{second:02},000][WARN ][o.e.m.j.JvmGcMonitorService] [{node}] \
             [gc][young][{second}][{second}] duration [800ms], collections [1]/[1s], total [800ms]/[1m]\n"
        )
    };
    let log = [(1, "data-1"), (2, "data-2"), (3, "data-1"), (4, "data-2"), (5, "data-2")].map(line);
    let mut nodes: Vec<_> = crate::report(&log.concat())
        .jvms
        .into_iter()
        .map(|jvm| (jvm.label, jvm.totals.pauses))
        .collect();
    nodes.sort();
    assert_eq!(nodes, [("data-1".to_owned(), 2), ("data-2".to_owned(), 3)]);
}
