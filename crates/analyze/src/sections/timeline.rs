//! What happened when, and the one plot that shows a diagnosis.

mod reduce;
mod spelling;

use super::prelude::*;
use crate::timeline::{NARROW, WIDE, measure};

/// The most of a chart that the mark of its evidence may cover.
const WIDEST_MARK: f64 = 0.9;

pub(super) struct TimelineSection;

impl Section for TimelineSection {
    const NUMBER: u32 = 10;
    const ID: &str = "timeline";
    const TITLE: &str = "Timeline";
    const ABOUT: &str = "What happened when?";

    type Data = Timeline;
    type Spelling = Self;

    fn conclude(scope: &Scope, outcome: &Outcome, jvm: &mut JvmReport) {
        let columns = if outcome.is_prominent { WIDE } else { NARROW };
        jvm.timeline = measure(scope, columns, outcome.slow_requests);
    }

    fn describe(_: &Report, jvm: &JvmReport) -> Vec<Block> {
        nothing(&jvm.empty.timeline)
            .unwrap_or_else(|| vec![Block::Chart(Chart::Timeline), pauses_by_kind(jvm)])
    }

    fn exhibit(incident: &[&Finding], jvm: &JvmReport) -> Option<Block> {
        let wanted = incident.first().map(|cause| plot_for(cause.id));
        let mut plots = wanted.into_iter().chain([Plot::Pauses, Plot::Heap, Plot::Waits]);
        let plot = plots.find(|&plot| points(&jvm.timeline, plot) >= 2)?;
        // A mark over the whole chart points at nothing, so then a symptom stands in for the cause.
        let widest = jvm.timeline.span.length().scaled(WIDEST_MARK);
        let marked = incident.iter().filter_map(|it| it.span).find(|it| it.length() < widest);
        Some(Block::Chart(Chart::Evidence(plot, marked)))
    }

    fn shrink(jvm: &mut JvmReport, cut: Cut) -> bool {
        let timeline = &mut jvm.timeline;
        match cut {
            Cut::Columns(columns) => {
                reduce::reduce(timeline, columns);
                true
            }
            Cut::MinorTracks => {
                // A metaspace that grew may be the chart of the verdict.
                let grew = jvm.metrics.metaspace.is_some_and(|it| it.peak > it.first.scaled(2.0));
                keep(&mut timeline.allocation_rate, 0)
                    | keep(&mut timeline.promotion_rate, 0)
                    | (!grew && keep(&mut timeline.metaspace, 0))
                    | keep(&mut timeline.cycles, 0)
                    | keep(&mut timeline.pause_histogram, 0)
            }
            _ => false,
        }
    }
}

/// Trouble that is not listed shows best in the pauses.
fn plot_for(cause: FindingId) -> Plot {
    use FindingId::*;
    match cause {
        LiveSetGrowth | TightHeap | HeapExhaustion | DefaultHeap | HumongousPressure
        | EvacuationFailure | ConstantMarking | ContainerHeadroom | OomHeap | OomGcOverhead
        | OomKilled | HeapHolder | SampledHolder | LeakNotGone | OldGenerationHigh => Plot::Heap,
        MetaspacePressure | OomMetaspace | OomClassSpace | ClassLoaderLeak | ClassLoaderCopies => {
            Plot::Metaspace
        }
        SlowSafepoint | AllocationStall | AllocationPacing => Plot::Waits,
        _ => Plot::Pauses,
    }
}

fn points(timeline: &Timeline, plot: Plot) -> usize {
    match plot {
        Plot::Heap => timeline.heap_after.len(),
        Plot::Pauses => timeline.pauses.iter().map(|series| series.points.len()).sum(),
        Plot::Waits => timeline.time_to_safepoint.len() + timeline.stalls.len(),
        Plot::Metaspace => timeline.metaspace.len(),
    }
}

fn pauses_by_kind(jvm: &JvmReport) -> Block {
    let kind = |&KindDistribution { kind, .. }: &KindDistribution| {
        let events = EventQuery { kinds: vec![EventKind::Pause(kind)], ..EventQuery::default() };
        Text::from(Inline::Swatch(kind))
            .and(Inline::Link(kind.label().to_owned(), Target::Events(events)))
    };
    Table::of("Pauses by kind", &jvm.metrics.pauses_by_kind)
        .text("Pause", kind)
        .number("Count", |row| row.pauses.count)
        .number("Total", |row| row.pauses.total)
        .number("Longest", |row| row.pauses.max)
        .then_minor()
        .number("p99", |row| row.pauses.p99)
        .number("p90", |row| row.pauses.p90)
        .number("Median", |row| row.pauses.median)
        .block()
}
