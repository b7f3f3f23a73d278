//! Sets what the log implies beside what each other layer counted over the same window.

use pausetrail_model::{
    Collector, Cycle, CycleOutcome, EvidenceKind, Marks, Moment, Nanos, Pause, PauseKind, Sighting,
    Span, Tally,
};
use pausetrail_report::{Agreement, Counted, CounterRow, CrossCheck};

use super::counters::{Reading, Readings, ends};
use crate::scope::{Scope, touching};

/// jstat's clock ticks every 50 ms and is printed to 100 ms. Jolokia's is whole seconds.
fn uncertainty(layer: EvidenceKind) -> Nanos {
    Nanos::from_millis(if layer == EvidenceKind::Jstat { 200 } else { 1_100 })
}

pub(super) fn counters(scope: &Scope, readings: &Readings) -> Vec<CrossCheck> {
    let (Some(first), Some(last)) = (scope.run.pauses.first(), scope.run.pauses.last()) else {
        return Vec::new();
    };
    let whole = check(scope, readings, &readings.all);
    // The log may just have been copied before the last reading was taken.
    let logged = Span::new(first.start, last.end());
    let inside =
        readings.all.iter().filter(|it| it.at(scope).is_some_and(|at| logged.contains(at)));
    let inside: Vec<Reading> = inside.copied().collect();
    if inside.len() > 1 && whole.iter().any(|row| row.agreement.is_gap()) {
        return check(scope, readings, &inside);
    }
    whole
}

fn check(scope: &Scope, readings: &Readings, chosen: &[Reading]) -> Vec<CrossCheck> {
    let (first, last) = ends(chosen);
    let window = by_time(scope, first, last, uncertainty(readings.layer))
        .or_else(|| by_count(scope, readings, first, last));
    let has_times = last.has_times() && first.is_none_or(Reading::has_times);
    let row = |counter: CounterRow| {
        let (implied, agreement) = match &window {
            Some(window) => window.judge(scope, &counter, has_times),
            None if counter.counts == Counted::Phases => (Tally::default(), Agreement::Expected),
            None => (Tally::default(), Agreement::NoCommonWindow),
        };
        let implied_time =
            (has_times && window.is_some() && counter.counts.is_pauses()).then_some(implied.time);
        CrossCheck {
            layer: readings.layer,
            counter,
            implied_count: implied.count,
            implied_time,
            agreement,
        }
    };
    grouped(readings.added(first, last)).into_iter().map(row).collect()
}

/// Joins counters that count the same thing: a log does not split ZGC's pauses as they do.
fn grouped(counters: Vec<CounterRow>) -> Vec<CounterRow> {
    let mut groups: Vec<CounterRow> = Vec::new();
    for row in counters.into_iter().filter(|row| row.counts != Counted::Unknown) {
        match groups.iter_mut().find(|group| group.counts == row.counts) {
            Some(group) => {
                group.name = format!("{} + {}", group.name, row.name);
                group.count = group.count.saturating_add(row.count);
                group.time += row.time;
            }
            None => groups.push(row),
        }
    }
    groups
}

/// The time between two readings on the log's axis, and how far off each end may be.
struct Window {
    span: Span,
    uncertainty: Nanos,
}

fn by_time(
    scope: &Scope,
    first: Option<Reading>,
    last: Reading,
    uncertainty: Nanos,
) -> Option<Window> {
    let from = match first {
        Some(first) => first.at(scope)?,
        None if is_from_start(scope)? => Moment(i64::MIN),
        None => return None,
    };
    let span = Span::new(from, last.at(scope)?);
    let (oldest, newest) = (scope.run.pauses.first()?, scope.run.pauses.last()?);
    Some(Window { span, uncertainty })
        .filter(|_| span.to >= oldest.start && span.from <= newest.end())
}

/// `None` where collections have no ids to tell by.
fn is_from_start(scope: &Scope) -> Option<bool> {
    Some(scope.run.pauses.first()?.gc_id? == 0)
}

/// Readings without times are placed by their counts, in a log that goes back to the JVM's start.
fn by_count(
    scope: &Scope,
    readings: &Readings,
    first: Option<Reading>,
    last: Reading,
) -> Option<Window> {
    // The pause that a reading is placed after may have been under way, counted but not timed.
    const WITHIN_REACH: Nanos = Nanos(2);
    let pauses = &scope.run.pauses;
    let place = |reading: Reading| {
        let mut totals = grouped(readings.added(None, reading));
        totals.retain(|row| row.counts.is_pauses());
        let mut left = totals.iter().map(|row| row.count).reduce(u64::saturating_add)?;
        let raised =
            |pause| totals.iter().filter(|row| raises(row.counts, pause, scope)).count() as u64;
        let seen = pauses.iter().take_while(|pause| {
            let fits = left > 0;
            left = left.saturating_sub(raised(pause));
            fits
        });
        let at = seen.last().map_or(Moment(i64::MIN), |pause| pause.end() + Nanos(1));
        // Without ids, only the summed times can show that the log does go back that far.
        let since_start =
            Window { span: Span::new(Moment(i64::MIN), at), uncertainty: WITHIN_REACH };
        let agrees =
            |row| since_start.judge(scope, row, reading.has_times()).1 == Agreement::Agrees;
        is_from_start(scope).unwrap_or_else(|| totals.iter().all(agrees)).then_some((at, left))
    };
    let (from, beyond_log) = first.map_or(Some((Moment(i64::MIN), 0)), place)?;
    let span = Span::new(from, place(last)?.0);
    (beyond_log == 0).then_some(Window { span, uncertainty: WITHIN_REACH })
}

impl Window {
    fn judge(&self, scope: &Scope, counter: &CounterRow, has_times: bool) -> (Tally, Agreement) {
        let widened =
            |by: Nanos| implied(scope, counter.counts, self.span.from - by, self.span.to + by);
        let (exact, least) = (widened(Nanos::ZERO), widened(Nanos::ZERO - self.uncertainty));
        let mut most = widened(self.uncertainty);
        // jstat counts a pause as it starts.
        let under_way =
            touching(&scope.run.pauses, Some(Span::new(self.span.to, self.span.to)), Pause::span);
        most.count += u64::from(!under_way.is_empty());

        // A young collection inside a Full GC has no time of its own in the log.
        let pauses = touching(&scope.run.pauses, Some(self.span), Pause::span);
        let times_compare = has_times
            && counter.counts.is_pauses()
            && !pauses.iter().any(|pause| pause.marks.contains(Marks::HOLDS_YOUNG));
        let agreement = match counter.count {
            _ if counter.counts == Counted::Phases => Agreement::Expected,
            count if (least.count..=most.count).contains(&count) => {
                if times_compare && !times_agree(counter.time, least, most) {
                    Agreement::TimesDiffer
                } else if count == exact.count {
                    Agreement::Agrees
                } else {
                    Agreement::AgreesButForEdges
                }
            }
            // Whether a cycle that was cut short counts depends on where it was cut.
            _ if !counter.counts.is_pauses() && has_aborted_cycles(scope, self.span) => {
                Agreement::Expected
            }
            count if count > most.count => Agreement::MissingFromLog,
            _ => Agreement::MissingFromLayer,
        };
        (exact, agreement)
    }
}

/// The timers start and stop at slightly different points, and counters are kept to a millisecond.
fn times_agree(time: Nanos, least: Tally, most: Tally) -> bool {
    let slack = Nanos::from_millis(1).scaled(most.count as f64 + 2.0);
    least.time.scaled(0.75) - slack <= time && time <= most.time.scaled(1.25) + slack
}

fn has_aborted_cycles(scope: &Scope, span: Span) -> bool {
    let cycles = touching(&scope.run.cycles, Some(span), Cycle::span);
    let pauses = touching(&scope.run.pauses, Some(span), Pause::span);
    // Generational Shenandoah marks its old generation in stints, and counts each.
    (scope.run.jvm.generational && scope.collector() == Some(Collector::Shenandoah))
        || cycles.iter().any(|cycle| cycle.outcome != CycleOutcome::Completed)
        || pauses.iter().any(|pause| matches!(pause.kind, PauseKind::Degenerated | PauseKind::Full))
}

/// What the events that ended after `from` and by `to` should have added to a counter.
fn implied(scope: &Scope, counts: Counted, from: Moment, to: Moment) -> Tally {
    let (span, ends_inside) = (Some(Span::new(from, to)), |end: Moment| from < end && end <= to);
    let pauses = touching(&scope.run.pauses, span, Pause::span).iter();
    let pauses = pauses.filter(|pause| ends_inside(pause.end()) && raises(counts, pause, scope));
    let cycles = scope.run.cycles.iter().filter(|cycle| {
        ends_inside(cycle.span().to)
            && match counts {
                Counted::Cycles => cycle.outcome != CycleOutcome::Unfinished,
                Counted::FullPausesAndCycles => cycle.outcome == CycleOutcome::Completed,
                _ => false,
            }
    });
    let times = pauses.map(|pause| pause.duration).chain(cycles.map(|_| Nanos::ZERO));
    tally(times)
}

fn tally(times: impl Iterator<Item = Nanos>) -> Tally {
    times.fold(Tally::default(), |sum, time| sum + Tally { count: 1, time })
}

fn raises(counts: Counted, pause: &Pause, scope: &Scope) -> bool {
    let concurrent = matches!(scope.collector(), Some(Collector::Zgc | Collector::Shenandoah));
    match counts {
        Counted::YoungPauses => {
            counted_as(pause.kind) == Counted::YoungPauses
                || pause.marks.contains(Marks::HOLDS_YOUNG)
        }
        Counted::FullPauses | Counted::FullPausesAndCycles | Counted::Phases => pause.is_full(),
        Counted::CyclePauses => concurrent || pause.kind.is_part_of_cycle(),
        Counted::FullAndCyclePauses => pause.is_full() || pause.kind.is_part_of_cycle(),
        // Shenandoah's bean counts a degenerated or Full GC as a cycle of its own.
        Counted::Cycles => !pause.kind.is_part_of_cycle(),
        Counted::Unknown => false,
    }
}

fn counted_as(kind: PauseKind) -> Counted {
    match kind {
        PauseKind::Young | PauseKind::Mixed => Counted::YoungPauses,
        PauseKind::Full => Counted::FullPauses,
        _ => Counted::CyclePauses,
    }
}

/// A recording has every pause, so it is compared with the log pause by pause.
pub(super) fn recording(scope: &Scope) -> Vec<CrossCheck> {
    let sightings = touching(&scope.run.sightings, scope.window, |it| Span::new(it.at, it.at));
    let row = |counts: Counted| {
        let of_kind = sightings.iter().filter(|it| counted_as(it.kind) == counts);
        let side = |time: fn(&Sighting) -> Option<Nanos>| tally(of_kind.clone().filter_map(time));
        let (logged, recorded) = (side(|it| it.logged), side(|it| it.recorded));
        let agreement = if of_kind.clone().any(|it| it.logged.is_none()) {
            Agreement::MissingFromLog
        } else if recorded.count < logged.count {
            Agreement::MissingFromLayer
        } else if times_agree(recorded.time, logged, logged) {
            Agreement::Agrees
        } else {
            Agreement::TimesDiffer
        };
        let Tally { count, time } = recorded;
        (logged.count + count > 0).then(|| CrossCheck {
            layer: EvidenceKind::Jfr,
            counter: CounterRow { name: "GCPhasePause".to_owned(), counts, count, time },
            implied_count: logged.count,
            implied_time: Some(logged.time),
            agreement,
        })
    };
    [Counted::YoungPauses, Counted::FullPauses, Counted::CyclePauses]
        .into_iter()
        .filter_map(row)
        .collect()
}
