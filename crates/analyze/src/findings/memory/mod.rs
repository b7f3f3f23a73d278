//! Findings about the heap, its generations and the spaces beside it.

pub(super) mod aborted_marking;
pub(super) mod allocation_pacing;
pub(super) mod allocation_stall;
pub(super) mod code_cache_pressure;
pub(super) mod concurrent_mode_failure;
pub(super) mod constant_marking;
pub(super) mod degenerated_gc;
pub(super) mod evacuation_failure;
mod exhaustion_second_hand;
pub(super) mod full_gc_fallback;
pub(super) mod gc_locker;
mod growth;
pub(super) mod heap_exhaustion;
pub(super) mod heap_resizing;
pub(super) mod humongous_pressure;
pub(super) mod large_allocations;
pub(super) mod leak_not_gone;
pub(super) mod live_set_growth;
pub(super) mod live_set_levelled;
pub(super) mod metaspace_pressure;
pub(super) mod old_generation_fragmented;
pub(super) mod old_generation_high;
pub(super) mod premature_promotion;
pub(super) mod promotion_failure;
pub(super) mod promotion_guarantee;
pub(super) mod tight_heap;
pub(super) mod tlab_waste;

/// The takeaway when the live data leaves the heap too little room.
const TUNING_WILL_NOT_HELP: &str =
    "That calls for less retained data or more heap, not for tuning.";
