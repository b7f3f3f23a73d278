//! What threads wait for, which of them burn CPU, and which multiply.

mod bottlenecks;
mod busy;
mod crowds;
mod deadlocks;
mod dump;
mod groups;
mod growth;
mod holders;
mod names;
mod profile;
mod recorded;
pub(crate) mod words;

use std::cmp::Reverse;

use pausetrail_model::{Activity, StableSort};
use pausetrail_report::{DumpSummary, Severity, ThreadsView};

pub(crate) use self::bottlenecks::criteria as bottleneck_criteria;
pub(crate) use self::busy::criteria as busy_criteria;
use self::dump::Dump;
pub(crate) use self::growth::criteria as growth_criteria;
pub(crate) use self::recorded::{criteria as recorded_criteria, queued_waits};
use crate::scope::Scope;

const MOST_BOTTLENECKS: usize = 5;

pub(crate) fn measure(scope: &Scope) -> Option<ThreadsView> {
    let dumps = Dump::all(scope);
    let crowds: Vec<_> = dumps.iter().flat_map(crowds::find).collect();
    let mut found = bottlenecks::track(scope, &dumps, &crowds);
    recorded::add(scope, &crowds, &mut found);
    found.stable_sort_by_key(|it| Reverse((it.bottleneck.severity, it.bottleneck.waiters)));
    let deadlocked = dumps.iter().rposition(|dump| !dump.cycles.is_empty());
    let last_whole = dumps.iter().rposition(|dump| dump.snapshot.content.is_whole);
    let harmful = found.first().filter(|it| it.bottleneck.severity > Severity::Note);
    let worst = deadlocked.or(harmful.and_then(|it| it.worst_dump));
    let grouped_dump = worst.or(last_whole).or(dumps.len().checked_sub(1));
    let mut view = ThreadsView {
        dumps: dumps.iter().map(|dump| summary(scope, dump)).collect(),
        deadlocks: deadlocked.map(|at| deadlocks::describe(scope, &dumps[at])).unwrap_or_default(),
        bottlenecks: found.into_iter().take(MOST_BOTTLENECKS).map(|it| it.bottleneck).collect(),
        busy: busy::find(scope, &dumps),
        growth: growth::find(scope, &dumps),
        grouped_dump,
        groups: Vec::new(),
        profile: profile::measure(scope),
    };
    if let Some(at) = grouped_dump {
        view.groups = groups::by_stack(scope, &dumps[at], &view);
    }
    (view != ThreadsView::default()).then_some(view)
}

fn summary(scope: &Scope, dump: &Dump) -> DumpSummary {
    let count = |wanted: fn(Activity) -> bool| {
        dump.seen.iter().filter(|it| wanted(it.activity)).count() as u64
    };
    DumpSummary {
        taken: dump.snapshot.taken,
        threads: dump.seen.len() as u64,
        virtual_threads: dump.seen.iter().filter(|it| it.is_virtual).count() as u64,
        running: count(|it| matches!(it, Activity::Running | Activity::Native)),
        held_up: count(|it| it.waits_for_lock() || it.waits_for_resource()),
        is_whole: dump.snapshot.content.is_whole,
        names_lock_owners: dump.snapshot.content.names_lock_owners,
        hides_virtual_threads: dump.hides_virtual_threads(),
        location: Some(scope.location(dump.snapshot.place)),
    }
}

/// The items with equal keys together, the largest group first.
fn grouped<T: Copy, K: Ord>(items: impl Iterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<Vec<T>> {
    let mut keyed: Vec<(K, T)> = items.map(|item| (key(&item), item)).collect();
    keyed.stable_sort_by(|a, b| a.0.cmp(&b.0));
    let groups = keyed.chunk_by(|a, b| a.0 == b.0);
    let mut groups: Vec<Vec<T>> =
        groups.map(|group| group.iter().map(|it| it.1).collect()).collect();
    groups.stable_sort_by_key(|group| Reverse(group.len()));
    groups
}

/// The largest of the groups, which is empty if there are no items.
pub(crate) fn commonest<T: Copy, K: Ord>(
    items: impl Iterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<T> {
    grouped(items, key).into_iter().next().unwrap_or_default()
}
