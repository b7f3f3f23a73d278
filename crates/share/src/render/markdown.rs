//! A document as Markdown, with GitHub's tables.

use pausetrail_report::Step;

use super::sketch::sketch;
use crate::document::{Align, Block, Document, Table};
use crate::words::printable;

const SKETCH_COLUMNS: usize = 56;

pub(crate) fn markdown(document: &Document) -> String {
    let blocks: Vec<String> = document.blocks.iter().filter_map(block).collect();
    format!("# Pausetrail report\n\n{}\n", blocks.join("\n\n"))
}

fn block(block: &Block) -> Option<String> {
    Some(match block {
        Block::Verdict(status, summary) => {
            format!("**{}:** {}", status.label().to_uppercase(), escape(summary))
        }
        Block::Heading(title) => format!("## {}", escape(title)),
        Block::Subheading(Some(severity), title) => {
            format!("### {}: {}", severity.label().to_uppercase(), escape(title))
        }
        Block::Subheading(None, title) => format!("### {}", escape(title)),
        Block::Paragraph(text) | Block::SmallPrint(text) => escape(text),
        Block::Fields(fields) => lines(
            fields.iter().map(|(label, it)| format!("- **{}:** {}", escape(label), escape(it))),
        ),
        Block::Steps(steps) => lines(steps.iter().map(step)),
        Block::Table(it) => table(it),
        Block::Verbatim(text) => fenced(text, ""),
        Block::Timeline(jvm) => fenced(&sketch(jvm, SKETCH_COLUMNS), ""),
        Block::CauseCharts(_) => return None,
    })
}

fn lines(lines: impl Iterator<Item = String>) -> String {
    lines.collect::<Vec<_>>().join("\n")
}

fn step(step: &Step) -> String {
    let mut item = format!("1. {}", escape(&step.action));
    if !step.cost.is_empty() {
        item += &format!(" *Cost:* {}", escape(&step.cost));
    }
    if let Some(command) = &step.command {
        let command: Vec<String> = command.lines().map(str::to_owned).collect();
        item += &format!("\n{}", fenced(&command, "   "));
    }
    item
}

fn table(table: &Table) -> String {
    let row = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let titles = table.columns.iter().map(|column| escape(&column.title));
    let rules = table.columns.iter().map(|column| match column.align {
        Align::Left => "---".to_owned(),
        Align::Right => "--:".to_owned(),
    });
    let cell = |cell: &String| cell.lines().map(escape).collect::<Vec<_>>().join(" ← ");
    let body = table.rows.iter().map(|cells| row(cells.iter().map(cell).collect()));
    lines([row(titles.collect()), row(rules.collect())].into_iter().chain(body))
}

/// The fence is longer than any run of backticks inside it, so nothing inside can close it.
fn fenced(text: &[String], indent: &str) -> String {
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
