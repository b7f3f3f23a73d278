//! Hands each unpacked file to whatever reads its kind, within the limits.

use std::cell::Cell;
use std::io::{BufRead, Read};

use pausetrail_model::{Bytes, SourceId};

use super::export::{self, Export};
use super::stream::ReadWith;
use super::{Content, Contents};
use crate::document::{Document, Input};
use crate::intake::Intake;
use crate::limits::{Budget, Limit};
use crate::refusal::Sample;
use crate::scan::{self, Scanner};

/// Takes the text of one source, in chunks of any size.
pub struct TextFeed<'a> {
    scanner: Scanner<'a>,
    budget: &'a Budget,
    /// For saying what the text is, should it hold nothing that we read.
    sample: Sample,
}

impl TextFeed<'_> {
    /// Takes the next bytes of the text.
    pub fn feed(&mut self, chunk: &[u8]) {
        if self.budget.spend_text(chunk.len()) {
            self.scan(chunk);
        }
    }

    /// Whether the input has passed a limit. It will be refused, so there is no need to go on.
    pub fn is_refused(&self) -> bool {
        self.budget.is_spent()
    }

    /// The text has ended.
    pub fn finish(self) {
        self.scanner.finish(&self.sample);
    }

    fn scan_all(&mut self, text: &mut dyn BufRead) {
        while let (false, Ok(chunk @ [_, ..])) = (self.is_refused(), text.fill_buf()) {
            let length = chunk.len();
            self.scan(chunk);
            text.consume(length);
        }
    }

    fn scan(&mut self, chunk: &[u8]) {
        self.scanner.feed(chunk);
        self.took(chunk);
    }

    /// Answers whether reading may go on.
    fn took(&mut self, text: &[u8]) -> bool {
        self.sample.add(text);
        self.budget.check(Limit::Events, self.scanner.events() as u64)
    }
}

pub(crate) struct Delivery<'a> {
    pub intake: &'a mut Intake,
    pub budget: &'a Budget,
}

impl<'a> Delivery<'a> {
    pub fn into_feed(self, name: &str) -> TextFeed<'a> {
        let source = self.intake.add_source(name);
        let scanner = Scanner::new(self.intake, source);
        TextFeed { scanner, budget: self.budget, sample: Sample::default() }
    }

    fn feed(&mut self, name: &str) -> TextFeed<'_> {
        Delivery { intake: self.intake, budget: self.budget }.into_feed(name)
    }

    fn plain(&mut self, name: &str, text: &mut dyn BufRead) {
        let mut feed = self.feed(name);
        feed.scan_all(text);
        feed.finish();
    }

    fn document(&mut self, name: &str, document: Document, input: &mut dyn Read) {
        let (source, mut size) = (self.intake.add_source(name), Bytes::ZERO);
        let mut measured = ReadWith(|buffer: &mut [u8]| {
            input.read(buffer).inspect(|&read| size += Bytes(read as u64))
        });
        let input = Input { bytes: &mut measured, source };
        match self.intake.records(source, |sink| document.read(input, sink)) {
            Ok(lines) => self.intake.source_mut(source).lines = lines,
            Err(error) => self.intake.problem(source, super::unreadable(&error)),
        }
        self.intake.source_mut(source).size = size;
        self.budget.check(Limit::Events, self.intake.events as u64);
    }

    fn export(&mut self, name: &str, export: &Export, head: &[u8], text: &mut dyn BufRead) {
        let spent_before = self.budget.text_spent().saturating_sub(head.len() as u64);
        let ambiguous_line = Cell::new(None);
        let note_date = |row: &export::Row| {
            ambiguous_line.set(ambiguous_line.get().or(row.has_ambiguous_date.then_some(row.line)));
        };
        let decode = |line: scan::Row<'_>, read: &mut dyn FnMut(scan::Row<'_>)| {
            export::read_line(line.text, line.number, &mut |row| {
                note_date(&row);
                read(row.borrowed());
                true
            });
        };
        let mut feed = self.feed(name);
        let source = feed.scanner.source;
        let outcome = if *export == Export::JsonLines {
            feed.scanner.decode_with(&decode);
            feed.scan_all(text);
            Ok(())
        } else {
            feed.sample.add(head);
            export.read(text, &mut |row| {
                note_date(&row);
                feed.scanner.message(row.borrowed());
                feed.took(&row.text)
            })
        };
        feed.finish();
        self.intake.source_mut(source).size = Bytes(self.budget.text_spent() - spent_before);
        let ambiguity = ambiguous_line.get().map(|line| {
            format!(
                "The export's dates, as on line {line}, may have the day or the month first, so \
                 only the log's own times are used. Export them as 2026-03-11T09:14:04Z."
            )
        });
        self.intake.source_mut(source).is_damaged = outcome.is_err();
        for problem in ambiguity.into_iter().chain(outcome.err()) {
            self.intake.problem(source, problem);
        }
    }
}

impl Contents for Delivery<'_> {
    fn file(&mut self, name: &str, content: Content<'_>) {
        match content {
            Content::Recording(input) => self.document(name, Document::Recording, input),
            Content::HeapDump(_) => self.intake.heap_dumps.push(name.to_owned()),
            Content::Text { head, text } => match (Document::sniff(head), super::export_in(head)) {
                (Some(document), _) => self.document(name, document, text),
                (None, Some(export)) => self.export(name, &export, head, text),
                (None, None) => self.plain(name, text),
            },
        }
    }

    fn problem(&mut self, name: &str, message: String) {
        let evidence = &self.intake.evidence;
        let mut recent = evidence.problems.iter().rev().take(2);
        // Each layer of an archive may meet the same damage.
        if recent.any(|it| it.message == message && evidence.source_name(it.source) == name) {
            return;
        }
        let source = match evidence.sources.last() {
            Some(last) if &*last.name == name => SourceId(evidence.sources.len() as u32 - 1),
            _ => self.intake.add_source(name),
        };
        self.intake.problem(source, message);
    }

    fn damaged(&mut self, name: &str, message: String) {
        self.problem(name, message);
        let mut sources = self.intake.evidence.sources.iter_mut();
        if let Some(source) = sources.rfind(|source| &*source.name == name) {
            source.is_damaged = true;
        }
    }
}
