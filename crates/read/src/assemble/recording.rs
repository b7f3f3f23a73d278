//! Takes out of a recording what a run already shows, so that each event counts once.

use std::mem::{self, discriminant};

use pausetrail_model::{
    EvidenceKind, LossKind, Nanos, Pause, Run, Safepoint, Sighting, Span, StableSort, StackSample,
    Stall,
};

/// Two sources stamp one event within this of each other.
const SLACK: Nanos = Nanos::from_millis(5);

/// The recording is on the run's axis. `partners` has the run's pause for each of its own.
pub(super) fn reconcile(run: &mut Run, recording: &mut Run, partners: &[Option<usize>]) {
    // Stacks alone, printed without the collections, cannot show that there were none.
    let shows_collections = !recording.pauses.is_empty() || run.pauses.is_empty();
    if let Some(span) = recording.span.take().filter(|_| shows_collections) {
        cover(run, span);
    }
    if run.has(EvidenceKind::GcLog) {
        sight(run, &recording.pauses, partners);
    }
    recording.pauses = complete_partners(run, mem::take(&mut recording.pauses), partners);
    name_operations(&mut run.safepoints, &recording.safepoints);
    keep_outside(&run.cycles, &mut recording.cycles, |it| it.span(), |_, _| true);
    keep_outside(&run.safepoints, &mut recording.safepoints, |it| it.span(), |_, _| true);
    let is_like_stall = |a: &Stall, b: &Stall| discriminant(&a.kind) == discriminant(&b.kind);
    keep_outside(&run.stalls, &mut recording.stalls, |it| it.span(), is_like_stall);
    let is_like = |a: &StackSample, b: &StackSample| discriminant(&a.kind) == discriminant(&b.kind);
    keep_outside(&run.samples, &mut recording.samples, |it| Span::new(it.at, it.at), is_like);
}

/// Adds the time of a recording to what the run covers.
fn cover(run: &mut Run, recorded: Span) {
    let is_recorded = |gap: Span| recorded.contains(gap.from) && recorded.contains(gap.to);
    run.gaps.retain(|&gap| !is_recorded(gap));
    // A recording has every collection of its time, but leaves short stops out.
    run.losses.retain(|loss| {
        let is_of_collections =
            matches!(loss.kind, LossKind::SkippedIds { .. } | LossKind::MissingFile { .. });
        !(is_of_collections && loss.span.is_some_and(is_recorded))
    });
    if let Some(span) = run.span.filter(|span| span.intersection(recorded).is_none()) {
        run.gaps.push(Span::new(span.to.min(recorded.to), span.from.max(recorded.from)));
        run.gaps.stable_sort_by_key(|gap| gap.from);
    }
    run.span = Some(run.span.map_or(recorded, |span| span.union(recorded)));
}

/// Notes how each source saw the pauses of the time that both cover, for the cross-check.
fn sight(run: &mut Run, recorded: &[Pause], partners: &[Option<usize>]) {
    let paired = || partners.iter().flatten().copied();
    let (Some(first), Some(last)) = (paired().min(), paired().max()) else { return };
    let sighting = |pause: &Pause, logged, recorded| Sighting {
        at: pause.start,
        kind: pause.kind,
        logged,
        recorded,
    };
    let mut seen: Vec<Sighting> =
        run.pauses[first..=last].iter().map(|it| sighting(it, Some(it.duration), None)).collect();
    let shared = Span::new(run.pauses[first].start, run.pauses[last].start);
    for (pause, partner) in recorded.iter().zip(partners) {
        match partner {
            Some(index) => *seen[index - first].recorded.get_or_insert_default() += pause.duration,
            None if shared.contains(pause.start) => {
                seen.push(sighting(pause, None, Some(pause.duration)))
            }
            None => {}
        }
    }
    keep_outside(&run.sightings, &mut seen, |it| Span::new(it.at, it.at), |_, _| true);
    run.sightings.append(&mut seen);
}

/// A pause with a partner gives it what it lacks. The others are returned.
fn complete_partners(
    run: &mut Run,
    recorded: Vec<Pause>,
    partners: &[Option<usize>],
) -> Vec<Pause> {
    let mut unpaired = Vec::new();
    for (index, pause) in recorded.into_iter().enumerate() {
        match partners.get(index).copied().flatten().map(|at| &mut run.pauses[at]) {
            Some(partner) if partner.kind == pause.kind => {
                partner.marks |= pause.marks;
                partner.cause = partner.cause.take().or(pause.cause);
                partner.heap = partner.heap.or(pause.heap);
                partner.detail = partner.detail.take().or(pause.detail);
            }
            Some(_) => {}
            None => unpaired.push(pause),
        }
    }
    unpaired
}

/// The log of JDK 8 does not say what a stop was for, and a recording does.
fn name_operations(logged: &mut [Safepoint], recorded: &[Safepoint]) {
    for stop in logged.iter_mut().filter(|stop| stop.operation.is_none()) {
        let near = &recorded[recorded.partition_point(|it| it.start < stop.start - SLACK)..];
        let near = near.iter().take_while(|it| it.start <= stop.start + SLACK);
        let mut like = near.filter(|it| (it.total - stop.total).abs() <= stop.total.scaled(0.25));
        stop.operation = like.next().and_then(|partner| partner.operation.clone());
    }
}

/// Keeps those of `theirs` from outside the time for which `ours` has items of their kind.
fn keep_outside<T>(
    ours: &[T],
    theirs: &mut Vec<T>,
    span: fn(&T) -> Span,
    same_kind: fn(&T, &T) -> bool,
) {
    let mut kinds: Vec<(&T, Span)> = Vec::new();
    for our in ours {
        match kinds.iter_mut().find(|(kind, _)| same_kind(kind, our)) {
            Some((_, covered)) => *covered = covered.union(span(our)),
            None => kinds.push((our, span(our))),
        }
    }
    theirs.retain(|their| {
        let middle = span(their).middle();
        let near = Span::new(middle - SLACK, middle + SLACK);
        !kinds
            .iter()
            .any(|(kind, covered)| same_kind(kind, their) && covered.intersection(near).is_some())
    });
}
