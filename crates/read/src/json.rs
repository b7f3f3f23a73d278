//! Reads the long lists in a JSON document one item at a time, and tells the line of each.

use std::cell::Cell;
use std::fmt;
use std::io::{self, Read};

use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

/// The first few bytes that are not white space, by which a document is recognised.
pub(crate) fn opening(head: &[u8]) -> Vec<u8> {
    head.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).take(20).collect()
}

/// What a list holds.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Holds {
    Items,
    /// Objects with further lists in them.
    Containers,
}

/// Takes the items of a document.
pub(crate) trait Items {
    /// `None` for a key that does not lead to the items.
    fn holds(&self, key: &str) -> Option<Holds>;

    /// Takes the value of such a key.
    fn field(&mut self, _key: &str, _value: &Value) {}

    /// `line_before` is where the previous item ends, or the list opens.
    fn item(&mut self, item: &Value, line_before: u32, last_line: u32);
}

/// Reads one document, which may itself be the list of items. `line` is that of a [`CountsLines`].
pub(crate) fn walk<'de, D: Deserializer<'de>>(
    parser: D,
    line: &Cell<u32>,
    items: &mut dyn Items,
) -> Result<(), D::Error> {
    Walk { items, line, holds: Holds::Items }.deserialize(parser)
}

struct Walk<'a> {
    items: &'a mut dyn Items,
    line: &'a Cell<u32>,
    holds: Holds,
}

impl<'de> DeserializeSeed<'de> for Walk<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Walk<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object or a list")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let Self { items, line, .. } = self;
        while let Some(key) = map.next_key::<String>()? {
            match items.holds(&key) {
                Some(holds) => map.next_value_seed(Walk { items, line, holds })?,
                None => items.field(&key, &map.next_value()?),
            }
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let Self { items, line, holds } = self;
        if holds == Holds::Containers {
            while list.next_element_seed(Walk { items, line, holds })?.is_some() {}
            return Ok(());
        }
        let mut before = line.get();
        while let Some(item) = list.next_element::<Value>()? {
            items.item(&item, before, line.get());
            before = line.get();
        }
        Ok(())
    }
}

/// Tells which line the parser has reached. It relies on the parser not reading ahead.
pub(crate) struct CountsLines<'a, R> {
    pub input: R,
    pub line: &'a Cell<u32>,
}

impl<R: Read> Read for CountsLines<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.input.read(buffer)?;
        let ends = buffer[..read].iter().filter(|&&byte| byte == b'\n').count();
        self.line.set(self.line.get().saturating_add(ends as u32));
        Ok(read)
    }
}
