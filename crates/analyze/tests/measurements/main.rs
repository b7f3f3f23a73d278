//! Log text in, measurements out.

mod chains;
mod compare;
mod events;
mod explain;
mod gate;
mod metrics;
mod timeline;
mod typed;
mod views;

use std::io::Cursor;

use pausetrail_analyze::analyze;
use pausetrail_model::{Evidence, Moment, Span};
use pausetrail_read::Reader;
use pausetrail_report::{JvmReport, Question, Report};

fn evidence(log: &str) -> Evidence {
    let mut reader = Reader::new();
    reader.read("gc.log", Cursor::new(log));
    reader.finish().unwrap()
}

fn report(log: &str) -> Report {
    analyze(&evidence(log), &Question::default())
}

fn report_between(log: &str, from: f64, to: f64) -> Report {
    analyze(&evidence(log), &Question { window: Some(span(from, to)), ..Question::default() })
}

fn jvm(log: &str) -> JvmReport {
    let mut report = report(log);
    assert_eq!(report.jvms.len(), 1);
    report.jvms.remove(0)
}

fn span(from: f64, to: f64) -> Span {
    Span::new(Moment::from_secs_f64(from), Moment::from_secs_f64(to))
}

/// Young pauses with these ids, each starting at its id in seconds and freeing 100 MiB.
fn young(ids: std::ops::Range<u32>, millis: impl Fn(u32) -> f64) -> String {
    let line = |id| {
        let (millis, end) = (millis(id), f64::from(id) + millis(id) / 1000.0);
        format!(
            "[{end:.3}s][info][gc] GC({id}) Pause Young (Normal) (G1 Evacuation Pause) \
             150M->50M(512M) {millis:.3}ms\n"
        )
    };
    ids.map(line).collect()
}
