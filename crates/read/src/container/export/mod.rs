//! JSON, JSON Lines and CSV from log platforms.
//!
//! No platform has code of its own. Each wraps a line of text in a row, beside a time and the
//! name of a pod, and [`fields`] knows those by the names that they usually have.

mod fields;
mod json;

mod table;

#[cfg(test)]
mod tests;

use std::cell::Cell;
use std::io::{self, BufRead};

use pausetrail_model::Bytes;

pub(crate) use self::json::read_line;
use self::table::Table;
use super::stream::ReadWith;
use crate::cursor;
use crate::record::Stamp;
use crate::scan;

/// The parsers hold a whole row or string, so a quote that never closes must not run on.
const LONGEST_ROW: Bytes = Bytes::from_mib(64);

/// How far down a header or the first row may stand, under a title or a shell prompt.
const MOST_LINES_ABOVE: usize = 12;

/// One message of an export.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Row {
    pub text: Vec<u8>,
    /// The line of the file on which the row has its text.
    pub line: u32,
    pub shipped: Stamp,
    /// Its date may have the day or the month first, and so was not read.
    pub has_ambiguous_date: bool,
    /// The pod, container or host, or empty.
    pub origin: String,
}

impl Row {
    pub fn borrowed(&self) -> scan::Row<'_> {
        let origin = Some(&*self.origin);
        scan::Row { shipped: &self.shipped, origin, ..scan::Row::plain(&self.text, self.line) }
    }
}

/// Takes rows, and answers whether it wants more.
pub(crate) type Rows<'a> = &'a mut dyn FnMut(Row) -> bool;

#[derive(Debug, PartialEq)]
pub(crate) enum Export {
    /// One or more JSON values of any shape.
    Json,
    /// An object on each line, perhaps among lines of plain text.
    JsonLines,
    Table(Table),
}

impl Export {
    pub fn recognise(head: &[u8]) -> Option<Self> {
        let lines = head.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
        if json::opens_document(head) {
            // A container's status is JSON too, but no export: its lines are read as they are.
            return (!cursor::contains(head, "\"OOMKilled\"")).then_some(Self::Json);
        }
        if lines.take(MOST_LINES_ABOVE).any(json::is_object) {
            return Some(Self::JsonLines);
        }
        Table::recognise(head).map(Self::Table)
    }

    /// Gives the rows in the order of the file. An error is a sentence on why the rest could not
    /// be read.
    pub fn read(&self, text: &mut dyn BufRead, rows: Rows<'_>) -> Result<(), String> {
        let in_row = Cell::new(0);
        let mut text = io::BufReader::new(ReadWith(|buffer: &mut [u8]| {
            let read = if in_row.get() > LONGEST_ROW.0 { 0 } else { text.read(buffer)? };
            in_row.set(in_row.get() + read as u64);
            Ok(read)
        }));
        let is_too_long = || in_row.get() > LONGEST_ROW.0;
        let rows = &mut |row| {
            !is_too_long() && {
                in_row.set(0);
                rows(row)
            }
        };
        let outcome = match self {
            Self::Json => json::read_document(&mut text, rows),
            Self::JsonLines => json::read_lines(&mut text, rows),
            Self::Table(table) => table.read(&mut text, rows),
        };
        if is_too_long() {
            return Err(format!(
                "One row of this export is longer than the limit of {LONGEST_ROW}, so the rest \
                 was not read. Export the log lines alone."
            ));
        }
        outcome
    }
}
