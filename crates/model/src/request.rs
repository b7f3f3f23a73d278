//! Requests that users waited for.

use crate::{Nanos, Place, WallTime};

/// The requests of one source, with times and durations as they were written.
#[derive(Clone, Debug, PartialEq)]
pub struct RequestLog {
    pub requests: Vec<Request>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    pub at: WallTime,
    pub duration: Nanos,
    pub place: Place,
}
