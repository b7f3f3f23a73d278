//! The floor of a series of readings, and the measures of its shape. Readings go by their index.

use pausetrail_model::{Bytes, Nanos, Share};

use super::{MOST_STRETCHES, NEXT_STRETCH, Reading};
use crate::thresholds::*;

/// The floor is at either end of a rise while it is within this share of the rise from it.
const AT_AN_END: f64 = 0.04;
/// From this share of a full heap on, collections take much of the time, and growth slows.
const NEAR_THE_TOP: f64 = 0.9;
/// One collection in ten may leave more than the usual peak.
const USUAL_PEAK: f64 = 0.9;
/// What one collection in four exceeds is exceeded often.
const OFTEN: f64 = 0.75;

pub(super) struct Floor {
    readings: Vec<Reading>,
    /// The time of each reading, in seconds.
    positions: Vec<f64>,
    /// The least that was left from each reading on. It never falls.
    sizes: Vec<Bytes>,
    /// The readings that follow a collection of the whole space.
    collected: Vec<usize>,
}

impl Floor {
    /// `readings` are in order of time. `None` if there are none.
    pub fn new(readings: Vec<Reading>) -> Option<Self> {
        readings.first()?;
        let mut sizes: Vec<_> = readings.iter().map(|reading| reading.size).collect();
        for at in (1..sizes.len()).rev() {
            sizes[at - 1] = sizes[at - 1].min(sizes[at]);
        }
        Some(Self {
            positions: readings.iter().map(|reading| reading.at.secs()).collect(),
            collected: (0..readings.len()).filter(|&at| readings[at].collected).collect(),
            sizes,
            readings,
        })
    }

    pub fn end(&self) -> usize {
        self.readings.len() - 1
    }

    pub fn size(&self, at: usize) -> Bytes {
        self.sizes[at]
    }

    /// The reading, with the floor as its size.
    pub fn reading(&self, at: usize) -> Reading {
        Reading { size: self.sizes[at], ..self.readings[at] }
    }

    pub fn gain(&self, start: usize, end: usize) -> f64 {
        (self.sizes[end] - self.sizes[start]).0 as f64
    }

    pub fn length(&self, start: usize, end: usize) -> f64 {
        self.positions[end] - self.positions[start]
    }

    pub fn time(&self, start: usize, end: usize) -> Nanos {
        self.readings[end].at - self.readings[start].at
    }

    pub fn last_collected(&self) -> Option<usize> {
        self.collected.last().copied()
    }

    pub fn next_collected(&self, start: usize) -> Option<usize> {
        self.collected_from(start).first().copied()
    }

    /// How many collections of the whole space there are from `start` on.
    pub fn collections(&self, start: usize) -> usize {
        self.collected_from(start).len()
    }

    fn collected_from(&self, start: usize) -> &[usize] {
        &self.collected[self.collected.partition_point(|&at| at < start)..]
    }

    /// The longest that a stretch went without a collection of the whole space, once it had one.
    pub fn longest_wait(&self, start: usize, end: usize) -> f64 {
        let waits = self.collected_from(start).windows(2).map(|it| self.length(it[0], it[1]));
        waits.reduce(f64::max).unwrap_or(self.length(start, end))
    }

    /// What collections of the whole space left before `start`, at their usual highest.
    pub fn usual_peak_before(&self, start: usize) -> Bytes {
        self.percentile(
            &self.collected[..self.collected.len() - self.collections(start)],
            USUAL_PEAK,
        )
    }

    /// Whether, from `start` on, those collections often left far more than the floor ever reached.
    pub fn swings_widely(&self, start: usize, end: usize) -> bool {
        let margin = Bytes((self.gain(start, end) / 2.0) as u64);
        self.percentile(self.collected_from(start), OFTEN) > self.sizes[end] + margin
    }

    fn percentile(&self, readings: &[usize], share: f64) -> Bytes {
        let mut sizes: Vec<_> = readings.iter().map(|&at| self.readings[at].size).collect();
        let rank = (sizes.len() as f64 * share) as usize;
        if rank < sizes.len() { *sizes.select_nth_unstable(rank).1 } else { Bytes::ZERO }
    }

    /// The most that any collection left, garbage included.
    pub fn peak_until(&self, end: usize) -> Bytes {
        self.readings[..=end].iter().map(|reading| reading.size).max().unwrap_or_default()
    }

    /// The starts of ever shorter stretches that all reach `end`.
    pub fn starts(&self, first: usize, end: usize) -> impl Iterator<Item = usize> {
        let whole = self.length(first, end);
        let lengths = std::iter::successors(Some(whole), |length| Some(length * NEXT_STRETCH));
        let start = move |length: f64| {
            let before = |&position: &f64| self.positions[end] - position > length;
            self.positions.partition_point(before).max(first)
        };
        lengths.take(MOST_STRETCHES).map(start).take_while(move |&at| self.length(at, end) > 0.0)
    }

    pub fn first_above(&self, size: Bytes) -> usize {
        self.sizes.partition_point(|&floor| floor < size)
    }

    /// The reading at which a rise began: where its middle half, drawn backwards, meets the floor.
    pub fn onset(&self, start: usize, end: usize) -> usize {
        let size = |share: f64| self.sizes[start] + Bytes((self.gain(start, end) * share) as u64);
        let last_at = |share| self.sizes.partition_point(|&floor| floor <= size(share)) - 1;
        let passes = |share| self.positions[self.first_above(size(share)).min(end)];
        let met = passes(0.25) - (passes(0.75) - passes(0.25)) / 2.0;
        let drawn = self.positions.partition_point(|&position| position <= met).saturating_sub(1);
        drawn.clamp(last_at(AT_AN_END / 2.0), last_at(AT_AN_END * 2.0)).clamp(start, end)
    }

    /// The first reading of a stretch at which the floor had all but finished rising.
    pub fn first_near(&self, start: usize, end: usize) -> usize {
        let high = self.sizes[end] - Bytes((self.gain(start, end) * AT_AN_END) as u64);
        self.first_above(high).clamp(start, end)
    }

    /// The first collection of the whole space at which the floor was close to where it ends.
    pub fn first_collected_near_top(&self) -> Option<usize> {
        self.next_collected(self.first_above(self.sizes[self.end()].scaled(NEAR_THE_TOP)))
    }

    /// Whether each part of a stretch gains at least the `least` share of the average.
    pub fn is_steady(&self, start: usize, end: usize, least: Share) -> bool {
        let average = self.gain(start, end) / LEAK_STRETCHES as f64;
        self.gains::<LEAK_STRETCHES>(start, end).iter().all(|&gain| gain > average * least.0)
    }

    /// Whether a rise that was smooth until then stops in its last eighth, for several readings.
    pub fn ends_level(&self, start: usize, end: usize) -> bool {
        let [earlier @ .., last] = self.gains::<8>(start, end);
        let (average, eighth) = (self.gain(start, end) / 8.0, self.length(start, end) / 8.0);
        let is_late = |&at: &usize| self.length(at, end) <= eighth;
        (start..=end).rev().take_while(is_late).count() >= LEAK_READINGS
            && last < average * LEVEL_PACE.0
            && earlier[..6].iter().all(|&gain| gain > average * LEAK_STEADINESS.0)
    }

    /// What the floor gains in each of the equal parts of a stretch.
    pub fn gains<const PARTS: usize>(&self, start: usize, end: usize) -> [f64; PARTS] {
        let border = |part: usize| match part {
            0 => self.sizes[start].0 as f64,
            _ if part == PARTS => self.sizes[end].0 as f64,
            _ => self
                .at(self.positions[start] + self.length(start, end) * part as f64 / PARTS as f64),
        };
        std::array::from_fn(|part| (border(part + 1) - border(part)).max(0.0))
    }

    /// Garbage lifts the floor to its next tight reading long before that is due, so between two
    /// such readings it is held to the straight line.
    fn at(&self, position: f64) -> f64 {
        let between = |before: usize, after: usize| {
            let along = Share::of(position - self.positions[before], self.length(before, after));
            self.sizes[before].0 as f64 + self.gain(before, after) * along.unwrap_or_default().0
        };
        let next = self.positions.partition_point(|&it| it <= position).min(self.end());
        let by_all = between(next.saturating_sub(1), next);
        let (earlier, later) =
            self.collected.split_at(self.collected.len() - self.collections(next));
        match earlier.last().zip(later.first()) {
            Some((&before, &after)) => by_all.min(between(before, after)),
            None => by_all,
        }
    }
}
