//! The periodic events about memory outside the heap, and about the container's CPU quota.

use std::collections::BTreeMap;

use pausetrail_model::{
    Bytes, CpuThrottling, Gauge, Jvm, MemoryReading, Nanos, Place, SnapshotContent, Tracked,
    TrackedMemory, WallTime,
};

use super::event::{Event, MemoryEvent};
use crate::record::{Sink, Stamp};

/// Most come every second. This many of each, spread evenly, show a trend as well as all would.
const MOST_KEPT: usize = 512;
const MOST_CATEGORIES: usize = 100;
/// The categories of one summary are written within this of each other.
const ONE_SUMMARY: Nanos = Nanos::from_millis(100);

#[derive(Default)]
pub(super) struct MemoryEvents {
    gauges: BTreeMap<Gauge, Thinned<u64>>,
    throttling: Thinned<CpuThrottling>,
    summaries: Thinned<TrackedMemory>,
    /// The summary whose categories are still coming.
    summary: Option<(WallTime, Place, TrackedMemory)>,
}

impl MemoryEvents {
    pub fn take(&mut self, kind: MemoryEvent, event: &dyn Event) -> Option<()> {
        let (at, place) = (event.start()?, event.place());
        match kind {
            MemoryEvent::Gauge(gauge, field) => {
                let value = event.number(&[field])?;
                self.gauges.entry(gauge).or_default().push(at, place, value);
            }
            MemoryEvent::Tracked => self.take_category(at, event)?,
            MemoryEvent::Throttling => {
                let throttling = CpuThrottling {
                    periods: event.number(&["cpuElapsedSlices"]).filter(|&periods| periods > 0)?,
                    throttled: event.number(&["cpuThrottledSlices"])?,
                    quota_millis: None,
                };
                self.throttling.push(at, place, throttling);
            }
        }
        Some(())
    }

    fn take_category(&mut self, at: WallTime, event: &dyn Event) -> Option<()> {
        let (name, now) = (event.text("type")?, event.size(&["committed"])?);
        if self.summary.as_ref().is_some_and(|(began, ..)| (at - *began).abs() > ONE_SUMMARY) {
            self.end_summary();
        }
        let fresh = || (at, event.place(), TrackedMemory::default());
        let categories = &mut self.summary.get_or_insert_with(fresh).2.categories;
        if categories.len() < MOST_CATEGORIES && categories.iter().all(|it| *it.0 != *name) {
            categories.push((name.into(), Tracked { now, at_baseline: now }));
        }
        Some(())
    }

    /// A summary that a cut or `head` left without its heap or its code is dropped.
    fn end_summary(&mut self) {
        let Some((at, place, mut summary)) = self.summary.take() else { return };
        let has = |wanted: &str| summary.categories.iter().any(|(name, _)| **name == *wanted);
        if ["Java Heap", "Code", "Metaspace"].into_iter().all(has) {
            let now: Bytes = summary.categories.iter().map(|(_, sizes)| sizes.now).sum();
            summary.total = Some(Tracked { now, at_baseline: now });
            self.summaries.push(at, place, summary);
        }
    }

    pub fn finish(
        mut self,
        stamp: impl Fn(WallTime) -> Stamp,
        pid: Option<u32>,
        sink: &mut dyn Sink,
    ) {
        self.end_summary();
        // The count of threads only serves to explain memory.
        if self.gauges.keys().all(|&gauge| gauge == Gauge::Threads) {
            self.gauges.clear();
        }
        let mut send = |(at, place): Taken, content: SnapshotContent| {
            sink.snapshot(stamp(at), place, Jvm { pid, ..Jvm::default() }, content);
        };
        for (gauge, values) in self.gauges {
            for (taken, value) in values.finish() {
                send(taken, MemoryReading::from_iter([(gauge, value)]).into());
            }
        }
        self.summaries.finish().for_each(|(taken, summary)| send(taken, summary.into()));
        self.throttling.finish().for_each(|(taken, counters)| send(taken, counters.into()));
    }
}

/// When a reading was taken, and where it stands.
type Taken = (WallTime, Place);

/// Every nth reading of a series, and its last.
#[derive(Default)]
struct Thinned<T> {
    kept: Vec<(Taken, T)>,
    last: Option<(Taken, T)>,
    seen: u64,
    halvings: u32,
}

impl<T> Thinned<T> {
    fn push(&mut self, at: WallTime, place: Place, value: T) {
        self.last = Some(((at, place), value));
        if self.seen.trailing_zeros() >= self.halvings {
            self.kept.extend(self.last.take());
        }
        self.seen += 1;
        if self.kept.len() > MOST_KEPT {
            let mut is_kept = false;
            self.kept.retain(|_| {
                is_kept = !is_kept;
                is_kept
            });
            self.halvings += 1;
        }
    }

    fn finish(self) -> impl Iterator<Item = (Taken, T)> {
        self.kept.into_iter().chain(self.last)
    }
}
