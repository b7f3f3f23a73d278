//! The events as CSV, safe to open in a spreadsheet.

use std::io::{self, Write};

use pausetrail_analyze::list_events;
use pausetrail_model::{Evidence, Nanos, Run};
use pausetrail_report::{EventQuery, EventRow};

use crate::words::printable;

type Cell = fn(&Run, &EventRow) -> String;

const COLUMNS: [(&str, Cell); 19] = [
    ("jvm", |run, _| text(&run.label)),
    ("run", |run, _| (u64::from(run.restart) + 1).to_string()),
    ("time_s", |run, event| cell(run.clock.is_timed().then(|| event.at.secs()))),
    ("time_utc", |run, event| cell(run.clock.wall_time(event.at).map(|wall| wall.civil(0)))),
    ("kind", |_, event| event.kind.label().to_owned()),
    ("gc_id", |_, event| cell(event.gc_id)),
    ("cause", |_, event| text(event.cause.as_deref().unwrap_or_default())),
    ("duration_ms", |_, event| cell(event.duration.map(Nanos::millis))),
    ("time_to_safepoint_ms", |_, event| cell(event.time_to_safepoint.map(Nanos::millis))),
    ("heap_before_bytes", |_, event| cell(event.before.map(|size| size.0))),
    ("heap_after_bytes", |_, event| cell(event.after.map(|size| size.0))),
    ("capacity_bytes", |_, event| cell(event.capacity.map(|size| size.0))),
    ("user_ms", |_, event| cell(event.cpu.map(|[user, _, _]| user.millis()))),
    ("sys_ms", |_, event| cell(event.cpu.map(|[_, sys, _]| sys.millis()))),
    ("real_ms", |_, event| cell(event.cpu.map(|[_, _, real]| real.millis()))),
    ("notes", |_, event| text(&event.notes.join(", "))),
    ("file", |_, event| text(&event.location.file)),
    ("line", |_, event| cell(event.location.line)),
    ("collector", |run, _| cell(run.jvm.collector)),
];

/// Rows are made this many at a time, so that memory does not follow their number.
const BATCH: usize = 4_096;

/// Writes the events that each query lists. What was not recorded is an empty cell.
pub fn events_csv(out: impl Write, evidence: &Evidence, queries: &[EventQuery]) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(COLUMNS.map(|(name, _)| name)).map_err(io_error)?;
    for query in queries {
        let Some(run) = evidence.runs.get(query.jvm) else { continue };
        let events = list_events(evidence, query);
        for start in (0..events.len()).step_by(BATCH) {
            for event in events.rows(evidence, start..events.len().min(start + BATCH)) {
                writer
                    .write_record(COLUMNS.map(|(_, cell)| cell(run, &event)))
                    .map_err(io_error)?;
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
