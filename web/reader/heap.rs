//! Heap dumps. Each is read by its own instance of the module in `web/heap`, which then keeps its
//! graph to answer the page.

use std::io::{self, Read};

use pausetrail_model::{Bytes, HeapReading};
use pausetrail_read::{Reader, is_heap_dump, open_heap_dump};
use wasm_bindgen::prelude::*;

use crate::open::Meter;
use crate::{Answer, Session, blob};
use pausetrail_web_protocol::{AskHeap, Input, Json};

/// Only a dump of huge arrays could be this large and yet have few enough objects.
const LARGEST_FILE: Bytes = Bytes::from_gib(16);
/// Graphs are kept for no more objects than one dump may have.
const MOST_OBJECTS_KEPT: u64 = 80_000_000;
const CHUNK: usize = 512 << 10;

#[wasm_bindgen]
extern "C" {
    /// A new instance of a module, once the page has fetched that.
    #[wasm_bindgen(catch, js_namespace = pausetrail)]
    async fn instantiate(module: &str) -> Result<JsValue, JsValue>;

    type Instance;
    #[wasm_bindgen(method, getter, js_name = Dump)]
    fn dump_class(this: &Instance) -> DumpClass;

    type DumpClass;
    #[wasm_bindgen(method)]
    fn start(this: &DumpClass) -> Dump;

    type Dump;
    #[wasm_bindgen(method, catch)]
    fn feed(this: &Dump, chunk: &[u8]) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch)]
    fn link(this: &Dump) -> Result<(), JsValue>;
    #[wasm_bindgen(method)]
    fn position(this: &Dump) -> Option<f64>;
    #[wasm_bindgen(method, catch)]
    fn analyse(this: &Dump) -> Result<String, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn answer(this: &Dump, question: &str) -> Result<String, JsValue>;
}

/// The dumps whose graphs are in memory.
#[derive(Default)]
pub(crate) struct Graphs(Vec<Graph>);

struct Graph {
    dump: Dump,
    name: String,
    reading: HeapReading,
}

impl Graphs {
    /// Reads the dumps that `reader` has just found in `input`.
    pub async fn read_found(&mut self, reader: &mut Reader, input: &Input, meter: &Meter) {
        for name in reader.take_heap_dumps() {
            let graph = read(input, &name, meter).await;
            let reading = graph.as_ref().map(|graph| graph.reading.clone());
            reader.add_heap_dump(&name, reading.map_err(String::clone));
            self.0.extend(graph);
            // The page opens only the latest dump of a JVM.
            while self.0.iter().map(|it| it.reading.dump.objects).sum::<u64>() > MOST_OBJECTS_KEPT {
                let oldest = (0..self.0.len()).min_by_key(|&it| self.0[it].reading.dump.taken);
                self.0.remove(oldest.unwrap_or_default());
            }
        }
    }
}

async fn read(input: &Input, name: &str, meter: &Meter) -> Result<Graph, String> {
    let is_plain = is_heap_dump(&blob::head(&input.blob, 32).map_err(unreadable)?);
    if is_plain && input.size() > LARGEST_FILE {
        return Err(format!(
            "This heap dump is larger than the limit of {LARGEST_FILE}. That is what a tab can \
             hold: give it to the pausetrail command."
        ));
    }
    let instance = instantiate("heap").await.map_err(|_| {
        "The code that reads heap dumps could not be fetched. Check the connection, and open the \
         dump again."
    })?;
    let dump = instance.unchecked_into::<Instance>().dump_class().start();
    let advance = |length: usize| meter.advance(length);
    let unpacked = |on_read: &dyn Fn(usize),
                    pass: fn(&Dump, &mut dyn Read) -> Result<(), String>| {
        let bytes = blob::seekable(&input.blob, on_read);
        let outcome = open_heap_dump(&input.name, bytes, name, |bytes| pass(&dump, bytes));
        outcome.unwrap_or_else(|| Err("It has changed since it was chosen.".to_owned()))
    };
    match is_plain.then(|| blob::Stream::of(&input.blob)).flatten() {
        Some(stream) => {
            let mut fed = Ok(());
            let streamed = stream.push(|chunk| {
                advance(chunk.len());
                fed = dump.feed(chunk).map_err(sentence);
                fed.is_ok()
            });
            streamed.await.map_err(unreadable).and(fed)?;
        }
        None => unpacked(&advance, scan)?,
    }
    meter.tell();
    dump.link().map_err(sentence)?;
    if is_plain {
        while let Some(position) = dump.position() {
            let bytes = blob::slice(&input.blob, position as u64, CHUNK).map_err(unreadable)?;
            dump.feed(&bytes.to_vec()).map_err(sentence)?;
        }
    } else {
        unpacked(&|_| (), look_up)?;
    }
    let reading = serde_json::from_str(&dump.analyse().map_err(sentence)?);
    Ok(Graph { dump, name: name.to_owned(), reading: reading.map_err(|it| it.to_string())? })
}

fn scan(dump: &Dump, bytes: &mut dyn Read) -> Result<(), String> {
    let mut chunk = vec![0; CHUNK];
    loop {
        match bytes.read(&mut chunk).map_err(unreadable)? {
            0 => return Ok(()),
            length => dump.feed(&chunk[..length]).map_err(sentence)?,
        }
    }
}

fn look_up(dump: &Dump, bytes: &mut dyn Read) -> Result<(), String> {
    let (mut chunk, mut at) = (vec![0; CHUNK], 0);
    while let Some(position) = dump.position().map(|position| position as u64) {
        io::copy(&mut bytes.take(position - at), &mut io::sink()).map_err(unreadable)?;
        let length = bytes.read(&mut chunk).map_err(unreadable)?;
        dump.feed(&chunk[..length]).map_err(sentence)?;
        at = position + length as u64;
    }
    Ok(())
}

fn unreadable(error: io::Error) -> String {
    format!("It could not be read to the end: {error}.")
}

/// The module throws a sentence. Anything else is a trap, as when the browser refuses it memory.
fn sentence(thrown: JsValue) -> String {
    thrown.as_string().unwrap_or_else(|| {
        "This heap dump could not be analysed, perhaps for lack of memory. Give it to the \
         pausetrail command."
            .to_owned()
    })
}

impl Answer for AskHeap {
    fn answer(self, session: &mut Session) -> Result<Self::Reply, String> {
        let graph = session.graphs.0.iter().find(|graph| graph.name == self.file);
        let graph =
            graph.ok_or("There was no room to keep this dump. Open it alone to explore it.")?;
        let question = serde_json::to_string(&self.question).map_err(|it| it.to_string())?;
        let answer = graph.dump.answer(&question).map_err(sentence)?;
        serde_json::from_str(&answer).map(Json).map_err(|it| it.to_string())
    }
}
