//! Readings of the JVM's cumulative GC counters.

use crate::{Bytes, Cause, Moment, Name, Nanos, Place, Share};

/// A count of collections and their summed time, since the JVM started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub count: u64,
    pub time: Nanos,
}

/// One row of jstat.
#[derive(Clone, Debug, PartialEq)]
pub struct JstatSample {
    pub at: Option<Moment>,
    pub young: Option<Tally>,
    pub full: Option<Tally>,
    /// Pauses within concurrent cycles, not the cycles.
    pub concurrent: Option<Tally>,
    /// Of committed space, garbage included.
    pub old_fullness: Option<Share>,
    pub old_used: Option<Bytes>,
    pub last_cause: Option<Cause>,
    pub place: Place,
}

/// One scrape of the GarbageCollectorMXBeans.
#[derive(Clone, Debug, PartialEq)]
pub struct BeanSample {
    pub at: Option<Moment>,
    pub beans: Vec<(Name, Tally)>,
    pub place: Place,
}
