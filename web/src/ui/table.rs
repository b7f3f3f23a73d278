//! Tables, worded as the exports word them, with the cells that lead somewhere put in.

use leptos::prelude::*;
use pausetrail_share::{Align, Column, Table};

pub(crate) struct Grid {
    /// For those who cannot see the heading above it.
    name: String,
    columns: Vec<Column>,
    rows: Vec<(bool, Vec<AnyView>)>,
}

impl Grid {
    pub fn new(name: &str, table: Table) -> Self {
        let cells = |row: Vec<String>| (false, row.into_iter().map(IntoAny::into_any).collect());
        let rows = table.rows.into_iter().map(cells).collect();
        Self { name: name.to_owned(), columns: table.columns, rows }
    }

    pub fn of_columns(name: &str, columns: Vec<(&str, Vec<AnyView>)>) -> Self {
        let rows = vec![Vec::new(); columns.first().map_or(0, |(_, cells)| cells.len())];
        let empty = Self::new(name, Table { columns: Vec::new(), rows });
        columns.into_iter().fold(empty, |grid, (title, cells)| grid.with(title, cells))
    }

    /// Gives a column these cells, in the order of the rows. A new title adds a column.
    pub fn with(mut self, title: &str, cells: Vec<AnyView>) -> Self {
        let at = self.columns.iter().position(|column| column.title == title);
        if at.is_none() {
            self.columns.push(Column { title: title.to_owned(), align: Align::Left });
        }
        for ((_, row), cell) in self.rows.iter_mut().zip(cells) {
            match at.and_then(|at| row.get_mut(at)) {
                Some(old) => *old = cell,
                None => row.push(cell),
            }
        }
        self
    }

    /// Marks the rows that show trouble.
    pub fn flag(mut self, flags: Vec<bool>) -> Self {
        self.rows.iter_mut().zip(flags).for_each(|(row, flag)| row.0 = flag);
        self
    }

    /// Nothing, if there are no rows.
    pub fn draw(self) -> AnyView {
        if self.rows.is_empty() {
            return ().into_any();
        }
        let is_number = |column: &Column| column.align == Align::Right;
        let head = self.columns.iter().map(|column| {
            view! { <th scope="col" class:number=is_number(column)>{column.title.clone()}</th> }
        });
        let rows = self.rows.into_iter().map(|(flagged, cells)| {
            let cells = cells.into_iter().zip(&self.columns);
            let cells =
                cells.map(|(cell, it)| view! { <td class:number=is_number(it)>{cell}</td> });
            view! { <tr class:flagged=flagged>{cells.collect_view()}</tr> }
        });
        view! {
            <div class="table-frame" tabindex="0">
                <table aria-label=self.name>
                    <thead><tr>{head.collect_view()}</tr></thead>
                    <tbody>{rows.collect_view()}</tbody>
                </table>
            </div>
        }
        .into_any()
    }
}
