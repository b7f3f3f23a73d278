//! A report may come from a link that anyone could have written.
#![cfg(feature = "svg")]

use pausetrail_chart::{TimeFormat, Track, exhibits, overview, sparkline};
use pausetrail_model::{Axis, Bytes, CycleOutcome, Moment, Nanos, PauseKind, Span, WallTime};
use pausetrail_report::document::{Chart, Plot};
use pausetrail_report::{
    CauseClass, CauseRow, CycleBar, HistogramBin, JvmReport, KindTally, Marker, MarkerKind,
    PauseSeries, ReportClock, SizePoint, TimePoint, Timeline,
};

const EXTREMES: [i64; 5] = [i64::MIN, -1, 0, 1, i64::MAX];

fn jvm(from: i64, to: i64, value: i64, axis: Axis) -> JvmReport {
    let span = Span { from: Moment(from), to: Moment(to) };
    let sizes = [to, from].map(|at| SizePoint(Moment(at), Bytes(value.cast_unsigned()))).to_vec();
    let times = [to, from].map(|at| TimePoint(Moment(at), Nanos(value))).to_vec();
    let count = value.cast_unsigned();
    let timeline = Timeline {
        span,
        heap_after: sizes.clone(),
        allocation_rate: sizes,
        pauses: vec![PauseSeries { kind: PauseKind::Full, points: times.clone() }],
        overview: times,
        cycles: vec![CycleBar { span, outcome: CycleOutcome::Aborted }],
        markers: vec![Marker { kind: MarkerKind::Gap, span }],
        pause_histogram: vec![HistogramBin { from: Nanos(from), to: Nanos(to), count }; 2],
        ..Timeline::default()
    };
    let cause = CauseRow {
        cause: Some("<script>alert(1)</script>".to_owned()),
        class: CauseClass::Unknown,
        by_kind: vec![KindTally { kind: PauseKind::Full, count, paused: Nanos(value) }; 2],
        cycles: count,
        enquiry: String::new(),
    };
    let zero = (axis == Axis::Elapsed).then_some(WallTime(value));
    let clock = ReportClock {
        axis,
        zero,
        utc_offset_secs: Some(i32::MIN),
        shown: pausetrail_report::ShownAs::Logged,
    };
    JvmReport { timeline, clock, causes: vec![cause], ..JvmReport::default() }
}

fn absurd_jvms() -> impl Iterator<Item = JvmReport> {
    let spans = EXTREMES.into_iter().flat_map(|from| EXTREMES.map(|to| (from, to)));
    let values = spans.flat_map(|(from, to)| EXTREMES.map(|value| (from, to, value)));
    values.flat_map(|(from, to, value)| {
        [Axis::Uptime, Axis::Elapsed, Axis::Order].map(|axis| jvm(from, to, value, axis))
    })
}

#[test]
fn absurd_numbers_give_small_charts_and_text_stays_text() {
    for jvm in absurd_jvms() {
        for exhibit in [Chart::Timeline, Chart::Causes, Chart::Evidence(Plot::Heap, jvm.span)]
            .into_iter()
            .flat_map(|chart| exhibits(chart, &jvm))
        {
            assert!(exhibit.svg.starts_with("<svg") && exhibit.svg.len() < 20_000);
            assert!(!exhibit.svg.contains("NaN") && !exhibit.svg.contains("<script"));
        }
    }
}

#[test]
fn any_width_gives_finite_marks() {
    for jvm in absurd_jvms() {
        let (timeline, clock) = (&jvm.timeline, jvm.clock);
        let format = TimeFormat { clock };
        for width in [0.0, 40.0, 4000.0] {
            let tracks = Track::ALL
                .map(|track| track.figure(timeline, &track.series(timeline), format, width));
            let others = [
                overview(&jvm, width),
                sparkline(timeline, width),
                format.axis(timeline.span, width),
            ];
            let marks = format!("{tracks:?}{others:?}");
            assert!(!marks.contains("NaN") && !marks.contains("inf"), "{marks}");
        }
        assert!(Track::ALL.iter().all(|track| track.table(timeline, format).rows.len() <= 2));
    }
}

#[test]
fn an_empty_report_has_no_charts() {
    let jvm = JvmReport::default();
    assert_eq!([Chart::Timeline, Chart::Causes].map(|chart| exhibits(chart, &jvm)), [[], []]);
}
