//! An event as `jfr print` spells it, in text or in JSON: every value is a string.

use std::borrow::Cow;

use pausetrail_model::{Nanos, Place, WallTime, java_name};

use super::event::{Event, Kind};
use super::names::{self, NameId, Names, StackId, WAIT_DEPTH};
use super::{Recording, jvm_start};
use crate::cursor::{Cursor, SECOND};
use crate::record::{Sink, Stamp};

#[derive(Debug, Default)]
pub(crate) struct Printed {
    pub name: String,
    /// Nested fields are named by their path: `heapSpace.committedSize`.
    pub fields: Vec<(String, String)>,
    pub frames: Vec<String>,
    pub place: Place,
    /// The midnight that an undated time counts from.
    midnight: Nanos,
}

/// Takes printed events, and keeps track of what their spelling leaves out.
#[derive(Default)]
pub(crate) struct PrintedRecording {
    recording: Recording,
    latest: Option<WallTime>,
}

impl PrintedRecording {
    pub fn take(&mut self, mut event: Printed, sink: &mut dyn Sink) {
        let Some(kind) = Kind::of(&event.name) else { return };
        if let Some(stamp) = event.stamp("startTime") {
            self.recording.utc_offset_secs = stamp.utc_offset_secs;
            // An undated time is put on the day that brings it nearest to the event before it.
            let behind =
                self.latest.zip(stamp.wall).map_or(Nanos::ZERO, |(latest, at)| latest - at);
            event.midnight = Nanos::DAY.scaled((behind.secs() / Nanos::DAY.secs()).round());
            self.latest = event.start();
        }
        let starts = self.recording.jvm_start.zip(jvm_start(&event));
        if starts.is_some_and(|(earlier, started)| earlier != started) {
            self.recording.finish(sink);
            sink.jvm_started();
        }
        self.recording.take(kind, &event);
    }

    pub fn finish(&mut self, sink: &mut dyn Sink) {
        self.recording.finish(sink);
    }
}

impl Printed {
    pub fn new(name: String, place: Place) -> Self {
        Self { name, place, ..Self::default() }
    }

    pub fn is_wanted(&self) -> bool {
        Kind::of(&self.name).is_some()
    }

    pub fn push_frame(&mut self, class: &str, method: &str, line: Option<i64>) {
        if self.frames.len() < WAIT_DEPTH {
            self.frames.push(names::frame(class, method, line));
        }
    }

    fn value(&self, path: &[&str]) -> Option<&str> {
        let found = self.fields.iter().find(|(name, _)| name.split('.').eq(path.iter().copied()));
        found.map(|(_, value)| value.as_str()).filter(|&value| value != "N/A")
    }

    /// `2026-12-25T17:21:08.657Z`, `17:21:08.657 (2026-12-25)` or `17:21:08.657`.
    fn stamp(&self, field: &str) -> Option<Stamp> {
        let text = self.value(&[field])?;
        if let Some((time, date)) = text.split_once(" (") {
            let date = date.trim_end_matches(')');
            return Cursor::new(format!("{date}T{time}").as_bytes()).date_time();
        }
        let mut cursor = Cursor::new(text.as_bytes());
        cursor.date_time().or_else(|| {
            let wall = WallTime(0) + self.midnight + cursor.time_of_day()?;
            Some(Stamp { wall: Some(wall), ..Stamp::default() })
        })
    }
}

impl Event for Printed {
    fn place(&self) -> Place {
        self.place
    }

    fn number(&self, path: &[&str]) -> Option<u64> {
        let mut cursor = Cursor::new(self.value(path)?.as_bytes());
        cursor.size().map(|size| size.0).or_else(|| cursor.integer())
    }

    fn length(&self, field: &str) -> Option<Nanos> {
        let mut cursor = Cursor::new(self.value(&[field])?.as_bytes());
        if cursor.eat("PT") {
            return iso_duration(cursor);
        }
        // Long ones are printed in parts, such as `1 m 4 s`.
        std::iter::from_fn(|| cursor.skip_spaces().duration()).reduce(|sum, part| sum + part)
    }

    fn instant(&self, field: &str) -> Option<WallTime> {
        self.stamp(field)?.wall
    }

    fn text(&self, field: &str) -> Option<Cow<'_, str>> {
        self.value(&[field]).map(Cow::Borrowed)
    }

    fn thread(&self, field: &str, names: &mut Names) -> Option<NameId> {
        let paths: [&[&str]; 3] = [&[field], &[field, "javaName"], &[field, "osName"]];
        Some(names.id(paths.iter().find_map(|path| self.value(path))?))
    }

    fn class(&self, field: &str, names: &mut Names) -> Option<NameId> {
        let printed = self.value(&[field]).or(self.value(&[field, "name"]))?;
        Some(names.id(&java_name(printed.split(' ').next()?)))
    }

    fn stack(&self, depth: usize, names: &mut Names) -> Option<StackId> {
        let frames: Vec<NameId> =
            self.frames.iter().take(depth).map(|frame| names.id(frame)).collect();
        Some(names.stack_id(&frames))
    }
}

/// What follows the `PT` of `PT1M4.2S`.
fn iso_duration(mut cursor: Cursor<'_>) -> Option<Nanos> {
    let part = |(letter, seconds): (&str, f64)| {
        cursor.attempt(|cursor| {
            let length = cursor.time_in(SECOND)?;
            cursor.eat(letter).then(|| length.scaled(seconds))
        })
    };
    [("H", 3_600.0), ("M", 60.0), ("S", 1.0)]
        .into_iter()
        .filter_map(part)
        .reduce(|sum, it| sum + it)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(value: &str) -> Printed {
        Printed { fields: vec![("field".into(), value.into())], ..Printed::default() }
    }

    #[test]
    fn lengths_are_read_in_every_spelling() {
        let spellings = ["0.00416 ms", "3,64 s", "1 m 4 s", "PT0.017695828S", "PT1M4.5S", "N/A"];
        let read = spellings.map(|text| with(text).length("field").map_or(-1, |nanos| nanos.0));
        assert_eq!(read, [4_160, 3_640_000_000, 64_000_000_000, 17_695_828, 64_500_000_000, -1]);
    }

    #[test]
    fn sizes_are_read_with_or_without_a_unit() {
        let read = ["21.5 MB", "512 bytes", "1 byte", "4096"].map(|it| with(it).number(&["field"]));
        assert_eq!(read, [43 << 19, 512, 1, 4096].map(Some));
    }
}
