//! How counts and missing figures are spelled, wherever they are shown.

use std::borrow::Cow;
use std::fmt::Display;

use crate::Count;

/// Stands in a table for what was not recorded.
pub const ABSENT: &str = "–";

/// The value, or a dash if it was not recorded.
pub fn or_absent(value: Option<impl Display>) -> String {
    value.map_or_else(|| ABSENT.to_owned(), |value| value.to_string())
}

/// Such as "1 pause" or "2,048 pauses".
pub fn plural(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", Count(count), if count == 1 { "" } else { "s" })
}

/// Whether a character changes the direction in which the text around it is shown.
pub fn is_bidi_control(c: char) -> bool {
    matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` with its bidirectional controls made visible, so that it reads as it was written.
pub fn in_reading_order(text: &str) -> Cow<'_, str> {
    match text.contains(is_bidi_control) {
        true => text.replace(is_bidi_control, "\u{fffd}").into(),
        false => text.into(),
    }
}
