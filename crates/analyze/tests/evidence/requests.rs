use pausetrail_model::{Moment, Nanos, RequestStamp, Span, TimeUnit};
use pausetrail_report::RequestsConclusion::*;
use pausetrail_report::{Assumptions, RequestsView};

use super::*;

/// The end of each request in milliseconds since noon, and its length. Ten of them take 420 ms,
/// and end `late` after one of the log's pauses.
fn requests(late: u32) -> Vec<(u32, u32)> {
    let quick = (0..300).map(|index| (11_300 + 601 * index, 12));
    quick.chain((2..12).map(|pause| (10_000 * pause + late, 420))).collect()
}

fn clock(millis: u32) -> String {
    format!("12:{:02}:{:02}.{:03}", millis / 60_000, millis / 1_000 % 60, millis % 1_000)
}

fn table(header: &str, late: u32, row: impl Fn(u32, u32) -> String) -> String {
    requests(late)
        .into_iter()
        .fold(header.to_owned(), |text, (end, took)| text + &row(end, took) + "\n")
}

fn csv(late: u32) -> String {
    table("time,duration_ms\n", late, |end, took| format!("2026-03-14 {},{took}", clock(end)))
}

fn judged(log: &str, requests: &str, corrections: &[(Assumption, &str)]) -> RequestsView {
    assuming(&[text("gc.log", log), text("requests", requests)], corrections).requests.unwrap()
}

fn typed(log: &str, time: &str) -> RequestsView {
    let corrections = [(Assumption::RequestTime, time), (Assumption::RequestDuration, "450ms")];
    assuming(&[text("gc.log", log)], &corrections).requests.unwrap()
}

#[test]
fn every_spelling_of_the_requests_gives_the_same_answer() {
    const NOON: u64 = 1_773_489_600_000;
    let access = |end, took: String| {
        format!(
            "10.0.0.{} - - [14/Mar/2026:{} +0000] \"GET /a?b=1 HTTP/1.1\" 200 512 {took}",
            end % 7,
            &clock(end)[..8]
        )
    };
    let seconds = |took: u32| f64::from(took) / 1e3;
    for requests in [
        csv(5),
        table("Exported\n\nPath;Response time (s);End time\n", 5, |end, took| {
            format!(
                "\"/a;b\";{};2026-03-14T{}Z",
                seconds(took).to_string().replace('.', ","),
                clock(end)
            )
        }),
        table("timeStamp,elapsed,responseMessage\n", 5, |end, took| {
            format!("{},{took},OK", NOON + u64::from(end - took))
        }),
        table("time\tlatency\n", 5, |end, took| format!("{}\t{took}ms", clock(end))),
        table("", 5, |end, took| {
            format!(r#"{{"ts":"2026-03-14T{}Z","message":"done","durationMs":{took}}}"#, clock(end))
        }),
        table("", 5, |end, took| access(end, format!("\"-\" \"curl/8\" {:.3}", seconds(took)))),
        table("", 5, |end, took| access(end - took, (took * 1_000).to_string())),
    ] {
        let view = judged(&log(20, 400), &requests, &[]);
        assert_eq!(view.summary, "Stops explain 10 of 10 slow requests.", "{}", &requests[..200]);
        assert_eq!(view.requests, 310);
    }
}

#[test]
fn requests_slowed_by_something_else_clear_gc() {
    let view = judged(&log(20, 4), &csv(5), &[]);
    assert_eq!((view.conclusion, view.overlapping, view.explained), (NotStops, 10, 0));
    assert!(view.summary.starts_with("GC is not your problem"));
}

#[test]
fn a_jvm_that_is_always_stopped_explains_no_more_than_chance() {
    assert_eq!(judged(&log(20, 9_000), &csv(5), &[]).conclusion, LikeChance);
}

#[test]
fn a_stamp_is_changed_to_fit_only_while_it_is_a_guess() {
    let starts =
        table("time,ms\n", 5, |end, took| format!("2026-03-14 {},{took}", clock(end - took)));
    assert_eq!(judged(&log(20, 400), &starts, &[]).reading.stamp.0, RequestStamp::Start);
    assert_eq!(judged(&log(20, 400), &starts, &[(Assumption::Stamp, "end")]).explained, 0);
}

#[test]
fn a_wrong_clock_is_suspected_and_can_be_corrected() {
    let (log, elsewhere) = (log(20, 400), csv(5).replace(" 12:", " 14:"));
    assert_eq!(judged(&log, &elsewhere, &[]).conclusion, DoubtfulClock);
    assert_eq!(judged(&log, &elsewhere, &[(Assumption::Zone, "+02:00")]).conclusion, Stops);
    assert_eq!(judged(&log, &csv(2_005), &[]).conclusion, DoubtfulClock);
    assert_eq!(judged(&log, &csv(2_005), &[(Assumption::Skew, "2s")]).conclusion, Stops);
    assert_eq!(judged(&log, &csv(5).replace("03-14", "03-17"), &[]).conclusion, NoCommonTime);
}

#[test]
fn a_log_without_dates_needs_the_start_of_the_jvm() {
    let log: String =
        log(20, 400).split_inclusive('\n').map(|line| line.split_once(']').unwrap().1).collect();
    assert_eq!(judged(&log, &csv(5), &[]).conclusion, NeedsJvmStart);
    assert_eq!(
        judged(&log, &csv(5), &[(Assumption::JvmStart, "2026-03-14T12:00:00Z")]).explained,
        10
    );
    assert_eq!(typed(&log, "50.01s").conclusion, Stops);
}

#[test]
fn one_request_can_be_typed_in() {
    let log = log(20, 400);
    assert_eq!(typed(&log, "12:00:50.010").summary, "Stops explain the slow request.");
    assert_eq!(typed(&log, "2026-03-14 12:00:55.010").conclusion, NotStops);
    assert_eq!(typed(&log, "12:00").conclusion, UnreadTime);
}

#[test]
fn an_answer_about_one_request_is_about_that_request() {
    let elsewhere = typed(&log(20, 400), "12:00:55.010");
    assert_eq!(elsewhere.summary, "Stops do not explain the slow request.");
    let partly = typed(&log(20, 198), "12:00:50.010");
    assert_eq!(
        partly.summary,
        "Stops were 44% of the slow request's delay; the rest has another cause."
    );
    assert_eq!(typed(&log(20, 9_000), "12:00:50.010").conclusion, Stops);
}

#[test]
fn time_that_the_evidence_does_not_cover_clears_no_request() {
    // The excerpt begins 20 ms before the request ends.
    let excerpt = log(20, 10).split_once('\n').unwrap().1.to_owned();
    assert_eq!(typed(&excerpt, "12:00:20.010").conclusion, NoCommonTime);
    let with_hole: String =
        log(20, 400).split_inclusive('\n').filter(|it| !it.contains("GC(4)")).collect();
    assert_eq!(typed(&with_hole, "12:00:50.010").conclusion, NoCommonTime);
}

#[test]
fn a_window_hides_no_stop_from_a_request() {
    let assumptions = Assumptions {
        request_time: Some("50.4s".to_owned()),
        request_duration: Some(Nanos::from_millis(800)),
        ..Assumptions::default()
    };
    let window = Some(Span::new(Moment::from_secs_f64(50.2), Moment::from_secs_f64(90.0)));
    let question = Question { window, assumptions, ..Question::default() };
    let report = analyze(&read(&[text("gc.log", &log(20, 400))]), &question);
    assert_eq!(report.requests.unwrap().conclusion, Stops);
}

#[test]
fn an_assumed_unit_is_checked_against_the_evidence() {
    let tomcat = |quick: u32| {
        table("", 5, move |end, took| {
            let micros = if took > 100 { took * 1_000 } else { quick };
            let start = &clock(end - took)[..8];
            format!("10.0.0.1 - - [14/Mar/2026:{start} +0000] \"GET / HTTP/1.1\" 200 2 {micros}")
        })
    };
    let view = judged(&log(20, 400), &tomcat(300), &[]);
    assert_eq!((view.reading.unit.0, view.conclusion), (TimeUnit::Microseconds, Stops));
    let given = judged(&log(20, 400), &tomcat(300), &[(Assumption::Unit, "ms")]);
    assert_eq!(given.reading.unit.0, TimeUnit::Milliseconds);
}

#[test]
fn a_column_of_something_else_is_not_taken_for_durations() {
    let table = "time,queue_length\n2026-03-14T12:00:10Z,120\n";
    let report = report(&[text("gc.log", &log(20, 400)), text("queue.csv", table)]);
    assert_eq!(report.requests, None);
    assert!(report.problems[0].message.contains("\"queue_length\" was not used"));
}

#[test]
fn an_ambiguous_date_is_named_and_the_log_is_still_analysed() {
    let report = report(&[
        text("gc.log", &log(20, 400)),
        text("r.csv", "time,duration\n03/04/2026 12:00:50,420\n"),
    ]);
    assert!(report.problems[0].message.contains("line 2: \"03/04/2026 12:00:50\""));
    assert_eq!((report.totals.pauses, report.requests), (20, None));
}

#[test]
fn a_duration_is_found_without_a_header_and_after_a_count_of_bytes() {
    for row in [
        "2026-03-14T12:00:10Z,120",
        "10.0.0.1 - - [14/Mar/2026:12:00:10 +0000] \"GET / HTTP/1.1\" 200 5 \"-\" \"curl\" 312 0.120",
    ] {
        let evidence = read(&[text("gc.log", &log(3, 20)), text("requests", row)]);
        assert_eq!(evidence.requests[0].requests[0].duration.millis(), 120.0, "{row}");
    }
}
