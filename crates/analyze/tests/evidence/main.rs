//! jstat, the beans, recordings, histograms and requests, from bytes to the report.

mod beans;
mod histograms;
mod jstat;
mod recordings;
mod requests;
mod several_jvms;

use std::io::Cursor;

use pausetrail_analyze::{analyze, assume};
use pausetrail_model::Evidence;
use pausetrail_read::Reader;
use pausetrail_report::{Assumption, Panel, Question, Report};

fn sample(name: &str) -> (&str, Vec<u8>) {
    let path = format!("{}/../../tests/samples/{name}", env!("CARGO_MANIFEST_DIR"));
    (name, std::fs::read(path).unwrap())
}

fn text<'a>(name: &'a str, text: &str) -> (&'a str, Vec<u8>) {
    (name, text.into())
}

fn read(files: &[(&str, Vec<u8>)]) -> Evidence {
    let mut reader = Reader::new();
    files.iter().for_each(|(name, bytes)| reader.read(name, Cursor::new(bytes)));
    reader.finish().unwrap()
}

fn assuming(files: &[(&str, Vec<u8>)], corrections: &[(Assumption, &str)]) -> Report {
    let mut question = Question::default();
    for &(assumption, text) in corrections {
        assume(&mut question.assumptions, assumption, text).unwrap();
    }
    analyze(&read(files), &question)
}

fn report(files: &[(&str, Vec<u8>)]) -> Report {
    assuming(files, &[])
}

fn pasted(paste: &str) -> Report {
    report(&[text("paste", paste)])
}

fn panel<'a>(report: &'a Report, title: &str) -> &'a Panel {
    report.jvms[0].evidence.panels.iter().find(|panel| panel.title == title).unwrap()
}

/// A G1 log with a young pause of `millis` that ends at every tenth second, from noon UTC.
fn log(pauses: u32, millis: u32) -> String {
    let line = |id: u32| {
        let end = 10 * (id + 1);
        format!(
            "[2026-03-14T12:{:02}:{:02}.000+0000][{end}.000s][info][gc] GC({id}) Pause Young (Normal) \
             (G1 Evacuation Pause) 60M->20M(256M) {millis}.000ms\n",
            end / 60,
            end % 60
        )
    };
    (0..pauses).map(line).collect()
}
