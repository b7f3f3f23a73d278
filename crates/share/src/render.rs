//! Blocks in each format. Text from the input is made harmless here, and nowhere earlier.

mod html;
pub(crate) mod markdown;
mod sketch;
mod text;
mod waterfall;

use pausetrail_model::plural;
use pausetrail_report::document::{Block, FlowStop, Table, Text};

pub(crate) use self::html::html;
pub(crate) use self::markdown::markdown;
pub(crate) use self::text::{screenful, text};

/// The title of an export, by which it is also known again.
const TITLE: &str = "Pausetrail report";

/// An export is for reading. The JSON report has the rest of a longer table.
const ROWS: usize = 15;

/// Whether text starts as an exported report or decision record does.
pub(crate) fn is_export(text: &str) -> bool {
    let head = text[..text.floor_char_boundary(1_024)].trim_start_matches('\u{feff}').trim_start();
    head.strip_prefix("# ")
        .is_some_and(|it| it.starts_with(TITLE) || it.starts_with("Decision record"))
        || (head.starts_with('<') && head.contains(&format!("<title>{TITLE}")))
}

fn shown(blocks: &[Block]) -> impl Iterator<Item = &Block> {
    blocks.iter().filter(|block| !block.is_blank())
}

/// A table as words alone.
struct Grid {
    titles: Vec<String>,
    is_number: Vec<bool>,
    rows: Vec<Vec<String>>,
    /// Says how many rows were left out, if any were.
    more: Option<String>,
}

impl Grid {
    /// Columns that hold only controls or pictures are left out.
    fn of(table: &Table) -> Self {
        let rows = &table.rows[..table.rows.len().min(ROWS)];
        let cell = |row: usize, column: usize| {
            rows[row].cells.get(column).map(Text::plain).unwrap_or_default()
        };
        let has_words = |&column: &usize| {
            (0..rows.len()).any(|row| cell(row, column).contains(char::is_alphanumeric))
        };
        let kept: Vec<usize> = (0..table.columns.len()).filter(has_words).collect();
        let hidden = (table.rows.len() - rows.len()) as u64;
        Self {
            titles: kept.iter().map(|&it| table.columns[it].title.clone()).collect(),
            is_number: kept.iter().map(|&it| table.columns[it].is_number).collect(),
            rows: (0..rows.len())
                .map(|row| kept.iter().map(|&it| cell(row, it)).collect())
                .collect(),
            more: (hidden > 0)
                .then(|| format!("The JSON report has {}.", plural(hidden, "more row"))),
        }
    }
}

/// The labels and values of the blocks that are lists of those.
fn fields_of(block: &Block) -> Vec<(String, String)> {
    let fields: Vec<_> = match block {
        Block::Fields(fields) => {
            fields.iter().map(|(label, it)| (label.clone(), it.plain())).collect()
        }
        Block::Figures(figures) => {
            figures.iter().map(|(label, it)| ((*label).to_owned(), it.clone())).collect()
        }
        Block::Assumptions(rows) => rows
            .iter()
            .map(|row| {
                let value = format!("{} ({})", row.value, row.basis.label());
                (row.assumption.label().to_owned(), value.trim_start().to_owned())
            })
            .collect(),
        _ => Vec::new(),
    };
    fields.into_iter().filter(|(_, value)| !value.is_empty()).collect()
}

/// A stack as lines, with a mark before the application's own frames.
fn marked(frames: &[(String, bool)]) -> Vec<String> {
    frames
        .iter()
        .map(|(frame, is_own)| format!("{} {frame}", if *is_own { '>' } else { ' ' }))
        .collect()
}

/// A flow as lines, one for each box.
fn chained(stops: &[FlowStop]) -> Vec<String> {
    let lines = stops.iter().enumerate().map(|(index, FlowStop { arrow, title, detail, .. })| {
        let arrow = if index == 0 { String::new() } else { format!("  → {arrow} ") };
        format!("{arrow}{title}{}{detail}", if detail.is_empty() { "" } else { ", " })
    });
    lines.collect()
}
