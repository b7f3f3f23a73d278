//! `OldObjectSample` events, counted by who keeps them. They have paths only if the recording was
//! dumped with `path-to-gc-roots=true`.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use pausetrail_jfr::{Chunk, Value};
use pausetrail_model::{
    HolderKind, Jvm, Name, Nanos, OldObjectHolder, OldObjects, Origin, PathStep, Place, StableSort,
    StepKind, WallTime, frame, in_reading_order, source_name,
};

use crate::record::{Sink, Stamp};

/// The JVM cuts a path to about 200 references. A damaged one could go round for ever.
const LONGEST_PATH: usize = 256;
/// The JVM keeps 256 samples, unless it is told otherwise.
const MOST_SAMPLES: usize = 10_000;
/// What was allocated in this first part of the time is the application starting up.
const START_UP: f64 = 0.25;

/// The samples of the last time that the JVM wrote any with paths.
#[derive(Default)]
pub(super) struct OldObjectSamples {
    written: Option<(WallTime, Place)>,
    samples: Vec<Sample>,
}

struct Sample {
    allocated: WallTime,
    holder: (String, HolderKind),
    class: Option<String>,
    method: Option<String>,
}

impl OldObjectSamples {
    pub fn take_chunk(&mut self, chunk: &Chunk<'_>, place: Place) {
        let events = chunk.events(|name| (name == "jdk.OldObjectSample").then_some(()));
        for ((), event) in events.take(MOST_SAMPLES) {
            let instant = |field: &str| event.get(field)?.nanos().map(WallTime);
            let Some((written, allocated)) = instant("startTime").zip(instant("allocationTime"))
            else {
                continue;
            };
            let Some(sample) = sample(event, allocated) else { continue };
            if self.written.is_none_or(|(last, _)| (written - last).abs() > Nanos::from_secs(1)) {
                *self = Self { written: Some((written, place)), samples: Vec::new() };
            }
            self.samples.push(sample);
        }
    }

    pub fn deliver(mut self, stamp: &dyn Fn(WallTime) -> Stamp, sink: &mut dyn Sink) {
        let Some((written, place)) = self.written else { return };
        let first = self.samples.iter().map(|sample| sample.allocated).min().unwrap_or(written);
        self.samples.retain(|it| it.allocated - first >= (written - first).scaled(START_UP));
        let mut by_holder = BTreeMap::<_, Vec<&Sample>>::new();
        for sample in &self.samples {
            by_holder.entry(&sample.holder.0).or_default().push(sample);
        }
        let holder = |(name, samples): (&String, Vec<&Sample>)| OldObjectHolder {
            name: name.clone(),
            kind: samples[0].holder.1,
            samples: samples.len() as u64,
            class: commonest(samples.iter().filter_map(|it| it.class.as_ref())),
            allocated_in: commonest(samples.iter().filter_map(|it| it.method.as_ref())),
        };
        let mut holders: Vec<_> = by_holder.into_iter().map(holder).collect();
        holders.stable_sort_by_key(|holder| Reverse(holder.samples));
        sink.snapshot(stamp(written), place, Jvm::default(), OldObjects { holders }.into());
    }
}

fn commonest<'a>(names: impl Iterator<Item = &'a String>) -> Option<String> {
    let mut counts = BTreeMap::<_, usize>::new();
    names.for_each(|name| *counts.entry(name).or_default() += 1);
    counts.into_iter().max_by_key(|&(_, count)| count).map(|(name, _)| name.clone())
}

fn sample(event: Value<'_>, allocated: WallTime) -> Option<Sample> {
    let mut path = path(event.get("object")?)?;
    let start = path.iter().rposition(|step| step.kind == StepKind::Static).unwrap_or(0);
    let inside = path.split_off(holder_length(&path[start..]) + start);
    let (kind, name) = PathStep::holder_of(&path);
    let is_application = |class: &&String| class.contains('.') && Origin::of(class) > Origin::Jdk;
    Some(Sample {
        allocated,
        holder: (name.to_owned(), kind),
        class: inside.iter().map(|step| &step.class).find(is_application).cloned(),
        method: allocating_method(event),
    })
}

/// How much of a path leads to its holder. The fields of what is in the holder's collection are no
/// better name, but a framework's collections on the way to the application's own are passed.
fn holder_length(path: &[PathStep]) -> usize {
    let keeps_collection = |step: &PathStep, origin: Origin| {
        let is_collection =
            Origin::of(&step.class) == Origin::Container || step.class.ends_with("[]");
        !step.name.is_empty() && Origin::of(&step.name) == origin && is_collection
    };
    let own = path.iter().position(|step| {
        step.name.ends_with("ThreadLocalMap$Entry.value")
            || keeps_collection(step, Origin::Application)
    });
    let library = || path.iter().rposition(|step| keeps_collection(step, Origin::Library));
    own.or_else(library).map_or(path.len(), |at| at + 1)
}

/// From the root to the sampled object, if the recording has it.
fn path(mut object: Value<'_>) -> Option<Vec<PathStep>> {
    let class_of = |object: Value<'_>| Some(source_name(&text(object.get("type")?.get("name")?)?));
    let mut path = Vec::new();
    while let Some(referrer) = object.get("referrer").filter(|_| path.len() < LONGEST_PATH) {
        let Some((owner, owner_class)) =
            referrer.get("object").and_then(|it| Some((it, class_of(it)?)))
        else {
            break;
        };
        let field = referrer.get("field").and_then(|field| text(field.get("name")?));
        // A description is read only where it is the name of a class.
        let description = owner.get("description").filter(|_| owner_class == "java.lang.Class");
        let mirrored = description.and_then(text);
        let (kind, name) =
            match (field, mirrored.as_ref().and_then(|it| it.strip_prefix("Class Name: "))) {
                (Some(field), Some(class)) => {
                    (StepKind::Static, format!("{}.{field}", source_name(class)))
                }
                (Some(field), None) => (StepKind::Field, format!("{owner_class}.{field}")),
                (None, _) => (StepKind::Element, String::new()),
            };
        path.push(PathStep::new(kind, name, class_of(object)?));
        object = owner;
    }
    path.reverse();
    (!path.is_empty()).then_some(path)
}

fn allocating_method(event: Value<'_>) -> Option<String> {
    let name = |frame: Value<'_>| {
        let method = frame.get("method")?;
        let class = source_name(&text(method.get("type")?.get("name")?)?);
        Some(Name::from(format!("{class}.{}", text(method.get("name")?)?)))
    };
    let frames: Vec<_> =
        event.get("stackTrace")?.get("frames")?.items().take(64).filter_map(name).collect();
    frame::site(&frames).map(|site| frame::short(site).to_owned())
}

fn text(value: Value<'_>) -> Option<String> {
    value.text().map(|text| in_reading_order(&text[..text.floor_char_boundary(400)]).into_owned())
}
