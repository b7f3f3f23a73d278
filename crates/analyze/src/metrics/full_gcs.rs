//! Reasons for a Full GC that its line does not give, but the collections around it do.

use pausetrail_model::{Bytes, Cause, Collector, Nanos, Pause, PauseKind};

use super::promoted;
use crate::excerpt::Excerpt;
use crate::thresholds::*;

/// The pauses of the whole run that came before this one, nearest first.
fn earlier<'a>(
    excerpt: &Excerpt<'a>,
    pause: &Pause,
) -> impl Iterator<Item = &'a Pause> + Clone + use<'a> {
    let pauses = &excerpt.run.pauses;
    let from = pauses.partition_point(|it| it.start < pause.start);
    let own = pauses[from..].iter().take_while(|it| it.start == pause.start);
    let own = own.take_while(|it| it.place != pause.place).count();
    pauses[..from + own].iter().rev()
}

/// A Full GC with which Serial or Parallel answered a full old generation, as they are meant to.
fn is_ordinary_full(excerpt: &Excerpt, pause: &Pause) -> bool {
    pause.is_full()
        && matches!(excerpt.collector(), Some(Collector::Serial | Collector::Parallel))
        && matches!(pause.cause, Some(Cause::Ergonomics | Cause::AllocationFailure))
}

/// What was allocated straight into the old generation since the Full GC before this one, if
/// that, and not promotion, is what filled it.
pub(crate) fn allocated_in_old(excerpt: &Excerpt, full: &Pause) -> Option<Bytes> {
    let heap = full.heap.filter(|_| is_ordinary_full(excerpt, full))?;
    let (mut direct, mut moved, mut next) = (Bytes::ZERO, Bytes::ZERO, full);
    let mut before = earlier(excerpt, full).peekable();
    if full.old().is_none() {
        // With room in the old generation, only an object too large for eden skips a young GC.
        let left = before.peek().filter(|it| it.is_full())?.heap?;
        let had_room = left.fullness_after()? < HALF_FULL;
        return Some(heap.before() - left.after())
            .filter(|_| had_room && heap.freed() > left.after());
    }
    for pause in before {
        direct += next.old()?.before() - pause.old()?.after();
        if pause.kind != PauseKind::Young {
            break;
        }
        (moved, next) = (moved + promoted(pause)?, pause);
    }
    if next.gc_id == Some(0) {
        direct += next.old()?.before();
    }
    let is_most = direct.share_of(direct + moved)? >= DOMINANT_CAUSE;
    (is_most && direct >= heap.before().scaled(LEAK_RISE.0)).then_some(direct)
}

/// Whether this Full GC came only because the heap was still far from its size: Serial and
/// Parallel collect the old generation before they enlarge it.
pub(crate) fn enlarged_heap(excerpt: &Excerpt, full: &Pause, final_size: Bytes) -> bool {
    let capacity = |pause: &Pause| pause.heap?.capacity();
    let before = || earlier(excerpt, full).next().and_then(capacity);
    is_ordinary_full(excerpt, full)
        && before().zip(capacity(full)).is_some_and(|(before, after)| {
            after >= before.scaled(HEAP_ENLARGED) && before < final_size.scaled(TIGHT_HEAP.0)
        })
}

/// The interval of the timer that asked for this Full GC, where the log prints no causes.
///
/// A full heap keeps no time. A timer is set to whole minutes, and keeps them to the second.
pub(crate) fn timer_interval(excerpt: &Excerpt, full: &Pause) -> Option<Nanos> {
    if !full.is_full() || full.cause.is_some() || !full.marks.is_empty() || !excerpt.is_timed() {
        return None;
    }
    let minutes = |earlier: &Pause, later: &Pause| {
        let (interval, waited) = (later.start - earlier.start, later.start - earlier.end());
        let whole = |time: Nanos| {
            let whole = Nanos::from_secs((time.secs() / 60.0).round() as i64 * 60);
            Some(whole).filter(|&it| it > Nanos::ZERO && (time - it).abs() <= TIMER_PRECISION)
        };
        whole(waited).or_else(|| whole(interval))
    };
    let mut before = earlier(excerpt, full).filter(|pause| pause.is_full());
    let last = before.next()?;
    let interval = minutes(last, full)?;
    // One interval in thirty is whole minutes by chance, so any but RMI's hour must repeat.
    let after =
        &excerpt.run.pauses[excerpt.run.pauses.partition_point(|it| it.start <= full.start)..];
    let mut series: Vec<_> = before.take(2).collect();
    series.reverse();
    series.extend([last, full].into_iter().chain(after.iter().filter(|it| it.is_full()).take(2)));
    let kept: Vec<_> =
        series.windows(2).map(|it| minutes(it[0], it[1]) == Some(interval)).collect();
    (interval == RMI_INTERVAL || kept.windows(3).any(|it| it == [true; 3])).then_some(interval)
}
