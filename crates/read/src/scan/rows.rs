//! The lines of a text or the messages of an export, kept until it is known how to read them.

use std::ops::Range;

use crate::record::Stamp;

/// A line, a line that was wrapped, or a message of an export, which may hold several lines.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Row<'a> {
    pub text: &'a [u8],
    /// Its first line in the source.
    pub number: u32,
    /// How many lines of the source it stands for.
    pub lines: u32,
    pub shipped: &'a Stamp,
    /// The pod or container that an export names, or empty. `None` in plain text.
    pub origin: Option<&'a str>,
}

impl<'a> Row<'a> {
    pub fn plain(text: &'a [u8], number: u32) -> Self {
        Self { text, number, lines: 1, shipped: &Stamp::NONE, origin: None }
    }
}

/// Gives the rows that one line of an export holds.
pub(crate) type Decode<'a> = &'a dyn Fn(Row<'_>, &mut dyn FnMut(Row<'_>));

#[derive(Default)]
pub(super) struct Rows {
    text: Vec<u8>,
    origins: String,
    entries: Vec<Entry>,
}

struct Entry {
    text: Range<u32>,
    number: u32,
    lines: u32,
    shipped: Stamp,
    origin: Option<Range<u32>>,
}

impl Rows {
    pub fn push(&mut self, row: Row<'_>) {
        let last = self.len().checked_sub(1).map(|at| self.get(at));
        let is_blank = |row: &Row<'_>| row.text.trim_ascii_start().is_empty();
        let (is_another_blank, last_origin) =
            (is_blank(&row) && last.as_ref().is_some_and(is_blank), last.and_then(|it| it.origin));
        let is_same_origin = row.origin == last_origin;
        if let Some(last) = self.entries.last_mut().filter(|_| is_another_blank) {
            last.lines = last.lines.saturating_add(row.lines);
            return;
        }
        let origin = match self.entries.last().filter(|_| is_same_origin) {
            Some(last) => last.origin.clone(),
            None => row.origin.map(|origin| {
                self.origins.push_str(origin);
                (self.origins.len() - origin.len()) as u32..self.origins.len() as u32
            }),
        };
        self.text.extend_from_slice(row.text);
        let text = (self.text.len() - row.text.len()) as u32..self.text.len() as u32;
        let Row { number, lines, shipped: &shipped, .. } = row;
        self.entries.push(Entry { text, number, lines, shipped, origin });
    }

    pub fn get(&self, at: usize) -> Row<'_> {
        let Entry { text, number, lines, shipped, origin } = &self.entries[at];
        let wide = |range: &Range<u32>| range.start as usize..range.end as usize;
        let origin = origin.as_ref().map(|origin| &self.origins[wide(origin)]);
        Row { text: &self.text[wide(text)], number: *number, lines: *lines, shipped, origin }
    }

    pub fn iter(&self) -> impl Iterator<Item = Row<'_>> + Clone {
        (0..self.len()).map(|at| self.get(at))
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// The memory that they take.
    pub fn size(&self) -> usize {
        self.text.len() + self.origins.len() + self.len() * size_of::<Entry>()
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.origins.clear();
        self.entries.clear();
    }
}

/// The lines of a text, without their line feeds. What follows the last of those is left out.
pub(super) fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut start = 0;
    memchr::memchr_iter(b'\n', text)
        .map(move |end| &text[std::mem::replace(&mut start, end + 1)..end])
}

/// Where the line starts in which `at` stands.
pub(super) fn line_start(text: &[u8], at: usize) -> usize {
    memchr::memrchr(b'\n', &text[..at]).map_or(0, |end| end + 1)
}
