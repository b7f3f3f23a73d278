//! Findings from what an application, its platform or one look with a tool reported, for the many
//! incidents of which no GC log was kept.

pub(super) mod buffer_leak;
pub(super) mod full_gcs_with_room;
pub(super) mod heap_reading;
pub(super) mod jvm_crash;
pub(super) mod killed_by_signal;
pub(super) mod long_stops;
pub(super) mod memory_guard;

use pausetrail_model::frame::{self, Origin};
use pausetrail_model::{CodeKind, Crash, Framework, Guard, Killer, Name, Refused, Signal};
use pausetrail_report::Fact;

use super::FactKind;
use super::facts::FactValue;
use super::prelude::*;

/// Lets enums be facts, under their labels.
macro_rules! terms {
    ($($type:ty),*) => {$(
        impl FactValue for $type {
            const KIND: FactKind = FactKind::Term;

            fn to_fact(&self) -> Option<Fact> {
                Some(Fact::Term(self.label().to_owned()))
            }

            fn from_fact(fact: &Fact) -> Option<Self> {
                if let Fact::Term(label) = fact { Self::from_label(label) } else { None }
            }
        }
    )*};
}

terms!(CodeKind, Framework, Guard, Killer, Refused);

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
    let (from, to) = (first.at, last.at.or(first.at));
    Some(Detection {
        severity,
        facts,
        extent: Extent { from, to, ..Extent::undated(signals.len() as u64) },
        evidence: context.locate(&[first.place, last.place]),
    })
}
