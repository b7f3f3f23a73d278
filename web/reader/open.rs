//! Reads the inputs, and reports progress.

use std::cell::Cell;

use pausetrail_model::{Bytes, Evidence};
use pausetrail_read::{Reader, is_plain_text};
use wasm_bindgen::JsCast;

use crate::heap::Graphs;
use crate::{blob, post};
use pausetrail_web_protocol::{Failure, FromWorker, Input, Open, Progress};

/// Enough of a file to tell what it is.
const HEAD: usize = 64 << 10;
const PROGRESS_STEP: Bytes = Bytes::from_mib(8);

pub(crate) async fn read(open: &Open, graphs: &mut Graphs) -> Result<Evidence, Failure> {
    let meter = Meter::new(open.inputs.iter().map(Input::size).sum());
    let advance = |length: usize| meter.advance(length);
    if let Some(contents) = open.contents.dyn_ref::<js_sys::Array>() {
        let pairs = open.inputs.iter().zip(contents.iter());
        pairs.for_each(|(input, bytes)| blob::set_content(&input.blob, &bytes));
    }
    let mut reader = Reader::new();
    for input in &open.inputs {
        // The reader meets the same error, and lists it with the input's other problems.
        let head = blob::head(&input.blob, HEAD).unwrap_or_default();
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
    reader.finish().map_err(|refusal| match refusal.is_past_limit {
        true => Failure::Unusable(refusal.to_string()),
        false => Failure::Refused(refusal.to_string()),
    })
}

pub(crate) struct Meter {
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
