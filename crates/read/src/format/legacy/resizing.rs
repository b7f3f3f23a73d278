//! Tells Parallel from Serial and CMS in a `-verbose:gc` log, whose lines are alike for all three.

use pausetrail_model::{Bytes, Pause};

/// Parallel sizes its spaces in steps of this. The others take steps an eighth as large.
const PARALLEL_STEP: Bytes = Bytes::from_kib(512);

#[derive(Default)]
pub(super) struct Resizing {
    /// The capacity after the last pause, if that was a young one.
    capacity: Option<Bytes>,
    has_left_steps: bool,
}

impl Resizing {
    /// Only Parallel resizes its survivor spaces, and so the heap, from one young collection to
    /// the next.
    pub fn shows_parallel(&mut self, pause: &Pause) -> bool {
        let capacity = pause.heap.and_then(|heap| heap.capacity());
        self.has_left_steps |= capacity.is_some_and(|capacity| capacity.0 % PARALLEL_STEP.0 != 0);
        let capacity = capacity.filter(|_| !pause.is_full());
        let earlier = std::mem::replace(&mut self.capacity, capacity);
        !self.has_left_steps && earlier.zip(capacity).is_some_and(|(earlier, now)| earlier != now)
    }
}
