//! The waits of threads: for locks and pools, and those that show what an owner was doing.

use pausetrail_model::{Activity, Moment, Nanos, RecordedWait, SampleKind, StackSample, frame};
use rustc_hash::FxHashMap;

use super::Timed;
use super::event::{Event, Waited};
use super::names::{NameId, Names, StackId, WAIT_DEPTH};
use crate::format::threads::thread_name;
use crate::record::Record;

/// How many waits of each sort are kept. Past that, the shortest go.
const BUDGET: usize = 100_000;

#[derive(Default)]
pub(super) struct Waits {
    /// For a lock or a pool.
    queued: Longest,
    /// On a socket, a file or the clock.
    outside: Longest,
    activities: FxHashMap<(Option<StackId>, Option<NameId>), Activity>,
}

#[derive(Default)]
struct Longest {
    kept: Vec<(Nanos, Timed)>,
    least: Nanos,
}

impl Waits {
    pub fn take(&mut self, waited: Waited, event: &dyn Event, names: &mut Names) {
        let Some(duration) = event.length("duration") else { return };
        let class =
            event.class("monitorClass", names).or_else(|| event.class("parkedClass", names));
        let stack_id = event.stack(WAIT_DEPTH, names);
        let stack = names.stack(stack_id);
        let by_stack = *self.activities.entry((stack_id, class)).or_insert_with(|| {
            Activity::of_wait(&stack, &class.map(|id| names.name(id)).unwrap_or_default())
        });
        let activity = match waited {
            // Most are of threads that wait for work.
            _ if by_stack == Activity::Idle => return,
            Waited::Monitor => Activity::Monitor,
            Waited::Parked if by_stack.waits_for_lock() || by_stack.waits_for_resource() => {
                by_stack
            }
            Waited::Parked => return,
            Waited::Outside(activity) => activity,
        };
        // The recorder's own threads are of no interest.
        if frame::innermost(&stack, frame::Origin::Library).is_none() && class.is_none() {
            return;
        }
        let mut thread = |field| {
            let name = event.thread_name(field, names)?;
            Some(names.shared(thread_name(&name)))
        };
        let (thread, owner) = (thread("eventThread"), thread("previousOwner"));
        let class = class.map(|id| names.name(id));
        let wait = RecordedWait { thread, activity, duration, class, owner };
        let kind = SampleKind::Wait(Box::new(wait));
        let sample =
            StackSample { at: Moment::default(), kind, stack, count: 1, place: event.place() };
        let list =
            if matches!(waited, Waited::Outside(_)) { &mut self.outside } else { &mut self.queued };
        list.add(duration, (event.start(), Record::Sample(sample)));
    }

    pub fn finish(self, records: &mut Vec<Timed>) {
        if !self.queued.kept.is_empty() {
            records.extend(self.queued.kept.into_iter().chain(self.outside.kept).map(|(_, it)| it));
        }
    }
}

impl Longest {
    fn add(&mut self, duration: Nanos, wait: Timed) {
        if duration >= self.least {
            self.kept.push((duration, wait));
        }
        while self.kept.len() > BUDGET {
            let least = self.least.scaled(1.5).max(Nanos::from_millis(1));
            self.kept.retain(|&(duration, _)| duration > least);
            self.least = least;
        }
    }
}
