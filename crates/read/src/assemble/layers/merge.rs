//! Moves a guest's records into its host, so that what both show counts once.

use std::mem::discriminant;

use pausetrail_model::{
    Axis, BeanSample, EvidenceKind, Loss, LossKind, Moment, Nanos, Pause, Run, Safepoint, Sighting,
    Snapshot, Span, StableSort,
};

use super::fit::Placement;

/// Two sources stamp one event within this of each other.
const SLACK: Nanos = Nanos::from_millis(5);

pub(super) fn into(host: &mut Run, mut guest: Run, placement: &Placement) {
    if matches!(placement, Placement::OwnAxis) && guest.clock.is_timed() {
        forget_moments(host);
        (host.clock, host.span) = (guest.clock.clone(), guest.span);
    }
    let place = |at: Moment| match placement {
        Placement::Twins(twins) => Some(twins.place(at)),
        Placement::Shift(shift) => Some(at + *shift),
        Placement::OwnAxis => Some(at),
        Placement::Nowhere => None,
    };
    if guest.has(EvidenceKind::Jfr) {
        let end = host.span.unwrap_or_default().to;
        take_recording(host, &mut guest, placement, &|at| place(at).unwrap_or(end));
    }
    let is_timed = guest.clock.is_timed();
    take_readings(host, &mut guest, &|at| place(at.filter(|_| is_timed)?));
    host.losses.extend(guest.losses.into_iter().map(|loss| Loss { span: None, ..loss }));
    host.jvm.merge(guest.jvm);
    for source in guest.sources {
        if !host.sources.contains(&source) {
            host.sources.push(source);
        }
    }
    host.layers.extend(guest.layers);
    host.layers.stable_sort();
    host.layers.dedup();
}

/// Moments that only kept order mean nothing on a real axis.
fn forget_moments(run: &mut Run) {
    let ooms = run.ooms.iter_mut().map(|it| &mut it.at);
    let signals = run.signals.iter_mut().map(|it| &mut it.at);
    let rows = run.jstat.iter_mut().map(|it| &mut it.at);
    ooms.chain(signals)
        .chain(rows)
        .chain(run.snapshots.iter_mut().map(|it| &mut it.at))
        .for_each(|at| *at = None);
}

fn take_readings(
    host: &mut Run,
    guest: &mut Run,
    place: &dyn Fn(Option<Moment>) -> Option<Moment>,
) {
    // Rows that cannot be placed still know how far apart they were.
    let spacing = guest.span.filter(|_| guest.clock.is_timed() && guest.jstat.len() > 1);
    let spacing = spacing.map(|span| span.length().scaled(1.0 / (guest.jstat.len() - 1) as f64));
    for mut row in guest.jstat.drain(..) {
        (row.at, row.interval) = (place(row.at), spacing.or(row.interval));
        row.capture = if spacing.is_some() { 0 } else { row.capture };
        host.jstat.push(row);
    }
    host.snapshots.extend(guest.snapshots.drain(..).map(|it| Snapshot { at: place(it.at), ..it }));
    // Counts only rise, so they put readings in order where times cannot.
    host.jstat
        .stable_sort_by_key(|row| (row.tallies().map(|(_, it)| it.map(|it| it.count)), row.at));
    order_snapshots(&mut host.snapshots);

    // Counters say nothing of single pauses, so they never stretch the time that a log covers.
    if super::is_guest(host) && !host.has(EvidenceKind::Jfr) && !guest.has(EvidenceKind::Jfr) {
        let times = host.jstat.iter().map(|it| it.at).chain(host.snapshots.iter().map(|it| it.at));
        host.span =
            times.flatten().map(|at| Span::new(at, at)).chain(host.span).reduce(Span::union);
    }
}

/// Puts the snapshots of each kind oldest first, by the best clock that all of them have.
pub(super) fn order_snapshots(snapshots: &mut [Snapshot]) {
    let kind = |it: &Snapshot| it.content.evidence_kind();
    snapshots.stable_sort_by_key(kind);
    for same in snapshots.chunk_by_mut(|a, b| kind(a) == kind(b)) {
        let are_placed = same.iter().all(|it| it.at.is_some());
        let are_dated = same.iter().all(|it| it.taken.is_some());
        same.stable_sort_by_key(|it| {
            let beans = it.of_kind::<BeanSample>().into_iter().flat_map(|it| &it.content.beans);
            let collections = beans.map(|it| it.tally.count).fold(0, u64::saturating_add);
            (collections, it.at.filter(|_| are_placed), it.taken.filter(|_| are_dated))
        });
    }
}

fn take_recording(
    host: &mut Run,
    guest: &mut Run,
    placement: &Placement,
    place: &dyn Fn(Moment) -> Moment,
) {
    let cycles = guest.cycles.iter_mut().map(|it| &mut it.start);
    let stops = guest.safepoints.iter_mut().map(|it| &mut it.start);
    let (stalls, samples) = (
        guest.stalls.iter_mut().map(|it| &mut it.start),
        guest.samples.iter_mut().map(|it| &mut it.at),
    );
    let starts =
        guest.pauses.iter_mut().map(|it| &mut it.start).chain(cycles).chain(stops).chain(stalls);
    starts.chain(samples).for_each(|at| *at = place(*at));

    let span = guest.span.map(|span| Span::new(place(span.from), place(span.to)));
    let twins = if let Placement::Twins(twins) = placement { &twins.hosts[..] } else { &[] };
    // Stacks alone, printed without the collections, cannot show that there were none.
    if let Some(span) = span.filter(|_| !guest.pauses.is_empty() || host.pauses.is_empty()) {
        cover(host, span);
    }
    if host.has(EvidenceKind::GcLog) {
        sight(host, &guest.pauses, twins);
    }
    take_pauses(host, std::mem::take(&mut guest.pauses), twins);
    name_operations(&mut host.safepoints, &guest.safepoints);
    take_outside(&mut host.cycles, &mut guest.cycles, |it| it.span(), |_, _| true);
    take_outside(&mut host.safepoints, &mut guest.safepoints, |it| it.span(), |_, _| true);
    take_outside(
        &mut host.stalls,
        &mut guest.stalls,
        |it| it.span(),
        |a, b| discriminant(&a.kind) == discriminant(&b.kind),
    );
    take_outside(
        &mut host.samples,
        &mut guest.samples,
        |it| Span::new(it.at, it.at),
        |a, b| discriminant(&a.kind) == discriminant(&b.kind),
    );

    if host.clock.anchors.is_empty()
        && host.clock.is_timed()
        && !matches!(placement, Placement::Nowhere)
    {
        // A date without a zone could be hours out.
        let is_exact = guest.clock.utc_offset_secs.is_some() || guest.clock.axis == Axis::Uptime;
        host.clock.anchors.extend(
            guest.clock.anchors.iter().filter(|_| is_exact).map(|&(at, wall)| (place(at), wall)),
        );
    }
}

/// Adds the time of a recording to what the host covers.
fn cover(host: &mut Run, recorded: Span) {
    let is_recorded = |gap: Span| recorded.contains(gap.from) && recorded.contains(gap.to);
    host.gaps.retain(|&gap| !is_recorded(gap));
    // A recording has every collection of its time, but leaves short stops out.
    host.losses.retain(|loss| {
        let is_of_collections =
            matches!(loss.kind, LossKind::SkippedIds { .. } | LossKind::MissingFile { .. });
        !(is_of_collections && loss.span.is_some_and(is_recorded))
    });
    if let Some(span) = host.span.filter(|span| span.intersection(recorded).is_none()) {
        host.gaps.push(Span::new(span.to.min(recorded.to), span.from.max(recorded.from)));
        host.gaps.stable_sort_by_key(|gap| gap.from);
    }
    host.span = Some(host.span.map_or(recorded, |span| span.union(recorded)));
}

/// Notes how each source saw the pauses of the time that both cover, for the cross-check.
fn sight(host: &mut Run, recorded: &[Pause], twins: &[Option<usize>]) {
    let paired = || twins.iter().flatten().copied();
    let (Some(first), Some(last)) = (paired().min(), paired().max()) else { return };
    let sighting = |pause: &Pause, logged, recorded| Sighting {
        at: pause.start,
        kind: pause.kind,
        logged,
        recorded,
    };
    let mut seen: Vec<Sighting> =
        host.pauses[first..=last].iter().map(|it| sighting(it, Some(it.duration), None)).collect();
    let shared = Span::new(host.pauses[first].start, host.pauses[last].start);
    for (pause, twin) in recorded.iter().zip(twins) {
        match twin {
            Some(index) => *seen[index - first].recorded.get_or_insert_default() += pause.duration,
            None if shared.contains(pause.start) => {
                seen.push(sighting(pause, None, Some(pause.duration)))
            }
            None => {}
        }
    }
    seen.stable_sort_by_key(|it| it.at);
    take_outside(&mut host.sightings, &mut seen, |it| Span::new(it.at, it.at), |_, _| true);
}

/// A pause with a twin gives it what it lacks. The others are added.
fn take_pauses(host: &mut Run, recorded: Vec<Pause>, twins: &[Option<usize>]) {
    for (index, pause) in recorded.into_iter().enumerate() {
        match twins.get(index).copied().flatten().map(|twin| &mut host.pauses[twin]) {
            Some(twin) if twin.kind == pause.kind => {
                twin.marks |= pause.marks;
                twin.cause = twin.cause.take().or(pause.cause);
                twin.heap = twin.heap.or(pause.heap);
                twin.detail = twin.detail.take().or(pause.detail);
            }
            Some(_) => {}
            None => host.pauses.push(pause),
        }
    }
    host.pauses.stable_sort_by_key(|pause| pause.start);
}

/// The log of JDK 8 does not say what a stop was for, and a recording does.
fn name_operations(logged: &mut [Safepoint], recorded: &[Safepoint]) {
    for stop in logged.iter_mut().filter(|stop| stop.operation.is_none()) {
        let near = &recorded[recorded.partition_point(|it| it.start < stop.start - SLACK)..];
        let near = near.iter().take_while(|it| it.start <= stop.start + SLACK);
        let mut like = near.filter(|it| (it.total - stop.total).abs() <= stop.total.scaled(0.25));
        stop.operation = like.next().and_then(|twin| twin.operation.clone());
    }
}

/// Takes the guest's items from outside the time for which the host has items of their kind.
fn take_outside<T>(
    ours: &mut Vec<T>,
    theirs: &mut Vec<T>,
    span: fn(&T) -> Span,
    same_kind: fn(&T, &T) -> bool,
) {
    let mut kinds: Vec<(&T, Span)> = Vec::new();
    for our in &*ours {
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
    ours.append(theirs);
    ours.stable_sort_by_key(|item| span(item).from);
}
