//! Finds the pauses that a recording and another source both show.
//!
//! Clocks cannot be relied on for this: `jfr print` may give no date and no zone, and a log only
//! uptimes. The pauses themselves can, since no two JVMs pause at the same intervals.

use std::collections::BTreeMap;

use pausetrail_model::{Moment, Nanos, Pause, PauseKind, Run, Span, StableSort};

/// How far apart two sources may stamp one pause, once the previous twin has set the shift.
const SLACK: Nanos = Nanos::from_millis(20);
/// How far the clocks may drift apart between two twins.
const DRIFT: f64 = 0.000_5;
/// With fewer twins than this, something else must vouch for the match.
const FEWEST: usize = 3;

pub(super) struct Twins {
    /// For each of the guest's pauses, the host's pause that is it or holds it.
    pub hosts: Vec<Option<usize>>,
    /// From each of these moments of the guest on, this shift holds.
    shifts: Vec<(Moment, Nanos)>,
}

impl Twins {
    pub fn place(&self, at: Moment) -> Moment {
        let next = self.shifts.partition_point(|&(from, _)| from <= at + SLACK);
        at + self.shifts.get(next.saturating_sub(1)).map_or(Nanos::ZERO, |&(_, shift)| shift)
    }
}

/// Tries the shifts that the clocks suggest, and those that would make twins of like pauses.
pub(super) fn find(
    host: &Run,
    guest: &Run,
    suggested: &[Option<Nanos>],
    plausible: &dyn Fn(Nanos) -> bool,
) -> Option<Twins> {
    let (ours, theirs) = (&host.pauses[..], &guest.pauses[..]);
    if !host.clock.is_timed() || !guest.clock.is_timed() {
        return by_id(ours, theirs);
    }
    let logged = Span::new(ours.first()?.start, ours.last()?.end());
    let vouched = suggested.iter().flatten().map(|&shift| (shift, true));
    let tried = vouched.chain(likely_shifts(ours, theirs)).filter(|&(shift, _)| plausible(shift));
    let found = tried.filter_map(|(shift, vouched)| {
        let twins = by_time(ours, theirs, shift);
        let shared = theirs
            .iter()
            .filter(|it| is_collection(it, theirs) && logged.contains(twins.place(it.start)))
            .count();
        let count = twins.shifts.len();
        (count >= if vouched { 1 } else { FEWEST } && 2 * count > shared).then_some(twins)
    });
    let mut twins = found.max_by_key(|twins| twins.shifts.len())?;
    pair_stragglers(&mut twins, ours, theirs);
    pair_within_cycles(&mut twins, ours, guest);
    Some(twins)
}

/// The times of the pauses within a cycle may be estimates, so they prove nothing by being off.
fn is_collection(pause: &Pause, all: &[Pause]) -> bool {
    !pause.kind.is_part_of_cycle() || all.first().is_some_and(|first| first.place.line.is_none())
}

fn ids_differ(a: &Pause, b: &Pause) -> bool {
    a.gc_id.zip(b.gc_id).is_some_and(|(a, b)| a != b)
}

/// The two timers start and stop at slightly different points.
fn are_alike(a: &Pause, b: &Pause) -> bool {
    let slack = a.duration.max(b.duration).scaled(0.25) + Nanos::from_millis(1);
    // A recording without its G1 events cannot tell a mixed pause from a young one.
    let is_young = |it: &Pause| matches!(it.kind, PauseKind::Young | PauseKind::Mixed);
    (a.kind == b.kind || (is_young(a) && is_young(b))) && (a.duration - b.duration).abs() <= slack
}

/// Shifts that put one of a few of the guest's pauses on a like one, and whether ids vouch for it.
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

fn by_time(ours: &[Pause], theirs: &[Pause], mut shift: Nanos) -> Twins {
    let mut twins = Twins { hosts: Vec::with_capacity(theirs.len()), shifts: Vec::new() };
    let mut first_free = 0;
    for their in theirs {
        let since_twin = twins.shifts.last().map_or(Nanos::ZERO, |&(at, _)| their.start - at);
        let (at, slack) = (their.start + shift, SLACK + since_twin.scaled(DRIFT));
        let near = starting_in(ours, Span::new(at - slack, at + slack));
        let like =
            (near.start.max(first_free)..near.end).filter(|&index| are_alike(&ours[index], their));
        // A log gives a Full GC that runs inside a young pause the id of either.
        let like = like.filter(|&index| their.is_full() || !ids_differ(&ours[index], their));
        let twin = like
            .min_by_key(|&index| (ours[index].kind != their.kind, (ours[index].start - at).abs()));
        if let Some(index) = twin {
            first_free = index + 1;
            // A pause that holds another starts sooner, and so says nothing about the clocks.
            if (ours[index].duration - their.duration).abs() < Nanos::from_millis(1)
                || twins.shifts.is_empty()
            {
                shift = ours[index].start - their.start;
            }
            twins.shifts.push((their.start, shift));
        }
        twins.hosts.push(twin.or_else(|| holder(ours, at + their.duration.scaled(0.5))));
    }
    twins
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
fn pair_stragglers(twins: &mut Twins, ours: &[Pause], theirs: &[Pause]) {
    const LATEST: Nanos = Nanos::from_secs(1);
    let mut taken = vec![false; ours.len()];
    for (host, their) in twins.hosts.iter_mut().zip(theirs) {
        // Of ZGC's short pauses, two can seem to overlap when they are only close.
        let is_own = |&index: &usize| {
            !their.kind.is_part_of_cycle()
                || (ours[index].kind == their.kind
                    && !ids_differ(&ours[index], their)
                    && !taken[index])
        };
        *host = host.filter(is_own);
        host.iter().for_each(|&index| taken[index] = true);
    }
    for (index, their) in theirs.iter().enumerate() {
        if twins.hosts[index].is_some() {
            continue;
        }
        let at = twins.place(their.start);
        let near = starting_in(ours, Span::new(at - LATEST, at + LATEST));
        let free = near.filter(|&it| {
            !taken[it] && ours[it].kind == their.kind && !ids_differ(&ours[it], their)
        });
        // Without ids, a pause beyond either end of the log would take its neighbour's twin.
        let free = free.filter(|&it| {
            ours[it].gc_id.is_some() || (ours[it].start - at).abs() <= SLACK + ours[it].duration
        });
        twins.hosts[index] = free.min_by_key(|&it| (ours[it].start - at).abs());
        twins.hosts[index].iter().for_each(|&it| taken[it] = true);
    }
}

/// Pairs the pauses of a cycle whose times were estimated with the host's pauses of that cycle.
fn pair_within_cycles(twins: &mut Twins, ours: &[Pause], guest: &Run) {
    let cycles: BTreeMap<_, _> = guest.cycles.iter().map(|it| (it.place, it.span())).collect();
    for (index, their) in guest.pauses.iter().enumerate() {
        // An estimated pause has no event of its own, and stands at its cycle's.
        let Some(cycle) = cycles.get(&their.place).filter(|_| their.place.line.is_some()) else {
            continue;
        };
        let span = Span::new(twins.place(cycle.from) - SLACK, twins.place(cycle.to));
        let within = starting_in(ours, span)
            .filter(|&it| ours[it].kind.is_part_of_cycle() && !ids_differ(&ours[it], their));
        twins.hosts[index] =
            within.min_by_key(|&it| ours[it].kind != their.kind).or(twins.hosts[index]);
    }
}

fn by_id(ours: &[Pause], theirs: &[Pause]) -> Option<Twins> {
    let key =
        |pause: &Pause| Some((pause.gc_id?, pause.kind.is_part_of_cycle().then_some(pause.kind)));
    let known: BTreeMap<_, usize> =
        ours.iter().enumerate().filter_map(|(index, it)| Some((key(it)?, index))).collect();
    let hosts: Vec<Option<usize>> =
        theirs.iter().map(|their| known.get(&key(their)?).copied()).collect();
    let pairs = hosts.iter().zip(theirs).filter_map(|(&host, their)| Some((&ours[host?], their)));
    let alike = pairs.clone().filter(|(our, their)| are_alike(our, their));
    let shifts: Vec<_> = alike.map(|(our, their)| (their.start, our.start - their.start)).collect();
    (2 * shifts.len() > pairs.count()).then_some(Twins { hosts, shifts })
}
