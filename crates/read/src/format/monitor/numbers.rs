//! Times and sizes as monitors print them, and as people retype them.
//!
//! Monitors print milliseconds, nanoseconds and bytes as whole numbers. So in those, a mark before
//! three digits separates thousands, whatever it would mean in a GC log.

use pausetrail_model::{Bytes, Nanos};

use crate::cursor::{Cursor, MILLISECOND, SECOND};

const SEPARATORS: [&str; 6] = [",", ".", "'", "_", " ", "\u{202f}"];

const WHOLE_UNITS: [(&str, Nanos); 5] = [
    ("milliseconds", MILLISECOND),
    ("millis", MILLISECOND),
    ("ms", MILLISECOND),
    ("nanoseconds", Nanos(1)),
    ("ns", Nanos(1)),
];

/// A time with its unit, in parts such as `1m21s375ms`, or else so many of `unit`.
pub(super) fn time(text: &mut Cursor<'_>, unit: Nanos) -> Option<Nanos> {
    let Some(mut sum) = text.attempt(with_unit) else {
        return text.attempt(|text| whole(text, unit));
    };
    while let Some(part) = text.attempt(with_unit) {
        sum += part;
    }
    Some(sum)
}

/// A size with its unit, or else in bytes.
pub(super) fn size(text: &mut Cursor<'_>) -> Option<Bytes> {
    let with_unit = |text: &mut Cursor<'_>| {
        let size = text.size()?;
        text.peek().is_none_or(|next| !next.is_ascii_alphanumeric()).then_some(size)
    };
    text.attempt(with_unit).or_else(|| grouped(text).map(Bytes))
}

pub(super) fn with_unit(text: &mut Cursor<'_>) -> Option<Nanos> {
    let in_whole_units = WHOLE_UNITS.iter().find_map(|&(name, unit)| {
        text.attempt(|text| whole(text, unit).filter(|_| text.skip_spaces().eat(name)))
    });
    let in_minutes = |text: &mut Cursor<'_>| {
        let time = text.time_in(SECOND.scaled(60.0))?;
        text.eat_any(&[" minutes", " minute"]).then_some(time)
    };
    in_whole_units.or_else(|| text.attempt(in_minutes)).or_else(|| {
        let time = text.duration()?;
        text.peek().is_none_or(|next| !next.is_ascii_lowercase()).then_some(time)
    })
}

fn whole(text: &mut Cursor<'_>, unit: Nanos) -> Option<Nanos> {
    i64::try_from(grouped(text)?).ok()?.checked_mul(unit.0).map(Nanos)
}

fn grouped(text: &mut Cursor<'_>) -> Option<u64> {
    let mut number = text.integer()?;
    let group = |text: &mut Cursor<'_>| {
        text.eat_any(&SEPARATORS).then_some(())?;
        let digits = text.take_while(|byte| byte.is_ascii_digit());
        Cursor::new(digits).integer().filter(|_| digits.len() == 3)
    };
    if (1..1_000).contains(&number) {
        while let Some(group) = text.attempt(group) {
            number = number.checked_mul(1_000)?.checked_add(group)?;
        }
    }
    Some(number)
}
