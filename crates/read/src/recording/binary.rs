//! The binary form, as the JVM writes it.

use std::borrow::Cow;
use std::cell::RefCell;
use std::io;

use pausetrail_jfr::{Chunk, Chunks, Error, Value};
use pausetrail_model::{Nanos, Place, WallTime, java_name};
use rustc_hash::FxHashMap;

use super::event::{Event, Kind};
use super::names::{self, NameId, Names, StackId};
use super::{Recording, jvm_start};
use crate::document::Input;
use crate::record::Sink;

const CUT_SHORT: &str = "The recording is cut short or was never closed, as after a crash. The \
    events that reached the file were read, and the last second or so may be missing.";

/// Reads every chunk that it can. Damage is reported to the sink, and ends the reading.
pub(crate) fn read(Input { bytes, source }: Input<'_>, sink: &mut dyn Sink) -> io::Result<()> {
    let (mut chunks, mut recording) = (Chunks::new(bytes), Recording::default());
    let (mut read, mut complete) = (0u64, true);
    let end = loop {
        match chunks.next_chunk() {
            Ok(Some(chunk)) => {
                take_chunk(&chunk, Place { source, line: None }, &mut recording, sink);
                (read, complete) = (read + 1, complete && chunk.is_complete());
            }
            end => break end.map(drop),
        }
    };
    drop(chunks);
    recording.finish(sink);
    match end {
        Err(Error::Io(error)) => return Err(error),
        // What follows a chunk that was never closed is the rest of that chunk.
        Ok(()) | Err(Error::NoHeader) if !complete => sink.problem(CUT_SHORT.to_owned()),
        Ok(()) => {}
        Err(error) if read == 0 => sink.problem(format!("This flight recording cannot be read: {error}.")),
        Err(error) => sink.problem(format!(
            "This flight recording was read up to the end of chunk {read}. The rest cannot be: {error}."
        )),
    }
    Ok(())
}

fn take_chunk(chunk: &Chunk<'_>, place: Place, recording: &mut Recording, sink: &mut dyn Sink) {
    let known = RefCell::default();
    let event = |value| Binary { value, place, known: &known };
    if let Some(earlier) = recording.jvm_start {
        let mut information =
            chunk.events(|name| Kind::of(name).filter(|&it| it == Kind::JvmInformation));
        let started = information.next().and_then(|(_, value)| jvm_start(&event(value)));
        if started.is_some_and(|started| started != earlier) {
            recording.finish(sink);
            sink.jvm_started();
        }
    }
    for (kind, value) in chunk.events(Kind::of) {
        recording.take(kind, &event(value));
    }
    recording.old_objects.take_chunk(chunk, place);
    recording.samples.thin(&recording.stops);
}

/// The constants of one chunk that were looked up before, by key.
#[derive(Default)]
struct Known {
    threads: FxHashMap<u64, Option<NameId>>,
    classes: FxHashMap<u64, Option<NameId>>,
    /// By method and line.
    frames: FxHashMap<(u64, Option<i64>), Option<NameId>>,
    /// By key and depth.
    stacks: FxHashMap<(u64, usize), Option<StackId>>,
}

struct Binary<'a> {
    value: Value<'a>,
    place: Place,
    known: &'a RefCell<Known>,
}

impl Event for Binary<'_> {
    fn place(&self) -> Place {
        self.place
    }

    fn number(&self, path: &[&str]) -> Option<u64> {
        let value = path.iter().try_fold(self.value, |value, field| value.get(field))?;
        u64::try_from(value.integer()?).ok()
    }

    fn length(&self, field: &str) -> Option<Nanos> {
        self.value.get(field)?.nanos().filter(|&nanos| nanos >= 0).map(Nanos)
    }

    fn instant(&self, field: &str) -> Option<WallTime> {
        self.value.get(field)?.nanos().map(WallTime)
    }

    fn text(&self, field: &str) -> Option<Cow<'_, str>> {
        let value = self.value.get(field)?;
        (value.text())
            .or_else(|| Some(Cow::Borrowed(if value.boolean()? { "true" } else { "false" })))
            .or_else(|| Some(value.integer()?.to_string().into()))
    }

    fn thread(&self, field: &str, names: &mut Names) -> Option<NameId> {
        let thread = self.value.get(field)?;
        let name = || ["javaName", "osName"].iter().find_map(|field| thread.get(field)?.text());
        *self
            .known
            .borrow_mut()
            .threads
            .entry(thread.key()?)
            .or_insert_with(|| Some(names.id(&name()?)))
    }

    fn class(&self, field: &str, names: &mut Names) -> Option<NameId> {
        let class = self.value.get(field)?;
        let name = || Some(names.id(&java_name(&class.get("name")?.text()?)));
        *self.known.borrow_mut().classes.entry(class.key()?).or_insert_with(name)
    }

    fn stack(&self, depth: usize, names: &mut Names) -> Option<StackId> {
        let trace = self.value.get("stackTrace")?;
        let Known { stacks, frames, .. } = &mut *self.known.borrow_mut();
        *stacks.entry((trace.key()?, depth)).or_insert_with(|| {
            let frame = |frame: Value<'_>| {
                let (method, line) = (frame.get("method")?, frame.get("lineNumber")?.integer());
                let name = || Some(names.id(&frame_name(method, line)?));
                *frames.entry((method.key()?, line)).or_insert_with(name)
            };
            let top: Vec<_> = trace.get("frames")?.items().filter_map(frame).take(depth).collect();
            Some(names.stack_id(&top))
        })
    }
}

/// `None` for the JVM's own glue around lambdas, which stack traces and `jfr print` hide too.
fn frame_name(method: Value<'_>, line: Option<i64>) -> Option<String> {
    if method.get("hidden").and_then(Value::boolean) == Some(true) {
        return None;
    }
    let class = method.get("type")?.get("name")?.text()?;
    Some(names::frame(&class, &method.get("name")?.text()?, line))
}
