//! What the input leaves open and the user may settle.

use pausetrail_model::{Nanos, RequestStamp, TimeUnit, WallTime};

report_types! {
    /// Each is absent until the user gives it. `pausetrail_analyze::assume` sets them from text.
    #[derive(Default)]
    pub struct Assumptions {
        /// Between jstat rows or scrapes that carry no time.
        pub interval: Option<Nanos>,
        pub stamp: Option<RequestStamp>,
        pub unit: Option<TimeUnit>,
        /// Of request times that name no zone.
        pub utc_offset_secs: Option<i32>,
        /// How far the requests' clock is ahead of the JVM's.
        pub skew: Option<Nanos>,
        /// Dates a log that has only uptimes.
        pub jvm_start: Option<WallTime>,
        /// A request is slow from this length on.
        pub slow: Option<Nanos>,
        /// One request typed in: its time as typed, and its length.
        pub request_time: Option<String>,
        pub request_duration: Option<Nanos>,
    }

    /// Names a field of [`Assumptions`].
    pub enum Assumption {
        Interval = "Interval between readings",
        Stamp = "A request's time marks its",
        Unit = "Unit of durations",
        Zone = "Zone of request times",
        Skew = "Request clock is ahead by",
        JvmStart = "The JVM started at",
        Slow = "Slow from",
        RequestTime = "Time of a slow request",
        RequestDuration = "How long it took",
    }

    /// Where a value came from.
    #[derive(Default)]
    pub enum Basis {
        /// The input says so.
        Stated = "stated by the input",
        #[default]
        Assumed = "assumed",
        /// The user said so.
        Given = "as you said",
        /// There is no answer without it.
        Needed = "needed",
    }

    pub struct AssumptionRow {
        pub assumption: Assumption,
        /// As the user would type it. Empty while it is needed.
        pub value: String,
        pub basis: Basis,
    }
}

impl Assumption {
    pub fn example(self) -> &'static str {
        match self {
            Self::Interval => "5s",
            Self::Stamp => "end",
            Self::Unit => "ms",
            Self::Zone => "+02:00",
            Self::Skew => "-250ms",
            Self::JvmStart => "2026-03-14T09:00:00.250Z",
            Self::Slow => "500ms",
            Self::RequestTime => "2026-03-14 09:14:07.226",
            Self::RequestDuration => "1.2s",
        }
    }

    /// All the values that it can take. Empty where it takes free text.
    pub fn choices(self) -> &'static [&'static str] {
        match self {
            Self::Stamp => &["start", "end"],
            Self::Unit => &["s", "ms", "us", "ns"],
            _ => &[],
        }
    }
}
