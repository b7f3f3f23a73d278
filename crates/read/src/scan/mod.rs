//! Cuts text into lines, repairs them, finds the record in each, and hands it to its dialect.

mod command;
mod escapes;
mod pass;
mod prefix;
mod route;
mod subject;
mod wrap;

use std::mem;
use std::num::NonZeroU32;

use pausetrail_model::{Bytes, Place, SourceId};

use self::pass::Pass;
use self::wrap::Wrap;
use crate::assemble::Track;
use crate::dialect::Line;
use crate::intake::Intake;
use crate::record::Stamp;

const LONGEST_LINE: usize = 1 << 20;
/// How much of a source is held back to see what was done to its lines. Most pastes fit.
const HEAD: usize = 2 << 20;
/// Enough text to judge its shape by.
const SAMPLE: usize = 16 << 10;
const ESCAPE: u8 = 0x1b;
/// What chat tools and wikis turn padding into.
const NO_BREAK_SPACE: &[u8] = "\u{a0}".as_bytes();

/// Takes the text of one source, in chunks of any size.
pub(crate) struct TextFeed<'a> {
    intake: &'a mut Intake,
    source: SourceId,
    pass: Pass,
    /// The start of the text, until there is enough to look at.
    head: Option<Vec<u8>>,
    wrap: Option<Wrap>,
    is_escaped: bool,
    /// A carriage return in text that has no line feeds.
    line_end: u8,
    /// The line that the last chunk ended in.
    partial: Vec<u8>,
    /// The lines so far of a record that was wrapped, and how many they are.
    unwrapped: (Vec<u8>, u32),
    lines: u32,
}

impl<'a> TextFeed<'a> {
    pub fn new(intake: &'a mut Intake, source: SourceId) -> Self {
        Self {
            intake,
            source,
            pass: Pass::new(source),
            head: Some(Vec::new()),
            wrap: None,
            is_escaped: false,
            line_end: b'\n',
            partial: Vec::new(),
            unwrapped: (Vec::new(), 0),
            lines: 0,
        }
    }

    pub fn feed(&mut self, mut chunk: &[u8]) {
        self.intake.source_mut(self.source).size += Bytes(chunk.len() as u64);
        if let Some(head) = &mut self.head {
            let (start, rest) = chunk.split_at(chunk.len().min(HEAD - head.len()));
            head.extend_from_slice(start);
            if head.len() < HEAD {
                return;
            }
            self.scan_head();
            chunk = rest;
        }
        self.scan(chunk);
    }

    /// Takes one message of an export, which stands at `line` of the file and may hold several
    /// lines. `origin` is the pod or container that the export names, or empty.
    pub fn message(&mut self, text: &[u8], line: u32, shipped: Stamp, origin: &str) {
        self.pass.router.set_origin(origin);
        for text in text.trim_ascii_end().split(|&byte| byte == b'\n') {
            let place = self.place(line);
            self.pass.read(Line { text: &without_controls(text), place, shipped }, 1);
        }
    }

    /// The records read so far, from this source and the ones before it.
    pub fn events(&self) -> usize {
        self.intake.events + self.pass.router.events()
    }

    pub fn finish(mut self) {
        let whole = self.scan_head();
        if !self.partial.is_empty() {
            self.scan(&[self.line_end]);
        }
        self.read_unwrapped(self.lines);
        if let Some(whole) = whole.filter(|_| self.wrap.is_none()) {
            self.try_newest_first(&whole);
        }
        self.pass.deliver(self.intake);
    }

    /// Scans the text that was held back, if there is any, and returns it.
    fn scan_head(&mut self) -> Option<Vec<u8>> {
        let head = self.head.take()?;
        self.line_end = line_end(&head);
        self.wrap = Wrap::detect(&without_controls(&head));
        self.is_escaped = escapes::are_in(&head);
        self.scan(&head);
        Some(head)
    }

    /// Log viewers and `tac` put the newest line first, which tears records of several lines apart.
    fn try_newest_first(&mut self, whole: &[u8]) {
        if self.pass.router.sum(Track::steps_back) < 2 {
            return;
        }
        let mut forwards = mem::replace(&mut self.pass, Pass::new(self.source));
        let line_end = self.line_end;
        let rows = whole.strip_suffix(&[line_end]).unwrap_or(whole).rsplit(|&it| it == line_end);
        for (row, number) in rows.zip((1..=self.lines).rev()) {
            self.read_line(&self.repaired(row), number, 1);
        }
        if !self.pass.is_better_than(&mut forwards) {
            self.pass = forwards;
        }
    }

    fn scan(&mut self, chunk: &[u8]) {
        let is_clean =
            !self.is_escaped && memchr::memchr3(0, ESCAPE, NO_BREAK_SPACE[0], chunk).is_none();
        let mut start = 0;
        for end in memchr::memchr_iter(self.line_end, chunk) {
            let text = &chunk[start..end];
            start = end + 1;
            if is_clean && self.partial.is_empty() {
                self.end_line(text);
            } else {
                self.keep(text);
                let whole = mem::take(&mut self.partial);
                self.end_line(&self.repaired(&whole));
            }
        }
        self.keep(&chunk[start..]);
    }

    fn repaired(&self, row: &[u8]) -> Vec<u8> {
        let row = without_controls(row);
        if self.is_escaped { escapes::undo(&row) } else { row }
    }

    /// Keeps just enough of an overlong line to know it for one. Rotation by truncation can leave
    /// any number of NULs before a line, and they do not count.
    fn keep(&mut self, text: &[u8]) {
        let room = (2 * LONGEST_LINE).saturating_sub(self.partial.len());
        self.partial.extend(text.iter().filter(|&&byte| byte != 0).take(room));
    }

    #[inline]
    fn end_line(&mut self, text: &[u8]) {
        self.lines = self.lines.saturating_add(1);
        let Some(wrap) = self.wrap else {
            return self.read_line(text, self.lines, 1);
        };
        let text = wrap.row(text);
        let (joined, count) = &mut self.unwrapped;
        match wrap.joint(joined, text).filter(|_| *count > 0 && joined.len() < SAMPLE) {
            Some(joint) => joined.extend([joint, b"\n"].concat()),
            None => self.read_unwrapped(self.lines - 1),
        }
        self.unwrapped.0.extend_from_slice(text);
        self.unwrapped.1 += 1;
    }

    /// Reads a line that is made of `rows` lines of the source, from the one with this number on.
    #[inline]
    fn read_line(&mut self, text: &[u8], number: u32, rows: u64) {
        self.pass.read(Line { text, place: self.place(number), shipped: Stamp::default() }, rows);
    }

    fn read_unwrapped(&mut self, last_line: u32) {
        let (mut text, count) = mem::take(&mut self.unwrapped);
        if count > 0 {
            text.retain(|&byte| byte != b'\n');
            self.read_line(&text, last_line - (count - 1), count.into());
        }
    }

    fn place(&self, line: u32) -> Place {
        Place { source: self.source, line: NonZeroU32::new(line) }
    }
}

/// What ends the lines of a text that starts with `head`. Old Mac editors save with CR alone.
pub(crate) fn line_end(head: &[u8]) -> u8 {
    let head = &head[..head.len().min(SAMPLE)];
    if head.contains(&b'\r') && !head.trim_ascii_end().contains(&b'\n') { b'\r' } else { b'\n' }
}

/// The text with plain spaces, and without NULs or the escape sequences that colour a terminal.
fn without_controls(text: &[u8]) -> Vec<u8> {
    let mut clean = Vec::with_capacity(text.len());
    let mut rest = text;
    while let Some(at) = memchr::memchr3(0, ESCAPE, NO_BREAK_SPACE[0], rest) {
        clean.extend_from_slice(&rest[..at]);
        rest = match &rest[at..] {
            [ESCAPE, b'[', sequence @ ..] => {
                let parameters =
                    sequence.iter().take_while(|byte| (b' '..=b'?').contains(byte)).count();
                sequence.get(parameters + 1..).unwrap_or_default()
            }
            [0 | ESCAPE, after @ ..] => after,
            other => {
                let after_space = other.strip_prefix(NO_BREAK_SPACE);
                clean.push(if after_space.is_some() { b' ' } else { other[0] });
                after_space.unwrap_or(&other[1..])
            }
        };
    }
    clean.extend_from_slice(rest);
    clean
}
