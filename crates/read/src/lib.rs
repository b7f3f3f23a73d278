//! Bytes to runs: unpacks containers, finds records inside lines, and sorts them out by JVM.
//!
//! It knows nothing of thresholds, browsers or the file system.

mod assemble;
mod container;
mod cursor;
mod dialect;
mod format;
mod intake;
mod record;
mod refusal;
mod scan;
mod time;

use std::io::{Read, Seek};

use pausetrail_model::Evidence;

use crate::assemble::Attachment;
pub use crate::container::is_plain_text;
use crate::intake::Intake;
pub use crate::refusal::Refusal;
pub use crate::scan::TextFeed;

/// Reads any number of inputs together. What is wrong with one of them is noted in
/// [`Evidence::problems`], and the others are still read.
///
/// To add input after [`Self::finish`], finish a clone and keep the reader.
#[derive(Clone, Default)]
pub struct Reader {
    intake: Intake,
    attachments: Vec<Attachment>,
}

impl Reader {
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads a file of any kind: text, an export, an archive or a recording.
    pub fn read(&mut self, name: &str, input: impl Read + Seek) {
        container::read(&mut self.intake, name, input);
    }

    /// Like [`Self::read`], for input that cannot seek, such as a pipe.
    pub fn read_stream(&mut self, name: &str, input: impl Read) {
        container::read_stream(&mut self.intake, name, input);
    }

    /// Starts a source whose text the caller pushes, having asked [`is_plain_text`].
    pub fn text(&mut self, name: &str) -> TextFeed<'_> {
        let source = self.intake.add_source(name);
        self.intake.text(source)
    }

    /// Settles an [`Ambiguity`](pausetrail_model::Ambiguity): the source belongs to the run with
    /// this label. `LABEL#2` names the second run that has the label.
    pub fn attach(&mut self, source_name: &str, jvm_label: &str) {
        let (source_name, jvm_label) = (source_name.into(), jvm_label.into());
        self.attachments.push(Attachment { source_name, jvm_label });
    }

    /// Sorts what was read into runs, or says why none of it can be used.
    pub fn finish(self) -> Result<Evidence, Refusal> {
        refusal::check(self.intake.finish(&self.attachments))
    }
}
