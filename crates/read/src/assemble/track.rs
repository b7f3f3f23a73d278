//! Collects the records of one stream, and starts a new piece wherever time or ids fall back.

use std::mem;

use pausetrail_model::*;

use super::piece::{Piece, differ, has_own_lane};
use super::{disorder, undated};
use crate::record::{Record, Sink, Stamp};

#[derive(Default)]
pub(crate) struct Track {
    /// The time in the prefix of the current line, for records that have none.
    pub shipped: Stamp,
    /// How many lines had this prefix. One that is seen once is prose, and names nothing.
    pub lines: u64,
    /// How often time or ids fell back so far that a new piece began.
    breaks: usize,
    /// What the repair stage did to its lines.
    pub reordered: bool,
    pub shares_stream: bool,
    /// Its records are in no order, so that a step back no longer begins a piece.
    is_jumbled: bool,
    source: SourceId,
    stream: Name,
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
    pub fn new(source: SourceId, stream: Name) -> Self {
        let lanes = vec![(EvidenceKind::GcLog, Piece::default())];
        Self { source, stream, lanes, ..Self::default() }
    }

    pub fn events(&self) -> usize {
        self.events
    }

    /// How often its log begins anew, or has a pause that began before the one above it.
    pub fn steps_back(&self) -> usize {
        let logs = self.pieces().filter(|piece| disorder::is_log(piece));
        let small: usize = logs.clone().map(disorder::small_steps_back).sum();
        self.breaks.max(logs.count().saturating_sub(1)) + small
    }

    pub fn pieces(&self) -> impl Iterator<Item = &Piece> + Clone {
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
            piece.identity.stream = name.clone();
            piece.run.jvm.merge(jvm.clone());
        }
    }

    pub fn close(mut self, evidence: &mut Evidence, pieces: &mut Vec<Piece>) {
        let source = self.source;
        self.closed.extend(self.lanes.into_iter().map(|(_, piece)| piece));
        self.closed.retain(|piece| !(piece.run.layers.is_empty() && piece.losses.is_empty()));
        self.closed.iter_mut().for_each(undated::place_stops);
        if self.is_jumbled || disorder::is_jumbled(&self.closed) {
            disorder::gather(&mut self.closed);
        }
        let layers = &mut evidence.sources[source.0 as usize].layers;
        let mut line = None;
        for mut piece in self.closed {
            // A piece that is only a header stands after the one before it.
            line = piece.identity.place.line.or(line);
            piece.identity.place.line = line;
            layers.extend(&piece.run.layers);
            (piece.run.sources, piece.identity.place.source) = (vec![source], source);
            (piece.identity.reordered, piece.identity.shares_stream) =
                (self.reordered, self.shares_stream);
            if self.lines > 1 && piece.identity.stream.is_empty() {
                piece.identity.stream = self.stream.clone();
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
                || piece.identity.started
            {
                self.split();
                // Snapshots that were printed before a restart are of the JVM before it.
                for (_, piece) in self.lanes[1..].iter_mut().filter(|_| lane == EvidenceKind::GcLog)
                {
                    if !piece.snapshots.is_empty() {
                        self.closed.push(mem::take(piece));
                    }
                }
            }
            self.lanes[self.current].1.identity.started = true;
        }
        let piece = &mut self.lanes[self.current].1;
        if !piece.run.has(layer) {
            piece.run.layers.push(layer);
        }
        piece
    }

    /// Begins a new piece, unless so many have begun that the lines must be out of order.
    fn step_back(&mut self) {
        const MANY: usize = 1 << 10;
        self.breaks += 1;
        if self.breaks >= MANY && self.breaks.is_power_of_two() {
            self.is_jumbled |= disorder::is_jumbled(&self.closed);
        }
        if !self.is_jumbled {
            self.split();
        }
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
                let mut piece = self.piece(layer);
                if piece.is_broken_by(layer, stamp, &record) {
                    self.step_back();
                    piece = self.piece(layer);
                }
                piece.add(stamp, record);
            }
        }
    }

    fn snapshot(&mut self, taken: Stamp, place: Place, jvm: Jvm, content: SnapshotContent) {
        self.events += 1;
        let above = self.dates.binary_search_by_key(&place, |it| it.0).map(|at| self.dates[at].1);
        let taken = if taken.is_empty() { above.unwrap_or(self.shipped) } else { taken };
        let kind = content.evidence_kind();
        let known = &self.piece(kind).run.jvm;
        let is_other = differ(known.pid, jvm.pid) || differ(known.fingerprint, jvm.fingerprint);
        if is_other && has_own_lane(kind) {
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
