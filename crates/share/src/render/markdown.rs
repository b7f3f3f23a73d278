//! Blocks as Markdown, with GitHub's tables.

use pausetrail_report::document::{Block, Fold};
use pausetrail_report::{JvmReport, Step};

use super::sketch::sketch;
use super::{Grid, TITLE, chained, fields_of, marked, shown};
use crate::words::printable;

const SKETCH_COLUMNS: usize = 56;
const WATERFALL_COLUMNS: usize = 84;

pub(crate) fn markdown(blocks: &[Block], jvm: Option<&JvmReport>) -> String {
    format!("# {TITLE}\n\n{}\n", all(blocks, jvm))
}

fn all(blocks: &[Block], jvm: Option<&JvmReport>) -> String {
    paragraphs(shown(blocks).map(|it| block(it, jvm)))
}

fn block(block: &Block, jvm: Option<&JvmReport>) -> String {
    match block {
        Block::Verdict(status, headline) => {
            format!("**{}: {}**", status.label().to_uppercase(), escape(headline))
        }
        Block::Heading(title) => format!("## {}", escape(title)),
        Block::Subheading(title) => format!("### {}", escape(title)),
        Block::Paragraph(text) | Block::SmallPrint(text) => escape(&text.plain()),
        Block::Fields(_) | Block::Figures(_) | Block::Assumptions(_) => lines(
            fields_of(block)
                .iter()
                .map(|(label, it)| format!("- **{}:** {}", escape(label), escape(it))),
        ),
        Block::Steps(steps) => lines((1..).zip(steps).map(step)),
        Block::Table(it) => table(&Grid::of(it)),
        Block::Stack(frames) => fenced(&marked(frames), ""),
        Block::Flow(stops) => fenced(&chained(stops), ""),
        Block::Waterfall(it) => fenced(&super::waterfall::lines(it, WATERFALL_COLUMNS), ""),
        Block::Lines(text) => fenced(text, ""),
        Block::Chart(chart) => fenced(&sketch(*chart, jvm, SKETCH_COLUMNS), ""),
        Block::Empty(empty) => {
            paragraphs([escape(&empty.reason), fenced(empty.flags.as_slice(), "")].into_iter())
        }
        Block::Fold(Fold { summary, blocks, .. }) => {
            format!("### {}\n\n{}", escape(&summary.plain()), all(blocks, jvm))
        }
        Block::Nested(blocks) | Block::Notice(_, blocks) => all(blocks, jvm),
        Block::Columns(columns) => paragraphs(columns.iter().map(|blocks| all(blocks, jvm))),
    }
}

fn paragraphs(parts: impl Iterator<Item = String>) -> String {
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}

fn lines(lines: impl Iterator<Item = String>) -> String {
    lines.collect::<Vec<_>>().join("\n")
}

fn step((number, step): (u32, &Step)) -> String {
    let (purpose, action, cost) = (step.purpose.label(), escape(&step.action), escape(&step.cost));
    let mut item = format!("{number}. **{purpose}:** {action} *Cost:* {cost}");
    if let Some(command) = &step.command {
        let command: Vec<String> = command.lines().map(str::to_owned).collect();
        item += &format!("\n{}", fenced(&command, "    "));
    }
    item
}

fn table(grid: &Grid) -> String {
    let row = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let cell = |cell: &String| cell.lines().map(escape).collect::<Vec<_>>().join(" ← ");
    let rules = grid.is_number.iter().map(|&it| if it { "--:" } else { "---" }.to_owned());
    let head = [row(grid.titles.iter().map(cell).collect()), row(rules.collect())];
    let body = grid.rows.iter().map(|cells| row(cells.iter().map(cell).collect()));
    paragraphs([lines(head.into_iter().chain(body))].into_iter().chain(grid.more.clone()))
}

/// The fence is longer than any run of backticks inside it, so nothing inside can close it.
fn fenced(text: &[String], indent: &str) -> String {
    if text.is_empty() {
        return String::new();
    }
    let runs = text.iter().flat_map(|line| line.split(|c| c != '`'));
    let fence = "`".repeat(runs.map(str::len).max().unwrap_or(0).max(2) + 1);
    let body = lines(text.iter().map(|line| format!("{indent}{}", printable(line))));
    format!("{indent}{fence}text\n{body}\n{indent}{fence}")
}

/// One line in which nothing is a tag, a link, an image, emphasis or the edge of a cell.
pub(crate) fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in printable(text).chars() {
        match c {
            // Entities, since some dialects let a tag through in spite of a backslash.
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' => escaped.extend(['\\', c]),
            // A word joiner keeps `@name` from notifying anyone.
            '@' => escaped += "@&#8288;",
            _ => escaped.push(c),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_is_escaped() {
        assert_eq!(escape("<b>![x](y)|`z`"), "&lt;b&gt;!\\[x\\](y)\\|\\`z\\`");
    }

    #[test]
    fn a_line_cannot_close_its_fence() {
        assert_eq!(fenced(&["```\n<b>".to_owned()], ""), "````text\n``` <b>\n````");
    }
}
