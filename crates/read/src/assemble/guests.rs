//! Joins sources that name no JVM (safepoint logs, errors, settings) to the run that they fit.

use pausetrail_model::{Ambiguity, Axis, Nanos, Place, Source, Span};

use super::piece::{Piece, is_rounded};
use super::{Attachment, NEARBY, chain};

/// A log shows nothing while the JVM has no need to collect.
const QUIET: Nanos = Nanos::from_secs(3_600);

/// Why a guest is taken to belong to a run. Earlier fields weigh more.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    same_pid: bool,
    same_stops: bool,
    same_origin: bool,
    /// The run that was writing when the guest's first line was.
    precedes: Option<Place>,
    same_time: bool,
    same_folder: bool,
}

/// `runs` are in the order of the input, and those that the guests become are added at the end.
pub(super) fn join(
    runs: &mut Vec<Piece>,
    guests: Vec<Piece>,
    sources: &[Source],
    attachments: &[Attachment],
) -> Vec<Ambiguity> {
    let hosts = runs.len();
    let (mut ambiguities, mut strays) = (Vec::new(), Vec::new());
    for guest in guests {
        let here = runs[..hosts].partition_point(|run| run.place <= guest.place);
        let nearby = here.saturating_sub(NEARBY)..hosts.min(here + NEARBY);
        let mut fits: Vec<(Fit, usize)> = (nearby.chain(strays.iter().rev().take(NEARBY).copied()))
            .filter_map(|at| Some((fit(&runs[at], &guest, sources)?, at)))
            .collect();
        let best = fits.iter().map(|&(fit, _)| fit).max();
        fits.retain(|&(fit, _)| Some(fit) == best);
        let name = &sources[guest.place.source.0 as usize].name;
        let attachment = attachments.iter().rfind(|it| it.source_name == *name);
        let chosen = attachment.and_then(|it| {
            runs.iter().position(|run| it.names(&run.run) && can_place(run, &guest))
        });
        match (chosen, fits.as_slice()) {
            (Some(at), _) | (None, &[(_, at)]) => admit(&mut runs[at], guest),
            (None, []) => {
                strays.push(runs.len());
                runs.push(guest);
            }
            (None, _) => {
                let candidates = fits.iter().map(|&(_, at)| at).collect();
                ambiguities.push(Ambiguity { source: guest.place.source, candidates });
                runs.push(guest);
            }
        }
    }
    ambiguities
}

fn fit(run: &Piece, guest: &Piece, sources: &[Source]) -> Option<Fit> {
    let same_source = run.run.sources.contains(&guest.place.source);
    let is_elsewhere = same_source
        && !run.origin.is_empty()
        && !guest.origin.is_empty()
        && run.origin.split(' ').next() != guest.origin.split(' ').next()
        && chain::family(run, sources) != chain::family(guest, sources);
    let is_restart =
        same_source && guest.started && run.origin == guest.origin && run.place <= guest.place;
    if is_elsewhere
        || is_restart
        || run.contradicts(guest)
        || !can_place(run, guest)
        || !is_timely(run, guest)
    {
        return None;
    }
    let folder =
        |piece: &Piece| sources[piece.place.source.0 as usize].name.rsplit_once('/').map(|it| it.0);
    let is_victim =
        |pid: u32| run.run.jvm.pid == Some(pid) || run.origin.ends_with(&format!(" {pid}"));
    let mut pids = guest.ooms.iter().filter_map(|(_, oom)| oom.pid).chain(guest.run.jvm.pid);
    let dates = guest.ooms.iter().filter_map(|(stamp, _)| run.moment(*stamp));
    let is_within = |at| {
        run.run
            .span
            .is_some_and(|span| Span::new(span.from, span.to + Nanos::from_secs(60)).contains(at))
    };
    Some(Fit {
        same_pid: pids.any(is_victim),
        same_stops: shares_stops(run, guest),
        same_origin: !guest.origin.is_empty() && run.origin == guest.origin,
        precedes: (run.place.source == guest.place.source && run.place <= guest.place)
            .then_some(run.place),
        same_time: run.shares_birth(guest) == Some(true) || { dates }.any(is_within),
        same_folder: folder(run) == folder(guest),
    })
}

/// Whether the guest's events can be put on the run's axis.
fn can_place(run: &Piece, guest: &Piece) -> bool {
    let by_date = !run.run.clock.anchors.is_empty() && !guest.run.clock.anchors.is_empty();
    !guest.has_events()
        || !run.has_events()
        || run.axis() == guest.axis()
        || by_date
        || guest.axis() == Axis::Order
}

fn is_timely(run: &Piece, guest: &Piece) -> bool {
    let (Some(ours), Some(theirs)) = (run.run.span, guest.run.span) else { return true };
    if run.axis() != guest.axis() || run.axis() == Axis::Order {
        return true;
    }
    let has_own_stops =
        |piece: &Piece| piece.run.safepoints.first().is_some_and(|it| !is_rounded(it));
    let rivals = has_own_stops(run)
        && has_own_stops(guest)
        && ours.overlap(theirs) > Nanos::ZERO
        && !chain::repeats(run, guest);
    let is_near = Span::new(ours.from - QUIET, ours.to + QUIET).intersection(theirs).is_some();
    !rivals && run.shares_birth(guest).unwrap_or(is_near)
}

/// Whether the guest's safepoints enclose the run's pauses, as those of one JVM must.
fn shares_stops(run: &Piece, guest: &Piece) -> bool {
    const PRECISION: Nanos = Nanos::from_millis(3);
    let (pauses, stops) = (&run.run.pauses, &guest.run.safepoints);
    let Some(first) = stops.first().filter(|_| run.axis() == guest.axis()) else { return false };
    let sample = pauses[pauses.partition_point(|it| it.start < first.start)..].iter().take(8);
    let enclosed = sample.clone().filter(|pause| {
        let before = &stops[..stops.partition_point(|it| it.start <= pause.start + PRECISION)];
        before
            .iter()
            .rev()
            .take(4)
            .any(|it| it.total >= pause.duration && it.span().to + PRECISION >= pause.end())
    });
    enclosed.count() * 2 > sample.count()
}

fn admit(run: &mut Piece, mut guest: Piece) {
    if !run.has_events() {
        run.run.clock.axis = guest.axis();
    } else if guest.has_events() && guest.axis() != run.axis() {
        let (ours, theirs) = (&run.run.clock, std::mem::take(&mut guest.run.clock));
        // An application writes local time without saying so.
        let zone = ours.utc_offset_secs.filter(|_| theirs.utc_offset_secs.is_none()).unwrap_or(0);
        let end = run.run.span.unwrap_or_default().to;
        guest.map_moments(&|at| {
            let wall = theirs.wall_time(at).map(|wall| wall - Nanos::from_secs(zone.into()));
            wall.and_then(|wall| ours.moment(wall)).unwrap_or(end)
        });
    }
    if guest.is_second_hand() && run.has_collections() && !run.is_second_hand() {
        // The log is the better witness, and the two cannot be matched pause by pause.
        guest.run.pauses.clear();
    }
    if !run.run.clock.anchors.is_empty() {
        guest.run.clock.anchors.clear();
    }
    run.absorb(guest);
}
