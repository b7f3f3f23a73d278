//! Short ways for tests to read text.

use std::io::Cursor;

use pausetrail_model::{Evidence, Run};

use crate::{Reader, Refusal};

pub fn read(input: impl AsRef<[u8]>) -> Result<Evidence, Refusal> {
    let mut reader = Reader::new();
    reader.read("input", Cursor::new(input.as_ref()));
    reader.finish()
}

/// The one run in a text of which no line is unknown.
pub fn run(input: impl AsRef<[u8]>) -> Run {
    let mut evidence = read(input).unwrap();
    assert_eq!(evidence.unknown_lines, []);
    assert_eq!(evidence.runs.len(), 1);
    evidence.runs.remove(0)
}

pub fn refusal(input: impl AsRef<[u8]>) -> String {
    read(input).unwrap_err().to_string()
}

/// The length of each pause, in microseconds.
pub fn pause_micros(run: &Run) -> Vec<i64> {
    run.pauses.iter().map(|pause| pause.duration.0 / 1_000).collect()
}
