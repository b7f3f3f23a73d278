//! What the dialects notice to be missing from a log.

use std::io::Cursor;

use pausetrail_model::LossKind::{self, *};
use pausetrail_model::Nanos;
use pausetrail_model::PauseKind::{Full, Young};
use pausetrail_read::Reader;

const FIRST: &str =
    "[1.000s][info][gc] GC(0) Pause Young (Allocation Failure) 9M->1M(20M) 2.000ms\n";
const LEGACY: &str = "1.000: [GC (Allocation Failure)  9000K->100K(20000K), 0.0020000 secs]\n";

fn losses(first: &str, rest: &str) -> Vec<LossKind> {
    let mut reader = Reader::new();
    reader.read("gc.log", Cursor::new(format!("{first}{rest}")));
    let evidence = reader.finish().unwrap();
    assert_eq!(evidence.runs.len(), 1);
    evidence.runs[0].losses.iter().map(|loss| loss.kind).collect()
}

#[test]
fn a_pause_without_an_end_is_lost() {
    let rest = "[2.000s][info][gc,start] GC(1) Pause Young (Allocation Failure)
[9.000s][info][gc] GC(2) Pause Young (Allocation Failure) 9M->1M(20M) 2.000ms\n";
    assert_eq!(losses(FIRST, rest), [UnendedPause { kind: Young, gc_id: Some(1) }]);
    let rest = "2.000: [Full GC (Ergonomics) \n9.000: [GC  9000K->100K(20000K), 0.0020000 secs]\n";
    assert_eq!(losses(LEGACY, rest), [UnendedPause { kind: Full, gc_id: None }]);
}

#[test]
fn a_pause_inside_another_loses_nothing() {
    let rest = "[2.000s][info][gc,start] GC(1) Pause Young (Allocation Failure)
[2.001s][info][gc,start] GC(2) Pause Full (Allocation Failure)
[2.051s][info][gc] GC(2) Pause Full (Allocation Failure) 19M->9M(20M) 50.000ms
[2.052s][info][gc] GC(1) Pause Young (Allocation Failure) 19M->9M(20M) 52.000ms\n";
    assert_eq!(losses(FIRST, rest), []);
}

#[test]
fn a_log_that_ends_in_a_pause_says_how_long_it_had_lasted() {
    let lasted = Some(Nanos::from_secs(41));
    let rest = "[2.000s][info][gc,start] GC(1) Pause Full (Ergonomics)
[43.000s][info][gc,phases,start] GC(1) Summary Phase\n";
    assert_eq!(losses(FIRST, rest), [EndsInPause { kind: Full, gc_id: Some(1), lasted }]);
    let rest = "2.000: [GC 2.000: [ParNew (promotion failed): 9K->9K(9K), 41.0 secs]43.000: [CMS";
    assert_eq!(losses(LEGACY, rest), [EndsInPause { kind: Full, gc_id: None, lasted }]);
}

#[test]
fn a_torn_safepoint_keeps_its_whole_figures() {
    let rest = "[12.000s][info][safepoint] Safepoint \"Cleanup\", Time since last: 5 ns, \
                Reaching safepoint: 8000000000 ns, Clea\n";
    assert_eq!(losses(FIRST, rest), [TornLine { at_least: Some(Nanos::from_secs(8)) }]);
}

#[test]
fn a_carrier_says_that_it_dropped_lines() {
    for (notice, count) in [
        ("Mar 14 09:00:01 app systemd-journald[4]: Suppressed 7 messages from a.service", Some(7)),
        ("rsyslogd: imjournal: 12 messages lost due to rate-limiting", Some(12)),
        ("[APP/PROC/WEB/0] OUT app instance exceeded log rate limit (1024 bytes/sec)", None),
    ] {
        assert_eq!(losses(LEGACY, notice), [SuppressedLines { count }], "{notice}");
    }
    assert_eq!(losses(LEGACY, "Suppressed 7 warnings from the linter"), []);
}
