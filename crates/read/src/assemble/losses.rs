//! Works out what a finished run lacks, now that all of its pieces are together.

use std::collections::BTreeSet;

use pausetrail_model::{Loss, LossKind, Marks, Moment, PauseKind, Place, Run, Span, StableSort};

use super::piece::{Part, Piece, ROUNDING};

/// How many losses that name no JVM one run is given. More would say nothing new.
const MOST_SHARED: usize = 64;

/// Gives the losses that name no JVM, such as journald's, to the runs of their source. If it has
/// none, they go to the runs of its rotated set, and failing that to all.
pub(super) fn share(unowned: Vec<Piece>, runs: &mut [Piece]) {
    for piece in unowned {
        let closeness = |run: &Piece| {
            let theirs = &piece.identity;
            let same_set = run.identity.name == theirs.name && theirs.stream.is_empty();
            (run.run.sources.contains(&theirs.place.source), same_set)
        };
        let closest = runs.iter().map(closeness).max();
        for run in runs.iter_mut().filter(|run| Some(closeness(run)) == closest) {
            let room = MOST_SHARED.saturating_sub(run.losses.len());
            run.losses.extend(piece.losses.iter().take(room).cloned());
        }
    }
}

pub(super) fn find(log: &mut Piece) {
    settle_unended(&mut log.run);
    match log.identity.highest_id {
        Some(_) => find_skipped_ids(&mut log.run),
        None if log.run.clock.is_timed() => find_missing_files(&mut log.run, &log.parts),
        None => {}
    }
}

/// Without ids, a missing file shows in the numbers of the others, or else as a long silence.
fn find_missing_files(run: &mut Run, parts: &[Part]) {
    let mut parts = parts.iter();
    let Some(mut last) = parts.next() else { return };
    for next in parts {
        let is_missing = match last.number.zip(next.number) {
            _ if next.span.from <= last.span.to => false,
            // The JVM counts its files up and logrotate counts them down.
            Some((last, next)) if last.abs_diff(next) == 1 => false,
            // The JVM's numbers go round, so any file may come before the first.
            Some((before, after @ 1..)) if before != after => true,
            _ => last.is_long_before(next),
        };
        if is_missing {
            let gap = Span::new(last.span.to, next.span.from);
            run.gaps.push(gap);
            if last.place.source != next.place.source || last.number != next.number {
                let kind = LossKind::MissingFile { collections: None };
                run.losses.push(Loss { kind, span: Some(gap), place: next.place });
            }
        }
        if next.span.to >= last.span.to {
            last = next;
        }
    }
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
