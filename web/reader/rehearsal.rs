//! Browsers compile each function when it is first called, which takes longer than analysing a
//! paste. So a new worker runs through a small log while it waits.

use std::cell::Cell;
use std::hint::black_box;
use std::io::Cursor;

use gloo::timers::callback::Timeout;
use pausetrail_read::{Reader, is_plain_text};
use pausetrail_report::Question;

use pausetrail_web_protocol::{Json, encode};

const LOG: &str = include_str!("../examples/humongous-oom/gc.log");

thread_local! {
    static IS_WANTED: Cell<bool> = const { Cell::new(true) };
}

/// An input that came before the worker did is delivered first, and calls it off.
pub(crate) fn schedule() {
    Timeout::new(0, || _ = IS_WANTED.get().then(rehearse)).forget();
}

pub(crate) fn call_off() {
    IS_WANTED.set(false);
}

fn rehearse() {
    let mut reader = Reader::new();
    reader.read("rehearsal", Cursor::new(LOG));
    black_box(is_plain_text(LOG.as_bytes()));
    if let Ok(evidence) = reader.finish() {
        let report = pausetrail_analyze::measure(&evidence, &Question::default());
        black_box(encode(&Json(report)).ok());
    }
}
