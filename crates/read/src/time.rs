//! Dates, and the stamps that JDK 8 puts before its records.

use jiff::civil::{Date, DateTime};
use jiff::tz::Offset;
use pausetrail_model::{Nanos, WallTime};

use crate::cursor::{Cursor, MILLISECOND, SECOND, trim_end_digits};
use crate::record::Stamp;

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

impl Stamp {
    pub const NONE: Self = Self { uptime: None, wall: None, utc_offset_secs: None };

    pub fn is_empty(&self) -> bool {
        self.uptime.is_none() && self.wall.is_none()
    }

    /// This stamp, with the times that it lacks taken from `other`.
    pub fn or(self, other: Self) -> Self {
        let dated = if self.wall.is_some() { self } else { other };
        Self { uptime: self.uptime.or(other.uptime), ..dated }
    }

    /// The time from `earlier` to this, if both were read off the same clock.
    pub fn since(self, earlier: Self) -> Option<Nanos> {
        let by_uptime = self.uptime.zip(earlier.uptime).map(|(now, then)| now - then);
        by_uptime.or(self.wall.zip(earlier.wall).map(|(now, then)| now - then))
    }

    /// The end of an event that took `length` and was stamped when it began.
    pub fn later_by(self, length: Nanos) -> Self {
        self.earlier_by(Nanos::ZERO - length)
    }

    /// The start of an event that took `length` and was stamped when it ended.
    pub fn earlier_by(self, length: Nanos) -> Self {
        Self {
            uptime: self.uptime.map(|uptime| uptime - length),
            wall: self.wall.map(|wall| wall - length),
            ..self
        }
    }
}

impl Cursor<'_> {
    /// A date, a time of day and perhaps a zone: `2026-03-11T09:14:00.888+0300`,
    /// `2026/03/11 09:14:04`, `11/Mar/2026:09:14:04 +0000` or `Mar 11, 2026 @ 09:14:04.120`.
    /// Dates such as `03/11/2026` are ambiguous, and are not read.
    pub fn date_time(&mut self) -> Option<Stamp> {
        self.attempt(Self::jvm_date_time).or_else(|| self.any_date_time())
    }

    /// The one spelling that a JVM uses. It is on every line of a log, so it has a short way.
    #[inline]
    fn jvm_date_time(&mut self) -> Option<Stamp> {
        const LOWEST: &[u8; 28] = b"0000-00-00T00:00:00.000+0000";
        const HIGHEST: &[u8; 28] = b"2999-19-39T29:59:59.999-1959";
        let text: &[u8; 28] = self.take(LOWEST.len()).try_into().ok()?;
        let digits: [u8; 28] = std::array::from_fn(|at| text[at].wrapping_sub(LOWEST[at]));
        let is_in_form =
            (0..28).fold(true, |all, at| all & (digits[at] <= HIGHEST[at] - LOWEST[at]));
        let pair = |at: usize| i32::from(digits[at]) * 10 + i32::from(digits[at + 1]);
        let (year, hour, minute, second) = (pair(0) * 100 + pair(2), pair(11), pair(14), pair(17));
        if !is_in_form || text[23] == b',' || year < 1970 || hour > 23 || pair(24) > 14 {
            return None;
        }
        let date = Date::new(year as i16, pair(5) as i8, pair(8) as i8).ok()?;
        let offset = (pair(24) * 60 + pair(26)) * if text[23] == b'+' { 60 } else { -60 };
        let in_day = (hour * 60 + minute) * 60 + second - offset;
        let seconds = date.duration_since(Date::constant(1970, 1, 1)).as_secs() + i64::from(in_day);
        let millis = seconds * 1_000 + i64::from(pair(20) * 10 + i32::from(digits[22]));
        let wall = Some(WallTime(millis.checked_mul(MILLISECOND.0)?));
        Some(Stamp { uptime: None, wall, utc_offset_secs: Some(offset) })
    }

    fn any_date_time(&mut self) -> Option<Stamp> {
        self.attempt(|cursor| {
            let (year, month, day) = cursor.date()?;
            cursor.eat_any(&["T", " @ ", ", ", " ", ":", "_", "t"]).then_some(())?;
            let time = cursor.skip_spaces().time_of_day()?;
            let utc_offset_secs = cursor.zone();
            let offset = Offset::from_seconds(utc_offset_secs.unwrap_or(0)).ok()?;
            let midnight = DateTime::new(year, month, day, 0, 0, 0, 0).ok()?;
            let midnight = offset.to_timestamp(midnight).ok()?.as_second().checked_mul(SECOND.0)?;
            Some(Stamp { uptime: None, wall: Some(WallTime(midnight) + time), utc_offset_secs })
        })
    }

    /// `09:14:00` or `9:14:00,636`, as the time since midnight.
    pub fn time_of_day(&mut self) -> Option<Nanos> {
        self.attempt(|cursor| {
            let hour: u8 = cursor.int()?;
            let minute: u8 = cursor.expect(":")?.int()?;
            let seconds = cursor.expect(":")?.time_in(SECOND)?;
            let hour = match cursor.attempt(Self::half_of_day) {
                Some(start) => hour % 12 + start,
                None => hour,
            };
            let whole_minutes = Nanos::from_secs((i64::from(hour) * 60 + i64::from(minute)) * 60);
            (hour < 24 && minute < 60 && seconds < Nanos::from_secs(61))
                .then_some(whole_minutes + seconds)
        })
    }

    /// An English month of three letters, from 1.
    pub fn month_name(&mut self) -> Option<i8> {
        self.attempt(|cursor| {
            let word = cursor.take_while(|byte| byte.is_ascii_alphabetic());
            let month =
                MONTHS.iter().position(|name| word.eq_ignore_ascii_case(name.as_bytes()))?;
            Some(month as i8 + 1)
        })
    }

    /// `2026-12-25T17:16:38.680+0000: 0.437: `, either half of it, or nothing. Threads that print
    /// at once repeat the halves, and the last of each counts.
    pub fn legacy_stamp(&mut self) -> Stamp {
        let mut stamp = Stamp::default();
        while let Some(part) = self.attempt(Self::legacy_stamp_part) {
            stamp = part.or(stamp);
        }
        stamp
    }

    fn legacy_stamp_part(&mut self) -> Option<Stamp> {
        let part = match self.rest().get(4) {
            Some(b'-') => self.date_time()?,
            _ => Stamp { uptime: Some(self.time_in(SECOND)?), ..Stamp::default() },
        };
        self.expect(":")?.skip_spaces();
        Some(part)
    }

    fn date(&mut self) -> Option<(i16, i8, i8)> {
        if !self.peek()?.is_ascii_digit() {
            let month = self.month_name()?;
            let day = self.skip_spaces().int()?;
            self.eat(",");
            return Some((self.skip_spaces().int().filter(|year| *year >= 1970)?, month, day));
        }
        let first: i16 = self.int()?;
        let separator = *self.take(1).first().filter(|byte| b"-/. ".contains(byte))?;
        let numbered_month = self.int();
        let month = numbered_month.or_else(|| self.month_name())?;
        (self.take(1) == [separator]).then_some(())?;
        let last: i16 = self.int()?;
        // Whoever writes dots puts the day first.
        let is_day_first = first < 32 && (numbered_month.is_none() || separator == b'.');
        let (year, day) = if is_day_first { (last, first) } else { (first, last) };
        (year >= 1970).then_some((year, month, i8::try_from(day).ok()?))
    }

    fn half_of_day(&mut self) -> Option<u8> {
        match self.expect(" ")?.take_while(|byte| byte.is_ascii_alphanumeric()) {
            b"AM" => Some(0),
            b"PM" => Some(12),
            _ => None,
        }
    }

    fn zone(&mut self) -> Option<i32> {
        let utc = self.eat_any(&["Z", " UTC", " GMT"]).then_some(0);
        self.attempt(Self::numeric_zone).or(utc)
    }

    fn numeric_zone(&mut self) -> Option<i32> {
        let spaced = self.eat(" ");
        let sign = if self.eat("-") { -1 } else { self.expect("+").map(|_| 1)? };
        let digits = self.take_while(|byte| byte.is_ascii_digit());
        let number: i32 = Self::new(digits).int()?;
        let (hours, minutes) = match (digits.len(), self.rest()) {
            (4, _) => (number / 100, number % 100),
            (2, [b':', b'0'..=b'5', b'0'..=b'9', ..]) => {
                (number, Self::new(&self.take(3)[1..]).int()?)
            }
            (2, _) if !spaced => (number, 0),
            _ => return None,
        };
        (hours <= 18 && minutes < 60).then_some(sign * (hours * 60 + minutes) * 60)
    }
}

/// Where the JDK 8 stamp starts that ends at `at`, or `at` if there is none.
pub(crate) fn legacy_stamp_start(raw: &[u8], at: usize) -> usize {
    const DATE_SHAPE: &[u8] = b"0000-00-00T00:00:00.000+0000";
    let mut start = at;
    while let Some(before) = raw[..start].trim_ascii_end().strip_suffix(b":") {
        let date = before.len().checked_sub(DATE_SHAPE.len()).filter(|&from| {
            let mut date = Cursor::new(&before[from..]);
            date.date_time().is_some() && date.is_empty()
        });
        let Some(from) = date.or_else(|| uptime_start(before)) else { break };
        start = from;
    }
    start
}

/// Where the `0.437` starts that `text` ends with.
fn uptime_start(text: &[u8]) -> Option<usize> {
    let [whole @ .., b'.' | b',', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9'] = text else {
        return None;
    };
    let start = trim_end_digits(whole).len();
    let is_time_of_day = matches!(whole[..start], [.., b':', b'0'..=b'5', b'0'..=b'9', b':']);
    (start < whole.len() && !is_time_of_day).then_some(start)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn utc(text: &str) -> Option<String> {
        Some(Cursor::new(text.as_bytes()).date_time()?.wall?.civil(0))
    }

    #[test]
    fn the_short_way_reads_a_date_as_the_long_way_does() {
        let text = *b"2024-02-29T23:59:59.999-0530";
        for (at, byte) in (0..text.len()).flat_map(|at| b"0123456789+-,:T ".map(|it| (at, it))) {
            let mut text = text;
            text[at] = byte;
            assert_eq!(Cursor::new(&text).date_time(), Cursor::new(&text).any_date_time());
        }
    }

    #[test]
    fn every_spelling_of_a_date_gives_the_same_instant() {
        for text in [
            "2026-03-11T09:14:04.120+0000",
            "2026-03-11T12:14:04.120+03:00",
            "2026-03-11T03:44:04.120-0530: 0.437",
            "2026-03-11T09:14:04.120000000Z",
            "2026-03-11 09:14:04,120 INFO",
            "2026/03/11 09:14:04.12",
            "11/Mar/2026:10:14:04.120 +0100",
            "11-Mar-2026 09:14:04.120",
            "11.03.2026 09:14:04,120",
            "Mar 11, 2026 @ 09:14:04.120",
            "Mar 11, 2026 9:14:04.120 AM",
        ] {
            assert_eq!(utc(text).as_deref(), Some("2026-03-11 09:14:04.120"), "{text}");
        }
    }

    #[test]
    fn ambiguous_and_impossible_dates_are_not_read() {
        for text in ["03/11/2026 09:14:04", "2026-02-30 09:14:04", "9999-01-01 00:00:00"] {
            assert_eq!(utc(text), None, "{text}");
        }
    }

    #[test]
    fn a_legacy_stamp_is_found_behind_a_prefix() {
        let raw = b"gc.log:12:2026-12-25T17:16:38.680+0000: 0,437: [GC pause";
        let start = legacy_stamp_start(raw, raw.len() - "[GC pause".len());
        let mut cursor = Cursor::new(&raw[start..]);
        let stamp = cursor.legacy_stamp();
        assert_eq!(start, "gc.log:12:".len());
        assert_eq!(stamp.uptime, Some(Nanos::from_millis(437)));
        assert_eq!(stamp.utc_offset_secs, Some(0));
        assert_eq!(cursor.rest(), b"[GC pause");
    }
}
