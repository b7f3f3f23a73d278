//! How counts and missing figures are spelled, wherever they are shown.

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
