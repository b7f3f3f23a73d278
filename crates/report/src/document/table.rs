//! Tables, built a column at a time from the things that they list.

use pausetrail_model::ABSENT;

use super::{Block, Text};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    /// For those who cannot see the heading above it.
    pub name: String,
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    pub title: String,
    pub is_number: bool,
    /// A narrow screen does without it.
    pub is_minor: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    pub cells: Vec<Text>,
    /// It shows trouble, or a gap in the evidence.
    pub is_flagged: bool,
}

/// A table with a row for each item. A column in which nothing was recorded is left out.
pub struct Listing<'a, T> {
    items: &'a [T],
    table: Table,
    /// Whether the columns that come now are minor ones.
    is_minor: bool,
}

impl Table {
    pub fn of<'a, T>(name: &str, items: &'a [T]) -> Listing<'a, T> {
        let rows = vec![Row::default(); items.len()];
        let table = Self { name: name.to_owned(), columns: Vec::new(), rows };
        Listing { items, table, is_minor: false }
    }

    fn add_column(&mut self, column: Column, cells: Vec<Text>) {
        if cells.iter().all(Text::is_empty) {
            return;
        }
        self.columns.push(column);
        for (row, cell) in self.rows.iter_mut().zip(cells) {
            row.cells.push(if cell.is_empty() { ABSENT.into() } else { cell });
        }
    }
}

impl<'a, T> Listing<'a, T> {
    pub fn text<C: Into<Text>>(self, title: &str, cell: impl Fn(&'a T) -> C) -> Self {
        self.column(title, false, &|item| cell(item).into())
    }

    pub fn number<C: Into<Text>>(self, title: &str, cell: impl Fn(&'a T) -> C) -> Self {
        self.column(title, true, &|item| cell(item).into())
    }

    pub fn column(mut self, title: &str, is_number: bool, cell: &dyn Fn(&'a T) -> Text) -> Self {
        let column = Column { title: title.to_owned(), is_number, is_minor: self.is_minor };
        self.table.add_column(column, self.items.iter().map(cell).collect());
        self
    }

    /// The columns so far decide the matter. A narrow screen does without the rest.
    pub fn then_minor(self) -> Self {
        Self { is_minor: true, ..self }
    }

    pub fn flagged(mut self, is_flagged: impl Fn(&T) -> bool) -> Self {
        for (row, item) in self.table.rows.iter_mut().zip(self.items) {
            row.is_flagged = is_flagged(item);
        }
        self
    }

    pub fn block(self) -> Block {
        Block::Table(self.table)
    }
}
