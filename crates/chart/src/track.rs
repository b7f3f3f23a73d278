//! The tracks of a timeline, which stack on one time axis.

use pausetrail_model::{CycleOutcome, PauseKind, Span};
use pausetrail_report::{MarkerKind, Timeline};

use crate::figure::{Align, Mark, Point, Rect};
use crate::palette::Ink;
use crate::series::Unit;
use crate::ticks::{binary_step, clock_step};
use crate::{Figure, Sample, Series, TimeFormat, TimeScale};

/// Room above the highest value for its symbol and label.
const HEADROOM: f64 = 7.0;
/// Rounding the step up leaves at least one label, and nearly always two.
const MOST_LABELS: u64 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Track {
    Markers,
    Heap,
    Pauses,
    Cycles,
    Waits,
    Rates,
    Metaspace,
}

impl Track {
    /// From top to bottom.
    pub const ALL: [Self; 7] = [
        Self::Markers,
        Self::Heap,
        Self::Pauses,
        Self::Cycles,
        Self::Waits,
        Self::Rates,
        Self::Metaspace,
    ];

    /// The tracks that have something to show.
    pub fn present(timeline: &Timeline) -> Vec<Self> {
        Self::ALL.into_iter().filter(|track| !track.series(timeline).is_empty()).collect()
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Markers => "Markers",
            Self::Heap => "Heap",
            Self::Pauses => "Pauses",
            Self::Cycles => "Concurrent cycles",
            Self::Waits => "Waits",
            Self::Rates => "Rates",
            Self::Metaspace => "Metaspace",
        }
    }

    /// The legend: the series of this track that have points.
    pub fn series(self, timeline: &Timeline) -> Vec<Series> {
        let mut series = self.all_series();
        series.retain(|series| !series.samples(timeline).is_empty());
        series
    }

    /// Lays out the series given, with the axis of values fitted to them.
    pub fn figure(
        self,
        timeline: &Timeline,
        shown: &[Series],
        format: TimeFormat,
        width: f64,
    ) -> Figure {
        let plot = Plot::new(TimeScale::new(timeline.span, width), width, self.height());
        self.fill(plot, timeline, shown, format)
    }

    pub(crate) fn fill(
        self,
        mut plot: Plot,
        timeline: &Timeline,
        shown: &[Series],
        format: TimeFormat,
    ) -> Figure {
        let data: Vec<_> = shown.iter().map(|&series| (series, series.samples(timeline))).collect();
        let gaps = Series::Marker(MarkerKind::Gap).samples(timeline);
        plot.time_grid(format, &gaps);
        let is_lane = matches!(self, Self::Markers | Self::Cycles);
        if let Some(series) = shown.first().filter(|_| !is_lane) {
            plot.fit(data.iter().flat_map(|(_, samples)| samples));
            plot.value_grid(series.unit());
        }
        for (series, samples) in &data {
            match series.unit() {
                _ if is_lane => plot.lane(*series, samples),
                Unit::Time => plot.stems(*series, samples, format.clock.is_timed()),
                Unit::Size | Unit::Rate => plot.lines(*series, samples, &gaps),
            }
        }
        plot.figure
    }

    /// In the order of painting, so the rare and the serious come last.
    pub(crate) fn all_series(self) -> Vec<Series> {
        use CycleOutcome::{Aborted, Completed, Undone, Unfinished};
        use MarkerKind::{Chain, Gap, HeapDump, Oom, Restart, SlowRequest};
        match self {
            Self::Markers => {
                [Gap, SlowRequest, Restart, Chain, HeapDump, Oom].map(Series::Marker).into()
            }
            Self::Heap => {
                vec![Series::Capacity, Series::HeapBefore, Series::HeapAfter, Series::LiveSet]
            }
            Self::Pauses => {
                let others = PauseKind::ALL.into_iter().filter(|&kind| kind != PauseKind::Full);
                others.chain([PauseKind::Full]).map(Series::Pause).collect()
            }
            Self::Cycles => [Completed, Undone, Unfinished, Aborted].map(Series::Cycle).into(),
            Self::Waits => vec![Series::TimeToSafepoint, Series::Stall],
            Self::Rates => vec![Series::Allocation, Series::Promotion],
            Self::Metaspace => vec![Series::Metaspace],
        }
    }

    fn height(self) -> f64 {
        match self {
            Self::Markers | Self::Cycles => 18.0,
            Self::Heap => 140.0,
            Self::Pauses => 120.0,
            Self::Waits | Self::Rates | Self::Metaspace => 68.0,
        }
    }
}

/// A figure with time across it, and values from zero up it.
pub(crate) struct Plot {
    pub(crate) figure: Figure,
    scale: TimeScale,
    floor: f64,
    highest: u64,
}

impl Plot {
    pub(crate) fn new(scale: TimeScale, width: f64, height: f64) -> Self {
        Self { figure: Figure::new(width, height), scale, floor: height - 3.0, highest: 1 }
    }

    pub(crate) fn fit<'a>(&mut self, samples: impl Iterator<Item = &'a Sample>) {
        self.highest = samples.map(|sample| sample.value).fold(1, u64::max);
    }

    fn y(&self, value: u64) -> f64 {
        self.floor - value as f64 / self.highest as f64 * (self.floor - HEADROOM)
    }

    fn point(&self, sample: &Sample) -> Point {
        (self.scale.x(sample.span.from), self.y(sample.value))
    }

    fn band(&self, span: Span, top: f64, bottom: f64) -> Rect {
        Rect { left: self.scale.x(span.from), top, right: self.scale.x(span.to), bottom }
    }

    /// Symbols shrink as they crowd.
    fn radius(&self, samples: &[Sample]) -> f64 {
        (self.scale.width() / samples.len() as f64 / 2.0).clamp(1.2, 3.0)
    }

    fn time_grid(&mut self, format: TimeFormat, gaps: &[Sample]) {
        let height = self.figure.height;
        for tick in format.ticks(self.scale).1 {
            self.figure.vertical(self.scale.x(tick), 0.0, height, Ink::Grid);
        }
        for gap in gaps {
            self.figure.add(Mark::Bar(self.band(gap.span, 0.0, height)), Ink::Grid);
        }
    }

    fn value_grid(&mut self, unit: Unit) {
        let TimeScale { left, right, .. } = self.scale;
        let least = self.highest.div_ceil(MOST_LABELS);
        let step =
            if unit == Unit::Time { clock_step(least.max(1000)) } else { binary_step(least) };
        self.baseline();
        for value in (1..=self.highest / step).map(|index| index * step) {
            let y = self.y(value);
            self.figure.horizontal(y, left, right, Ink::Grid);
            self.figure.text(unit.show(value), (left - 6.0, y), Align::Right, Ink::Label);
        }
    }

    pub(crate) fn baseline(&mut self) {
        self.figure.horizontal(self.floor, self.scale.left, self.scale.right, Ink::Axis);
    }

    pub(crate) fn stem(&mut self, sample: &Sample, ink: Ink) {
        let (x, y) = self.point(sample);
        self.figure.vertical(x, y.min(self.floor - 1.0), self.floor, ink);
    }

    /// A stem as high as each event is long and, where time is real, a shadow as wide.
    fn stems(&mut self, series: Series, samples: &[Sample], timed: bool) {
        let radius = self.radius(samples);
        for sample in samples {
            let shadow = self.band(sample.span, self.y(sample.value), self.floor);
            if timed && shadow.right - shadow.left > 2.0 {
                self.figure.shade(shadow, series);
            }
            self.stem(sample, series.into());
            self.figure.symbol(series, (shadow.left, shadow.top), radius);
        }
    }

    /// Nothing is known of a gap, so no line crosses one.
    pub(crate) fn lines(&mut self, series: Series, samples: &[Sample], gaps: &[Sample]) {
        let radius = self.radius(samples).min(if series == Series::LiveSet { 3.0 } else { 2.0 });
        let is_sparse = samples.len() as f64 * 12.0 < self.scale.width();
        let has_symbols = series == Series::LiveSet || (is_sparse && series != Series::Capacity);
        let joined = |a: &Sample, b: &Sample| {
            !gaps
                .iter()
                .map(|gap| gap.span.middle())
                .any(|gap| a.span.from < gap && gap <= b.span.from)
        };
        for stretch in samples.chunk_by(joined) {
            let points: Vec<Point> = stretch.iter().map(|sample| self.point(sample)).collect();
            if let (Series::HeapAfter | Series::Metaspace, [first, .., last]) = (series, &*points) {
                let ground = [(last.0, self.floor), (first.0, self.floor)];
                self.figure.add(Mark::Area([&points[..], &ground].concat()), series);
            }
            if has_symbols || points.len() == 1 {
                points.iter().for_each(|&centre| self.figure.symbol(series, centre, radius));
            }
            self.figure.add(Mark::Line(points), series);
        }
    }

    /// A bar as wide as each event is long. All but completed cycles carry their symbol too.
    fn lane(&mut self, series: Series, samples: &[Sample]) {
        let middle = self.figure.height / 2.0;
        let is_plain = series == Series::Cycle(CycleOutcome::Completed);
        let half = if is_plain { 5.0 } else { 1.0 };
        for sample in samples {
            let bar = self.band(sample.span, middle - half, middle + half);
            self.figure.add(Mark::Bar(bar), series);
            if !is_plain {
                let x = if matches!(series, Series::Cycle(_)) { bar.right } else { bar.left };
                self.figure.symbol(series, (x, middle), 4.0);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use pausetrail_model::{Bytes, Nanos};
    use pausetrail_report::{Marker, PauseSeries, SizePoint, TimePoint};

    use super::*;

    const YOUNG: Series = Series::Pause(PauseKind::Young);

    fn timeline() -> Timeline {
        let size = |secs: f64| SizePoint(secs.into(), Bytes::from_mib(100));
        let pause = |kind, millis| PauseSeries {
            kind,
            points: vec![TimePoint(5.0.into(), Nanos::from_millis(millis))],
        };
        Timeline {
            span: Span::new(0.0.into(), 100.0.into()),
            heap_after: [1.0, 2.0, 80.0, 90.0].map(size).into(),
            metaspace: vec![size(500.0)],
            pauses: vec![pause(PauseKind::Full, 2000), pause(PauseKind::Young, 8)],
            markers: vec![Marker {
                kind: MarkerKind::Gap,
                span: Span::new(2.0.into(), 80.0.into()),
            }],
            ..Timeline::default()
        }
    }

    fn figure(track: Track, shown: &[Series]) -> Figure {
        track.figure(&timeline(), shown, TimeFormat::default(), 800.0)
    }

    #[test]
    fn only_tracks_with_points_in_the_span_are_present() {
        assert_eq!(Track::present(&timeline()), [Track::Markers, Track::Heap, Track::Pauses]);
    }

    #[test]
    fn a_line_is_broken_at_a_gap() {
        let figure = figure(Track::Heap, &[Series::HeapAfter]);
        let marks = figure.marks_of(Series::HeapAfter);
        assert_eq!(marks.iter().filter(|mark| matches!(mark, Mark::Line(_))).count(), 2);
    }

    #[test]
    fn the_axis_refits_to_an_isolated_series() {
        let all = figure(Track::Pauses, &Track::Pauses.series(&timeline()));
        assert_eq!(all.labels(), ["500 ms", "1 s", "1.5 s", "2 s"]);
        assert_eq!(figure(Track::Pauses, &[YOUNG]).labels(), ["2 ms", "4 ms", "6 ms", "8 ms"]);
    }
}
