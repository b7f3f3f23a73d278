//! Reads the inputs, and reports progress.

use std::cell::Cell;

use pausetrail_model::Bytes;
use pausetrail_read::{Reader, is_plain_text};
use pausetrail_report::Report;

use super::heap::Graphs;
use super::{Held, blob, post};
use crate::protocol::{Failure, FromWorker, Input, Open, Progress};

/// Enough of a file to tell what it is.
const HEAD: usize = 64 << 10;
/// A saved report is read whole. None is nearly as large as this.
const LARGEST_REPORT: usize = 128 << 20;
const PROGRESS_STEP: Bytes = Bytes::from_mib(8);

pub(super) async fn read(open: &Open, graphs: &mut Graphs) -> Result<Held, Failure> {
    let meter = Meter::new(open.inputs.iter().map(Input::size).sum());
    let advance = |length: usize| meter.advance(length);
    let mut reader = Reader::new();
    for input in &open.inputs {
        // The reader meets the same error, and lists it with the input's other problems.
        let head = blob::head(&input.blob, HEAD).unwrap_or_default();
        if open.inputs.len() == 1
            && let Some(report) = saved_report(input, &head)
        {
            return report.map(|report| Held::Report(Box::new(report))).map_err(Failure::Refused);
        }
        let is_long_text = head.len() == HEAD && is_plain_text(&head);
        if let Some(stream) = is_long_text.then(|| blob::Stream::of(&input.blob)).flatten() {
            let mut feed = reader.text(&input.name);
            let streamed = stream.push(|chunk| {
                feed.feed(chunk);
                advance(chunk.len());
                !feed.is_refused()
            });
            streamed.await.map_err(|error| {
                Failure::Unusable(format!("{} cannot be read: {error}.", input.name))
            })?;
            feed.finish();
        } else {
            reader.read(&input.name, blob::seekable(&input.blob, &advance));
            graphs.read_found(&mut reader, input, &meter).await;
        }
    }
    for (source, jvm) in &open.attachments {
        reader.attach(source, jvm);
    }
    reader.finish().map(Held::Evidence).map_err(|refusal| match refusal.is_past_limit {
        true => Failure::Unusable(refusal.to_string()),
        false => Failure::Refused(refusal.to_string()),
    })
}

/// A link or a saved report cannot join other input, so the page sends it alone.
fn saved_report(input: &Input, head: &[u8]) -> Option<Result<Report, String>> {
    if !pausetrail_share::may_be_report(head) {
        return None;
    }
    let bytes = blob::head(&input.blob, LARGEST_REPORT).ok()?;
    let report = pausetrail_share::open(&String::from_utf8_lossy(&bytes))?;
    Some(report.map_err(|error| error.to_string()))
}

pub(super) struct Meter {
    read: Cell<Bytes>,
    told: Cell<Bytes>,
    total: Bytes,
}

impl Meter {
    fn new(total: Bytes) -> Self {
        Self { read: Cell::default(), told: Cell::default(), total }
    }

    pub fn advance(&self, length: usize) {
        let read = self.read.get() + Bytes(length as u64);
        self.read.set(read);
        if read - self.told.get() >= PROGRESS_STEP {
            self.tell();
        }
    }

    pub fn tell(&self) {
        self.told.set(self.read.get());
        post(&FromWorker::Progress(Progress { read: self.read.get(), total: self.total }));
    }
}
