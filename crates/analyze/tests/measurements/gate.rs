use pausetrail_analyze::Gate;
use pausetrail_model::{Nanos, Share};
use pausetrail_report::Severity;

use crate::{report, young};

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
    let expected = "The longest pause is 30 ms, over the limit of 20 ms.";
    assert_eq!(breaches(max_pause(20), &log), [expected]);
    let overhead = Gate { max_overhead: Some(Share(0.02)), ..Gate::default() };
    assert_eq!(
        breaches(overhead, &log),
        ["The share of time paused is 3.03%, over the limit of 2%."]
    );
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
