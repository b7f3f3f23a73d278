//! What is left to do with a stream that the repair stage could not put in order.
//!
//! Each step back in it would otherwise pass for a JVM of its own, too short to show any trouble.

use pausetrail_model::{Axis, Loss, LossKind, Moment, Nanos, StableSort};

use super::piece::{Piece, ROUNDING, has_own_lane, opening_id};

const FEWEST_STEPS_BACK: usize = 3;
/// With more events than this between steps back, they are pastes or files in the wrong order.
const LONGEST_FRAGMENT: usize = 20;

/// Whether time or ids fall back again and again, and not to the start of a JVM.
pub(super) fn is_jumbled(pieces: &[Piece]) -> bool {
    let logs = pieces.iter().filter(|piece| is_log(piece));
    let earliest = logs.clone().map(Piece::first_moment).min().unwrap_or_default();
    let fragments = logs.clone().skip(1).filter(|piece| !may_start_jvm(piece, earliest)).count();
    let steps_back = fragments + logs.clone().map(small_steps_back).sum::<usize>();
    let events: usize = logs.map(|it| it.run.pauses.len().max(it.run.safepoints.len())).sum();
    steps_back >= FEWEST_STEPS_BACK && steps_back * LONGEST_FRAGMENT >= events
}

/// The pauses that began before the one above them, by too little to begin a new piece.
pub(super) fn small_steps_back(piece: &Piece) -> usize {
    let pairs =
        piece.run.pauses.windows(2).filter(|_| is_log(piece) && piece.axis() != Axis::Order);
    pairs.filter(|pair| pair[1].start + ROUNDING < pair[0].start).count()
}

/// Makes one piece of the stream's log, which says what is wrong with it.
pub(super) fn gather(pieces: &mut Vec<Piece>) {
    let Some(axis) = pieces.iter().find(|piece| is_log(piece)).map(Piece::axis) else { return };
    let logs = pieces.extract_if(.., |piece| is_log(piece) && piece.axis() == axis);
    let mut logs: Vec<Piece> = logs.collect();
    let advances = logs.windows(2).filter(|pair| pair[0].first_moment() < pair[1].first_moment());
    let always_advances = advances.count() * 10 >= (logs.len() - 1) * 9;
    let shown_at = logs[1.min(logs.len() - 1)].run.pauses.first().map(|pause| pause.place);

    let (mut all, mut pauses, mut stops, mut anchors) = (logs.remove(0), vec![], vec![], vec![]);
    for mut log in logs {
        pauses.append(&mut log.run.pauses);
        stops.append(&mut log.run.safepoints);
        anchors.append(&mut log.run.clock.anchors);
        all.absorb(log);
    }
    let run = &mut all.run;
    run.pauses.append(&mut pauses);
    run.safepoints.append(&mut stops);
    run.clock.anchors.extend(anchors.first().filter(|_| run.clock.anchors.is_empty()));
    run.clock.anchors.truncate(1);
    run.pauses.stable_sort_by_key(|pause| pause.start);
    run.safepoints.stable_sort_by_key(|stop| stop.start);

    let mut ids: Vec<_> =
        run.pauses.iter().filter_map(|it| Some((opening_id(it)?, it.duration))).collect();
    let ids_fall = ids.windows(2).any(|pair| pair[1].0 < pair[0].0);
    ids.stable_sort();
    let reuses_id = ids.windows(2).any(|pair| pair[0].0 == pair[1].0 && pair[0].1 != pair[1].1);
    // Without ids, several JVMs show in that each step back lands later than the one before.
    let is_mixed = if ids.is_empty() { always_advances } else { ids_fall || reuses_id };
    // No rate or trend means anything across two JVMs.
    run.gaps.extend(run.span.filter(|_| is_mixed));
    let kind = if is_mixed { LossKind::MixedJvms } else { LossKind::OutOfOrder };
    let place =
        shown_at.or(run.safepoints.first().map(|it| it.place)).unwrap_or(all.identity.place);
    run.losses.push(Loss { kind, span: None, place });
    all.identity.ids = ids.first().zip(ids.last()).map(|(first, last)| (first.0, last.0));
    pieces.insert(0, all);
}

pub(super) fn is_log(piece: &Piece) -> bool {
    piece.has_events() && !piece.run.layers.iter().any(|&kind| has_own_lane(kind))
}

/// `earliest` is the first moment of any piece in the stream.
fn may_start_jvm(piece: &Piece, earliest: Moment) -> bool {
    const START_UP: Nanos = Nanos::from_secs(120);
    let uptime = Nanos(piece.first_moment().0);
    piece.identity.started
        || match piece.identity.ids {
            Some((lowest, _)) => lowest <= 1,
            None => {
                let usual = Nanos(earliest.0).scaled(3.0) + Nanos::from_secs(1);
                piece.axis() == Axis::Uptime && uptime <= usual.min(START_UP)
            }
        }
}
