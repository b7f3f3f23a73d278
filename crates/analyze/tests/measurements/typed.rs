use pausetrail_analyze::{parse_duration, parse_moment};
use pausetrail_report::JvmReport;

use crate::{jvm, young};

/// Starts at 23:00 UTC with an uptime of 100 s, and ends `hours` later.
fn dated(hours: u32) -> JvmReport {
    let line = |id, day, hour: u32, uptime| {
        format!(
            "[2026-03-{day}T{hour:02}:00:00.000+0000][{uptime}.000s][info][gc] GC({id}) Pause \
             Young (Allocation Failure) 9M->1M(64M) 1.000ms\n"
        )
    };
    let end = 23 + hours;
    jvm(&(line(1, 11, 23, 100) + &line(2, 11 + end / 24, end % 24, 100 + hours * 3600)))
}

#[test]
fn durations_need_a_unit() {
    let read = |text| parse_duration(text).ok().map(|duration| duration.millis());
    assert_eq!(
        ["200ms", "1.5 s", "1,5S", "1h30m"].map(read),
        [200.0, 1500.0, 1500.0, 5.4e6].map(Some)
    );
    assert_eq!(["200", "-1s", "soon"].map(read), [None; 3]);
}

#[test]
fn a_time_is_read_however_it_is_spelled() {
    let jvm = dated(6);
    let read = |text, offset| parse_moment(text, &jvm, offset).unwrap().secs();
    let spellings =
        ["7300", "2h1m40s", "1:00", "01:00:00", "2026-03-12 01:00", "2026-03-12T02:00+01:00"];
    assert_eq!(spellings.map(|text| read(text, 0)), [7300.0; 6]);
    assert_eq!(read("04:00", 3 * 3600), 7300.0);
    assert_eq!(read("22:59", 0), 40.0);
}

#[test]
fn an_ambiguous_or_unplaceable_time_names_the_cause() {
    assert!(parse_moment("01:00", &dated(30), 0).unwrap_err().contains("more than one day"));
    let undated = jvm(&young(1..9, |_| 1.0));
    assert!(parse_moment("01:00", &undated, 0).unwrap_err().contains("no dates"));
}
