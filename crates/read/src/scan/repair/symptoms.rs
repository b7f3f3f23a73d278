//! A quick look at a few lines for signs that they are out of order, repeated or of several JVMs.

use memchr::memmem;
use pausetrail_model::Nanos;

use super::position::{LateFigures, Position};
use super::writers::SAME_START;
use crate::assemble::differ;
use crate::scan::rows::{self, Decode, Row, Rows};

/// A log of collections has the first of these, and one of safepoints another.
const SIGNS: [&str; 3] = ["GC", "afepoint", "stopped: "];
/// How many places in a block are looked at. In a paste, the larger number reaches every line.
const PROBES: usize = 12;
const THOROUGH_PROBES: usize = 1_024;
/// A restart is one symptom, and needs no repair.
const FEWEST: usize = 2;
/// More of a line than this says nothing about where it belongs.
const LONGEST_LOOK: usize = 1 << 10;

/// Where a text first shows a JVM's log.
pub(super) fn first_log_line(text: &[u8]) -> Option<usize> {
    SIGNS.iter().find_map(|sign| memmem::find(text, sign.as_bytes()))
}

/// `block` is whole lines.
pub(super) fn are_in_text(block: &[u8], is_thorough: bool, decode: Option<Decode<'_>>) -> bool {
    let mut finders = SIGNS.iter().map(memmem::Finder::new);
    let Some(sign) = finders.find(|sign| sign.find(block).is_some()) else { return false };
    let stride = block.len() / if is_thorough { THOROUGH_PROBES } else { PROBES };
    let (mut probed, mut from) = (Rows::default(), 0);
    while let Some(at) = block.get(from..).and_then(|rest| sign.find(rest)) {
        from = rows::line_start(block, from + at);
        // Copies and late figures show only beside their neighbours.
        for line in rows::lines(&block[from..]).take(3) {
            from += line.len() + 1;
            let row = Row::plain(&line[..line.len().min(LONGEST_LOOK)], 0);
            match decode {
                Some(decode) => decode(Row { text: line, ..row }, &mut |row| probed.push(row)),
                None => probed.push(row),
            }
        }
        from += stride;
    }
    first_among(probed.iter().enumerate()).is_some()
}

/// The index of the row with the first symptom, if they need a trial.
pub(super) fn first_in_rows(rows: &Rows) -> Option<usize> {
    if is_newest_first(rows.iter()) {
        return Some(0);
    }
    let of_logs =
        rows.iter().enumerate().filter(|(_, row)| crate::cursor::contains_any(row.text, &SIGNS));
    first_among(of_logs)
}

/// Whether the times of an export mostly fall: its own or, if they are all one, the JVM's.
pub(super) fn is_newest_first<'a>(rows: impl Iterator<Item = Row<'a>> + Clone) -> bool {
    let mut label = Vec::new();
    let rows = rows.take_while(|row| row.origin.is_some());
    let shipped = rows.clone().filter_map(|row| Some(Nanos(row.shipped.wall?.0)));
    let own = rows.filter(|row| first_log_line(row.text).is_some());
    let own = own.filter_map(|row| Position::of(row, &mut label).time());
    mostly_falls(shipped).or_else(|| mostly_falls(own.take(THOROUGH_PROBES))).unwrap_or(false)
}

/// `None` if the times never change.
pub(super) fn mostly_falls(mut times: impl Iterator<Item = Nanos>) -> Option<bool> {
    let (mut last, mut rises, mut falls) = (times.next()?, 0, 0);
    for time in times {
        (rises, falls) = (rises + u64::from(time > last), falls + u64::from(time < last));
        last = time;
    }
    (rises + falls > 0).then_some(falls > rises)
}

fn first_among<'a>(rows: impl Iterator<Item = (usize, Row<'a>)>) -> Option<usize> {
    /// How many pods' lines may stand between two of one pod.
    const STREAMS: usize = 16;
    /// Threads that print at once can put their stamps a little out of order.
    const JITTER: Nanos = Nanos::from_millis(3);
    let (mut label, mut latest) = (Vec::new(), Vec::<(Position<'a>, Option<Nanos>)>::new());
    let (mut last_text, mut late_figures) = (&b""[..], LateFigures::default());
    let mut symptoms = rows.filter_map(|(at, row)| {
        let is_copy =
            !row.text.is_empty() && row.text == std::mem::replace(&mut last_text, row.text);
        let now = Position::of(row, &mut label);
        if !now.is_placed() {
            return is_copy.then_some(at);
        }
        let last =
            latest.iter().position(|it| it.0.stream == now.stream).map(|it| latest.remove(it));
        // Small steps back add up, so time is compared with the highest since the last symptom.
        let highest = last.and_then(|(_, highest)| highest).max(now.time());
        let steps_back =
            highest.zip(now.time()).is_some_and(|(highest, now)| now + JITTER < highest);
        let is_symptom = late_figures.are_in(&now)
            || steps_back
            || last.is_some_and(|(last, _)| is_copy_or_other_jvm(&last, &now));
        latest.truncate(STREAMS);
        latest.insert(0, (now, if is_symptom { now.time() } else { highest }));
        is_symptom.then_some(at)
    });
    let first = symptoms.next()?;
    symptoms.nth(FEWEST - 2).map(|_| first)
}

fn is_copy_or_other_jvm(last: &Position<'_>, now: &Position<'_>) -> bool {
    let starts_differ =
        last.jvm_start().zip(now.jvm_start()).is_some_and(|(a, b)| (a - b).abs() > SAME_START);
    starts_differ || differ(last.heading.pid, now.heading.pid) || last.record == now.record
}
