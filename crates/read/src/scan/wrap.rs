//! Tells from the start of a text whether a terminal or a mail program broke its lines.

use crate::format::DIALECTS;

const WIDTHS: std::ops::RangeInclusive<usize> = 60..=250;
/// How the lines of a GC log end when nothing has cut them.
const NATURAL_ENDS: [&str; 7] = ["]", "ms", "secs", "seconds", " ns", " total", "0s"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Wrap {
    width: usize,
    /// Lines were broken at spaces, which were dropped, rather than at the last column.
    at_words: bool,
}

impl Wrap {
    pub fn detect(head: &[u8]) -> Option<Self> {
        let rows =
            head.split(|&byte| byte == b'\n').map(|row| row.strip_suffix(b"\r").unwrap_or(row));
        let rows: Vec<(&[u8], bool)> = rows.map(|row| (row, starts_record(row))).collect();
        let width = rows.iter().filter(|(_, starts)| *starts).map(|(row, _)| row.len()).max()?;
        let is_cut = |(row, starts): (&[u8], bool), (next, next_starts): (&[u8], bool)| {
            let ends_naturally =
                NATURAL_ENDS.iter().any(|end| row.trim_ascii_end().ends_with(end.as_bytes()));
            starts && !ends_naturally && !next_starts && next.len() <= width + 16
        };
        let cuts: Vec<_> = rows
            .windows(2)
            .filter(|it| is_cut(it[0], it[1]))
            .map(|it| (it[0].0, it[1].0))
            .collect();
        let mends =
            |wrap: Self| cuts.iter().filter(|(row, next)| wrap.joint(row, next).is_some()).count();
        let at_last_column = cuts.iter().filter(|(row, _)| row.len() == width).count();
        let by_column = Self { width, at_words: false };
        let wrap = match at_last_column * 2 > cuts.len() || mends(by_column) == cuts.len() {
            true => by_column,
            false => Self { width, at_words: true },
        };
        let mended = if wrap.at_words { mends(wrap) } else { at_last_column };
        let full_rows =
            rows.iter().filter(|(row, starts)| *starts && row.len() + 12 > width).count();
        (WIDTHS.contains(&width) && mended > 0 && mended * 2 >= full_rows).then_some(wrap)
    }

    /// What stood between two rows, if `next` goes on where `row` was broken off.
    pub fn joint(self, row: &[u8], next: &[u8]) -> Option<&'static [u8]> {
        let first_word = next.iter().take_while(|&&byte| byte != b' ').count();
        let joint: &[u8] = match self.width.checked_sub(row.len()) {
            _ if next.is_empty() => return None,
            room if self.at_words && first_word > 0 && room.unwrap_or(0) <= first_word => b" ",
            Some(0) if !self.at_words => b"",
            // Copying from a terminal drops a space in the last column.
            Some(1) if !self.at_words && !row.ends_with(b"]") => b" ",
            _ => return None,
        };
        let starts_line = DIALECTS.iter().any(|it| (it.locate)(next) == Some(0));
        let is_whole_record =
            starts_record(next) && (next.starts_with(b"[") || next.get(..4) == row.get(..4));
        let is_second_half = next.starts_with(b"Stopping") || next.starts_with(b"[Times");
        (is_second_half || !(starts_line || is_whole_record)).then_some(joint)
    }
}

fn starts_record(row: &[u8]) -> bool {
    DIALECTS.iter().any(|dialect| dialect.is_jvm_log && (dialect.locate)(row).is_some())
}
