//! The output of `jfr print --json`, read one event at a time.

use std::cell::Cell;
use std::fmt;
use std::io::{self, BufRead, BufReader, Read};
use std::num::NonZeroU32;

use pausetrail_model::{LineCounts, Place, SourceId};
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::printed::{Printed, PrintedRecording};
use crate::record::Sink;

/// Reads events until the text ends or breaks. Damage is reported to the sink.
pub(crate) fn read(
    input: &mut dyn Read,
    source: SourceId,
    sink: &mut dyn Sink,
) -> io::Result<LineCounts> {
    let (line, mut recording) = (Cell::new(1), PrintedRecording::default());
    let mut take = |event: &Value, line| {
        let place = Place { source, line: NonZeroU32::new(line) };
        if let Some(event) = flatten(event, place) {
            recording.take(event, sink);
        }
    };
    let mut counted = CountsLines { input: BufReader::new(input), line: &line };
    let mut parser = serde_json::Deserializer::from_reader(&mut counted);
    let ended = Events { take: &mut take, line: &line }.deserialize(&mut parser);
    recording.finish(sink);
    match ended.and_then(|()| parser.end()) {
        Ok(()) => {}
        Err(error) if error.is_io() => return Err(error.into()),
        Err(error) => sink.problem(format!(
            "This JSON from jfr print {} at line {}. The events before that were read.",
            if error.is_eof() { "is cut short" } else { "cannot be read on" },
            error.line()
        )),
    }
    Ok(LineCounts { understood: line.get().into(), ..LineCounts::default() })
}

fn flatten(event: &Value, place: Place) -> Option<Printed> {
    let printed = Printed::new(event["type"].as_str()?.to_owned(), place);
    let (mut printed, values) = (Some(printed).filter(Printed::is_wanted)?, &event["values"]);
    for (name, value) in values.as_object()? {
        let nested = value.as_object().into_iter().flatten();
        let nested = nested.map(|(inner, value)| (format!("{name}.{inner}"), value));
        let fields = std::iter::once((name.clone(), value)).chain(nested);
        printed.fields.extend(fields.filter_map(|(path, value)| Some((path, scalar(value)?))));
    }
    for frame in values["stackTrace"]["frames"].as_array().into_iter().flatten() {
        let method = &frame["method"];
        let named = method["type"]["name"].as_str().zip(method["name"].as_str());
        if let Some((class, name)) = named.filter(|_| method["hidden"] != true) {
            printed.push_frame(class, name, frame["lineNumber"].as_i64());
        }
    }
    Some(printed)
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Bool(_) | Value::Number(_) => Some(value.to_string()),
        _ => None,
    }
}

/// Descends through `{"recording": {"events": [...]}}`, and hands on each event with its line.
struct Events<'a> {
    take: &'a mut dyn FnMut(&Value, u32),
    line: &'a Cell<u32>,
}

impl<'de> DeserializeSeed<'de> for Events<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Events<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of JFR events")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            match key.as_str() {
                "recording" | "events" => {
                    map.next_value_seed(Events { take: self.take, line: self.line })?
                }
                _ => drop(map.next_value::<Value>()?),
            }
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut events: A) -> Result<(), A::Error> {
        // The tool opens each event on the line that closes the one before.
        let mut line = self.line.get();
        while let Some(event) = events.next_element::<Value>()? {
            (self.take)(&event, line);
            line = self.line.get();
        }
        Ok(())
    }
}

/// Tells which line the parser has reached. It relies on the parser not reading ahead.
pub(crate) struct CountsLines<'a, R> {
    pub input: R,
    pub line: &'a Cell<u32>,
}

impl<R: BufRead> Read for CountsLines<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (Some(slot), Some(&byte)) = (buffer.first_mut(), self.input.fill_buf()?.first()) else {
            return Ok(0);
        };
        *slot = byte;
        self.input.consume(1);
        self.line.set(self.line.get().saturating_add(u32::from(byte == b'\n')));
        Ok(1)
    }
}
