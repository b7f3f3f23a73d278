//! One reading of a source's lines, in which each is accounted for.

use std::num::NonZeroU32;

use pausetrail_model::{LineCounts, Place, SourceId, UnknownLine};

use super::LONGEST_LINE;
use super::blocks::without_controls;
use super::keywords::{self, SEARCHED_IN_FULL};
use super::route::Router;
use super::rows::{self, Decode, Row};
use crate::cursor::indent;
use crate::dialect::{Claim, Line};
use crate::intake::Intake;

/// A record may go on after fewer foreign lines than this, with or without a keyword.
const FOREIGN_RUN: u32 = 2;
const UNKNOWN_LINES_KEPT: usize = 100;
const UNKNOWN_LINE_LENGTH: usize = 500;

#[derive(Default)]
pub(super) struct Pass {
    pub router: Router,
    pub counts: LineCounts,
    /// Its lines were not read in the order of the source.
    pub reordered: bool,
    /// It has the lines of one of several JVMs that wrote to the source at once.
    pub shares_stream: bool,
    /// Lines that came twice were read once.
    pub had_copies: bool,
    source: SourceId,
    unknown_lines: Vec<UnknownLine>,
    overlong_lines: u64,
    /// How many lines in a row the dialects were offered and did not want.
    foreign_run: u32,
}

impl Pass {
    pub fn new(source: SourceId) -> Self {
        Self { router: Router::new(source), source, ..Self::default() }
    }

    /// Reads whole lines, which follow the one with the number `last`. Answers with their last.
    pub fn read_text(&mut self, text: &[u8], mut last: u32, decode: Option<Decode<'_>>) -> u32 {
        let (mut start, mut searched) = (0, 0);
        while start < text.len() {
            for line in rows::lines(&text[start..]) {
                if self.foreign_run >= FOREIGN_RUN && start >= searched {
                    let (foreign, keyword) = self.foreign_start(&text[start..]);
                    searched = start + keyword + 1;
                    if foreign > 0 {
                        let lines =
                            memchr::memchr_iter(b'\n', &text[start..start + foreign]).count();
                        self.counts.foreign += lines as u64;
                        (start, last) = (start + foreign, last.saturating_add(lines as u32));
                        break;
                    }
                }
                (start, last) = (start + line.len() + 1, last.saturating_add(1));
                match decode {
                    Some(decode) => decode(Row::plain(line, last), &mut |row| self.read_row(row)),
                    None => self.read_line(line, &Row::plain(line, last)),
                }
            }
        }
        last
    }

    /// How much of the text no dialect needs to see, and how far it has been searched.
    fn foreign_start(&mut self, text: &[u8]) -> (usize, usize) {
        match rows::line_start(text, indent(text)) {
            0 if self.is_skimming() => keywords::next(text),
            // No dialect counts blank lines, and not even an open one needs more than a few.
            blank if self.foreign_run > 2 * FOREIGN_RUN => (blank, 0),
            _ => (0, 0),
        }
    }

    /// Whether only a line with a keyword can be of interest now.
    #[inline]
    fn is_skimming(&mut self) -> bool {
        self.foreign_run >= FOREIGN_RUN
            && self.counts.foreign >= SEARCHED_IN_FULL
            && !self.router.has_open_record()
    }

    pub fn read_row(&mut self, row: Row<'_>) {
        let Some(origin) = row.origin else { return self.read_line(row.text, &row) };
        self.router.set_origin(origin);
        for text in without_controls(row.text.trim_ascii_end()).split(|&byte| byte == b'\n') {
            self.read_line(text, &row);
        }
    }

    #[inline(always)]
    fn read_line(&mut self, text: &[u8], row: &Row<'_>) {
        let lines = u64::from(row.lines);
        if text.len() > LONGEST_LINE {
            self.overlong_lines += 1;
            self.counts.foreign += lines;
            return;
        }
        let line = Line { text, place: self.place(row.number), shipped: row.shipped };
        if self.is_skimming() && !keywords::are_in(text) {
            self.router.pass_over(&line);
            self.counts.foreign += lines;
            return;
        }
        let Some((claim, parts)) = self.router.read(&line) else { return };
        self.foreign_run =
            if claim == Claim::NotMine { self.foreign_run.saturating_add(1) } else { 0 };
        match claim {
            Claim::Understood => self.counts.understood += lines + parts,
            Claim::NotMine => self.counts.foreign += lines + parts,
            Claim::Unknown => self.note_unknown(&line, lines + parts),
        }
    }

    pub fn place(&self, line: u32) -> Place {
        Place { source: self.source, line: NonZeroU32::new(line) }
    }

    pub fn deliver(mut self, intake: &mut Intake) {
        if self.overlong_lines > 0 {
            let message = format!("Lines longer than 1 MiB were skipped: {}.", self.overlong_lines);
            intake.problem(self.source, message);
        }
        intake.source_mut(self.source).lines += self.counts;
        intake.evidence.unknown_lines.append(&mut self.unknown_lines);
        for mut track in self.router.finish() {
            (track.reordered, track.shares_stream) = (self.reordered, self.shares_stream);
            track.lines += u64::from(self.had_copies);
            intake.close(track);
        }
    }

    fn note_unknown(&mut self, line: &Line<'_>, lines: u64) {
        if self.unknown_lines.len() < UNKNOWN_LINES_KEPT {
            let start = line.text[..line.text.len().min(UNKNOWN_LINE_LENGTH)].trim_ascii_end();
            let text = String::from_utf8_lossy(start).into_owned();
            self.unknown_lines.push(UnknownLine { place: line.place, text });
        }
        self.counts.unknown += lines;
    }
}
