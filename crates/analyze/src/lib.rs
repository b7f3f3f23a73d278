//! Runs and a time window to a [`Report`](pausetrail_report::Report).
//!
//! [`analyze`] measures, and [`narrate`] writes the words from the measurements alone. Nothing here
//! knows which format a record came from.

mod advice;
mod analysis;
mod chains;
mod compare;
pub mod document;
mod events;
mod evidence;
mod excerpt;
mod explain;
mod findings;
mod gate;
mod metrics;
mod narration;
mod native;
mod scope;
pub mod sections;
mod threads;
mod thresholds;
mod timeline;
mod triage;
mod typed;
mod verdict;
mod vocabulary;

pub use advice::{Offer, offers, ways_to_log};
pub use analysis::{analyze, measure};
pub use compare::{compare, with_comparison};
pub use events::{EventList, list_events};
pub use evidence::assume;
pub use explain::{explain_line, explain_term};
pub use findings::{Definition, FactKind, FindingKind, finding_kind, finding_kinds};
pub use gate::{Breach, Gate};
pub use narration::{narrate, narrate_verdict};
pub use typed::{parse_duration, parse_moment, parse_span};
pub use verdict::severity_criteria;
