//! What jstat, the beans, a recording, histograms and request times add to the log.

mod assume;
mod counters;
mod cross_check;
mod histogram;
mod observer;
mod requests;
mod stacks;
mod words;

use pausetrail_model::{EvidenceKind, Span};
use pausetrail_report::{Assumptions, Counted, CounterWindow, EvidenceView, JvmReport};

pub use self::assume::assume;
use self::counters::Readings;
pub(crate) use self::requests::requests;
pub(crate) use self::words::narrate;
use crate::scope::Scope;
use crate::thresholds::{BUSY_WINDOW, MOST};

pub(crate) fn measure(scope: &Scope, assumptions: &Assumptions, jvm: &mut JvmReport) {
    let readings = [Readings::of_jstat(scope), Readings::of_beans(scope)];
    let readings: Vec<Readings> = readings.into_iter().flatten().collect();
    let counters: Vec<_> =
        readings.iter().map(|it| it.window(scope, assumptions.interval)).collect();
    let mut cross_check: Vec<_> =
        readings.iter().flat_map(|it| cross_check::counters(scope, it)).collect();
    cross_check.extend(cross_check::recording(scope));
    if scope.run.pauses.is_empty() && !scope.run.has(EvidenceKind::GcLog) {
        take_totals(&counters, jvm);
    }
    jvm.evidence = EvidenceView {
        observer: observer::measure(scope, &counters),
        counters,
        cross_check,
        stacks: stacks::measure(scope),
        histogram: histogram::measure(scope),
        panels: Vec::new(),
    };
}

/// An incident that the counters of a much longer capture would average away.
pub(crate) fn counted_incident(scope: &Scope) -> Option<(Span, CounterWindow)> {
    let readings = Readings::of_jstat(scope).or_else(|| Readings::of_beans(scope))?;
    let (span, readings) = readings.busiest(scope)?;
    let stands_out = (BUSY_WINDOW..scope.span?.length().scaled(MOST.0)).contains(&span.length());
    stands_out.then(|| (span, readings.window(scope, None)))
}

/// Without single events, the totals are what the counters added. One row of jstat spans no time,
/// whereas a scrape is taken for the sake of its totals.
fn take_totals(windows: &[CounterWindow], jvm: &mut JvmReport) {
    let spans_time = |window: &&CounterWindow| window.readings > 1;
    let scrape = || windows.iter().find(|window| window.layer == EvidenceKind::Beans);
    let Some(window) = windows.iter().find(spans_time).or_else(scrape) else { return };
    let count = |kind| window.sum_of(kind).map_or(0, |(count, _)| count);
    (jvm.totals.pauses, jvm.totals.total_pause) =
        window.sum(Counted::is_pauses).unwrap_or_default();
    jvm.totals.full_gcs = count(Counted::FullPauses);
    jvm.totals.concurrent_cycles = count(Counted::Cycles);
    jvm.metrics.observed = window.length;
    jvm.metrics.paused_share = window.paused_share();
}
