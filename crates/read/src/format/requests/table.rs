//! Requests as rows of CSV, or as JSON objects one to a line.

use csv_core::ReadFieldResult;
use serde_json::Value;

use super::fields::{Entry, Layout, Time, length, names_time};
use crate::cursor::{Cursor, contains_any};

const LONGEST_HEADER: usize = 2_000;

pub(super) struct Table {
    parser: Box<csv_core::Reader>,
    delimiter: u8,
    layout: Layout,
}

impl Table {
    pub fn from_header(text: &[u8]) -> Option<Self> {
        let opens = |byte: &u8| byte.is_ascii_alphabetic() || b"\"@_#|,;".contains(byte);
        if text.len() > LONGEST_HEADER || !text.trim_ascii_start().first().is_some_and(opens) {
            return None;
        }
        let count = |&delimiter: &u8| memchr::memchr_iter(delimiter, text).count();
        let delimiter = b"|\t;,".iter().copied().max_by_key(count).filter(|it| count(it) > 0)?;
        // Building a parser is dear, and most lines with a comma are an application's own.
        let names: Vec<_> =
            text.split(|&byte| byte == delimiter).map(String::from_utf8_lossy).collect();
        let is_value = |name: &str| name.contains(['=', '{']) || name.trim().parse::<f64>().is_ok();
        Layout::of(&names).filter(|_| !names.iter().any(|name| is_value(name)))?;
        let mut parser = Box::new(csv_core::ReaderBuilder::new().delimiter(delimiter).build());
        let layout = Layout::of(&cells(&mut parser, text))?;
        Some(Self { parser, delimiter, layout })
    }

    pub fn entry(&mut self, text: &[u8]) -> Option<Result<Entry, String>> {
        self.layout.entry(&cells(&mut self.parser, text), self.delimiter == b';')
    }
}

fn cells(parser: &mut csv_core::Reader, mut text: &[u8]) -> Vec<String> {
    parser.reset();
    let (mut cells, mut cell, mut length) = (Vec::new(), vec![0; text.len() + 1], 0);
    loop {
        let (result, read, written) = parser.read_field(text, &mut cell[length..]);
        (text, length) = (&text[read..], length + written);
        match result {
            ReadFieldResult::InputEmpty => {}
            ReadFieldResult::Field { .. } => {
                cells.push(String::from_utf8_lossy(&cell[..length]).into_owned());
                length = 0;
            }
            ReadFieldResult::OutputFull | ReadFieldResult::End => return cells,
        }
    }
}

/// The second name of a header of two, whose first is a time and whose second is no duration.
pub(super) fn other_column(text: &[u8]) -> Option<String> {
    const LONGEST: usize = 80;
    let opens = |byte: &u8| byte.is_ascii_alphabetic() || b"\"@_#".contains(byte);
    (text.len() <= LONGEST && text.first().is_some_and(opens)).then_some(())?;
    let (time, other) = str::from_utf8(text).ok()?.split_once([',', ';', '\t'])?;
    let other = other.trim().trim_matches('"');
    (names_time(time) && other.starts_with(char::is_alphabetic)).then(|| other.to_owned())
}

/// A row of nothing but a date and a duration, which needs no header.
pub(super) fn bare_entry(text: &[u8]) -> Option<Entry> {
    const LONGEST: usize = 56;
    let mut text = Some(Cursor::new(text)).filter(|_| text.len() <= LONGEST)?;
    let time = Time::of(text.date_time()?)?;
    text.eat_any(&[",", ";", "\t"]).then_some(())?;

    let amount = str::from_utf8(text.rest()).ok().filter(|it| !it.contains(','))?;
    Some(Entry { time, stamp: None, length: length(amount.trim(), false)? })
}

/// An object with a time and a duration, at its top or one level down.
pub(super) fn json_entry(text: &[u8]) -> Option<Result<Entry, String>> {
    const HINTS: [&str; 9] =
        ["uration", "atency", "lapsed", "took", "_time", "Time", "ms\"", "\"dur", "\"rt\""];
    let text = text.trim_ascii();
    if !text.starts_with(b"{") || !contains_any(text, &HINTS) {
        return None;
    }
    let object: Value = serde_json::from_slice(text.strip_suffix(b",").unwrap_or(text)).ok()?;
    let outer = object.as_object()?;
    let inner = outer.values().filter_map(Value::as_object).flatten();
    let scalar = |(name, value): (&String, &Value)| match value {
        Value::String(text) => Some((name.clone(), text.clone())),
        Value::Number(number) => Some((name.clone(), number.to_string())),
        _ => None,
    };
    let (names, values): (Vec<_>, Vec<_>) = outer.iter().chain(inner).filter_map(scalar).unzip();
    Layout::of(&names)?.entry(&values, false)
}
