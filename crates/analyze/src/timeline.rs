//! Series for charts, reduced to a number of columns without losing a spike.

use pausetrail_model::{
    Bytes, HeapDump, Moment, Nanos, Occupancy, Pause, PauseKind, Span, StableSort,
};
use pausetrail_report::{
    CycleBar, HistogramBin, Marker, MarkerKind, PauseSeries, SizePoint, TimePoint, Timeline,
};

use crate::metrics::{self, Flow};
use crate::scope::Scope;
use crate::thresholds::INCIDENT_GAP;

/// The width of a series for a JVM that fills the screen, and for one row of a list.
pub(crate) const WIDE: u32 = 500;
pub(crate) const NARROW: u32 = 40;

pub(crate) fn measure(scope: &Scope, columns: u32, slow_requests: &[Span]) -> Timeline {
    let span = scope.window.or(scope.span).unwrap_or_default();
    let mut grid = Grid::new(span, columns);
    let before = heaps(scope).map(|(span, heap)| (span.from, heap.before()));
    let after = heaps(scope).map(|(span, heap)| (span.to, heap.after()));
    let capacity = heaps(scope).filter_map(|(span, heap)| Some((span.to, heap.capacity()?)));
    let live_set = scope.live_set().iter().map(|point| (point.at, point.size));
    let waits = scope.safepoints.iter().filter_map(|stop| Some((stop.start, stop.waiting?)));
    let stalls = scope.stalls.iter().map(|stall| (stall.start, stall.duration));
    Timeline {
        span,
        heap_before: grid.sizes(before),
        heap_after: grid.sizes(after),
        capacity: grid.sizes(capacity),
        live_set: grid.sizes(live_set),
        metaspace: grid.sizes(metrics::metaspace(scope)),
        allocation_rate: grid.rates(scope.allocation()),
        promotion_rate: grid.rates(scope.promotion()),
        pauses: PauseKind::ALL.into_iter().filter_map(|kind| grid.pauses(scope, kind)).collect(),
        time_to_safepoint: grid.times(waits),
        stalls: grid.times(stalls),
        cycles: grid.cycles(scope),
        markers: grid.markers(scope, slow_requests),
        overview: overview(scope, columns),
        pause_histogram: histogram(scope.pauses),
        reduced: grid.reduced,
    }
}

/// The heap around each collection. Without times a pause has no length on the axis.
fn heaps(scope: &Scope) -> impl Iterator<Item = (Span, Occupancy)> {
    let pauses = scope.pauses.iter().filter_map(|pause| Some((pause.span(), pause.heap?)));
    let cycles = scope.cycles.iter().filter_map(|cycle| Some((cycle.span(), cycle.heap?)));
    let placed = |span: Span| if scope.is_timed() { span } else { Span::new(span.from, span.from) };
    pauses.chain(cycles).map(move |(span, heap)| (placed(span), heap))
}

fn overview(scope: &Scope, columns: u32) -> Vec<TimePoint> {
    let grid = Grid::new(scope.run.span.unwrap_or_default(), columns);
    let columns = grid.by_column(&scope.run.pauses, |pause| pause.start);
    let longest = columns.filter_map(|pauses| pauses.iter().max_by_key(|pause| pause.duration));
    longest.map(|pause| TimePoint(pause.start, pause.duration)).collect()
}

/// Bins of 1, 2 and 5 times a power of ten, from the shortest pause to the longest.
fn histogram(pauses: &[Pause]) -> Vec<HistogramBin> {
    let decades = (3..18).map(|power| 10i64.pow(power));
    let steps = decades.flat_map(|decade| [decade, 2 * decade, 5 * decade]);
    let edges: Vec<_> = [0].into_iter().chain(steps).chain([i64::MAX]).map(Nanos).collect();
    let mut bins: Vec<_> = edges
        .windows(2)
        .map(|edge| HistogramBin { from: edge[0], to: edge[1], count: 0 })
        .collect();
    for pause in pauses {
        let index = bins.partition_point(|bin| bin.to <= pause.duration);
        if let Some(bin) = bins.get_mut(index) {
            bin.count += 1;
        }
    }
    bins.truncate(bins.iter().rposition(|bin| bin.count > 0).map_or(0, |last| last + 1));
    bins.into_iter().skip_while(|bin| bin.count == 0).collect()
}

struct Grid {
    span: Span,
    columns: u32,
    column_width: Nanos,
    reduced: bool,
}

type Point = (Moment, i64);

impl Grid {
    fn new(span: Span, columns: u32) -> Self {
        let column_width = Nanos(span.length().0 / i64::from(columns)) + Nanos(1);
        Self { span, columns, column_width, reduced: false }
    }

    /// What lies outside the span counts to the nearest column.
    fn column(&self, at: Moment) -> usize {
        ((at - self.span.from).0 / self.column_width.0).clamp(0, self.columns.into()) as usize
    }

    /// The items of each column that has any. They must be in order of time.
    fn by_column<'a, T>(
        &self,
        mut items: &'a [T],
        at: fn(&T) -> Moment,
    ) -> impl Iterator<Item = &'a [T]> {
        std::iter::from_fn(move || {
            let column = self.column(at(items.first()?));
            let later = items[1..].partition_point(|item| self.column(at(item)) <= column);
            items.split_off(..=later)
        })
    }

    /// Each column's lowest and highest point, in order of time.
    fn extremes(&mut self, points: &mut dyn Iterator<Item = Point>) -> Vec<Point> {
        let most = 2 * self.columns as usize;
        let mut kept: Vec<Point> = points.take(most + 1).collect();
        if kept.len() > most {
            self.reduced = true;
            let mut columns = vec![None; self.columns as usize + 1];
            // Neighbours mostly share a column, which saves a division for each.
            let (mut column, mut within) = (0, self.span.from..self.span.from);
            for point in kept.drain(..).chain(points) {
                if !within.contains(&point.0) {
                    column = self.column(point.0);
                    let start =
                        self.span.from + Nanos(self.column_width.0.saturating_mul(column as i64));
                    within = start..start + self.column_width;
                }
                let (low, high) = columns[column].get_or_insert((point, point));
                if point.1 < low.1 {
                    *low = point;
                } else if point.1 > high.1 {
                    *high = point;
                }
            }
            kept.extend(columns.into_iter().flatten().flat_map(<[Point; 2]>::from));
            kept.dedup();
        }
        kept.stable_sort();
        kept
    }

    fn sizes(&mut self, points: impl Iterator<Item = (Moment, Bytes)>) -> Vec<SizePoint> {
        let signed = |size: Bytes| i64::try_from(size.0).unwrap_or(i64::MAX);
        let points = self.extremes(&mut points.map(|(at, size)| (at, signed(size))));
        points.into_iter().map(|(at, size)| SizePoint(at, Bytes(size as u64))).collect()
    }

    fn times(&mut self, points: impl Iterator<Item = (Moment, Nanos)>) -> Vec<TimePoint> {
        let points = self.extremes(&mut points.map(|(at, time)| (at, time.0)));
        points.into_iter().map(|(at, time)| TimePoint(at, Nanos(time))).collect()
    }

    /// A rate between two collections a millisecond apart is noise, so each column has one rate.
    fn rates(&self, flows: &[Flow]) -> Vec<SizePoint> {
        self.by_column(flows, |flow| flow.span.to)
            .filter_map(|flows| Some(SizePoint(flows.last()?.span.to, metrics::rate(flows)?)))
            .collect()
    }

    fn pauses(&mut self, scope: &Scope, kind: PauseKind) -> Option<PauseSeries> {
        let points = self.times(scope.pauses_of(kind).map(|pause| (pause.start, pause.duration)));
        (!points.is_empty()).then_some(PauseSeries { kind, points })
    }

    fn cycles(&mut self, scope: &Scope) -> Vec<CycleBar> {
        let cycles: Vec<_> = scope.cycles.iter().map(|it| (it.outcome, it.span())).collect();
        let bars = self.merged(cycles).into_iter();
        bars.map(|(outcome, span)| CycleBar { span, outcome }).collect()
    }

    fn markers(&mut self, scope: &Scope, slow_requests: &[Span]) -> Vec<Marker> {
        let instant = |at| Span::new(at, at);
        let restart = scope.run.span.filter(|_| scope.run.restart > 0);
        let joined = scope.climbs().iter().filter(|climb| climb.oom.is_some());
        let mut ooms: Vec<_> = scope.ooms.iter().filter_map(|oom| oom.at).collect();
        if ooms.is_empty() {
            ooms.extend(joined.map(|climb| climb.span().to));
        }
        let chains = scope.climbs().iter().map(|climb| (MarkerKind::Chain, climb.span()));
        let mut markers: Vec<_> = chains.collect();
        markers.extend(ooms.into_iter().map(|at| (MarkerKind::Oom, instant(at))));
        markers.extend(restart.map(|span| (MarkerKind::Restart, instant(span.from))));
        markers.extend(scope.run.gaps.iter().map(|&gap| (MarkerKind::Gap, gap)));
        markers.extend(slow_requests.iter().map(|&span| (MarkerKind::SlowRequest, span)));
        for at in scope.run.snapshots_of::<HeapDump>().filter_map(|dump| dump.at) {
            // A JVM that runs out writes its dump just after the last line of its log.
            let ends_the_log = scope.window.is_none() && at < self.span.to + INCIDENT_GAP;
            let at = if ends_the_log { at.min(self.span.to) } else { at };
            markers.push((MarkerKind::HeapDump, instant(at)));
        }
        markers.retain(|(_, span)| span.intersection(self.span).is_some());
        self.merged(markers).into_iter().map(|(kind, span)| Marker { kind, span }).collect()
    }

    /// Where spans outnumber columns, those of one kind that start in one column become one.
    fn merged<K: PartialEq>(&mut self, spans: Vec<(K, Span)>) -> Vec<(K, Span)> {
        if spans.len() <= self.columns as usize {
            return spans;
        }
        self.reduced = true;
        let mut merged: Vec<(K, Span)> = Vec::new();
        for (kind, span) in spans {
            let column = self.column(span.from);
            let recent = merged.iter_mut().rev();
            let mut in_column = recent.take_while(|(_, other)| self.column(other.from) == column);
            match in_column.find(|(other, _)| *other == kind) {
                Some((_, other)) => *other = other.union(span),
                None => merged.push((kind, span)),
            }
        }
        merged
    }
}
