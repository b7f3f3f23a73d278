//! Each run has one time axis. Its [`Clock`] says what the axis means and how to date it.

use std::fmt;
use std::ops::{Add, Sub};

use jiff::Timestamp;
use jiff::tz::Offset;
use serde::{Deserialize, Serialize};

use crate::Nanos;

/// A point on a run's time axis, in nanoseconds. JSON spells it in seconds.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Seconds"))]
#[serde(into = "f64", from = "f64")]
pub struct Moment(pub i64);

impl Moment {
    pub fn from_secs_f64(secs: f64) -> Self {
        Self(Nanos::from_secs_f64(secs).0)
    }

    pub fn secs(self) -> f64 {
        Nanos(self.0).secs()
    }
}

impl From<Moment> for f64 {
    fn from(moment: Moment) -> Self {
        moment.secs()
    }
}

impl From<f64> for Moment {
    fn from(secs: f64) -> Self {
        Self::from_secs_f64(secs)
    }
}

/// Nanoseconds since the Unix epoch. JSON spells it in seconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "EpochSeconds"))]
#[serde(into = "f64", from = "f64")]
pub struct WallTime(pub i64);

impl WallTime {
    /// A time of day that came without a date is kept as one in the first days of 1970.
    pub fn is_undated(self) -> bool {
        self.0 < Nanos::from_secs(365 * 86_400).0
    }

    /// The date and time to the millisecond, `offset_secs` east of UTC, with no zone suffix.
    pub fn civil(self, offset_secs: i32) -> String {
        let offset = Offset::from_seconds(offset_secs).unwrap_or(Offset::UTC);
        let millis = self.0.saturating_add(500_000).div_euclid(1_000_000);
        let at = offset.to_datetime(Timestamp::from_millisecond(millis).unwrap_or_default());
        let (year, month, day) = (at.year(), at.month(), at.day());
        let (hour, minute, second, milli) = (at.hour(), at.minute(), at.second(), at.millisecond());
        format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}.{milli:03}")
    }
}

impl From<WallTime> for f64 {
    fn from(wall: WallTime) -> Self {
        (wall.0 / 1_000) as f64 / 1e6
    }
}

impl From<f64> for WallTime {
    fn from(secs: f64) -> Self {
        Self(Nanos::from_micros((secs * 1e6).round() as i64).0)
    }
}

impl fmt::Display for WallTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let civil = self.civil(0);
        let to_the_second = civil.split('.').next().unwrap_or(&civil);
        f.pad(&format!("{to_the_second} UTC"))
    }
}

macro_rules! point_arithmetic {
    ($($point:ty),*) => {$(
        impl Add<Nanos> for $point {
            type Output = Self;
            fn add(self, length: Nanos) -> Self {
                Self(self.0.saturating_add(length.0))
            }
        }

        impl Sub<Nanos> for $point {
            type Output = Self;
            fn sub(self, length: Nanos) -> Self {
                Self(self.0.saturating_sub(length.0))
            }
        }

        impl Sub for $point {
            type Output = Nanos;
            fn sub(self, earlier: Self) -> Nanos {
                Nanos(self.0.saturating_sub(earlier.0))
            }
        }
    )*};
}

point_arithmetic!(Moment, WallTime);

/// A stretch of a run's time axis, both ends included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Span {
    #[serde(rename = "from_s")]
    pub from: Moment,
    #[serde(rename = "to_s")]
    pub to: Moment,
}

impl Span {
    pub fn new(from: Moment, to: Moment) -> Self {
        Self { from: from.min(to), to: from.max(to) }
    }

    pub fn starting(from: Moment, length: Nanos) -> Self {
        Self::new(from, from + length)
    }

    pub fn length(self) -> Nanos {
        self.to - self.from
    }

    pub fn middle(self) -> Moment {
        self.from + self.length().scaled(0.5)
    }

    pub fn contains(self, moment: Moment) -> bool {
        self.from <= moment && moment <= self.to
    }

    /// The smallest span that holds both.
    pub fn union(self, other: Self) -> Self {
        Self { from: self.from.min(other.from), to: self.to.max(other.to) }
    }

    pub fn intersection(self, other: Self) -> Option<Self> {
        let (from, to) = (self.from.max(other.from), self.to.min(other.to));
        (from <= to).then_some(Self { from, to })
    }

    pub fn overlap(self, other: Self) -> Nanos {
        self.intersection(other).map_or(Nanos::ZERO, Self::length)
    }
}

/// What a run's moments count from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Axis {
    /// Time since the JVM started.
    Uptime,
    /// Real time, since about the first event.
    Elapsed,
    /// The input has no times. Moments only keep events in order: the nth starts at n seconds.
    #[default]
    Order,
}

/// The meaning of a run's moments.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Clock {
    pub axis: Axis,
    /// Moments whose wall time is known, in order. There is one more each time that the wall
    /// clock steps or drifts against the axis, and none when the input has no dates.
    pub anchors: Vec<(Moment, WallTime)>,
    /// The zone that the JVM printed its dates in, in seconds east of UTC.
    pub utc_offset_secs: Option<i32>,
}

impl Clock {
    /// Whether the distance between two moments is real time, so that rates mean something.
    pub fn is_timed(&self) -> bool {
        self.axis != Axis::Order
    }

    pub fn wall_time(&self, moment: Moment) -> Option<WallTime> {
        let next = self.anchors.partition_point(|&(at, _)| at <= moment);
        let &(at, wall) = self.anchors.get(next.saturating_sub(1))?;
        Some(wall + (moment - at))
    }

    pub fn moment(&self, wall_time: WallTime) -> Option<Moment> {
        let next = self.anchors.partition_point(|&(_, wall)| wall <= wall_time);
        let &(at, wall) = self.anchors.get(next.saturating_sub(1))?;
        Some(at + (wall_time - wall))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_moment_is_dated_by_the_anchor_before_it() {
        let second = |secs| Nanos::from_secs(secs).0;
        let anchors = vec![
            (Moment(second(10)), WallTime(second(1_000))),
            (Moment(second(20)), WallTime(second(1_013))),
        ];
        let clock = Clock { axis: Axis::Uptime, anchors, utc_offset_secs: None };
        assert_eq!(clock.wall_time(Moment(second(5))), Some(WallTime(second(995))));
        assert_eq!(clock.wall_time(Moment(second(21))), Some(WallTime(second(1_014))));
        assert_eq!(clock.moment(WallTime(second(1_014))), Some(Moment(second(21))));
    }

    #[test]
    fn wall_time_is_shown_in_the_zone_asked_for() {
        let wall = WallTime(1_798_219_209_639_000_000);
        assert_eq!(wall.to_string(), "2026-12-25 17:20:09 UTC");
        assert_eq!(wall.civil(3 * 3600), "2026-12-25 20:20:09.639");
    }
}
