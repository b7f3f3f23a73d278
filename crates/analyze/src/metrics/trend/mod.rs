//! Leak, too small, or warming up: one judgement of how a space's use changes, for the heap and
//! for metaspace.
//!
//! What any collection leaves is an upper bound on what is live, and a collection of the whole
//! space makes that bound tight. So the *floor* at a moment is the least that is left from then
//! on: memory that was never given back. Garbage and peaks of load drop out of it. A leak is a
//! floor that rises in every part of a stretch, right up to the last collection of the whole space.

mod floor;
mod heap;
mod metaspace;

use pausetrail_model::{Bytes, Moment, Nanos, Place, Share, Span};

use pausetrail_report::Growth;

use self::floor::Floor;
pub(crate) use self::heap::HeapTrend;
pub(crate) use self::metaspace::MetaspaceTrend;
use crate::excerpt::Excerpt;
use crate::thresholds::*;

/// The young collections of a long log are thinned to about this many.
const MOST_READINGS: usize = 2048;
/// Each stretch that is tried is this share of the one before.
const NEXT_STRETCH: f64 = 0.85;
/// The shortest is then a ten-thousandth of the log.
const MOST_STRETCHES: usize = 56;
/// A smaller change, as a share of the limit, is rounding.
const NOISE: Share = Share(0.01);

/// What one collection left in use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reading {
    pub at: Moment,
    pub size: Bytes,
    /// The whole space was collected, so little of `size` is garbage.
    pub collected: bool,
    pub place: Place,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Trend {
    /// Collections of the whole space show that what is live keeps rising.
    Rising(Rise),
    /// Use keeps rising, and no such collection has shown whether that is live data or garbage.
    Unconfirmed(Rise),
    /// The floor has stopped rising. The rise is what came before, and may be nothing.
    Level {
        rise: Rise,
        until: Moment,
    },
    /// What is live goes up and down, over this stretch.
    Swinging(Rise),
    Unknown,
}

impl Trend {
    pub fn growth(&self, excerpt: &Excerpt) -> Option<Growth> {
        let (first, last, per_second) = match *self {
            Self::Rising(rise) | Self::Unconfirmed(rise) => {
                (rise.first, rise.last, rise.bytes_per_second())
            }
            Self::Level { rise, until } => (rise.last, Reading { at: until, ..rise.last }, 0.0),
            Self::Swinging(rise) => (rise.first, rise.last, 0.0),
            Self::Unknown => return None,
        };
        excerpt.is_timed().then(|| Growth {
            span: Span::new(first.at, last.at),
            first: first.size,
            last: last.size,
            bytes_per_hour: Bytes((per_second * 3600.0) as u64),
            unconfirmed: matches!(self, Self::Unconfirmed(_)),
            evidence: vec![excerpt.location(first.place), excerpt.location(last.place)],
        })
    }
}

/// A stretch of the floor.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rise {
    pub first: Reading,
    pub last: Reading,
    /// Collections of the whole space in it.
    pub collections: usize,
    /// It rests on enough of those, over enough of the log, to be called a trend.
    pub firm: bool,
    /// How long the floor had been level when the rise began.
    pub level_before: Option<Nanos>,
    /// The rate in the second half, as a share of the rate overall.
    pub late_pace: f64,
}

impl Rise {
    pub fn span(&self) -> Span {
        Span::new(self.first.at, self.last.at)
    }

    pub fn growth(&self) -> Bytes {
        self.last.size - self.first.size
    }

    pub fn bytes_per_second(&self) -> f64 {
        Share::of(self.growth().0 as f64, self.span().length().secs()).map_or(0.0, |rate| rate.0)
    }

    /// The time in which it gains `room` more: at the faster of its two rates, and at the slower.
    pub fn time_to_gain(&self, room: Bytes) -> Option<(Nanos, Nanos)> {
        let at = |pace: f64| Share::of(room.0 as f64, self.bytes_per_second() * pace);
        let (soonest, latest) = (at(self.late_pace.max(1.0))?, at(self.late_pace.min(1.0))?);
        Some((Nanos::from_secs_f64(soonest.0), Nanos::from_secs_f64(latest.0)))
    }
}

/// The readings of one space, and what they are weighed against.
struct Series {
    floor: Floor,
    limit: Bytes,
    /// The space ran out at the end of the series.
    filled: bool,
}

impl Series {
    fn judge(&self) -> Trend {
        let swinging = self.floor.collections(0) >= LEAK_POINTS;
        (self.rise().map(Trend::Rising))
            .or_else(|| self.unconfirmed_rise().map(Trend::Unconfirmed))
            .or_else(|| self.level())
            .unwrap_or(if swinging {
                Trend::Swinging(self.stretch(0, self.floor.end()))
            } else {
                Trend::Unknown
            })
    }

    /// The longest steady rise that ends at the last collection of the whole space.
    fn rise(&self) -> Option<Rise> {
        let floor = &self.floor;
        let end = floor.last_collected()?;
        let near_limit = self.filled || floor.size(end) >= self.limit.scaled(TIGHT_HEAP.0);
        // Near the limit the application gets little done, so even a leak slows down.
        let steadiness = match (self.filled, near_limit) {
            (true, _) => FILLING_STEADINESS,
            (false, true) => TIGHT_LEAK_STEADINESS,
            (false, false) => LEAK_STEADINESS,
        };
        let start = floor.starts(0, end).find(|&start| {
            floor.is_steady(start, end, steadiness) && self.is_real(start, end, near_limit)
        })?;
        let start = floor.onset(start, end);
        if !self.filled && self.has_stopped(start, end) {
            return None;
        }
        let collections = floor.collections(start);
        let began_late = floor.collections(0) > collections;
        // Any series has some short tail that rises.
        if began_late && collections < LEAK_POINTS && !self.filled {
            return None;
        }
        let lasting = floor.length(start, end) >= floor.length(0, floor.end()) * LEAK_PERSISTENCE.0
            || floor.time(start, end) >= LASTING_RISE;
        let borne_out = collections >= 2 && end - start >= LEAK_READINGS && !began_late;
        let firm = collections >= MANY_LEAK_POINTS
            || ((lasting || near_limit) && (collections >= LEAK_POINTS || borne_out));
        // The figures are those of old collections, where these cover most of the rise.
        let first = floor.next_collected(start).filter(|&first| {
            collections >= LEAK_POINTS
                && floor.length(first, end) >= floor.length(start, end) * MOST.0
        });
        let last = if self.filled { floor.first_near(start, end) } else { end };
        let rise = self.stretch(first.filter(|&first| first < last).unwrap_or(start), last);
        // Under a much wider swing, a rising floor may be only a few busier nights.
        let is_clear = rise.span().length() >= SHORTEST_WINDOW && !floor.swings_widely(start, end);
        let firm = firm && (self.filled || is_clear);
        Some(Rise { collections, firm, level_before: self.level_before(start, end), ..rise })
    }

    /// Whether the floor gained enough, and passed what the space usually held at earlier peaks.
    fn is_real(&self, start: usize, end: usize, near_limit: bool) -> bool {
        let floor = &self.floor;
        let (from, to) = (floor.size(start).max(floor.usual_peak_before(start)), floor.size(end));
        let slow = floor.time(start, end) >= SLOW_LEAK_TIME && to >= from.scaled(SLOW_LEAK_FACTOR);
        to >= from
            + self.limit.scaled(if slow || near_limit { SLOW_LEAK_RISE } else { LEAK_RISE }.0)
    }

    /// Whether the rise ended at or after its last collection of the whole space.
    fn has_stopped(&self, start: usize, end: usize) -> bool {
        let floor = &self.floor;
        let (length, waited) = (floor.length(start, end), floor.length(end, floor.end()));
        let expected = floor.gain(start, end) * waited / length * LEAK_STEADINESS.0;
        // Growth would have shown in later collections, and brought the next old one sooner.
        let overdue = waited > floor.longest_wait(start, end) * 3.0;
        let refuted = waited > length / LEAK_STRETCHES as f64
            && (overdue || floor.gain(end, floor.end()) < expected);
        refuted || floor.ends_level(start, end)
    }

    fn level_before(&self, start: usize, end: usize) -> Option<Nanos> {
        let floor = &self.floor;
        let since = floor.first_above(floor.size(start) - self.limit.scaled(LEAK_RISE.0));
        let lasted = floor.time(since.min(start), start);
        let pace = |from, to| floor.gain(from, to) / floor.time(from, to).secs();
        let was_level = pace(since, start) < pace(start, end) * LEVEL_PACE.0;
        (lasted >= floor.time(start, end).scaled(MOST.0) && was_level).then_some(lasted)
    }

    /// A steady rise since the last collection of the whole space, past all earlier use.
    fn unconfirmed_rise(&self) -> Option<Rise> {
        let floor = &self.floor;
        let (since, end) = (floor.last_collected().unwrap_or(0), floor.end());
        let most = |&start: &usize| {
            end - start >= LEAK_READINGS
                && floor.length(start, end) >= floor.length(since, end) * MOST.0
        };
        let start = (floor.starts(since, end).take_while(most))
            .find(|&start| floor.is_steady(start, end, LEAK_STEADINESS))?;
        let rise = self.stretch(floor.onset(start, end), end);
        let is_new = floor.size(end) > floor.peak_until(since) && !floor.ends_level(start, end);
        (is_new && rise.growth() > self.limit.scaled(NOISE.0)).then_some(rise)
    }

    /// The rise to a floor that gained next to nothing in the last part of the series.
    fn level(&self) -> Option<Trend> {
        let floor = &self.floor;
        // After the last old collection, garbage may pile up on a level floor.
        let ends = [Some(floor.end()), floor.last_collected()].into_iter().flatten();
        ends.filter(|&end| end >= LEAK_READINGS).find_map(|end| {
            let gains = floor.gains::<LEAK_STRETCHES>(0, end);
            let usual = floor.gain(0, end) / LEAK_STRETCHES as f64;
            let last = gains[LEAK_STRETCHES - 1];
            let is_level = last <= (usual * LEVEL_PACE.0).max(self.limit.0 as f64 * NOISE.0);
            let rise = self.stretch(0, floor.first_near(0, end));
            is_level.then_some(Trend::Level { rise, until: floor.reading(end).at })
        })
    }

    fn stretch(&self, start: usize, end: usize) -> Rise {
        let floor = &self.floor;
        let [early, late] = floor.gains(start, end);
        Rise {
            first: floor.reading(start),
            last: floor.reading(end),
            collections: 0,
            firm: false,
            level_before: None,
            late_pace: Share::of(2.0 * late, early + late).map_or(1.0, |pace| pace.0),
        }
    }
}
