use pausetrail_analyze::Gate;
use pausetrail_model::{Nanos, Share};
use pausetrail_report::{FindingId, Report, Severity, Status};

use crate::{report, report_between, young};

fn breaches(gate: Gate, log: &str) -> Vec<String> {
    gate.judge(&report(log)).iter().map(ToString::to_string).collect()
}

fn max_pause(millis: i64) -> Gate {
    Gate { max_pause: Some(Nanos::from_millis(millis)), ..Gate::default() }
}

#[test]
fn a_breach_says_what_was_exceeded() {
    let log = young(100..201, |_| 30.0);
    assert!(breaches(max_pause(30), &log).is_empty());
    let expected = "The longest stop is 30 ms, over the limit of 20 ms.";
    assert_eq!(breaches(max_pause(20), &log), [expected]);
    let overhead = Gate { max_overhead: Some(Share(0.02)), ..Gate::default() };
    assert_eq!(
        breaches(overhead, &log),
        ["The share of time stopped is 3.03%, over the limit of 2%."]
    );
}

fn safepoint(end: f64, waiting_ms: u64, working_ms: u64) -> String {
    let (waiting, working) = (waiting_ms * 1_000_000, working_ms * 1_000_000);
    format!(
        "[{end:.3}s][info][safepoint] Safepoint \"G1CollectForAllocation\", Time since last: 1 ns, \
         Reaching safepoint: {waiting} ns, At safepoint: {working} ns, Total: {} ns\n",
        waiting + working
    )
}

fn stopped(report: &Report) -> (f64, f64) {
    let stopped = report.verdict.gate.unwrap().stopped;
    (stopped.longest.unwrap().millis(), (stopped.share.unwrap().0 * 100.0).round())
}

#[test]
fn a_pause_and_the_safepoint_around_it_are_one_stop() {
    let stop = |id: u32| young(id..id + 1, |_| 100.0) + &safepoint(f64::from(id) + 0.1, 200, 100);
    assert_eq!(stopped(&report(&(1..201).map(stop).collect::<String>())), (300.0, 30.0));
}

#[test]
fn threads_that_stall_together_count_once() {
    let stall =
        |id: u32, thread| format!("[{id}.500s][info][gc] Allocation Stall ({thread}) 400.000ms\n");
    let second = |id: u32| young(id..id + 1, |_| 1.0) + &stall(id, "a") + &stall(id, "b");
    assert_eq!(stopped(&report(&(1..201).map(second).collect::<String>())), (400.0, 40.0));
}

#[test]
fn only_the_part_of_a_stop_inside_the_window_is_overhead() {
    let log = young(1..11, |id| if id == 10 { 20_000.0 } else { 1.0 })
        + &young(11..120, |_| 1.0)
            .lines()
            .enumerate()
            .map(|(index, line)| {
                format!("[{}.001s]{}\n", 31 + index, line.split_once(']').unwrap().1)
            })
            .collect::<String>();
    let report = report_between(&log, 29.0, 129.0);
    assert_eq!(stopped(&report), (20_000.0, 1.0));
    assert!(report.findings.iter().all(|it| it.id != FindingId::GcOverhead));
}

#[test]
fn a_hole_counts_only_in_a_window_that_holds_it() {
    let log = young(1..20, |_| 1.0) + &young(22..60, |_| 1.0);
    let judged = |from, to| {
        let report = report_between(&log, from, to);
        (report.verdict.status, max_pause(100).judge(&report).len())
    };
    assert_eq!(judged(1.0, 50.0), (Status::Inconclusive, 1));
    assert_eq!(judged(30.0, 50.0), (Status::Healthy, 0));
}

#[test]
fn a_gate_without_the_evidence_does_not_pass() {
    let untimed = "GC(1) Pause Young (Allocation Failure) 150M->50M(512M) 9.000ms\n";
    let cycles_only = "[5.1s][info][gc] GC(4) Garbage Collection (Timer) 32M(50%)->8M(12%)\n";
    let unreadable = young(1..50, |_| 1.0) + "[51.0s][info][gc] GC(50) Pause Sideways 900.0ms\n";
    let cases = [
        (Gate { max_overhead: Some(Share(0.5)), ..Gate::default() }, untimed),
        (Gate { fail_on: Some(Severity::Critical), ..Gate::default() }, untimed),
        (max_pause(100), cycles_only),
        (max_pause(100), &unreadable),
    ];
    for (gate, log) in cases {
        let breaches = breaches(gate, log);
        assert!(
            matches!(&breaches[..], [only] if only.starts_with("Cannot judge")),
            "{breaches:?}"
        );
    }
}
