//! Stack samples. A recording can hold millions, so like ones are merged as they arrive.

use pausetrail_model::{Bytes, Moment, Nanos, Place, SampleKind, StackSample, WallTime};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Timed;
use super::event::{Event, Sampled};
use super::names::{NameId, Names, StackId};
use super::stops::Stops;
use crate::record::Record;

/// How many samples of one kind are kept before they are merged or thinned.
const BUDGET: usize = 40_000;
/// Allocations of one stack are merged over 2^n nanoseconds: at first about 17 ms.
const FINEST_BUCKET: u32 = 24;
/// A thread's first sample weighs all that it allocated before the recording began.
const MOST_FIRST_WEIGHT: Bytes = Bytes::from_mib(1);
const SLOW_WAIT: Nanos = Nanos::from_millis(10);
const BEFORE_WAIT: Nanos = Nanos::from_secs(1);

#[derive(Clone, Copy)]
struct Sample {
    at: Option<WallTime>,
    /// The class allocated, or else the thread.
    subject: Option<NameId>,
    stack: Option<StackId>,
    count: u32,
    weight: Bytes,
    place: Place,
}

#[derive(Default)]
pub(super) struct Samples {
    calls: Vec<Sample>,
    executions: Vec<Sample>,
    /// How many of `executions` have survived thinning.
    kept: usize,
    throttled: Allocations,
    /// The TLAB events see the same allocations as the throttled ones, and all of them.
    tlab: Allocations,
    threads_seen: FxHashSet<Option<NameId>>,
}

impl Samples {
    pub fn take(&mut self, sampled: Sampled, event: &dyn Event, names: &mut Names) {
        let subject = match sampled {
            Sampled::SystemGc => event.thread("eventThread", names),
            Sampled::Execution => event.thread("sampledThread", names),
            _ => event.class("objectClass", names),
        };
        let (at, stack, place) = (event.start(), event.stack(names), event.place());
        let sample = Sample { at, subject, stack, count: 1, weight: Bytes::ZERO, place };
        let weighed = |field| Sample { weight: event.size(&[field]).unwrap_or_default(), ..sample };
        match sampled {
            Sampled::SystemGc => self.calls.push(sample),
            Sampled::Execution => self.executions.push(sample),
            Sampled::NewTlab => self.tlab.add(weighed("tlabSize")),
            Sampled::OutsideTlab => self.tlab.add(weighed("allocationSize")),
            Sampled::Allocation => {
                let mut sample = weighed("weight");
                if self.threads_seen.insert(event.thread("eventThread", names)) {
                    sample.weight = sample.weight.min(MOST_FIRST_WEIGHT);
                }
                self.throttled.add(sample);
            }
        }
    }

    /// Past the budget, keeps only the execution samples that lead up to a slow safepoint.
    pub fn thin(&mut self, stops: &Stops) {
        if self.executions.len() - self.kept <= BUDGET {
            return;
        }
        let waits = stops.slow_waits(SLOW_WAIT);
        self.executions.retain(|sample| {
            let Some(at) = sample.at else { return false };
            let next = waits.partition_point(|&(_, end)| end < at);
            waits.get(next).is_some_and(|&(start, _)| start - BEFORE_WAIT <= at)
        });
        self.kept = self.executions.len();
    }

    /// In order of time.
    pub fn finish(self, names: &mut Names) -> impl Iterator<Item = Timed> {
        let allocations = if self.tlab.merged.is_empty() { self.throttled } else { self.tlab };
        let mut all: Vec<(Sampled, Sample)> = (self.calls.into_iter())
            .map(|sample| (Sampled::SystemGc, sample))
            .chain(self.executions.into_iter().map(|sample| (Sampled::Execution, sample)))
            .chain(allocations.merged.into_values().map(|sample| (Sampled::Allocation, sample)))
            .collect();
        all.sort_unstable_by_key(|(_, sample)| {
            (sample.at, sample.place, sample.subject, sample.stack)
        });
        all.into_iter().map(|(sampled, Sample { at, subject, stack, count, weight, place })| {
            let subject = subject.map(|id| names.name(id));
            let kind = match sampled {
                Sampled::SystemGc => SampleKind::SystemGc { thread: subject },
                Sampled::Execution => SampleKind::Execution { thread: subject },
                _ => SampleKind::Allocation { class: subject.unwrap_or_default(), weight },
            };
            let stack = names.stack(stack);
            (at, Record::Sample(StackSample { at: Moment::default(), kind, stack, count, place }))
        })
    }
}

/// Allocations by time, class and stack. The buckets of time widen as the recording grows.
#[derive(Default)]
struct Allocations {
    merged: FxHashMap<(i64, Option<NameId>, Option<StackId>), Sample>,
    widenings: u32,
    /// How many were left after the last widening.
    left: usize,
}

impl Allocations {
    fn add(&mut self, sample: Sample) {
        self.merge(sample);
        if self.merged.len() > BUDGET.max(self.left + self.left / 4) {
            self.widenings += 1;
            for sample in std::mem::take(&mut self.merged).into_values() {
                self.merge(sample);
            }
            self.left = self.merged.len();
        }
    }

    fn merge(&mut self, sample: Sample) {
        let shift = (FINEST_BUCKET + 2 * self.widenings).min(i64::BITS - 1);
        let key = (sample.at.map_or(0, |at| at.0 >> shift), sample.subject, sample.stack);
        let merged =
            self.merged.entry(key).or_insert(Sample { count: 0, weight: Bytes::ZERO, ..sample });
        merged.at = merged.at.min(sample.at);
        merged.count = merged.count.saturating_add(sample.count);
        merged.weight += sample.weight;
    }
}
