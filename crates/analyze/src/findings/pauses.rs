//! Which trouble a pause belongs to. Findings share these, so that no pause is blamed twice.

use pausetrail_model::{Bytes, Cause, Marks, Nanos, Pause, PauseKind};
use pausetrail_report::CauseClass;

use crate::thresholds::*;
use crate::vocabulary::{cause_class, is_metaspace};

pub(super) fn is_collection(pause: &Pause) -> bool {
    !pause.kind.is_part_of_cycle()
}

pub(super) fn is_explicit(cause: &Cause) -> bool {
    cause_class(cause) == CauseClass::ExternalRequest
}

pub(super) fn is_diagnostic(cause: &Cause) -> bool {
    cause_class(cause) == CauseClass::DiagnosticTool
}

pub(super) fn is_requested(pause: &Pause) -> bool {
    pause.cause.as_ref().is_some_and(|cause| is_explicit(cause) || is_diagnostic(cause))
}

/// Before JDK 8 a Full GC names no cause, but shows a permanent generation with no room left.
pub(super) fn is_for_metadata(pause: &Pause) -> bool {
    let no_room = || {
        let space = pause.metaspace()?;
        let old_has_room = pause.old()?.fullness_after()? < FULL_HEAP;
        Some(old_has_room && space.before().share_of(space.capacity()?)? >= FULL_SPACE)
    };
    match &pause.cause {
        Some(cause) => is_metaspace(cause),
        None => pause.is_full() && no_room() == Some(true),
    }
}

/// A Full GC that nobody asked for and that the heap, as far as the log says, made necessary.
pub(super) fn is_forced_full(pause: &Pause) -> bool {
    let housekeeping = matches!(
        pause.cause,
        Some(Cause::G1Periodic | Cause::CodeCacheThreshold | Cause::CodeCacheAggressive)
    );
    pause.is_full() && !is_requested(pause) && !is_for_metadata(pause) && !housekeeping
}

pub(super) fn failed_evacuation(pause: &Pause) -> bool {
    pause.marks.contains(Marks::EVACUATION_FAILURE)
}

pub(super) fn failed_promotion(pause: &Pause) -> bool {
    pause.marks.contains(Marks::PROMOTION_FAILURE)
}

pub(super) fn is_degenerated(pause: &Pause) -> bool {
    pause.kind == PauseKind::Degenerated
}

/// The time for which the JVM was kept off the CPU, if that was most of the pause.
pub(super) fn time_off_cpu(pause: &Pause) -> Option<Nanos> {
    let cpu = pause.cpu()?;
    let (used, elapsed) = (cpu.user + cpu.sys, pause.duration.min(cpu.real + CPU_RESOLUTION));
    (used <= (elapsed - CPU_RESOLUTION).scaled(STARVED_CPU.0)).then_some(elapsed - used)
}

/// The part of the pause that went to the kernel, if that outweighs the collector's own work.
pub(super) fn time_in_kernel(pause: &Pause) -> Option<Nanos> {
    let cpu = pause.cpu().filter(|cpu| cpu.sys > cpu.user && cpu.sys >= KERNEL_TIME)?;
    let share = cpu.sys.share_of(cpu.sys + cpu.user)?;
    time_off_cpu(pause).is_none().then(|| pause.duration.scaled(share.0))
}

pub(super) fn heap_after(pause: &Pause) -> Option<Bytes> {
    pause.heap.map(|heap| heap.after())
}

/// The value with the most weight, and its weight.
pub(super) fn heaviest<K: Ord>(weights: impl Iterator<Item = (K, i64)>) -> Option<(K, i64)> {
    let mut sums = std::collections::BTreeMap::new();
    for (key, weight) in weights {
        let sum: &mut i64 = sums.entry(key).or_default();
        *sum = sum.saturating_add(weight);
    }
    sums.into_iter().max_by_key(|&(_, sum)| sum)
}

/// `None` where the log shows neither ages nor the survivor space.
pub(super) fn survivors_overflowed(pause: &Pause) -> Option<bool> {
    let by_age = pause
        .tenuring()
        .map(|table| table.threshold < table.max_threshold && table.threshold <= LOW_TENURING_AGE);
    let fullness = pause.detail.as_ref()?.survivor.and_then(|space| space.fullness_after());
    by_age.max(fullness.map(|fullness| fullness >= FULL_SURVIVOR))
}

/// What the old generation had free when the pause began.
pub(super) fn free_old(pause: &Pause) -> Option<Bytes> {
    let old = pause.old()?;
    Some(old.capacity()? - old.before())
}
