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
mod memory;
mod names;
mod old_objects;
pub(crate) mod printed;
mod samples;
mod stops;
mod waits;

use pausetrail_model::{EvidenceKind, Jvm, ProfileScope, StableSort, Stall, StallKind, WallTime};

use self::collections::Collections;
use self::event::{Event, Kind, Sampled};
use self::memory::MemoryEvents;
use self::names::{Names, WAIT_DEPTH};
use self::old_objects::OldObjectSamples;
use self::samples::Samples;
use self::stops::Stops;
use self::waits::Waits;
use crate::format::profile::Sampler;
use crate::format::threads::Threads;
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
    waits: Waits,
    memory: MemoryEvents,
    old_objects: OldObjectSamples,
    dumps: Threads,
    /// Where async-profiler wrote the recording: its samples, and when it began.
    profiler: Option<(Sampler, Option<WallTime>)>,
}

impl Recording {
    fn take(&mut self, kind: Kind, event: &dyn Event) {
        match kind {
            Kind::Gc(part) => self.collections.take(part, event, &mut self.names),
            Kind::Stop(part) => self.stops.take(part, event, &mut self.names),
            Kind::Sample(Sampled::Execution) if self.profiler.is_some() => {
                self.take_profiled(event)
            }
            Kind::Sample(sampled) => self.samples.take(sampled, event, &mut self.names),
            Kind::Fact(fact) => facts::note(fact, event, &mut self.jvm),
            Kind::JvmInformation => {
                facts::note_version(event, &mut self.jvm);
                self.jvm_start = jvm_start(event).or(self.jvm_start);
            }
            Kind::Memory(reading) => drop(self.memory.take(reading, event)),
            Kind::Stall => self.take_stall(event),
            Kind::Wait(waited) => self.waits.take(waited, event, &mut self.names),
            Kind::ThreadDump => {
                let taken = Stamp { wall: event.start(), ..Stamp::default() };
                let text = event.text("result").unwrap_or_default();
                self.dumps.read_recorded(&text, taken, event.place());
            }
            Kind::Setting => self.take_setting(event),
            Kind::ProfilerWindow => {
                if let Some((sampler, _)) = &mut self.profiler {
                    sampler.profile.waits.extend(event.length("duration"));
                }
            }
        }
    }

    fn take_setting(&mut self, event: &dyn Event) {
        let scope = match event.text("name").as_deref() {
            Some("engine") => ProfileScope::AllTheTime,
            Some("begin")
                if event.text("value").as_deref() == Some("SafepointSynchronize::begin") =>
            {
                ProfileScope::BeforeSafepoints
            }
            _ => return,
        };
        self.profiler.get_or_insert_with(|| (Sampler::default(), event.start())).0.profile.scope =
            scope;
    }

    fn take_profiled(&mut self, event: &dyn Event) {
        let Some((sampler, _)) = &mut self.profiler else { return };
        let thread = event.thread_name("sampledThread", &mut self.names);
        let stack = event.stack(WAIT_DEPTH, &mut self.names);
        let stack = self.names.stack(stack);
        let frames: Vec<&str> = stack.iter().map(|frame| &**frame).collect();
        sampler.add(&frames, thread.as_deref(), 1, event.place());
    }

    fn take_stall(&mut self, event: &dyn Event) {
        let Some(duration) = event.length("duration") else { return };
        let thread = event.thread_name("eventThread", &mut self.names);
        let stall = Stall::new(StallKind::Allocation, duration, thread, event.place());
        self.stalls.push((event.start(), Record::Stall(stall)));
    }

    /// Hands over all that was gathered, in order of time, and starts afresh.
    pub fn finish(&mut self, sink: &mut dyn Sink) {
        std::mem::take(self).deliver(sink);
    }

    fn deliver(mut self, sink: &mut dyn Sink) {
        let Self { jvm_start, utc_offset_secs, .. } = self;
        let (mut records, pid) = (self.stalls, self.jvm.pid);
        self.collections.finish(&mut self.jvm, &mut records, sink);
        self.stops.finish(&mut records);
        self.waits.finish(&mut records);
        if self.jvm != Jvm::default() {
            sink.jvm(EvidenceKind::Jfr).merge(self.jvm);
        }
        records.stable_sort_by_key(|&(start, _)| start);

        let stamp = |wall: Option<WallTime>| {
            let uptime = wall.zip(jvm_start).map(|(wall, jvm_start)| wall - jvm_start);
            Stamp { uptime, wall, utc_offset_secs }
        };
        let mut push = |(wall, record): Timed| sink.push(EvidenceKind::Jfr, stamp(wall), record);
        let mut records = records.into_iter().peekable();
        for sample in self.samples.finish(&mut self.names) {
            std::iter::from_fn(|| records.next_if(|next| next.0 <= sample.0)).for_each(&mut push);
            push(sample);
        }
        records.for_each(push);
        // A time without a zone would be taken for a local one.
        let exact = |wall| Stamp { utc_offset_secs: utc_offset_secs.or(Some(0)), ..stamp(wall) };
        self.dumps.deliver_recorded(&|taken| exact(taken.wall), sink);
        self.memory.finish(|taken| exact(Some(taken)), pid, sink);
        self.old_objects.deliver(&|written| exact(Some(written)), sink);
        if let Some((sampler, began)) = self.profiler {
            sampler.deliver(exact(began), sink);
        }
    }
}

/// A time of day alone cannot tell how many days ago the JVM started.
fn jvm_start(information: &dyn Event) -> Option<WallTime> {
    information.instant("jvmStartTime").filter(|start| !start.is_undated())
}
