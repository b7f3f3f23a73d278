//! Jolokia's answers to `read` requests: for one bean, for a pattern, or in bulk.

use std::io::{self, BufReader, Read};
use std::num::NonZeroU32;

use pausetrail_model::{Place, WallTime};
use serde_json::Value;

use super::scrapes::{Bean, Feed, Reading, Readings, Series};
use crate::cursor::{contains, indent};
use crate::document::Input;
use crate::record::Sink;

/// Whether text is JSON about the collectors' beans.
pub(crate) fn is_response(text: &[u8]) -> bool {
    let mut punctuation = text.iter().filter(|byte| !byte.is_ascii_whitespace());
    matches!(
        (punctuation.next(), punctuation.next()),
        (Some(b'{'), Some(b'"')) | (Some(b'['), Some(b'{'))
    ) && contains(text, "type=GarbageCollector")
}

/// A response on a line of its own, as `curl` leaves it.
pub(super) fn locate(raw: &[u8]) -> Option<usize> {
    is_response(raw).then(|| indent(raw))
}

/// Reads a source that is nothing but responses, spread over lines by a tool such as `jq`.
pub(crate) fn read(input: Input<'_>, sink: &mut dyn Sink) -> io::Result<()> {
    let place = Place { source: input.source, line: NonZeroU32::new(1) };
    let mut readings = Readings::default();
    let ended = take_responses(&mut BufReader::new(input.bytes), place, &mut readings, sink);
    readings.finish(sink);
    match ended {
        Err(error) if error.is_io() => return Err(error.into()),
        Err(error) => sink.problem(format!("This Jolokia JSON is damaged or cut short: {error}.")),
        Ok(()) => {}
    }
    Ok(())
}

pub(super) fn take_responses(
    input: &mut dyn Read,
    place: Place,
    readings: &mut Readings,
    sink: &mut dyn Sink,
) -> serde_json::Result<()> {
    for value in serde_json::Deserializer::from_reader(input).into_iter() {
        let responses = match value? {
            Value::Array(bulk) => bulk,
            single => vec![single],
        };
        for response in &responses {
            if let Some(error) = response["error"].as_str() {
                sink.problem(format!("Jolokia answered with an error: {error}."));
            }
            take_response(response, place, readings);
        }
    }
    Ok(())
}

fn take_response(response: &Value, place: Place, readings: &mut Readings) {
    let at = response["timestamp"].as_f64().map(WallTime::from);
    let mut take = |bean: &str, attribute: &str, value: &Value| {
        let found = series(bean, attribute).zip(value.as_f64().filter(|&value| value >= 0.0));
        readings.0.extend(found.map(|((series, unit), value)| Reading {
            instance: None,
            at,
            series,
            value: value * unit,
            place,
        }));
    };
    let (request, value) = (&response["request"], &response["value"]);
    let asked = request["mbean"].as_str().unwrap_or_default();
    take(asked, request["attribute"].as_str().unwrap_or_default(), value);
    for (key, value) in value.as_object().into_iter().flatten() {
        // The keys are attributes, or beans where a pattern was asked for.
        take(asked, key, value);
        for (attribute, value) in value.as_object().into_iter().flatten() {
            take(key, attribute, value);
        }
    }
}

/// The series that an attribute gives, and what to multiply it by.
fn series(object_name: &str, attribute: &str) -> Option<(Series, f64)> {
    let bean = || {
        let name = object_name.split([':', ',']).find_map(|part| part.strip_prefix("name="))?;
        Some(Bean { feed: Feed::Attribute, name: name.into(), action: None, cause: None })
    };
    Some(match (attribute, object_name.contains("type=Runtime")) {
        ("CollectionCount", false) => (Series::Count(bean()?), 1.0),
        ("CollectionTime", false) => (Series::Seconds(bean()?), 1e-3),
        ("Uptime", true) => (Series::UptimeSeconds, 1e-3),
        ("StartTime", true) => (Series::StartEpochSeconds, 1e-3),
        _ => return None,
    })
}
