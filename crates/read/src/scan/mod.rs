//! Cuts text into lines, finds the record in each, and hands it to its dialect.

use std::num::NonZeroU32;

use pausetrail_model::{Bytes, Place, SourceId};

use crate::assemble::Track;
use crate::dialect::{Claim, Dialect, Line};
use crate::format::DIALECTS;
use crate::intake::Intake;
use crate::record::Stamp;

/// Takes the text of one source, in chunks of any size.
pub struct TextFeed<'a> {
    intake: &'a mut Intake,
    source: SourceId,
    track: Track,
    dialects: Vec<Box<dyn Dialect>>,
    partial: Vec<u8>,
    lines: u32,
}

impl<'a> TextFeed<'a> {
    pub(crate) fn new(intake: &'a mut Intake, source: SourceId) -> Self {
        let dialects = DIALECTS.iter().map(|dialect| (dialect.create)()).collect();
        let track = Track::new(source, "".into());
        Self { intake, source, track, dialects, partial: Vec::new(), lines: 0 }
    }

    pub fn feed(&mut self, chunk: &[u8]) {
        self.intake.source_mut(self.source).size += Bytes(chunk.len() as u64);
        for part in chunk.split_inclusive(|&byte| byte == b'\n') {
            self.partial.extend_from_slice(part);
            if part.ends_with(b"\n") {
                self.end_line();
            }
        }
    }

    /// Takes one message of an export, which stands at `line` of the file and may hold several
    /// lines. `origin` is the pod or container that the export names, or empty.
    pub(crate) fn message(&mut self, text: &[u8], line: u32, shipped: Stamp, _origin: &str) {
        let place = Place { source: self.source, line: NonZeroU32::new(line) };
        for text in text.trim_ascii_end().split(|&byte| byte == b'\n') {
            self.read(Line { text: text.trim_ascii_end(), place, shipped });
        }
    }

    /// The records read so far, from this source and the ones before it.
    pub(crate) fn events(&self) -> usize {
        self.intake.events + self.track.events()
    }

    pub fn finish(mut self) {
        if !self.partial.is_empty() {
            self.end_line();
        }
        for dialect in &mut self.dialects {
            dialect.finish(&mut self.track);
        }
        self.intake.close(self.track);
    }

    fn end_line(&mut self) {
        self.lines += 1;
        let text = std::mem::take(&mut self.partial);
        self.message(&text, self.lines, Stamp::default(), "");
    }

    fn read(&mut self, line: Line<'_>) {
        let located = DIALECTS.iter().enumerate();
        let located = located.filter_map(|(at, it)| Some(((it.locate)(line.text)?, at))).min();
        let claim = match located {
            Some((start, at)) => {
                self.dialects[at].read(&Line { text: &line.text[start..], ..line }, &mut self.track)
            }
            None => (self.dialects.iter_mut())
                .map(|dialect| dialect.read(&line, &mut self.track))
                .find(|claim| *claim != Claim::NotMine)
                .unwrap_or(Claim::NotMine),
        };
        let counts = &mut self.intake.source_mut(self.source).lines;
        match claim {
            Claim::Understood => counts.understood += 1,
            Claim::Unknown => counts.unknown += 1,
            Claim::NotMine => counts.foreign += 1,
        }
    }
}
