//! The tables of a report, with every cell worded. Rows are in the report's order.

use pausetrail_model::{ABSENT, Bytes, Count, or_absent, plural};
use pausetrail_report::{
    CellKind, Chain, Comparison, CycleCounts, JvmReport, Panel, Report, ReportClock,
    SafepointsView, Severity, SizeRange, TlabView,
};

use crate::document::{Align, Column, Table};
use crate::words::{period, place, spread};

fn count(count: u64) -> String {
    Count(count).to_string()
}

/// The odd one first, each with its number from 1.
pub(crate) fn jvms(report: &Report) -> Table {
    let jvms =
        report.fleet_order.iter().filter_map(|&index| Some((index, report.jvms.get(index)?)));
    let rows = jvms.map(|(index, jvm)| {
        [
            (index + 1).to_string(),
            jvm.name(),
            jvm.status.label().to_owned(),
            count(jvm.totals.pauses),
            or_absent(jvm.totals.max_pause),
            or_absent(jvm.metrics.paused_share),
            jvm.headline.clone(),
        ]
    });
    Table::new([">#", "JVM", "Status", ">Pauses", ">Longest", ">Paused", "Verdict"], rows)
}

pub fn sources(report: &Report) -> Table {
    let rows = report.sources.iter().map(|source| {
        let lines = source.lines;
        let [understood, foreign, unknown] =
            [lines.understood, lines.foreign, lines.unknown].map(count);
        [source.name.clone(), source.size.to_string(), understood, foreign, unknown]
    });
    Table::new(["Source", ">Size", ">Lines understood", ">Foreign", ">Unknown"], rows)
}

pub fn causes(jvm: &JvmReport) -> Table {
    let rows = jvm.causes.iter().map(|row| {
        let kinds = row.by_kind.iter().map(|it| format!("{} {}", Count(it.count), it.kind.label()));
        let kinds = kinds.chain((row.cycles > 0).then(|| plural(row.cycles, "cycle")));
        [
            row.label().to_owned(),
            row.class.label().to_owned(),
            count(row.pauses()),
            or_absent((row.pauses() > 0).then(|| row.paused())),
            kinds.collect::<Vec<_>>().join(", "),
        ]
    });
    Table::new(["Cause", "Class", ">Pauses", ">Paused", "Kinds"], rows)
}

pub(crate) fn rungs(chain: &Chain) -> Table {
    let rows = chain.rungs.iter().map(|rung| {
        [
            match rung.repeats {
                0 | 1 => rung.label.clone(),
                repeats => format!("{} ×{}", rung.label, Count(repeats)),
            },
            or_absent(rung.gc_id),
            or_absent(rung.before),
            or_absent(rung.after),
            or_absent(rung.capacity),
            rung.lost.to_string(),
            place(&rung.location),
        ]
    });
    Table::new(["Rung", ">GC", ">Before", ">After", ">Of", ">Lost", "Line"], rows)
}

fn operation(name: &Option<String>) -> String {
    name.as_deref().unwrap_or("Not named").to_owned()
}

pub fn operations(view: &SafepointsView) -> Table {
    let rows = view.operations.iter().map(|row| {
        [
            operation(&row.operation),
            row.class.label().to_owned(),
            count(row.count),
            or_absent(row.waiting),
            row.working.to_string(),
            or_absent(row.max_waiting),
        ]
    });
    Table::new(["Operation", "Class", ">Stops", ">Waiting", ">Working", ">Longest wait"], rows)
}

pub fn worst_stops(view: &SafepointsView, clock: ReportClock) -> Table {
    let rows = view.worst.iter().map(|stop| {
        [
            operation(&stop.operation),
            clock.describe(stop.at),
            or_absent(stop.waiting),
            stop.working.to_string(),
            place(&stop.location),
        ]
    });
    Table::new(["Worst stops", "When", ">Waiting", ">Working", "Line"], rows)
}

pub fn tlab_collections(view: &TlabView) -> Table {
    let rows = view.rows.iter().map(|row| {
        [
            or_absent(row.gc_id),
            count(row.threads.into()),
            count(row.usage.refills),
            count(row.usage.slow_allocations),
            row.usage.waste.to_string(),
            row.usage.gc_waste.to_string(),
            row.usage.refill_waste.to_string(),
            or_absent(row.eden_share),
        ]
    });
    let titles = [
        ">GC",
        ">Threads",
        ">Refills",
        ">Slow allocs",
        ">Waste",
        ">At GC",
        ">At refill",
        ">Of eden",
    ];
    Table::new(titles, rows)
}

pub fn tlab_threads(view: &TlabView) -> Table {
    let rows = view.threads.iter().map(|row| {
        let [size, at_gc, at_refill] =
            [row.desired_size, row.usage.gc_waste, row.usage.refill_waste]
                .map(|bytes: Bytes| bytes.to_string());
        let (refills, slow) = (count(row.usage.refills), count(row.usage.slow_allocations));
        [row.id.to_string(), size, refills, slow, row.usage.waste.to_string(), at_gc, at_refill]
    });
    let titles =
        [">Thread id", ">TLAB size", ">Refills", ">Slow allocs", ">Waste", ">At GC", ">At refill"];
    Table::new(titles, rows)
}

pub fn pauses_by_kind(jvm: &JvmReport) -> Table {
    let rows = jvm.metrics.pauses_by_kind.iter().map(|row| {
        let it = row.pauses;
        let [total, median, p90, p99, max] =
            [it.total, it.median, it.p90, it.p99, it.max].map(|time| time.to_string());
        [row.kind.label().to_owned(), count(it.count), total, median, p90, p99, max]
    });
    Table::new(["Pause", ">Count", ">Total", ">Median", ">p90", ">p99", ">Longest"], rows)
}

/// Rates, sizes and cycles, each with its label. What was not recorded is `None`.
pub fn figures(jvm: &JvmReport) -> Vec<(&'static str, Option<String>)> {
    let metrics = &jvm.metrics;
    let sizes = |SizeRange { first, last, peak }| format!("{first} to {last}, peak {peak}");
    let cycles = |CycleCounts { started, completed, aborted, undone }| {
        let [started, completed, aborted, undone] =
            [started, completed, aborted, undone].map(Count);
        format!("{started} started, {completed} completed, {aborted} aborted, {undone} undone")
    };
    let worst = metrics
        .worst_window
        .map(|worst| format!("{} paused, {}", worst.paused_share, period(jvm.clock, worst.span)));
    vec![
        ("Worst window", worst),
        ("Allocation", metrics.allocation_rate.map(|rate| format!("{rate} a second"))),
        ("Promotion", metrics.promotion_rate.map(|rate| format!("{rate} a second"))),
        ("Live set", metrics.live_set.map(sizes)),
        ("Metaspace", metrics.metaspace.map(sizes)),
        ("Largest committed heap", metrics.peak_capacity.map(|size| size.to_string())),
        ("Maximum heap", jvm.setup.max_heap.map(|size| size.to_string())),
        ("Memory limit", jvm.setup.memory_limit.map(|size| size.to_string())),
        ("Concurrent cycles", metrics.cycles.map(cycles)),
        ("Stalls", metrics.stalls.map(spread)),
    ]
}

pub fn phases(jvm: &JvmReport) -> Table {
    let phases = jvm.metrics.phases.iter();
    let rows = phases.map(|it| [it.name.clone(), it.total.to_string(), it.max.to_string()]);
    Table::new(["Phase", ">Total", ">Longest"], rows)
}

pub fn panel(panel: &Panel) -> Table {
    let columns = panel.columns.iter().map(|column| Column {
        title: column.title.clone(),
        align: if column.kind == CellKind::Number { Align::Right } else { Align::Left },
    });
    let rows = panel.rows.iter().map(|row| {
        let mut cells = row.cells.clone();
        cells.resize(panel.columns.len(), ABSENT.to_owned());
        cells
    });
    Table { columns: columns.collect(), rows: rows.collect() }
}

pub fn compared_measures(comparison: &Comparison) -> Table {
    let rows = comparison.rows.iter().map(|row| {
        let [before, after] = [&row.before, &row.after].map(|fact| or_absent(fact.as_ref()));
        [row.measure.label().to_owned(), before, after, row.change.label().to_owned()]
    });
    Table::new(["Measure", ">Before", ">After", "Change"], rows)
}

pub fn compared_findings(comparison: &Comparison) -> Table {
    let rows = comparison.findings.iter().map(|row| {
        let sides = [row.before, row.after];
        let [before, after] = sides.map(|it| it.map_or("not found", Severity::label).to_owned());
        [row.id.to_string(), before, after]
    });
    Table::new(["Finding", "Before", "After"], rows)
}

pub fn compared_flags(comparison: &Comparison) -> Table {
    let value = |value: &Option<String>| value.as_deref().unwrap_or("not seen").to_owned();
    let rows = comparison
        .flags
        .iter()
        .map(|row| [row.name.clone(), value(&row.before), value(&row.after)]);
    Table::new(["Flag", "Before", "After"], rows)
}
