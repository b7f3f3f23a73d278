//! Reads a few lines of a source again, to show a record in its context.

use std::io::{BufRead, Read, Seek};
use std::ops::RangeInclusive;

use pausetrail_model::in_reading_order;

use super::export::Export;
use super::{Content, Contents, unpack};
use crate::limits::Budget;
use crate::scan;

/// More of one line would not be read by anyone.
const LONGEST_SHOWN: u64 = 16 << 10;

/// The lines of a source that fall in `range`, each with its number from 1.
///
/// `name` is what `input` was called when it was read, and `source_name` is the source's own,
/// such as `logs.zip/gc.log`. For an export these are the lines of its messages, and those of
/// one message share a number. Lines that cannot be read are left out.
pub fn fetch_lines(
    name: &str,
    mut input: impl Read + Seek,
    source_name: &str,
    range: RangeInclusive<u32>,
) -> Vec<(u32, String)> {
    let mut search = Search { source_name, range, found: None };
    unpack(name, &mut input, &Budget::default(), &mut search);
    search.found.unwrap_or_default()
}

struct Search<'a> {
    source_name: &'a str,
    range: RangeInclusive<u32>,
    found: Option<Vec<(u32, String)>>,
}

impl Contents for Search<'_> {
    fn file(&mut self, name: &str, content: Content<'_>) {
        if let Content::Text { head, text } = content
            && name == self.source_name
        {
            self.found = Some(match super::export_in(head) {
                Some(export) => messages(&export, text, &self.range),
                None => lines(text, scan::line_end(head), &self.range),
            });
        }
    }

    fn wants(&self, name: &str) -> bool {
        self.found.is_none() && super::leads_to(name, self.source_name)
    }
}

fn lines(text: &mut dyn BufRead, end: u8, range: &RangeInclusive<u32>) -> Vec<(u32, String)> {
    let first = (*range.start()).max(1);
    skip_lines(text, end, first as usize - 1);
    let read = (first..=*range.end()).map_while(|number| {
        let mut line = Vec::new();
        text.take(LONGEST_SHOWN).read_until(end, &mut line).ok().filter(|&length| length > 0)?;
        if !line.ends_with(&[end]) {
            skip_lines(text, end, 1);
        }
        Some((number, shown(&line)))
    });
    read.collect()
}

fn skip_lines(text: &mut dyn BufRead, end: u8, mut count: usize) {
    while let (1.., Ok(chunk @ [_, ..])) = (count, text.fill_buf()) {
        let ends = || memchr::memchr_iter(end, chunk);
        let in_chunk = ends().count();
        let last_end = (in_chunk >= count).then(|| ends().nth(count - 1)).flatten();
        let length = last_end.map_or(chunk.len(), |at| at + 1);
        count = count.saturating_sub(in_chunk);
        text.consume(length);
    }
}

fn messages(
    export: &Export,
    text: &mut dyn BufRead,
    range: &RangeInclusive<u32>,
) -> Vec<(u32, String)> {
    let mut found = Vec::new();
    // Damage was reported when the source was first read.
    let _ = export.read(text, &mut |row| {
        if range.contains(&row.line) {
            let lines = row.text.trim_ascii_end().split(|&byte| byte == b'\n');
            found.extend(lines.map(|line| (row.line, shown(line))));
        }
        row.line <= *range.end()
    });
    found
}

fn shown(line: &[u8]) -> String {
    let line = &line[..line.len().min(LONGEST_SHOWN as usize)];
    let line = String::from_utf8_lossy(line);
    in_reading_order(line.trim_end_matches(['\r', '\n']).trim_start_matches('\0')).into_owned()
}
