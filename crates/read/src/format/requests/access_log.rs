//! The common and combined access log formats, with a duration added at the end.

use pausetrail_model::TimeUnit;

use super::fields::{Entry, Length, Time, length};
use crate::cursor::Cursor;

/// The line from its time on: `14/Mar/2026:09:14:07 +0000] "GET / HTTP/1.1" 200 ...`.
pub(super) fn after_client(raw: &[u8]) -> Option<Cursor<'_>> {
    let at = memchr::memchr_iter(b'[', raw)
        .find(|&at| matches!(raw[at..], [_, _, _, b'/', b'A'..=b'Z', _, _, b'/', ..]))?;
    let mut text = Cursor::new(&raw[at + 1..]);
    let start = text;
    text.date_time()?;
    text.expect("] \"").map(|_| start)
}

/// `None` if the line has no duration.
pub(super) fn entry(mut text: Cursor<'_>) -> Option<Entry> {
    let stamp = text.date_time()?;
    text.expect("]")?;
    // The request, the status and the size come first.
    let added = || {
        let mut text = text;
        std::iter::from_fn(move || field(&mut text)).skip(3)
    };
    let length = added()
        .find_map(|it| named_length(&it))
        // nginx's seconds have a fraction, and may follow a count of bytes.
        .or_else(|| added().filter(|it| it.contains('.')).find_map(|it| length(&it, true)))
        .or_else(|| added().find_map(|it| length(&it, true)))?;
    Some(Entry { time: Time::of(stamp)?, stamp: None, length })
}

fn field(text: &mut Cursor<'_>) -> Option<String> {
    let field = match text.skip_spaces().eat("\"") {
        true => text.until("\" ").unwrap_or_else(|| text.take_while(|byte| byte != b'"')),
        false => Some(text.word()).filter(|word| !word.is_empty())?,
    };
    Some(String::from_utf8_lossy(field).into_owned())
}

/// `rt=0.123`, as nginx's own examples have it, or `duration=123ms`.
fn named_length(field: &str) -> Option<Length> {
    let (name, value) = field.split_once(['=', ':'])?;
    let length = length(value.trim_matches('"'), true)?;
    match name {
        "rt" | "request_time" => {
            Some(Length { unit: length.unit.or(Some(TimeUnit::Seconds)), ..length })
        }
        "duration" | "time" | "took" | "elapsed" | "latency" | "D" => Some(length),
        _ => None,
    }
}
