//! What precedes a record. It may give a time, and its stable part names the source.

use crate::cursor::{Cursor, trim_end_digits};
use crate::dialect::Line;
use crate::record::Stamp;

/// Words that differ from line to line of one source.
const VOLATILE: [&str; 12] = [
    "stdout", "stderr", "info", "warn", "warning", "error", "debug", "trace", "status", "notice",
    "out", "err",
];

/// Splits a prefix into its time, which is returned, and its stable words, which go in `label`.
pub(super) fn read(prefix: &[u8], label: &mut Vec<u8>) -> Stamp {
    label.clear();
    let (mut cursor, mut stamp) = (Cursor::new(prefix), Stamp::default());
    let mut after_stream = false;
    loop {
        let separator = cursor.take_while(|byte| !is_in_word(byte));
        if cursor.is_empty() {
            if is_cut_record(prefix) {
                label.clear();
            }
            return stamp;
        }
        if let Some(date) = cursor.date_time() {
            stamp = stamp.or(date);
        } else if cursor
            .attempt(date_without_year)
            .or_else(|| cursor.time_of_day().map(drop))
            .is_none()
        {
            let word = cursor.take_while(is_in_word);
            // A number is a count, unless it is an address, a pid or Tanuki's number for the JVM.
            let is_name = match word.iter().any(u8::is_ascii_alphabetic) {
                true => !(is_volatile(word) || (after_stream && word.len() == 1)),
                false if memchr::memchr_iter(b'.', word).count() == 3 => true,
                false => !label.is_empty() && (separator == b"[" || label.ends_with(b"jvm")),
            };
            after_stream = word.starts_with(b"std");
            if is_name {
                label.extend_from_slice(if label.is_empty() { b"" } else { b" " });
                label.extend_from_slice(without_line_number(word));
            }
        }
    }
}

/// Whether the prefix is what a cut left of a record's own start: `5s][info][gc] `, `C(12) ` or
/// `GC (Allocation Failure) `.
fn is_cut_record(prefix: &[u8]) -> bool {
    Cursor::new(prefix).eat_any(&["C(", "GC ", "Full GC"])
        || memchr::memchr2(b'[', b']', prefix).is_some_and(|at| prefix[at] == b']')
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.' | b'/' | 0x80..)
}

fn is_volatile(word: &[u8]) -> bool {
    VOLATILE.iter().any(|it| word.eq_ignore_ascii_case(it.as_bytes()))
}

/// Syslog's `Mar 11 09:14:09`, perhaps after the day of the week.
fn date_without_year(cursor: &mut Cursor<'_>) -> Option<()> {
    if cursor.eat_any(&["Mon ", "Tue ", "Wed ", "Thu ", "Fri ", "Sat ", "Sun "]) {
        return Some(());
    }
    cursor.month_name()?;
    cursor.skip_spaces().integer()?;
    cursor.skip_spaces().time_of_day().map(drop)
}

/// `grep -n` writes `gc.log-12-` before a line of context.
fn without_line_number(word: &[u8]) -> &[u8] {
    let Some(numbered) = word.strip_suffix(b"-") else { return word };
    trim_end_digits(numbered).strip_suffix(b"-").unwrap_or(numbered)
}

/// How a prefix ends, so that it can be taken off a line in which no record starts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Shape {
    /// The punctuation that closes the prefix, or a space.
    closer: u8,
    /// How many runs of it the prefix holds.
    runs: usize,
    padded: bool,
    /// The length of the file name, if the prefix is that of `grep`, whose `:` may also be a `-`.
    grep: Option<usize>,
}

impl Shape {
    pub fn of(prefix: &[u8]) -> Option<Self> {
        let last = *prefix.trim_ascii_end().last().filter(|_| !is_cut_record(prefix))?;
        let space = if prefix.ends_with(b"\t") { b'\t' } else { b' ' };
        let closer = if last.is_ascii_punctuation() && space == b' ' { last } else { space };
        let runs = run_ends(prefix, closer).count();
        (runs > 0).then_some(Self {
            closer,
            runs,
            padded: closer != b' ' && prefix.ends_with(b" "),
            grep: grep_name(prefix),
        })
    }

    /// That of kubectl's or Compose's prefix, which no application would write.
    pub fn of_container(raw: &[u8]) -> Option<Self> {
        let mut text = Cursor::new(raw);
        let name = text.word();
        let is_compose =
            matches!(name, [.., b'-' | b'_', b'0'..=b'9']) && text.skip_spaces().eat("|");
        let is_named = is_compose || name.starts_with(b"[pod/");
        let mut dated = *text.skip_spaces();
        if dated.date_time().is_some() {
            text = dated;
        }
        let length = raw[..raw.len() - text.rest().len()].trim_ascii_end().len();
        Self::of(raw.get(..=length)?).filter(|_| is_named)
    }

    /// The length of the prefix of this shape that `raw` starts with.
    pub fn measure(self, raw: &[u8]) -> Option<usize> {
        if let Some(length) = self.grep.and_then(|name| context_length(raw, name)) {
            return Some(length);
        }
        let end = run_ends(raw, self.closer).nth(self.runs - 1)?;
        match raw.get(end) {
            Some(b' ') if self.padded => Some(end + 1),
            Some(_) if self.padded => None,
            _ => Some(end),
        }
    }
}

/// The length of `gc.log` in `gc.log:`, in `gc.log:12:` or in the same with dashes.
fn grep_name(prefix: &[u8]) -> Option<usize> {
    let [numbered @ .., mark @ (b':' | b'-')] = prefix else { return None };
    let name = match trim_end_digits(numbered) {
        [] => &[],
        [name @ .., last] if last == mark => name,
        _ => numbered,
    };
    name.iter().all(|&byte| is_in_word(byte)).then_some(name.len())
}

/// The length of the prefix that `grep` gave a line, after a file name of a known length.
fn context_length(raw: &[u8], name: usize) -> Option<usize> {
    let mut text = Cursor::new(raw);
    text.take(name).iter().all(|&byte| is_in_word(byte)).then_some(())?;
    let mark = |text: &mut Cursor<'_>| text.eat_any(&[":", "-"]).then_some(());
    if name > 0 {
        mark(&mut text)?;
    }
    if { text }.date_time().is_none() {
        text.attempt(|text| text.integer().and_then(|_| mark(text)));
    }
    Some(raw.len() - text.rest().len()).filter(|&length| length > 0)
}

/// The prefix on the head of a table. It may be a heading or a remark, so a row is taken to have
/// it only if the words are the same.
pub(super) struct Margin {
    shape: Shape,
    label: Vec<u8>,
}

impl Margin {
    pub fn of(prefix: &[u8]) -> Option<Self> {
        // A table reads a bare time of day itself.
        let mut text = Cursor::new(prefix.trim_ascii());
        if text.time_of_day().is_some() && text.is_empty() {
            return None;
        }
        // The table's own indent follows the prefix.
        let prefix = &prefix[..prefix.len().min(prefix.trim_ascii_end().len() + 1)];
        let (shape, mut label) = (Shape::of(prefix)?, Vec::new());
        read(prefix, &mut label);
        Some(Self { shape: Shape { padded: false, ..shape }, label })
    }

    /// The line without a prefix of this shape, whose stable words go in `label`.
    pub fn strip<'a>(&self, line: &Line<'a>, label: &mut Vec<u8>) -> Option<(&'a [u8], Stamp)> {
        let (prefix, text) = line.text.split_at(self.shape.measure(line.text)?);
        let shipped = read(prefix, label).or(*line.shipped);
        Some((text, shipped))
    }

    pub fn has_label(&self, label: &[u8]) -> bool {
        self.label == label
    }
}

/// Just past the first space of each run of spaces, or past each of any other `closer`.
fn run_ends(text: &[u8], closer: u8) -> impl Iterator<Item = usize> {
    let starts_run = move |&at: &usize| closer != b' ' || (at > 0 && text[at - 1] != b' ');
    memchr::memchr_iter(closer, text).filter(starts_run).map(|at| at + 1)
}

/// The length of a container runtime's `TIME stdout F `, and whether the line is only a part (`P`).
#[inline]
pub(super) fn container_runtime(raw: &[u8]) -> Option<(usize, bool)> {
    if raw.get(10) != Some(&b'T') || !raw[0].is_ascii_digit() {
        return None;
    }
    let mut cursor = Cursor::new(raw);
    cursor.word();
    cursor.eat_any(&[" stdout ", " stderr "]).then_some(())?;
    let is_part = cursor.eat("P");
    ((is_part || cursor.eat("F")) && (cursor.eat(" ") || cursor.is_empty()))
        .then_some((raw.len() - cursor.rest().len(), is_part))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_label_is_what_stays_the_same_from_line_to_line() {
        for (prefix, expected) in [
            ("[pod/cart-m4tzp/app] 2026-03-11T09:14:09.563227108Z ", "pod/cart-m4tzp/app"),
            ("query-1  | ", "query-1"),
            ("Mar  1 09:14:09 app-3 java[2211]: ", "app-3 java 2211"),
            ("INFO   | jvm 2    | 2026/03/11 09:14:04 | ", "jvm 2"),
            ("2026-03-11T09:14:00.888442171Z stdout F ", ""),
            ("gc.log.0:1530:", "gc.log.0"),
            ("gc.log.0-1531-", "gc.log.0"),
            ("> > ", ""),
        ] {
            let mut label = Vec::new();
            read(prefix.as_bytes(), &mut label);
            assert_eq!(String::from_utf8_lossy(&label), expected);
        }
    }

    #[test]
    fn a_shape_takes_the_prefix_off_another_line_and_keeps_its_indent() {
        let shape = Shape::of(b"Mar  1 09:14:09 app-3 java[2211]: ").unwrap();
        let line = b"Mar 11 09:14:10 app-3 java[2211]:    [Eden: 7168.0K";
        assert_eq!(&line[shape.measure(line).unwrap()..], b"   [Eden: 7168.0K");
    }
}
