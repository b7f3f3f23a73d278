//! Bytes to runs: unpacks containers, finds records inside lines, and sorts them out by JVM.
//!
//! It knows nothing of thresholds, browsers or the file system.

mod dialect;
mod record;
