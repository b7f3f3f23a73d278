//! What the fuzz targets share. Each passes when nothing panics, hangs or runs out of memory.

use std::io::Cursor;

use pausetrail_read::Reader;
use pausetrail_report::{Question, Report};

const LINK_ALPHABET: &str = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/// The report on an input of any kind, unless it is refused.
pub fn report(input: &[u8]) -> Option<Report> {
    let mut reader = Reader::new();
    reader.read("input", Cursor::new(input));
    Some(pausetrail_analyze::analyze(&reader.finish().ok()?, &Question::default()))
}

/// Writes a report out, which reaches every number in it.
pub fn show(report: &Report) {
    let text = pausetrail_share::to_full_text(report, 100);
    assert!(!text.is_empty());
}

/// A link with a right length and checksum, which a mutated one would almost never have.
pub fn link_around(payload: &[u8]) -> String {
    let sealed = [payload, &crc32fast::hash(payload).to_le_bytes()].concat();
    let data = base_x::encode(LINK_ALPHABET, &sealed);
    format!("#pt2.{}.{data}", data.len())
}

/// The reverse of [`link_around`].
pub fn payload_of(link: &str) -> Option<Vec<u8>> {
    let sealed = base_x::decode(LINK_ALPHABET, link.rsplit('.').next()?).ok()?;
    Some(sealed.split_last_chunk::<4>()?.0.to_vec())
}
