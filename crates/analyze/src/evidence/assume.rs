//! Takes the user's corrections as they were typed.

use pausetrail_model::{Nanos, RequestStamp, TimeUnit};
use pausetrail_report::{Assumption, Assumptions};

use crate::typed::{parse_date, parse_duration, parse_zone};

/// Sets one assumption from text, or clears it if the text is empty. The error is a sentence for
/// the user, and leaves the assumptions as they were.
pub fn assume(assumptions: &mut Assumptions, which: Assumption, text: &str) -> Result<(), String> {
    fn set<T>(field: &mut Option<T>, text: &str, parse: fn(&str) -> Option<T>) -> Option<()> {
        *field = if text.is_empty() { None } else { Some(parse(text)?) };
        Some(())
    }
    let text = text.trim();
    let taken = match which {
        Assumption::Interval => set(&mut assumptions.interval, text, length),
        Assumption::Stamp => set(&mut assumptions.stamp, text, stamp),
        Assumption::Unit => set(&mut assumptions.unit, text, TimeUnit::named),
        Assumption::Zone => set(&mut assumptions.utc_offset_secs, text, parse_zone),
        Assumption::Skew => set(&mut assumptions.skew, text, signed_length),
        Assumption::JvmStart => {
            set(&mut assumptions.jvm_start, text, |it| parse_date(it, jiff::tz::Offset::UTC))
        }
        Assumption::Slow => set(&mut assumptions.slow, text, length),
        Assumption::RequestTime => {
            set(&mut assumptions.request_time, text, |it| Some(it.to_owned()))
        }
        Assumption::RequestDuration => set(&mut assumptions.request_duration, text, length),
    };
    taken.ok_or_else(|| match which.choices() {
        [] => format!("\"{text}\" cannot be read. Write it like this: {}", which.example()),
        choices => format!("\"{text}\" is not one of: {}.", choices.join(", ")),
    })
}

fn length(text: &str) -> Option<Nanos> {
    parse_duration(text).ok().filter(|&length| length > Nanos::ZERO)
}

fn signed_length(text: &str) -> Option<Nanos> {
    match text.strip_prefix(['-', '−']) {
        _ if text == "0" => Some(Nanos::ZERO),
        Some(length) => parse_duration(length).ok().map(|length| Nanos::ZERO - length),
        None => parse_duration(text).ok(),
    }
}

fn stamp(text: &str) -> Option<RequestStamp> {
    match text.to_lowercase().as_str() {
        "start" => Some(RequestStamp::Start),
        "end" => Some(RequestStamp::End),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zones_are_read_as_people_write_them() {
        let read = ["utc", "Z", "+02:00", "-0530", "UTC+2", "Berlin", "+25"].map(parse_zone);
        assert_eq!(read, [Some(0), Some(0), Some(7_200), Some(-19_800), Some(7_200), None, None]);
    }

    #[test]
    fn a_mistake_keeps_the_value_and_empty_text_clears_it() {
        let mut assumptions = Assumptions::default();
        assume(&mut assumptions, Assumption::Skew, "-250ms").unwrap();
        let error = assume(&mut assumptions, Assumption::Skew, "soon").unwrap_err();
        assert!(error.contains("-250ms"));
        assert_eq!(assumptions.skew, Some(Nanos::from_millis(-250)));
        assume(&mut assumptions, Assumption::Skew, " ").unwrap();
        assert_eq!(assumptions, Assumptions::default());
    }
}
