//! Request times: CSV or JSON Lines with a time and a duration, and access logs.

mod access_log;
mod fields;
mod table;

use pausetrail_model::{
    EvidenceKind, Nanos, Place, Request, RequestForm, RequestStamp, StableSort, TimeUnit,
};

use self::fields::{Entry, Length};
use self::table::Table;
use crate::cursor::contains_any;
use crate::dialect::{Claim, Dialect, Line};
use crate::record::{Record, Sink, Stamp};

const NO_DURATIONS: &str = "This access log has no durations. Add %D to its pattern in Apache or \
    Tomcat, or $request_time in nginx.";

/// Whether the start of a source is a table of requests, and not an export of log lines.
pub(crate) fn is_table(head: &[u8]) -> bool {
    const TITLE_LINES: usize = 8;
    let is_log = contains_any(head, &["GC(", "[GC", "[gc", "Full GC", "afepoint", "OutOfMemory"]);
    let head = head.strip_prefix("\u{feff}".as_bytes()).unwrap_or(head);
    let mut lines = head.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).take(TITLE_LINES);
    !is_log
        && lines.any(|line| Table::from_header(line).is_some() || table::json_entry(line).is_some())
}

#[derive(Default)]
pub(crate) struct Requests {
    table: Option<Table>,
    /// Held back until the end, when their sizes suggest the unit of those that state none.
    entries: Vec<(Entry, Place)>,
    /// A header has said that the numbers below it are something else, such as `rss_bytes`.
    other_column: Option<String>,
    has_other_rows: bool,
    is_access_log: bool,
    without_duration: bool,
    /// How many rows could not be read, and why the first could not.
    unread: Option<(u64, String)>,
}

impl Dialect for Requests {
    /// Of an access log, and of the names of durations, less a first letter of either case.
    fn keywords() -> Vec<&'static str> {
        vec![
            " HTTP",
            "uration",
            "atency",
            "lapsed",
            "took",
            "esponse_time",
            "esponseTime",
            "equest_time",
        ]
    }

    /// A table goes on after rows that cannot be read.
    fn is_open(&self) -> bool {
        self.table.is_some()
    }

    fn locate(raw: &[u8]) -> Option<usize> {
        // The client's address is part of the record, and no prefix that names a JVM.
        access_log::after_client(raw).map(|_| 0)
    }

    fn read(&mut self, line: &Line<'_>, _: &mut dyn Sink) -> Claim {
        let entry = if let Some(text) = access_log::after_client(line.text) {
            let entry = access_log::entry(text);
            self.is_access_log |= entry.is_some();
            self.without_duration |= entry.is_none();
            entry.map(Ok)
        } else if let Some(table) = Table::from_header(line.text) {
            self.table = Some(table);
            return Claim::Understood;
        } else if self.table.is_none()
            && let Some(column) = table::other_column(line.text)
        {
            self.other_column = Some(column);
            return Claim::NotMine;
        } else {
            table::json_entry(line.text).or_else(|| match &mut self.table {
                Some(table) => table.entry(line.text),
                None if self.other_column.is_some() => {
                    self.has_other_rows |= table::bare_entry(line.text).is_some();
                    None
                }
                None => table::bare_entry(line.text).map(Ok),
            })
        };
        match entry {
            Some(Ok(entry)) => self.entries.push((entry, line.place)),
            Some(Err(why)) => {
                let number = line.place.line_number();
                self.unread.get_or_insert_with(|| (0, format!("line {number}: {why}"))).0 += 1;
                return Claim::NotMine;
            }
            None => return Claim::NotMine,
        }
        Claim::Understood
    }

    fn finish(&mut self, sink: &mut dyn Sink) {
        if let Some((count, first)) = self.unread.take() {
            let rows =
                if count == 1 { "row of request times was" } else { "rows of request times were" };
            sink.problem(format!("{count} {rows} left out. See {first}."));
        }
        if self.without_duration && self.entries.is_empty() {
            sink.problem(NO_DURATIONS.to_owned());
        }
        if let Some(column) = self.other_column.take().filter(|_| self.has_other_rows) {
            sink.problem(format!(
                "The column \"{column}\" was not used. If it holds the lengths of requests, name \
                 it duration_ms."
            ));
        }
        let usual = self.usual_form();
        for (entry, place) in std::mem::take(&mut self.entries) {
            let form = RequestForm {
                stamp: entry.stamp.unwrap_or(usual.stamp),
                stamp_stated: entry.stamp.is_some(),
                unit: entry.length.unit.unwrap_or(usual.unit),
                unit_stated: entry.length.unit.is_some(),
                zone_stated: entry.time.zone_stated,
                ..usual
            };
            let duration = form.unit.length().scaled(entry.length.amount);
            let request = Request { at: entry.time.at, duration, form, place };
            sink.push(EvidenceKind::Requests, Stamp::default(), Record::Request(request));
        }
    }
}

impl Requests {
    /// The likeliest reading of what the entries leave open.
    fn usual_form(&self) -> RequestForm {
        let lengths = self.entries.iter().map(|(entry, _)| entry.length);
        let mut amounts: Vec<f64> =
            lengths.filter(|it| it.unit.is_none()).map(|it: Length| it.amount).collect();
        amounts.stable_sort_by(f64::total_cmp);
        let fractional = amounts.iter().any(|amount| amount.fract() > 0.0);
        let unit = match amounts.get(amounts.len() / 2).copied().unwrap_or_default() {
            median if fractional && (self.is_access_log || median < 1.0) => TimeUnit::Seconds,
            median if self.is_access_log && median >= 1e3 => TimeUnit::Microseconds,
            ..5e3 => TimeUnit::Milliseconds,
            ..1e6 => TimeUnit::Microseconds,
            _ => TimeUnit::Nanoseconds,
        };
        // Apache, which writes microseconds, stamps the arrival. Most others stamp the answer.
        let is_apache = self.is_access_log && unit == TimeUnit::Microseconds;
        let second = Nanos::from_secs(1).0;
        RequestForm {
            stamp: if is_apache { RequestStamp::Start } else { RequestStamp::End },
            unit,
            whole_seconds: self.entries.iter().all(|(entry, _)| entry.time.at.0 % second == 0),
            ..RequestForm::default()
        }
    }
}
