//! The names and the values of a request's time and duration, however they are spelled.

use pausetrail_model::{RequestStamp, TimeUnit, WallTime};

use crate::cursor::Cursor;
use crate::record::Stamp;

/// Words that name the time at which a request began.
const STARTS: &[&str] = &["start", "started", "begin", "received", "arrival"];

/// One request. What its input does not state, such as a unit, is guessed later.
pub(super) struct Entry {
    pub time: Time,
    pub stamp: Option<RequestStamp>,
    pub length: Length,
}

#[derive(Clone, Copy)]
pub(super) struct Time {
    pub at: WallTime,
    pub zone_stated: bool,
}

impl Time {
    pub fn of(stamp: Stamp) -> Option<Self> {
        Some(Self { at: stamp.wall?, zone_stated: stamp.utc_offset_secs.is_some() })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Length {
    pub amount: f64,
    pub unit: Option<TimeUnit>,
}

/// Which of a row's fields hold what.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    time: usize,
    /// A date that stands apart from the time of day.
    date: Option<usize>,
    duration: usize,
    stamp: Option<RequestStamp>,
    unit: Option<TimeUnit>,
}

impl Layout {
    pub fn of(names: &[impl AsRef<str>]) -> Option<Self> {
        const ENDS: &[&str] = &["end", "ended", "finish", "finished", "completed"];
        let names: Vec<Vec<String>> = names.iter().map(|name| words(name.as_ref())).collect();
        let best = |rank: fn(&[String]) -> Option<u8>, taken: Option<usize>| {
            let others = names.iter().enumerate().filter(|&(index, _)| Some(index) != taken);
            others.filter_map(|(index, name)| Some((rank(name)?, index))).min().map(|it| it.1)
        };
        let duration = best(duration_rank, None)?;
        let time = best(time_rank, Some(duration))?;
        let stamp = [(STARTS, RequestStamp::Start), (ENDS, RequestStamp::End)]
            .into_iter()
            .find_map(|(words, stamp)| has(&names[time], words).then_some(stamp));
        let date = names.iter().position(|name| name == &["date"]).filter(|&date| date != time);
        let unit = names[duration].iter().find_map(|word| TimeUnit::named(word));
        Some(Self { time, date, duration, stamp, unit })
    }

    /// `None` for a row that lacks either field, and an error for one that cannot be read.
    pub fn entry(
        &self,
        cells: &[impl AsRef<str>],
        decimal_comma: bool,
    ) -> Option<Result<Entry, String>> {
        let cell = |index: usize| cells.get(index).map(|it| it.as_ref().trim());
        let (time_text, length_text) = (cell(self.time)?, cell(self.duration)?);
        time_text.bytes().any(|byte| byte.is_ascii_digit()).then_some(())?;
        let dated = self.date.and_then(cell).and_then(|date| time(&format!("{date} {time_text}")));
        let Some(time) = dated.or_else(|| time(time_text)) else {
            return Some(Err(format!(
                "\"{time_text}\" is not a time that can be read in only one way. Write it as \
                 2026-03-14 09:14:07.226, or in seconds since 1970"
            )));
        };
        let Some(Length { amount, unit }) = length(length_text, decimal_comma) else {
            return Some(Err(format!("\"{length_text}\" is not a duration. Write it as 1234.5")));
        };
        Some(Ok(Entry {
            time,
            stamp: self.stamp,
            length: Length { amount, unit: unit.or(self.unit) },
        }))
    }
}

/// `responseTimeMs`, `response_time_ms` and `Response time (ms)` are the same three words.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (before, letter) in std::iter::once(' ').chain(name.chars()).zip(name.chars()) {
        if before.is_lowercase() && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase());
    }
    let words = spaced.split(|letter: char| !letter.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

fn has(name: &[String], words: &[&str]) -> bool {
    name.iter().any(|word| words.contains(&word.as_str()))
}

/// The lower, the surer that a field holds the whole duration of a request.
fn duration_rank(name: &[String]) -> Option<u8> {
    let timed =
        has(name, &["time"]) && has(name, &["response", "request", "taken", "total", "resp"]);
    let has_unit = name.iter().any(|word| TimeUnit::named(word).is_some());
    let rank = if has(name, &["duration", "elapsed", "took", "dur", "responsetime"]) {
        0
    } else if has(name, &["latency", "rt"]) {
        1
    } else if timed && !has(name, &["start", "end"]) {
        2
    } else if has_unit && (name.len() == 1 || (name.len() == 2 && has(name, &["time"]))) {
        3
    } else {
        return None;
    };
    let is_part = has(name, &["upstream", "db", "connect", "gc", "pause"]);
    (name.len() <= 4 && !is_part).then_some(rank)
}

pub(super) fn names_time(name: &str) -> bool {
    time_rank(&words(name)).is_some()
}

fn time_rank(name: &[String]) -> Option<u8> {
    let ranks: [&[&str]; 4] = [
        STARTS,
        &["timestamp", "ts", "datetime", "stamp", "epoch", "end", "ended", "finished", "completed"],
        &["time", "when", "at", "t"],
        &["date"],
    ];
    (name.len() <= 4).then(|| (0..).zip(ranks).find(|(_, words)| has(name, words)))?.map(|it| it.0)
}

/// A date and time, a time of day, or a count of any unit since 1970.
fn time(text: &str) -> Option<Time> {
    let mut cursor = Cursor::new(text.trim_start_matches('[').as_bytes());
    if let Some(stamp) = cursor.date_time() {
        return Time::of(stamp);
    }
    if let Some(since_midnight) = cursor.time_of_day() {
        return Some(Time { at: WallTime(since_midnight.0), zone_stated: false });
    }
    // From 2001 to 2096. A spreadsheet's 1.77E+12 has lost the digits that matter.
    let count: f64 = text.replace(',', ".").parse().ok().filter(|_| text.len() >= 10)?;
    let secs =
        [1.0, 1e3, 1e6, 1e9].iter().map(|unit| count / unit).find(|it| (1e9..4e9).contains(it))?;
    Some(Time { at: WallTime::from(secs), zone_stated: true })
}

/// A number, and perhaps its unit. `1,234` is read by the habit of the file around it.
pub(super) fn length(text: &str, decimal_comma: bool) -> Option<Length> {
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit = match &text[number.len()..] {
        "" => None,
        unit => Some(TimeUnit::named(unit)?),
    };
    let number = number.replace([' ', '\'', '\u{a0}', '\u{202f}'], "");
    let comma_is_decimal = number.rsplit_once(',').is_some_and(|(whole, fraction)| {
        let could_group = fraction.len() == 3 && !whole.starts_with('0') && !whole.contains('.');
        !fraction.contains('.') && !whole.contains(',') && (decimal_comma || !could_group)
    });
    let number = match comma_is_decimal {
        true => number.replace('.', "").replace(',', "."),
        false => number.replace(',', ""),
    };
    let amount = number.parse().ok().filter(|amount: &f64| amount.is_finite() && *amount >= 0.0)?;
    Some(Length { amount, unit })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_with_either_separator() {
        let amount = |text, decimal_comma| length(text, decimal_comma).map(|it| it.amount);
        assert_eq!(amount("1,234.5", false), Some(1234.5));
        assert_eq!(amount("1.234,5", false), Some(1234.5));
        assert_eq!(amount("1,234", false), Some(1234.0));
        assert_eq!(amount("1,234", true), Some(1.234));
        assert_eq!(amount("0,234", false), Some(0.234));
        assert_eq!(amount("1 234 ms", false), Some(1234.0));
        assert_eq!(amount("-1", false), None);
    }

    #[test]
    fn a_load_tester_has_its_whole_duration_chosen_over_its_latency() {
        let layout = Layout::of(&["timeStamp", "elapsed", "label", "Latency", "IdleTime"]).unwrap();
        assert_eq!((layout.time, layout.duration, layout.unit), (0, 1, None));
    }

    #[test]
    fn names_state_the_stamp_and_the_unit() {
        let layout = Layout::of(&["Response time (ms)", "path", "startTime"]).unwrap();
        assert_eq!(layout.stamp, Some(RequestStamp::Start));
        assert_eq!(layout.unit, Some(TimeUnit::Milliseconds));
    }
}
