//! Works out what a finished run lacks, now that all of its pieces are together.

use std::collections::BTreeSet;

use pausetrail_model::{
    Loss, LossKind, Marks, Moment, PauseKind, Place, Run, Source, Span, StableSort,
};

use super::chain;
use super::piece::{Piece, ROUNDING};

/// How many losses that name no JVM one run is given. More would say nothing new.
const MOST_SHARED: usize = 64;

/// Gives the losses that name no JVM, such as journald's, to the runs of their source. If it has
/// none, they go to the runs of its rotated set, and failing that to all.
pub(super) fn share(unowned: Vec<Piece>, runs: &mut [Piece], sources: &[Source]) {
    for piece in unowned {
        let closeness = |run: &Piece| {
            let same_set = chain::family(run, sources) == chain::family(&piece, sources);
            (run.run.sources.contains(&piece.place.source), same_set && piece.origin.is_empty())
        };
        let closest = runs.iter().map(closeness).max();
        for run in runs.iter_mut().filter(|run| Some(closeness(run)) == closest) {
            let room = MOST_SHARED.saturating_sub(run.losses.len());
            run.losses.extend(piece.losses.iter().take(room).cloned());
        }
    }
}

pub(super) fn settle(run: &mut Run, is_log: bool) {
    settle_unended(run);
    if is_log {
        find_skipped_ids(run);
    }
    run.gaps.stable_sort_by_key(|gap| gap.from);
    run.losses.stable_sort_by_key(|loss| loss.place);
}

fn unended(loss: &Loss) -> Option<(PauseKind, Option<u32>)> {
    match loss.kind {
        LossKind::UnendedPause { kind, gc_id } | LossKind::EndsInPause { kind, gc_id, .. } => {
            Some((kind, gc_id))
        }
        _ => None,
    }
}

/// A pause that one file ends in may be whole in the next, and only the last file ends the log.
fn settle_unended(run: &mut Run) {
    if !run.losses.iter().any(|loss| unended(loss).is_some()) {
        return;
    }
    // The pauses of one cycle share an id.
    let step = |kind: PauseKind| kind.is_part_of_cycle().then_some(kind);
    let pauses = &run.pauses;
    let ended: BTreeSet<_> =
        pauses.iter().filter_map(|it| Some((it.gc_id?, step(it.kind)))).collect();
    run.losses.retain_mut(|loss| {
        let Some((kind, gc_id)) = unended(loss) else { return true };
        let start = loss.span.map(|span| span.from);
        let next = start
            .and_then(|start| pauses.get(pauses.partition_point(|it| it.start < start - ROUNDING)));
        let (has_ended, goes_on) = match gc_id {
            Some(id) => {
                (ended.contains(&(id, step(kind))), ended.last().is_some_and(|it| it.0 > id))
            }
            None => {
                (next.zip(start).is_some_and(|(it, start)| it.start <= start + ROUNDING), false)
            }
        };
        if next.is_some() || (goes_on && start.is_none()) {
            loss.kind = LossKind::UnendedPause { kind, gc_id };
        }
        !has_ended
    });
}

/// Every collection takes the next id, so a missing id is a collection that the input lacks.
fn find_skipped_ids(run: &mut Run) {
    let mut ids: Vec<u32> = collections(run).map(|it| it.id).collect();
    ids.stable_sort();
    if ids.windows(2).all(|pair| pair[1] - pair[0] <= 1) {
        return;
    }
    let mut seen: Vec<Collection> = collections(run).collect();
    seen.stable_sort_by_key(|it| (it.id, it.start));
    let reported: BTreeSet<u32> = run.losses.iter().filter_map(|loss| unended(loss)?.1).collect();
    for (last, next) in seen.iter().zip(&seen[1..]).filter(|(last, next)| next.id - last.id > 1) {
        let (first, count) = (last.id + 1, next.id - last.id - 1);
        // A cycle that G1 undoes or aborts has no pause, so `grep Pause` leaves nothing of it.
        if count == 1 && last.starts_marking {
            continue;
        }
        let gap = (last.end < next.start).then(|| Span::new(last.end, next.start));
        run.gaps.extend(gap);
        if reported.range(first..next.id).count() < count as usize {
            let kind = match last.place.source == next.place.source {
                true => LossKind::SkippedIds { first, count },
                false => LossKind::MissingFile { collections: Some(count) },
            };
            let span = gap.filter(|_| run.clock.is_timed());
            run.losses.push(Loss { kind, span, place: next.place });
        }
    }
}

struct Collection {
    id: u32,
    start: Moment,
    end: Moment,
    starts_marking: bool,
    place: Place,
}

fn collections(run: &Run) -> impl Iterator<Item = Collection> {
    let of_pauses = run.pauses.iter().flat_map(|pause| {
        let end = if run.clock.is_timed() { pause.end() } else { pause.start };
        let starts_marking = pause.marks.contains(Marks::STARTS_MARKING);
        (0..=u32::from(pause.marks.contains(Marks::HOLDS_YOUNG))).filter_map(move |inner| {
            let id = pause.gc_id?.checked_add(inner)?;
            Some(Collection { id, start: pause.start, end, starts_marking, place: pause.place })
        })
    });
    of_pauses.chain(run.cycles.iter().filter_map(|cycle| {
        let (start, place) = (cycle.start, cycle.place);
        Some(Collection { id: cycle.gc_id?, start, end: start, starts_marking: false, place })
    }))
}
