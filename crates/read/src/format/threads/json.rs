//! Thread dumps in JSON, from `jcmd Thread.dump_to_file` and from Spring's actuator. They are read
//! one thread at a time, since there may be a million.

use std::cell::Cell;
use std::fmt;
use std::io::{self, BufRead, BufReader, Read};
use std::num::NonZeroU32;

use pausetrail_model::{Blocker, LineCounts, Place, SourceId, Thread};
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::builder::{Builder, Draft, Frame, Shared, thread_name};
use super::{item, openings};
use crate::cursor::{Cursor, contains};
use crate::record::{Sink, Stamp};
use crate::recording::json::CountsLines;

pub(crate) fn is_start(head: &[u8]) -> bool {
    let Some(json) = openings(head).find(|text| opens_json(text)) else { return false };
    let opening: Vec<u8> =
        json.iter().copied().filter(|it| !it.is_ascii_whitespace()).take(20).collect();
    let is_list = opening.starts_with(b"{\"threads\":[") || opening.starts_with(b"[{");
    opening.starts_with(b"{\"threadDump\":")
        || (is_list && contains(json, "\"threadState\"") && contains(json, "\"lockedMonitors\""))
}

/// A shell's prompt may start with a bracket too.
fn opens_json(line: &[u8]) -> bool {
    matches!(line.trim_ascii_start(), [b'{', ..] | [b'[', b'{' | b' ' | b'\r' | b'\n', ..])
}

/// Reads dumps until the text ends or breaks.
pub(crate) fn read(
    input: &mut dyn Read,
    source: SourceId,
    sink: &mut dyn Sink,
) -> io::Result<LineCounts> {
    let (line, mut shared) = (Cell::new(1), Shared::default());
    let mut input = BufReader::new(input);
    while !opens_json(input.fill_buf()?) && input.skip_until(b'\n')? > 0 {
        line.set(line.get() + 1);
    }
    let mut counted = CountsLines { input, line: &line };
    let mut parser = serde_json::Deserializer::from_reader(&mut counted);
    loop {
        let place = Place { source, line: NonZeroU32::new(line.get()) };
        let mut builder = Builder::new(place, Stamp::default());
        let walk =
            Walk { builder: &mut builder, shared: &mut shared, line: &line, of_threads: true };
        let ended = walk.deserialize(&mut parser);
        builder.dump.is_whole = ended.is_ok();
        builder.deliver(&mut shared, sink);
        match ended {
            Err(error) if error.is_io() => return Err(error.into()),
            Ok(()) if parser.end().is_err() => {}
            _ => return Ok(LineCounts { understood: line.get().into(), ..LineCounts::default() }),
        }
    }
}

/// Descends to every list of threads.
struct Walk<'a> {
    builder: &'a mut Builder,
    shared: &'a mut Shared,
    line: &'a Cell<u32>,
    /// A list here holds threads, and not their containers.
    of_threads: bool,
}

impl Walk<'_> {
    fn below(&mut self, of_threads: bool) -> Walk<'_> {
        Walk { builder: self.builder, shared: self.shared, line: self.line, of_threads }
    }

    fn note(&mut self, key: &str, value: &Value) {
        let text = value.as_str().unwrap_or_default().as_bytes();
        match key {
            "processId" => self.builder.jvm.pid = number(value).and_then(|it| it.try_into().ok()),
            "time" => self.builder.taken = Cursor::new(text).date_time().unwrap_or_default(),
            "runtimeVersion" => self.builder.note_version(text),
            _ => {}
        }
    }

    fn take_thread(&mut self, value: &Value, line: u32) {
        let either = |ours: &str, springs: &str| value.get(ours).unwrap_or(&value[springs]);
        let thread = Thread {
            name: self
                .shared
                .name(thread_name(either("name", "threadName").as_str().unwrap_or_default())),
            id: number(either("tid", "threadId")),
            state: either("state", "threadState")
                .as_str()
                .and_then(|it| item::state(it.as_bytes())),
            is_virtual: value["virtual"] == true,
            place: Place { line: NonZeroU32::new(line), ..self.builder.place },
            ..Thread::default()
        };
        self.builder.dump.names_lock_owners |= value.get("lockedSynchronizers").is_some()
            || value["parkBlocker"].get("owner").is_some();
        let draft = self.builder.begin_thread(thread, self.shared);
        for frame in items(either("stack", "stackTrace")).filter_map(frame) {
            draft.push_frame(&frame, self.shared);
        }
        note_locks(value, draft, self.shared);
    }
}

fn note_locks(thread: &Value, draft: &mut Draft, shared: &mut Shared) {
    let parked = &thread["parkBlocker"];
    let awaited =
        [&thread["blockedOn"], &thread["waitingOn"], &parked["object"], &thread["lockName"]];
    let blocker = awaited.into_iter().find_map(object);
    draft.thread.blocker = blocker.map(|it| Blocker { class: shared.name(&it.class), ..it });
    draft.owner_id = number(&parked["owner"]).or(number(&thread["lockOwnerId"]));
    let owned = items(&thread["monitorsOwned"]).flat_map(|frame| items(&frame["locks"]));
    draft.held.extend(owned.filter_map(object).map(|lock| lock.id));
}

fn frame(value: &Value) -> Option<Frame> {
    if let Some(text) = value.as_str() {
        return item::frame(&mut Cursor::new(text.as_bytes()));
    }
    let (class, name) = (value["className"].as_str()?, value["methodName"].as_str()?);
    let line = number(&value["lineNumber"]).map(|line| format!(":{line}")).unwrap_or_default();
    Some(Frame { text: format!("{class}.{name}{line}"), is_native: value["nativeMethod"] == true })
}

fn object(value: &Value) -> Option<Blocker> {
    item::object(&mut Cursor::new(value.as_str()?.as_bytes()))
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// The JDK writes its numbers as strings.
fn number(value: &Value) -> Option<u64> {
    value.as_u64().or_else(|| value.as_str()?.parse().ok())
}

impl<'de> DeserializeSeed<'de> for Walk<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Walk<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a thread dump")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            match key.as_str() {
                "threadDump" | "threadContainers" => map.next_value_seed(self.below(false))?,
                "threads" => map.next_value_seed(self.below(true))?,
                key => self.note(key, &map.next_value()?),
            }
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<(), A::Error> {
        if !self.of_threads {
            while list.next_element_seed(self.below(false))?.is_some() {}
            return Ok(());
        }
        let mut before = self.line.get();
        while let Some(thread) = list.next_element::<Value>()? {
            // A thread opens on the line after the one that closes the last, unless all share one.
            self.take_thread(&thread, self.line.get().min(before.saturating_add(1)));
            before = self.line.get();
        }
        Ok(())
    }
}
