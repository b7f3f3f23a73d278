//! The regions of a report. Each draws from the report alone, so a link shares every one of them.

mod assumption;
mod causes;
mod chains;
mod evidence;
mod numbers;
mod ooms;
mod safepoints;
mod tlab;
mod verdict;

pub(crate) use causes::Causes;
pub(crate) use chains::Chains;
pub(crate) use evidence::{Evidence, Requests};
pub(crate) use numbers::Numbers;
pub(crate) use ooms::Ooms;
pub(crate) use safepoints::Safepoints;
pub(crate) use tlab::Tlab;
pub(crate) use verdict::Verdict;
