//! What applications say of their own pauses, for when no GC log was kept.
//!
//! They poll the MXBeans or notice that they overslept, and report only what passes a threshold.
//! The figures are rounded and incomplete, so every pause is marked as second-hand.

mod abridged;
mod beans;
mod hazelcast;
mod numbers;
mod patterns;
mod template;

#[cfg(test)]
mod tests;

use pausetrail_model::{
    Collector, EvidenceKind, Marks, Nanos, Pause, PauseKind, Place, Signal, SignalKind, Stall,
    StallKind,
};

use self::beans::Pools;
use self::hazelcast::HealthMonitor;
use self::patterns::PATTERNS;
use self::template::{Fields, Pattern};
use crate::cursor::{self, Cursor};
use crate::dialect::{Claim, Dialect, Line};
use crate::record::{Record, Sink, Stamp};

const KIND: EvidenceKind = EvidenceKind::SecondHand;

/// Hadoop follows a stall with one of these lines, or one for each bean.
const HADOOP_POOL: &str = "GC pool '";
const HADOOP_NO_POOL: &str = "No GCs detected";

/// CMS's bean counts an ordinary cycle and a Full GC alike. Marking pauses are far shorter.
const SHORTEST_CMS_FULL_GC: Nanos = Nanos::from_secs(1);
const MOST_COLLECTIONS_PER_REPORT: u32 = 100;
/// A marker this long is no chance, so a line that has it and a figure must not go unnoticed.
const UNMISTAKABLE_MARKER: usize = 24;

#[derive(Default)]
pub(super) struct Monitor {
    /// A stall, whose next lines may say what GC did meanwhile.
    stall: Option<Report>,
    /// Where the collections during that stall have got to: each follows the one before.
    collected_until: Stamp,
    /// A collection, whose next lines may give the sizes of the pools.
    collection: Option<(Report, Pools)>,
    hazelcast: HealthMonitor,
    has_noted_abridged: bool,
}

struct Report {
    fields: Fields,
    ended: Stamp,
    place: Place,
}

impl Dialect for Monitor {
    fn keywords() -> Vec<&'static str> {
        let markers = PATTERNS.iter().map(|pattern| pattern.marker.trim_end_matches('\''));
        markers.chain([abridged::MARKER, hazelcast::MARKER]).collect()
    }

    fn locate(raw: &[u8]) -> Option<usize> {
        let is_report = |pattern: &Pattern, text: &[u8]| {
            let after = &text[pattern.marker.len()..];
            let has_figure = || after.iter().take(12).any(u8::is_ascii_digit);
            pattern.read(&mut Cursor::new(text)).is_some()
                || (pattern.marker.len() >= UNMISTAKABLE_MARKER && has_figure())
        };
        let starts = PATTERNS
            .iter()
            .filter_map(|pattern| pattern.locate(raw).filter(|&at| is_report(pattern, &raw[at..])));
        starts.chain(abridged::locate(raw)).min().or_else(|| cursor::find(raw, hazelcast::MARKER))
    }

    /// Elasticsearch ends its prefix with the node: `[o.e.m.j.JvmGcMonitorService] [data-2] `.
    fn jvm_named(prefix: &[u8]) -> Option<&[u8]> {
        let loggers = ["JvmGcMonitorService", "[monitor.jvm", ".t.ThreadPool"];
        match loggers.iter().find_map(|logger| Cursor::after(prefix, logger)) {
            Some(mut logger) => logger.skip_spaces().expect("] [")?.until("]"),
            None => hazelcast::member(prefix),
        }
    }

    fn is_open(&self) -> bool {
        self.collection.is_some()
    }

    fn read(&mut self, line: &Line<'_>, sink: &mut dyn Sink) -> Claim {
        if Self::locate(line.text) != Some(0) {
            return self.continue_report(line.text, sink);
        }
        // Text that was flattened holds several reports in one line.
        let (mut rest, mut shipped, mut claim) = (line.text, *line.shipped, Claim::NotMine);
        while let Some((at, next)) = next_report(rest) {
            let report = Line { text: &rest[..at], shipped: &shipped, ..*line };
            claim = claim.and(self.report(&report, sink));
            (rest, shipped) = (&rest[at..], next.or(shipped));
        }
        claim.and(self.report(&Line { text: rest, shipped: &shipped, ..*line }, sink))
    }

    fn finish(&mut self, sink: &mut dyn Sink) {
        self.end_collection(sink);
        if let Some(stall) = self.stall.take() {
            stall.push(sink);
        }
    }
}

impl Monitor {
    fn report(&mut self, line: &Line<'_>, sink: &mut dyn Sink) -> Claim {
        let mut text = Cursor::new(line.text);
        let is_during_stall = text.starts_with(HADOOP_POOL) && self.stall.is_some();
        if let Some(pause) = abridged::read(&mut { text }) {
            if !std::mem::replace(&mut self.has_noted_abridged, true) {
                sink.problem(abridged::problem(pause, line.place));
            }
            return Claim::Unknown;
        }
        let matched = PATTERNS.iter().find_map(|pattern| {
            let mut fields = pattern.read(&mut text)?;
            pattern.add_details(text.rest(), &mut fields);
            Some(fields)
        });
        let Some(fields) = matched.or_else(|| self.hazelcast.read(line.text, *line.shipped)) else {
            return Claim::Unknown;
        };
        let mut report = Report { fields, ended: *line.shipped, place: line.place };
        if is_during_stall {
            let pause = report.fields.pause.filter(|_| report.fields.bean.is_some());
            self.collected_until = self.collected_until.later_by(pause.unwrap_or_default());
            report.ended = self.collected_until;
            self.blame_gc(pause.unwrap_or_default());
            report.push(sink);
            return Claim::Understood;
        }
        self.finish(sink);
        if let Some(stall) = report.stall() {
            self.collected_until = line.shipped.earlier_by(stall);
            self.stall = Some(report);
        } else if report.fields.has_pools {
            let mut pools = Pools::default();
            pools.read_list(text.rest());
            self.collection = Some((report, pools));
        } else {
            report.push(sink);
        }
        Claim::Understood
    }

    fn continue_report(&mut self, text: &[u8], sink: &mut dyn Sink) -> Claim {
        if self.collection.as_mut().is_some_and(|(_, pools)| pools.read_line(text)) {
            return Claim::Understood;
        }
        if !text.is_empty() {
            self.end_collection(sink);
        }
        if self.stall.is_none() || !cursor::contains(text, HADOOP_NO_POOL) {
            return Claim::NotMine;
        }
        self.blame_gc(Nanos::ZERO);
        self.finish(sink);
        Claim::Understood
    }

    fn blame_gc(&mut self, time: Nanos) {
        if let Some(stall) = &mut self.stall {
            *stall.fields.gc_time.get_or_insert_default() += time;
        }
    }

    fn end_collection(&mut self, sink: &mut dyn Sink) {
        let Some((mut report, pools)) = self.collection.take() else { return };
        pools.add_to(&mut report.fields);
        report.push(sink);
        note_collector(pools.collector, sink);
    }
}

impl Report {
    fn stall(&self) -> Option<Nanos> {
        self.fields.stall.map(|stall| (stall - self.fields.expected).max(Nanos::ZERO))
    }

    fn push(self, sink: &mut dyn Sink) {
        let Self { ref fields, ended, place } = self;
        if let Some(duration) = self.stall() {
            let kind = StallKind::Process { gc_time: fields.gc_time };
            let stall = Stall::new(kind, duration, None, place);
            sink.push(KIND, ended.earlier_by(duration), Record::Stall(stall));
        }
        self.push_pauses(sink);
        let overhead = (fields.gc_time.zip(fields.window))
            .map(|(collecting, window)| SignalKind::ReportedOverhead { collecting, window });
        let heap_use =
            fields.used.map(|used| SignalKind::ReportedHeap { used, max: fields.heap.capacity });
        for kind in overhead.into_iter().chain(heap_use) {
            sink.push(KIND, ended, Record::Signal(Signal { at: None, kind, place }));
        }
    }

    /// Shares the time out evenly, so that no pause is said to be longer than it must have been.
    fn push_pauses(&self, sink: &mut dyn Sink) {
        let fields = &self.fields;
        let Some((bean, time)) = fields.bean.zip(fields.pause) else { return };
        let count = fields.count.unwrap_or(1).max(1);
        let each = Nanos(time.0 / i64::from(count));
        let spacing = fields.window.map_or(each, |it| Nanos(it.0 / i64::from(count)).max(each));
        let is_cms_cycle = bean.kind == PauseKind::Full
            && bean.collector == Some(Collector::Cms)
            && each < SHORTEST_CMS_FULL_GC;
        let kind = if is_cms_cycle { PauseKind::Remark } else { bean.kind };
        for later in (0..count.min(MOST_COLLECTIONS_PER_REPORT)).rev() {
            let mut pause = Pause::new(kind, each, self.place);
            (pause.marks, pause.cause) = (Marks::SECOND_HAND, fields.cause.clone());
            if later == 0 {
                pause.heap = fields.heap.occupancy();
                if let Some(old) = fields.old.occupancy() {
                    pause.detail_mut().old = Some(old);
                }
            }
            let start = self.ended.earlier_by(each + spacing.scaled(later.into()));
            sink.push(KIND, start, Record::Pause(pause));
        }
        let is_g1 = fields.cause.as_ref().is_some_and(|cause| cause.name().starts_with("G1 "));
        note_collector(bean.collector.or(is_g1.then_some(Collector::G1)), sink);
    }
}

fn note_collector(collector: Option<Collector>, sink: &mut dyn Sink) {
    let jvm = sink.jvm(KIND);
    jvm.collector = jvm.collector.or(collector);
}

/// Where the report after the first starts, and the last date before it.
fn next_report(text: &[u8]) -> Option<(usize, Stamp)> {
    const LONGEST_REPORT: usize = 1_000;
    let mut rest = Cursor::new(&text[..text.len().min(LONGEST_REPORT)]);
    let length = rest.rest().len();
    if abridged::read(&mut rest).is_none() {
        PATTERNS.iter().find_map(|pattern| pattern.read(&mut rest))?;
    }
    let at = length - rest.rest().len() + Monitor::locate(rest.rest())?;
    let date = (0..at).rev().find_map(|from| Cursor::new(&text[from..at]).date_time());
    Some((at, date.unwrap_or_default()))
}
