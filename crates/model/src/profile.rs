//! What a flight recording and class histograms add: stacks, objects, and a second view of pauses.

use std::sync::Arc;

use crate::{Bytes, Moment, Name, Nanos, PauseKind, Place};

/// The innermost methods of a thread, innermost first. Samples of one stack share it.
pub type Stack = Arc<[Name]>;

/// One sample, or several of one stack that were close in time.
#[derive(Clone, Debug, PartialEq)]
pub struct StackSample {
    pub at: Moment,
    pub kind: SampleKind,
    pub stack: Stack,
    pub count: u32,
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq)]
pub enum SampleKind {
    SystemGc {
        thread: Option<Name>,
    },
    Execution {
        thread: Option<Name>,
    },
    /// `weight` is the allocation that the samples stand for, not the size of an object.
    Allocation {
        class: Name,
        weight: Bytes,
    },
    /// The sample's time is when the wait began.
    Wait(Box<crate::RecordedWait>),
}

/// A pause in the time that both a log and a recording cover, with the length that each gave it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sighting {
    pub at: Moment,
    pub kind: PauseKind,
    pub logged: Option<Nanos>,
    pub recorded: Option<Nanos>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ClassHistogram {
    pub classes: Vec<ClassCount>,
    /// From the `Total` line. A histogram without one was cut short, as `head` does.
    pub total_size: Option<Bytes>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ClassCount {
    pub class: Name,
    pub instances: u64,
    pub size: Bytes,
}
