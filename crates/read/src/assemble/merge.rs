//! Moves a piece's records into a run: onto its axis, and without what the run already shows.

use std::collections::BTreeSet;
use std::mem;

use pausetrail_model::{Axis, EvidenceKind, Moment, Nanos, Pause, Run, Span, StableSort};

use super::alignment::Alignment;
use super::identity::Role;
use super::piece::{Piece, opening_id};
use super::{finish, recording};

pub(super) fn into(run: &mut Piece, mut piece: Piece, alignment: &Alignment) {
    let role = piece.identity.role;
    if role == Role::Readings {
        note_interval(&mut piece.run);
    }
    align(run, &mut piece, alignment);
    match role {
        Role::Collections | Role::Stops | Role::Notes => reconcile_logs(run, &mut piece),
        Role::Recording => {
            let partners =
                if let Alignment::Paired(it) = alignment { &it.partners[..] } else { &[] };
            recording::reconcile(&mut run.run, &mut piece.run, partners);
        }
        Role::Readings => {
            // Readings say nothing of single pauses, so they never stretch the time of a log.
            let is_alone = run.identity.role >= Role::Notes
                && !run.run.has(EvidenceKind::Jfr)
                && !run.run.has(EvidenceKind::SecondHand);
            let times = piece.optional_moments().flatten().map(|at| Span::new(*at, *at));
            piece.run.span = times.reduce(Span::union).filter(|_| is_alone);
        }
    }
    if role != run.identity.role {
        piece.parts.clear();
    }
    run.absorb(piece);
    match role {
        Role::Recording => finish::sort(&mut run.run),
        Role::Readings => {
            // Counts only rise, so they put readings in order where times cannot.
            run.run.jstat.stable_sort_by_key(|row| {
                (row.tallies().map(|(_, it)| it.map(|it| it.count)), row.at)
            });
            finish::order_snapshots(&mut run.run.snapshots);
        }
        _ => {}
    }
}

fn align(run: &mut Piece, piece: &mut Piece, alignment: &Alignment) {
    let end = run.run.span.unwrap_or_default().to;
    if !piece.run.clock.is_timed() {
        piece.optional_moments().for_each(|at| *at = None);
    }
    match alignment {
        Alignment::Same => {}
        Alignment::Shift(shift) => piece.map_moments(&|at| at + *shift),
        Alignment::Paired(pairs) => piece.map_moments(&|at| pairs.place(at)),
        Alignment::Dates => {
            let (ours, theirs) = (&run.run.clock, mem::take(&mut piece.run.clock));
            // An application writes local time without saying so.
            let zone = ours.utc_offset_secs.filter(|_| theirs.utc_offset_secs.is_none());
            let zone = Nanos::from_secs(zone.unwrap_or(0).into());
            let moment = |at: Moment| ours.moment(theirs.wall_time(at)? - zone);
            piece.map_moments(&|at| moment(at).unwrap_or(end));
        }
        Alignment::OwnAxis if piece.run.clock.is_timed() => {
            // Moments that only kept order mean nothing on a real axis.
            run.optional_moments().for_each(|at| *at = None);
            (run.run.clock, run.run.span) = (mem::take(&mut piece.run.clock), piece.run.span);
            piece.run.clock.axis = run.axis();
        }
        Alignment::OwnAxis => {}
        Alignment::Nowhere => {
            piece.optional_moments().for_each(|at| *at = None);
            piece.map_moments(&|_| end);
            piece.run.clock.anchors.clear();
        }
    }
    let (ours, theirs) = (&run.run.clock, &mut piece.run.clock);
    let lends_dates = match piece.identity.role {
        role if role == run.identity.role && role < Role::Notes => return,
        Role::Collections | Role::Stops | Role::Notes => true,
        // A date without a zone could be hours out.
        Role::Recording => {
            ours.is_timed() && (theirs.utc_offset_secs.is_some() || theirs.axis == Axis::Uptime)
        }
        Role::Readings => false,
    };
    if !(lends_dates && ours.anchors.is_empty()) {
        theirs.anchors.clear();
    }
    if piece.identity.role >= Role::Recording {
        theirs.utc_offset_secs = None;
    }
}

/// Rows that cannot be placed on the run's axis still know how far apart they were.
fn note_interval(readings: &mut Run) {
    let rows = readings.jstat.len();
    let Some(span) = readings.span.filter(|_| readings.clock.is_timed() && rows > 1) else {
        return;
    };
    for row in &mut readings.jstat {
        (row.interval, row.capture) = (Some(span.length().scaled(1.0 / (rows - 1) as f64)), 0);
    }
}

fn reconcile_logs(run: &Piece, piece: &mut Piece) {
    if piece.is_second_hand() && run.has_collections() && !run.is_second_hand() {
        // The log is the better witness, and the two cannot be matched pause by pause.
        piece.run.pauses.clear();
    }
    if run.axis() == Axis::Order {
        drop_known(&run.run, &mut piece.run);
    }
}

/// Without times, copies can be told only here, while it is known that they are from two pieces.
fn drop_known(known: &Run, more: &mut Run) {
    let key = |pause: &Pause| Some((pause.gc_id?, pause.kind, pause.duration));
    let lowest = more.pauses.iter().filter_map(|pause| pause.gc_id).min();
    let is_recent =
        |pause: &&Pause| lowest.is_some() && opening_id(pause).is_none_or(|id| Some(id) >= lowest);
    let recent: BTreeSet<_> =
        known.pauses.iter().rev().take_while(is_recent).filter_map(key).collect();
    more.pauses.retain(|pause| key(pause).is_none_or(|key| !recent.contains(&key)));
    if !recent.is_empty() {
        let stops: BTreeSet<_> = known.safepoints.iter().map(|it| (it.total, it.waiting)).collect();
        more.safepoints.retain(|it| !stops.contains(&(it.total, it.waiting)));
    }
}
