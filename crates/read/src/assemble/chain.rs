//! Joins the pieces of one log end to end: rotated files, overlapping pastes, newest-first lines.

use std::collections::BTreeMap;
use std::mem;

use pausetrail_model::{Axis, Loss, LossKind, Nanos, Pause, Source, Span, StableSort};

use super::piece::{Piece, ROUNDING, SIMULTANEOUS, fingerprint, is_copy, may_coincide, opening_id};

/// How many runs a piece is tried against. Pieces come in order of time, so its own is recent.
const RECENT: usize = 32;

/// Why a piece is taken to go on with a run, weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Link {
    SameName,
    SameBirth,
    NextId,
    Overlap,
}

pub(super) fn join(mut pieces: Vec<Piece>, sources: &[Source]) -> Vec<Piece> {
    pieces.stable_sort_by_cached_key(|piece| {
        let first = piece.run.pauses.first().map_or(piece.first_moment(), |pause| pause.start);
        let date = piece.run.clock.wall_time(first).filter(|_| !piece.reversed);
        (date, first, !piece.started, piece.place)
    });
    let mut runs: Vec<Piece> = Vec::new();
    let mut by_family: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for piece in pieces {
        let kin = by_family.entry(family(&piece, sources).to_owned()).or_default();
        let recent =
            kin.iter().rev().take(RECENT).copied().chain((0..runs.len()).rev().take(RECENT));
        match recent.filter_map(|at| Some((link(&runs[at], &piece, sources)?, at))).max() {
            Some((_, at)) => {
                let run = &mut runs[at];
                if let Some(gap) = silence(run, &piece) {
                    run.run.gaps.push(gap);
                    if run.place.source != piece.place.source {
                        let kind = LossKind::MissingFile { collections: None };
                        run.run.losses.push(Loss { kind, span: Some(gap), place: piece.place });
                    }
                }
                run.place = piece.place;
                run.absorb(piece);
            }
            None => {
                kin.push(runs.len());
                runs.push(piece);
            }
        }
    }
    runs
}

/// The first line of an excerpt may have lost its prefix and its clock, and so stand alone. `runs`
/// are in the order of the input.
pub(super) fn join_cut_lines(runs: &mut Vec<Piece>) {
    runs.dedup_by(|rest, first| {
        let [pause] = &first.run.pauses[..] else { return false };
        let next_id = rest.run.pauses.first().and_then(|it| it.gc_id);
        // A cycle may have taken the id between the two.
        let is_next = pause.gc_id.zip(next_id).is_none_or(|(id, next)| {
            next.wrapping_sub(id) <= 2 && rest.ids.map(|it| it.0) != first.ids.map(|it| it.0)
        });
        let has_lost_time = first.axis() != rest.axis() || first.axis() == Axis::Order;
        let has_lost_date = first.run.clock.anchors.is_empty()
            && !rest.run.clock.anchors.is_empty()
            && pause.start < rest.first_moment();
        let is_cut = pause.place.line.is_some_and(|line| line.get() == 1)
            && first.place.source == rest.place.source
            && (has_lost_time || has_lost_date)
            && first.origin.is_empty()
            && is_next
            && !rest.started
            && !rest.contradicts(first);
        if is_cut {
            mem::swap(first, rest);
            let start = first.first_moment();
            rest.run.clock.anchors.clear();
            rest.map_moments(&|at| if has_lost_time { start - Nanos(1) } else { at });
            first.absorb(mem::take(rest));
        }
        is_cut
    });
}

fn link(run: &Piece, piece: &Piece, sources: &[Source]) -> Option<Link> {
    let same_family = family(run, sources) == family(piece, sources);
    let other_origin = !same_family && !run.origin.is_empty() && !piece.origin.is_empty();
    if other_origin || run.axis() != piece.axis() || run.contradicts(piece) {
        return None;
    }
    if repeats(run, piece) {
        return Some(Link::Overlap);
    }
    let same_pid = run.run.jvm.pid.is_some() && run.run.jvm.pid == piece.run.jvm.pid;
    if (piece.started && !(same_pid && run.shares_birth(piece) != Some(false)))
        || !(comes_after(run, piece) || slots_in(run, piece))
    {
        return None;
    }
    let next_id = run
        .highest_id
        .zip(piece.ids)
        .is_some_and(|(last, (first, _))| first <= last.saturating_add(1));
    // Within one stream, a step back in time is a restart unless something shows otherwise.
    let steps_back = run.place.source == piece.place.source
        && run.origin == piece.origin
        && piece.place < run.place;
    match run.shares_birth(piece) {
        Some(false) => None,
        _ if next_id => Some(Link::NextId),
        Some(true) if same_family || piece.ids.is_none() => Some(Link::SameBirth),
        _ if steps_back && !piece.reversed && piece.axis() != Axis::Elapsed => None,
        _ => same_family.then_some(Link::SameName),
    }
}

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
    let may_overlap = run.axis() != Axis::Order || piece.ids.map(|it| it.0) <= run.highest_id;
    let opening = fingerprint(&theirs.pauses).filter(|_| run.axis() == Axis::Order);
    (opening.is_some() && ours.pauses.windows(2).any(|pair| fingerprint(pair) == opening))
        || (may_overlap && theirs.pauses.iter().take(3).any(has_pause))
        || theirs.safepoints.iter().take(3).any(|safepoint| {
            let at = ours.safepoints.partition_point(|it| it.start < safepoint.start);
            ours.safepoints.get(at).is_some_and(|it| it.span() == safepoint.span())
        })
}

fn comes_after(run: &Piece, piece: &Piece) -> bool {
    let (ours, theirs) = (&run.run, &piece.run);
    let by_id = run.ids.zip(piece.ids).is_none_or(|((_, last), (first, _))| {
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

/// Whether lines that were sorted, as by duration, fall among the run's with their ids in order.
fn slots_in(run: &Piece, piece: &Piece) -> bool {
    let ours = &run.run.pauses;
    let fits = |pause: &Pause| {
        let (before, after) = ours.split_at(ours.partition_point(|it| it.start < pause.start));
        let (before, after) = (
            before.iter().rev().take(8).find_map(opening_id),
            after.iter().take(8).find_map(opening_id),
        );
        opening_id(pause).is_none_or(|id| before < Some(id) && after.is_none_or(|it| id < it))
    };
    // With neither ids nor dates, they could as well be of a JVM that keeps restarting.
    let is_vouched = piece.highest_id.is_some() || run.shares_birth(piece) == Some(true);
    run.reversed
        && piece.reversed
        && run.axis() != Axis::Order
        && is_vouched
        && piece.run.pauses.iter().all(fits)
}

/// Without ids, only a silence far longer than the usual one shows that a file is missing.
fn silence(run: &Piece, piece: &Piece) -> Option<Span> {
    const FAR_LONGER: f64 = 20.0;
    let usual = |pauses: &[Pause]| {
        let length = pauses.last()?.start - pauses.first()?.start;
        (pauses.len() > 2).then(|| length.scaled(1.0 / (pauses.len() - 1) as f64))
    };
    let usual = usual(&run.run.pauses).max(usual(&piece.run.pauses))?.max(Nanos::from_millis(100));
    let (from, to) = (run.run.span?.to, piece.run.span?.from);
    let has_no_ids = piece.ids.is_none() && run.axis() != Axis::Order;
    (has_no_ids && to - from > usual.scaled(FAR_LONGER)).then(|| Span::new(from, to))
}

/// What the files of one rotated set have in common, or else the name in the prefix.
pub(super) fn family<'a>(piece: &'a Piece, sources: &'a [Source]) -> &'a str {
    let file = sources.get(piece.place.source.0 as usize).map_or("", |source| &source.name);
    if piece.origin.contains(' ') {
        return &piece.origin;
    }
    let mut name = if piece.origin.is_empty() { file } else { &piece.origin };
    while let Some((stem, suffix)) = name.rsplit_once(['.', '-']) {
        let is_packing = matches!(suffix, "current" | "gz" | "xz" | "zst");
        let is_number = !suffix.is_empty() && suffix.bytes().all(|byte| byte.is_ascii_digit());
        let is_rotation = is_number
            && (stem.contains(".log")
                || (piece.origin.is_empty() && name[stem.len()..].starts_with('.')));
        if !is_packing && !is_rotation {
            break;
        }
        name = stem;
    }
    name
}
