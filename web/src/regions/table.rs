//! Draws a table of a document.

use leptos::prelude::*;
use pausetrail_model::Share;
use pausetrail_report::document::{Column, Slice, Table, Waterfall};

use super::text::text;
use crate::app::App;
use crate::ui::percent;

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

/// Sizes that add up towards a limit, with a bar in each row.
pub(super) fn waterfall(waterfall: &Waterfall) -> AnyView {
    let limit_at = waterfall.limit_position().map(percent);
    let row = |class: &str,
               label: &str,
               size: String,
               change: &str,
               bar: Option<(Share, Share)>| {
        let bar = bar.map(|(from, length)| {
            view! { <span class="slice" style:left=percent(from) style:width=percent(length)></span> }
        });
        let rule = limit_at.clone().map(|at| view! { <span class="rule" style:left=at></span> });
        view! {
            <tr class=class.to_owned()>
                <th scope="row">{label.to_owned()}</th>
                <td>{size}</td>
                <td class="change">{change.to_owned()}</td>
                <td class="bars" aria-hidden="true">{bar}{rule}</td>
            </tr>
        }
    };
    let slices = waterfall.bars().map(|(Slice { label, size, change, shade }, from, length)| {
        row(shade.name(), label, size.to_string(), change, Some((from, length)))
    });
    let limit = waterfall.limit.map(|limit| row("limit", "limit", limit.to_string(), "", None));
    view! {
        <table class="waterfall" aria-label=waterfall.name.clone()>
            <tbody>{slices.chain(limit).collect_view()}</tbody>
        </table>
    }
    .into_any()
}
