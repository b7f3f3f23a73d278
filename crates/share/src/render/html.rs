//! A document as one HTML file.

use pausetrail_chart::{Exhibit, cause_exhibits, timeline_exhibits};
use pausetrail_report::{Report, Step};

use crate::document::{Align, Block, Document, Table};
use crate::words::printable;

/// Everything is escaped. The policy is a second guard, and one that a reader can check.
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

pub(crate) fn html(document: &Document, report: &Report) -> String {
    let status = report.verdict.status.label();
    let style = include_str!("report.css");
    let body: String = document.blocks.iter().map(|it| block(it) + "\n").collect();
    format!(
        "<!doctype html>\n<html lang=\"en-GB\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>Pausetrail report: {status}</title>\n<style>\n{style}</style>\n</head>\n\
         <body>\n<main>\n<h1>Pausetrail report</h1>\n{body}</main>\n</body>\n</html>\n"
    )
}

fn block(block: &Block) -> String {
    match block {
        Block::Verdict(status, summary) => {
            let label = status.label();
            format!("<p class=\"verdict {label}\">{}{}</p>", badge(label), escape(summary))
        }
        Block::Heading(title) => element("h2", title),
        Block::Subheading(severity, title) => {
            let badge = severity.map(|severity| badge(severity.label())).unwrap_or_default();
            format!("<h3>{badge}{}</h3>", escape(title))
        }
        Block::Paragraph(text) => element("p", text),
        Block::SmallPrint(text) => format!("<p class=\"small\">{}</p>", escape(text)),
        Block::Fields(fields) => {
            let field =
                |(label, value): &(String, String)| element("dt", label) + &element("dd", value);
            format!("<dl>{}</dl>", fields.iter().map(field).collect::<String>())
        }
        Block::Steps(steps) => format!("<ol>{}</ol>", steps.iter().map(step).collect::<String>()),
        Block::Table(it) => table(it),
        Block::Verbatim(lines) => {
            let lines: Vec<String> = lines.iter().map(|line| escape(line)).collect();
            format!("<pre>{}</pre>", lines.join("\n"))
        }
        Block::Timeline(jvm) => timeline_exhibits(jvm).iter().map(figure).collect(),
        Block::CauseCharts(jvm) => cause_exhibits(jvm).iter().map(figure).collect(),
    }
}

fn badge(label: &'static str) -> String {
    format!("<span class=\"badge {label}\">{label}</span> ")
}

fn step(step: &Step) -> String {
    let command = step.command.as_ref().map(|it| format!("<pre>{}</pre>", escape_lines(it)));
    let cost = match step.cost.as_str() {
        "" => String::new(),
        cost => format!("<div class=\"small\">Cost: {}</div>", escape(cost)),
    };
    format!("<li>{}{}{cost}</li>", escape(&step.action), command.unwrap_or_default())
}

fn table(table: &Table) -> String {
    let row = |tag: &str, cells: &mut dyn Iterator<Item = &String>| {
        let cells = cells.zip(&table.columns).map(|(text, column)| {
            let class = if column.align == Align::Right { " class=\"number\"" } else { "" };
            format!("<{tag}{class}>{}</{tag}>", escape_lines(text))
        });
        format!("<tr>{}</tr>\n", cells.collect::<String>())
    };
    let head = row("th", &mut table.columns.iter().map(|column| &column.title));
    let body: String = table.rows.iter().map(|cells| row("td", &mut cells.iter())).collect();
    format!("<div class=\"wide\"><table><thead>{head}</thead><tbody>{body}</tbody></table></div>")
}

fn figure(Exhibit { title, summary, svg }: &Exhibit) -> String {
    let caption = format!("{} {}", element("b", title), escape(summary));
    // The chart escapes its labels, but the file may also be printed to a terminal.
    format!("<figure><figcaption>{caption}</figcaption>{}</figure>", printable(svg))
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
