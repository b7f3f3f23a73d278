//! What the file of every finding needs.
//!
//! A name such as `TightHeap` is the id of a finding where a value is wanted, and the struct of its
//! facts where a type is.

pub(super) use pausetrail_model::{
    Activity, Bytes, Cause, Collector, Count, Cycle, EvidenceKind, Framework, HeapDump, HeapUse,
    HolderKind, Killer, LossKind, Marks, Moment, Nanos, OomKind, Pause, PauseKind, Place,
    Safepoint, Share, SignalKind, Span, StableSort, StallKind, frame, plural, simple_class,
};
pub(super) use pausetrail_report::FindingId::*;
pub(super) use pausetrail_report::{
    Counted, FindingId, Location, MemoryPart, OperationClass, Severity, Space, Trigger,
};

pub(super) use super::context::Context;
pub(super) use super::facts::{Facts, PrivateName, Term, facts, text};
pub(super) use super::impact::{Impact, Occurrence, warning_if};
pub(super) use super::operations::*;
pub(super) use super::pauses::*;
pub(super) use super::rule::{Definition, Detection, Extent, Rule, Stage};
pub(super) use super::words::{Words, capitalised, listed, phrase, roughly, round_up, some, times};
pub(super) use crate::advice::*;
pub(super) use crate::metrics::{
    HeapTrend, Trend, allocated_in_old, median, promoted, timer_interval,
};
pub(super) use crate::thresholds::*;
