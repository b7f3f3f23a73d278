//! Slow requests against a recording's waits for locks and pools.
//!
//! A stop holds every request, but a wait holds only its own. So one wait must lie within the
//! request, and overlap alone counts for nothing.

use pausetrail_model::{Nanos, Span};
use pausetrail_report::RequestWaits;

use super::chance;
use crate::scope::Scope;
use crate::threads::{commonest, queued_waits};

/// A request's time is rounded, and is logged a little after it ends.
const STAMP_SLACK: Nanos = Nanos::from_millis(20);
/// Of the waits that begin during a request, no more are tried.
const MOST_TRIED: usize = 2_000;

/// `slack` is how much later than its stamp a request may lie.
pub(super) fn explain(
    scope: &Scope,
    slow: &[Span],
    usual: Nanos,
    slack: Nanos,
) -> Option<RequestWaits> {
    let (waits, covered) = (queued_waits(scope), scope.span?);
    waits.first()?;
    let held_at = |request: Span| {
        let room = Span::new(request.from - STAMP_SLACK, request.to + slack + STAMP_SLACK);
        let later = &waits[waits.partition_point(|(wait, _)| wait.from < room.from)..];
        let mut within = later.iter().take(MOST_TRIED).take_while(|(wait, _)| wait.from <= room.to);
        let fits = |wait: Span| {
            let lengths = (request.length() - usual).scaled(0.5)..=request.length() + STAMP_SLACK;
            wait.to <= room.to && lengths.contains(&wait.length())
        };
        within.find(|(wait, _)| fits(*wait)).map(|&(_, site)| site)
    };
    let explained = commonest(slow.iter().filter_map(|&request| held_at(request)), |&site| site);
    let site = *explained.first()?;
    Some(RequestWaits {
        site: site.to_owned(),
        explained: explained.len() as u64,
        explained_by_chance: chance(slow, covered, &|moved| held_at(moved) == Some(site)),
    })
}
