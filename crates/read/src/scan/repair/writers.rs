//! Tells apart the JVMs that wrote to one stream, by pid or by date minus uptime.

use pausetrail_model::{Nanos, StableSort, WallTime};

use super::position::Position;

/// Date and uptime are each rounded, and read a moment apart.
pub(super) const SAME_START: Nanos = Nanos::from_millis(10);
const MOST_WRITERS: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Writer {
    pid: Option<u32>,
    jvm_start: Option<WallTime>,
}

impl Writer {
    fn of(position: &Position<'_>) -> Option<Self> {
        let (pid, jvm_start) = (position.heading.pid, position.jvm_start());
        (pid.is_some() || jvm_start.is_some()).then_some(Self { pid, jvm_start })
    }

    fn distance(self, other: Self) -> (bool, Nanos) {
        let apart = self.jvm_start.zip(other.jvm_start).map_or(Nanos::ZERO, |(a, b)| (a - b).abs());
        (self.pid != other.pid, apart)
    }

    fn is(self, other: Self) -> bool {
        self.distance(other) <= (false, SAME_START)
    }
}

/// The JVMs that have been met in a source.
#[derive(Default)]
pub(super) struct Writers(Vec<Writer>);

impl Writers {
    /// Adds those that wrote these rows. A line that was stamped late is no JVM of its own.
    pub fn learn(&mut self, positions: &[Position<'_>]) {
        let mut seen: Vec<Writer> = positions.iter().filter_map(Writer::of).collect();
        seen.stable_sort();
        let fewest = (seen.len() / 1_000).max(2);
        for lines in seen.chunk_by(|a, b| a.is(*b)).filter(|lines| lines.len() >= fewest) {
            let writer = lines[lines.len() / 2];
            if self.0.len() < MOST_WRITERS && !self.0.iter().any(|known| known.is(writer)) {
                self.0.push(writer);
            }
        }
    }

    /// The index of the one that wrote a row, if the row tells.
    pub fn of(&self, position: &Position<'_>) -> Option<usize> {
        let writer = Writer::of(position)?;
        (0..self.0.len()).min_by_key(|&at| self.0[at].distance(writer))
    }
}
