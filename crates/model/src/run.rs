//! One JVM's life, from every source that speaks of it.

use crate::{
    Clock, Cycle, EvidenceKind, JstatSample, Jvm, Loss, Name, Oom, Pause, Safepoint, Sighting,
    Signal, Snapshot, SourceId, Span, StackSample, Stall, TlabTotals,
};

/// Every list is in order of time, and an event that several sources show is in it once.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Run {
    /// The pod, container, process or file that tells this JVM from the others.
    pub label: Name,
    /// How many earlier runs in the input have the same label.
    pub restart: u32,
    pub sources: Vec<SourceId>,
    pub layers: Vec<EvidenceKind>,
    pub jvm: Jvm,
    pub clock: Clock,
    /// From the first record to the last. `None` if no record has a place in time.
    pub span: Option<Span>,
    /// Stretches in which collections are missing from the input. No rate may cross one.
    pub gaps: Vec<Span>,
    /// What is known to be missing or unreliable, in the order of the input.
    pub losses: Vec<Loss>,
    pub pauses: Vec<Pause>,
    pub cycles: Vec<Cycle>,
    pub stalls: Vec<Stall>,
    pub safepoints: Vec<Safepoint>,
    pub tlabs: Vec<TlabTotals>,
    pub ooms: Vec<Oom>,
    pub signals: Vec<Signal>,
    pub jstat: Vec<JstatSample>,

    pub samples: Vec<StackSample>,
    /// Those of one kind are oldest first. [`Self::snapshots_of`] picks a kind.
    pub snapshots: Vec<Snapshot>,
    /// How a log and a recording each saw the pauses of the time that both cover.
    pub sightings: Vec<Sighting>,
}

impl Run {
    pub fn has(&self, layer: EvidenceKind) -> bool {
        self.layers.contains(&layer)
    }
}
