//! A stretch of one JVM's life in which time only moves forward.

use pausetrail_model::{
    Axis, Bytes, EvidenceKind, Loss, Marks, Moment, Nanos, Oom, Pause, PauseKind, Place, Run,
    Safepoint, Signal, Snapshot, Span, StableSort,
};

use super::identity::Identity;
use crate::record::Stamp;

/// How far the start of a pause may be moved to keep it in the order of its log.
pub(super) const ROUNDING: Nanos = Nanos::from_millis(2);
/// How many events at about one moment are searched for a copy.
pub(super) const SIMULTANEOUS: usize = 32;

/// Until the run is finished, moments on the `Elapsed` axis count from the epoch, and those on the
/// `Order` axis are a GC id and a line number. So pieces can be compared, and joined as they are.
#[derive(Clone, Default)]
pub(crate) struct Piece {
    pub run: Run,
    /// These may be stamped by another clock than the log's, so they are placed last.
    pub ooms: Vec<(Stamp, Oom)>,
    pub signals: Vec<(Stamp, Signal)>,
    pub snapshots: Vec<(Stamp, Snapshot)>,
    /// Until they are placed, their spans start at zero.
    pub losses: Vec<(Stamp, Loss)>,
    pub identity: Identity,
    /// The files or pastes that it is made of, in order of time.
    pub parts: Vec<Part>,
    /// The pauses that came with no time, and were put right after the record before.
    pub untimed_pauses: usize,
    /// The indexes of the safepoints that came with no time, until they are placed.
    pub undated_stops: Vec<usize>,
}

/// An unbroken stretch of a log.
#[derive(Clone, Copy)]
pub(crate) struct Part {
    pub span: Span,
    pub place: Place,
    /// Its number in a rotated set.
    pub number: Option<u32>,
    /// The mean time from one pause to the next, if it has enough of them.
    pub pace: Option<Nanos>,
}

impl Part {
    /// Whether far more time than usual passed between this part and the next.
    pub fn is_long_before(&self, next: &Self) -> bool {
        const FAR_LONGER: f64 = 20.0;
        let pace = self.pace.max(next.pace).map(|pace| pace.max(Nanos::from_millis(100)));
        pace.is_some_and(|pace| next.span.from - self.span.to > pace.scaled(FAR_LONGER))
    }
}

impl Piece {
    pub fn axis(&self) -> Axis {
        self.run.clock.axis
    }

    pub fn has_collections(&self) -> bool {
        !(self.run.pauses.is_empty() && self.run.cycles.is_empty())
    }

    /// Whether it has records that need a place on the axis.
    pub fn has_events(&self) -> bool {
        self.run.span.is_some()
    }

    pub fn is_second_hand(&self) -> bool {
        self.run.layers == [EvidenceKind::SecondHand]
    }

    /// Whether it holds what a tool read off a JVM: jstat rows or snapshots.
    pub fn is_readings(&self) -> bool {
        matches!(self.run.layers[..], [kind] if is_reading(kind))
    }

    /// All of it as one part.
    pub fn part(&self, number: Option<u32>) -> Option<Part> {
        let pace = match &self.run.pauses[..] {
            all @ [first, _, .., last] => {
                Some((last.start - first.start).scaled(1.0 / (all.len() - 1) as f64))
            }
            _ => None,
        };
        Some(Part { span: self.run.span?, place: self.identity.place, number, pace })
    }

    pub fn cover(&mut self, span: Span) {
        self.run.span = Some(self.run.span.map_or(span, |it| it.union(span)));
    }

    pub fn first_moment(&self) -> Moment {
        self.run.span.map(|span| span.from).unwrap_or_default()
    }

    /// Takes over the records of `other`, which is on the same axis.
    pub fn absorb(&mut self, other: Self) {
        // Every field is named, so that a new one cannot be forgotten here.
        let Self {
            run: more,
            ooms,
            signals,
            snapshots,
            losses,
            identity,
            parts,
            untimed_pauses,
            undated_stops: _,
        } = other;
        self.ooms.extend(ooms);
        self.signals.extend(signals);
        self.snapshots.extend(snapshots);
        self.losses.extend(losses);
        self.identity.merge(identity);
        merge(&mut self.parts, parts, |part| part.span.from);
        self.untimed_pauses += untimed_pauses;

        let Run {
            label: _,
            restart: _,
            sources,
            layers,
            jvm,
            clock,
            span,
            gaps,
            losses,
            pauses,
            cycles,
            stalls,
            safepoints,
            tlabs,
            ooms,
            signals,
            jstat,
            samples,
            snapshots,
            sightings,
        } = more;
        span.into_iter().for_each(|span| self.cover(span));
        let run = &mut self.run;
        run.sources.extend(sources);
        let layers: Vec<_> = layers.into_iter().filter(|&kind| !run.has(kind)).collect();
        run.layers.extend(layers);
        run.jvm.merge(jvm);
        run.clock.utc_offset_secs = run.clock.utc_offset_secs.or(clock.utc_offset_secs);
        merge(&mut run.clock.anchors, clock.anchors, |&(at, _)| at);
        merge(&mut run.pauses, pauses, |pause| pause.start);
        merge(&mut run.safepoints, safepoints, |safepoint| safepoint.start);
        run.gaps.extend(gaps);
        run.losses.extend(losses);
        run.cycles.extend(cycles);
        run.stalls.extend(stalls);
        run.tlabs.extend(tlabs);
        run.ooms.extend(ooms);
        run.signals.extend(signals);
        run.jstat.extend(jstat);
        run.samples.extend(samples);
        run.snapshots.extend(snapshots);
        run.sightings.extend(sightings);
    }

    /// Moves every event onto another axis, keeping their order.
    pub fn map_moments(&mut self, map: &dyn Fn(Moment) -> Moment) {
        self.optional_moments().flatten().for_each(|moment| *moment = map(*moment));
        let run = &mut self.run;
        let spans = (run.gaps.iter_mut().chain(&mut run.span))
            .chain(run.losses.iter_mut().flat_map(|it| &mut it.span))
            .chain(self.parts.iter_mut().map(|it| &mut it.span));
        (run.pauses.iter_mut().map(|it| &mut it.start))
            .chain(run.cycles.iter_mut().map(|it| &mut it.start))
            .chain(run.stalls.iter_mut().map(|it| &mut it.start))
            .chain(run.safepoints.iter_mut().map(|it| &mut it.start))
            .chain(run.tlabs.iter_mut().map(|it| &mut it.at))
            .chain(run.samples.iter_mut().map(|it| &mut it.at))
            .chain(run.clock.anchors.iter_mut().map(|(at, _)| at))
            .chain(spans.flat_map(|it| [&mut it.from, &mut it.to]))
            .for_each(|moment| *moment = map(*moment));
    }

    /// The times of the records that can do without one.
    pub fn optional_moments(&mut self) -> impl Iterator<Item = &mut Option<Moment>> {
        let run = &mut self.run;
        (run.ooms.iter_mut().map(|it| &mut it.at))
            .chain(run.signals.iter_mut().map(|it| &mut it.at))
            .chain(run.jstat.iter_mut().map(|it| &mut it.at))
            .chain(run.snapshots.iter_mut().map(|it| &mut it.at))
    }
}

fn is_reading(kind: EvidenceKind) -> bool {
    has_own_lane(kind) && !matches!(kind, EvidenceKind::Jfr | EvidenceKind::SecondHand)
}

/// These have clocks and counts of their own, so they start as runs apart from the log.
pub(super) fn has_own_lane(kind: EvidenceKind) -> bool {
    use EvidenceKind::{Errors, GcLog, SafepointLog, Settings};
    !matches!(kind, GcLog | SafepointLog | Errors | Settings)
}

/// The id of a pause that is the first of its collection. Such ids only rise within a run.
pub(super) fn opening_id(pause: &Pause) -> Option<u32> {
    let opens = match pause.kind {
        // Only CMS gives sizes here. It takes the id before its safepoint, so others may go first.
        PauseKind::InitialMark => pause.heap.is_none(),
        kind => !kind.is_part_of_cycle(),
    };
    pause.gc_id.filter(|_| opens && !pause.marks.contains(Marks::SECOND_HAND))
}

/// Whether two pauses at one moment are the same. JDK 8's G1 gives the heap on a later line, which
/// either copy may have been cut off from.
pub(super) fn is_copy(one: &Pause, other: &Pause) -> bool {
    (one.duration, one.gc_id) == (other.duration, other.gc_id)
        && (one.gc_id.is_none() || one.heap == other.heap)
}

/// Whether two pauses within [`ROUNDING`] may be at one time. Only one with an id is ever moved.
pub(super) fn may_coincide(one: &Pause, other: &Pause) -> bool {
    one.gc_id.is_some() || one.start == other.start
}

/// What tells two pauses in a row from all others, when they have neither times nor ids. JDK 8
/// gives durations to seven digits, but in a long and steady log one alone does come again.
pub(super) fn fingerprint(pair: &[Pause]) -> Option<[(Nanos, Bytes); 2]> {
    let print = |pause: &Pause| {
        let is_exact = pause.gc_id.is_none() && !pause.marks.contains(Marks::SECOND_HAND);
        Some((pause.duration, pause.heap.filter(|_| is_exact)?.before()))
    };
    Some([print(pair.first()?)?, print(pair.get(1)?)?])
}

/// A row of the statistics table up to JDK 11, which has whole milliseconds and may be printed late.
pub(super) fn is_rounded(safepoint: &Safepoint) -> bool {
    safepoint.running_threads.is_some() && safepoint.total.0 % Nanos::from_millis(1).0 == 0
}

/// Whether both are known, and are not the same.
pub(crate) fn differ<T: PartialEq>(one: Option<T>, other: Option<T>) -> bool {
    one.zip(other).is_some_and(|(one, other)| one != other)
}

/// Sorts only where the two lists overlap, so that joining many pieces stays linear.
fn merge<T>(list: &mut Vec<T>, mut more: Vec<T>, start: fn(&T) -> Moment) {
    let Some(first) = more.first().map(start) else { return };
    let overlap = list.partition_point(|it| start(it) <= first);
    let is_in_order = overlap == list.len();
    match list.is_empty() {
        true => *list = more,
        false => list.append(&mut more),
    }
    if !is_in_order {
        list[overlap..].stable_sort_by_key(start);
    }
}
