//! Walks JSON of any shape without building it, and gives each object that has text as a row.

use std::cell::Cell;
use std::fmt;
use std::io::BufRead;

use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::fields::{self, Fields, Role};
use super::{Row, Rows};
use crate::json::CountsLines;

/// Real exports nest under ten deep. The parser's own limit is twice this, with a poor message.
const DEEPEST: usize = 64;

pub(super) fn is_object(line: &[u8]) -> bool {
    line.starts_with(b"{\"") && serde_json::from_slice::<IgnoredAny>(line).is_ok()
}

/// Whether the text opens a JSON value that is more than the first of many lines.
pub(super) fn opens_document(head: &[u8]) -> bool {
    let head = head.trim_ascii_start();
    let mut marks = head.iter().filter(|byte| !byte.is_ascii_whitespace());
    let opens = matches!(
        [marks.next(), marks.next(), marks.next()],
        [Some(b'{'), Some(b'"'), _]
            | [Some(b'['), Some(b'"'), _]
            | [Some(b'['), Some(b'{' | b'['), Some(b'"' | b'{' | b'[')]
    );
    let mut lines = head.trim_ascii_end().split(|&byte| byte == b'\n');
    opens && !(lines.next().is_some_and(is_object) && lines.next().is_some())
}

pub(super) fn read_document(text: &mut dyn BufRead, rows: Rows<'_>) -> Result<(), String> {
    let line = Cell::new(1u32);
    let mut walk = Walk::new(&line, rows);
    while skip_blanks(text, &line) {
        let counted = CountsLines { input: &mut *text, line: &line };
        let root = Element { walk: &mut walk, around: &mut Fields::default() };
        if root.deserialize(&mut serde_json::Deserializer::from_reader(counted)).is_err() {
            return walk.failure();
        }
    }
    Ok(())
}

/// Answers whether anything follows the blanks.
fn skip_blanks(text: &mut dyn BufRead, line: &Cell<u32>) -> bool {
    while let Some(&byte) = text.fill_buf().unwrap_or_default().first() {
        if !byte.is_ascii_whitespace() {
            return true;
        }
        line.set(line.get().saturating_add(u32::from(byte == b'\n')));
        text.consume(1);
    }
    false
}

pub(super) fn read_lines(text: &mut dyn BufRead, rows: Rows<'_>) -> Result<(), String> {
    for (raw, number) in text.split(b'\n').map_while(Result::ok).zip(1..=u32::MAX) {
        if !read_line(&raw, number, rows) {
            break;
        }
    }
    Ok(())
}

/// Answers whether more rows are wanted. A line that is not an export's object is plain text, as
/// when a JVM and its JSON logger share standard output.
pub(crate) fn read_line(raw: &[u8], number: u32, rows: Rows<'_>) -> bool {
    let line = Cell::new(number);
    let mut walk = Walk { numbers_every_row: false, ..Walk::new(&line, rows) };
    if raw.trim_ascii_start().starts_with(b"{") {
        let root = Element { walk: &mut walk, around: &mut Fields::default() };
        // Whatever is wrong with the line, it is then read as plain text.
        let _ = root.deserialize(&mut serde_json::Deserializer::from_slice(raw));
    }
    if walk.last_line < number {
        walk.give(Row { text: raw.to_owned(), line: number, ..Row::default() });
    }
    !walk.is_stopped
}

/// Shippers often wrap a row that another shipper, or a JSON logger, has wrapped already.
pub(super) fn unwrapped(row: Row) -> Row {
    if !row.text.starts_with(b"{\"") {
        return row;
    }
    let mut inner = None;
    let mut keep = |row| inner.replace(row).is_none();
    let line = Cell::new(row.line);
    let root = Element { walk: &mut Walk::new(&line, &mut keep), around: &mut Fields::default() };
    let is_whole = root.deserialize(&mut serde_json::Deserializer::from_slice(&row.text)).is_ok();
    match inner.filter(|_| is_whole) {
        Some(inner) => Row {
            line: row.line,
            shipped: inner.shipped.or(row.shipped),
            has_ambiguous_date: row.has_ambiguous_date && inner.shipped.is_empty(),
            origin: if row.origin.is_empty() { inner.origin } else { row.origin },
            text: inner.text,
        },
        None => row,
    }
}

struct Walk<'a> {
    rows: Rows<'a>,
    line: &'a Cell<u32>,
    last_line: u32,
    /// Rows on one line of a document are numbered as if each had its own.
    numbers_every_row: bool,
    /// The keys from the root to the value being read, each after a dot.
    path: String,
    depth: usize,
    is_stopped: bool,
}

impl<'a> Walk<'a> {
    fn new(line: &'a Cell<u32>, rows: Rows<'a>) -> Self {
        let path = String::new();
        Self {
            rows,
            line,
            last_line: 0,
            numbers_every_row: true,
            path,
            depth: 0,
            is_stopped: false,
        }
    }

    fn give(&mut self, mut row: Row) {
        if self.numbers_every_row {
            row.line = row.line.max(self.last_line.saturating_add(1));
        }
        self.last_line = row.line;
        self.is_stopped |= !(self.rows)(row);
    }

    fn give_fields(&mut self, fields: Fields) {
        if let Some(row) = fields.into_row() {
            self.give(unwrapped(row));
        }
    }

    fn descend<E: de::Error>(&mut self) -> Result<(), E> {
        self.depth += 1;
        if self.is_stopped || self.depth > DEEPEST { Err(E::custom("")) } else { Ok(()) }
    }

    fn failure(&self) -> Result<(), String> {
        if self.is_stopped {
            Ok(())
        } else if self.depth > DEEPEST {
            Err(format!(
                "This JSON is nested deeper than the limit of {DEEPEST}, as no log export is."
            ))
        } else {
            Err(format!(
                "This JSON is cut short or damaged on line {}, so only the rows before that were \
                 read. Export it again to get the rest.",
                self.line.get()
            ))
        }
    }
}

/// A value that may be a row of its own: the root, or an item of an array.
struct Element<'a, 'w> {
    walk: &'a mut Walk<'w>,
    around: &'a mut Fields,
}

/// A value inside a row, at the walk's path.
struct Value<'a, 'w> {
    walk: &'a mut Walk<'w>,
    row: &'a mut Fields,
    /// The object is `{"field": "@message", "value": "..."}`, which names its own value.
    is_pair: &'a mut bool,
}

impl<'de> DeserializeSeed<'de> for Element<'_, '_> {
    /// The text of an item that is a plain string.
    type Value = Option<String>;

    fn deserialize<D: de::Deserializer<'de>>(self, json: D) -> Result<Self::Value, D::Error> {
        let Self { walk, around } = self;
        let (mut row, mut is_pair) = (around.inherited(), false);
        let rows_before = walk.last_line;
        let string = Value { walk, row: &mut row, is_pair: &mut is_pair }.deserialize(json)?;
        let holds_rows = walk.last_line != rows_before;
        if is_pair {
            around.merge(row);
        } else if row.has_named_text() || (row.has_text() && !holds_rows) {
            walk.give_fields(row);
        }
        Ok(string)
    }
}

impl<'de> DeserializeSeed<'de> for Value<'_, '_> {
    type Value = Option<String>;

    fn deserialize<D: de::Deserializer<'de>>(self, json: D) -> Result<Self::Value, D::Error> {
        json.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Value<'_, '_> {
    /// A string or a number, for the caller to name.
    type Value = Option<String>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_str<E>(self, value: &str) -> Result<Self::Value, E> {
        Ok(Some(value.to_owned()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Self::Value, E> {
        Ok(Some(value.to_string()))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Self::Value, E> {
        Ok(Some(value.to_string()))
    }

    fn visit_i64<E>(self, _: i64) -> Result<Self::Value, E> {
        Ok(None)
    }

    fn visit_bool<E>(self, _: bool) -> Result<Self::Value, E> {
        Ok(None)
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(None)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Self::Value, A::Error> {
        let Self { walk, row, is_pair } = self;
        walk.descend()?;
        let parent = walk.path.len();
        let mut pair_name: Option<String> = None;
        while let Some(key) = object.next_key::<String>()? {
            let name = pair_name.take().filter(|_| key == "value");
            *is_pair |= name.is_some();
            walk.path.truncate(parent);
            // OpenTelemetry wraps every value in an object that names its type.
            if key != "stringValue" {
                walk.path.push('.');
                walk.path.push_str(name.as_ref().unwrap_or(&key));
            }
            match object.next_value_seed(Value { walk, row, is_pair: &mut false })? {
                Some(name) if key == "field" || key == "key" => pair_name = Some(name),
                Some(value) => row.add(fields::rank(&walk.path), &value, walk.line.get()),
                None => {}
            }
        }
        walk.path.truncate(parent);
        walk.depth -= 1;
        Ok(None)
    }

    /// Strings in an array are Loki's time and text, the one value of an Elasticsearch field, or
    /// else lines of text.
    fn visit_seq<A: SeqAccess<'de>>(self, mut array: A) -> Result<Self::Value, A::Error> {
        let Self { walk, row, .. } = self;
        walk.descend()?;
        let rank = fields::rank(&walk.path);
        let is_list_of_lines = walk.depth == 1;
        let mut is_timed = false;
        while let Some(item) = array.next_element_seed(Element { walk, around: row })? {
            let (Some(value), line) = (item, walk.line.get()) else { continue };
            if is_list_of_lines {
                walk.give(Row { text: value.into_bytes(), line, ..Row::default() });
            } else if rank.is_none() && !is_timed && fields::time(&value).is_some() {
                is_timed = true;
                row.add(Some((Role::Time, 0)), &value, line);
            } else {
                row.add(rank.or(is_timed.then_some((Role::Text, usize::MAX))), &value, line);
            }
        }
        walk.depth -= 1;
        Ok(None)
    }
}
