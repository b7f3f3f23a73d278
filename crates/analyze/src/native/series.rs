//! The readings of one figure over time, and how to pair them with those of another.

use pausetrail_model::{
    Axis, BeanSample, Gauge, HeapUse, MemoryReading, Moment, Nanos, Place, Snapshot, SnapshotKind,
    WallTime,
};

use crate::excerpt::Excerpt;

/// Readings this close are taken to be of one moment.
const SAME_MOMENT: Nanos = Nanos::from_secs(60);
/// A longer series is thinned to about this, which shows its trend as well.
const MOST_READINGS: usize = 512;

/// When and where a reading was taken.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Taken {
    pub at: Option<Moment>,
    /// On a clock that readings share even where the run has no place for them.
    pub time: Option<Nanos>,
    pub uptime: Option<Nanos>,
    pub place: Place,
}

impl Taken {
    pub fn since(&self, earlier: &Self) -> Option<Nanos> {
        Some(self.time? - earlier.time?).filter(|&length| length > Nanos::ZERO)
    }
}

/// Oldest first.
pub(crate) type Series<T> = Vec<(Taken, T)>;

/// The snapshots of one kind in the window.
pub(crate) fn snapshots<'a, T: SnapshotKind + 'a>(excerpt: &Excerpt<'a>) -> Series<&'a T> {
    let all = excerpt.run.snapshots_of::<T>();
    thinned(all.filter_map(|it| Some((taken(excerpt, &it)?, it.content))).collect())
}

/// The readings that give a gauge, from the kernel, a recording, a table or a scrape.
pub(super) fn readings_with<'a>(
    excerpt: &Excerpt<'a>,
    gauges: &[Gauge],
) -> Series<&'a MemoryReading> {
    let readings = excerpt.run.snapshots.iter().filter_map(|snapshot| {
        let scraped = || snapshot.of_kind::<BeanSample>().map(|it| &it.content.memory);
        let reading = snapshot.of_kind::<MemoryReading>().map(|it| it.content).or_else(scraped)?;
        gauges.iter().find_map(|&gauge| reading.get(gauge))?;
        let mut taken = taken(excerpt, snapshot)?;
        let stated = reading.get(Gauge::Uptime).map(|secs| Nanos::from_secs_f64(secs as f64));
        taken.uptime = stated.or(taken.uptime);
        Some((taken, reading))
    });
    thinned(readings.collect())
}

pub(super) fn values_of(excerpt: &Excerpt, gauge: Gauge) -> Series<u64> {
    let readings = readings_with(excerpt, &[gauge]).into_iter();
    let values: Series<u64> =
        readings.filter_map(|(taken, it)| Some((taken, it.get(gauge)?))).collect();
    if gauge != Gauge::HeapCommitted || !values.is_empty() {
        return values;
    }
    // A print without a time may be the one at exit, after the heap has shrunk.
    let prints =
        snapshots::<HeapUse>(excerpt).into_iter().filter(|(taken, _)| taken.time.is_some());
    prints.filter_map(|(taken, print)| Some((taken, print.heap.committed?.0))).collect()
}

/// `None` for a reading from outside the window, or from before the JVM started.
fn taken<T>(excerpt: &Excerpt, snapshot: &Snapshot<T>) -> Option<Taken> {
    let clock = &excerpt.run.clock;
    let at = snapshot.at.filter(|_| clock.is_timed());
    let uptime = at.filter(|_| clock.axis == Axis::Uptime).map(|at| at - Moment::default());
    let is_outside = at.zip(excerpt.window).is_some_and(|(at, window)| !window.contains(at));
    let wall = at.and_then(|at| clock.wall_time(at)).or(snapshot.taken);
    let time = wall.map(|wall| wall - WallTime(0)).or(uptime);
    let is_before_start = uptime.is_some_and(|uptime| uptime < Nanos::ZERO);
    (!is_outside && !is_before_start).then_some(Taken { at, time, uptime, place: snapshot.place })
}

fn thinned<T: Copy>(series: Series<T>) -> Series<T> {
    let step = series.len().div_ceil(MOST_READINGS).max(1);
    let mut kept: Series<T> = series.iter().rev().step_by(step).copied().collect();
    kept.reverse();
    kept
}

/// The reading that goes with the one at `index` of `count` in another series: the nearest in
/// time or, without times, the one in the same position.
pub(super) fn paired<'s, T>(
    series: &'s Series<T>,
    other: &Taken,
    index: usize,
    count: usize,
) -> Option<&'s (Taken, T)> {
    let (first, last) = (series.first()?, series.last()?);
    let Some(time) = other.time.filter(|_| first.0.time.is_some() && last.0.time.is_some()) else {
        return match index {
            _ if series.len() == count => series.get(index),
            _ if index + 1 == count => Some(last),
            0 if series.len() > 1 => Some(first),
            _ => None,
        };
    };
    let spacing = last.0.since(&first.0).filter(|_| series.len() > 8);
    let reach = spacing.map_or(SAME_MOMENT, |all| all.scaled(1.0 / series.len() as f64));
    let distance = |(taken, _): &(Taken, T)| taken.time.map(|it| (it - time).abs());
    let near =
        series.iter().filter(|it| distance(it).is_some_and(|it| it <= reach.max(SAME_MOMENT)));
    near.min_by_key(|it| distance(it))
}
