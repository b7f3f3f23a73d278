//! The calls that a worker answers.

use std::ops::Range;

use pausetrail_model::{HeapAnswer, HeapQuestion, Moment, Nanos, Span, WallTime};
use pausetrail_report::{
    EventKind, EventQuery, EventRow, EventSort, Question, Report, ShownAs, Zone,
};
use serde::{Deserialize, Serialize};
use web_sys::Blob;

use super::{Call, Json};

macro_rules! calls {
    ($($call:ident -> $reply:ty;)*) => {$(
        impl Call for $call {
            const NAME: &str = stringify!($call);
            type Reply = $reply;
        }
    )*};
}

calls! {
    Measure -> Json<Report>;
    FetchLines -> Vec<(u32, String)>;
    ListEvents -> EventPage;
    Neighbour -> Option<EventRow>;
    FindRow -> Option<usize>;
    ExportEvents -> Exported;
    AskHeap -> Json<HeapAnswer>;
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct AskHeap {
    /// The name of the dump's source.
    pub file: String,
    pub question: HeapQuestion,
}

/// The report that answers a question, with no words yet.
#[derive(Serialize, Deserialize)]
pub struct Measure(pub Question);

/// What the page wants to show.
#[derive(Clone, Default, PartialEq)]
pub struct Ask {
    pub question: Question,
    pub clock: Clock,
}

/// How every time on the page is spelled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Clock {
    #[default]
    Utc,
    Axis,
    Logged,
    Local,
}

impl From<Clock> for ShownAs {
    fn from(clock: Clock) -> Self {
        match clock {
            Clock::Utc => Self::Utc,
            Clock::Axis => Self::Axis,
            Clock::Logged => Self::Logged,
            Clock::Local => Self::Local(Zone(browsers_offset)),
        }
    }
}

fn browsers_offset(at: WallTime) -> i32 {
    let date = js_sys::Date::new(&(f64::from(at) * 1000.0).into());
    (date.get_timezone_offset() * -60.0) as i32
}

/// Reads some lines of a source again, each with its number.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct FetchLines {
    /// As a `Location` names it.
    pub file: String,
    pub lines: Range<u32>,
}

/// Some rows of a list of events.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ListEvents {
    pub query: EventQuery,
    pub rows: Range<usize>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct EventPage {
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

/// The event of a list that comes just after or before another in time, or else one at its end.
#[derive(Serialize, Deserialize)]
pub struct Neighbour {
    pub query: EventQuery,
    pub from: Option<EventRow>,
    pub later: bool,
}

/// The index of an event in a list.
#[derive(Serialize, Deserialize)]
pub struct FindRow(pub EventQuery, pub EventRow);

/// A moment, give or take what it may lose on its way to the page as a number of seconds.
pub fn instant(moment: Moment) -> Span {
    Span::new(moment - Nanos(50), moment + Nanos(50))
}

/// The events of some lists, as a CSV file.
#[derive(Serialize, Deserialize)]
pub struct ExportEvents(pub Vec<EventQuery>);

#[derive(Serialize, Deserialize)]
pub struct Exported(#[serde(with = "serde_wasm_bindgen::preserve")] pub Blob);
