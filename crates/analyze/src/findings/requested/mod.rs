//! Findings about collections and stops that someone asked for.

pub(super) mod diagnostic_gc;
pub(super) mod diagnostic_stops;
pub(super) mod explicit_gc;
