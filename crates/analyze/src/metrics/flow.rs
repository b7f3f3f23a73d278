//! Allocation and promotion, worked out from the sizes around each collection.

use pausetrail_model::{Bytes, Collector, Cycle, Moment, Occupancy, Pause, PauseKind, Span};

use crate::excerpt::Excerpt;

/// Bytes that moved in an unbroken stretch between two collections.
#[derive(Clone, Copy)]
pub(crate) struct Flow {
    pub span: Span,
    pub bytes: Bytes,
}

/// Bytes a second over all the flows.
pub(crate) fn rate(flows: &[Flow]) -> Option<Bytes> {
    let bytes: Bytes = flows.iter().map(|flow| flow.bytes).sum();
    bytes.per_second(flows.iter().map(|flow| flow.span.length()).sum())
}

pub(crate) fn allocation(excerpt: &Excerpt) -> Vec<Flow> {
    match excerpt.collector() {
        Some(Collector::Zgc) => between_cycles(excerpt, |cycle| cycle.start),
        // Shenandoah measures the heap when it cleans up, near the end of a cycle.
        Some(Collector::Shenandoah) => between_cycles(excerpt, |cycle| cycle.span().to),
        // G1 also frees memory in Remark and Cleanup, so those are readings too.
        Some(Collector::G1) => {
            let readings = excerpt.pauses.iter().filter(|pause| pause.heap.is_some());
            between_pauses(excerpt, readings, |last, next| growth(last.heap, next.heap))
        }
        // CMS sweeps between pauses, which hides allocation in the figures for the whole heap.
        _ => between_pauses(excerpt, collections(excerpt), |last, next| {
            growth(last.heap, next.heap).max(growth(last.young(), next.young()))
        }),
    }
}

pub(crate) fn promotion(excerpt: &Excerpt) -> Vec<Flow> {
    between_pauses(excerpt, collections(excerpt), |_, pause| promoted(pause))
}

/// What a young collection moved into the old generation.
pub(crate) fn promoted(pause: &Pause) -> Option<Bytes> {
    match pause.old() {
        _ if pause.kind != PauseKind::Young => None,
        Some(old) => Some(old.after() - old.before()),
        None => Some(pause.young()?.freed() - pause.heap?.freed()),
    }
}

fn collections<'a>(excerpt: &Excerpt<'a>) -> impl Iterator<Item = &'a Pause> + Clone + use<'a> {
    excerpt.pauses.iter().filter(|pause| !pause.kind.is_part_of_cycle())
}

fn growth(last: Option<Occupancy>, next: Option<Occupancy>) -> Option<Bytes> {
    Some(next?.before() - last?.after())
}

fn between_pauses<'a>(
    excerpt: &Excerpt,
    pauses: impl Iterator<Item = &'a Pause> + Clone,
    moved: fn(&Pause, &Pause) -> Option<Bytes>,
) -> Vec<Flow> {
    let pairs = pauses.clone().zip(pauses.skip(1));
    let mut flows = Vec::with_capacity(excerpt.pauses.len());
    flows.extend(
        pairs.filter_map(|(last, next)| flow(excerpt, last.end(), next.end(), moved(last, next)?)),
    );
    flows
}

/// A running cycle allocates and frees at once, so only the time between cycles can be measured.
fn between_cycles(excerpt: &Excerpt, measured_at: fn(&Cycle) -> Moment) -> Vec<Flow> {
    let mut flows = Vec::new();
    let mut last_to_end: Option<&Cycle> = None;
    for next in excerpt.cycles {
        flows.extend(last_to_end.and_then(|last| {
            flow(excerpt, last.span().to, measured_at(next), growth(last.heap, next.heap)?)
        }));
        if last_to_end.is_none_or(|last| last.span().to <= next.span().to) {
            last_to_end = Some(next);
        }
    }
    flows
}

fn flow(excerpt: &Excerpt, from: Moment, to: Moment, bytes: Bytes) -> Option<Flow> {
    let span = Span { from, to };
    (excerpt.is_timed() && from < to && !excerpt.crosses_gap(span)).then_some(Flow { span, bytes })
}
