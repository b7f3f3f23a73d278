//! What the findings about safepoints share.

use pausetrail_model::Safepoint;

use super::facts::Term;
use super::pauses::heaviest;

pub(super) const SAFEPOINT_BIAS: &str = "If a profiler takes these dumps, it also blames the wrong \
    methods: it sees threads only where they can stop, never inside a loop without a poll.";

/// The operation that the stops spent most time in.
pub(super) fn main_operation<'a>(stops: impl Iterator<Item = &'a Safepoint>) -> Option<Term> {
    let timed = stops.filter_map(|stop| Some((stop.operation.as_deref()?, stop.total.0)));
    heaviest(timed).map(|(name, _)| Term(name.to_owned()))
}

pub(super) fn is_stack_sampling(Term(operation): &Term) -> bool {
    ["ThreadDump", "PrintThreads", "GetAllStackTraces", "GetThreadListStackTraces"]
        .contains(&operation.as_str())
}
