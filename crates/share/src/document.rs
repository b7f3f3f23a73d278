//! What an export says, apart from how it looks. All of its text is plain and unescaped.

use pausetrail_model::{ABSENT, plural};
use pausetrail_report::{JvmReport, Severity, Status, Step};

pub(crate) enum Block<'a> {
    Verdict(Status, String),
    Heading(String),
    Subheading(Option<Severity>, String),
    Paragraph(String),
    SmallPrint(String),
    /// Labels with their values.
    Fields(Vec<(String, String)>),
    Steps(Vec<Step>),
    Table(Table),
    /// Lines from the input, to be shown as they are.
    Verbatim(Vec<String>),
    /// Charts where there can be pictures, and a sketch of them elsewhere.
    Timeline(&'a JvmReport),
    /// Charts where there can be pictures.
    CauseCharts(&'a JvmReport),
}

/// A table whose cells are ready to show. A cell may have several lines.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Table {
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Column {
    pub title: String,
    pub align: Align,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    Left,
    Right,
}

impl Table {
    /// A title that starts with `>` heads a column of numbers.
    pub(crate) fn new<const N: usize>(
        titles: [&str; N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) -> Self {
        let column = |title: &str| match title.strip_prefix('>') {
            Some(title) => Column { title: title.to_owned(), align: Align::Right },
            None => Column { title: title.to_owned(), align: Align::Left },
        };
        Self { columns: titles.map(column).into(), rows: rows.into_iter().map(Vec::from).collect() }
    }
}

/// Collects blocks, and passes over those that would be empty.
#[derive(Default)]
pub(crate) struct Document<'a> {
    pub(crate) blocks: Vec<Block<'a>>,
}

impl<'a> Document<'a> {
    pub(crate) fn push(&mut self, block: Block<'a>) {
        let is_empty = match &block {
            Block::Paragraph(text) | Block::SmallPrint(text) => text.is_empty(),
            Block::Fields(fields) => fields.is_empty(),
            Block::Steps(steps) => steps.is_empty(),
            Block::Table(table) => table.rows.is_empty(),
            Block::Verbatim(lines) => lines.is_empty(),
            _ => false,
        };
        if !is_empty {
            self.blocks.push(block);
        }
    }

    pub(crate) fn heading(&mut self, text: &str) {
        self.push(Block::Heading(text.to_owned()));
    }

    pub(crate) fn subheading(&mut self, text: impl Into<String>) {
        self.push(Block::Subheading(None, text.into()));
    }

    pub(crate) fn paragraph(&mut self, text: impl Into<String>) {
        self.push(Block::Paragraph(text.into()));
    }

    pub(crate) fn small_print(&mut self, text: impl Into<String>) {
        self.push(Block::SmallPrint(text.into()));
    }

    /// Fields with no value are left out.
    pub(crate) fn fields<'l>(
        &mut self,
        fields: impl IntoIterator<Item = (&'l str, Option<String>)>,
    ) {
        let given =
            fields.into_iter().filter_map(|(label, value)| Some((label.to_owned(), value?)));
        self.push(Block::Fields(given.filter(|(_, value)| !value.is_empty()).collect()));
    }

    pub(crate) fn steps(&mut self, steps: &[Step]) {
        self.push(Block::Steps(steps.to_vec()));
    }

    /// A column in which nothing was recorded is left out.
    pub(crate) fn table(&mut self, mut table: Table) {
        for column in (0..table.columns.len()).rev() {
            if table.rows.iter().all(|row| row[column] == ABSENT) {
                table.columns.remove(column);
                table.rows.iter_mut().for_each(|row| drop(row.remove(column)));
            }
        }
        self.push(Block::Table(table));
    }

    /// The first `limit` rows, and how many more there are.
    pub(crate) fn short_table(&mut self, mut table: Table, limit: usize) {
        let hidden = table.rows.len().saturating_sub(limit);
        table.rows.truncate(limit);
        self.table(table);
        self.more(hidden, "row");
    }

    pub(crate) fn more(&mut self, hidden: usize, noun: &str) {
        if hidden > 0 {
            let more = plural(hidden as u64, &format!("more {noun}"));
            self.small_print(format!("The JSON report has {more}."));
        }
    }
}
