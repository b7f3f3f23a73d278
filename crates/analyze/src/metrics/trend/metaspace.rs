//! The readings of class metadata.

use pausetrail_model::{Bytes, Collector, CycleScope, OomKind, PauseKind, StableSort};

use super::floor::Floor;
use super::{MOST_READINGS, Reading, Series, Trend};
use crate::excerpt::Excerpt;
use crate::thresholds::*;

/// A flag that is not set shows as the largest size there is.
const NO_LIMIT: Bytes = Bytes::from_gib(1024);

pub(crate) struct MetaspaceTrend {
    pub trend: Trend,
    pub limit: Option<Bytes>,
    /// The last reading, whether or not classes were unloaded just before it.
    pub latest: Option<Reading>,
    /// What the limit applies to at that reading: committed space, or else what is in use.
    pub committed: Bytes,
}

impl MetaspaceTrend {
    pub fn of(excerpt: &Excerpt) -> Self {
        let jvm = &excerpt.run.jvm;
        let flag = |name| jvm.number(name).map(|bytes| Bytes(bytes as u64));
        let limit = flag("MaxMetaspaceSize").or(flag("MaxPermSize")).filter(|&it| it < NO_LIMIT);
        let mut readings = readings(excerpt);
        let filled = excerpt
            .ooms
            .iter()
            .any(|it| matches!(it.kind, OomKind::Metaspace | OomKind::ClassSpace));
        let peak = readings.iter().map(|reading| reading.size).max().unwrap_or_default();
        let last_peak = readings.iter().rposition(|reading| reading.size == peak);
        readings.truncate(last_peak.filter(|_| filled).map_or(usize::MAX, |at| at + 1));
        if !filled && excerpt.observed() >= Some(LONG_LOG) {
            readings.retain(|reading| !excerpt.may_be_starting(reading.at));
        }
        let latest = readings.last().copied();
        let used = latest.map(|reading| reading.size).unwrap_or_default();
        // Before JDK 16 the figure in brackets is address space, which is far larger.
        let committed = excerpt.pauses.iter().rev().find_map(|pause| pause.metaspace()?.capacity());
        let committed = committed.filter(|&it| jvm.jdk.surely_at_least(16) && it >= used);
        // With no limit, growth is weighed against what is there already.
        let scale = if filled { peak } else { peak.scaled(3.0).max(SMALL_METASPACE) };
        let scale = limit.map_or(scale, |limit| limit.min(scale));
        let floor = Floor::new(readings);
        let series = floor.map(|floor| Series { floor, limit: scale, filled });
        let trend = series.map_or(Trend::Unknown, |series| series.judge());
        Self { trend, limit, latest, committed: committed.unwrap_or(used) }
    }
}

/// Classes are unloaded by a Full GC, and by a concurrent cycle, which the next figure shows.
fn readings(excerpt: &Excerpt) -> Vec<Reading> {
    let jvm = &excerpt.run.jvm;
    let cycles_unload = jvm.collector == Some(Collector::G1)
        || jvm.switch("CMSClassUnloadingEnabled").unwrap_or(jvm.jdk.surely_at_least(8));
    let mut marked = false;
    let step = excerpt.pauses.len() / MOST_READINGS + 1;
    let pauses =
        excerpt.pauses.iter().zip((0..excerpt.pauses.len()).rev()).filter_map(|(pause, to_go)| {
            marked |= pause.is_full() || (pause.kind == PauseKind::Remark && cycles_unload);
            let size = (marked || to_go % step == 0).then(|| pause.metaspace())??.after();
            let collected = std::mem::take(&mut marked);
            Some(Reading { at: pause.start, size, collected, place: pause.place })
        });
    let cycles = excerpt.cycles.iter().filter_map(|cycle| {
        let (size, collected) = (cycle.metaspace_used?, cycle.scope == CycleScope::Whole);
        Some(Reading { at: cycle.span().to, size, collected, place: cycle.place })
    });
    // ZGC rounds down to whole MiB, so its zero is no measurement.
    let mut readings: Vec<_> = pauses.chain(cycles).filter(|it| it.size > Bytes::ZERO).collect();
    readings.stable_sort_by_key(|reading| reading.at);
    readings
}
