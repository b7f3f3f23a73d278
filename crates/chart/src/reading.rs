//! Tracks as text: the values under a crosshair, a sentence, and a table.

use std::collections::BTreeMap;

use pausetrail_model::{Count, Moment, Nanos};
use pausetrail_report::{JvmReport, MarkerKind, Timeline};

use crate::series::Unit;
use crate::{Sample, Series, TimeFormat, TimeScale, Track};

/// The most rows in the table of a track.
const STEPS: f64 = 40.0;

/// The data of a chart, for those who cannot see it or want its numbers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DataTable {
    pub caption: String,
    pub head: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Series {
    /// The point that a pointer means: the longest event within reach, or the nearest size.
    pub fn sample_near(self, timeline: &Timeline, moment: Moment, reach: Nanos) -> Option<Sample> {
        let samples = self.samples(timeline).into_iter();
        let near = samples.filter(|sample| sample.distance(moment) <= reach);
        match self.unit() {
            Unit::Time => near.max_by_key(|sample| sample.value),
            Unit::Size | Unit::Rate => near.min_by_key(|sample| sample.distance(moment)),
        }
    }

    /// The value of a point of this series, with its unit.
    pub fn show(self, sample: Sample) -> String {
        match self {
            Self::Marker(_) if sample.value == 0 => "here".to_owned(),
            _ => self.unit().show(sample.value),
        }
    }

    fn highest(self, timeline: &Timeline) -> Option<String> {
        let highest = self.samples(timeline).into_iter().max_by_key(|sample| sample.value)?;
        Some(self.show(highest))
    }
}

impl Track {
    /// The track in one sentence. Only extremes are read from the points, which keep them.
    pub fn summary(self, jvm: &JvmReport) -> String {
        let JvmReport { timeline, metrics, .. } = jvm;
        let peak =
            |series: Series, words: &str| Some(format!("{words} {}", series.highest(timeline)?));
        let clauses = match self {
            Self::Markers => {
                let kinds: Vec<_> = self.series(timeline).into_iter().map(marked).collect();
                vec![(!kinds.is_empty()).then(|| format!("marked: {}", kinds.join(", ")))]
            }
            Self::Heap => vec![
                peak(Series::HeapAfter, "use after GC peaks at"),
                peak(Series::Capacity, "capacity at"),
            ],
            Self::Pauses => vec![metrics.pauses.map(|pauses| match pauses.count {
                1 => format!("one pause, of {}", pauses.max),
                count => {
                    let (count, median, max) = (Count(count), pauses.median, pauses.max);
                    format!("{count} pauses, with a median of {median} and a longest of {max}")
                }
            })],
            Self::Cycles => vec![metrics.cycles.map(|cycles| {
                let [started, completed, aborted] =
                    [cycles.started, cycles.completed, cycles.aborted].map(Count);
                format!("{started} started, {completed} completed and {aborted} aborted")
            })],
            Self::Waits => vec![
                peak(Series::TimeToSafepoint, "the longest time to safepoint is"),
                peak(Series::Stall, "the longest stall is"),
            ],
            Self::Rates => vec![
                metrics.allocation_rate.map(|rate| format!("allocation averages {rate}/s")),
                metrics.promotion_rate.map(|rate| format!("promotion averages {rate}/s")),
            ],
            Self::Metaspace => vec![metrics.metaspace.map(|used| {
                format!("use goes from {} to {}, and peaks at {}", used.first, used.last, used.peak)
            })],
        };
        sentence(&clauses.into_iter().flatten().collect::<Vec<_>>())
    }

    /// The highest value of each series in equal steps of the span. Empty steps are left out.
    pub fn table(self, timeline: &Timeline, format: TimeFormat) -> DataTable {
        let series = self.series(timeline);
        let steps = TimeScale::between(timeline.span, 0.0, STEPS - 1.0);
        let mut rows: BTreeMap<u8, (Moment, Vec<Option<Sample>>)> = BTreeMap::new();
        for (column, one) in series.iter().enumerate() {
            for sample in one.samples(timeline) {
                let at = sample.span.from;
                let step = rows.entry(steps.x(at) as u8);
                let (first, cells) = step.or_insert_with(|| (at, vec![None; series.len()]));
                *first = at.min(*first);
                cells[column] =
                    cells[column].filter(|held| held.value > sample.value).or(Some(sample));
            }
        }
        let row = |(first, cells): (Moment, Vec<Option<Sample>>)| {
            let cells = cells.into_iter().zip(&series);
            let values =
                cells.map(|(cell, one)| cell.map(|cell| one.show(cell)).unwrap_or_default());
            std::iter::once(format.moment(first)).chain(values).collect()
        };
        let labels = series.iter().map(|one| one.label().to_owned());
        DataTable {
            caption: format!("{}: the highest values from each time to the next", self.title()),
            head: std::iter::once(format.name(timeline.span)).chain(labels).collect(),
            rows: rows.into_values().map(row).collect(),
        }
    }
}

fn marked(series: Series) -> &'static str {
    match series {
        Series::Marker(MarkerKind::Chain) => "chains",
        Series::Marker(MarkerKind::Oom) => "OOMs",
        Series::Marker(MarkerKind::Restart) => "a restart",
        Series::Marker(MarkerKind::Gap) => "gaps in the log",
        Series::Marker(MarkerKind::HeapDump) => "a heap dump",
        _ => "slow requests",
    }
}

fn sentence(clauses: &[String]) -> String {
    let text = clauses.join(", and ");
    let mut letters = text.chars();
    match letters.next() {
        Some(first) => format!("{}{}.", first.to_ascii_uppercase(), letters.as_str()),
        None => "Nothing was recorded in this range.".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use pausetrail_model::{Axis, Span};
    use pausetrail_report::{Marker, ReportClock, TimePoint};

    use super::*;

    fn timeline() -> Timeline {
        let waits = [(10.0, 1), (10.2, 900), (10.4, 2), (70.0, 3)];
        let waits = waits.map(|(at, millis)| TimePoint(at.into(), Nanos::from_millis(millis)));
        let span = Span::new(0.0.into(), 100.0.into());
        Timeline { span, time_to_safepoint: waits.into(), ..Timeline::default() }
    }

    #[test]
    fn a_pointer_finds_the_spike_among_its_neighbours() {
        let series = Series::TimeToSafepoint;
        let near = |at: f64| series.sample_near(&timeline(), at.into(), Nanos::from_secs(1));
        assert_eq!(near(10.0).map(|sample| series.show(sample)).as_deref(), Some("900 ms"));
        assert_eq!(near(40.0), None);
    }

    #[test]
    fn a_heap_dump_is_not_called_a_slow_request() {
        let mut jvm = JvmReport { timeline: timeline(), ..JvmReport::default() };
        jvm.timeline.markers.push(Marker { kind: MarkerKind::HeapDump, span: jvm.timeline.span });
        assert_eq!(Track::Markers.summary(&jvm), "Marked: a heap dump.");
    }

    #[test]
    fn the_table_and_the_summary_keep_the_spike() {
        let clock = ReportClock { axis: Axis::Uptime, ..ReportClock::default() };
        let table = Track::Waits.table(&timeline(), TimeFormat { clock });
        assert_eq!(table.head, ["Uptime", "Time to safepoint"]);
        assert_eq!(
            table.rows,
            [["10.000 s", "900 ms"], ["10.400 s", "2 ms"], ["70.000 s", "3 ms"]]
        );
        let jvm = JvmReport { timeline: timeline(), ..JvmReport::default() };
        assert_eq!(Track::Waits.summary(&jvm), "The longest time to safepoint is 900 ms.");
    }
}
