//! CSV with a header that names a column of text.

use std::io::BufRead;

use super::fields::{self, Fields, Rank, Role};
use super::{MOST_LINES_ABOVE, Row, Rows, json};

const DELIMITERS: [u8; 3] = *b",;\t";
const LONGEST_HEADING: usize = 80;

#[derive(Debug, PartialEq)]
pub(crate) struct Table {
    delimiter: u8,
    lines_above: usize,
    columns: Vec<Option<Rank>>,
}

impl Table {
    pub fn recognise(head: &[u8]) -> Option<Self> {
        let lines = head.split(|&byte| byte == b'\n').take(MOST_LINES_ABOVE);
        lines.enumerate().find_map(|(lines_above, line)| {
            DELIMITERS.into_iter().find_map(|delimiter| {
                let table = Self { delimiter, lines_above, columns: header(line, delimiter)? };
                table.fits(head).then_some(table)
            })
        })
    }

    /// Whether rows follow the header. A query above its results also lists the names of fields.
    fn fits(&self, head: &[u8]) -> bool {
        const TRIED: usize = 3;
        let mut below = head.splitn(self.lines_above + 2, |&byte| byte == b'\n');
        let mut below = below.nth(self.lines_above + 1).unwrap_or_default();
        let mut rows = reader(&mut below, self.delimiter).into_byte_records().flatten().take(TRIED);
        rows.any(|row| row.len() >= self.columns.len())
    }

    pub fn read(&self, text: &mut dyn BufRead, rows: Rows<'_>) -> Result<(), String> {
        for _ in 0..=self.lines_above {
            text.skip_until(b'\n').map_err(|error| error.to_string())?;
        }
        let mut table = reader(text, self.delimiter);
        let mut record = csv::ByteRecord::new();
        while table.read_byte_record(&mut record).map_err(|error| error.to_string())? {
            // A record's own position is from before the empty lines that precede it.
            let breaks = memchr::memchr_iter(b'\n', record.as_slice()).count() as u64;
            let by_end = (table.position().line() - 1).saturating_sub(breaks);
            let by_start = record.position().map_or(0, csv::Position::line);
            let line = by_end.max(by_start) + self.lines_above as u64 + 1;
            let line = u32::try_from(line).unwrap_or(u32::MAX);
            if self.row(&record, line).is_some_and(|row| !rows(json::unwrapped(row))) {
                break;
            }
        }
        Ok(())
    }

    fn row(&self, record: &csv::ByteRecord, line: u32) -> Option<Row> {
        let mut fields = Fields::default();
        let mut cells = record.iter().map(|cell| String::from_utf8_lossy(cell).into_owned());
        for (column, rank) in self.columns.iter().enumerate() {
            let Some(mut cell) = cells.next() else { break };
            // Some exports do not quote their last column, though a GC line has commas in it.
            if column + 1 == self.columns.len() {
                for more in cells.by_ref() {
                    cell.push(self.delimiter.into());
                    cell.push_str(&more);
                }
            }
            if rank.is_some() || fields::is_from_jvm(&cell) {
                fields.add(*rank, cell.trim_end_matches(['\r', self.delimiter.into()]), line);
            }
        }
        fields.into_row()
    }
}

fn reader(text: &mut dyn BufRead, delimiter: u8) -> csv::Reader<&mut dyn BufRead> {
    let mut format = csv::ReaderBuilder::new();
    format.delimiter(delimiter).has_headers(false).flexible(true);
    format.terminator(csv::Terminator::Any(b'\n')).from_reader(text)
}

/// The rank of each column, if the line is a header with a column of text.
fn header(mut line: &[u8], delimiter: u8) -> Option<Vec<Option<Rank>>> {
    // Building a parser is dear, and most lines have no word that could be a heading.
    let mut words = std::str::from_utf8(line).ok()?.split(char::from(delimiter));
    words.find_map(|word| fields::rank(word.trim().trim_matches('"').trim()))?;
    let mut record = csv::StringRecord::new();
    reader(&mut line, delimiter).read_record(&mut record).ok()?;
    let is_heading = |cell: &str| {
        cell.len() <= LONGEST_HEADING
            && !cell.ends_with(':')
            && !cell.trim_start().starts_with(|first: char| first.is_ascii_digit() || first == '[')
            && !cell.bytes().any(|byte| DELIMITERS.contains(&byte))
    };
    let columns: Vec<_> = record.iter().map(|cell| fields::rank(cell.trim())).collect();
    let has_text = columns.iter().flatten().any(|&(role, _)| role == Role::Text);
    // A lone word such as `log` or `text` is more often a label above a paste.
    let is_table = columns.len() > 1 || record.iter().any(|cell| cell.trim().ends_with("message"));
    (has_text && is_table && record.iter().all(is_heading)).then_some(columns)
}
