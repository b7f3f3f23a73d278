//! The calls that a worker answers.

use std::ops::Range;

use pausetrail_model::{HeapAnswer, HeapQuestion, Moment, Nanos, Span, WallTime};
use pausetrail_report::{
    Comparison, EventKind, EventQuery, EventRow, EventSort, Question, Report, ShownAs, Zone,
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
    Ask -> Json<Report>;
    FetchLines -> Vec<(u32, String)>;
    ListEvents -> EventPage;
    Neighbour -> Option<EventRow>;
    FindRow -> Option<usize>;
    MakeLink -> MadeLink;
    Export -> Exported;
    AskHeap -> Json<HeapAnswer>;
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct AskHeap {
    /// The name of the dump's source.
    pub file: String,
    pub question: HeapQuestion,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Ask {
    pub question: Question,
    pub clock: Clock,
}

/// How every time on the page is spelled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Clock {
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
pub(crate) struct FetchLines {
    /// As a `Location` names it.
    pub file: String,
    pub lines: Range<u32>,
}

/// Some rows of a list of events.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct ListEvents {
    pub query: EventQuery,
    pub rows: Range<usize>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct EventPage {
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
pub(crate) struct Neighbour {
    pub query: EventQuery,
    pub from: Option<EventRow>,
    pub later: bool,
}

/// The index of an event in a list.
#[derive(Serialize, Deserialize)]
pub(crate) struct FindRow(pub EventQuery, pub EventRow);

/// A moment, give or take what it may lose on its way to the page as a number of seconds.
pub(crate) fn instant(moment: Moment) -> Span {
    Span::new(moment - Nanos(50), moment + Nanos(50))
}

/// Names the report on show.
#[derive(Serialize, Deserialize)]
pub(crate) struct Shown {
    pub question: Question,
    pub comparison: Json<Option<Comparison>>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct MakeLink {
    pub shown: Shown,
    pub address: String,
    pub cited_names: bool,
    pub fuller: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct MadeLink {
    pub url: String,
    /// The verdict in a few lines, and then the link.
    pub message: String,
    pub fuller_length: usize,
    pub holds: Vec<String>,
    pub left_out: Vec<String>,
    pub aliases: Vec<(String, String)>,
    /// The names that the verdict cites, whether or not they are in the link.
    pub cited: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Format {
    Markdown,
    Html,
    Json,
    Csv,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Export(pub Shown, pub Format);

#[derive(Serialize, Deserialize)]
pub(crate) struct Exported(#[serde(with = "serde_wasm_bindgen::preserve")] pub Blob);
