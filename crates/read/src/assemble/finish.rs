//! Turns a piece that nothing more will join into a run: in order, without repeats, with its gaps.

use std::collections::BTreeSet;

use pausetrail_model::{
    Axis, BeanSample, CycleOutcome, Loss, Moment, Nanos, Oom, OomKind, Pause, Run, Safepoint,
    Snapshot, Span, StableSort, Stall, StallKind,
};

use super::identity::Role;
use super::losses;
use super::piece::{Piece, ROUNDING, SIMULTANEOUS, fingerprint, is_copy, is_rounded, may_coincide};
use crate::format::oom::fold_deaths;
use crate::record::Stamp;

/// For a log that no more of its kind will join, and for any other piece before it joins a run.
pub(super) fn settle(piece: &mut Piece) {
    // A few times among many pauses without one would show them as one long stop.
    if piece.untimed_pauses > 1 && piece.untimed_pauses * 2 > piece.run.pauses.len() {
        piece.run.clock = Default::default();
    }
    place_notes(piece);
    sort(&mut piece.run);
    if piece.identity.role < Role::Recording {
        drop_repeats(&mut piece.run);
        fold_statistics(&mut piece.run.safepoints);
        losses::find(piece);
    }
    settle_axis(piece);
}

pub(super) fn into_run(piece: Piece) -> Run {
    let mut run = piece.run;
    sort(&mut run);
    order_snapshots(&mut run.snapshots);
    run.clock.anchors.retain(|(_, wall)| !wall.is_undated());
    run
}

pub(super) fn sort(run: &mut Run) {
    run.sources.stable_sort();
    run.sources.dedup();
    run.layers.stable_sort();
    run.pauses.stable_sort_by_key(|it| it.start);
    run.cycles.stable_sort_by_key(|it| it.start);
    run.safepoints.stable_sort_by_key(|it| it.start);
    run.stalls.stable_sort_by_key(|it| it.start);
    run.tlabs.stable_sort_by_key(|it| it.at);
    run.samples.stable_sort_by_key(|it| it.at);
    run.sightings.stable_sort_by_key(|it| it.at);
    run.gaps.stable_sort_by_key(|it| it.from);
    run.losses.stable_sort_by_key(|it| it.place);
}

/// Puts the snapshots of each kind oldest first, by the best clock that all of them have.
pub(super) fn order_snapshots(snapshots: &mut [Snapshot]) {
    let kind = |it: &Snapshot| it.content.evidence_kind();
    snapshots.stable_sort_by_key(kind);
    for same in snapshots.chunk_by_mut(|a, b| kind(a) == kind(b)) {
        let are_placed = same.iter().all(|it| it.at.is_some());
        let are_dated = same.iter().all(|it| it.taken.is_some());
        same.stable_sort_by_key(|it| {
            let beans = it.of_kind::<BeanSample>().into_iter().flat_map(|it| &it.content.beans);
            let collections = beans.map(|it| it.tally.count).fold(0, u64::saturating_add);
            (collections, it.at.filter(|_| are_placed), it.taken.filter(|_| are_dated))
        });
    }
}

fn place_notes(piece: &mut Piece) {
    let (ooms, signals) = (std::mem::take(&mut piece.ooms), std::mem::take(&mut piece.signals));
    let has_own_clock = piece.has_events();
    let mut place = |stamp: Stamp| {
        let at = if has_own_clock { on_log_clock(piece, stamp) } else { piece.set_clock(stamp) };
        at.inspect(|&at| piece.cover(Span::new(at, at)))
    };
    let mut ooms: Vec<_> =
        ooms.into_iter().map(|(stamp, oom)| Oom { at: place(stamp), ..oom }).collect();
    let mut signals: Vec<_> = (signals.into_iter())
        .map(|(stamp, signal)| pausetrail_model::Signal { at: place(stamp), ..signal })
        .collect();
    ooms.stable_sort_by_key(|oom| (oom.at.is_none(), oom.at));
    ooms.dedup_by(|oom, earlier| {
        let is_copy = oom.at.is_some() || oom.place.source != earlier.place.source;
        is_copy && Oom { place: earlier.place, ..oom.clone() } == *earlier
    });
    fold_deaths(&mut ooms);
    // The GC log reports a failure in metaspace just before the error is thrown.
    let is_logged =
        |oom: &Oom| oom.message.as_ref().is_some_and(|it| it.starts_with("Metaspace ("));
    let is_of_classes = |oom: &Oom| matches!(oom.kind, OomKind::Metaspace | OomKind::ClassSpace);
    if ooms.iter().any(|oom| is_of_classes(oom) && !is_logged(oom)) {
        ooms.retain(|oom| !is_logged(oom));
    }
    signals.stable_sort_by_key(|signal| (signal.at.is_none(), signal.at));
    signals.dedup_by(|it, earlier| {
        it.at.is_some() && (it.at, &it.kind) == (earlier.at, &earlier.kind)
    });
    (piece.run.ooms, piece.run.signals) = (ooms, signals);

    for (stamp, snapshot) in std::mem::take(&mut piece.snapshots) {
        // A snapshot says nothing of pauses, so it never stretches the time that a log covers.
        let at = match has_own_clock {
            true => on_log_clock(piece, stamp),
            false => piece.set_clock(stamp).inspect(|&at| piece.cover(Span::new(at, at))),
        };
        piece.run.snapshots.push(Snapshot { at, ..snapshot });
    }
    for (stamp, loss) in std::mem::take(&mut piece.losses) {
        let span = on_log_clock(piece, stamp).zip(loss.span);
        let span = span.map(|(at, span)| Span::starting(at, span.length()));
        piece.run.losses.push(Loss { span, ..loss });
    }
}

/// A date without a zone may be local time or UTC. One that fits the log neither way is dropped.
fn on_log_clock(piece: &Piece, stamp: Stamp) -> Option<Moment> {
    const NEAR: Nanos = Nanos::from_secs(30 * 60);
    let at = piece.moment(stamp)?;
    if stamp.uptime.is_some() || stamp.utc_offset_secs.is_some() {
        return Some(at);
    }
    let span = piece.run.span.map(|span| Span::new(span.from - NEAR, span.to + NEAR))?;
    let zone = Nanos::from_secs(piece.run.clock.utc_offset_secs.unwrap_or(0).into());
    [at - zone, at].into_iter().find(|&at| span.contains(at))
}

fn drop_repeats(run: &mut Run) {
    let is_timed = run.clock.is_timed();
    if is_timed {
        drop_neighbouring_copies(&mut run.pauses, |it| it.start, ROUNDING, absorbs_pause);
        drop_neighbouring_copies(&mut run.safepoints, |it| it.start, Nanos::ZERO, absorbs_stop);
        drop_neighbouring_copies(&mut run.stalls, |it| it.start, Nanos::ZERO, absorbs_stall);
        // Several threads of an application may each notice that the process stood still.
        run.stalls.dedup_by(|copy, kept| match (copy.kind, &mut kept.kind) {
            (StallKind::Process { gc_time }, StallKind::Process { gc_time: known })
                if copy.start < kept.start + kept.duration.scaled(0.5) =>
            {
                *known = known.or(gc_time);
                true
            }
            _ => false,
        });
    } else {
        drop_untimed_copies(&mut run.pauses, fingerprint);
        drop_untimed_copies(&mut run.safepoints, |pair| {
            // Only the nanoseconds of JDK 13 and later are too fine to come again by chance.
            let is_fine = pair.iter().any(|it| it.total.0 % 100 != 0);
            is_fine.then(|| [&pair[0], &pair[1]].map(|it| (it.total, it.waiting)))
        });
    }
    run.tlabs.dedup_by(|copy, kept| {
        copy.gc_id.is_some() && (copy.gc_id, copy.usage) == (kept.gc_id, kept.usage)
    });
    // A cycle that two files share is unfinished in the first and complete in the second.
    run.cycles.stable_sort_by_key(|it| {
        (it.gc_id, it.gc_id.is_none().then_some(it.start), it.outcome == CycleOutcome::Unfinished)
    });
    run.cycles.dedup_by(|copy, kept| {
        // Without ids, a file that begins inside a cycle gives it a later start and no duration.
        let is_inside =
            copy.duration.is_none() && kept.duration.is_some_and(|it| copy.start < kept.start + it);
        let is_copy = copy.gc_id == kept.gc_id
            && (copy.gc_id.is_some() || copy.start == kept.start || (is_inside && is_timed));
        if is_copy {
            kept.cause = kept.cause.take().or(copy.cause.take());
        }
        is_copy
    });
}

fn absorbs_pause(kept: &mut Pause, copy: &mut Pause) -> bool {
    let is_copy = kept.kind == copy.kind && is_copy(kept, copy) && may_coincide(kept, copy);
    if is_copy {
        // Either copy may have been cut off from its details.
        kept.marks |= copy.marks;
        kept.heap = kept.heap.or(copy.heap);
        if kept.cpu().is_none() || kept.phases().len() < copy.phases().len() {
            kept.detail = copy.detail.take().or(kept.detail.take());
        }
    }
    is_copy
}

fn absorbs_stop(kept: &mut Safepoint, copy: &mut Safepoint) -> bool {
    (kept.total, kept.waiting) == (copy.total, copy.waiting) && !is_rounded(copy)
}

fn absorbs_stall(kept: &mut Stall, copy: &mut Stall) -> bool {
    (kept.duration, &kept.thread) == (copy.duration, &copy.thread)
}

/// `key` tells two events in a row from all others.
fn drop_untimed_copies<T, Key: Ord>(events: &mut Vec<T>, key: fn(&[T]) -> Option<Key>) {
    let (mut seen, mut is_copy) = (BTreeSet::new(), vec![false; events.len()]);
    for (at, pair) in events.windows(2).enumerate() {
        if key(pair).is_some_and(|key| !seen.insert(key)) {
            is_copy[at..at + 2].fill(true);
        }
    }
    let mut is_copy = is_copy.into_iter();
    events.retain(|_| is_copy.next() == Some(false));
}

/// Copies start at the same moment, but so may other events when stamps are coarse.
fn drop_neighbouring_copies<T>(
    list: &mut Vec<T>,
    start: fn(&T) -> Moment,
    within: Nanos,
    absorbs: fn(&mut T, &mut T) -> bool,
) {
    let mut kept = 0;
    for at in 0..list.len() {
        let (before, rest) = list.split_at_mut(at);
        let now = start(&rest[0]);
        let mut simultaneous = before[..kept]
            .iter_mut()
            .rev()
            .take(SIMULTANEOUS)
            .take_while(|it| now - start(it) <= within);
        if !simultaneous.any(|earlier| absorbs(earlier, &mut rest[0])) {
            list.swap(kept, at);
            kept += 1;
        }
    }
    list.truncate(kept);
}

/// Up to JDK 11 a statistics row names the operation of a stop that the log times exactly.
fn fold_statistics(safepoints: &mut Vec<Safepoint>) {
    const ROUNDING: Nanos = Nanos::from_millis(4);
    if !safepoints.iter().any(is_rounded) || safepoints.iter().all(is_rounded) {
        return;
    }
    let (rows, mut exact): (Vec<_>, Vec<_>) = safepoints.drain(..).partition(is_rounded);
    let covered = Span::new(exact[0].start - ROUNDING, exact[exact.len() - 1].start + ROUNDING);
    for row in rows {
        let from = exact.partition_point(|it| it.start < row.start - ROUNDING);
        let near =
            exact[from..].iter_mut().take_while(|it| it.start <= row.start + ROUNDING).take(64);
        match { near }
            .find(|it| it.running_threads.is_none() && (it.total - row.total).abs() <= ROUNDING)
        {
            Some(stop) => {
                stop.operation = stop.operation.take().or(row.operation);
                stop.running_threads = row.running_threads;
            }
            None if covered.contains(row.start) => {}
            None => safepoints.push(row),
        }
    }
    safepoints.append(&mut exact);
    safepoints.stable_sort_by_key(|it| it.start);
}

fn settle_axis(piece: &mut Piece) {
    match piece.axis() {
        Axis::Uptime => {}
        Axis::Elapsed => {
            let zero = Nanos(piece.first_moment().0);
            piece.map_moments(&|at| at - zero);
        }
        Axis::Order => {
            let run = &piece.run;
            let mut order: Vec<Moment> = (run.pauses.iter().map(|it| it.start))
                .chain(run.safepoints.iter().map(|it| it.start))
                .chain(run.stalls.iter().map(|it| it.start))
                .collect();
            order.stable_sort();
            piece.map_moments(&|at| {
                Moment(Nanos::from_secs(order.partition_point(|&it| it < at) as i64).0)
            });
            let ends = [
                piece.run.pauses.last().map(|it| it.span()),
                piece.run.safepoints.last().map(|it| it.span()),
            ];
            ends.into_iter().flatten().for_each(|span| piece.cover(span));
        }
    }
}
