//! Compares the events of two logs: whether they repeat, follow or surround each other.

use pausetrail_model::{Axis, Nanos, Pause, Span};

use super::identity::StartTimes;
use super::piece::{
    Piece, ROUNDING, SIMULTANEOUS, fingerprint, is_copy, is_rounded, may_coincide, opening_id,
};

/// Whether the piece begins with events that the run already has.
pub(super) fn repeats(run: &Piece, piece: &Piece) -> bool {
    let (ours, theirs) = (&run.run, &piece.run);
    let has_pause = |pause: &Pause| {
        let is_same = |it: &Pause| is_copy(it, pause);
        match run.axis() {
            Axis::Order => pause.gc_id.is_some() && ours.pauses.iter().any(is_same),
            _ => ours.pauses[ours.pauses.partition_point(|it| it.start + ROUNDING < pause.start)..]
                .iter()
                .take_while(|it| it.start <= pause.start + ROUNDING)
                .take(SIMULTANEOUS)
                .any(|it| is_same(it) && may_coincide(it, pause)),
        }
    };
    let may_overlap =
        run.axis() != Axis::Order || piece.identity.ids.map(|it| it.0) <= run.identity.highest_id;
    let opening = fingerprint(&theirs.pauses).filter(|_| run.axis() == Axis::Order);
    (opening.is_some() && ours.pauses.windows(2).any(|pair| fingerprint(pair) == opening))
        || (may_overlap && theirs.pauses.iter().take(3).any(has_pause))
        || theirs.safepoints.iter().take(3).any(|safepoint| {
            let at = ours.safepoints.partition_point(|it| it.start < safepoint.start);
            ours.safepoints.get(at).is_some_and(|it| it.span() == safepoint.span())
        })
}

/// Whether the piece begins after the run ends, by its ids and by its times.
pub(super) fn follows(run: &Piece, piece: &Piece) -> bool {
    let (ours, theirs) = (&run.run, &piece.run);
    let by_id = run.identity.ids.zip(piece.identity.ids).is_none_or(|((_, last), (first, _))| {
        last < first
            || (last == first && theirs.pauses.first().is_some_and(|it| it.kind.is_part_of_cycle()))
    });
    let by_pause = ours
        .pauses
        .last()
        .zip(theirs.pauses.first())
        .map(|(last, first)| last.start <= first.start + ROUNDING);
    let by_safepoint = ours
        .safepoints
        .last()
        .zip(theirs.safepoints.first())
        .map(|(last, first)| last.start <= first.start);
    by_id && (run.axis() == Axis::Order || by_pause.or(by_safepoint).unwrap_or(true))
}

/// Whether the piece fills holes in the run, as files do that were moved to another folder.
pub(super) fn fits_between(run: &Piece, piece: &Piece, same_start: bool) -> bool {
    const TRIED: usize = 64;
    let (ours, theirs) = (&run.run.pauses, &piece.run.pauses);
    if piece.identity.ids.is_none() || run.identity.ids.is_none() {
        let is_free = |span: Span| {
            let above = &run.parts[..run.parts.partition_point(|it| it.span.from < span.to)];
            above.last().is_some_and(|it| it.span.to <= span.from)
        };
        return same_start && piece.parts.iter().all(|part| is_free(part.span));
    }
    let has_id_in_order = |pause: &Pause| {
        let (before, after) = ours.split_at(ours.partition_point(|it| it.start < pause.start));
        let before = before.iter().rev().take(8).find_map(opening_id);
        let after = after.iter().take(8).find_map(opening_id);
        opening_id(pause).is_none_or(|id| before < Some(id) && after.is_none_or(|it| id < it))
    };
    // A few lines that were filtered out of two logs may fall in order by chance.
    let first_id = piece.identity.ids.map_or(0, |ids| ids.0);
    let above = ours[..ours.partition_point(|it| it.start < piece.first_moment())].last();
    let fills_hole = above.and_then(|it| it.gc_id).is_some_and(|id| first_id.wrapping_sub(id) <= 2);
    let is_vouched = same_start
        || (run.identity.name == piece.identity.name && (fills_hole || piece.identity.reordered));
    is_vouched && theirs.iter().step_by(theirs.len() / TRIED + 1).all(has_id_in_order)
}

/// Whether uptime goes on at its usual pace, too soon for another JVM to have got so far.
pub(super) fn runs_on(run: &Piece, piece: &Piece) -> bool {
    let (Some(last), Some(next)) = (run.parts.last(), piece.parts.first()) else { return false };
    piece.identity.ids.is_none()
        && !last.is_long_before(next)
        && piece.jvm_start(next.span.from) < run.run.clock.wall_time(last.span.to)
}

/// Whether the piece stands above the run in one stream. With nothing but uptimes to go by, the
/// run is then a restart.
pub(super) fn steps_back(run: &Piece, piece: &Piece) -> bool {
    let (ours, theirs) = (&run.identity, &piece.identity);
    ours.place.source == theirs.place.source
        && ours.stream == theirs.stream
        && theirs.place < ours.place
        && !(ours.reordered || theirs.reordered)
        && piece.axis() != Axis::Elapsed
}

/// Whether one JVM could have written both logs, by their times.
pub(super) fn may_be_simultaneous(run: &Piece, piece: &Piece) -> bool {
    /// A log shows nothing while the JVM has no need to collect.
    const QUIET: Nanos = Nanos::from_secs(3_600);
    let (Some(ours), Some(theirs)) = (run.run.span, piece.run.span) else { return true };
    if run.axis() != piece.axis() || run.axis() == Axis::Order {
        return true;
    }
    let has_own_stops = |log: &Piece| log.run.safepoints.first().is_some_and(|it| !is_rounded(it));
    let has_other_stops = has_own_stops(run)
        && has_own_stops(piece)
        && ours.overlap(theirs) > Nanos::ZERO
        && !repeats(run, piece);
    let is_near = Span::new(ours.from - QUIET, ours.to + QUIET).intersection(theirs).is_some();
    !has_other_stops
        && run.start_times(piece).map_or(is_near, |start_times| start_times != StartTimes::Apart)
}

/// Whether the piece's safepoints enclose the run's pauses, as those of one JVM must.
pub(super) fn stops_hold_pauses(run: &Piece, piece: &Piece) -> bool {
    const PRECISION: Nanos = Nanos::from_millis(3);
    let (pauses, stops) = (&run.run.pauses, &piece.run.safepoints);
    let Some(first) = stops.first().filter(|_| run.axis() == piece.axis()) else { return false };
    let sample = pauses[pauses.partition_point(|it| it.start < first.start)..].iter().take(8);
    let enclosed = sample.clone().filter(|pause| {
        let before = &stops[..stops.partition_point(|it| it.start <= pause.start + PRECISION)];
        let mut nearest = before.iter().rev().take(4);
        nearest.any(|it| it.total >= pause.duration && it.span().to + PRECISION >= pause.end())
    });
    enclosed.count() * 2 > sample.count()
}
