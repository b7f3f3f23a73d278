//! Flight recordings. One mapping from JFR events to records serves the binary form, `jfr print`
//! and `jfr print --json`.
//!
//! Events come in no order and several describe one collection, so they are gathered by id and
//! turned into records when the recording ends.

pub(crate) mod binary;
mod collections;
mod cycles;
mod event;
mod facts;
pub(crate) mod json;
mod names;
pub(crate) mod printed;
mod samples;
mod stops;

use pausetrail_model::{EvidenceKind, Jvm, StableSort, Stall, StallKind, WallTime};

use self::collections::Collections;
use self::event::{Event, Kind};
use self::names::Names;
pub(crate) use self::names::java_name;
use self::samples::Samples;
use self::stops::Stops;
use crate::record::{Record, Sink, Stamp};

/// A record, and when it starts.
type Timed = (Option<WallTime>, Record);

/// The events of one JVM that were read so far.
#[derive(Default)]
pub(crate) struct Recording {
    jvm: Jvm,
    jvm_start: Option<WallTime>,
    utc_offset_secs: Option<i32>,
    names: Names,
    collections: Collections,
    stops: Stops,
    stalls: Vec<Timed>,
    samples: Samples,
}

impl Recording {
    fn take(&mut self, kind: Kind, event: &dyn Event) {
        match kind {
            Kind::Gc(part) => self.collections.take(part, event, &mut self.names),
            Kind::Stop(part) => self.stops.take(part, event, &mut self.names),
            Kind::Sample(sampled) => self.samples.take(sampled, event, &mut self.names),
            Kind::Fact(fact) => facts::note(fact, event, &mut self.jvm),
            Kind::JvmInformation => {
                facts::note_version(event, &mut self.jvm);
                self.jvm_start = jvm_start(event).or(self.jvm_start);
            }
            Kind::Stall => self.take_stall(event),
        }
    }

    fn take_stall(&mut self, event: &dyn Event) {
        let Some(duration) = event.length("duration") else { return };
        let stall = Stall {
            start: Default::default(),
            duration,
            kind: StallKind::Allocation,
            thread: event.thread("eventThread", &mut self.names).map(|id| self.names.name(id)),
            place: event.place(),
        };
        self.stalls.push((event.start(), Record::Stall(stall)));
    }

    /// Hands over all that was gathered, in order of time, and starts afresh.
    pub fn finish(&mut self, sink: &mut dyn Sink) {
        let Self {
            mut jvm,
            jvm_start,
            utc_offset_secs,
            mut names,
            collections,
            stops,
            stalls,
            samples,
        } = std::mem::take(self);
        let mut records = stalls;
        collections.finish(&mut jvm, &mut records, sink);
        stops.finish(&mut records);
        if jvm != Jvm::default() {
            sink.jvm(EvidenceKind::Jfr).merge(jvm);
        }
        records.stable_sort_by_key(|&(start, _)| start);

        let mut push = |(wall, record): Timed| {
            let uptime = wall.zip(jvm_start).map(|(wall, jvm_start)| wall - jvm_start);
            sink.push(EvidenceKind::Jfr, Stamp { uptime, wall, utc_offset_secs }, record);
        };
        let mut records = records.into_iter().peekable();
        for sample in samples.finish(&mut names) {
            std::iter::from_fn(|| records.next_if(|next| next.0 <= sample.0)).for_each(&mut push);
            push(sample);
        }
        records.for_each(push);
    }
}

/// A time of day alone cannot tell how many days ago the JVM started.
fn jvm_start(information: &dyn Event) -> Option<WallTime> {
    information.instant("jvmStartTime").filter(|start| !start.is_undated())
}
