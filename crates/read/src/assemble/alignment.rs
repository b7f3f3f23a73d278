//! Where the times of a piece fall on the axis of a run, and whether they can.

use pausetrail_model::{
    Axis, BeanSample, EvidenceKind, Moment, Nanos, PauseKind, Run, Span, Tally,
};

use super::pairing::{self, Pairs};
use super::piece::Piece;

/// Two sources of one JVM agree on the time to within this.
const CLOCK_SLACK: Nanos = Nanos::from_secs(5);
/// Every zone is a whole number of these from UTC.
const QUARTER_HOUR: Nanos = Nanos::from_secs(900);

pub(super) enum Alignment {
    /// Two logs on one axis.
    Same,
    /// Two logs on different axes, by the date of each event.
    Dates,
    Shift(Nanos),
    /// By the pauses that both have.
    Paired(Pairs),
    /// The run has nothing that needs an axis, and takes the piece's.
    OwnAxis,
    Nowhere,
}

impl Alignment {
    pub fn shift(&self) -> Option<Nanos> {
        if let Self::Shift(shift) = self { Some(*shift) } else { None }
    }
}

/// For a safepoint log or notes. `None` if its events cannot be put on the run's axis.
pub(super) fn of_log(run: &Piece, piece: &Piece) -> Option<Alignment> {
    if !piece.has_events() || run.axis() == piece.axis() {
        Some(Alignment::Same)
    } else if !run.has_events() {
        Some(Alignment::OwnAxis)
    } else if !run.run.clock.anchors.is_empty() && !piece.run.clock.anchors.is_empty() {
        Some(Alignment::Dates)
    } else {
        (piece.axis() == Axis::Order).then_some(Alignment::Nowhere)
    }
}

/// Whether snapshots are surely dated before the JVM started.
pub(super) fn is_before_start(run: &Run, piece: &Run, alignment: &Alignment) -> bool {
    let are_zoned = run.clock.utc_offset_secs.is_some() && piece.clock.utc_offset_secs.is_some();
    let last = piece.span.zip(alignment.shift()).map(|(span, shift)| span.to + shift);
    are_zoned
        && run.clock.axis == Axis::Uptime
        && last.is_some_and(|at| at + CLOCK_SLACK < Moment(0))
}

/// Whether the two JVMs started at the same time, where both say.
pub(super) fn same_start(run: &Run, piece: &Run) -> Option<bool> {
    let both_uptime = run.clock.axis == Axis::Uptime && piece.clock.axis == Axis::Uptime;
    let apart = by_dates(run, piece).filter(|_| both_uptime)?;
    Some(is_small(apart, run, piece))
}

/// Whether a difference is no more than clocks have, allowing for a zone that was not printed.
fn is_small(difference: Nanos, run: &Run, piece: &Run) -> bool {
    let zones_known = run.clock.utc_offset_secs.is_some() && piece.clock.utc_offset_secs.is_some();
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
fn by_dates(run: &Run, piece: &Run) -> Option<Nanos> {
    let at = piece.span.map_or(Moment::default(), |span| span.from);
    let (wall, middle) = (piece.clock.wall_time(at)?, run.span.unwrap_or_default().middle());
    let host_wall = run.clock.wall_time(middle)?;
    let is_local = piece.clock.utc_offset_secs.is_none()
        && (wall.is_undated() || piece.clock.axis != Axis::Uptime && !is_counters(piece));
    let wall =
        wall - Nanos::from_secs(run.clock.utc_offset_secs.filter(|_| is_local).unwrap_or(0).into());
    match wall.is_undated() || host_wall.is_undated() {
        true => Some(middle + nearest_remainder(wall - host_wall, Nanos::DAY) - at),
        false => Some(run.clock.moment(wall)? - at),
    }
}

/// Counters are stamped by a scraper or a log shipper, in UTC. A JVM's own tools print local time.
pub(super) fn is_counters(run: &Run) -> bool {
    run.has(EvidenceKind::Jstat) || run.has(EvidenceKind::Beans)
}

pub(super) fn by_clocks(run: &Run, piece: &Run) -> Alignment {
    let has_events = !(run.pauses.is_empty()
        && run.cycles.is_empty()
        && run.safepoints.is_empty()
        && run.stalls.is_empty());
    match (run.clock.axis, piece.clock.axis) {
        (Axis::Uptime, Axis::Uptime) => Alignment::Shift(Nanos::ZERO),
        (Axis::Order, _) if !has_events => Alignment::OwnAxis,
        _ => by_dates(run, piece).map_or(Alignment::Nowhere, Alignment::Shift),
    }
}

pub(super) fn of_recording(run: &Run, piece: &Run, same_start: bool) -> Option<Alignment> {
    let by_dates = by_dates(run, piece);
    let alignment = by_clocks(run, piece);
    let by_clocks = alignment.shift();
    let plausible = |shift: Nanos| by_dates.is_none_or(|dated| is_small(shift - dated, run, piece));
    if let Some(pairs) = pairing::find(run, piece, &[by_dates, by_clocks], &plausible) {
        return Some(Alignment::Paired(pairs));
    }
    let fits = match alignment {
        Alignment::Shift(shift) => {
            let shared = run.span.zip(piece.span).and_then(|(run, piece)| {
                run.intersection(Span::starting(piece.from + shift, piece.length()))
            });
            // Pauses in the time that both cover would have been paired.
            let pauses_in = |run: &Run, shift| {
                run.pauses
                    .iter()
                    .any(|it| shared.is_some_and(|shared| shared.contains(it.start + shift)))
            };
            (same_start || shared.is_some())
                && !(pauses_in(run, Nanos::ZERO) && pauses_in(piece, shift))
        }
        Alignment::Nowhere => {
            piece.pauses.is_empty() && piece.safepoints.is_empty() && piece.stalls.is_empty()
        }
        _ => true,
    };
    fits.then_some(alignment)
}

/// Whether the run's first young pauses took as long as a counter says that as many took.
pub(super) fn counts_match_pauses(run: &Run, piece: &Run) -> bool {
    let rows = piece.jstat.iter().filter_map(|row| row.young);
    let scrapes = piece
        .snapshots_of::<BeanSample>()
        .filter_map(|it| it.content.tallies().into_values().max_by_key(|it| it.count));
    let young =
        run.pauses.iter().filter(|it| matches!(it.kind, PauseKind::Young | PauseKind::Mixed));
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

/// Whether one JVM could have given the run's readings and the piece's: no count may fall.
pub(super) fn counts_only_rise(run: &Run, piece: &Run, alignment: &Alignment) -> bool {
    let shift = alignment.shift();
    let placed = |at: Option<Moment>| Some(at? + shift?);
    // Either is the earlier one by its counts, and their times do not say otherwise.
    let in_order =
        |ours_first: bool, theirs_first: bool, ours: Option<Moment>, theirs: Option<Moment>| {
            let gap = ours.zip(placed(theirs)).map_or(Nanos::ZERO, |(ours, theirs)| theirs - ours);
            (ours_first && gap >= Nanos::ZERO - CLOCK_SLACK) || (theirs_first && gap <= CLOCK_SLACK)
        };
    let rows = ends(run.jstat.iter(), piece.jstat.iter())
        .all(|(a, b)| in_order(b.can_follow(a), a.can_follow(b), a.at, b.at));
    rows && ends(run.snapshots_of::<BeanSample>(), piece.snapshots_of()).all(|(a, b)| {
        in_order(b.content.can_follow(a.content), a.content.can_follow(b.content), a.at, b.at)
    })
}

/// The ends of each list, against the ends of the other.
fn ends<T: Copy, List: DoubleEndedIterator<Item = T> + Clone>(
    ours: List,
    theirs: List,
) -> impl Iterator<Item = (T, T)> {
    let both = |mut all: List| all.clone().next().into_iter().chain(all.next_back());
    both(ours).flat_map(move |our| both(theirs.clone()).map(move |their| (our, their)))
}
