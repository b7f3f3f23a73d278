//! Runs and a time window to a [`Report`](pausetrail_report::Report).
//!
//! [`analyze`] measures, and [`narrate`] writes the words from the measurements alone. Nothing here
//! knows which format a record came from.

mod analysis;
mod chains;
mod findings;
mod layers;
mod metrics;
mod narration;
mod scope;
mod timeline;
mod triage;
mod verdict;
mod views;
mod vocabulary;

pub use analysis::analyze;
pub use narration::narrate;
