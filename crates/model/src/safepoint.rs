//! Global stops. One may hold several collections or none, so its time is never added to theirs.

use crate::{Moment, Name, Nanos, Place, Span};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Safepoint {
    pub start: Moment,
    /// The whole stop, waiting included.
    pub total: Nanos,
    /// Time to safepoint: the wait for the last thread to stop.
    pub waiting: Option<Nanos>,
    pub operation: Option<Name>,
    /// Threads that were still running at the first check.
    pub running_threads: Option<u32>,
    pub place: Place,
}

impl Safepoint {
    pub fn new(total: Nanos, place: Place) -> Self {
        Self { total, place, ..Self::default() }
    }

    pub fn working(&self) -> Nanos {
        (self.total - self.waiting.unwrap_or_default()).max(Nanos::ZERO)
    }

    pub fn span(&self) -> Span {
        Span::starting(self.start, self.total)
    }
}
