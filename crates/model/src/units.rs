//! Durations, sizes and shares. Arithmetic saturates, because logs hold absurd numbers.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Sub};

use serde::{Deserialize, Serialize};

/// A length of time. JSON spells it in milliseconds.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Milliseconds"))]
#[serde(into = "f64", from = "f64")]
pub struct Nanos(pub i64);

impl Nanos {
    pub const ZERO: Self = Self(0);
    pub const DAY: Self = Self::from_secs(86_400);

    pub const fn from_micros(micros: i64) -> Self {
        Self(micros.saturating_mul(1_000))
    }

    pub const fn from_millis(millis: i64) -> Self {
        Self(millis.saturating_mul(1_000_000))
    }

    pub const fn from_secs(secs: i64) -> Self {
        Self(secs.saturating_mul(1_000_000_000))
    }

    pub fn from_secs_f64(secs: f64) -> Self {
        Self((secs * 1e9).round() as i64)
    }

    pub fn millis(self) -> f64 {
        self.0 as f64 / 1e6
    }

    pub fn secs(self) -> f64 {
        self.0 as f64 / 1e9
    }

    pub fn abs(self) -> Self {
        Self(self.0.saturating_abs())
    }

    pub fn scaled(self, factor: f64) -> Self {
        // WebAssembly has no instruction for `round`, and this is called for each event.
        let exact = self.0 as f64 * factor;
        Self((exact + 0.5_f64.copysign(exact)) as i64)
    }

    pub fn share_of(self, whole: Self) -> Option<Share> {
        Share::of(self.0 as f64, whole.0 as f64)
    }
}

impl From<Nanos> for f64 {
    fn from(nanos: Nanos) -> Self {
        nanos.millis()
    }
}

impl From<f64> for Nanos {
    fn from(millis: f64) -> Self {
        Self((millis * 1e6).round() as i64)
    }
}

impl fmt::Display for Nanos {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let secs = self.secs();
        let (value, unit) = match secs.abs() {
            0.0 => return f.pad("0 ms"),
            ..0.000_999_5 => return f.pad(&format!("{:.3} ms", self.millis().max(0.001))),
            ..0.9995 => (self.millis(), "ms"),
            ..120.0 => (secs, "s"),
            ..7_200.0 => (secs / 60.0, "min"),
            ..172_800.0 => (secs / 3_600.0, "h"),
            _ => (secs / 86_400.0, "days"),
        };
        f.pad(&format!("{} {unit}", three_digits(value)))
    }
}

/// An amount of memory.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Bytes(pub u64);

impl Bytes {
    pub const ZERO: Self = Self(0);

    pub const fn from_kib(kib: u64) -> Self {
        Self(kib.saturating_mul(1 << 10))
    }

    pub const fn from_mib(mib: u64) -> Self {
        Self(mib.saturating_mul(1 << 20))
    }

    pub const fn from_gib(gib: u64) -> Self {
        Self(gib.saturating_mul(1 << 30))
    }

    pub fn mib(self) -> f64 {
        self.0 as f64 / f64::from(1 << 20)
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self((self.0 as f64 * factor).round() as u64)
    }

    pub fn share_of(self, whole: Self) -> Option<Share> {
        Share::of(self.0 as f64, whole.0 as f64)
    }

    /// This amount spread over `time`, for each second of it.
    pub fn per_second(self, time: Nanos) -> Option<Self> {
        (time > Nanos::ZERO).then(|| self.scaled(1.0 / time.secs()))
    }
}

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const UNITS: [&str; 7] = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
        let power = self.0.checked_ilog2().unwrap_or(0) / 10;
        let value = self.0 as f64 / (1u64 << (10 * power)) as f64;
        f.pad(&format!("{} {}", three_digits(value), UNITS[power as usize]))
    }
}

macro_rules! saturating_arithmetic {
    ($($unit:ty),*) => {$(
        impl Add for $unit {
            type Output = Self;
            fn add(self, other: Self) -> Self {
                Self(self.0.saturating_add(other.0))
            }
        }

        impl AddAssign for $unit {
            fn add_assign(&mut self, other: Self) {
                *self = *self + other;
            }
        }

        impl Sub for $unit {
            type Output = Self;
            fn sub(self, other: Self) -> Self {
                Self(self.0.saturating_sub(other.0))
            }
        }

        impl Sum for $unit {
            fn sum<I: Iterator<Item = Self>>(items: I) -> Self {
                items.fold(Self::ZERO, Add::add)
            }
        }
    )*};
}

saturating_arithmetic!(Nanos, Bytes);

/// A part of a whole, where 1 is all of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Share(pub f64);

impl Share {
    /// `None` when there is no whole, so that a share is never NaN or infinite.
    pub fn of(part: f64, whole: f64) -> Option<Self> {
        let share = part / whole;
        (whole > 0.0 && share.is_finite()).then_some(Self(share))
    }

    pub fn of_counts(part: usize, whole: usize) -> Option<Self> {
        Self::of(part as f64, whole as f64)
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let percent = self.0 * 100.0;
        if percent > 0.0 && percent < 0.01 {
            return f.pad("<0.01%");
        }
        f.pad(&format!("{}%", three_digits(percent)))
    }
}

/// A count shown with thousands separators.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Count(pub u64);

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = self.0.to_string();
        for at in (1..text.len()).rev().skip(2).step_by(3) {
            text.insert(at, ',');
        }
        f.pad(&text)
    }
}

/// About three significant digits, without trailing zeros.
pub fn three_digits(value: f64) -> String {
    let decimals = match value.abs() {
        ..9.995 => 2,
        ..99.95 => 1,
        _ => return format!("{value:.0}"),
    };
    let text = format!("{value:.decimals$}");
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_take_the_unit_that_reads_best() {
        let shown = [0, 19_000, 9_957_000, 999_700_000, 3_704_144_388, 600_000_000_000];
        let shown = shown.map(|nanos| Nanos(nanos).to_string());
        assert_eq!(shown, ["0 ms", "0.019 ms", "9.96 ms", "1 s", "3.7 s", "10 min"]);
    }

    #[test]
    fn sizes_are_powers_of_1024() {
        let shown = [0, 1023, 1536, 100 << 20, u64::MAX].map(|bytes| Bytes(bytes).to_string());
        assert_eq!(shown, ["0 B", "1023 B", "1.5 KiB", "100 MiB", "16 EiB"]);
    }

    #[test]
    fn counts_are_grouped_in_thousands() {
        let shown = [7, 999, 1000, 58_157, 1_234_567].map(|count| Count(count).to_string());
        assert_eq!(shown, ["7", "999", "1,000", "58,157", "1,234,567"]);
    }

    #[test]
    fn absurd_numbers_saturate_and_never_give_nan() {
        assert_eq!(Nanos(i64::MAX) + Nanos(1), Nanos(i64::MAX));
        assert_eq!(Bytes(1) - Bytes(2), Bytes::ZERO);
        assert_eq!(Bytes(5).share_of(Bytes::ZERO), None);
    }
}
