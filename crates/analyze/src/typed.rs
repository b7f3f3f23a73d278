//! Durations and times as people type them.

use jiff::SignedDuration;
use jiff::civil::{DateTime, Time};
use jiff::tz::Offset;
use pausetrail_model::{Axis, Moment, Nanos, Span, WallTime};
use pausetrail_report::JvmReport;

/// Reads `200ms`, `1.5 s` or `1h30m`. The error is a sentence for the user.
pub fn parse_duration(text: &str) -> Result<Nanos, String> {
    let duration = text.trim().to_ascii_lowercase().parse::<SignedDuration>().ok();
    let nanos = duration.and_then(|duration| i64::try_from(duration.as_nanos()).ok());
    nanos.filter(|&nanos| nanos >= 0).map(Nanos).ok_or_else(|| {
        format!("\"{text}\" is not a duration. Give a number and a unit, such as 200ms or 1.5s.")
    })
}

/// Reads a place on a JVM's axis: `90`, `90s` or `1h30m` from its zero, a date and time, or a time
/// of day. A time with no zone is taken to be `utc_offset_secs` east of UTC.
pub fn parse_moment(text: &str, jvm: &JvmReport, utc_offset_secs: i32) -> Result<Moment, String> {
    let (text, zone) = split_zone(bare(text));
    moment(text, jvm, &|_| zone.unwrap_or(utc_offset_secs), None)
}

/// Reads a time, or two with "to" or a dash between them, in any way that a report spells them.
/// A time with no zone is in the zone that the JVM's clock is shown in.
pub fn parse_span(text: &str, jvm: &JvmReport) -> Result<Span, String> {
    let text = text.split(" (").next().unwrap_or_default().trim();
    let (from, to) = split_range(text).unwrap_or((text, text));
    let ((from, from_zone), (to, to_zone)) = (split_zone(bare(from)), split_zone(bare(to)));
    let in_zone = |zone: Option<i32>| move |at| zone.or(jvm.clock.offset_at(at)).unwrap_or(0);
    let start = moment(from, jvm, &in_zone(from_zone.or(to_zone)), None)?;
    Ok(Span::new(start, moment(to, jvm, &in_zone(to_zone.or(from_zone)), Some(start))?))
}

fn split_range(text: &str) -> Option<(&str, &str)> {
    let spelled_out = [" to ", " - ", "–", ".."].into_iter().find_map(|it| text.split_once(it));
    // A hyphen also joins a date and starts an offset. In a range, both sides have one form.
    let (from, to) = spelled_out.or_else(|| text.rsplit_once('-'))?;
    let last_word = from.rsplit(' ').next().unwrap_or_default();
    let is_plain = last_word.starts_with(|c: char| c.is_ascii_digit()) && !last_word.contains('-');
    let is_alike = last_word.matches(':').count() == to.matches(':').count();
    (spelled_out.is_some() || (is_plain && is_alike)).then_some((from, to))
}

/// Drops the words that a sentence puts round a time.
fn bare(text: &str) -> &str {
    let leads = ["from ", "at ", "uptime ", "event "];
    let text = leads.iter().fold(text.trim(), |text, it| text.strip_prefix(it).unwrap_or(text));
    text.trim_end_matches(" into the log").trim()
}

/// Takes the zone off the end of a time: `Z`, `UTC`, `UTC+2`, `-05:00` or `+0530`.
fn split_zone(text: &str) -> (&str, Option<i32>) {
    let after_colon = text.find(':').unwrap_or(text.len());
    let start = text[after_colon..].find(|c: char| !c.is_ascii_digit() && !":.,".contains(c));
    let (time, rest) = text.split_at(start.map_or(text.len(), |start| after_colon + start));
    match parse_zone(rest.trim()) {
        Some(offset) if !rest.is_empty() => (time, Some(offset)),
        _ => (text, None),
    }
}

/// A time of day is the first one from `start` on, or else the one that the run passes.
fn moment(
    text: &str,
    jvm: &JvmReport,
    offset_at: &dyn Fn(Moment) -> i32,
    start: Option<Moment>,
) -> Result<Moment, String> {
    let seconds = text.parse::<f64>().ok().filter(|seconds| seconds.is_finite());
    if let Some(seconds) = seconds {
        return Ok(Moment::from_secs_f64(seconds));
    }
    if jvm.clock.axis == Axis::Order {
        return Err("The input has no times. Give the number of an event instead.".to_owned());
    }
    if let Some(since_zero) = uptime(text) {
        return Ok(Moment::default() + since_zero);
    }
    let time_of_day = format!("{}{text}", if text.find(':') == Some(1) { "0" } else { "" });
    // jiff would drop an offset or the name of a zone without a word.
    let is_civil = !text[text.find(':').unwrap_or(text.len())..].contains(['+', '-', '[']);
    let dated = parse_date(text, Offset::UTC).filter(|_| is_civil);
    let time_of_day = time_of_day.parse::<Time>().ok().filter(|_| is_civil);
    // Takes a date that was read as UTC to the zone that it was meant in.
    let in_zone = |as_utc: Moment| {
        let shifted = |near| as_utc - Nanos::from_secs(offset_at(near).into());
        shifted(shifted(as_utc))
    };
    match (jvm.clock.zero, dated, time_of_day) {
        (Some(zero), Some(wall), _) => Ok(in_zone(Moment::default() + (wall - zero))),
        (Some(zero), None, Some(time)) => {
            let span = jvm.span.unwrap_or_default();
            let from = start.unwrap_or(span.from);
            let since_midnight = time.duration_since(Time::midnight()).as_nanos() as i64;
            let lead = (since_midnight
                - (zero + (from - Moment::default())).0.rem_euclid(Nanos::DAY.0))
            .rem_euclid(Nanos::DAY.0);
            let days = (-2..=2).map(|day| in_zone(from + Nanos(lead + day * Nanos::DAY.0)));
            match start {
                Some(start) => Ok(days.into_iter().find(|&it| it >= start).unwrap_or(start)),
                None => on_which_day(days.collect(), span).ok_or_else(|| {
                    format!("The input passes {time} on more than one day. Give the date too.")
                }),
            }
        }
        (None, Some(_), _) | (None, _, Some(_)) => {
            Err("The input has no dates. Give an uptime instead, such as 90s or 1h30m.".to_owned())
        }
        (_, None, None) => Err(format!(
            "\"{text}\" is not a time. Give an uptime (90s, 1h30m), a time of day (03:11) or a \
             date and time (2026-03-11 03:11:05)."
        )),
    }
}

/// A duration, which may begin with days, as a long axis spells it: `2d 6h`.
fn uptime(text: &str) -> Option<Nanos> {
    let days =
        text.split_once('d').and_then(|(days, rest)| Some((days.parse::<u16>().ok()?, rest)));
    match days {
        _ if text.contains(':') => None,
        None => parse_duration(text).ok(),
        Some((days, rest)) => parse_duration(&format!("0h{rest}"))
            .or_else(|_| parse_duration(rest))
            .ok()
            .map(|rest| rest + Nanos::DAY.scaled(days.into())),
    }
}

/// The one of these that the run passes or, if it passes none, the nearest.
fn on_which_day(days: Vec<Moment>, span: Span) -> Option<Moment> {
    let is_clear = days.iter().filter(|&&day| span.contains(day)).count() <= 1;
    days.into_iter().min_by_key(|&day| (span.from - day).max(day - span.to)).filter(|_| is_clear)
}

pub(crate) fn parse_date(text: &str, offset: Offset) -> Option<WallTime> {
    let (text, zone) = split_zone(text);
    let offset = zone.map_or(Ok(offset), Offset::from_seconds).ok()?;
    let timestamp = offset.to_timestamp(text.parse::<DateTime>().ok()?).ok()?;
    i64::try_from(timestamp.as_nanosecond()).ok().map(WallTime)
}

/// `UTC`, `+02:00`, `-0530` or `UTC+2`, in seconds east.
pub(crate) fn parse_zone(text: &str) -> Option<i32> {
    let text = text.to_uppercase();
    let offset =
        ["UTC", "GMT", "Z"].iter().find_map(|name| text.strip_prefix(name)).unwrap_or(&text);
    let (sign, digits) = match offset.trim().split_at_checked(1) {
        None if offset.is_empty() => return Some(0),
        Some(("+", digits)) => (1, digits),
        Some(("-", digits)) => (-1, digits),
        _ => return None,
    };
    let number = i32::from(digits.replace(':', "").parse::<u16>().ok()?);
    let (hours, minutes) =
        if digits.len() > 2 { (number / 100, number % 100) } else { (number, 0) };
    (hours <= 18 && minutes < 60).then_some(sign * (hours * 60 + minutes) * 60)
}
