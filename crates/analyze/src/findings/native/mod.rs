//! Findings about memory outside the heap, and about the limits of a container.

pub(super) mod class_loader_copies;
pub(super) mod cpu_throttling;
pub(super) mod large_direct_memory;
pub(super) mod memory_limit;
pub(super) mod native_growth;
mod pace;
pub(super) mod untracked;

use pausetrail_report::{Fact, MemoryPart};

use super::FactKind;
use super::facts::FactValue;

impl FactValue for MemoryPart {
    const KIND: FactKind = FactKind::Term;

    fn to_fact(&self) -> Option<Fact> {
        Some(Fact::Term(self.label().to_owned()))
    }

    fn from_fact(fact: &Fact) -> Option<Self> {
        if let Fact::Term(label) = fact { Self::from_label(label) } else { None }
    }
}
