//! Evidence that is known to be missing or unreliable.

use crate::{Nanos, PauseKind, Place, Span};

/// A fact about the input. Whether it rules out a verdict is for the analysis to decide.
#[derive(Clone, Debug, PartialEq)]
pub struct Loss {
    pub kind: LossKind,
    /// The time that is unaccounted for, if the clocks tell.
    pub span: Option<Span>,
    /// The line that shows the loss, or the first one after it.
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LossKind {
    /// Collections whose GC ids one file passes over.
    SkippedIds { first: u32, count: u32 },
    /// One file does not go on where the last ended. GC ids tell how many collections are missing.
    MissingFile { collections: Option<u32> },
    /// A logger says that it dropped lines.
    SuppressedLines { count: Option<u64> },
    /// A pause began and has no end, though the log goes on.
    UnendedPause { kind: PauseKind, gc_id: Option<u32> },
    /// The log ends during a pause, which had lasted this long by its last line.
    EndsInPause { kind: PauseKind, gc_id: Option<u32>, lasted: Option<Nanos> },
    /// The line of a pause or safepoint is cut short. What is left may give a lower bound.
    TornLine { at_least: Option<Nanos> },
    /// The lines were not in the order of writing, and that order could not be restored.
    OutOfOrder,
    /// Several JVMs wrote to one stream, and their lines could not be told apart.
    MixedJvms,
    /// `pausetrail collect` got no answer from the JVM, or had no way to ask it.
    Unanswered,
}
