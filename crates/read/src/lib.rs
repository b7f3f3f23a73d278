//! Bytes to runs: unpacks containers, finds records inside lines, and sorts them out by JVM.
//!
//! It knows nothing of thresholds, browsers or the file system.

mod assemble;
mod container;
mod cursor;
mod dialect;
mod document;
mod format;
mod host;
mod intake;
mod json;
mod limits;
mod record;
mod recording;
mod refusal;
mod scan;
#[cfg(test)]
mod testing;
mod time;

use std::io::{Read, Seek};

use pausetrail_model::{Bytes, Evidence, HeapReading, Jvm, Place, SnapshotContent, WallTime};

use crate::assemble::Attachment;
use crate::container::{Contents, Delivery};
pub use crate::container::{
    TextFeed, fetch_lines, is_heap_dump, is_plain_text, may_hold_heap_dump, open_heap_dump,
};
use crate::intake::Intake;
use crate::limits::Budget;
use crate::record::Stamp;
pub use crate::refusal::Refusal;

/// Reads any number of inputs together. What is wrong with one of them is noted in
/// [`Evidence::problems`], and the others are still read.
///
/// To add input after [`Self::finish`], finish a clone and keep the reader.
#[derive(Clone, Default)]
pub struct Reader {
    intake: Intake,
    budget: Budget,
    attachments: Vec<Attachment>,
}

impl Reader {
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads a file of any kind: text, an export, an archive or a recording.
    pub fn read(&mut self, name: &str, mut input: impl Read + Seek) {
        let mut delivery = self.delivery();
        container::unpack(name, &mut input, delivery.budget, &mut delivery);
    }

    /// Like [`Self::read`], for input that cannot seek, such as a pipe.
    pub fn read_stream(&mut self, name: &str, mut input: impl Read) {
        let mut delivery = self.delivery();
        container::unpack_stream(name, &mut input, delivery.budget, &mut delivery);
    }

    /// Starts a source whose text the caller pushes, having asked [`is_plain_text`].
    pub fn text(&mut self, name: &str) -> TextFeed<'_> {
        self.budget.spend_file();
        self.delivery().into_feed(name)
    }

    /// The names of the heap dumps in what was just read. The caller reads each, if need be through
    /// [`open_heap_dump`], and gives the outcome to [`Self::add_heap_dump`].
    pub fn take_heap_dumps(&mut self) -> Vec<String> {
        std::mem::take(&mut self.intake.heap_dumps)
    }

    /// Adds what a heap dump came to, or the sentence that says why it could not be read.
    pub fn add_heap_dump(&mut self, name: &str, reading: Result<HeapReading, String>) {
        let HeapReading { size, dump } = match reading {
            Ok(reading) => reading,
            Err(message) => return self.add_problem(name, message),
        };
        let (taken, incomplete) = (dump.taken, dump.incomplete);
        self.add_snapshot(name, size, taken, container::named_jvm(name), dump.into());
        if incomplete {
            let message = "This heap dump is incomplete, so its sizes are lower bounds. If the \
                           original is whole, copy it again.";
            self.add_unread(name, message.to_owned());
        }
    }

    /// Adds a source that was read elsewhere, such as a heap dump, as one snapshot. It is attached
    /// to its JVM as any other is. `taken` is in UTC, and `jvm` is what the source says of whose it is.
    pub fn add_snapshot(
        &mut self,
        name: &str,
        size: Bytes,
        taken: Option<WallTime>,
        jvm: Jvm,
        content: SnapshotContent,
    ) {
        self.budget.spend_file();
        let source = self.intake.add_source(name);
        self.intake.source_mut(source).size = size;
        let stamp = Stamp { uptime: None, wall: taken, utc_offset_secs: taken.map(|_| 0) };
        let place = Place { source, line: None };
        self.intake.records(source, |sink| sink.snapshot(stamp, place, jvm, content));
    }

    /// Says, as a whole sentence, what is wrong with a source that was read elsewhere. Call it
    /// right after [`Self::add_snapshot`], or in its place if nothing could be read.
    pub fn add_problem(&mut self, name: &str, message: String) {
        self.delivery().problem(name, message);
    }

    /// Says, as a whole sentence, why a file could not be opened. No JVM is then called healthy.
    pub fn add_unread(&mut self, name: &str, message: String) {
        self.delivery().damaged(name, message);
    }

    /// Settles an [`Ambiguity`](pausetrail_model::Ambiguity): the source belongs to the run with
    /// this label. `LABEL#2` names the second run that has the label.
    pub fn attach(&mut self, source_name: &str, jvm_label: &str) {
        let (source_name, jvm_label) = (source_name.into(), jvm_label.into());
        self.attachments.push(Attachment { source_name, jvm_label });
    }

    /// Sorts what was read into runs, or says why none of it can be used.
    pub fn finish(mut self) -> Result<Evidence, Refusal> {
        for name in self.take_heap_dumps() {
            let message = "This heap dump was not read. Open it as a file of its own.";
            self.add_problem(&name, message.to_owned());
        }
        self.budget.check(limits::Limit::Events, self.intake.events as u64);
        refusal::check_limits(&self.budget)?;
        self.intake.finish(&self.attachments)
    }

    fn delivery(&mut self) -> Delivery<'_> {
        Delivery { intake: &mut self.intake, budget: &self.budget }
    }
}
