//! Finds where a message starts in a line, with or without decorators to go by.

use super::decorators::Layout;
use super::{header, metaspace, pauses, safepoints};
use crate::cursor::Cursor;
use crate::time::legacy_stamp_start;

pub(super) fn first_record(raw: &[u8]) -> Option<usize> {
    (0..raw.len()).find_map(|at| match raw[at] {
        b'[' => is_decorated_record(&raw[at..]).then_some(at),
        b'A'..=b'Z' | b'#' | b'v' if opens_word(raw, at) && is_unmistakable(&raw[at..]) => {
            Some(legacy_stamp_start(raw, at))
        }
        _ => None,
    })
}

/// Where another record starts inside a message, as it does in text flattened to one line.
#[inline]
pub(super) fn next_record(message: &[u8], decorated: bool) -> Option<usize> {
    if decorated {
        return memchr::memchr_iter(b'[', message).find(|&at| is_decorated_record(&message[at..]));
    }
    let starts = |&at: &usize| message[at - 1] == b' ' && always_starts_a_line(&message[at..]);
    (1..message.len()).find(starts).map(|at| legacy_stamp_start(message, at).max(1))
}

/// Takes `GC(3) ` off the front of a message.
#[inline]
pub(super) fn gc_id(message: &mut Cursor<'_>) -> Option<u32> {
    message.attempt(|cursor| {
        let id = cursor.expect("GC(")?.int()?;
        (cursor.expect(")")?.eat(" ") || cursor.is_empty()).then_some(id)
    })
}

pub(super) fn is_decorated_record(text: &[u8]) -> bool {
    let Some(layout) = Layout::of(text) else { return false };
    let (decorators, message) = layout.split(text);
    let by_tags = decorators.tags.is_some_and(|tags| {
        layout.is_timed()
            || tags.starts_with(b"gc,")
            || tags.starts_with(b"safepoint,")
            || (matches!(tags, b"gc" | b"safepoint") && text.len() - message.len() > tags.len() + 3)
    });
    // A lone word in brackets is more likely a log shipper's name for the source than a host.
    let is_more_than_a_name = layout.is_timed() || decorators.tags.is_some() || {
        let fields = &text[1..text.len() - message.len()];
        fields.contains(&b'[') || fields.starts_with(b"info")
    };
    by_tags || (is_more_than_a_name && is_unmistakable(message))
}

fn opens_word(raw: &[u8], at: usize) -> bool {
    at == 0 || !raw[at - 1].is_ascii_alphanumeric()
}

fn always_starts_a_line(text: &[u8]) -> bool {
    let mut cursor = Cursor::new(text);
    match cursor.peek() {
        Some(b'G') => gc_id(&mut cursor).is_some(),
        Some(b'S') => cursor.eat("Safepoint \""),
        Some(b'T') => cursor.eat(safepoints::STOPPED),
        Some(b'A') => cursor.eat("Application time: ") && cursor.duration().is_some(),
        Some(b'E') => cursor.eat("Entering safepoint region"),
        Some(b'L') => cursor.eat("Leaving safepoint region"),
        _ => false,
    }
}

/// Whether only a JVM would write this, so that it needs no decorators to be believed.
fn is_unmistakable(text: &[u8]) -> bool {
    let mut cursor = Cursor::new(text);
    let has_figures = || text.iter().take(160).any(|&byte| byte == b'>');
    always_starts_a_line(text)
        || match cursor.peek() {
            Some(b'#') => cursor.eat(safepoints::TIMEOUT),
            Some(b'A') => is_stall(&mut cursor, "Allocation Stall "),
            Some(b'F') => cursor.eat("Failed to start thread \""),
            Some(b'I') => cursor.eat(header::ZGC_STARTS),
            Some(b'M') => cursor.eat_any(&metaspace::ALLOCATION_FAILED),
            Some(b'P') => pauses::is_pause(cursor) && has_figures(),
            Some(b'R') => {
                cursor.eat("Retried waiting for GCLocker")
                    || is_stall(&mut cursor, "Relocation Stall ")
            }
            Some(b'S') => cursor.eat(safepoints::STOPPING),
            Some(b'T') => {
                cursor.eat_any(&["TLAB totals: ", "TLAB: gc thread", "TLAB: fill thread"])
            }
            Some(b'U') => header::collector_named(text).is_some(),
            Some(b'V' | b'v') => safepoints::is_statistics_header(text),
            _ => false,
        }
}

fn is_stall(cursor: &mut Cursor<'_>, name: &str) -> bool {
    cursor.eat(name)
        && cursor.parenthesised().is_some()
        && cursor.skip_spaces().duration().is_some()
}
