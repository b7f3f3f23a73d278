//! Undoes what HTML, Markdown, a string literal or a word processor did to a log's punctuation.

use crate::cursor::{Cursor, contains_any};

/// What shows that a log, and not merely the text around it, has been escaped.
const SIGNS: [&str; 14] = [
    "-&gt;",
    "-\\u003e",
    "-\\>",
    "M→",
    "K→",
    "\\]\\[",
    "ms\\n",
    " ns\\n",
    "secs] \\n",
    "secs]\\n",
    "Safepoint &",
    "Safepoint \\",
    "Safepoint “",
    "Safepoint \"\"",
];
/// A line break becomes a space, since records that share a line are read all the same.
const ESCAPES: [(&str, &str); 17] = [
    ("&gt;", ">"),
    ("&lt;", "<"),
    ("&quot;", "\""),
    ("&#34;", "\""),
    ("&nbsp;", " "),
    ("\\u003e", ">"),
    ("\\n", " "),
    ("\\r", ""),
    ("\\t", "\t"),
    ("\\\"", "\""),
    ("\\>", ">"),
    ("\\[", "["),
    ("\\]", "]"),
    ("→", "->"),
    ("“", "\""),
    ("”", "\""),
    ("\"\"", "\""),
];

pub(super) fn are_in(head: &[u8]) -> bool {
    contains_any(head, &SIGNS)
}

pub(super) fn undo(text: &[u8]) -> Vec<u8> {
    let (mut text, mut plain) = (Cursor::new(text), Vec::with_capacity(text.len()));
    while !text.is_empty() {
        plain.extend(text.take_while(|byte| !matches!(byte, b'&' | b'\\' | b'"' | 0xe2)));
        match ESCAPES.iter().find(|(escape, _)| text.eat(escape)) {
            Some((_, meaning)) => plain.extend(meaning.as_bytes()),
            None => plain.extend(text.take(1)),
        }
    }
    plain
}
