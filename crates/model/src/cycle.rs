//! Work that runs beside the application, and the waits of single threads. Neither is pause time.

use serde::{Deserialize, Serialize};

use crate::{Bytes, Cause, Moment, Name, Nanos, Occupancy, Place, Span};

/// One concurrent cycle. Its pauses are listed with the other pauses.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cycle {
    pub start: Moment,
    pub duration: Option<Nanos>,
    pub scope: CycleScope,
    pub outcome: CycleOutcome,
    pub cause: Option<Cause>,
    pub gc_id: Option<u32>,
    /// The figure after includes what was allocated meanwhile, so it is not the live set.
    pub heap: Option<Occupancy>,
    /// What marking found alive, where the collector says so.
    pub live: Option<Bytes>,
    /// The old generation around a CMS sweep.
    pub old: Option<Occupancy>,
    pub metaspace_used: Option<Bytes>,
    pub clears_soft_references: bool,
    pub place: Place,
}

impl Cycle {
    pub fn new(outcome: CycleOutcome, place: Place) -> Self {
        Self { outcome, place, ..Self::default() }
    }

    pub fn span(&self) -> Span {
        Span::starting(self.start, self.duration.unwrap_or_default())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CycleScope {
    /// Marks the old generation, or the whole heap.
    #[default]
    Whole,
    /// A minor cycle of generational ZGC or Shenandoah.
    Young,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum CycleOutcome {
    Completed,
    /// Overtaken by a Full GC or a degenerated pause, or cancelled.
    Aborted,
    /// G1 found that marking was not needed after all.
    Undone,
    /// The input ends, or has a gap, before the cycle does.
    #[default]
    Unfinished,
}

/// A wait of one thread, or of the process, that is not a GC pause.
#[derive(Clone, Debug, PartialEq)]
pub struct Stall {
    pub start: Moment,
    pub duration: Nanos,
    pub kind: StallKind,
    pub thread: Option<Name>,
    pub place: Place,
}

impl Stall {
    pub fn new(kind: StallKind, duration: Nanos, thread: Option<Name>, place: Place) -> Self {
        Self { start: Moment::default(), duration, kind, thread, place }
    }

    pub fn span(&self) -> Span {
        Span::starting(self.start, self.duration)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StallKind {
    Allocation,
    Relocation,
    /// Shenandoah's delay of one thread, summed over a cycle.
    Pacing,
    /// An application's pause monitor overslept. `gc_time` is what it put down to GC, if it looked.
    Process {
        gc_time: Option<Nanos>,
    },
}
