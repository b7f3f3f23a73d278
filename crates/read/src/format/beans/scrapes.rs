//! Sorts single readings into scrapes, and scrapes into JVMs.

use std::collections::{BTreeMap, BTreeSet};

use pausetrail_model::{
    BeanReading, BeanSample, Bytes, Cause, Collector, Gauge, JdkRange, Jvm, Name, Nanos, Place,
    SpaceUse, StableSort, Tally, WallTime,
};

use super::memory::{self, MemorySeries};
use crate::limits::MOST_COUNTED;
use crate::record::{Sink, Stamp};

/// Readings further apart than this are of different scrapes. Jolokia's times are whole seconds.
const LONGEST_SCRAPE: Nanos = Nanos::from_secs(1);

/// A bean as one exporter names it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Bean {
    pub feed: Feed,
    pub name: Name,
    /// The labels that split it further.
    pub action: Option<Name>,
    pub cause: Option<Name>,
}

/// An endpoint may carry one bean in several ways. The first of these that it has is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Feed {
    Micrometer,
    Collector,
    Attribute,
    OpenTelemetry,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Series {
    Count(Bean),
    Seconds(Bean),
    UptimeSeconds,
    StartEpochSeconds,
    OldUsedBytes,
    OldCommittedBytes,
    JdkRelease,
    Memory(MemorySeries),
}

pub(super) struct Reading {
    /// The pod or host, where one text holds several.
    pub instance: Option<Name>,
    pub at: Option<WallTime>,
    pub series: Series,
    pub value: f64,
    pub place: Place,
}

#[derive(Default)]
pub(super) struct Readings(pub Vec<Reading>);

impl Readings {
    pub fn finish(mut self, sink: &mut dyn Sink) {
        self.0.stable_sort_by(|a, b| (&a.instance, a.at).cmp(&(&b.instance, b.at)));
        let mut instances = Vec::new();
        for readings in self.0.chunk_by(|a, b| a.instance == b.instance) {
            let scrapes: Vec<_> = scrapes(readings).filter_map(Scrape::new).collect();
            if scrapes.is_empty() {
                continue;
            }
            if !instances.is_empty() {
                sink.jvm_started();
            }
            instances.push(readings[0].instance.as_deref().unwrap_or("unnamed"));
            push_scrapes(scrapes, sink);
        }
        if instances.len() > 1 {
            sink.problem(format!(
                "These metrics are of {} JVMs, shown as runs in this order: {}.",
                instances.len(),
                instances.join(", ")
            ));
        }
    }
}

/// A scrape ends where a series comes round again.
fn scrapes(mut readings: &[Reading]) -> impl Iterator<Item = &[Reading]> {
    std::iter::from_fn(move || {
        let (first, mut seen) = (readings.first()?, BTreeSet::new());
        let is_later =
            |it: &Reading| it.at.zip(first.at).is_some_and(|(a, b)| a - b > LONGEST_SCRAPE);
        let end = readings.iter().position(|it| is_later(it) || !seen.insert(&it.series));
        readings.split_off(..end.unwrap_or(readings.len()))
    })
}

fn push_scrapes(scrapes: Vec<Scrape>, sink: &mut dyn Sink) {
    let mut previous: Option<Scrape> = None;
    for scrape in scrapes {
        if previous.is_some_and(|previous| !scrape.can_follow(&previous)) {
            sink.jvm_started();
        }
        let sample = scrape.sample.clone();
        let content = if sample.beans.is_empty() { sample.memory.into() } else { sample.into() };
        sink.snapshot(scrape.stamp, scrape.place, scrape.jvm.clone(), content);
        previous = Some(scrape);
    }
}

struct Scrape {
    sample: BeanSample,
    stamp: Stamp,
    place: Place,
    jvm: Jvm,
}

impl Scrape {
    fn new(readings: &[Reading]) -> Option<Self> {
        let values: BTreeMap<&Series, f64> =
            readings.iter().map(|it| (&it.series, it.value)).collect();
        let value = |series: Series| values.get(&series).copied();
        let counts = readings.iter().filter_map(|reading| match &reading.series {
            Series::Count(bean) if reading.value < MOST_COUNTED => Some((bean, reading)),
            _ => None,
        });
        let memory = memory::reading(readings.iter().filter_map(|it| match &it.series {
            Series::Memory(series) => Some((series, it.value)),
            _ => None,
        }));
        let first = counts.clone().min_by_key(|(bean, _)| bean.feed);
        let has_sizes = [Gauge::Resident, Gauge::HeapCommitted, Gauge::DirectBuffers]
            .iter()
            .any(|&it| memory.get(it).is_some());
        let at_first = first.map(|it| it.1).or(readings.first().filter(|_| has_sizes))?;
        let feed = first.map(|(bean, _)| bean.feed);
        let beans = counts.filter(|(bean, _)| Some(bean.feed) == feed).map(|(bean, count)| {
            let time = value(Series::Seconds(bean.clone())).map(Nanos::from_secs_f64);
            BeanReading {
                name: bean.name.clone(),
                cause: bean.cause.as_deref().and_then(Cause::stated),
                tally: Tally { count: count.value as u64, time: time.unwrap_or_default() },
            }
        });
        let (used, committed) = (value(Series::OldUsedBytes), value(Series::OldCommittedBytes));
        let [used, committed] = [used, committed].map(|bytes| bytes.map(|it| Bytes(it as u64)));
        let sample = BeanSample {
            beans: beans.collect(),
            has_times: values.keys().any(|series| matches!(series, Series::Seconds(_))),
            old: SpaceUse { fullness: used.zip(committed).and_then(|(a, b)| a.share_of(b)), used },
            memory,
        };

        let start = value(Series::StartEpochSeconds).map(WallTime::from);
        let uptime = value(Series::UptimeSeconds).map(Nanos::from_secs_f64);
        let wall = start.zip(uptime).map(|(start, uptime)| start + uptime).or(at_first.at);
        let uptime = uptime.or_else(|| Some(wall? - start?));
        let jdk = value(Series::JdkRelease).map(|release| JdkRange::exactly(release as u8));
        let jvm = Jvm { jdk: jdk.unwrap_or_default(), ..jvm_with(&sample.beans) };
        let stamp = Stamp { uptime, wall, utc_offset_secs: None };
        Some(Self { sample, stamp, place: at_first.place, jvm })
    }

    fn can_follow(&self, earlier: &Self) -> bool {
        let uptimes = self.stamp.uptime.zip(earlier.stamp.uptime);
        self.sample.can_follow(&earlier.sample) && uptimes.is_none_or(|(now, then)| now >= then)
    }
}

/// The names of the beans give the collector away. Without them, a cause may.
fn jvm_with(beans: &[BeanReading]) -> Jvm {
    const PREFIXES: [(&str, Collector); 8] = [
        ("G1 ", Collector::G1),
        ("PS ", Collector::Parallel),
        ("ParNew", Collector::Cms),
        ("ConcurrentMarkSweep", Collector::Cms),
        ("CMS ", Collector::Cms),
        ("MarkSweepCompact", Collector::Serial),
        ("ZGC", Collector::Zgc),
        ("Shenandoah", Collector::Shenandoah),
    ];
    let causes = beans.iter().filter_map(|bean| bean.cause.as_ref().map(Cause::name));
    let mut names = beans.iter().map(|bean| &*bean.name).chain(causes);
    let named = |name: &str| PREFIXES.iter().find(|(prefix, _)| name.starts_with(prefix));
    Jvm {
        collector: names.find_map(named).map(|&(_, collector)| collector),
        generational: beans.iter().any(|bean| bean.name.starts_with("ZGC M")),
        ..Jvm::default()
    }
}
