//! Where a row belongs in its log, by what it says of itself.

use std::hash::BuildHasher;

use pausetrail_model::{Nanos, WallTime};
use rustc_hash::FxBuildHasher;

use crate::cursor::{contains, contains_any};
use crate::format::DIALECTS;
use crate::format::unified::heading::Heading;
use crate::scan::prefix;
use crate::scan::rows::Row;

#[derive(Clone, Copy, Debug)]
pub(super) struct Position<'a> {
    /// Stands for the row's origin and the stable words of its prefix.
    pub stream: u64,
    /// When a log shipper took it.
    pub shipped: Option<WallTime>,
    pub heading: Heading,
    /// The row without its prefix.
    pub record: &'a [u8],
    /// The record without its heading.
    message: &'a [u8],
}

impl<'a> Position<'a> {
    /// `label` is only room to work in.
    pub fn of(row: Row<'a>, label: &mut Vec<u8>) -> Self {
        let text = row.text.trim_ascii_end();
        let ((mut heading, mut message), mut start, mut shipped) =
            (Heading::split(text), 0, *row.shipped);
        label.clear();
        if heading.stamp.uptime.is_none() && heading.gc_id.is_none() {
            let logs = DIALECTS.iter().filter(|dialect| dialect.is_jvm_log);
            let located = logs.filter_map(|dialect| (dialect.locate)(text)).min();
            start = located.unwrap_or(0);
            (heading, message) =
                located.map_or((Heading::default(), text), |_| Heading::split(&text[start..]));
            shipped = prefix::read(&text[..start], label).or(shipped);
        }
        let stream = FxBuildHasher.hash_one((row.origin, &label[..]));
        Self { stream, shipped: shipped.wall, heading, record: &text[start..], message }
    }

    /// Whether it has a time or a GC id of its own. Other rows belong with the one above them.
    pub fn is_placed(&self) -> bool {
        !self.heading.stamp.is_empty() || self.heading.gc_id.is_some()
    }

    /// Its own date, or else its uptime, or else its GC id as if there were one each second.
    pub fn time(&self) -> Option<Nanos> {
        let Heading { stamp, gc_id, .. } = self.heading;
        let by_id = || gc_id.map(|id| Nanos::from_secs(id.into()));
        stamp.wall.map(|wall| Nanos(wall.0)).or(stamp.uptime).or_else(by_id)
    }

    /// When its JVM started.
    pub fn jvm_start(&self) -> Option<WallTime> {
        Some(self.heading.stamp.wall? - self.heading.stamp.uptime?)
    }

    /// Whether it has figures of a collection, and nothing to say of which.
    pub fn is_loose_figures(&self) -> bool {
        !self.is_placed() && (contains(self.record, "K->") || contains(self.record, ")->"))
    }

    /// Orders the lines of a pause that were written in one millisecond: start, details, summary,
    /// CPU times and safepoint.
    pub fn turn(&self) -> (u32, u8) {
        let message = self.message;
        let stage = match message.starts_with(b"Pause ") {
            true if message.ends_with(b"ms") => 2,
            true => 0,
            false if message.starts_with(b"User=") => 3,
            false => 1,
        };
        (self.heading.gc_id.unwrap_or(u32::MAX), stage)
    }
}

/// Notices figures that come after the summary of their pause, as `sort` leaves them.
#[derive(Default)]
pub(super) struct LateFigures {
    ended: Option<(u64, u32)>,
}

impl LateFigures {
    pub fn are_in(&mut self, position: &Position<'_>) -> bool {
        let Some(pause) = position.heading.gc_id.map(|id| (position.stream, id)) else {
            return false;
        };
        let message = position.message;
        if message.starts_with(b"Pause Young") || message.starts_with(b"Pause Full") {
            self.ended = message.ends_with(b"ms").then_some(pause);
            return false;
        }
        self.ended == Some(pause) && contains(message, "->")
    }
}

/// Whether the row is the first of those that tell of a pause.
pub(super) fn opens_pause(text: &[u8]) -> bool {
    contains_any(text, &["[gc,start", "[GC (", "[GC pause", "[GC [", "[Full GC"])
}
