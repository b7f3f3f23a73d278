//! Collects the records of one stream, and starts a new piece wherever time or ids fall back.

use std::mem;

use pausetrail_model::*;

use super::piece::{Piece, ROUNDING, differ, has_own_lane, is_rounded, opening_id};
use crate::record::{Record, Sink, Stamp};

pub(crate) struct Track {
    /// The time in the prefix of the current line, for records that have none.
    pub shipped: Stamp,
    /// How many lines had this prefix. One that is seen once is prose, and names nothing.
    pub lines: u64,
    /// How often time or ids fell back so far that a new piece began.
    pub breaks: usize,
    source: SourceId,
    origin: Name,
    /// The piece that is growing in each lane. The first is the log's.
    lanes: Vec<(EvidenceKind, Piece)>,
    current: usize,
    /// The next record is the first of a new JVM.
    restarting: bool,
    closed: Vec<Piece>,
    /// The first lines of the readings that have a date above them, in order.
    dates: Vec<(Place, Stamp)>,
    requests: Vec<Request>,
    problems: Vec<String>,
    events: usize,
}

impl Track {
    pub fn new(source: SourceId, origin: Name) -> Self {
        Self {
            shipped: Stamp::default(),
            lines: 0,
            breaks: 0,
            source,
            origin,
            lanes: vec![(EvidenceKind::GcLog, Piece::default())],
            current: 0,
            restarting: false,
            closed: Vec::new(),
            dates: Vec::new(),
            requests: Vec::new(),
            problems: Vec::new(),
            events: 0,
        }
    }

    pub fn events(&self) -> usize {
        self.events
    }

    /// The breaks, and the pauses that began a little before the one above them.
    pub fn steps_back(&self) -> usize {
        let pairs = self.pieces().flat_map(|piece| piece.run.pauses.windows(2));
        self.breaks + pairs.filter(|pair| pair[1].start < pair[0].start).count()
    }

    /// How much is known of the pauses, beyond their lengths.
    pub fn details(&self) -> usize {
        self.pieces().flat_map(|piece| &piece.run.pauses).map(Pause::details).sum()
    }

    fn pieces(&self) -> impl Iterator<Item = &Piece> {
        self.closed.iter().chain(self.lanes.iter().map(|(_, piece)| piece))
    }

    /// Gives a time to the snapshot that starts on this line, should it state none.
    pub fn date_snapshot(&mut self, start: Place, date: Stamp) {
        self.dates.push((start, date));
    }

    /// Says whose the counters and histograms are. The name may be empty.
    pub fn describe_readings(&mut self, name: &Name, jvm: &Jvm) {
        let pieces = self.closed.iter_mut().chain(self.lanes.iter_mut().map(|(_, piece)| piece));
        for piece in pieces.filter(|piece| piece.is_readings()) {
            piece.origin = name.clone();
            piece.run.jvm.merge(jvm.clone());
        }
    }

    pub fn close(mut self, evidence: &mut Evidence, pieces: &mut Vec<Piece>) {
        let source = self.source;
        self.closed.extend(self.lanes.into_iter().map(|(_, piece)| piece));
        self.closed.retain(|piece| !(piece.run.layers.is_empty() && piece.losses.is_empty()));
        let pauses: usize = self.closed.iter().map(|piece| piece.run.pauses.len()).sum();
        let reversed = self.closed.len() > 2 && pauses <= 3 * self.closed.len();
        let layers = &mut evidence.sources[source.0 as usize].layers;
        let mut line = None;
        for mut piece in self.closed {
            // A piece that is only a header stands after the one before it.
            line = piece.place.line.or(line);
            piece.place.line = line;
            layers.extend(&piece.run.layers);
            (piece.run.sources, piece.place.source, piece.reversed) =
                (vec![source], source, reversed);
            // With the newest line first, the header comes last, and nothing follows it.
            piece.started &= !reversed || piece.has_events();
            if self.lines > 1 && piece.origin.is_empty() {
                piece.origin = self.origin.clone();
            }
            piece.run.pauses.shrink_to_fit();
            piece.run.safepoints.shrink_to_fit();
            pieces.push(piece);
        }
        if !self.requests.is_empty() {
            layers.push(EvidenceKind::Requests);
            evidence.requests.push(RequestLog { requests: self.requests });
        }
        layers.stable_sort();
        layers.dedup();
        evidence
            .problems
            .extend(self.problems.into_iter().map(|message| Problem { source, message }));
    }

    #[inline]
    fn piece(&mut self, layer: EvidenceKind) -> &mut Piece {
        let lane = if has_own_lane(layer) { layer } else { EvidenceKind::GcLog };
        self.current = self.lanes.iter().position(|it| it.0 == lane).unwrap_or_else(|| {
            self.lanes.push((lane, Piece::default()));
            self.lanes.len() - 1
        });
        if mem::take(&mut self.restarting) {
            let piece = &self.lanes[self.current].1;
            if lane != EvidenceKind::GcLog
                || piece.has_events()
                || !piece.ooms.is_empty()
                || piece.started
            {
                self.split();
            }
            self.lanes[self.current].1.started = true;
        }
        let piece = &mut self.lanes[self.current].1;
        if !piece.run.has(layer) {
            piece.run.layers.push(layer);
        }
        piece
    }

    fn split(&mut self) {
        self.closed.push(mem::take(&mut self.lanes[self.current].1));
    }
}

impl Sink for Track {
    fn push(&mut self, layer: EvidenceKind, stamp: Stamp, record: Record) {
        self.events += 1;
        let stamp = if stamp.is_empty() { self.shipped } else { stamp };
        match record {
            Record::Request(request) => self.requests.push(request),
            Record::Oom(oom) => self.piece(layer).note(oom.place).ooms.push((stamp, oom)),
            Record::Signal(signal) => {
                self.piece(layer).note(signal.place).signals.push((stamp, signal))
            }
            _ => {
                if self.piece(layer).is_broken_by(layer, stamp, &record) {
                    self.breaks += 1;
                    self.split();
                }
                self.piece(layer).add(stamp, record);
            }
        }
    }

    fn snapshot(&mut self, taken: Stamp, place: Place, jvm: Jvm, content: SnapshotContent) {
        self.events += 1;
        let above = self.dates.binary_search_by_key(&place, |it| it.0).map(|at| self.dates[at].1);
        let taken = if taken.is_empty() { above.unwrap_or(self.shipped) } else { taken };
        let kind = content.evidence_kind();
        if differ(self.piece(kind).run.jvm.pid, jvm.pid) && has_own_lane(kind) {
            self.split();
        }
        let piece = self.piece(kind).note(place);
        piece.run.jvm.merge(jvm);
        piece.snapshots.push((taken, Snapshot { at: None, taken: taken.wall, place, content }));
    }

    fn loss(&mut self, start: Stamp, length: Nanos, place: Place, kind: LossKind) {
        self.events += 1;
        let loss = Loss { kind, span: Some(Span::starting(Moment::default(), length)), place };
        self.lanes[0].1.note(place).losses.push((start, loss));
    }

    #[inline]
    fn jvm(&mut self, layer: EvidenceKind) -> &mut Jvm {
        &mut self.piece(layer).run.jvm
    }

    fn last_oom(&mut self) -> Option<&mut Oom> {
        self.lanes[0].1.ooms.last_mut().map(|(_, oom)| oom)
    }

    fn jvm_started(&mut self) {
        self.restarting = true;
    }

    fn problem(&mut self, message: String) {
        self.problems.push(message);
    }
}

impl Piece {
    fn note(&mut self, place: Place) -> &mut Self {
        self.place.line = self.place.line.or(place.line);
        self
    }

    /// Where a stamp falls on this piece's axis, if it can be told.
    pub(super) fn moment(&self, stamp: Stamp) -> Option<Moment> {
        let by_wall = || self.run.clock.moment(stamp.wall?);
        match self.axis() {
            Axis::Uptime => stamp.uptime.map(|uptime| Moment(uptime.0)).or_else(by_wall),
            Axis::Elapsed => by_wall(),
            Axis::Order => None,
        }
    }

    fn is_broken_by(&self, layer: EvidenceKind, stamp: Stamp, record: &Record) -> bool {
        /// Threads that print at once can put their stamps a little out of order.
        const JITTER: Nanos = Nanos::from_secs(1);
        if has_own_lane(layer) {
            return false;
        }
        let now = self.moment(stamp);
        let falls_back = |last: Option<Moment>| {
            let since_birth =
                if self.axis() == Axis::Uptime { last.map(|it| Nanos(it.0 / 2)) } else { None };
            now.zip(last)
                .is_some_and(|(now, last)| last - now > since_birth.unwrap_or(JITTER).min(JITTER))
        };
        let is_on_another_axis = now.is_none() && !stamp.is_empty() && self.has_collections();
        match record {
            Record::Pause(pause) => {
                let repeats_id = opening_id(pause).zip(self.ids).is_some_and(|(id, (_, last))| {
                    id < last
                        || (id == last && !pause.kind.is_part_of_cycle() && self.has_ended(id))
                });
                repeats_id
                    || is_on_another_axis
                    || falls_back(self.run.pauses.last().map(|it| it.start))
            }
            Record::Safepoint(safepoint) if !is_rounded(safepoint) => {
                falls_back(self.run.safepoints.last().map(|it| it.start))
            }
            _ => false,
        }
    }

    /// Shenandoah may finish a cycle in a degenerated pause under the cycle's own id.
    fn has_ended(&self, id: u32) -> bool {
        let is_shenandoah = self.run.jvm.collector == Some(Collector::Shenandoah);
        !is_shenandoah && self.highest_id >= Some(id)
    }

    #[inline]
    fn add(&mut self, stamp: Stamp, record: Record) {
        let timed = self.set_clock(stamp);
        match record {
            Record::Pause(mut pause) => {
                if let Some(id) = opening_id(&pause) {
                    self.ids = Some(self.ids.map_or((id, id), |(lowest, _)| (lowest, id)));
                }
                self.untimed_pauses += usize::from(timed.is_none());
                pause.start = self.position(timed, pause.duration, pause.gc_id, pause.place);
                keep_in_order(self.run.pauses.last(), &mut pause);
                self.run.pauses.push(pause);
            }
            Record::Cycle(mut cycle) => {
                cycle.start = self.position(
                    timed,
                    cycle.duration.unwrap_or_default(),
                    cycle.gc_id,
                    cycle.place,
                );
                if let Some(id) = cycle.gc_id.filter(|_| self.axis() == Axis::Order) {
                    cycle.start = in_order(id, 0);
                }
                self.run.cycles.push(cycle);
            }
            Record::Stall(stall) => {
                let start = self.position(timed, stall.duration, None, stall.place);
                self.run.stalls.push(Stall { start, ..stall });
            }
            Record::Safepoint(safepoint) => {
                let start = self.position(timed, safepoint.total, None, safepoint.place);
                self.run.safepoints.push(Safepoint { start, ..safepoint });
            }
            Record::Tlab(totals) => {
                let at = self.position(timed, Nanos::ZERO, totals.gc_id, totals.place);
                self.run.tlabs.push(TlabTotals { at, ..totals });
            }
            Record::Sample(sample) => {
                let at = self.position(timed, Nanos::ZERO, None, self.place);
                self.run.samples.push(StackSample { at, ..sample });
            }
            Record::Jstat(row) => {
                let at = timed.inspect(|&at| self.cover(Span::new(at, at)));
                self.run.jstat.push(JstatSample { at, ..row });
            }

            Record::Oom(_) | Record::Signal(_) | Record::Request(_) => {}
        }
    }

    /// Lets the first stamp choose the axis, and later ones correct the date of it.
    pub(super) fn set_clock(&mut self, stamp: Stamp) -> Option<Moment> {
        let by_wall = stamp.wall.map(|wall| Moment(wall.0));
        let own = stamp.uptime.map(|uptime| Moment(uptime.0)).or(by_wall)?;
        if self.axis() == Axis::Order {
            self.map_moments(&|_| own);
            self.run.clock.axis = if stamp.uptime.is_some() { Axis::Uptime } else { Axis::Elapsed };
        }
        let is_own_axis = stamp.uptime.is_some() == (self.axis() == Axis::Uptime);
        let clock = &mut self.run.clock;
        clock.utc_offset_secs = clock.utc_offset_secs.or(stamp.utc_offset_secs);
        if let Some(wall) = stamp.wall.filter(|_| is_own_axis) {
            // A time without a zone comes from a log shipper, and often has whole seconds.
            let tolerance =
                Nanos::from_millis(if stamp.utc_offset_secs.is_some() { 20 } else { 1_500 });
            let drifted = |&(at, then): &(Moment, WallTime)| {
                own > at && ((wall - then) - (own - at)).abs() > tolerance
            };
            if clock.anchors.last().is_none_or(drifted) {
                clock.anchors.push((own, wall));
            }
        }
        self.moment(stamp)
    }

    /// A record without a time goes after the one before it.
    #[inline]
    fn position(
        &mut self,
        timed: Option<Moment>,
        length: Nanos,
        gc_id: Option<u32>,
        place: Place,
    ) -> Moment {
        self.note(place).highest_id = self.highest_id.max(gc_id);
        let span = match (timed, self.run.span) {
            (Some(start), _) => Span::starting(start, length),
            (None, Some(span)) if self.axis() != Axis::Order => Span::starting(span.to, length),
            (None, _) => {
                let line = place.line.map_or(self.run.pauses.len() as u32, u32::from);
                Span::starting(
                    in_order(self.highest_id.unwrap_or(place.source.0), line),
                    Nanos::ZERO,
                )
            }
        };
        self.cover(span);
        span.from
    }
}

/// A start is worked out from a rounded end, which can put it before that of the pause above.
fn keep_in_order(last: Option<&Pause>, pause: &mut Pause) {
    if let Some(last) = last.filter(|last| pause.span().contains(last.start))
        && last.start - pause.start <= ROUNDING
        && pause.gc_id.is_some()
    {
        pause.start = last.start;
    }
}

fn in_order(gc_id: u32, line: u32) -> Moment {
    Moment((i64::from(gc_id) << 31) + i64::from(line.min(u32::MAX >> 1)))
}
