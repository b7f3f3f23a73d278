//! Finds the pauses that a recording and another source both show.
//!
//! Clocks cannot be relied on for this: `jfr print` may give no date and no zone, and a log only
//! uptimes. The pauses themselves can, since no two JVMs pause at the same intervals.

use std::collections::BTreeMap;

use pausetrail_model::{Moment, Nanos, Pause, PauseKind, Run, Span, StableSort};

use super::differ;

/// How far apart two sources may stamp one pause, once the previous pair has set the shift.
const SLACK: Nanos = Nanos::from_millis(20);
/// How far the clocks may drift apart between two pairs.
const DRIFT: f64 = 0.000_5;
/// With fewer pairs than this, something else must vouch for the match.
const FEWEST: usize = 3;

pub(super) struct Pairs {
    /// For each of the recording's pauses, the run's pause that is it or holds it.
    pub partners: Vec<Option<usize>>,
    /// From each of these moments of the recording on, this shift holds.
    shifts: Vec<(Moment, Nanos)>,
}

impl Pairs {
    pub fn place(&self, at: Moment) -> Moment {
        let next = self.shifts.partition_point(|&(from, _)| from <= at + SLACK);
        at + self.shifts.get(next.saturating_sub(1)).map_or(Nanos::ZERO, |&(_, shift)| shift)
    }
}

/// Tries the shifts that the clocks suggest, and those that would pair like pauses.
pub(super) fn find(
    run: &Run,
    recording: &Run,
    suggested: &[Option<Nanos>],
    plausible: &dyn Fn(Nanos) -> bool,
) -> Option<Pairs> {
    let (ours, theirs) = (&run.pauses[..], &recording.pauses[..]);
    if !run.clock.is_timed() || !recording.clock.is_timed() {
        return by_id(ours, theirs);
    }
    let logged = Span::new(ours.first()?.start, ours.last()?.end());
    let vouched = suggested.iter().flatten().map(|&shift| (shift, true));
    let tried = vouched.chain(likely_shifts(ours, theirs)).filter(|&(shift, _)| plausible(shift));
    let found = tried.filter_map(|(shift, vouched)| {
        let pairs = by_time(ours, theirs, shift);
        let shared = theirs
            .iter()
            .filter(|it| is_collection(it, theirs) && logged.contains(pairs.place(it.start)))
            .count();
        let count = pairs.shifts.len();
        (count >= if vouched { 1 } else { FEWEST } && 2 * count > shared).then_some(pairs)
    });
    let mut pairs = found.max_by_key(|pairs| pairs.shifts.len())?;
    pair_late_stamps(&mut pairs, ours, theirs);
    pair_within_cycles(&mut pairs, ours, recording);
    Some(pairs)
}

/// The times of the pauses within a cycle may be estimates, so they prove nothing by being off.
fn is_collection(pause: &Pause, all: &[Pause]) -> bool {
    !pause.kind.is_part_of_cycle() || all.first().is_some_and(|first| first.place.line.is_none())
}

fn ids_differ(a: &Pause, b: &Pause) -> bool {
    differ(a.gc_id, b.gc_id)
}

/// The two timers start and stop at slightly different points.
fn are_alike(a: &Pause, b: &Pause) -> bool {
    let slack = a.duration.max(b.duration).scaled(0.25) + Nanos::from_millis(1);
    // A recording without its G1 events cannot tell a mixed pause from a young one.
    let is_young = |it: &Pause| matches!(it.kind, PauseKind::Young | PauseKind::Mixed);
    (a.kind == b.kind || (is_young(a) && is_young(b))) && (a.duration - b.duration).abs() <= slack
}

/// Shifts that put one of a few of the recording's pauses on a like one, and whether ids vouch for it.
fn likely_shifts(ours: &[Pause], theirs: &[Pause]) -> Vec<(Nanos, bool)> {
    const CLOSEST: usize = 6;
    let longest = theirs.iter().max_by_key(|pause| pause.duration);
    let chosen = [longest, theirs.first(), theirs.get(theirs.len() / 2), theirs.last()];
    let shifts = |their: &Pause| {
        let mut like: Vec<&Pause> =
            ours.iter().filter(|our| are_alike(our, their) && !ids_differ(our, their)).collect();
        like.stable_sort_by_key(|our| (our.duration - their.duration).abs());
        let has_id =
            |our: &Pause| our.gc_id.is_some() && our.gc_id == their.gc_id && theirs.len() < FEWEST;
        like.into_iter()
            .take(CLOSEST)
            .map(|our| (our.start - their.start, has_id(our)))
            .collect::<Vec<_>>()
    };
    chosen.into_iter().flatten().flat_map(shifts).collect()
}

fn by_time(ours: &[Pause], theirs: &[Pause], mut shift: Nanos) -> Pairs {
    let mut pairs = Pairs { partners: Vec::with_capacity(theirs.len()), shifts: Vec::new() };
    let mut first_free = 0;
    for their in theirs {
        let since_pair = pairs.shifts.last().map_or(Nanos::ZERO, |&(at, _)| their.start - at);
        let (at, slack) = (their.start + shift, SLACK + since_pair.scaled(DRIFT));
        let near = starting_in(ours, Span::new(at - slack, at + slack));
        let like =
            (near.start.max(first_free)..near.end).filter(|&index| are_alike(&ours[index], their));
        // A log gives a Full GC that runs inside a young pause the id of either.
        let like = like.filter(|&index| their.is_full() || !ids_differ(&ours[index], their));
        let partner = like
            .min_by_key(|&index| (ours[index].kind != their.kind, (ours[index].start - at).abs()));
        if let Some(index) = partner {
            first_free = index + 1;
            // A pause that holds another starts sooner, and so says nothing about the clocks.
            if (ours[index].duration - their.duration).abs() < Nanos::from_millis(1)
                || pairs.shifts.is_empty()
            {
                shift = ours[index].start - their.start;
            }
            pairs.shifts.push((their.start, shift));
        }
        pairs.partners.push(partner.or_else(|| holder(ours, at + their.duration.scaled(0.5))));
    }
    pairs
}

fn starting_in(pauses: &[Pause], span: Span) -> std::ops::Range<usize> {
    pauses.partition_point(|it| it.start < span.from)
        ..pauses.partition_point(|it| it.start <= span.to)
}

/// The pause under way at `at`. Two pauses of one JVM never overlap.
fn holder(pauses: &[Pause], at: Moment) -> Option<usize> {
    const ROUNDING: Nanos = Nanos::from_millis(1);
    let index = pauses.partition_point(|it| it.start <= at + ROUNDING).checked_sub(1)?;
    (at <= pauses[index].end() + ROUNDING).then_some(index)
}

/// On a busy machine a log line may be stamped late, or its pause may include the wait to write it.
fn pair_late_stamps(pairs: &mut Pairs, ours: &[Pause], theirs: &[Pause]) {
    const LATEST: Nanos = Nanos::from_secs(1);
    let mut taken = vec![false; ours.len()];
    for (partner, their) in pairs.partners.iter_mut().zip(theirs) {
        // Of ZGC's short pauses, two can seem to overlap when they are only close.
        let is_own = |&index: &usize| {
            !their.kind.is_part_of_cycle()
                || (ours[index].kind == their.kind
                    && !ids_differ(&ours[index], their)
                    && !taken[index])
        };
        *partner = partner.filter(is_own);
        partner.iter().for_each(|&index| taken[index] = true);
    }
    for (index, their) in theirs.iter().enumerate() {
        if pairs.partners[index].is_some() {
            continue;
        }
        let at = pairs.place(their.start);
        let near = starting_in(ours, Span::new(at - LATEST, at + LATEST));
        let free = near.filter(|&it| {
            !taken[it] && ours[it].kind == their.kind && !ids_differ(&ours[it], their)
        });
        // Without ids, a pause beyond either end of the log would take its neighbour's partner.
        let free = free.filter(|&it| {
            ours[it].gc_id.is_some() || (ours[it].start - at).abs() <= SLACK + ours[it].duration
        });
        pairs.partners[index] = free.min_by_key(|&it| (ours[it].start - at).abs());
        pairs.partners[index].iter().for_each(|&it| taken[it] = true);
    }
}

/// Pairs the pauses of a cycle whose times were estimated with the run's pauses of that cycle.
fn pair_within_cycles(pairs: &mut Pairs, ours: &[Pause], recording: &Run) {
    let cycles: BTreeMap<_, _> = recording.cycles.iter().map(|it| (it.place, it.span())).collect();
    for (index, their) in recording.pauses.iter().enumerate() {
        // An estimated pause has no event of its own, and stands at its cycle's.
        let Some(cycle) = cycles.get(&their.place).filter(|_| their.place.line.is_some()) else {
            continue;
        };
        let span = Span::new(pairs.place(cycle.from) - SLACK, pairs.place(cycle.to));
        let within = starting_in(ours, span)
            .filter(|&it| ours[it].kind.is_part_of_cycle() && !ids_differ(&ours[it], their));
        pairs.partners[index] =
            within.min_by_key(|&it| ours[it].kind != their.kind).or(pairs.partners[index]);
    }
}

fn by_id(ours: &[Pause], theirs: &[Pause]) -> Option<Pairs> {
    let key =
        |pause: &Pause| Some((pause.gc_id?, pause.kind.is_part_of_cycle().then_some(pause.kind)));
    let known: BTreeMap<_, usize> =
        ours.iter().enumerate().filter_map(|(index, it)| Some((key(it)?, index))).collect();
    let partners: Vec<Option<usize>> =
        theirs.iter().map(|their| known.get(&key(their)?).copied()).collect();
    let both =
        partners.iter().zip(theirs).filter_map(|(&partner, their)| Some((&ours[partner?], their)));
    let alike = both.clone().filter(|(our, their)| are_alike(our, their));
    let shifts: Vec<_> = alike.map(|(our, their)| (their.start, our.start - their.start)).collect();
    (2 * shifts.len() > both.count()).then_some(Pairs { partners, shifts })
}
