//! The heap analysis as a WebAssembly module of its own, so that nobody waits for it who brings
//! only a log. A worker makes an instance for each dump, and `web/reader/heap.rs` drives it.

use pausetrail_heap::{Error, Explorer, Heap, Limits, Lookup, Scan};
use wasm_bindgen::prelude::*;

const OUT_OF_TURN: &str = "The heap dump is not ready for that.";

#[derive(Default)]
enum Stage {
    Scanning(Box<Scan>),
    LookingUp(Box<Lookup>),
    Analysed(Box<Heap>),
    Exploring(Box<Explorer>),
    #[default]
    Failed,
}

/// One dump. Its methods are called in the order in which they stand here, and every error is a
/// whole sentence for the user.
#[wasm_bindgen]
pub struct Dump(Stage);

#[wasm_bindgen]
impl Dump {
    pub fn start() -> Self {
        Self(Stage::Scanning(Box::new(Scan::new(Limits::BROWSER))))
    }

    /// Takes the next bytes of either pass.
    pub fn feed(&mut self, chunk: &[u8]) -> Result<(), String> {
        match &mut self.0 {
            Stage::Scanning(scan) => return scan.feed(chunk).map_err(sentence),
            Stage::LookingUp(lookup) => lookup.feed(chunk),
            _ => return Err(OUT_OF_TURN.to_owned()),
        }
        Ok(())
    }

    /// Ends the first pass.
    pub fn link(&mut self) -> Result<(), String> {
        let Stage::Scanning(scan) = std::mem::take(&mut self.0) else {
            return Err(OUT_OF_TURN.to_owned());
        };
        self.0 = Stage::LookingUp(Box::new(scan.finish().map_err(sentence)?));
        Ok(())
    }

    /// Where the second pass wants its next bytes from, if it wants any.
    pub fn position(&self) -> Option<f64> {
        let Stage::LookingUp(lookup) = &self.0 else { return None };
        lookup.position().map(|position| position as f64)
    }

    /// A `HeapReading`, as JSON.
    pub fn analyse(&mut self) -> Result<String, String> {
        let Stage::LookingUp(lookup) = std::mem::take(&mut self.0) else {
            return Err(OUT_OF_TURN.to_owned());
        };
        let heap = lookup.finish();
        let reading = serde_json::to_string(&heap.reading());
        self.0 = Stage::Analysed(Box::new(heap));
        reading.map_err(|error| error.to_string())
    }

    /// From a `HeapQuestion` to a `HeapAnswer`, both as JSON.
    pub fn answer(&mut self, question: &str) -> Result<String, String> {
        self.0 = match std::mem::take(&mut self.0) {
            Stage::Analysed(heap) => Stage::Exploring(Box::new(Explorer::new(*heap))),
            stage => stage,
        };
        let Stage::Exploring(explorer) = &mut self.0 else { return Err(OUT_OF_TURN.to_owned()) };
        let answer = serde_json::from_str(question).map(|question| explorer.answer(&question));
        answer.and_then(|answer| serde_json::to_string(&answer)).map_err(|error| error.to_string())
    }
}

fn sentence(error: Error) -> String {
    match error {
        Error::TooLarge { .. } => {
            format!("{error} That is what a tab can hold: give it to the pausetrail command.")
        }
        _ => error.to_string(),
    }
}

/// The module only answers calls.
fn main() {}
