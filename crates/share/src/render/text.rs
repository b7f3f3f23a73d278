//! Blocks for a terminal.

use anstyle::{AnsiColor, Style};
use pausetrail_report::document::{Block, Fold, Inline, Text, Tone};
use pausetrail_report::{JvmReport, Step};
use textwrap::core::display_width;
use textwrap::{Options, WordSplitter};

use super::sketch::sketch;
use super::{Grid, chained, fields_of, marked, shown};
use crate::words::printable;

const PLAIN: Style = Style::new();
const STRONG: Style = Style::new().bold();
const FAINT: Style = Style::new().dimmed();
const COMMAND: Style = AnsiColor::Cyan.on_default();

const MARGIN: usize = 2;
const GUTTER: &str = "  ";

/// A column of text is not wrapped to less than this. The table runs over instead.
const NARROWEST_COLUMN: usize = 24;

/// The most lines that the first screen may take, and the longest line that is easy to read.
const SCREEN: (usize, usize) = (40, 120);

pub(crate) fn text(blocks: &[Block], jvm: Option<&JvmReport>, width: usize) -> String {
    draw(blocks, jvm, width, usize::MAX)
}

/// As [`text`], but where a screen cannot hold it all, costs and fields are cut to a line each.
pub(crate) fn screenful(blocks: &[Block], jvm: Option<&JvmReport>, width: usize) -> String {
    let (lines, width) = (SCREEN.0, width.min(SCREEN.1));
    let whole = text(blocks, jvm, width);
    if whole.lines().count() <= lines { whole } else { draw(blocks, jvm, width, 1) }
}

fn draw(blocks: &[Block], jvm: Option<&JvmReport>, width: usize, aside_lines: usize) -> String {
    let width = width.max(40);
    let mut page = Page { out: String::new(), width, jvm, aside_lines, is_tight: true };
    page.blocks(blocks);
    page.out
}

struct Page<'a> {
    out: String,
    width: usize,
    jvm: Option<&'a JvmReport>,
    /// The most lines that a cost or a field may take.
    aside_lines: usize,
    /// The next block follows with no blank line.
    is_tight: bool,
}

impl Page<'_> {
    fn blocks(&mut self, blocks: &[Block]) {
        shown(blocks).for_each(|block| self.block(block));
    }

    fn block(&mut self, block: &Block) {
        match block {
            Block::Verdict(status, headline) => {
                let badge = (&*status.label().to_uppercase(), colour((*status).into()));
                self.space().labelled(0, badge, headline, STRONG);
            }
            Block::Heading(title) => self.space().heading(title),
            Block::Subheading(title) => self.subheading(&title.into()),
            Block::Paragraph(text) => self.space().wrapped(MARGIN, &text.plain(), PLAIN),
            Block::SmallPrint(text) => self.space().wrapped(MARGIN, &text.plain(), FAINT),
            Block::Fields(_) | Block::Figures(_) | Block::Assumptions(_) => {
                self.space().fields(&fields_of(block));
            }
            Block::Steps(steps) => self.space().steps(steps),
            Block::Table(table) => self.space().table(&Grid::of(table)),
            Block::Stack(frames) => {
                self.space();
                for (line, (_, is_own)) in marked(frames).iter().zip(frames) {
                    self.line(MARGIN, &printable(line), if *is_own { STRONG } else { FAINT });
                }
            }
            Block::Flow(stops) => self.space().verbatim(MARGIN, &chained(stops), PLAIN),
            Block::Waterfall(waterfall) => {
                let lines = super::waterfall::lines(waterfall, self.width - MARGIN);
                self.space().verbatim(MARGIN, &lines, PLAIN);
            }
            Block::Lines(lines) => self.space().verbatim(2 * MARGIN, lines, COMMAND),
            Block::Chart(chart) => {
                let lines = sketch(*chart, self.jvm, self.width.saturating_sub(34));
                if !lines.is_empty() {
                    self.space().verbatim(MARGIN, &lines, PLAIN);
                }
            }
            Block::Empty(empty) => {
                self.space().wrapped(MARGIN, &empty.reason, FAINT);
                self.verbatim(2 * MARGIN, empty.flags.as_slice(), COMMAND);
            }
            Block::Fold(Fold { summary, blocks, .. }) => {
                self.subheading(summary);
                self.blocks(blocks);
            }
            Block::Nested(blocks) | Block::Notice(_, blocks) => self.blocks(blocks),
            Block::Columns(columns) => columns.iter().for_each(|blocks| self.blocks(blocks)),
        }
    }

    /// Sets the next block apart from the last, unless that was its heading.
    fn space(&mut self) -> &mut Self {
        if !std::mem::take(&mut self.is_tight) {
            self.out.push('\n');
        }
        self
    }

    fn subheading(&mut self, title: &Text) {
        match title.0.split_first() {
            Some((&Inline::Badge(tone, label), rest)) => {
                let rest = Text(rest.to_vec()).plain();
                self.space().labelled(MARGIN, (label, colour(tone)), &rest, STRONG);
            }
            _ => self.space().wrapped(MARGIN, &title.plain(), STRONG),
        }
        self.is_tight = true;
    }

    /// These lines are never wrapped, so that they can be copied.
    fn verbatim(&mut self, indent: usize, lines: &[String], style: Style) {
        lines.iter().for_each(|line| self.line(indent, &printable(line), style));
    }

    /// `text` is already printable.
    fn line(&mut self, indent: usize, text: &str, style: Style) {
        self.out += &format!("{:indent$}{style}{}{style:#}\n", "", text.trim_end());
    }

    fn heading(&mut self, title: &str) {
        let title = printable(title);
        let rule = "─".repeat(self.width.saturating_sub(display_width(&title) + 1));
        self.out += &format!("{STRONG}{title}{STRONG:#} {FAINT}{rule}{FAINT:#}\n");
        self.is_tight = true;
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

    /// `text`, cut to the lines that an aside may take when it starts in column `indent`.
    fn aside(&self, text: &str, indent: usize) -> String {
        let lines = wrap(text, self.width.saturating_sub(indent + 1));
        let cut = if lines.len() > self.aside_lines { "…" } else { "" };
        lines[..lines.len().min(self.aside_lines)].join(" ") + cut
    }

    fn fields(&mut self, fields: &[(String, String)]) {
        let labels: Vec<String> = fields.iter().map(|(label, _)| printable(label)).collect();
        let widest = labels.iter().map(|label| display_width(label)).max().unwrap_or(0);
        for (label, (_, value)) in labels.iter().zip(fields) {
            if widest > self.width / 3 {
                self.line(MARGIN, label, FAINT);
                self.wrapped(2 * MARGIN, value, PLAIN);
            } else {
                let value = self.aside(value, MARGIN + widest + GUTTER.len());
                self.labelled(MARGIN, (&pad(label, widest, false), FAINT), &value, PLAIN);
            }
        }
    }

    fn steps(&mut self, steps: &[Step]) {
        for (number, step) in (1..).zip(steps) {
            let label = format!("{number}. {:7}", step.purpose.label());
            self.labelled(MARGIN, (&label, STRONG), &step.action, PLAIN);
            let hang = MARGIN + label.len() + GUTTER.len();
            let command: Vec<_> =
                step.command.iter().flat_map(|it| it.lines()).map(String::from).collect();
            self.verbatim(hang, &command, COMMAND);
            self.wrapped(hang, &self.aside(&format!("Cost: {}", step.cost), hang), FAINT);
        }
    }

    fn table(&mut self, grid: &Grid) {
        let widths = self.column_widths(grid);
        self.row(grid, &grid.titles, &widths, FAINT);
        grid.rows.iter().for_each(|row| self.row(grid, row, &widths, PLAIN));
        self.verbatim(MARGIN, grid.more.as_slice(), FAINT);
    }

    /// Narrows the widest column, a character at a time, until the table fits.
    fn column_widths(&self, grid: &Grid) -> Vec<usize> {
        let natural = |column: usize| {
            let cells = grid.rows.iter().chain([&grid.titles]).filter_map(|row| row.get(column));
            let lines = cells.flat_map(|cell| cell.lines());
            lines.map(|line| display_width(&printable(line))).max().unwrap_or(0).min(self.width)
        };
        let mut widths: Vec<usize> = (0..grid.titles.len()).map(natural).collect();
        let room = self.width.saturating_sub(GUTTER.len() * widths.len());
        while widths.iter().sum::<usize>() > room {
            match widths.iter_mut().max() {
                Some(widest) if *widest > NARROWEST_COLUMN => *widest -= 1,
                _ => break,
            }
        }
        widths
    }

    fn row(&mut self, grid: &Grid, cells: &[String], widths: &[usize], style: Style) {
        let lines_of = |(cell, &width): (&String, &usize)| -> Vec<String> {
            cell.lines().flat_map(|line| wrap_cell(line, width)).take(self.aside_lines).collect()
        };
        let cells: Vec<Vec<String>> = cells.iter().zip(widths).map(lines_of).collect();
        for line in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
            let pieces =
                cells.iter().zip(widths).zip(&grid.is_number).map(|((cell, &width), &it)| {
                    pad(cell.get(line).map_or("", String::as_str), width, it)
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

fn pad(text: &str, width: usize, to_the_right: bool) -> String {
    let space = " ".repeat(width.saturating_sub(display_width(text)));
    if to_the_right { format!("{space}{text}") } else { format!("{text}{space}") }
}

fn colour(tone: Tone) -> Style {
    let colour = match tone {
        Tone::Healthy => AnsiColor::Green,
        Tone::Note | Tone::Requested => AnsiColor::Blue,
        Tone::Warning => AnsiColor::Yellow,
        Tone::Critical => AnsiColor::Red,
    };
    colour.on_default().bold()
}
