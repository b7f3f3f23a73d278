//! The timeline in block characters, for formats that have no pictures.

use pausetrail_model::{Bytes, Moment, Nanos};
use pausetrail_report::document::{Chart, Plot};
use pausetrail_report::{JvmReport, MarkerKind, SizePoint, TimeColumns, TimePoint, period};

const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

/// A line for each track that has data. A chart that tracks cannot stand for gives none.
pub(super) fn sketch(chart: Chart, jvm: Option<&JvmReport>, columns: usize) -> Vec<String> {
    let Some(jvm) = jvm else { return Vec::new() };
    let timeline = &jvm.timeline;
    let strip = Strip(TimeColumns { span: timeline.span, count: columns.max(1) });
    let pauses: Vec<TimePoint> =
        timeline.pauses.iter().flat_map(|series| &series.points).copied().collect();
    let heap = ("Heap after GC", strip.sizes(&timeline.heap_after));
    let metaspace = ("Metaspace", strip.sizes(&timeline.metaspace));
    let pauses = ("Pauses", strip.times(&pauses));
    let waits = ("To safepoint", strip.times(&timeline.time_to_safepoint));
    let stalls = ("Stalls", strip.times(&timeline.stalls));
    let tracks = match chart {
        Chart::Evidence(Plot::Heap | Plot::Pauses, _) => vec![heap, pauses],
        Chart::Evidence(Plot::Metaspace, _) => vec![metaspace, pauses],
        Chart::Evidence(Plot::Waits, _) => {
            vec![if stalls.1.is_some() { stalls } else { waits }, pauses]
        }
        Chart::Timeline => {
            let when = ("", Some(period(jvm.clock, timeline.span)));
            vec![heap, metaspace, pauses, waits, stalls, ("Chains, OOMs", strip.markers(jvm)), when]
        }
        Chart::Causes => Vec::new(),
    };
    tracks.into_iter().filter_map(|(name, track)| Some(format!("{name:<14}{}", track?))).collect()
}

struct Strip(TimeColumns);

impl Strip {
    fn sizes(&self, points: &[SizePoint]) -> Option<String> {
        let peak: Bytes = points.iter().map(|point| point.1).max()?;
        let heights = points.iter().map(|point| (point.0, point.1.mib() / peak.mib()));
        Some(format!("{}  peak {peak}", self.bars(heights)))
    }

    fn times(&self, points: &[TimePoint]) -> Option<String> {
        let peak: Nanos = points.iter().map(|point| point.1).max()?;
        let heights = points.iter().map(|point| (point.0, point.1.secs() / peak.secs()));
        Some(format!("{}  peak {peak}", self.bars(heights)))
    }

    /// Each column shows its highest point, and is blank if it has none.
    fn bars(&self, heights: impl Iterator<Item = (Moment, f64)>) -> String {
        let mut line = vec![' '; self.0.count];
        for (at, height) in heights {
            let bar = BARS[((height * BARS.len() as f64) as usize).min(BARS.len() - 1)];
            let cell = &mut line[self.0.of(at)];
            *cell = bar.max(*cell);
        }
        line.into_iter().collect()
    }

    fn markers(&self, jvm: &JvmReport) -> Option<String> {
        let mut line = vec![' '; self.0.count];
        for (kind, mark) in [(MarkerKind::Chain, '^'), (MarkerKind::Oom, 'X')] {
            for marker in jvm.timeline.markers.iter().filter(|marker| marker.kind == kind) {
                line[self.0.of(marker.span.from)] = mark;
            }
        }
        let line: String = line.into_iter().collect();
        (!line.trim().is_empty()).then(|| format!("{line}  ^ chain, X OOM"))
    }
}
