//! Blocks as one HTML file.

use pausetrail_chart::{Exhibit, exhibits};
use pausetrail_report::document::{Block, Fold, Inline, Text};
use pausetrail_report::{JvmReport, Report, Step};

use super::{Grid, TITLE, chained, fields_of, marked, shown};
use crate::words::printable;

/// Everything is escaped. The policy is a second guard, and one that a reader can check.
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

pub(crate) fn html(blocks: &[Block], report: &Report) -> String {
    let status = report.verdict.status.label();
    let style = include_str!("report.css");
    let body = all(blocks, report.focused());
    format!(
        "<!doctype html>\n<html lang=\"en-GB\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{TITLE}: {status}</title>\n<style>\n{style}</style>\n</head>\n\
         <body>\n<main>\n<h1>{TITLE}</h1>\n{body}</main>\n</body>\n</html>\n"
    )
}

fn all(blocks: &[Block], jvm: Option<&JvmReport>) -> String {
    shown(blocks).map(|it| block(it, jvm) + "\n").collect()
}

fn block(block: &Block, jvm: Option<&JvmReport>) -> String {
    match block {
        Block::Verdict(status, headline) => {
            let label = status.label();
            format!(
                "<p class=\"verdict {label}\">{} {}</p>",
                text(&(*status).into()),
                escape(headline)
            )
        }
        Block::Heading(title) => element("h2", title),
        Block::Subheading(title) => element("h3", title),
        Block::Paragraph(words) => format!("<p>{}</p>", text(words)),
        Block::SmallPrint(words) => small(&words.plain()),
        Block::Fields(_) | Block::Figures(_) | Block::Assumptions(_) => {
            let fields = fields_of(block).into_iter();
            let fields =
                fields.map(|(label, value)| element("dt", &label) + &element("dd", &value));
            format!("<dl>{}</dl>", fields.collect::<String>())
        }
        Block::Steps(steps) => format!("<ol>{}</ol>", steps.iter().map(step).collect::<String>()),
        Block::Table(it) => table(&Grid::of(it)),
        Block::Stack(frames) => verbatim(&marked(frames)),
        Block::Flow(stops) => verbatim(&chained(stops)),
        Block::Waterfall(it) => super::waterfall::html(it, escape),
        Block::Lines(lines) => verbatim(lines),
        Block::Chart(chart) => {
            jvm.iter().flat_map(|jvm| exhibits(*chart, jvm)).map(figure).collect()
        }
        Block::Empty(empty) => {
            small(&empty.reason)
                + &empty.flags.iter().map(|it| element("pre", it)).collect::<String>()
        }
        Block::Fold(Fold { summary, is_open, blocks, .. }) => {
            let open = if *is_open { " open" } else { "" };
            format!(
                "<details{open}><summary>{}</summary>{}</details>",
                text(summary),
                all(blocks, jvm)
            )
        }
        Block::Nested(blocks) => format!("<div class=\"nested\">{}</div>", all(blocks, jvm)),
        Block::Columns(columns) => columns.iter().map(|blocks| all(blocks, jvm)).collect(),
        Block::Notice(tone, blocks) => {
            format!("<div class=\"notice {}\">{}</div>", tone.name(), all(blocks, jvm))
        }
    }
}

fn text(Text(pieces): &Text) -> String {
    let piece = |piece: &Inline| match piece {
        Inline::Strong(words) => element("b", words),
        Inline::Code(words) => element("code", words),
        Inline::Badge(tone, label) => {
            format!("<span class=\"badge {}\">{}</span>", tone.name(), escape(label))
        }
        _ => escape(&piece.plain()),
    };
    pieces.iter().map(piece).collect()
}

fn small(words: &str) -> String {
    format!("<p class=\"small\">{}</p>", escape(words))
}

fn verbatim(lines: &[String]) -> String {
    format!("<pre>{}</pre>", lines.iter().map(|line| escape(line)).collect::<Vec<_>>().join("\n"))
}

fn step(step: &Step) -> String {
    let command = step.command.as_ref().map(|it| format!("<pre>{}</pre>", escape_lines(it)));
    let (purpose, action) = (element("b", step.purpose.label()), escape(&step.action));
    let cost = small(&format!("Cost: {}", step.cost));
    format!("<li>{purpose} {action}{}{cost}</li>", command.unwrap_or_default())
}

fn table(grid: &Grid) -> String {
    let row = |tag: &str, cells: &[String]| {
        let cells = cells.iter().zip(&grid.is_number).map(|(text, &is_number)| {
            let class = if is_number { " class=\"number\"" } else { "" };
            format!("<{tag}{class}>{}</{tag}>", escape_lines(text))
        });
        format!("<tr>{}</tr>\n", cells.collect::<String>())
    };
    let (head, more) =
        (row("th", &grid.titles), grid.more.as_deref().map(small).unwrap_or_default());
    let body: String = grid.rows.iter().map(|cells| row("td", cells)).collect();
    format!(
        "<div class=\"wide\"><table><thead>{head}</thead><tbody>{body}</tbody></table></div>{more}"
    )
}

fn figure(Exhibit { title, summary, svg }: Exhibit) -> String {
    let caption = format!("{} {}", element("b", &title), escape(&summary));
    // The chart escapes its labels, but the file may also be printed to a terminal.
    format!("<figure><figcaption>{caption}</figcaption>{}</figure>", printable(&svg))
}

fn element(tag: &'static str, text: &str) -> String {
    format!("<{tag}>{}</{tag}>", escape(text))
}

fn escape_lines(text: &str) -> String {
    text.lines().map(escape).collect::<Vec<_>>().join("<br>")
}

/// For the content of an element. No text from a report goes into an attribute.
fn escape(text: &str) -> String {
    html_escape::encode_text(&printable(text)).into_owned()
}
