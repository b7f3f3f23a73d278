//! Tells whether a terminal, a mail program or a person broke the lines of a text.
//!
//! The lengths of the rows suggest how. Each way of joining them is then tried, and is kept only
//! if the text reads better with it than without.

use std::cmp::Reverse;
use std::iter::successors;
use std::ops::RangeInclusive;

use pausetrail_model::{SourceId, StableSort};

use super::legibility::Legibility;
use crate::cursor::{Cursor, contains_any};
use crate::format::DIALECTS;
use crate::scan::pass::Pass;
use crate::scan::rows::Row;

/// Enough text to judge its shape by, and more than any record.
const SAMPLE: usize = 16 << 10;
const WIDTHS: RangeInclusive<usize> = 60..=250;
const MOST_SAMPLES: usize = 5;
const LONG_WORD: usize = 12;
/// How the lines of a GC log end when nothing has cut them.
const NATURAL_ENDS: [&str; 7] = ["]", "ms", "secs", "seconds", " ns", " total", "0s"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Wrap {
    width: usize,
    /// Lines were broken at spaces, which were dropped, rather than at the last column.
    at_words: bool,
}

impl Wrap {
    /// Judges by the start of the text and by the first places where a record looks cut, since
    /// application output, or lines that fit, may come first.
    pub fn detect(text: &[u8]) -> Option<Self> {
        let cuts = successors(cut_record(text, 0), |&from| cut_record(text, from + SAMPLE));
        let starts = [0].into_iter().chain(cuts);
        let samples = starts.map(|from| &text[from..text.len().min(from + SAMPLE)]);
        let samples: Vec<&[u8]> = samples.take(MOST_SAMPLES).collect();
        let mut ways: Vec<_> = samples.iter().map(|sample| Self::of_sample(sample)).collect();
        ways.dedup();
        match ways[..] {
            [only] => only,
            // Of those that read equally well, the earliest that adds no spaces is taken.
            _ => {
                ways.reverse();
                ways.stable_sort_by_key(|way| way.is_none_or(|wrap| !wrap.at_words));
                best(&ways, &samples)
            }
        }
    }

    fn of_sample(head: &[u8]) -> Option<Self> {
        let rows =
            head.split(|&byte| byte == b'\n').map(|row| row.strip_suffix(b"\r").unwrap_or(row));
        let rows: Vec<&[u8]> = rows.collect();
        let cuts = rows.windows(2).filter(|pair| looks_cut(pair[0], pair[1]));
        // The length of each row that was cut, and whether it is part of a JVM's log.
        let cuts: Vec<_> =
            cuts.map(|pair| (pair[0].len(), starts_log_record(&pair.concat()))).collect();
        cuts.first()?;

        let longest = |is_ours: fn(&[u8]) -> bool| {
            rows.iter().copied().filter(|row| is_ours(row)).max_by_key(|row| row.len())
        };
        let longest = longest(starts_log_record).or_else(|| longest(starts_any_record));
        let longest = longest.unwrap_or_default();
        let cut_at = |width: usize| cuts.iter().filter(|cut| cut.0 == width).count();
        let widths = longest.len().max(*WIDTHS.start())..=*WIDTHS.end();
        let width = widths.max_by_key(|&width| (cut_at(width), Reverse(width)))?;

        let at_column = Some(Self { width, at_words: false });
        let at_words = Some(Self { width: unquoted(longest).len(), at_words: true });
        let records_cut = || cuts.iter().filter(|cut| cut.1 && cut.0 + LONG_WORD >= width);
        let at_last_column =
            records_cut().filter(|cut| (width - 1..=width).contains(&cut.0)).count();
        // Of those that read equally well, the last is taken.
        let ways = match at_last_column > 1 && at_last_column * 3 > records_cut().count() * 2 {
            true => [at_words, None, at_column],
            false => [at_column, at_words, None],
        };
        best(&ways, &[head])
    }

    /// The row without the marks that a mail program puts before each.
    fn row(self, text: &[u8]) -> &[u8] {
        let text = text.strip_suffix(b"\r").unwrap_or(text);
        if self.at_words { unquoted(text) } else { text }
    }

    /// What stood before `next`, if it goes on where the rows so far were broken off.
    fn joint(self, rows: &[u8], next: &[u8]) -> Option<&'static [u8]> {
        let row = rows.rsplit(|&byte| byte == b'\n').next()?;
        if next.is_empty() || next.get(..4) == rows.get(..4) {
            return None;
        }
        let room = self.width.checked_sub(row.len());
        if self.at_words {
            if lost_its_message(row, next) {
                return Some(b" ");
            }
            let first_word = next.iter().take_while(|&&byte| byte != b' ').count();
            let is_full = room.unwrap_or(0) <= first_word && first_word > 0;
            let goes_on = is_full || (!ends_naturally(row) && has_figures(next));
            let is_hyphen = matches!(row, [.., b'!'..=b'~', b'-']);
            return (goes_on && (row.ends_with(b":") || !begins_anew(next)))
                .then_some(if is_hyphen { b"" } else { b" " });
        }
        match room? {
            0 if ends_naturally(row) && starts_log_record(next) => {
                (!starts_log_record(rows)).then_some(b"")
            }
            0 if next[0].is_ascii_uppercase() && begins_anew(next) => Some(b" "),
            0 => Some(b""),
            // Copying from a terminal drops a space in the last column.
            1 if !begins_anew(next) || !starts_log_record(rows) => Some(b" "),
            _ => None,
        }
    }
}

/// Joins lines as they come.
pub(super) struct Unwrapper {
    wrap: Wrap,
    /// The rows so far of one line, with a line feed after each joint.
    joined: Vec<u8>,
    first_number: u32,
    rows: u32,
}

impl Unwrapper {
    pub fn new(wrap: Wrap) -> Self {
        Self { wrap, joined: Vec::new(), first_number: 0, rows: 0 }
    }

    pub fn take(&mut self, row: Row<'_>, read: &mut dyn FnMut(Row<'_>)) {
        let text = self.wrap.row(row.text);
        let may_go_on = self.rows > 0 && self.joined.len() < SAMPLE;
        match may_go_on.then(|| self.wrap.joint(&self.joined, text)).flatten() {
            Some(joint) => self.joined.extend([joint, b"\n"].concat()),
            None => {
                self.flush(read);
                self.first_number = row.number;
            }
        }
        self.joined.extend_from_slice(text);
        self.rows += 1;
    }

    pub fn flush(&mut self, read: &mut dyn FnMut(Row<'_>)) {
        if self.rows > 0 {
            self.joined.retain(|&byte| byte != b'\n');
            read(Row { lines: self.rows, ..Row::plain(&self.joined, self.first_number) });
            self.joined.clear();
            self.rows = 0;
        }
    }
}

/// The last of the ways in which the samples read best.
fn best(ways: &[Option<Wrap>], samples: &[&[u8]]) -> Option<Wrap> {
    let legibility = |way| Legibility::of(samples.iter().map(|sample| read(sample, way)));
    let as_given = legibility(None);
    let rank = |way: &Option<Wrap>| way.map_or(as_given, |_| legibility(*way)).rank(as_given);
    ways.iter().copied().max_by_key(rank)?
}

fn read(sample: &[u8], wrap: Option<Wrap>) -> Pass {
    let (mut pass, mut unwrapper) = (Pass::new(SourceId(0)), wrap.map(Unwrapper::new));
    let read = &mut |row: Row<'_>| pass.read_row(row);
    for (text, number) in sample.split(|&byte| byte == b'\n').zip(1..) {
        match &mut unwrapper {
            Some(unwrapper) => unwrapper.take(Row::plain(text, number), read),
            None => read(Row::plain(text, number)),
        }
    }
    unwrapper.iter_mut().for_each(|unwrapper| unwrapper.flush(read));
    pass
}

/// Where the first whole row after `from` starts that begins a JVM's record and looks cut.
fn cut_record(text: &[u8], from: usize) -> Option<usize> {
    let starts = memchr::memchr_iter(b'\n', text.get(from..)?).map(|end| from + end + 1);
    let mut rows = starts.clone().zip(starts.skip(1)).map(|(start, end)| {
        let row = &text[start..end - 1];
        (start, row.strip_suffix(b"\r").unwrap_or(row))
    });
    let mut above = rows.next()?;
    rows.find_map(|row| {
        let (start, cut) = std::mem::replace(&mut above, row);
        (looks_cut(cut, row.1) && starts_log_record(&[cut, row.1].concat())).then_some(start)
    })
}

fn looks_cut(row: &[u8], next: &[u8]) -> bool {
    let (row, next) = (unquoted(row), unquoted(next));
    !row.is_empty()
        && !next.is_empty()
        && next.get(..4) != row.get(..4)
        && ((!ends_naturally(row) && !begins_anew(next)) || lost_its_message(row, next))
}

fn ends_naturally(row: &[u8]) -> bool {
    NATURAL_ENDS.iter().any(|end| row.trim_ascii_end().ends_with(end.as_bytes()))
}

/// Whether a row has only decorators and a GC id, above one with none. That may read as a record
/// of its own, but would have no time.
fn lost_its_message(row: &[u8], next: &[u8]) -> bool {
    let mut message = Cursor::new(row);
    while message.attempt(|it| it.expect("[")?.until("]")).is_some() {}
    message.attempt(|it| it.skip_spaces().expect("GC(")?.until(")"));
    matches!(row, [b'[', b'0'..=b'9', ..])
        && message.is_empty()
        && next.trim_ascii_start().first().is_some_and(u8::is_ascii_alphabetic)
}

/// Whether a row holds what the later half of a record does.
fn has_figures(row: &[u8]) -> bool {
    let is_duration = matches!(row.trim_ascii(), [b'0'..=b'9', .., b'm', b's']);
    is_duration || contains_any(row, &["M->", "K->", "M (", " secs", " seconds", " ns"])
}

/// Whether a row starts with a record, or with a prefix in brackets and then a record.
fn begins_anew(row: &[u8]) -> bool {
    let is_second_half = row.starts_with(b"Stopping") || row.starts_with(b"[Times");
    !is_second_half
        && ((row.starts_with(b"[") && starts_log_record(row))
            || DIALECTS.iter().any(|dialect| (dialect.locate)(row) == Some(0)))
}

fn starts_log_record(row: &[u8]) -> bool {
    DIALECTS.iter().any(|dialect| dialect.is_jvm_log && (dialect.locate)(row).is_some())
}

fn starts_any_record(row: &[u8]) -> bool {
    DIALECTS.iter().any(|dialect| (dialect.locate)(row).is_some())
}

fn unquoted(row: &[u8]) -> &[u8] {
    let marks = row.iter().take_while(|&&byte| row[0] == b'>' && b"> ".contains(&byte)).count();
    &row[row[..marks].iter().rposition(|&byte| byte == b' ').map_or(0, |space| space + 1)..]
}
