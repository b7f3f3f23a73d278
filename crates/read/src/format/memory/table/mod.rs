//! Resident memory over time, as CSV from a script or a dashboard.

mod cell;
mod header;

use std::collections::BTreeMap;

use pausetrail_model::{Jvm, MemoryReading, Name, Place, plural};

use self::cell::{UNITS, amount, cells, time};
use self::header::{Column, Header};
use crate::dialect::{Claim, Dialect, Line};
use crate::record::{Sink, Stamp};

/// The resident sizes that a JVM may have. Within them, a unit that is not stated can be told.
const PLAUSIBLE: std::ops::RangeInclusive<u64> = (32 << 20)..=(256 << 30);
/// How dashboards spell a time at which there was no process to measure.
const GAPS: [&str; 6] = ["", "-", "nan", "null", "n/a", "undefined"];

#[derive(Default)]
pub(crate) struct ResidentTable {
    open: Option<Table>,
}

struct Table {
    header: Header,
    /// The rows of each pod or process, which is one unnamed series in most tables.
    series: BTreeMap<(usize, String), Vec<Row>>,
    undated: u64,
    /// Sizes that are neither a number nor a gap in the series.
    unread: u64,
}

struct Row {
    taken: Stamp,
    place: Place,
    value: f64,
    /// If the cell states its own.
    unit: Option<u64>,
}

impl Dialect for ResidentTable {
    fn keywords() -> Vec<&'static str> {
        header::KEYWORDS.into()
    }

    fn locate(raw: &[u8]) -> Option<usize> {
        Header::of(raw).map(|_| 0)
    }

    fn read(&mut self, line: &Line<'_>, sink: &mut dyn Sink) -> Claim {
        if let Some(claim) = self.read_next(line, sink) {
            return claim;
        }
        let Some(header) = Header::of(line.text) else { return Claim::NotMine };
        self.finish(sink);
        self.open = Some(Table { header, series: BTreeMap::new(), undated: 0, unread: 0 });
        Claim::Understood
    }

    fn read_next(&mut self, line: &Line<'_>, _sink: &mut dyn Sink) -> Option<Claim> {
        self.open.as_mut()?.take_row(line).then_some(Claim::Understood)
    }

    fn is_open(&self) -> bool {
        self.open.is_some()
    }

    fn finish(&mut self, sink: &mut dyn Sink) {
        let Some(Table { header, series, undated, unread }) = self.open.take() else { return };
        if undated > 0 {
            sink.problem(format!(
                "The times of {} of memory could not be read, so they are not used. Write them as \
                 2026-03-11T09:14:05Z, or as seconds since 1970.",
                plural(undated, "row")
            ));
        }
        if unread > 0 {
            let sizes = plural(unread, "size");
            sink.problem(format!("{sizes} in the table of memory could not be read as a number."));
        } else if series.is_empty() && undated == 0 {
            sink.problem("The table of memory has a header, but no row with a size.".to_owned());
        }
        let has_several = series.len() > 1;
        for (number, ((column, subject), rows)) in series.into_iter().enumerate() {
            let column = &header.columns[column];
            let Some(unit) = column.unit.or_else(|| unit_of(&rows)) else {
                sink.problem(format!(
                    "The unit of the column \"{}\" cannot be told. Put it in the name: rss_bytes, \
                     rss_kb or rss_mb.",
                    column.name
                ));
                continue;
            };
            let is_pid = header.subject.is_some_and(|(_, is_pid)| is_pid);
            let host = if subject.is_empty() { &column.name } else { &subject };
            let jvm = Jvm {
                pid: subject.parse().ok().filter(|_| is_pid),
                host: (has_several && !is_pid).then(|| Name::from(host.as_str())),
                ..Jvm::default()
            };
            if number > 0 {
                sink.jvm_started();
            }
            for row in rows {
                let size = row.value * row.unit.unwrap_or(unit) as f64;
                let reading = MemoryReading::from_iter([(column.gauge, size as u64)]);
                sink.snapshot(row.taken, row.place, jvm.clone(), reading.into());
            }
        }
    }
}

impl Table {
    fn take_row(&mut self, line: &Line<'_>) -> bool {
        let header = &self.header;
        if !line.text.contains(&header.delimiter) {
            return false;
        }
        let cells = cells(line.text, header.delimiter);
        let cell = |index: usize| cells.get(index).map_or("", String::as_str);
        if !cell(header.time).contains(|letter: char| letter.is_ascii_digit()) {
            return false;
        }
        let decimal_mark = if header.delimiter == b';' { ',' } else { '.' };
        let amount = |column: &Column| amount(cell(column.index), column.unit, decimal_mark);
        let amounts = header.columns.iter().map(amount);
        let amounts: Vec<_> = amounts.enumerate().filter_map(|(at, it)| Some((at, it?))).collect();
        let Some(taken) = time(cell(header.time), header.is_uptime) else {
            self.undated += u64::from(!amounts.is_empty());
            return !amounts.is_empty();
        };
        let is_gap = |text: &str| GAPS.iter().any(|gap| text.eq_ignore_ascii_case(gap));
        let filled = header.columns.iter().filter(|it| !is_gap(cell(it.index))).count();
        let is_row = cells.len() == header.width || !amounts.is_empty();
        if is_row {
            self.unread += filled.saturating_sub(amounts.len()) as u64;
        }
        let subject = header.subject.map_or("", |(index, _)| cell(index));
        for &(column, (value, unit)) in amounts.iter().filter(|(_, (value, _))| *value > 0.0) {
            let rows = self.series.entry((column, subject.to_owned())).or_default();
            rows.push(Row { taken, place: line.place, value, unit });
        }
        is_row
    }
}

/// The one unit in which the rows could be a JVM's.
fn unit_of(rows: &[Row]) -> Option<u64> {
    let bare = rows.iter().filter(|row| row.unit.is_none()).map(|row| row.value);
    let Some(peak) = bare.reduce(f64::max) else { return Some(1) };
    let mut fitting =
        UNITS.iter().filter(|(_, unit)| PLAUSIBLE.contains(&((peak * *unit as f64) as u64)));
    fitting.next().filter(|_| fitting.next().is_none()).map(|it| it.1)
}
