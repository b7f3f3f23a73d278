//! An exhausted heap as counters and an application's monitor show it, where no GC log was kept.

use std::collections::BTreeMap;

use super::heap_exhaustion::HeapExhaustion;
use crate::findings::lifetime::Lifetime;
use crate::findings::prelude::*;

pub(super) fn check(context: &Context) -> Option<Detection<HeapExhaustion>> {
    only_fulls_count(context).or_else(|| over_its_life(context)).or_else(|| monitored(context))
}

fn only_fulls_count(context: &Context) -> Option<Detection<HeapExhaustion>> {
    let counters = context.counters()?;
    let (fulls, lost) = counters.sum(Counted::includes_full_gcs)?;
    let (young, _) = counters.sum_of(Counted::YoungPauses)?;
    // G1 tries young pauses between its Full GCs, but then spends far longer in the Full ones.
    let paused = counters.paused_share().is_some_and(|share| share >= CRIPPLING_SHARE);
    let old = counters.space(Space::Old).filter(|old| old.last >= FULL_SPACE)?;
    let stays_full = old.lowest >= FULL_SPACE || paused;
    // Where eden is full in every row as well, one Full GC shows that nothing can be freed.
    let has_no_room = counters.space(Space::Eden).is_some_and(|eden| eden.lowest >= FULL_SPACE);
    let enough = if has_no_room { 1 } else { RECURRING };
    let facts =
        HeapExhaustion { old_fullness: Some(old.last), from_counters: true, ..Default::default() };
    let exhausted = fulls >= enough && stays_full && (young == 0 || paused);
    context.counted(Severity::Critical, facts, fulls, Some(lost)).filter(|_| exhausted)
}

fn over_its_life(context: &Context) -> Option<Detection<HeapExhaustion>> {
    let life = Lifetime::of(context).filter(|life| life.full.count >= RECURRING)?;
    let old = life.row.old.fullness.filter(|&old| old >= FULL_SPACE)?;
    let share = life.full.time.share_of(life.uptime?).filter(|&it| it >= OVERHEAD_SHARE)?;
    let facts = HeapExhaustion {
        old_fullness: Some(old),
        share_of_life: Some(share),
        ..Default::default()
    };
    Some(life.finding(context, Severity::Critical, facts, life.full))
}

/// Full GCs in a row, after each of which a monitor found the heap nearly full.
fn monitored(context: &Context) -> Option<Detection<HeapExhaustion>> {
    let readings = context.signals.iter().filter_map(|signal| match signal.kind {
        SignalKind::ReportedHeap { used, max } => Some((signal.place, (used, max?))),
        _ => None,
    });
    let readings: BTreeMap<_, _> = readings.collect();
    let left_full = |pause: &Pause| {
        let reading = readings.get(&pause.place);
        reading.is_some_and(|(used, max)| used.share_of(*max) >= Some(HIGH_OLD))
    };
    let fulls: Vec<&Pause> = context.full_gcs().collect();
    let in_a_row = fulls.split(|pause| !left_full(pause)).filter(|fulls| fulls.len() >= 2);
    let futile: Vec<&Pause> = in_a_row.flatten().copied().collect();
    let impact = Impact::of(context, futile.iter().copied())?;
    let &(used, max) = readings.get(&futile.last()?.place)?;
    let facts = HeapExhaustion { after: Some(used), ceiling: Some(max), ..Default::default() };
    // A reading may come long after its collection, unless they follow each other closely.
    let is_close = !context.is_timed() || impact.peak().share >= OVERHEAD_SHARE;
    is_close.then(|| impact.finding(Severity::Critical, facts))
}
