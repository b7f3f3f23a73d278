//! How full the heap is, given that its maximum is often not logged.

use pausetrail_model::{Bytes, Occupancy, Share};

use super::LivePoint;
use crate::excerpt::Excerpt;
use crate::thresholds::{FULL_HEAP, GROWN_HEAP};

/// A collection that frees less of the heap than this buys almost no time.
const NEXT_TO_NOTHING: Share = Share(0.1);
const FULL_OLD_GENERATION: Share = Share(0.95);

pub(crate) fn freed_next_to_nothing(heap: Occupancy) -> bool {
    let whole = heap.capacity().unwrap_or(heap.before());
    heap.freed().share_of(whole).is_some_and(|freed| freed < NEXT_TO_NOTHING)
}

pub(super) fn peak_capacity(excerpt: &Excerpt) -> Option<Bytes> {
    let heaps = excerpt.pauses.iter().map(|pause| pause.heap);
    let heaps = heaps.chain(excerpt.cycles.iter().map(|cycle| cycle.heap));
    heaps.filter_map(|heap| heap?.capacity()).max()
}

/// The largest that the heap is known to get.
#[derive(Clone, Copy)]
pub(crate) struct HeapLimit(pub Option<Bytes>);

impl HeapLimit {
    pub fn of(excerpt: &Excerpt) -> Self {
        Self(excerpt.run.jvm.max_heap.or_else(|| peak_capacity(excerpt)))
    }

    /// The most that the heap can hold, given its committed `capacity` at some moment.
    pub fn ceiling(self, capacity: Option<Bytes>) -> Option<Bytes> {
        let grown = |capacity: &Bytes| self.0.is_none_or(|it| *capacity >= it.scaled(GROWN_HEAP.0));
        capacity.filter(grown).or(self.0)
    }

    pub fn fullness(self, point: &LivePoint) -> Option<Share> {
        point.size.share_of(self.ceiling(point.capacity)?)
    }

    pub fn is_full_after(self, heap: Occupancy) -> Option<bool> {
        Some(heap.after().share_of(self.ceiling(heap.capacity())?)? >= FULL_HEAP)
    }

    /// Whether a collection gained nothing on a full heap, or left a full old generation.
    pub fn stays_full(self, heap: Option<Occupancy>, old: Option<Occupancy>) -> bool {
        let Some(heap) = heap else { return false };
        let cannot_grow = self.ceiling(heap.capacity()) == heap.capacity();
        let old = old.and_then(Occupancy::fullness_after);
        (cannot_grow && old >= Some(FULL_OLD_GENERATION))
            || (freed_next_to_nothing(heap) && self.is_full_after(heap) != Some(false))
    }
}
