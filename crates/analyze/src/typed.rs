//! Durations and times as people type them.

use jiff::civil::{DateTime, Time};
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};
use pausetrail_model::{Axis, Moment, Nanos, WallTime};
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
    let text = text.trim();
    let seconds = text.parse::<f64>().ok().filter(|seconds| seconds.is_finite());
    if let Some(seconds) = seconds {
        return Ok(Moment::from_secs_f64(seconds));
    }
    if jvm.clock.axis == Axis::Order {
        return Err("The input has no times. Give the number of an event instead.".to_owned());
    }
    if let Some(since_zero) = parse_duration(text).ok().filter(|_| !text.contains(':')) {
        return Ok(Moment::default() + since_zero);
    }
    let offset = Offset::from_seconds(utc_offset_secs).unwrap_or(Offset::UTC);
    let dated = parse_date(text, offset);
    let time_of_day = format!("{}{text}", if text.find(':') == Some(1) { "0" } else { "" });
    match (jvm.clock.zero, dated, time_of_day.parse::<Time>()) {
        (Some(zero), Some(wall), _) => Ok(Moment::default() + (wall - zero)),
        (Some(zero), None, Ok(time)) => on_which_day(time, zero, jvm, utc_offset_secs),
        (None, Some(_), _) | (None, _, Ok(_)) => {
            Err("The input has no dates. Give an uptime instead, such as 90s or 1h30m.".to_owned())
        }
        (_, None, Err(_)) => Err(format!(
            "\"{text}\" is not a time. Give an uptime (90s, 1h30m), a time of day (03:11) or a \
             date and time (2026-03-11 03:11:05)."
        )),
    }
}

pub(crate) fn parse_date(text: &str, offset: Offset) -> Option<WallTime> {
    let text = text.replace(" UTC", "Z").replace(" utc", "Z");
    let civil = || offset.to_timestamp(text.parse::<DateTime>().ok()?).ok();
    let timestamp = text.parse::<Timestamp>().ok().or_else(civil)?;
    i64::try_from(timestamp.as_nanosecond()).ok().map(WallTime)
}

/// The one time that the run passes this time of day or, if it never does, the nearest.
fn on_which_day(
    time: Time,
    zero: WallTime,
    jvm: &JvmReport,
    offset: i32,
) -> Result<Moment, String> {
    let span = jvm.span.unwrap_or_default();
    let start = zero + (span.from - Moment::default()) + Nanos::from_secs(offset.into());
    let since_midnight = time.duration_since(Time::midnight()).as_nanos() as i64;
    let next = span.from
        + Nanos((since_midnight - start.0.rem_euclid(Nanos::DAY.0)).rem_euclid(Nanos::DAY.0));
    if span.contains(next + Nanos::DAY) {
        return Err(format!("The input passes {time} on more than one day. Give the date too."));
    }
    let previous = next - Nanos::DAY;
    Ok(if span.from - previous < next - span.to { previous } else { next })
}
