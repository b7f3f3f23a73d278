//! Readings of the JVM's cumulative GC counters.

use std::collections::BTreeMap;
use std::ops::Add;

use crate::{Bytes, Cause, MemoryReading, Moment, Name, Nanos, Place, Share};

/// A count of collections and their summed time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub count: u64,
    pub time: Nanos,
}

impl Tally {
    /// What was added after `earlier`.
    pub fn since(self, earlier: Self) -> Self {
        let time = (self.time - earlier.time).max(Nanos::ZERO);
        Self { count: self.count.saturating_sub(earlier.count), time }
    }

    /// Neither figure falls while a JVM lives. A time of zero may be one that was not printed.
    fn can_follow(self, earlier: Self) -> bool {
        /// One option of jstat gives a time only as what is left of three rounded ones.
        const ROUNDING: Nanos = Nanos::from_millis(3);
        self.count >= earlier.count
            && (self.time == Nanos::ZERO || earlier.time - self.time <= ROUNDING)
    }
}

impl Add for Tally {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self { count: self.count.saturating_add(other.count), time: self.time + other.time }
    }
}

/// How much of one space is in use, garbage included.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SpaceUse {
    /// Of committed space, which may still grow.
    pub fullness: Option<Share>,
    pub used: Option<Bytes>,
}

/// One row of jstat. Its tallies run from the start of the JVM.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct JstatSample {
    pub at: Option<Moment>,
    /// The interval on the command line that printed the row, if that was pasted too.
    pub interval: Option<Nanos>,
    /// Which run of jstat in its source printed it. How long passed between two runs is unknown.
    pub capture: u32,
    pub young: Option<Tally>,
    pub full: Option<Tally>,
    /// Pauses within concurrent cycles, not the cycles.
    pub concurrent: Option<Tally>,
    /// False for the options that print counts alone.
    pub has_times: bool,
    pub eden: SpaceUse,
    pub old: SpaceUse,
    pub metaspace: SpaceUse,
    pub last_cause: Option<Cause>,
    pub place: Place,
}

impl JstatSample {
    /// The counters by the names of their columns.
    pub fn tallies(&self) -> [(&'static str, Option<Tally>); 3] {
        [("YGC", self.young), ("FGC", self.full), ("CGC", self.concurrent)]
    }

    /// Whether a JVM that gave `earlier` can go on to give this row.
    pub fn can_follow(&self, earlier: &Self) -> bool {
        self.beside(earlier).all(|(now, then)| now.can_follow(then))
    }

    /// Whether a collection began after `earlier`.
    pub fn has_counted_since(&self, earlier: &Self) -> bool {
        self.beside(earlier).any(|(now, then)| now.count > then.count)
    }

    fn beside(&self, other: &Self) -> impl Iterator<Item = (Tally, Tally)> {
        let pairs = self.tallies().into_iter().zip(other.tallies());
        pairs.filter_map(|((_, ours), (_, theirs))| ours.zip(theirs))
    }
}

/// One scrape of the GarbageCollectorMXBeans. Its tallies run from the start of the JVM.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BeanSample {
    pub beans: Vec<BeanReading>,
    /// False if only the counts were asked for.
    pub has_times: bool,
    pub old: SpaceUse,
    pub memory: MemoryReading,
}

#[derive(Clone, Debug, PartialEq)]
pub struct BeanReading {
    /// The bean, or the action (`end of minor GC`) where an exporter names no bean.
    pub name: Name,
    /// Micrometer splits each bean by cause.
    pub cause: Option<Cause>,
    pub tally: Tally,
}

impl BeanSample {
    /// The tally of each bean, over all causes.
    pub fn tallies(&self) -> BTreeMap<&str, Tally> {
        let mut tallies = BTreeMap::<&str, Tally>::new();
        for bean in &self.beans {
            let tally = tallies.entry(&bean.name).or_default();
            *tally = *tally + bean.tally;
        }
        tallies
    }

    /// Whether a JVM that gave `earlier` can go on to give this scrape.
    pub fn can_follow(&self, earlier: &Self) -> bool {
        let now = self.tallies();
        let kept_up =
            |(name, then): (&str, Tally)| now.get(name).is_none_or(|it| it.can_follow(then));
        earlier.tallies().into_iter().all(kept_up)
    }
}
