//! Tells from the start of a text whether a terminal or a mail program broke its lines.

use crate::format::DIALECTS;

const WIDTHS: std::ops::RangeInclusive<usize> = 60..=250;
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
    pub fn detect(head: &[u8]) -> Option<Self> {
        let rows =
            head.split(|&byte| byte == b'\n').map(|row| row.strip_suffix(b"\r").unwrap_or(row));
        let rows: Vec<(&[u8], bool)> = rows.map(|row| (row, starts_record(row))).collect();
        let width = rows.iter().filter(|(_, starts)| *starts).map(|(row, _)| row.len()).max()?;
        if !WIDTHS.contains(&width) {
            return None;
        }
        let cuts = rows.windows(2).filter(|pair| pair[0].1).map(|pair| (pair[0].0, pair[1].0));
        let cuts: Vec<_> = cuts.filter(|&(row, next)| looks_cut(row, next, width)).collect();
        let reaching =
            |column: usize| rows.iter().filter(|it| it.1 && it.0.len() >= column).count();
        let at_last_column = cuts.iter().filter(|(row, _)| row.len() == width).count();
        if at_last_column * 2 > cuts.len() {
            return (at_last_column * 3 >= reaching(width))
                .then_some(Self { width, at_words: false });
        }
        let wrap = Self { width, at_words: true };
        let mended = cuts.iter().filter(|(row, next)| wrap.joint(row, next).is_some()).count();
        (mended * 2 > cuts.len() && mended * 4 >= reaching(width - LONG_WORD)).then_some(wrap)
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
        (!begins_anew(row, next)).then_some(joint)
    }
}

fn looks_cut(row: &[u8], next: &[u8], width: usize) -> bool {
    let ends_naturally =
        NATURAL_ENDS.iter().any(|end| row.trim_ascii_end().ends_with(end.as_bytes()));
    !ends_naturally
        && !next.is_empty()
        && next.len() <= width + LONG_WORD
        && !begins_anew(row, next)
}

/// Whether `next` starts with a record, or with a prefix as `row` does.
fn begins_anew(row: &[u8], next: &[u8]) -> bool {
    let is_second_half = next.starts_with(b"Stopping") || next.starts_with(b"[Times");
    let has_prefix =
        next.get(..4) == row.get(..4) || (next.starts_with(b"[") && starts_record(next));
    !is_second_half && (has_prefix || DIALECTS.iter().any(|it| (it.locate)(next) == Some(0)))
}

fn starts_record(row: &[u8]) -> bool {
    DIALECTS.iter().any(|dialect| dialect.is_jvm_log && (dialect.locate)(row).is_some())
}
