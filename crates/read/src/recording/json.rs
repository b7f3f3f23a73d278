//! The output of `jfr print --json`, read one event at a time.

use std::cell::Cell;
use std::io::{self, BufReader};
use std::num::NonZeroU32;

use pausetrail_model::{LineCounts, Place, SourceId};
use serde_json::Value;

use super::printed::{Printed, PrintedRecording};
use crate::document::Input;
use crate::json::{self, CountsLines, Holds, Items};
use crate::record::Sink;

/// Reads events until the text ends or breaks. Damage is reported to the sink.
pub(crate) fn read(input: Input<'_>, sink: &mut dyn Sink) -> io::Result<LineCounts> {
    let (line, mut recording) = (Cell::new(1), PrintedRecording::default());
    let mut counted = CountsLines { input: BufReader::new(input.bytes), line: &line };
    let mut parser = serde_json::Deserializer::from_reader(&mut counted);
    let mut events = Events { recording: &mut recording, source: input.source, sink };
    let ended = json::walk(&mut parser, &line, &mut events);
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

/// The list in `{"recording": {"events": [...]}}`.
struct Events<'a> {
    recording: &'a mut PrintedRecording,
    source: SourceId,
    sink: &'a mut dyn Sink,
}

impl Items for Events<'_> {
    fn holds(&self, key: &str) -> Option<Holds> {
        matches!(key, "recording" | "events").then_some(Holds::Items)
    }

    fn item(&mut self, event: &Value, line_before: u32, _last_line: u32) {
        // The tool opens each event on the line that closes the one before.
        let place = Place { source: self.source, line: NonZeroU32::new(line_before) };
        if let Some(event) = flatten(event, place) {
            self.recording.take(event, self.sink);
        }
    }
}
