//! The events as CSV, safe to open in a spreadsheet.

use std::io::{self, Write};

use pausetrail_analyze::list_events;
use pausetrail_model::{Bytes, Evidence, Nanos, Run};
use pausetrail_report::{EventQuery, EventRow};

use crate::words::printable;

const HEADER: [&str; 19] = [
    "jvm",
    "run",
    "time_s",
    "time_utc",
    "kind",
    "gc_id",
    "cause",
    "duration_ms",
    "time_to_safepoint_ms",
    "heap_before_bytes",
    "heap_after_bytes",
    "capacity_bytes",
    "user_ms",
    "sys_ms",
    "real_ms",
    "notes",
    "file",
    "line",
    "collector",
];

/// Rows are made this many at a time, so that memory does not follow their number.
const BATCH: usize = 4_096;

/// Writes the events that each query lists. What was not recorded is an empty cell.
pub fn events_csv(out: impl Write, evidence: &Evidence, queries: &[EventQuery]) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(HEADER).map_err(io_error)?;
    for query in queries {
        let Some(run) = evidence.runs.get(query.jvm) else { continue };
        let events = list_events(evidence, query);
        for start in (0..events.len()).step_by(BATCH) {
            for event in events.rows(evidence, start..events.len().min(start + BATCH)) {
                writer.write_record(cells(run, &event)).map_err(io_error)?;
            }
        }
    }
    writer.flush()
}

/// Keeps the kind of an I/O error, by which a caller knows a closed pipe.
fn io_error(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => error.into(),
    }
}

fn cells(run: &Run, event: &EventRow) -> [String; HEADER.len()] {
    let millis = |time: Option<Nanos>| cell(time.map(Nanos::millis));
    let bytes = |size: Option<Bytes>| cell(size.map(|size| size.0));
    let cpu = |part: usize| millis(event.cpu.map(|times| times[part]));
    [
        text(&run.label),
        (u64::from(run.restart) + 1).to_string(),
        cell(run.clock.is_timed().then(|| event.at.secs())),
        cell(run.clock.wall_time(event.at).map(|wall| wall.civil(0))),
        event.kind.label().to_owned(),
        cell(event.gc_id),
        text(event.cause.as_deref().unwrap_or_default()),
        millis(event.duration),
        millis(event.time_to_safepoint),
        bytes(event.before),
        bytes(event.after),
        bytes(event.capacity),
        cpu(0),
        cpu(1),
        cpu(2),
        text(&event.notes.join(", ")),
        text(&event.location.file),
        cell(event.location.line),
        cell(run.jvm.collector),
    ]
}

fn cell(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// Puts an apostrophe before anything that a spreadsheet would take for a formula. That includes
/// what follows a semicolon, where many locales start a new cell.
fn text(text: &str) -> String {
    let guarded = |piece: &str| {
        let start = piece.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        let is_formula = start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        format!("{}{piece}", if is_formula { "'" } else { "" })
    };
    printable(text).split(';').map(guarded).collect::<Vec<_>>().join(";")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_cell_is_a_formula() {
        let guarded = ["=1+1", "\t@SUM(A1)", "a;-2", "gc-1.log"].map(text);
        assert_eq!(guarded, ["'=1+1", "' @SUM(A1)", "a;'-2", "gc-1.log"]);
    }
}
