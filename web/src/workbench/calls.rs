//! The workbench's calls to the worker.

use std::ops::Range;

use leptos::prelude::*;
use leptos::task::spawn_local;
use pausetrail_analyze::{EventList, list_events};
use pausetrail_model::{Evidence, Moment, Nanos, Span};
use pausetrail_report::{EventKind, EventQuery, EventRow, EventSort};
use serde::{Deserialize, Serialize};

use super::range;
use crate::engine::{Call, Failure, Slot};
use crate::worker::{Handler, Session};

pub(crate) const CALLS: &[Handler] = &[Handler::of::<ListEvents>(), Handler::of::<Neighbour>()];

/// The lists last asked for, so that scrolling and stepping sort nothing again.
#[derive(Default)]
pub(crate) struct Cache {
    lists: Vec<(EventQuery, EventList)>,
}

impl Cache {
    fn list(&mut self, evidence: &Evidence, query: EventQuery) -> &EventList {
        // One for the table, and one for stepping through it in order of time.
        const KEPT: usize = 2;
        let entry = match self.lists.iter().position(|(kept, _)| *kept == query) {
            Some(index) => self.lists.remove(index),
            None => (query.clone(), list_events(evidence, &query)),
        };
        self.lists.truncate(KEPT - 1);
        self.lists.insert(0, entry);
        &self.lists[0].1
    }
}

/// Some rows of a list of events.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct ListEvents {
    pub query: EventQuery,
    pub rows: Range<usize>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct EventPage {
    /// The length of the whole list.
    pub total: usize,
    /// The index in it of the first of `rows`.
    pub first: usize,
    pub rows: Vec<EventRow>,
}

impl ListEvents {
    /// Counts the events of these kinds in a window, and gives the longest.
    pub fn longest(jvm: usize, window: Span, kinds: Vec<EventKind>) -> Self {
        let (window, sort) = (Some(window), EventSort::Duration);
        let query =
            EventQuery { jvm, window, kinds, sort, descending: true, ..EventQuery::default() };
        Self { query, rows: 0..1 }
    }
}

impl Call for ListEvents {
    const NAME: &str = "list-events";
    type Reply = EventPage;

    fn answer(self, session: &mut Session) -> Result<EventPage, String> {
        let (evidence, cache) = session.evidence()?;
        let list = cache.list(evidence, self.query);
        let end = self.rows.end.min(list.len());
        let first = end.saturating_sub(self.rows.len());
        Ok(EventPage { total: list.len(), first, rows: list.rows(evidence, first..end) })
    }
}

/// The event of a list that comes just after or before another in time, or else one at its end.
#[derive(Serialize, Deserialize)]
pub(super) struct Neighbour {
    pub query: EventQuery,
    pub from: Option<EventRow>,
    pub later: bool,
}

impl Call for Neighbour {
    const NAME: &str = "neighbour";
    type Reply = Option<EventRow>;

    fn answer(self, session: &mut Session) -> Result<Option<EventRow>, String> {
        let (evidence, cache) = session.evidence()?;
        let query = EventQuery { sort: EventSort::Time, descending: false, ..self.query };
        let list = cache.list(evidence, query);
        let row = |index: usize| list.rows(evidence, index..index + 1).pop();
        let place = self.from.map_or(list.len()..0, |from| place_of(&from, list.len(), &row));
        Ok(if self.later { row(place.end) } else { place.start.checked_sub(1).and_then(row) })
    }
}

/// A moment, give or take what it may lose on its way to the page as a number of seconds.
pub(super) fn instant(moment: Moment) -> Span {
    range::centred(moment, Nanos(100))
}

/// The index of an event in a list that is in order of time. Empty if the list lacks it.
fn place_of(event: &EventRow, len: usize, row: &dyn Fn(usize) -> Option<EventRow>) -> Range<usize> {
    let (at, mut low, mut high) = (instant(event.at), 0, len);
    while low < high {
        let middle = low.midpoint(high);
        if row(middle).is_some_and(|row| row.at < at.from) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    let mut simultaneous = (low..len).map_while(row).take_while(|row| row.at <= at.to);
    let ahead = simultaneous.position(|row| EventRow { at: event.at, ..row } == *event);
    ahead.map_or(low..low, |ahead| low + ahead..low + ahead + 1)
}

/// The latest reply to a call that changes, and whether a newer one is on its way.
pub(super) type Followed<C> =
    (RwSignal<Option<Result<<C as Call>::Reply, Failure>>>, RwSignal<bool>);

/// Makes a call again whenever it or the input changes. Calls that pile up are skipped but for the
/// last, so a fast scroll or drag never queues work in the worker.
pub(super) fn follow<C>(
    slot: Slot,
    call: impl Fn() -> Option<C> + Send + Sync + 'static,
) -> Followed<C>
where
    C: Call<Reply: Send + Sync> + Clone + PartialEq + Send + Sync + 'static,
{
    let (reply, busy) = (RwSignal::new(None), RwSignal::new(false));
    let wanted = Memo::new(move |_| call().filter(|_| slot.has_evidence()));
    let waiting = StoredValue::new(None::<C>);
    let work = move || async move {
        while let Some(call) = waiting.try_update_value(Option::take).flatten() {
            let answer = slot.call(call).await;
            if wanted.try_get_untracked().flatten().is_some() {
                reply.set(Some(answer));
            }
        }
        busy.try_set(false);
    };
    Effect::new(move || {
        slot.opened.track();
        waiting.set_value(wanted.get());
        if wanted.read().is_none() {
            reply.set(None);
        } else if !busy.get_untracked() {
            busy.set(true);
            spawn_local(work());
        }
    });
    (reply, busy)
}
