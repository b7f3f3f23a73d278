//! A stretch of one JVM's life in which time only moves forward.

use std::collections::BTreeSet;

use pausetrail_model::{
    Axis, Bytes, EvidenceKind, Loss, Marks, Moment, Name, Nanos, Oom, Pause, Place, Run, Safepoint,
    Signal, Snapshot, Span, StableSort, WallTime,
};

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
    /// The stable part of the prefix, or empty.
    pub origin: Name,
    /// Where its first record stands, or that of the piece that was last joined to it.
    pub place: Place,
    /// It begins with the start of a JVM.
    pub started: bool,
    /// Its stream has the newest line first, or was sorted by something other than time.
    pub reversed: bool,
    /// The pauses that came with no time, and were put right after the record before.
    pub untimed_pauses: usize,
    /// The lowest and highest GC id of a pause that opens a collection.
    pub ids: Option<(u32, u32)>,
    /// The highest GC id of any pause or cycle.
    pub highest_id: Option<u32>,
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

    /// Whether it holds what logs, errors and settings say, rather than counters or a recording.
    pub fn is_log(&self) -> bool {
        !self
            .run
            .layers
            .iter()
            .any(|&layer| has_own_lane(layer) && layer != EvidenceKind::SecondHand)
    }

    pub fn is_readings(&self) -> bool {
        !(self.is_log() || self.run.has(EvidenceKind::Jfr))
    }

    pub fn cover(&mut self, span: Span) {
        self.run.span = Some(self.run.span.map_or(span, |it| it.union(span)));
    }

    pub fn first_moment(&self) -> Moment {
        self.run.span.map(|span| span.from).unwrap_or_default()
    }

    /// When the JVM started, as the clocks stood at `moment`.
    pub fn birth(&self, moment: Moment) -> Option<WallTime> {
        let wall = self.run.clock.wall_time(moment).filter(|_| self.axis() == Axis::Uptime)?;
        Some(wall - Nanos(moment.0))
    }

    /// Whether the clocks show that both are, or are not, one JVM.
    pub fn shares_birth(&self, other: &Self) -> Option<bool> {
        const CLOCK_STEP: Nanos = Nanos::from_secs(2);
        const DRIFT: f64 = 0.000_5;
        let at = other.first_moment();
        let unseen = self.run.span.map_or(Nanos::ZERO, |span| (at - span.to).max(Nanos::ZERO));
        Some((self.birth(at)? - other.birth(at)?).abs() <= CLOCK_STEP + unseen.scaled(DRIFT))
    }

    /// Whether the two say things that cannot both be true of one JVM.
    pub fn contradicts(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.run.jvm, &other.run.jvm);
        differ(ours.collector, theirs.collector)
            || differ(ours.pid, theirs.pid)
            || (ours.version.is_some() && theirs.version.is_some() && ours.jdk != theirs.jdk)
    }

    /// Takes over the records of `other`, which is on the same axis.
    pub fn absorb(&mut self, other: Self) {
        let (run, mut more) = (&mut self.run, other.run);
        if run.clock.axis == Axis::Order {
            drop_known(run, &mut more);
        }
        merge(&mut run.pauses, more.pauses, |pause| pause.start);
        merge(&mut run.safepoints, more.safepoints, |safepoint| safepoint.start);
        merge(&mut run.clock.anchors, more.clock.anchors, |&(at, _)| at);
        run.cycles.extend(more.cycles);
        run.stalls.extend(more.stalls);
        run.tlabs.extend(more.tlabs);
        run.gaps.extend(more.gaps);
        run.losses.extend(more.losses);
        run.sources.extend(more.sources);
        let layers: Vec<_> = more.layers.into_iter().filter(|&it| !run.has(it)).collect();
        run.layers.extend(layers);
        run.jvm.merge(more.jvm);
        run.clock.utc_offset_secs = run.clock.utc_offset_secs.or(more.clock.utc_offset_secs);
        if let Some(span) = more.span {
            self.cover(span);
        }
        self.untimed_pauses += other.untimed_pauses;
        self.ooms.extend(other.ooms);
        self.signals.extend(other.signals);
        self.snapshots.extend(other.snapshots);
        self.losses.extend(other.losses);
        self.ids =
            self.ids.into_iter().chain(other.ids).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        self.highest_id = self.highest_id.max(other.highest_id);
        if self.origin.is_empty() && other.ids.is_some() {
            self.origin = other.origin;
        }
    }

    /// Moves every event onto another axis, keeping their order.
    pub fn map_moments(&mut self, map: &dyn Fn(Moment) -> Moment) {
        let run = &mut self.run;
        let spans = run
            .gaps
            .iter_mut()
            .chain(&mut run.span)
            .chain(run.losses.iter_mut().flat_map(|it| &mut it.span))
            .flat_map(|it| [&mut it.from, &mut it.to]);
        (run.pauses.iter_mut().map(|it| &mut it.start))
            .chain(run.cycles.iter_mut().map(|it| &mut it.start))
            .chain(run.stalls.iter_mut().map(|it| &mut it.start))
            .chain(run.safepoints.iter_mut().map(|it| &mut it.start))
            .chain(run.tlabs.iter_mut().map(|it| &mut it.at))
            .chain(run.jstat.iter_mut().flat_map(|it| &mut it.at))
            .chain(run.snapshots.iter_mut().flat_map(|it| &mut it.at))
            .chain(run.ooms.iter_mut().flat_map(|it| &mut it.at))
            .chain(run.signals.iter_mut().flat_map(|it| &mut it.at))
            .chain(run.samples.iter_mut().map(|it| &mut it.at))
            .chain(run.clock.anchors.iter_mut().map(|(at, _)| at))
            .chain(spans)
            .for_each(|moment| *moment = map(*moment));
    }
}

/// These have clocks and counts of their own, so they start as runs apart from the log.
pub(super) fn has_own_lane(kind: EvidenceKind) -> bool {
    use EvidenceKind::{Errors, GcLog, SafepointLog, Settings};
    !matches!(kind, GcLog | SafepointLog | Errors | Settings)
}

/// The id of a pause that is the first of its collection. Such ids only rise within a run.
pub(super) fn opening_id(pause: &Pause) -> Option<u32> {
    let opens =
        !pause.kind.is_part_of_cycle() || pause.kind == pausetrail_model::PauseKind::InitialMark;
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
