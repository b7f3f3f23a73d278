//! The bytes of a blob, pushed or pulled.

use std::io::{self, BufReader, Read, Seek, SeekFrom};

use js_sys::{ArrayBuffer, Map, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, FileReaderSync, ReadableStreamByobReader, ReadableStreamReadResult};

/// Each slice costs a round trip to the browser's file thread, so they are large.
const SLICE: usize = 4 << 20;

/// A chunk of a stream is parsed while it is still in the processor's cache.
const CHUNK: u32 = 512 << 10;

thread_local! {
    /// The bytes of each blob that the page had to read for this worker.
    static CONTENTS: Map = Map::new();
}

pub(crate) fn set_content(blob: &Blob, bytes: &JsValue) {
    CONTENTS.with(|contents| contents.set(blob, bytes));
}

fn content(blob: &Blob) -> Option<ArrayBuffer> {
    CONTENTS.with(|contents| contents.get(blob)).dyn_into().ok()
}

/// The fastest way to read a file, and one that leaves no garbage, since it refills one buffer.
pub(crate) struct Stream(ReadableStreamByobReader);

impl Stream {
    /// `None` in a browser whose streams cannot fill a buffer of ours.
    pub fn of(blob: &Blob) -> Option<Self> {
        if content(blob).is_some() {
            return None;
        }
        ReadableStreamByobReader::new(&blob.stream()).ok().map(Self)
    }

    /// Pushes chunks into `sink` for as long as it wants more.
    pub async fn push(self, mut sink: impl FnMut(&[u8]) -> bool) -> io::Result<()> {
        let mut copy = vec![0; CHUNK as usize];
        let mut buffer = Uint8Array::new_with_length(CHUNK);
        loop {
            let read = JsFuture::from(self.0.read_with_array_buffer_view(&buffer)).await;
            let read: ReadableStreamReadResult = read.map_err(unreadable)?.unchecked_into();
            if read.get_done() == Some(true) {
                return Ok(());
            }
            let filled: Uint8Array = read.get_value().unchecked_into();
            let chunk = &mut copy[..filled.length() as usize];
            filled.copy_to(chunk);
            if !sink(chunk) {
                return Ok(());
            }
            buffer = Uint8Array::new(&filled.buffer());
        }
    }
}

/// The blob as archives and decoders want it. `on_read` is told the size of each slice.
pub(crate) fn seekable<'a>(blob: &'a Blob, on_read: &'a dyn Fn(usize)) -> impl Read + Seek + 'a {
    let capacity = SLICE.min(blob.size() as usize);
    BufReader::with_capacity(capacity, Slices { blob, position: 0, on_read })
}

/// Up to `length` bytes from the start.
pub(crate) fn head(blob: &Blob, length: usize) -> io::Result<Vec<u8>> {
    Ok(slice(blob, 0, length)?.to_vec())
}

pub(crate) fn slice(blob: &Blob, from: u64, length: usize) -> io::Result<Uint8Array> {
    if let Some(bytes) = content(blob) {
        let [from, to] = [from, from.saturating_add(length as u64)]
            .map(|at| u32::try_from(at).unwrap_or(u32::MAX));
        return Ok(Uint8Array::new(&bytes).subarray(from, to));
    }
    let read = || {
        let slice = blob.slice_with_f64_and_f64(from as f64, from as f64 + length as f64)?;
        FileReaderSync::new()?.read_as_array_buffer(&slice)
    };
    read().map(|bytes| Uint8Array::new(&bytes)).map_err(unreadable)
}

/// Browsers refuse a file that has changed since it was chosen, as a live log soon has.
fn unreadable(_: JsValue) -> io::Error {
    io::Error::other("it has changed or moved since it was chosen, so open it again, or a copy")
}

struct Slices<'a> {
    blob: &'a Blob,
    position: u64,
    on_read: &'a dyn Fn(usize),
}

impl Read for Slices<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let bytes = slice(self.blob, self.position, buffer.len())?;
        let length = bytes.length() as usize;
        bytes.copy_to(&mut buffer[..length]);
        self.position += length as u64;
        (self.on_read)(length);
        Ok(length)
    }
}

impl Seek for Slices<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => (self.blob.size() as u64).checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
