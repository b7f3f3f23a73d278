//! Evidence about the application's code and objects: stack samples and class histograms.

use std::sync::Arc;

use crate::{Bytes, Moment, Name, Place};

/// Methods, innermost first. Samples of one stack share it.
pub type Stack = Arc<[Name]>;

#[derive(Clone, Debug, PartialEq)]
pub struct StackSample {
    pub at: Moment,
    pub kind: SampleKind,
    pub stack: Stack,
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq)]
pub enum SampleKind {
    SystemGc,
    Execution,
    Allocation { class: Name, weight: Bytes },
}

#[derive(Clone, Debug, PartialEq)]
pub struct ClassHistogram {
    pub classes: Vec<ClassCount>,
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ClassCount {
    pub class: Name,
    pub instances: u64,
    pub size: Bytes,
}
