//! Hazelcast's health monitor, which prints the heap in use and the JVM's totals of collections.

use pausetrail_model::{Nanos, Tally};

use super::beans::Bean;
use super::numbers;
use super::template::Fields;
use crate::cursor::{self, Cursor, MILLISECOND};
use crate::record::{Sizes, Stamp};

pub(super) const MARKER: &str = "heap.memory.used=";

/// It prints every 20 or 30 seconds, and by default only under load. After a longer silence, the
/// totals no longer say when the collections ran.
const LONGEST_INTERVAL: Nanos = Nanos::from_secs(120);

#[derive(Default)]
pub(super) struct HealthMonitor {
    /// The minor and major collections on the line before.
    previous: Option<(Stamp, Tally, Tally)>,
}

impl HealthMonitor {
    /// The heap in use, and what was collected since the line before.
    pub fn read(&mut self, text: &[u8], now: Stamp) -> Option<Fields> {
        let size = |key| numbers::size(&mut Cursor::after(text, key)?);
        let heap = Sizes { capacity: size("heap.memory.max="), ..Sizes::default() };
        let mut fields = Fields { used: Some(size(MARKER)?), heap, ..Fields::default() };
        let totals = tally(text, "minor.gc.").zip(tally(text, "major.gc."));
        let Some((minor, major)) = totals else { return Some(fields) };
        let Some((then, minor_then, major_then)) = self.previous.replace((now, minor, major))
        else {
            return Some(fields);
        };
        let window = now.since(then);
        let is_restart = minor.count < minor_then.count || major.count < major_then.count;
        if is_restart || window.is_some_and(|it| it <= Nanos::ZERO || it > LONGEST_INTERVAL) {
            return Some(fields);
        }
        let (minor, major) = (minor.since(minor_then), major.since(major_then));
        (fields.window, fields.gc_time) = (window, Some(minor.time + major.time));
        if major.count > 0 {
            fields.bean = Bean::starting(b"old");
            (fields.count, fields.pause) = (major.count.try_into().ok(), Some(major.time));
        }
        Some(fields)
    }
}

fn tally(text: &[u8], key: &str) -> Option<Tally> {
    let mut text = Cursor::after(text, key)?;
    let count = text.expect("count=")?.integer()?;
    let time = numbers::time(text.skip_past(key)?.expect("time=")?, MILLISECOND)?;
    Some(Tally { count, time })
}

/// The member's address, from `[192.0.2.21]:5701 [cart] [5.3.6] processors=8, `.
pub(super) fn member(prefix: &[u8]) -> Option<&[u8]> {
    let words = prefix[..cursor::find(prefix, " processors=")?].rsplit(|&byte| byte == b' ');
    words.take(3).find(|word| word.starts_with(b"[") && cursor::contains(word, "]:"))
}
