//! Thread dumps in JSON, from `jcmd Thread.dump_to_file` and from Spring's actuator. They are read
//! one thread at a time, since there may be a million.

use std::cell::Cell;
use std::io::{self, BufRead, BufReader};
use std::num::NonZeroU32;

use pausetrail_model::{Blocker, LineCounts, Place, Thread};
use serde_json::Value;

use super::builder::{Builder, Draft, Frame, Shared, thread_name};
use super::{item, openings};
use crate::cursor::{Cursor, contains};
use crate::document::Input;
use crate::json::{self, CountsLines, Holds, Items};
use crate::record::{Sink, Stamp};

pub(crate) fn is_start(head: &[u8]) -> bool {
    let Some(json) = openings(head).find(|text| opens_json(text)) else { return false };
    let opening = json::opening(json);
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
    Input { bytes, source }: Input<'_>,
    sink: &mut dyn Sink,
) -> io::Result<LineCounts> {
    let (line, mut shared) = (Cell::new(1), Shared::default());
    let mut input = BufReader::new(bytes);
    while !opens_json(input.fill_buf()?) && input.skip_until(b'\n')? > 0 {
        line.set(line.get() + 1);
    }
    let mut counted = CountsLines { input, line: &line };
    let mut parser = serde_json::Deserializer::from_reader(&mut counted);
    loop {
        let place = Place { source, line: NonZeroU32::new(line.get()) };
        let mut builder = Builder::new(place, Stamp::default());
        let mut dump = Dump { builder: &mut builder, shared: &mut shared };
        let ended = json::walk(&mut parser, &line, &mut dump);
        builder.dump.is_whole = ended.is_ok();
        builder.deliver(&mut shared, sink);
        match ended {
            Err(error) if error.is_io() => return Err(error.into()),
            Ok(()) if parser.end().is_err() => {}
            _ => return Ok(LineCounts { understood: line.get().into(), ..LineCounts::default() }),
        }
    }
}

struct Dump<'a> {
    builder: &'a mut Builder,
    shared: &'a mut Shared,
}

impl Items for Dump<'_> {
    fn holds(&self, key: &str) -> Option<Holds> {
        match key {
            "threadDump" | "threadContainers" => Some(Holds::Containers),
            "threads" => Some(Holds::Items),
            _ => None,
        }
    }

    fn field(&mut self, key: &str, value: &Value) {
        let text = value.as_str().unwrap_or_default().as_bytes();
        match key {
            "processId" => self.builder.jvm.pid = number(value).and_then(|it| it.try_into().ok()),
            "time" => self.builder.taken = Cursor::new(text).date_time().unwrap_or_default(),
            "runtimeVersion" => self.builder.note_version(text),
            _ => {}
        }
    }

    fn item(&mut self, value: &Value, line_before: u32, last_line: u32) {
        // A thread opens on the line after the one that closes the last, unless all share one.
        let line = last_line.min(line_before.saturating_add(1));
        let either = |ours: &str, springs: &str| value.get(ours).unwrap_or(&value[springs]);
        let text = |ours, springs| either(ours, springs).as_str().unwrap_or_default();
        let thread = Thread {
            name: self.shared.name(thread_name(text("name", "threadName"))),
            id: number(either("tid", "threadId")),
            state: item::state(text("state", "threadState").as_bytes()),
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
