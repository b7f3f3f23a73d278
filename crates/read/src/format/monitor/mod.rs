//! What applications say of their own pauses, for when no GC log was kept.
//!
//! They poll the MXBeans or notice that they overslept, and report only what passes a threshold.
//! The figures are rounded and incomplete, so every pause is marked as second-hand.

use pausetrail_model::{
    Bytes, Collector, EvidenceKind, Marks, Nanos, Occupancy, Pause, PauseKind, Signal, SignalKind,
    Stall, StallKind,
};

use crate::cursor::{self, Cursor, MILLISECOND};
use crate::dialect::{Claim, Dialect, Line};
use crate::record::{Record, Sink, Stamp};

const ELASTICSEARCH: &str = "[gc][";
const HADOOP: &str = "Detected pause in JVM or host machine";
const HADOOP_POOL: &str = "GC pool '";
const HADOOP_NO_POOL: &str = "No GCs detected";
const CASSANDRA: &str = " GC in ";
const OLD_CASSANDRA: &str = "GC for ";

const HBASE: &str = "Sleeper: We slept ";
const TRINO: &str = "Major GC: application ";
/// How a report of oversleeping starts, and what precedes its duration: Hadoop and its kin, HBase,
/// Ignite, Neo4j now and before, and Geode.
const OVERSLEEPS: [(&str, &str); 6] = [
    (HADOOP, "approximately "),
    (HBASE, ""),
    ("Possible too long JVM pause", ": "),
    ("Detected VM stop-the-world pause", "pauseTime="),
    ("GC Monitor: Application threads blocked", " for "),
    ("Statistics sampling thread detected a wakeup delay", " of "),
];

/// The beans that count pauses. Elasticsearch renames the usual ones to `young` and `old`.
const BEANS: &[(&str, PauseKind, Option<Collector>)] = &[
    ("G1 Young Generation", PauseKind::Young, Some(Collector::G1)),
    ("G1 Old Generation", PauseKind::Full, Some(Collector::G1)),
    ("G1 Concurrent GC", PauseKind::Remark, Some(Collector::G1)),
    ("PS Scavenge", PauseKind::Young, Some(Collector::Parallel)),
    ("PS MarkSweep", PauseKind::Full, Some(Collector::Parallel)),
    ("ParNew", PauseKind::Young, Some(Collector::Cms)),
    ("ConcurrentMarkSweep", PauseKind::Full, Some(Collector::Cms)),
    ("MarkSweepCompact", PauseKind::Full, Some(Collector::Serial)),
    ("Copy", PauseKind::Young, Some(Collector::Serial)),
    ("ZGC Pauses", PauseKind::CyclePhase, Some(Collector::Zgc)),
    ("Shenandoah Pauses", PauseKind::CyclePhase, Some(Collector::Shenandoah)),
    ("young", PauseKind::Young, None),
    ("old", PauseKind::Full, None),
];

/// CMS's bean counts an ordinary cycle and a Full GC alike. Marking pauses are far shorter.
const SHORTEST_CMS_FULL_GC: Nanos = Nanos::from_secs(1);

const MOST_COLLECTIONS_PER_REPORT: u32 = 100;

#[derive(Default)]
pub(super) struct Monitor {
    /// A Hadoop report, whose next lines say what GC did meanwhile.
    overslept: Option<(Stall, Stamp)>,
    /// Where its pools' pauses start: each follows the one before.
    pool_start: Stamp,
}

/// What one bean counted between two looks at it.
struct Collections<'a> {
    bean: &'a [u8],
    count: u32,
    time: Nanos,
    heap: Option<Occupancy>,
    old: Option<Occupancy>,
}

impl Dialect for Monitor {
    fn locate(raw: &[u8]) -> Option<usize> {
        let elasticsearch = cursor::find(raw, ELASTICSEARCH).filter(|&at| {
            ["] duration [", "] overhead, spent ["]
                .iter()
                .any(|it| cursor::contains(&raw[at..], it))
        });
        let mut starts = OVERSLEEPS.iter().map(|(start, _)| start).chain(&[HADOOP_POOL]);
        elasticsearch
            .or_else(|| starts.find_map(|start| cursor::find(raw, start)))
            .or_else(|| locate_cassandra(raw))
            .or_else(|| cursor::find(raw, TRINO))
    }

    /// Elasticsearch ends its prefix with the node: `[o.e.m.j.JvmGcMonitorService] [data-2] `.
    fn jvm_named(prefix: &[u8]) -> Option<&[u8]> {
        let mut logger = Cursor::after(prefix, "JvmGcMonitorService")
            .or_else(|| Cursor::after(prefix, "[monitor.jvm"))?;
        logger.skip_spaces().expect("] [")?.until("]")
    }

    fn read(&mut self, line: &Line<'_>, sink: &mut dyn Sink) -> Claim {
        if let Some(claim) = self.read_next(line, sink) {
            return claim;
        }
        if Self::locate(line.text) != Some(0) {
            return Claim::NotMine;
        }
        let (mut line, mut claim) = (*line, Claim::NotMine);
        while let Some((at, shipped)) = next_report(line.text) {
            claim = claim.and(self.report(&Line { text: &line.text[..at], ..line }, sink));
            line = Line { text: &line.text[at..], shipped: shipped.or(line.shipped), ..line };
        }
        claim.and(self.report(&line, sink))
    }

    fn read_next(&mut self, line: &Line<'_>, sink: &mut dyn Sink) -> Option<Claim> {
        let text = *Cursor::new(line.text).skip_spaces();
        let goes_on = text.starts_with(HADOOP_POOL) || text.starts_with(HADOOP_NO_POOL);
        (goes_on && self.overslept.is_some())
            .then(|| self.pools(text, line, sink).map_or(Claim::Unknown, |()| Claim::Understood))
    }

    fn finish(&mut self, sink: &mut dyn Sink) {
        if let Some((stall, stamp)) = self.overslept.take() {
            sink.push(EvidenceKind::SecondHand, stamp, Record::Stall(stall));
        }
    }
}

impl Monitor {
    fn report(&mut self, line: &Line<'_>, sink: &mut dyn Sink) -> Claim {
        self.finish(sink);
        let text = Cursor::new(line.text);
        let read = if text.starts_with(ELASTICSEARCH) {
            elasticsearch(text, line, sink)
        } else if text.starts_with(HADOOP_POOL) {
            self.pool_start = line.shipped;
            self.pools(text, line, sink)
        } else {
            self.oversleep(text, line, sink)
                .or_else(|| trino(text, line, sink))
                .or_else(|| cassandra(text, line, sink))
        };
        read.map_or(Claim::Unknown, |()| Claim::Understood)
    }

    fn oversleep(
        &mut self,
        mut text: Cursor<'_>,
        line: &Line<'_>,
        sink: &mut dyn Sink,
    ) -> Option<()> {
        let &(start, lead_in) = OVERSLEEPS.iter().find(|(start, _)| text.eat(start))?;
        text.skip_past(lead_in)?;
        let mut duration = reported_duration(&mut text)?;
        if start == HBASE {
            duration =
                (duration - reported_duration(text.skip_past("instead of ")?)?).max(Nanos::ZERO);
        }
        let gc_time = { text }.skip_past("gcTime=").and_then(|it| it.time_in(MILLISECOND));
        let kind = StallKind::Process { gc_time };
        let stall =
            Stall { start: <_>::default(), duration, kind, thread: None, place: line.place };
        self.pool_start = line.shipped.earlier_by(duration);
        self.overslept = Some((stall, self.pool_start));
        if start == HADOOP {
            return self.pools(text, line, sink);
        }
        self.finish(sink);
        Some(())
    }

    /// Hadoop's account of each bean, which is a line each unless a log shipper has joined them.
    fn pools(&mut self, mut text: Cursor<'_>, line: &Line<'_>, sink: &mut dyn Sink) -> Option<()> {
        if cursor::contains(text.rest(), HADOOP_NO_POOL) {
            self.blame_gc(Nanos::ZERO);
            self.finish(sink);
        }
        while text.skip_past(HADOOP_POOL).is_some() {
            let bean = text.until("'")?;
            let count = text.skip_past("count=")?.int()?;
            let time = text.skip_past("time=")?.time_in(MILLISECOND)?;
            text.expect("ms")?;
            self.pool_start = self.pool_start.later_by(time);
            let collections = Collections { bean, count, time, heap: None, old: None };
            if collections.push(self.pool_start, line, sink) {
                self.blame_gc(time);
            }
        }
        Some(())
    }

    fn blame_gc(&mut self, time: Nanos) {
        if let Some((Stall { kind: StallKind::Process { gc_time }, .. }, _)) = &mut self.overslept {
            *gc_time.get_or_insert_default() += time;
        }
    }
}

impl Collections<'_> {
    /// Shares the time out evenly, so that no pause is said to be longer than it must have been.
    /// Answers whether the bean is one that counts pauses.
    fn push(&self, ended: Stamp, line: &Line<'_>, sink: &mut dyn Sink) -> bool {
        let known = BEANS.iter().find(|(name, ..)| name.as_bytes() == self.bean);
        let Some(&(_, kind, collector)) = known else { return false };
        let count = self.count.clamp(1, MOST_COLLECTIONS_PER_REPORT);
        let each = Nanos(self.time.0 / i64::from(count));
        let is_cms_cycle = kind == PauseKind::Full
            && collector == Some(Collector::Cms)
            && each < SHORTEST_CMS_FULL_GC;
        for left in (1..=count).rev() {
            let kind = if is_cms_cycle { PauseKind::Remark } else { kind };
            let mut pause =
                Pause { marks: Marks::SECOND_HAND, ..Pause::new(kind, each, line.place) };
            if left == 1 {
                pause.heap = self.heap;
                if self.old.is_some() {
                    pause.detail_mut().old = self.old;
                }
            }
            let start = ended.earlier_by(Nanos(each.0 * i64::from(left)));
            sink.push(EvidenceKind::SecondHand, start, Record::Pause(pause));
        }
        let jvm = sink.jvm(EvidenceKind::SecondHand);
        jvm.collector = jvm.collector.or(collector);
        true
    }
}

/// Milliseconds, unless another unit is joined to the number.
fn reported_duration(text: &mut Cursor<'_>) -> Option<Nanos> {
    let mut number = *text;
    number.decimal()?;
    match number.peek() {
        Some(b'a'..=b'z') => text.duration(),
        _ => text.time_in(MILLISECOND),
    }
}

/// Where the next report starts in text that was flattened, and the last date before it.
fn next_report(text: &[u8]) -> Option<(usize, Stamp)> {
    const LONGEST_REPORT: usize = 1_000;
    let starts = [ELASTICSEARCH, HADOOP].into_iter();
    let near = text.get(1..text.len().min(LONGEST_REPORT))?;
    let at = starts.filter_map(|start| cursor::find(near, start)).min().or_else(|| {
        let own = cursor::find(near, CASSANDRA)? + CASSANDRA.len();
        Some(own + locate_cassandra(&near[own..])?)
    })? + 1;
    let date = (0..at).rev().find_map(|from| Cursor::new(&text[from..at]).date_time());
    Some((at, date.unwrap_or_default()))
}

/// `Major GC: application 5310ms, stopped 12340ms: 59.1GB -> 58.2GB`
fn trino(mut text: Cursor<'_>, line: &Line<'_>, sink: &mut dyn Sink) -> Option<()> {
    let time = text.expect(TRINO)?.skip_past(", stopped ")?.duration()?;
    let heap = text.expect(": ").and_then(Cursor::occupancy);
    Collections { bean: b"old", count: 1, time, heap, old: None }.push(line.shipped, line, sink);
    Some(())
}

/// `[gc][old][88121][31] duration [6.3s], collections [1]/[6.7s], total [6.3s]/[14.2m], memory
/// [7.9gb]->[7.8gb]/[8gb], all_pools {[old] [7.8gb]->[7.8gb]/[8gb]}`, or the line on overhead.
fn elasticsearch(mut text: Cursor<'_>, line: &Line<'_>, sink: &mut dyn Sink) -> Option<()> {
    let bean = text.expect(ELASTICSEARCH)?.until("]")?;
    if text.eat(" overhead, spent [") {
        let collecting = text.duration()?;
        let window = text.skip_past("[")?.duration()?;
        let kind = SignalKind::ReportedOverhead { collecting, window };
        let signal = Signal { at: None, kind, place: line.place };
        sink.push(EvidenceKind::SecondHand, line.shipped, Record::Signal(signal));
        return Some(());
    }
    let time = text.skip_past("duration [")?.duration()?;
    let count = text.expect("], collections [")?.int()?;
    let sizes = |label: &str| {
        let mut sizes = Cursor::after(text.rest(), label)?;
        let before = sizes.size()?;
        let after = sizes.expect("]->[")?.size()?;
        Occupancy::new(before, after, sizes.expect("]/[")?.size())
    };
    let (heap, old) = (sizes("memory ["), sizes("{[old] ["));
    Collections { bean, count, time, heap, old }.push(line.shipped, line, sink);
    Some(())
}

fn locate_cassandra(raw: &[u8]) -> Option<usize> {
    let named = || BEANS.iter().filter(|(.., collector)| collector.is_some());
    let at = cursor::find(raw, "GC in ").and_then(|at| at.checked_sub(1));
    let start = at.and_then(|at| named().find_map(|it| raw[..at].strip_suffix(it.0.as_bytes())));
    start.map(<[u8]>::len).or_else(|| {
        let at = cursor::find(raw, OLD_CASSANDRA)?;
        let rest = &raw[at + OLD_CASSANDRA.len()..];
        named().any(|(name, ..)| rest.starts_with(name.as_bytes())).then_some(at)
    })
}

/// `G1 Young Generation GC in 345ms.  G1 Old Gen: 123 -> 456;`, or before Cassandra 2.1
/// `GC for ParNew: 245 ms for 2 collections, 123 used; max is 456`.
fn cassandra(mut text: Cursor<'_>, line: &Line<'_>, sink: &mut dyn Sink) -> Option<()> {
    let bean = if text.eat(OLD_CASSANDRA) { text.until(": ") } else { text.until(CASSANDRA) }?;
    let time = text.time_in(MILLISECOND)?;
    text.skip_spaces().expect("ms")?;
    let count = text.attempt(|text| text.expect(" for ")?.int()).unwrap_or(1);
    let old = text.attempt(|text| {
        let before = Bytes(text.skip_past("Old Gen: ")?.integer()?);
        Occupancy::new(before, Bytes(text.expect(" -> ")?.integer()?), None)
    });
    Collections { bean, count, time, heap: None, old }.push(line.shipped, line, sink);
    Some(())
}

#[cfg(test)]
mod tests;
