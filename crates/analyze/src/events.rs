//! The event table. The order is worked out once, and rows are made only as they are asked for.

use std::collections::BTreeMap;
use std::ops::Range;

use pausetrail_model::{
    Cycle, CycleOutcome, CycleScope, Evidence, Marks, Moment, Nanos, Occupancy, Pause, Place, Run,
    Safepoint, StableSort, Stall, StallKind,
};
use pausetrail_report::{EventKind, EventQuery, EventRow, EventSort};

use crate::scope::{Scope, location};
use crate::views::causes::Attribution;

/// The events that match a query, in its order.
#[derive(Debug, Default)]
pub struct EventList {
    jvm: usize,
    entries: Vec<Entry>,
}

pub fn list_events(evidence: &Evidence, query: &EventQuery) -> EventList {
    let Some(run) = evidence.runs.get(query.jvm) else { return EventList::default() };
    let scope = Scope::new(evidence, run, query.window);
    let causes = Attribution::new(&Scope::new(evidence, run, None));
    let event = |entry: Entry| entry.event(run, &causes);
    let mut filter = Filter::new(query);
    let mut entries: Vec<_> =
        entries(&scope).filter(|&entry| event(entry).is_some_and(|it| filter.keeps(&it))).collect();
    let ranks: BTreeMap<_, _> = filter.causes.into_keys().zip(1..).collect();
    entries.stable_sort_by_cached_key(|&entry| {
        event(entry).map(|it| (sort_key(&it, query.sort, &ranks), it.at)).unwrap_or_default()
    });
    if query.descending {
        entries.reverse();
    }
    EventList { jvm: query.jvm, entries }
}

impl EventList {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The rows in `range`, or as many of them as there are.
    pub fn rows(&self, evidence: &Evidence, range: Range<usize>) -> Vec<EventRow> {
        let Some(run) = evidence.runs.get(self.jvm) else { return Vec::new() };
        let causes = Attribution::new(&Scope::new(evidence, run, None));
        let entries = self.entries.iter().take(range.end).skip(range.start);
        entries.filter_map(|entry| entry.row(evidence, run, &causes)).collect()
    }
}

/// An index into one of a run's lists.
#[derive(Clone, Copy, Debug)]
enum Entry {
    Pause(u32),
    Cycle(u32),
    Safepoint(u32),
    Stall(u32),
}

fn entries(scope: &Scope) -> impl Iterator<Item = Entry> + use<> {
    fn indexes<T>(part: &[T], all: &[T]) -> Range<u32> {
        let first = part.first().and_then(|first| all.element_offset(first)).unwrap_or_default();
        first as u32..(first + part.len()) as u32
    }
    let run = scope.run;
    (indexes(scope.safepoints, &run.safepoints).map(Entry::Safepoint))
        .chain(indexes(scope.cycles, &run.cycles).map(Entry::Cycle))
        .chain(indexes(scope.pauses, &run.pauses).map(Entry::Pause))
        .chain(indexes(scope.stalls, &run.stalls).map(Entry::Stall))
}

/// What every kind of event has, borrowed.
struct Event<'a> {
    kind: EventKind,
    at: Moment,
    duration: Option<Nanos>,
    cause: Option<&'a str>,
    heap: Option<Occupancy>,
    place: Place,
}

impl Entry {
    fn event<'a>(self, run: &'a Run, causes: &Attribution<'a>) -> Option<Event<'a>> {
        let event = |kind, at, duration, cause, heap, place| {
            Some(Event { kind, at, duration, cause, heap, place })
        };
        match self {
            Self::Pause(index) => {
                let pause @ &Pause { kind, start, duration, heap, place, .. } =
                    run.pauses.get(index as usize)?;
                let cause = causes.cause(pause).map(|cause| cause.name());
                event(EventKind::Pause(kind), start, Some(duration), cause, heap, place)
            }
            Self::Cycle(index) => {
                let &Cycle { start, duration, ref cause, heap, place, .. } =
                    run.cycles.get(index as usize)?;
                let cause = cause.as_ref().map(|cause| cause.name());
                event(EventKind::Cycle, start, duration, cause, heap, place)
            }
            Self::Safepoint(index) => {
                let &Safepoint { start, total, ref operation, place, .. } =
                    run.safepoints.get(index as usize)?;
                event(EventKind::Safepoint, start, Some(total), operation.as_deref(), None, place)
            }
            Self::Stall(index) => {
                let &Stall { start, duration, ref thread, place, .. } =
                    run.stalls.get(index as usize)?;
                event(EventKind::Stall, start, Some(duration), thread.as_deref(), None, place)
            }
        }
    }

    fn row<'a>(
        self,
        evidence: &Evidence,
        run: &'a Run,
        causes: &Attribution<'a>,
    ) -> Option<EventRow> {
        let event = self.event(run, causes)?;
        let mut row = EventRow {
            kind: event.kind,
            at: event.at,
            duration: event.duration,
            gc_id: None,
            cause: event.cause.map(str::to_owned),
            notes: Vec::new(),
            before: event.heap.map(Occupancy::before),
            after: event.heap.map(Occupancy::after),
            capacity: event.heap.and_then(Occupancy::capacity),
            time_to_safepoint: None,
            phases: Vec::new(),
            cpu: None,
            location: location(evidence, event.place),
        };
        match self {
            Self::Pause(index) => describe_pause(&mut row, &run.pauses[index as usize]),
            Self::Cycle(index) => describe_cycle(&mut row, &run.cycles[index as usize]),
            Self::Safepoint(index) => {
                row.time_to_safepoint = run.safepoints[index as usize].waiting
            }
            Self::Stall(index) => {
                row.notes.push(stall_note(run.stalls[index as usize].kind).into())
            }
        }
        Some(row)
    }
}

fn describe_pause(row: &mut EventRow, pause: &Pause) {
    const NOTES: [(Marks, &str); 11] = [
        (Marks::STARTS_MARKING, "starts marking"),
        (Marks::PREPARES_MIXED, "prepares mixed collections"),
        (Marks::EVACUATION_FAILURE, "evacuation failure"),
        (Marks::PINNED, "pinned objects"),
        (Marks::PROMOTION_FAILURE, "promotion failure"),
        (Marks::CONCURRENT_MODE_FAILURE, "concurrent mode failure"),
        (Marks::CONCURRENT_MODE_INTERRUPTED, "interrupted a cycle"),
        (Marks::CLEARS_SOFT_REFERENCES, "clears soft references"),
        (Marks::HOLDS_YOUNG, "includes a young collection"),
        (Marks::UPGRADED_TO_FULL, "upgraded to a Full GC"),
        (Marks::SECOND_HAND, "second-hand"),
    ];
    let notes = NOTES.iter().filter(|(mark, _)| pause.marks.contains(*mark));
    row.notes.extend(notes.map(|&(_, note)| note.to_owned()));
    row.gc_id = pause.gc_id;
    row.cpu = pause.cpu().map(|cpu| [cpu.user, cpu.sys, cpu.real]);
    row.phases.extend(pause.phases().iter().map(|phase| (phase.name.to_string(), phase.duration)));
}

fn describe_cycle(row: &mut EventRow, cycle: &Cycle) {
    let outcome = match cycle.outcome {
        CycleOutcome::Completed => None,
        CycleOutcome::Aborted => Some("aborted"),
        CycleOutcome::Undone => Some("undone"),
        CycleOutcome::Unfinished => Some("its end is not in the input"),
    };
    let minor = (cycle.scope == CycleScope::Young).then_some("minor");
    row.notes.extend(minor.into_iter().chain(outcome).map(str::to_owned));
    row.gc_id = cycle.gc_id;
}

fn stall_note(kind: StallKind) -> &'static str {
    match kind {
        StallKind::Allocation => "allocation stall",
        StallKind::Relocation => "relocation stall",
        StallKind::Pacing => "pacing, summed over a cycle",
        StallKind::Process { .. } => "seen by a pause monitor",
    }
}

struct Filter<'q, 'a> {
    query: &'q EventQuery,
    text: String,
    /// Whether each cause matches the text. A million events share a handful of causes.
    causes: BTreeMap<&'a str, bool>,
}

impl<'q, 'a> Filter<'q, 'a> {
    fn new(query: &'q EventQuery) -> Self {
        Self { query, text: query.text.trim().to_ascii_lowercase(), causes: BTreeMap::new() }
    }

    fn keeps(&mut self, event: &Event<'a>) -> bool {
        let EventQuery { kinds, at_least, shorter_than, .. } = self.query;
        let matches_text = event.cause.map_or(self.text.is_empty(), |cause| {
            let matches = || cause.to_ascii_lowercase().contains(&self.text);
            *self.causes.entry(cause).or_insert_with(matches)
        });
        matches_text
            && (kinds.is_empty() || kinds.contains(&event.kind))
            && event.duration >= *at_least
            && shorter_than.is_none_or(|limit| event.duration.is_some_and(|it| it < limit))
    }
}

/// An event that lacks the value sorts before all that have it.
fn sort_key(event: &Event, sort: EventSort, cause_ranks: &BTreeMap<&str, i64>) -> i64 {
    let key = match sort {
        EventSort::Time => None,
        EventSort::Kind => Some(match event.kind {
            EventKind::Pause(kind) => kind as i64,
            EventKind::Cycle => i64::MAX - 2,
            EventKind::Safepoint => i64::MAX - 1,
            EventKind::Stall => i64::MAX,
        }),
        EventSort::Cause => event.cause.and_then(|cause| cause_ranks.get(cause).copied()),
        EventSort::Duration => event.duration.map(|duration| duration.0),
        EventSort::HeapAfter => event.heap.map(|heap| heap.after().0 as i64),
        EventSort::Freed => event.heap.map(|heap| heap.freed().0 as i64),
    };
    key.unwrap_or(i64::MIN)
}
