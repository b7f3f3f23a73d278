//! A timeline in fewer columns. Each column keeps its peak, so no spike is lost.

use std::collections::BTreeSet;

use pausetrail_model::Moment;
use pausetrail_report::{TimeColumns, Timeline};

use super::spelling::Point;

pub(super) fn reduce(timeline: &mut Timeline, count: usize) {
    let columns = Reducer(TimeColumns { span: timeline.span, count });
    for series in &mut timeline.pauses {
        columns.keep_peaks(&mut series.points);
    }
    columns.keep_peaks(&mut timeline.time_to_safepoint);
    columns.keep_peaks(&mut timeline.stalls);
    columns.keep_peaks(&mut timeline.heap_before);
    // The floor of the heap matters as much as its peaks. These keep both, in half the columns.
    let wide = Reducer(TimeColumns { count: count / 2, ..columns.0 });
    wide.keep_extremes(&mut timeline.heap_after);
    wide.keep_extremes(&mut timeline.live_set);
    wide.keep_peaks(&mut timeline.capacity);
    wide.keep_peaks(&mut timeline.metaspace);
    wide.keep_peaks(&mut timeline.allocation_rate);
    wide.keep_peaks(&mut timeline.promotion_rate);
    wide.keep_distinct(&mut timeline.cycles, |cycle| (cycle.span.from, cycle.outcome as u8));
    wide.keep_distinct(&mut timeline.markers, |marker| (marker.span.from, marker.kind as u8));
}

#[derive(Clone, Copy)]
struct Reducer(TimeColumns);

impl Reducer {
    fn group<P: Point>(self, points: &[P]) -> impl Iterator<Item = &[P]> {
        points.chunk_by(move |a, b| self.0.of(a.at()) == self.0.of(b.at()))
    }

    fn keep_peaks<P: Point>(self, points: &mut Vec<P>) {
        if points.len() > self.0.count {
            let peak = |column: &[P]| column.iter().copied().max_by_key(|point| point.value());
            *points = self.group(points).filter_map(peak).collect();
        }
    }

    fn keep_extremes<P: Point>(self, points: &mut Vec<P>) {
        if points.len() <= 2 * self.0.count {
            return;
        }
        let mut kept = Vec::new();
        for column in self.group(points) {
            let low = (0..column.len()).min_by_key(|&at| column[at].value());
            let high = (0..column.len()).max_by_key(|&at| column[at].value());
            let extremes = (0..column.len()).filter(|&at| [low, high].contains(&Some(at)));
            kept.extend(extremes.map(|at| column[at]));
        }
        *points = kept;
    }

    /// Keeps the first of each kind in each column.
    fn keep_distinct<T>(self, items: &mut Vec<T>, start_and_kind: fn(&T) -> (Moment, u8)) {
        if items.len() > self.0.count {
            let mut seen = BTreeSet::new();
            items.retain(|item| {
                let (start, kind) = start_and_kind(item);
                seen.insert((self.0.of(start), kind))
            });
        }
    }
}
