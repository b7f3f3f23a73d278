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
    #[derive(Copy, Eq, PartialOrd, Ord, Hash)]
    #[serde(rename_all = "kebab-case")]
    pub enum Assumption {
        Interval,
        Stamp,
        Unit,
        Zone,
        Skew,
        JvmStart,
        Slow,
        RequestTime,
        RequestDuration,
    }

    /// Where a value came from.
    #[derive(Copy, Default, Eq)]
    #[serde(rename_all = "kebab-case")]
    pub enum Basis {
        /// The input says so.
        Stated,
        #[default]
        Assumed,
        /// The user said so.
        Given,
        /// There is no answer without it.
        Needed,
    }

    pub struct AssumptionRow {
        pub assumption: Assumption,
        /// As the user would type it. Empty while it is needed.
        pub value: String,
        pub basis: Basis,
    }
}

impl Assumption {
    pub fn label(self) -> &'static str {
        match self {
            Self::Interval => "Interval between readings",
            Self::Stamp => "A request's time marks its",
            Self::Unit => "Unit of durations",
            Self::Zone => "Zone of request times",
            Self::Skew => "Request clock is ahead by",
            Self::JvmStart => "The JVM started at",
            Self::Slow => "Slow from",
            Self::RequestTime => "Time of a slow request",
            Self::RequestDuration => "How long it took",
        }
    }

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

impl Basis {
    pub fn label(self) -> &'static str {
        match self {
            Self::Stated => "stated by the input",
            Self::Assumed => "assumed",
            Self::Given => "as you said",
            Self::Needed => "needed",
        }
    }
}
