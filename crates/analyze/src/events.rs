//! The event table. The order is worked out once, and rows are made only as they are asked for.

use std::collections::BTreeMap;
use std::ops::Range;

use pausetrail_model::{
    Cycle, CycleOutcome, CycleScope, Evidence, Marks, Moment, Nanos, Occupancy, Pause, Place, Run,
    Safepoint, StableSort, Stall, StallKind,
};
use pausetrail_report::{EventKind, EventQuery, EventRow, EventSort};

use crate::excerpt::{Excerpt, location};
use crate::sections::causes::Attribution;

/// The events that match a query, in its order.
#[derive(Debug, Default)]
pub struct EventList {
    jvm: usize,
    entries: Vec<Entry>,
}

pub fn list_events(evidence: &Evidence, query: &EventQuery) -> EventList {
    let Some(run) = evidence.runs.get(query.jvm) else { return EventList::default() };
    let excerpt = Excerpt::new(evidence, run, query.window);
    let causes = Attribution::new(&Excerpt::new(evidence, run, None));
    let event = |entry: Entry| entry.event(run, &causes);
    let mut filter = Filter::new(query);
    let mut entries: Vec<_> = entries(&excerpt)
        .filter(|&entry| event(entry).is_some_and(|it| filter.keeps(&it, || entry.notes(run))))
        .collect();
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

    /// The index of a row. Its time need not be exact, since it may have been rounded on its way.
    pub fn position(&self, evidence: &Evidence, row: &EventRow) -> Option<usize> {
        let run = evidence.runs.get(self.jvm)?;
        let causes = Attribution::new(&Excerpt::new(evidence, run, None));
        let is_near = |event: Event| event.at.0.abs_diff(row.at.0) < 1_000;
        let is_same = |it: EventRow| {
            (it.kind, it.gc_id, &it.cause, &it.location)
                == (row.kind, row.gc_id, &row.cause, &row.location)
        };
        self.entries.iter().position(|entry| {
            entry.event(run, &causes).is_some_and(is_near)
                && entry.row(evidence, run, &causes).is_some_and(is_same)
        })
    }

    /// The rows in `range`, or as many of them as there are.
    pub fn rows(&self, evidence: &Evidence, range: Range<usize>) -> Vec<EventRow> {
        let Some(run) = evidence.runs.get(self.jvm) else { return Vec::new() };
        let causes = Attribution::new(&Excerpt::new(evidence, run, None));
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

fn entries(excerpt: &Excerpt) -> impl Iterator<Item = Entry> + use<> {
    fn indexes<T>(part: &[T], all: &[T]) -> Range<u32> {
        let first = part.first().and_then(|first| all.element_offset(first)).unwrap_or_default();
        first as u32..(first + part.len()) as u32
    }
    let run = excerpt.run;
    (indexes(excerpt.safepoints, &run.safepoints).map(Entry::Safepoint))
        .chain(indexes(excerpt.cycles, &run.cycles).map(Entry::Cycle))
        .chain(indexes(excerpt.pauses, &run.pauses).map(Entry::Pause))
        .chain(indexes(excerpt.stalls, &run.stalls).map(Entry::Stall))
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
            notes: self.notes(run).into_iter().map(str::to_owned).collect(),
            before: event.heap.map(Occupancy::before),
            after: event.heap.map(Occupancy::after),
            capacity: event.heap.and_then(Occupancy::capacity),
            time_to_safepoint: None,
            phases: Vec::new(),
            cpu: None,
            location: location(evidence, event.place),
        };
        match self {
            Self::Pause(index) => {
                let pause = &run.pauses[index as usize];
                row.gc_id = pause.gc_id;
                row.cpu = pause.cpu().map(|cpu| [cpu.user, cpu.sys, cpu.real]);
                row.phases
                    .extend(pause.phases().iter().map(|it| (it.name.to_string(), it.duration)));
            }
            Self::Cycle(index) => row.gc_id = run.cycles[index as usize].gc_id,
            Self::Safepoint(index) => {
                row.time_to_safepoint = run.safepoints[index as usize].waiting
            }
            Self::Stall(_) => {}
        }
        Some(row)
    }

    fn notes(self, run: &Run) -> Vec<&'static str> {
        match self {
            Self::Pause(index) => pause_notes(&run.pauses[index as usize]).collect(),
            Self::Cycle(index) => cycle_notes(&run.cycles[index as usize]).collect(),
            Self::Safepoint(_) => Vec::new(),
            Self::Stall(index) => vec![stall_note(run.stalls[index as usize].kind)],
        }
    }
}

fn pause_notes(pause: &Pause) -> impl Iterator<Item = &'static str> {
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
    NOTES.iter().filter(|(mark, _)| pause.marks.contains(*mark)).map(|&(_, note)| note)
}

fn cycle_notes(cycle: &Cycle) -> impl Iterator<Item = &'static str> {
    let outcome = match cycle.outcome {
        CycleOutcome::Completed => None,
        CycleOutcome::Aborted => Some("aborted"),
        CycleOutcome::Undone => Some("undone"),
        CycleOutcome::Unfinished => Some("its end is not in the input"),
    };
    (cycle.scope == CycleScope::Young).then_some("minor").into_iter().chain(outcome)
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

    fn keeps(&mut self, event: &Event<'a>, notes: impl Fn() -> Vec<&'static str>) -> bool {
        let EventQuery { kinds, cause: exact, at_least, shorter_than, .. } = self.query;
        let cause = event.cause.unwrap_or_default();
        let contains = |shown: &str| shown.to_ascii_lowercase().contains(&self.text);
        let matches_text = *self.causes.entry(cause).or_insert_with(|| contains(cause))
            || matches!(notes(), notes if !notes.is_empty() && contains(&format!("{cause} {}", notes.join(", "))));
        matches_text
            && exact.as_ref().is_none_or(|exact| exact == cause)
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
