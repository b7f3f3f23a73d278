//! Time waiting for threads against time working, by operation.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use pausetrail_model::{Nanos, Safepoint, Share, StableSort};
use pausetrail_report::{OperationRow, SafepointsView, Stop};

use super::largest;
use crate::metrics::distribution;
use crate::scope::{Scope, touching};

const WORST_STOPS_LISTED: usize = 10;
/// With fewer, the share says more about where the excerpt was cut than about the JVM.
const FEWEST_STOPS_FOR_A_SHARE: usize = 3;

pub(crate) fn measure(scope: &Scope) -> Option<SafepointsView> {
    let stops = scope.safepoints;
    let worst = largest(stops, WORST_STOPS_LISTED, |stop| stop.total.0);
    Some(SafepointsView {
        stops: distribution(stops.iter().map(|stop| stop.total).collect())?,
        waiting: distribution(stops.iter().filter_map(|stop| stop.waiting).collect()),
        stopped_share: stopped_share(scope),
        operations: operations(scope),
        worst: worst.into_iter().map(|stop| describe(scope, stop)).collect(),
    })
}

fn stopped_share(scope: &Scope) -> Option<Share> {
    let stopped = |stretch| -> Nanos {
        let stops = touching(scope.safepoints, Some(stretch), Safepoint::span);
        stops.iter().map(|stop| stop.span().overlap(stretch)).sum()
    };
    let stopped: Nanos = scope.stretches().into_iter().map(stopped).sum();
    let observed = scope.observed()?;
    let sound = scope.run.safepoints.len() >= FEWEST_STOPS_FOR_A_SHARE;
    stopped.min(observed).share_of(observed).filter(|_| sound)
}

fn operations(scope: &Scope) -> Vec<OperationRow> {
    let mut rows = BTreeMap::new();
    for stop in scope.safepoints {
        let operation = stop.operation.as_deref();
        let unnamed_class = operation.is_none().then(|| scope.class_of(stop));
        let row = rows.entry((operation, unnamed_class)).or_insert_with(|| OperationRow {
            operation: operation.map(str::to_owned),
            class: scope.class_of(stop),
            count: 0,
            waiting: None,
            working: Nanos::ZERO,
            max_waiting: None,
        });
        row.count += 1;
        row.working += stop.working();
        row.max_waiting = row.max_waiting.max(stop.waiting);
        if let Some(waiting) = stop.waiting {
            *row.waiting.get_or_insert_default() += waiting;
        }
    }
    let mut rows: Vec<_> = rows.into_values().collect();
    rows.stable_sort_by_key(|row| Reverse(row.working + row.waiting.unwrap_or_default()));
    rows
}

fn describe(scope: &Scope, stop: &Safepoint) -> Stop {
    Stop {
        at: stop.start,
        operation: stop.operation.as_deref().map(str::to_owned),
        waiting: stop.waiting,
        working: stop.working(),
        location: scope.location(stop.place),
    }
}
