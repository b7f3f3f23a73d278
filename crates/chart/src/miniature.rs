//! Small charts without axes.

use pausetrail_model::PauseKind;
use pausetrail_report::{JvmReport, MarkerKind, Timeline};

use crate::figure::Align;
use crate::palette::Ink;
use crate::track::Plot;
use crate::{Figure, Sample, Series, TimeScale};

const HEIGHT: f64 = 34.0;

/// The longest pauses of the whole run, on [`TimeScale::new`] of the JVM's span.
pub fn overview(jvm: &JvmReport, width: f64) -> Figure {
    let scale = TimeScale::new(jvm.span.unwrap_or(jvm.timeline.span), width);
    let mut plot = Plot::new(scale, width, HEIGHT);
    let pauses: Vec<Sample> = jvm.timeline.overview.iter().map(Sample::of_time).collect();
    plot.figure.text("Overview".to_owned(), (0.0, HEIGHT / 2.0), Align::Left, Ink::Label);
    plot.baseline();
    plot.fit(pauses.iter());
    for pause in &pauses {
        plot.stem(pause, Ink::Neutral);
    }
    plot.figure
}

/// For a row of a list: the heap after collections within its capacity, and Full GCs along the
/// top. Without sizes it shows the pauses.
pub fn sparkline(timeline: &Timeline, width: f64) -> Figure {
    let scale = TimeScale::between(timeline.span, 4.0, width - 4.0);
    let mut plot = Plot::new(scale, width, HEIGHT);
    plot.baseline();
    let after = Series::HeapAfter.samples(timeline);
    if after.is_empty() {
        let pauses = PauseKind::ALL.map(Series::Pause).map(|kind| (kind, kind.samples(timeline)));
        plot.fit(pauses.iter().flat_map(|(_, samples)| samples));
        for (series, samples) in &pauses {
            samples.iter().for_each(|sample| plot.stem(sample, Ink::Series(*series)));
        }
        return plot.figure;
    }
    let capacity = Series::Capacity.samples(timeline);
    let gaps = Series::Marker(MarkerKind::Gap).samples(timeline);
    plot.fit(after.iter().chain(&capacity));
    plot.lines(Series::Capacity, &capacity, &gaps);
    plot.lines(Series::HeapAfter, &after, &gaps);
    let full = Series::Pause(PauseKind::Full);
    for pause in full.samples(timeline) {
        plot.figure.symbol(full, (scale.x(pause.span.from), 3.5), 2.5);
    }
    plot.figure
}
