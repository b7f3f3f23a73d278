//! Windows of cumulative counters. jstat and the beans differ only in how a reading is spelled.

use std::collections::{BTreeMap, BTreeSet};

use pausetrail_model::{
    Axis, BeanSample, Collector, EvidenceKind, JstatSample, Moment, Nanos, Place, Share, Snapshot,
    SourceId, SpaceUse, Span, StableSort, Tally,
};
use pausetrail_report::{CauseCount, Counted, CounterRow, CounterWindow, Space, SpaceRow};

use crate::scope::Scope;
use crate::thresholds::OVERHEAD_SHARE;

#[derive(Clone, Copy)]
pub(super) enum Reading<'a> {
    Jstat(&'a JstatSample),
    Beans(Snapshot<&'a BeanSample>),
}

/// The readings of one layer in the window, oldest first. There is at least one.
pub(super) struct Readings<'a> {
    pub layer: EvidenceKind,
    pub all: Vec<Reading<'a>>,
    collector: Option<Collector>,
}

impl<'a> Readings<'a> {
    pub fn of_jstat(scope: &Scope<'a>) -> Option<Self> {
        Self::new(scope, EvidenceKind::Jstat, scope.run.jstat.iter().map(Reading::Jstat).collect())
    }

    pub fn of_beans(scope: &Scope<'a>) -> Option<Self> {
        let scrapes = scope.run.snapshots_of().map(Reading::Beans);
        Self::new(scope, EvidenceKind::Beans, scrapes.collect())
    }

    fn new(scope: &Scope, layer: EvidenceKind, mut all: Vec<Reading<'a>>) -> Option<Self> {
        // Where some readings have times, the others add nothing that can be placed.
        if scope.window.is_some() || all.iter().filter(|it| it.at(scope).is_some()).count() > 1 {
            let inside = |at| scope.window.is_none_or(|window| window.contains(at));
            all.retain(|reading| reading.at(scope).is_some_and(inside));
        }
        if let Some(capture) = Self::heaviest_capture(scope, &all) {
            all = capture.to_vec();
        }
        let fewest = if scope.window.is_some() { 2 } else { 1 };
        (all.len() >= fewest).then_some(Self { layer, all, collector: scope.collector() })
    }

    /// Untimed captures give no rate together. So one that shows heavy pausing by itself stands
    /// for them all.
    fn heaviest_capture<'all>(
        scope: &Scope,
        all: &'all [Reading<'a>],
    ) -> Option<&'all [Reading<'a>]> {
        let paused_share = |capture: &[Reading<'a>]| {
            capture.first().filter(|it| it.at(scope).is_none() && capture.len() < all.len())?;
            let (layer, collector) = (EvidenceKind::Jstat, scope.collector());
            let readings = Self { layer, all: capture.to_vec(), collector };
            readings.window(scope, None).paused_share().filter(|&share| share >= OVERHEAD_SHARE)
        };
        let captures = all.chunk_by(|a, b| a.capture() == b.capture());
        let heavy = captures.filter_map(|capture| Some((paused_share(capture)?, capture)));
        heavy.max_by(|a, b| a.0.0.total_cmp(&b.0.0)).map(|(_, capture)| capture)
    }

    /// What each counter added from `first`, or else from the start of the JVM, to `last`.
    pub fn added(&self, first: Option<Reading>, last: Reading) -> Vec<CounterRow> {
        let before = first.map(Reading::tallies);
        let row = |(name, tally): (&str, Tally)| {
            let earlier = before.iter().flatten().find(|(other, _)| *other == name);
            let earlier = match (earlier, &before, last) {
                // Another option of jstat printed the first row, without this column.
                (None, Some(_), Reading::Jstat(_)) => return None,
                _ => earlier.map(|&(_, tally)| tally).unwrap_or_default(),
            };
            let Tally { count, time } = tally.since(earlier);
            Some(CounterRow {
                name: name.to_owned(),
                counts: self.counted(name, last),
                count,
                time,
            })
        };
        last.tallies().into_iter().filter_map(row).collect()
    }

    pub fn window(&self, scope: &Scope, interval: Option<Nanos>) -> CounterWindow {
        let (first, last) = ends(&self.all);
        let measured = match first {
            Some(first) => first.at(scope).zip(last.at(scope)).map(|(from, to)| to - from),
            None if scope.run.clock.axis == Axis::Uptime => last.at(scope).map(|at| Nanos(at.0)),
            None => None,
        };
        let captures = self.all.iter().map(|it| it.capture()).collect::<BTreeSet<_>>().len();
        // One interval can lie between all the readings of one capture, or of a capture each.
        let is_one_series = captures == 1 || captures == self.all.len();
        let needs_interval = measured.is_none() && first.is_some() && is_one_series;
        let stated = last.interval().filter(|_| captures == 1);
        let interval = interval.or(stated).filter(|_| needs_interval);
        let assumed = interval.map(|interval| interval.scaled((self.all.len() - 1) as f64));
        CounterWindow {
            layer: self.layer,
            readings: self.all.len() as u64,
            length: measured.or(assumed).filter(|&length| length > Nanos::ZERO),
            needs_interval,
            has_times: last.has_times() && first.is_none_or(Reading::has_times),
            counters: self.added(first, last),
            spaces: [Space::Eden, Space::Old, Space::Metaspace]
                .into_iter()
                .filter_map(|it| self.space(it))
                .collect(),
            causes: self.causes(),
            location: scope.location(last.place()),
        }
    }

    /// The stretch in which pauses most exceeded a heavy share of the time, with its readings.
    pub fn busiest(&self, scope: &Scope) -> Option<(Span, Self)> {
        let (mut first, mut excess) = (0, Nanos::ZERO);
        let mut busiest = (Nanos::ZERO, 0..=0);
        for (last, pair) in (1..).zip(self.all.windows(2)) {
            let rows = self.added(Some(pair[0]), pair[1]).into_iter();
            let paused: Nanos = rows.filter(|it| it.counts.is_pauses()).map(|it| it.time).sum();
            excess += paused - (pair[1].at(scope)? - pair[0].at(scope)?).scaled(OVERHEAD_SHARE.0);
            if excess <= Nanos::ZERO {
                (first, excess) = (last, Nanos::ZERO);
            } else if excess > busiest.0 {
                busiest = (excess, first..=last);
            }
        }
        let all = self.all[busiest.1].to_vec();
        let span = Span::new(all.first()?.at(scope)?, all.last()?.at(scope)?);
        Some((span, Self { all, ..*self }))
    }

    fn space(&self, space: Space) -> Option<SpaceRow> {
        let uses = self.all.iter().map(|reading| reading.space(space));
        let shares = uses.clone().filter_map(|it| it.fullness).map(|share| share.0);
        Some(SpaceRow {
            space,
            first: Share(shares.clone().next()?),
            last: Share(shares.clone().next_back()?),
            lowest: Share(shares.clone().reduce(f64::min)?),
            highest: Share(shares.reduce(f64::max)?),
            last_used: uses.rev().find_map(|it| it.used),
        })
    }

    fn causes(&self) -> Vec<CauseCount> {
        let mut counts: BTreeMap<&str, u64> = BTreeMap::new();
        for pair in self.all.windows(2) {
            if let [Reading::Jstat(before), Reading::Jstat(row)] = pair
                && let Some(cause) =
                    row.last_cause.as_ref().filter(|_| row.has_counted_since(before))
            {
                *counts.entry(cause.name()).or_default() += 1;
            }
        }
        if let (first, Reading::Beans(last)) = ends(&self.all) {
            for bean in &last.content.beans {
                let Some(cause) = &bean.cause else { continue };
                let count = counts.entry(cause.name()).or_default();
                *count = count.saturating_add(bean.tally.count);
            }
            if let Some(Reading::Beans(first)) = first {
                for bean in &first.content.beans {
                    if let Some(count) =
                        bean.cause.as_ref().and_then(|it| counts.get_mut(it.name()))
                    {
                        *count = count.saturating_sub(bean.tally.count);
                    }
                }
            }
        }
        let counts = counts.into_iter().filter(|&(_, count)| count > 0);
        let mut causes: Vec<_> =
            counts.map(|(cause, count)| CauseCount { cause: cause.to_owned(), count }).collect();
        causes.stable_sort_by_key(|cause| std::cmp::Reverse(cause.count));
        causes
    }

    fn counted(&self, name: &str, reading: Reading) -> Counted {
        use Collector::{Cms, Shenandoah, Zgc};
        let lacks_cgc = matches!(reading, Reading::Jstat(row) if row.concurrent.is_none());
        match (name, self.collector) {
            ("YGC" | "FGC", Some(Shenandoah)) => Counted::Phases,
            ("YGC", Some(Zgc)) | ("CGC" | "G1 Concurrent GC", _) => Counted::CyclePauses,
            ("FGC", Some(Cms)) if lacks_cgc => Counted::FullAndCyclePauses,
            ("end of major GC", Some(Zgc | Shenandoah)) => Counted::Cycles,
            (
                "YGC"
                | "Copy"
                | "ParNew"
                | "PS Scavenge"
                | "G1 Young Generation"
                | "end of minor GC",
                _,
            ) => Counted::YoungPauses,
            (
                "FGC" | "MarkSweepCompact" | "PS MarkSweep" | "G1 Old Generation"
                | "end of major GC",
                _,
            ) => Counted::FullPauses,
            ("ConcurrentMarkSweep", _) => Counted::FullPausesAndCycles,
            ("ZGC" | "end of GC cycle", _) => Counted::Cycles,
            _ if name.ends_with(" Cycles") => Counted::Cycles,
            _ if name.ends_with(" Pauses") || name.ends_with("GC pause") => Counted::CyclePauses,
            _ => Counted::Unknown,
        }
    }
}

/// The first reading, unless it is the only one, and the last. There must be one.
pub(super) fn ends<'a>(readings: &[Reading<'a>]) -> (Option<Reading<'a>>, Reading<'a>) {
    let last = readings.len() - 1;
    (readings[..last].first().copied(), readings[last])
}

impl<'a> Reading<'a> {
    /// `None` unless it is a real time.
    pub fn at(self, scope: &Scope) -> Option<Moment> {
        let at = match self {
            Self::Jstat(row) => row.at,
            Self::Beans(scrape) => scrape.at,
        };
        at.filter(|_| scope.is_timed())
    }

    pub fn has_times(self) -> bool {
        match self {
            Self::Jstat(row) => row.has_times,
            Self::Beans(scrape) => scrape.content.has_times,
        }
    }

    fn place(self) -> Place {
        match self {
            Self::Jstat(row) => row.place,
            Self::Beans(scrape) => scrape.place,
        }
    }

    fn capture(self) -> (SourceId, u32) {
        match self {
            Self::Jstat(row) => (row.place.source, row.capture),
            Self::Beans(scrape) => (scrape.place.source, 0),
        }
    }

    fn interval(self) -> Option<Nanos> {
        match self {
            Self::Jstat(row) => row.interval,
            Self::Beans(_) => None,
        }
    }

    fn space(self, space: Space) -> SpaceUse {
        match (self, space) {
            (Self::Jstat(row), Space::Eden) => row.eden,
            (Self::Jstat(row), Space::Old) => row.old,
            (Self::Jstat(row), Space::Metaspace) => row.metaspace,
            (Self::Beans(scrape), Space::Old) => scrape.content.old,
            (Self::Beans(_), _) => SpaceUse::default(),
        }
    }

    fn tallies(self) -> Vec<(&'a str, Tally)> {
        match self {
            Self::Jstat(row) => {
                row.tallies().into_iter().filter_map(|(name, it)| Some((name, it?))).collect()
            }
            Self::Beans(scrape) => scrape.content.tallies().into_iter().collect(),
        }
    }
}
