//! Stack samples. A recording can hold millions, so like ones are merged as they arrive.

use pausetrail_model::{
    Bytes, Moment, Nanos, Place, SampleKind, StableSort, StackSample, WallTime,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Timed;
use super::event::{Event, Sampled};
use super::names::{NameId, Names, STACK_DEPTH, StackId};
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

impl Sample {
    fn of(event: &dyn Event, subject: Option<NameId>, names: &mut Names) -> Self {
        let (at, stack, place) = (event.start(), event.stack(STACK_DEPTH, names), event.place());
        Self { at, subject, stack, count: 1, weight: Bytes::ZERO, place }
    }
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
        let size = |field| event.size(&[field]).unwrap_or_default();
        let mut by_thread = |field| Sample::of(event, event.thread(field, names), names);
        match sampled {
            Sampled::SystemGc => self.calls.push(by_thread("eventThread")),
            Sampled::Execution => self.executions.push(by_thread("sampledThread")),
            Sampled::NewTlab => self.tlab.add(size("tlabSize"), event, names),
            Sampled::OutsideTlab => self.tlab.add(size("allocationSize"), event, names),
            Sampled::Allocation => {
                let is_first = self.threads_seen.insert(event.thread("eventThread", names));
                let most = if is_first { MOST_FIRST_WEIGHT } else { Bytes(u64::MAX) };
                self.throttled.add(size("weight").min(most), event, names);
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
        all.stable_sort_by_key(|(_, sample)| {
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
    seen: u64,
    seen_weight: Bytes,
}

impl Allocations {
    fn add(&mut self, weight: Bytes, event: &dyn Event, names: &mut Names) {
        let Some((count, weight)) = self.draw(weight) else { return };
        let sample = Sample::of(event, event.class("objectClass", names), names);
        self.merge(Sample { count, weight, ..sample });
        if self.merged.len() > BUDGET.max(self.left + self.left / 4) {
            self.widenings += 1;
            for sample in std::mem::take(&mut self.merged).into_values() {
                self.merge(sample);
            }
            self.left = self.merged.len();
        }
    }

    /// Past the budget, a light sample is kept with a chance in proportion to its weight, and then
    /// stands for those that were not. Sums stay fair, and no heavy sample is lost.
    fn draw(&mut self, weight: Bytes) -> Option<(u32, Bytes)> {
        /// Steps of the golden ratio spread evenly, and fall in with no pattern of the program.
        const STEP: u64 = 0x9e37_79b9_7f4a_7c15;
        self.seen += 1;
        self.seen_weight += weight;
        let heavy = Bytes(self.seen_weight.0 / BUDGET as u64);
        if self.seen <= BUDGET as u64 || weight >= heavy {
            return Some((1, weight));
        }
        let bar = (u128::from(self.seen.wrapping_mul(STEP)) * u128::from(heavy.0)) >> u64::BITS;
        (u128::from(weight.0) > bar)
            .then(|| ((heavy.0 as f64 / weight.0 as f64).round() as u32, heavy))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drawing_keeps_few_samples_and_the_share_of_each_site() {
        let (mut allocations, mut kept, mut sums) = (Allocations::default(), 0, [0.0; 2]);
        for index in 0..1_000_000 {
            let site = usize::from(index % 4 == 0);
            if let Some((_, weight)) = allocations.draw(Bytes([100, 900][site])) {
                (kept, sums[site]) = (kept + 1, sums[site] + weight.0 as f64);
            }
        }
        assert!(kept < 200_000, "{kept}");
        assert!(
            (sums[0] / 75e6 - 1.0).abs() < 0.01 && (sums[1] / 225e6 - 1.0).abs() < 0.01,
            "{sums:?}"
        );
        assert_eq!(allocations.draw(Bytes::from_mib(1)), Some((1, Bytes::from_mib(1))));
    }
}
