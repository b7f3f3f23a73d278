//! Puts each record of a stream on the time axis of its piece.

use pausetrail_model::*;

use super::piece::{Piece, ROUNDING, has_own_lane, is_rounded, opening_id};
use crate::record::{Record, Stamp};

impl Piece {
    pub(super) fn note(&mut self, place: Place) -> &mut Self {
        self.identity.place.line = self.identity.place.line.or(place.line);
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

    /// Whether time or ids fall back, so that the record cannot go on with this piece.
    pub(super) fn is_broken_by(&self, layer: EvidenceKind, stamp: Stamp, record: &Record) -> bool {
        /// Threads that print at once can put their stamps a little out of order.
        const JITTER: Nanos = Nanos::from_secs(1);
        if has_own_lane(layer) {
            return false;
        }
        let now = self.moment(stamp);
        let falls_back = |last: Option<Moment>| {
            let half_uptime =
                if self.axis() == Axis::Uptime { last.map(|it| Nanos(it.0 / 2)) } else { None };
            now.zip(last)
                .is_some_and(|(now, last)| last - now > half_uptime.unwrap_or(JITTER).min(JITTER))
        };
        let is_on_another_axis = now.is_none() && !stamp.is_empty() && !self.run.pauses.is_empty();
        match record {
            Record::Pause(pause) => {
                let repeats_id =
                    opening_id(pause).zip(self.identity.ids).is_some_and(|(id, (_, last))| {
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
        !is_shenandoah && self.identity.highest_id >= Some(id)
    }

    #[inline]
    pub(super) fn add(&mut self, stamp: Stamp, record: Record) {
        let timed = self.set_clock(stamp);
        match record {
            Record::Pause(mut pause) => {
                if let Some(id) = opening_id(&pause) {
                    self.identity.ids =
                        Some(self.identity.ids.map_or((id, id), |(lowest, _)| (lowest, id)));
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
            Record::Safepoint(safepoint) if timed.is_none() && self.axis() != Axis::Order => {
                self.note(safepoint.place);
                self.undated_stops.push(self.run.safepoints.len());
                let start = self.run.span.unwrap_or_default().to;
                self.run.safepoints.push(Safepoint { start, ..safepoint });
            }
            Record::Safepoint(safepoint) => {
                self.undated_stops.extend(timed.is_none().then_some(self.run.safepoints.len()));
                let start = self.position(timed, safepoint.total, None, safepoint.place);
                self.run.safepoints.push(Safepoint { start, ..safepoint });
            }
            Record::Tlab(totals) => {
                let at = self.position(timed, Nanos::ZERO, totals.gc_id, totals.place);
                self.run.tlabs.push(TlabTotals { at, ..totals });
            }
            Record::Sample(sample) => {
                let at = self.position(timed, Nanos::ZERO, None, self.identity.place);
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
        self.note(place).identity.highest_id = self.identity.highest_id.max(gc_id);
        let span = match (timed, self.run.span) {
            (Some(start), _) => Span::starting(start, length),
            (None, Some(span)) if self.axis() != Axis::Order => Span::starting(span.to, length),
            (None, _) => {
                let line = place.line.map_or(self.run.pauses.len() as u32, u32::from);
                Span::starting(
                    in_order(self.identity.highest_id.unwrap_or(place.source.0), line),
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
