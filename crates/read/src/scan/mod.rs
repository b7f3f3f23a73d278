//! Cuts text into lines, repairs them, finds the record in each, and hands it to its dialect.

mod blocks;
mod command;
mod keywords;
mod pass;
mod prefix;
mod repair;
mod route;
mod rows;
mod subject;

use pausetrail_model::{Bytes, SourceId};

use self::blocks::Blocks;
pub(crate) use self::blocks::line_end;
use self::repair::Repair;
pub(crate) use self::rows::{Decode, Row};
use crate::intake::Intake;
use crate::refusal::Sample;

const LONGEST_LINE: usize = 1 << 20;
/// A line of an export may hold a whole batch of messages.
const LONGEST_EXPORTED_LINE: usize = 64 << 20;

/// Takes the text of one source, in chunks of any size.
pub(crate) struct Scanner<'a> {
    intake: &'a mut Intake,
    pub source: SourceId,
    blocks: Blocks,
    repair: Repair<'a>,
}

impl<'a> Scanner<'a> {
    pub fn new(intake: &'a mut Intake, source: SourceId) -> Self {
        Self { intake, source, blocks: Blocks::new(LONGEST_LINE), repair: Repair::new(source) }
    }

    /// The text that follows is an export with a row on each line. Only lines that may be of
    /// interest are decoded.
    pub fn decode_with(&mut self, decode: Decode<'a>) {
        self.blocks = Blocks::new(LONGEST_EXPORTED_LINE);
        self.repair.decode = Some(decode);
    }

    pub fn feed(&mut self, chunk: &[u8]) {
        self.intake.source_mut(self.source).size += Bytes(chunk.len() as u64);
        self.blocks.feed(chunk, &mut |block| self.repair.take_block(block));
    }

    /// Takes one message of an export.
    pub fn message(&mut self, row: Row<'_>) {
        self.repair.take_row(row);
    }

    /// The records read so far, from this source and the ones before it.
    pub fn events(&self) -> usize {
        self.intake.events + self.repair.events()
    }

    /// `sample` is for saying what the text is, should it hold nothing that we read.
    pub fn finish(mut self, sample: &Sample) {
        self.blocks.finish(&mut |block| self.repair.take_block(block));
        self.repair.finish().for_each(|pass| pass.deliver(self.intake));
        let source = &self.intake.evidence.sources[self.source.0 as usize];
        self.intake.identities.note(self.source, source, sample);
    }
}
