//! The calls behind the event table.

use std::ops::Range;

use pausetrail_analyze::{EventList, list_events};
use pausetrail_model::Evidence;
use pausetrail_report::{EventQuery, EventRow, EventSort};

use crate::{Answer, Session};
use pausetrail_web_protocol::{EventPage, FindRow, ListEvents, Neighbour, instant};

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

impl Answer for ListEvents {
    fn answer(self, session: &mut Session) -> Result<EventPage, String> {
        let Session { evidence, cache, .. } = session;
        let list = cache.list(evidence, self.query);
        let end = self.rows.end.min(list.len());
        let first = end.saturating_sub(self.rows.len());
        Ok(EventPage { total: list.len(), first, rows: list.rows(evidence, first..end) })
    }
}

impl Answer for Neighbour {
    fn answer(self, session: &mut Session) -> Result<Option<EventRow>, String> {
        let Session { evidence, cache, .. } = session;
        let query = EventQuery { sort: EventSort::Time, descending: false, ..self.query };
        let list = cache.list(evidence, query);
        let row = |index: usize| list.rows(evidence, index..index + 1).pop();
        let place = self.from.map_or(list.len()..0, |from| place_of(&from, list.len(), &row));
        Ok(if self.later { row(place.end) } else { place.start.checked_sub(1).and_then(row) })
    }
}

impl Answer for FindRow {
    fn answer(self, session: &mut Session) -> Result<Option<usize>, String> {
        let Session { evidence, cache, .. } = session;
        Ok(cache.list(evidence, self.0).position(evidence, &self.1))
    }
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
