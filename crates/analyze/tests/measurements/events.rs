use pausetrail_analyze::list_events;
use pausetrail_model::Nanos;
use pausetrail_report::{EventQuery, EventSort};

use crate::{evidence, span, young};

fn ids(query: EventQuery) -> Vec<u32> {
    let full = "[9.5s][info][gc] GC(6) Pause Full (System.gc()) 90M->40M(512M) 25.000ms\n";
    let evidence = evidence(&(young(1..6, |id| f64::from(id % 3 * 10 + id)) + full));
    let rows = list_events(&evidence, &query).rows(&evidence, 0..100);
    rows.iter().map(|row| row.gc_id.unwrap()).collect()
}

#[test]
fn events_sort_and_filter() {
    let all = EventQuery::default;
    assert_eq!(ids(all()), [1, 2, 3, 4, 5, 6]);
    let longest = EventQuery { sort: EventSort::Duration, descending: true, ..all() };
    assert_eq!(ids(longest), [6, 5, 2, 4, 1, 3]);
    assert_eq!(ids(EventQuery { text: " system".into(), ..all() }), [6]);
    assert_eq!(ids(EventQuery { window: Some(span(2.5, 4.5)), ..all() }), [3, 4]);
    let (at_least, shorter_than) = (Some(Nanos::from_millis(14)), Some(Nanos::from_millis(25)));
    assert_eq!(ids(EventQuery { at_least, shorter_than, ..all() }), [2, 4]);
}

#[test]
fn text_is_found_in_the_notes_too_and_a_cause_is_matched_whole() {
    let log = "[1s][info][gc] GC(1) Pause Young (Concurrent Start) (Metadata GC Threshold) 9M->4M(64M) 2.000ms
[2s][info][gc] GC(2) Pause Young (Normal) (G1 Evacuation Pause) 9M->4M(64M) 3.000ms\n";
    let evidence = evidence(log);
    let list = |query| list_events(&evidence, &query);
    let containing =
        |text: &str| list(EventQuery { text: text.into(), ..EventQuery::default() }).len();
    assert_eq!(["marking", "threshold starts", "full"].map(containing), [1, 1, 0]);
    let named =
        |it: &str| list(EventQuery { cause: Some(it.into()), ..EventQuery::default() }).len();
    assert_eq!(["G1 Evacuation Pause", "G1 Evacuation", ""].map(named), [1, 0, 0]);

    let first = list(EventQuery::default()).rows(&evidence, 0..1).remove(0);
    let longest =
        EventQuery { sort: EventSort::Duration, descending: true, ..EventQuery::default() };
    assert_eq!(list(longest).position(&evidence, &first), Some(1));
}
