//! What the GC log says of the heap and of metaspace at the time of a reading.

use pausetrail_model::{Bytes, Moment, Nanos, Pause};

use crate::excerpt::Excerpt;

/// The heap can grow between collections, so the log speaks only for so long after its end.
const REACH: Nanos = Nanos::from_secs(60);

/// The highest figures so far.
#[derive(Clone, Copy, Default)]
pub(super) struct Logged {
    pub heap_used: Option<Bytes>,
    pub heap_committed: Option<Bytes>,
    pub metaspace: Option<Bytes>,
}

/// Walks the pauses once, for readings that come in order.
pub(super) struct LogWalk<'a> {
    ahead: &'a [Pause],
    end: Option<Moment>,
    so_far: Logged,
}

impl<'a> LogWalk<'a> {
    pub fn new(excerpt: &Excerpt<'a>) -> Self {
        let run = excerpt.run;
        let ends = [run.pauses.last().map(|it| it.start), run.safepoints.last().map(|it| it.start)];
        Self {
            ahead: &run.pauses,
            end: ends.into_iter().max().flatten(),
            so_far: Logged::default(),
        }
    }

    /// Up to the first collection after `at`, which shows the heap as it was in between.
    pub fn at(&mut self, at: Moment) -> Option<Logged> {
        let passed = self.ahead.partition_point(|pause| pause.start <= at);
        self.ahead.split_off(..passed)?.iter().for_each(|pause| self.so_far.add(pause));
        let mut logged = self.so_far;
        if let Some(next) = self.ahead.first() {
            logged.add(next);
            // Before the first collection, the log cannot tell how much had been touched.
            logged.heap_used = self.so_far.heap_used;
        }
        (at <= self.end? + REACH).then_some(logged)
    }

    pub fn whole(excerpt: &Excerpt) -> Logged {
        let mut logged = Logged::default();
        excerpt.run.pauses.iter().for_each(|pause| logged.add(pause));
        logged
    }
}

impl Logged {
    fn add(&mut self, pause: &Pause) {
        if let Some(heap) = pause.heap {
            self.heap_used = self.heap_used.max(Some(heap.before()));
            self.heap_committed = self.heap_committed.max(heap.capacity());
        }
        self.metaspace = self.metaspace.max(pause.metaspace().map(|space| space.before()));
    }
}
