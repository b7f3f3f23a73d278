//! Requests that users waited for.

use serde::{Deserialize, Serialize};

use crate::{Nanos, Place, WallTime};

/// The requests of one source.
#[derive(Clone, Debug, PartialEq)]
pub struct RequestLog {
    pub requests: Vec<Request>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    /// Read as UTC where the input names no zone.
    pub at: WallTime,
    /// Read in the unit of `form`.
    pub duration: Nanos,
    pub form: RequestForm,
    pub place: Place,
}

/// How a request was written, so that what was guessed can be corrected.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RequestForm {
    pub stamp: RequestStamp,
    pub stamp_stated: bool,
    pub unit: TimeUnit,
    pub unit_stated: bool,
    pub zone_stated: bool,
    /// The time has no fraction, so the true one is up to a second later.
    pub whole_seconds: bool,
}

/// Which end of a request its time marks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum RequestStamp {
    Start,
    #[default]
    End,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum TimeUnit {
    Nanoseconds,
    Microseconds,
    #[default]
    Milliseconds,
    Seconds,
}

impl TimeUnit {
    /// The unit that a symbol or word stands for, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name.to_lowercase().as_str() {
            "ns" | "nanos" | "nanoseconds" => Self::Nanoseconds,
            "us" | "µs" | "μs" | "usec" | "micros" | "microseconds" => Self::Microseconds,
            "ms" | "msec" | "millis" | "milliseconds" => Self::Milliseconds,
            "s" | "sec" | "secs" | "seconds" => Self::Seconds,
            _ => return None,
        })
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Nanoseconds => "ns",
            Self::Microseconds => "us",
            Self::Milliseconds => "ms",
            Self::Seconds => "s",
        }
    }

    pub fn length(self) -> Nanos {
        match self {
            Self::Nanoseconds => Nanos(1),
            Self::Microseconds => Nanos::from_micros(1),
            Self::Milliseconds => Nanos::from_millis(1),
            Self::Seconds => Nanos::from_secs(1),
        }
    }
}
