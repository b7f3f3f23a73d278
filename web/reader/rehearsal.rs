//! Browsers compile each function when it is first called, which takes longer than analysing a
//! paste. So a new worker runs through a small log while it waits.

use std::hint::black_box;
use std::io::Cursor;

use pausetrail_read::{Reader, is_plain_text};
use pausetrail_report::Question;

use pausetrail_web_protocol::{Json, encode};

const LOG: &str = include_str!("../examples/humongous-oom/gc.log");

pub(crate) fn rehearse() {
    let mut reader = Reader::new();
    reader.read("rehearsal", Cursor::new(LOG));
    black_box(is_plain_text(LOG.as_bytes()));
    if let Ok(evidence) = reader.finish() {
        let report = pausetrail_analyze::measure(&evidence, &Question::default());
        black_box(encode(&Json(report)).ok());
    }
}
