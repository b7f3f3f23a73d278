//! Draws a table of a document.

use leptos::prelude::*;
use pausetrail_report::document::{Column, Table};

use super::text::text;
use crate::app::App;

pub(super) fn table(app: App, Table { name, columns, rows }: &Table) -> AnyView {
    let head = columns.iter().map(|&Column { ref title, is_number, is_minor }| {
        view! { <th scope="col" class:number=is_number class:minor=is_minor>{title.clone()}</th> }
    });
    let rows = rows.iter().map(|row| {
        let cells = row.cells.iter().zip(columns).map(|(cell, column)| {
            view! { <td class:number=column.is_number class:minor=column.is_minor>{text(app, cell)}</td> }
        });
        view! { <tr class:flagged=row.is_flagged>{cells.collect_view()}</tr> }
    });
    view! {
        <div class="table-frame" tabindex="0">
            <table aria-label=name.clone()>
                <thead><tr>{head.collect_view()}</tr></thead>
                <tbody>{rows.collect_view()}</tbody>
            </table>
        </div>
    }
    .into_any()
}
