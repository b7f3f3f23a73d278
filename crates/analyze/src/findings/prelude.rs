//! What the file of every finding needs.

pub(super) use pausetrail_model::{
    Bytes, Cause, Collector, Count, Marks, Nanos, Pause, PauseKind, Share, SignalKind, Span, plural,
};
pub(super) use pausetrail_report::{Counted, FindingId, OperationClass, Severity};

pub(super) use super::context::Context;
pub(super) use super::facts::{Facts, PrivateName, Term, facts};
pub(super) use super::impact::{Impact, Occurrence, warning_if};
pub(super) use super::operations::*;
pub(super) use super::pauses::*;
pub(super) use super::rule::{Definition, Detection, Extent, Rule, Stage};
pub(super) use super::words::{Words, listed, roughly, round_up, some, times};
pub(super) use crate::advice::*;
pub(super) use crate::thresholds::*;
