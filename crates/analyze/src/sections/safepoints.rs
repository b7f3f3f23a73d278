//! Time waiting for threads against time working, by operation.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use pausetrail_model::Safepoint;

use super::prelude::*;
use crate::metrics::distribution;
use crate::scope::touching;

const WORST_STOPS_LISTED: usize = 10;
/// With fewer, the share says more about where the excerpt was cut than about the JVM.
const FEWEST_STOPS_FOR_A_SHARE: usize = 3;

pub(super) struct Safepoints;

records! { Safepoints;
    SafepointsView {
        stops: Plain,
        waiting: Maybe<Plain>,
        stopped_share: Maybe<Ratio>,
        operations: List<Safepoints>,
        worst: List<Safepoints>,
    }
    OperationRow {
        operation: Maybe<Term>,
        class: Plain,
        count: Int,
        waiting: Maybe<Time>,
        working: Time,
        max_waiting: Maybe<Time>,
    }
    Stop { at: Time, operation: Maybe<Term>, waiting: Maybe<Time>, working: Time, location: Plain, }
}

impl Section for Safepoints {
    const NUMBER: u32 = 14;
    const ID: &str = "safepoints";
    const TITLE: &str = "Safepoints";
    const ABOUT: &str = "Waiting for threads to stop, against the work itself";

    type Data = Option<SafepointsView>;
    type Spelling = Maybe<Self>;

    fn measure(scope: &Scope, _: &Question, jvm: &mut JvmReport) {
        jvm.safepoints = measure(scope);
    }

    fn describe(_: &Report, jvm: &JvmReport) -> Vec<Block> {
        let Some(view) = &jvm.safepoints else {
            return nothing(&jvm.empty.safepoints).unwrap_or_default();
        };
        let worst = Block::folded("The longest stops", vec![worst_stops(&view.worst, jvm.clock)]);
        let key = "Waiting is the time to safepoint, which GC tuning does not change. Working is \
                   the operation itself.";
        vec![figures(view), by_operation(&view.operations), Block::small_print(key), worst]
    }

    fn shrink(jvm: &mut JvmReport, cut: Cut) -> bool {
        let (Cut::Rows(rows), Some(view)) = (cut, &mut jvm.safepoints) else { return false };
        keep(&mut view.operations, 2 * rows) | keep(&mut view.worst, rows)
    }
}

fn measure(scope: &Scope) -> Option<SafepointsView> {
    let stops = scope.safepoints;
    let worst = largest(stops, WORST_STOPS_LISTED, |stop| stop.total.0);
    Some(SafepointsView {
        stops: distribution(stops.iter().map(|stop| stop.total).collect())?,
        waiting: distribution(stops.iter().filter_map(|stop| stop.waiting).collect()),
        stopped_share: stopped_share(scope),
        operations: operations(scope),
        worst: worst.into_iter().map(|stop| row(scope, stop)).collect(),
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

fn row(scope: &Scope, stop: &Safepoint) -> Stop {
    Stop {
        at: stop.start,
        operation: stop.operation.as_deref().map(str::to_owned),
        waiting: stop.waiting,
        working: stop.working(),
        location: scope.location(stop.place),
    }
}

fn figures(SafepointsView { stops, waiting, stopped_share, .. }: &SafepointsView) -> Block {
    let wait = |figure: fn(Distribution) -> Nanos| waiting.map(|it| figure(it).to_string());
    Block::figures([
        ("Stops", Some(Count(stops.count).to_string())),
        ("Stopped in all", Some(stops.total.to_string())),
        ("Time stopped", stopped_share.map(|share| share.to_string())),
        ("Longest stop", Some(stops.max.to_string())),
        ("Waiting in all", wait(|it| it.total)),
        ("Median wait", wait(|it| it.median)),
        ("p99 wait", wait(|it| it.p99)),
        ("Longest wait", wait(|it| it.max)),
    ])
}

fn by_operation(rows: &[OperationRow]) -> Block {
    let name = |row: &OperationRow| {
        let (kinds, cause) =
            (vec![EventKind::Safepoint], Some(row.operation.clone().unwrap_or_default()));
        let events = EventQuery { kinds, cause, ..EventQuery::default() };
        Inline::Link(operation(&row.operation).to_owned(), Target::Events(events))
    };
    let scale = rows.iter().map(|row| row.waiting.unwrap_or_default() + row.working).max();
    Table::of("Stops by operation", rows)
        .text("Operation", name)
        .number("Waiting", |row| row.waiting)
        .number("Working", |row| row.working)
        .then_minor()
        .number("Stops", |row| row.count)
        .number("Longest wait", |row| row.max_waiting)
        .text("Class", |row| row.class.label())
        .text("Stopped time", |row| meter(row.waiting, row.working, scale))
        .block()
}

fn worst_stops(stops: &[Stop], clock: ReportClock) -> Block {
    let length = |stop: &Stop| stop.waiting.unwrap_or_default() + stop.working;
    let when = |stop: &Stop| {
        let span = Span::starting(stop.at, length(stop));
        Inline::Link(clock.describe_exactly(stop.at), Target::Zoom(span))
    };
    let scale = stops.iter().map(length).max();
    Table::of("Worst stops", stops)
        .text("When", when)
        .number("Waiting", |stop| stop.waiting)
        .number("Working", |stop| stop.working)
        .then_minor()
        .text("Operation", |stop| operation(&stop.operation))
        .text("Line", |stop| &stop.location)
        .text("Stopped time", |stop| meter(stop.waiting, stop.working, scale))
        .block()
}

fn operation(name: &Option<String>) -> &str {
    name.as_deref().unwrap_or("Not named")
}

fn meter(waiting: Option<Nanos>, working: Nanos, scale: Option<Nanos>) -> Inline {
    let share = |time: Option<Nanos>| time?.share_of(scale?);
    Inline::Meter([(Fill::Waiting, share(waiting)), (Fill::Working, share(Some(working)))])
}
