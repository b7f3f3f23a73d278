//! Browsers compile each function when it is first called, which takes longer than analysing a
//! paste. So a new worker runs through a small log while it waits, and the page shares the result.

use std::hint::black_box;
use std::io::Cursor;

use pausetrail_read::{Reader, is_plain_text};
use pausetrail_report::{Question, Report};

use crate::protocol::{Json, decode, encode};

const LOG: &str = include_str!("../../examples/humongous-oom/gc.log");

pub(super) fn rehearse() {
    let mut reader = Reader::new();
    reader.read("rehearsal", Cursor::new(LOG));
    black_box((is_plain_text(LOG.as_bytes()), pausetrail_share::may_be_report(LOG.as_bytes())));
    if let Ok(evidence) = reader.finish() {
        let report = pausetrail_analyze::analyze(&evidence, &Question::default());
        black_box(encode(&Json(report)).and_then(decode::<Json<Report>>).ok());
    }
}
