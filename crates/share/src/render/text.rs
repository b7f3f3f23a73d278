//! A document for a terminal.

use anstyle::{AnsiColor, Style};
use pausetrail_report::{Severity, Status, Step};
use textwrap::core::display_width;
use textwrap::{Options, WordSplitter};

use super::sketch::sketch;
use crate::document::{Align, Block, Document, Table};
use crate::words::printable;

const PLAIN: Style = Style::new();
const STRONG: Style = Style::new().bold();
const FAINT: Style = Style::new().dimmed();
const COMMAND: Style = AnsiColor::Cyan.on_default();

const MARGIN: usize = 2;
const GUTTER: &str = "  ";

/// A column of text is not wrapped to less than this. The table runs over instead.
const NARROWEST_COLUMN: usize = 24;

/// Past this many lines the verdict has scrolled away, so it is said again at the end.
const SCREENFUL: usize = 50;

pub(crate) fn text(document: &Document, width: usize) -> String {
    let mut page = Page { out: String::new(), width: width.max(40), after_heading: true };
    document.blocks.iter().for_each(|block| page.block(block));
    if let Some(verdict @ Block::Verdict(..)) = document.blocks.first()
        && page.out.lines().count() > SCREENFUL
    {
        page.block(verdict);
    }
    page.out
}

struct Page {
    out: String,
    width: usize,
    after_heading: bool,
}

impl Page {
    fn block(&mut self, block: &Block) {
        if matches!(block, Block::CauseCharts(_)) {
            return;
        }
        if !self.after_heading && !matches!(block, Block::Verbatim(_)) {
            self.out.push('\n');
        }
        self.after_heading = matches!(block, Block::Heading(_) | Block::Subheading(..));
        match block {
            Block::Verdict(status, summary) => {
                self.labelled(
                    0,
                    (&status.label().to_uppercase(), colour(*status)),
                    summary,
                    STRONG,
                );
            }
            Block::Heading(title) => self.heading(title),
            Block::Subheading(Some(severity), title) => {
                let badge = (severity.label(), severity_colour(*severity));
                self.labelled(MARGIN, badge, title, STRONG);
            }
            Block::Subheading(None, title) => self.wrapped(MARGIN, title, STRONG),
            Block::Paragraph(text) => self.wrapped(MARGIN, text, PLAIN),
            Block::SmallPrint(text) => self.wrapped(MARGIN, text, FAINT),
            Block::Fields(fields) => self.fields(fields),
            Block::Steps(steps) => steps.iter().for_each(|step| self.step(step)),
            Block::Table(table) => self.table(table),
            Block::Verbatim(lines) => {
                lines.iter().for_each(|line| self.line(2 * MARGIN, &printable(line), COMMAND));
            }
            Block::Timeline(jvm) => {
                let lines = sketch(jvm, self.width.saturating_sub(34));
                lines.iter().for_each(|line| self.line(MARGIN, line, PLAIN));
            }
            Block::CauseCharts(_) => {}
        }
    }

    /// `text` is already printable.
    fn line(&mut self, indent: usize, text: &str, style: Style) {
        self.out += &format!("{:indent$}{style}{}{style:#}\n", "", text.trim_end());
    }

    fn heading(&mut self, title: &str) {
        let title = printable(title);
        let rule = "─".repeat(self.width.saturating_sub(display_width(&title) + 1));
        self.out += &format!("{STRONG}{title}{STRONG:#} {FAINT}{rule}{FAINT:#}\n");
    }

    fn wrapped(&mut self, indent: usize, text: &str, style: Style) {
        for line in wrap(text, self.width.saturating_sub(indent)) {
            self.line(indent, &line, style);
        }
    }

    /// A label, and text that hangs beside it.
    fn labelled(&mut self, indent: usize, (label, look): (&str, Style), text: &str, style: Style) {
        self.out += &format!("{:indent$}{look}{label}{look:#}{GUTTER}", "");
        let hang = indent + display_width(label) + GUTTER.len();
        for (number, line) in wrap(text, self.width.saturating_sub(hang)).iter().enumerate() {
            self.line(if number == 0 { 0 } else { hang }, line, style);
        }
    }

    fn fields(&mut self, fields: &[(String, String)]) {
        let labels: Vec<String> = fields.iter().map(|(label, _)| printable(label)).collect();
        let widest = labels.iter().map(|label| display_width(label)).max().unwrap_or(0);
        for (label, (_, value)) in labels.iter().zip(fields) {
            if widest > self.width / 3 {
                self.line(MARGIN, label, FAINT);
                self.wrapped(2 * MARGIN, value, PLAIN);
            } else {
                self.labelled(MARGIN, (&pad(label, widest, Align::Left), FAINT), value, PLAIN);
            }
        }
    }

    /// A command is never wrapped, so that it can be copied.
    fn step(&mut self, step: &Step) {
        self.labelled(MARGIN, ("→", STRONG), &step.action, PLAIN);
        let hang = MARGIN + 1 + GUTTER.len();
        for line in step.command.iter().flat_map(|command| command.lines()) {
            self.line(hang + MARGIN, &printable(line), COMMAND);
        }
        if !step.cost.is_empty() {
            self.wrapped(hang, &format!("Cost: {}", step.cost), FAINT);
        }
    }

    fn table(&mut self, table: &Table) {
        let titles: Vec<String> = table.columns.iter().map(|column| column.title.clone()).collect();
        let widths = self.column_widths(table, &titles);
        self.row(table, &titles, &widths, FAINT);
        table.rows.iter().for_each(|row| self.row(table, row, &widths, PLAIN));
    }

    /// Narrows the widest column, a character at a time, until the table fits.
    fn column_widths(&self, table: &Table, titles: &Vec<String>) -> Vec<usize> {
        let natural = |column: usize| {
            let cells = table.rows.iter().chain([titles]).filter_map(|row| row.get(column));
            let lines = cells.flat_map(|cell| cell.lines());
            lines.map(|line| display_width(&printable(line))).max().unwrap_or(0).min(self.width)
        };
        let mut widths: Vec<usize> = (0..titles.len()).map(natural).collect();
        let room = self.width.saturating_sub(GUTTER.len() * widths.len());
        while widths.iter().sum::<usize>() > room {
            match widths.iter_mut().max() {
                Some(widest) if *widest > NARROWEST_COLUMN => *widest -= 1,
                _ => break,
            }
        }
        widths
    }

    fn row(&mut self, table: &Table, cells: &[String], widths: &[usize], style: Style) {
        let lines_of = |(cell, &width): (&String, &usize)| -> Vec<String> {
            cell.lines().flat_map(|line| wrap_cell(line, width)).collect()
        };
        let cells: Vec<Vec<String>> = cells.iter().zip(widths).map(lines_of).collect();
        for line in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
            let pieces =
                cells.iter().zip(widths).zip(&table.columns).map(|((cell, &width), it)| {
                    pad(cell.get(line).map_or("", String::as_str), width, it.align)
                });
            self.line(MARGIN, &pieces.collect::<Vec<_>>().join(GUTTER), style);
        }
    }
}

/// Breaks only at spaces, so that a flag or a path can be copied.
fn wrap(text: &str, width: usize) -> Vec<String> {
    wrap_with(text, Options::new(width.max(NARROWEST_COLUMN)).break_words(false))
}

fn wrap_cell(text: &str, width: usize) -> Vec<String> {
    wrap_with(text, Options::new(width.max(1)))
}

fn wrap_with(text: &str, options: Options) -> Vec<String> {
    let options = options.word_splitter(WordSplitter::NoHyphenation);
    textwrap::wrap(&printable(text), options).into_iter().map(String::from).collect()
}

fn pad(text: &str, width: usize, align: Align) -> String {
    let space = " ".repeat(width.saturating_sub(display_width(text)));
    match align {
        Align::Left => format!("{text}{space}"),
        Align::Right => format!("{space}{text}"),
    }
}

fn colour(status: Status) -> Style {
    match status {
        Status::Healthy => AnsiColor::Green.on_default().bold(),
        Status::Inconclusive => AnsiColor::Blue.on_default().bold(),
        Status::Warning => AnsiColor::Yellow.on_default().bold(),
        Status::Critical => AnsiColor::Red.on_default().bold(),
    }
}

fn severity_colour(severity: Severity) -> Style {
    match severity {
        Severity::Note => FAINT,
        Severity::Warning => colour(Status::Warning),
        Severity::Critical => colour(Status::Critical),
    }
}
