//! Joins each OutOfMemoryError in the evidence to the climb that led to it. A ladder alone never
//! proves one: the last try may succeed, and neither outcome is logged.

use std::collections::BTreeSet;

use pausetrail_model::{Nanos, OomKind};
use pausetrail_report::{ChainEnd, Trigger};

use super::Climb;
use crate::excerpt::Excerpt;

/// An automatic heap dump can stand between the last collection and the stack trace.
const LONGEST_DELAY: Nanos = Nanos::from_secs(300);
/// Other threads go on climbing while one unwinds and prints.
const CLIMBS_MEANWHILE: usize = 16;

pub(super) fn join(excerpt: &Excerpt, climbs: &mut [Climb]) {
    let mut undated = BTreeSet::new();
    for oom in &excerpt.ooms {
        let candidates = match oom.at.filter(|_| excerpt.is_timed()) {
            Some(at) => {
                let to = climbs.partition_point(|climb| climb.span().from <= at);
                let from = to.saturating_sub(CLIMBS_MEANWHILE);
                let recent = |climb: &Climb| at - climb.span().to <= LONGEST_DELAY;
                from + climbs[from..to].partition_point(|climb| !recent(climb))..to
            }
            None if undated.insert(oom.kind) => 0..climbs.len(),
            None => continue,
        };
        let candidates = climbs[candidates].iter_mut().filter(|climb| can_end_in(climb, oom.kind));
        if let Some(climb) =
            candidates.max_by_key(|climb| climb.end.min(ChainEnd::LastStepBeforeOom))
        {
            climb.end = ChainEnd::OomSeen;
            climb.oom.get_or_insert(oom.kind);
        }
    }
}

fn can_end_in(climb: &Climb, kind: OomKind) -> bool {
    match climb.trigger {
        Trigger::Diagnostic => false,
        // The class library calls System.gc() before it gives up on these.
        Trigger::Explicit => matches!(kind, OomKind::DirectBuffer | OomKind::MapFailed),
        Trigger::Metaspace => {
            matches!(kind, OomKind::Metaspace | OomKind::ClassSpace)
                && climb.end >= ChainEnd::LastStepBeforeOom
        }
        _ => {
            matches!(kind, OomKind::Heap | OomKind::GcOverhead)
                && climb.end >= ChainEnd::BarelyRecovered
        }
    }
}
