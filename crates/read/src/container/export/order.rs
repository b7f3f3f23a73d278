//! Turns an export that runs from newest to oldest around, so that an event's lines are in order.

use pausetrail_model::{Nanos, WallTime};

use super::{Row, Rows};
use crate::cursor::{self, Cursor, SECOND};

/// After this many steps in time, most of them forwards, rows are no longer held back.
const STEPS_TO_BE_SURE: u32 = 64;

/// Platforms cap an export far below this. A larger one is turned around a part at a time.
const MOST_HELD_BYTES: usize = 128 << 20;

pub(super) struct Chronological<'a> {
    rows: Rows<'a>,
    held: Vec<Row>,
    held_bytes: usize,
    by_row: Steps<WallTime>,
    /// For an export without times, or with the same time on every row.
    by_uptime: Steps<Nanos>,
    is_oldest_first: bool,
}

struct Steps<T> {
    last: Option<T>,
    forwards: u32,
    backwards: u32,
}

impl<T: Ord + Copy> Steps<T> {
    const NONE: Self = Self { last: None, forwards: 0, backwards: 0 };

    fn note(&mut self, time: Option<T>) {
        if let (Some(last), Some(time)) = (self.last, time) {
            self.forwards = self.forwards.saturating_add((time > last).into());
            self.backwards = self.backwards.saturating_add((time < last).into());
        }
        self.last = time.or(self.last);
    }
}

impl<'a> Chronological<'a> {
    pub fn new(rows: Rows<'a>) -> Self {
        let (by_row, by_uptime) = (Steps::NONE, Steps::NONE);
        Self { rows, held: Vec::new(), held_bytes: 0, by_row, by_uptime, is_oldest_first: false }
    }

    /// Answers whether more rows are wanted.
    pub fn push(&mut self, row: Row) -> bool {
        if self.is_oldest_first {
            return (self.rows)(row);
        }
        self.by_row.note(row.shipped.wall);
        self.by_uptime.note(uptime(&row.text));
        self.held_bytes += row.text.len() + row.origin.len() + size_of::<Row>();
        self.held.push(row);
        let (forwards, backwards) = self.steps();
        self.is_oldest_first = forwards >= STEPS_TO_BE_SURE && forwards > backwards;
        (!self.is_oldest_first && self.held_bytes < MOST_HELD_BYTES) || self.release()
    }

    pub fn finish(mut self) {
        self.release();
    }

    fn steps(&self) -> (u32, u32) {
        match (self.by_row.forwards, self.by_row.backwards) {
            (0, 0) => (self.by_uptime.forwards, self.by_uptime.backwards),
            steps => steps,
        }
    }

    fn release(&mut self) -> bool {
        let (forwards, backwards) = self.steps();
        if backwards > forwards {
            self.held.reverse();
        }
        self.held_bytes = 0;
        self.held.drain(..).all(&mut *self.rows)
    }
}

/// The JVM's uptime at the start of a GC line, in either format.
fn uptime(text: &[u8]) -> Option<Nanos> {
    Cursor::new(text).legacy_stamp().uptime.or_else(|| {
        let before = &text[..cursor::find(text, "s]")?];
        Cursor::new(before.rsplit(|&byte| byte == b'[').next()?).time_in(SECOND)
    })
}
