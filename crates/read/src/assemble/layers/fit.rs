//! Whether a guest can be of a host's JVM, and where its times then fall on the host's axis.

use pausetrail_model::{
    Axis, BeanSample, EvidenceKind, Moment, Nanos, PauseKind, Run, Span, Tally,
};

use super::twins::{self, Twins};
use crate::assemble::piece::differ;
use crate::host::are_apart;

/// Two sources of one JVM agree on the time to within this.
const CLOCK_SLACK: Nanos = Nanos::from_secs(5);
/// Every zone is a whole number of these from UTC.
const QUARTER_HOUR: Nanos = Nanos::from_secs(900);

pub(super) struct Fit {
    /// Something ties the two together. Otherwise, nothing speaks against it.
    pub sure: bool,
    pub placement: Placement,
}

pub(super) enum Placement {
    /// By the pauses that both have.
    Twins(Twins),
    Shift(Nanos),
    /// The host has nothing that needs an axis, and takes the guest's.
    OwnAxis,
    Nowhere,
}

impl Fit {
    /// The user knows better.
    pub fn forced(host: &Run, guest: &Run) -> Self {
        Self { sure: true, placement: by_clocks(host, guest) }
    }
}

pub(super) fn of(host: &Run, guest: &Run) -> Option<Fit> {
    let (ours, theirs) = (&host.jvm, &guest.jvm);
    let same_start = same_start(host, guest);
    if differ(ours.collector, theirs.collector)
        || ours.native_image
        || same_start == Some(false)
        || is_sibling(host, guest)
    {
        return None;
    }
    let same_pid = ours.pid.zip(theirs.pid).map(|(a, b)| a == b);
    if guest.has(EvidenceKind::Jfr) {
        ours.jdk.intersection(theirs.jdk).filter(|_| same_pid != Some(false))?;
        return of_recording(host, guest, same_start == Some(true));
    }
    // A tool outside a container knows the process by another id, so only a match counts.
    let sure = same_start.or(same_pid) == Some(true) || counts_match(host, guest);
    let placement = by_clocks(host, guest);
    readings_interleave(host, guest, &placement).then_some(Fit { sure, placement })
}

/// Runs of one layer that are known apart: restarts or pods within one source, or the readings of
/// two hosts or processes.
fn is_sibling(host: &Run, guest: &Run) -> bool {
    let (ours, theirs) = (&host.jvm, &guest.jvm);
    guest.layers.iter().all(|&layer| host.has(layer))
        && (guest.sources.iter().any(|it| host.sources.contains(it))
            || are_apart((ours.host.as_deref(), ours.pid), (theirs.host.as_deref(), theirs.pid))
            || (host.layers == guest.layers && differ(ours.pid, theirs.pid)))
}

/// Whether the two JVMs started at the same time, where both say.
fn same_start(host: &Run, guest: &Run) -> Option<bool> {
    let both_uptime = host.clock.axis == Axis::Uptime && guest.clock.axis == Axis::Uptime;
    let apart = by_dates(host, guest).filter(|_| both_uptime)?;
    Some(is_small(apart, host, guest))
}

/// Whether a difference is no more than clocks have, allowing for a zone that was not printed.
fn is_small(difference: Nanos, host: &Run, guest: &Run) -> bool {
    let zones_known = host.clock.utc_offset_secs.is_some() && guest.clock.utc_offset_secs.is_some();
    let in_a_zone = !zones_known && difference.abs() < Nanos::DAY;
    let difference =
        if in_a_zone { nearest_remainder(difference, QUARTER_HOUR) } else { difference };
    difference.abs() <= CLOCK_SLACK
}

fn nearest_remainder(length: Nanos, period: Nanos) -> Nanos {
    Nanos((length.0.saturating_add(period.0 / 2)).rem_euclid(period.0) - period.0 / 2)
}

/// The shift that the dates suggest. A time without a zone is taken to be in the other's, and one
/// without a date on the day that suits.
fn by_dates(host: &Run, guest: &Run) -> Option<Nanos> {
    let at = guest.span.map_or(Moment::default(), |span| span.from);
    let (wall, middle) = (guest.clock.wall_time(at)?, host.span.unwrap_or_default().middle());
    let host_wall = host.clock.wall_time(middle)?;
    let is_local = guest.clock.utc_offset_secs.is_none()
        && (wall.is_undated() || guest.clock.axis != Axis::Uptime && !is_counters(guest));
    let wall = wall
        - Nanos::from_secs(host.clock.utc_offset_secs.filter(|_| is_local).unwrap_or(0).into());
    match wall.is_undated() || host_wall.is_undated() {
        true => Some(middle + nearest_remainder(wall - host_wall, Nanos::DAY) - at),
        false => Some(host.clock.moment(wall)? - at),
    }
}

/// Counters are stamped by a scraper or a log shipper, in UTC. A JVM's own tools print local time.
fn is_counters(run: &Run) -> bool {
    run.has(EvidenceKind::Jstat) || run.has(EvidenceKind::Beans)
}

fn by_clocks(host: &Run, guest: &Run) -> Placement {
    let has_events = !(host.pauses.is_empty()
        && host.cycles.is_empty()
        && host.safepoints.is_empty()
        && host.stalls.is_empty());
    match (host.clock.axis, guest.clock.axis) {
        (Axis::Uptime, Axis::Uptime) => Placement::Shift(Nanos::ZERO),
        (Axis::Order, _) if !has_events => Placement::OwnAxis,
        _ => by_dates(host, guest).map_or(Placement::Nowhere, Placement::Shift),
    }
}

fn of_recording(host: &Run, guest: &Run, same_start: bool) -> Option<Fit> {
    let by_dates = by_dates(host, guest);
    let placement = by_clocks(host, guest);
    let by_clocks = if let Placement::Shift(shift) = placement { Some(shift) } else { None };
    let plausible =
        |shift: Nanos| by_dates.is_none_or(|dated| is_small(shift - dated, host, guest));
    if let Some(twins) = twins::find(host, guest, &[by_dates, by_clocks], &plausible) {
        return Some(Fit { sure: true, placement: Placement::Twins(twins) });
    }
    let fits = match placement {
        Placement::Shift(shift) => {
            let shared = host.span.zip(guest.span).and_then(|(host, guest)| {
                host.intersection(Span::starting(guest.from + shift, guest.length()))
            });
            // Pauses in the time that both cover would have had twins.
            let pauses_in = |run: &Run, shift| {
                run.pauses
                    .iter()
                    .any(|it| shared.is_some_and(|shared| shared.contains(it.start + shift)))
            };
            (same_start || shared.is_some())
                && !(pauses_in(host, Nanos::ZERO) && pauses_in(guest, shift))
        }
        Placement::Nowhere => {
            guest.pauses.is_empty() && guest.safepoints.is_empty() && guest.stalls.is_empty()
        }
        Placement::Twins(_) | Placement::OwnAxis => true,
    };
    fits.then_some(Fit { sure: same_start, placement })
}

/// Whether the host's first young pauses took as long as a counter says that as many took.
fn counts_match(host: &Run, guest: &Run) -> bool {
    let rows = guest.jstat.iter().filter_map(|row| row.young);
    let scrapes = guest
        .snapshots_of::<BeanSample>()
        .filter_map(|it| it.content.tallies().into_values().max_by_key(|it| it.count));
    let young =
        host.pauses.iter().filter(|it| matches!(it.kind, PauseKind::Young | PauseKind::Mixed));
    let logged = young.clone().count() as u64;
    let Some(Tally { count, time }) =
        rows.chain(scrapes).rfind(|it| (1..=logged).contains(&it.count))
    else {
        return false;
    };
    let logged: Nanos = young.take(count as usize).map(|pause| pause.duration).sum();
    (logged - time).abs()
        <= logged.scaled(0.05) + Nanos::from_micros(100).scaled(count as f64 + 10.0)
}

/// Whether one JVM could have given the host's readings and the guest's: no count may fall.
fn readings_interleave(host: &Run, guest: &Run, placement: &Placement) -> bool {
    let shift = if let Placement::Shift(shift) = placement { Some(*shift) } else { None };
    let placed = |at: Option<Moment>| Some(at? + shift?);
    // Either is the earlier one by its counts, and their times do not say otherwise.
    let in_order =
        |ours_first: bool, theirs_first: bool, ours: Option<Moment>, theirs: Option<Moment>| {
            let gap = ours.zip(placed(theirs)).map_or(Nanos::ZERO, |(ours, theirs)| theirs - ours);
            (ours_first && gap >= Nanos::ZERO - CLOCK_SLACK) || (theirs_first && gap <= CLOCK_SLACK)
        };
    let rows = pairs(host.jstat.iter(), guest.jstat.iter())
        .all(|(a, b)| in_order(b.can_follow(a), a.can_follow(b), a.at, b.at));
    rows && pairs(host.snapshots_of::<BeanSample>(), guest.snapshots_of()).all(|(a, b)| {
        in_order(b.content.can_follow(a.content), a.content.can_follow(b.content), a.at, b.at)
    })
}

/// The ends of each list, against the ends of the other.
fn pairs<T: Copy, List: DoubleEndedIterator<Item = T> + Clone>(
    ours: List,
    theirs: List,
) -> impl Iterator<Item = (T, T)> {
    let ends = |mut all: List| all.clone().next().into_iter().chain(all.next_back());
    ends(ours).flat_map(move |our| ends(theirs.clone()).map(move |their| (our, their)))
}
