use pausetrail_analyze::{parse_duration, parse_moment, parse_span};
use pausetrail_model::{Axis, Span};
use pausetrail_report::{JvmReport, ShownAs, Zone};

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

fn read_span(text: &str, jvm: &JvmReport) -> (f64, f64) {
    let span = parse_span(text, jvm).unwrap_or_else(|error| panic!("{text}: {error}"));
    (span.from.secs(), span.to.secs())
}

#[test]
fn a_dash_between_two_times_is_a_range_and_not_an_offset() {
    let jvm = dated(10);
    let range = read_span("03:00 to 03:40", &jvm);
    assert_eq!(range.1 - range.0, 2_400.0);
    for text in
        ["03:00-03:40", "3:00 - 3:40", "03:00:00-03:40:00", "03:00–03:40", "05:00-05:40 UTC+2"]
    {
        assert_eq!(read_span(text, &jvm), range, "{text}");
    }
    assert_eq!(read_span("22:00:00-05:00", &jvm), (range.0, range.0));
    assert_eq!(read_span("10-20", &jvm), (10.0, 20.0));
    assert_eq!(read_span("1h 30m to 2d 6h", &jvm), (5_400.0, 194_400.0));
    assert!(parse_span("03:00:00+99:00", &jvm).is_err());
}

#[test]
fn every_time_that_a_report_spells_can_be_typed_back() {
    let changes_every_12_hours = Zone(|at| 3_600 * (1 + at.0 / 43_200_000_000_000 % 2) as i32);
    let mut jvm = dated(30);
    jvm.clock.utc_offset_secs = Some(-19_800);
    for axis in [Axis::Uptime, Axis::Elapsed] {
        for shown in
            [ShownAs::Utc, ShownAs::Axis, ShownAs::Logged, ShownAs::Local(changes_every_12_hours)]
        {
            (jvm.clock.axis, jvm.clock.shown) = (axis, shown);
            for from in (0..100_000).step_by(1_700).map(f64::from) {
                let span = Span::new(from.into(), (from + 4_000.0).into());
                let spelled = format!("from {} (1 h)", jvm.clock.describe_span(span));
                assert_eq!(read_span(&spelled, &jvm), (from, from + 4_000.0), "{spelled}");
                assert_eq!(read_span(&jvm.clock.describe_exactly(span.from), &jvm), (from, from));
            }
        }
    }
}
