//! Findings from what an application, its platform or one look with a tool reported, for the many
//! incidents of which no GC log was kept.

pub(super) mod buffer_leak;
pub(super) mod full_gcs_with_room;
pub(super) mod heap_reading;
pub(super) mod jvm_crash;
pub(super) mod killed_by_signal;
pub(super) mod long_stops;
pub(super) mod memory_guard;

use pausetrail_model::frame::Origin;
use pausetrail_model::{Crash, Name, Signal};

use super::prelude::*;

pub(super) fn crashes<'c>(context: &'c Context) -> impl Iterator<Item = (&'c Crash, &'c Signal)> {
    context.signals.iter().filter_map(|&signal| match &signal.kind {
        SignalKind::Crash(crash) => Some((&**crash, signal)),
        _ => None,
    })
}

/// The innermost method of the application in a stack trace.
pub(super) fn caller(frames: &[Name]) -> Option<PrivateName> {
    let mut methods = frames.iter().map(|frame| method(frame));
    methods.find(|method| frame::origin(method) == Origin::Application).map(short)
}

/// A method as `Class.name`.
pub(super) fn short(method: &str) -> PrivateName {
    PrivateName(frame::short(&method.replace("::", ".")).to_owned())
}

/// `java.util.Arrays.copyOf`, from `java.base/java.util.Arrays.copyOf(Arrays.java:3537)`.
fn method(frame: &str) -> &str {
    let method = frame.split('(').next().unwrap_or(frame);
    method.rsplit('/').next().unwrap_or(method)
}

/// A finding about signals, cited by the first and the last.
fn of_signals<F>(
    context: &Context,
    severity: Severity,
    facts: F,
    signals: &[&Signal],
) -> Option<Detection<F>> {
    let (first, last) = (signals.first()?, signals.last()?);
    let found = context.detection(severity, facts, &[first.place, last.place]);
    Some(found.between(first.at, last.at).counting(signals.len() as u64))
}
