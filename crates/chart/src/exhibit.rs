//! Charts that stand alone as SVG, each with its own legend and axis.

use pausetrail_report::JvmReport;
use pausetrail_report::document::Chart;

use crate::figure::{Align, text_width};
use crate::palette::Ink;
use crate::{CauseMeasure, Figure, Series, Theme, TimeFormat, Track, histogram, histogram_summary};

const WIDTH: f64 = 880.0;
const LEGEND_HEIGHT: f64 = 22.0;

/// One chart for a document.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exhibit {
    /// Plain text.
    pub title: String,
    /// Plain text: the chart in one sentence.
    pub summary: String,
    /// An `<svg>` element for a light background, with its text escaped. Size it with CSS.
    pub svg: String,
}

/// The pictures of a chart.
pub fn exhibits(chart: Chart, jvm: &JvmReport) -> Vec<Exhibit> {
    let format = TimeFormat { clock: jvm.clock };
    match chart {
        Chart::Evidence(plot, marked) => {
            let track = Track::from(plot);
            let plot = track.evidence(jvm, marked, format, WIDTH);
            let parts =
                [legend(&track.main_series(jvm)), plot, format.axis(jvm.timeline.span, WIDTH)];
            vec![exhibit(track.title(), track.summary(jvm), &parts)]
        }
        Chart::Timeline => timeline_exhibits(jvm, format),
        Chart::Causes => cause_exhibits(jvm),
    }
}

/// Each track that has something to show, then the pause histogram.
fn timeline_exhibits(jvm: &JvmReport, format: TimeFormat) -> Vec<Exhibit> {
    let (timeline, bins) = (&jvm.timeline, &jvm.timeline.pause_histogram);
    let tracks = Track::present(timeline).into_iter().map(|track| {
        let series = track.series(timeline);
        let plot = track.figure(timeline, &series, format, WIDTH);
        let parts = [legend(&series), plot, format.axis(timeline.span, WIDTH)];
        exhibit(track.title(), track.summary(jvm), &parts)
    });
    let lengths = (!bins.is_empty())
        .then(|| exhibit("Pause lengths", histogram_summary(bins), &[histogram(bins, WIDTH)]));
    tracks.chain(lengths).collect()
}

/// The histogram of causes, by count and by paused time.
fn cause_exhibits(jvm: &JvmReport) -> Vec<Exhibit> {
    let measures = CauseMeasure::ALL.into_iter().filter_map(|measure| {
        let series = measure.series(&jvm.causes);
        let parts = [legend(&series), measure.figure(&jvm.causes, WIDTH)];
        (!series.is_empty()).then(|| exhibit(measure.title(), measure.summary(&jvm.causes), &parts))
    });
    measures.collect()
}

fn exhibit(title: &str, summary: String, parts: &[Figure]) -> Exhibit {
    let figure = parts.iter().cloned().fold(Figure::new(WIDTH, 0.0), Figure::above);
    Exhibit { title: title.to_owned(), summary, svg: figure.svg(Theme::Light) }
}

fn legend(series: &[Series]) -> Figure {
    let mut figure = Figure::new(WIDTH, LEGEND_HEIGHT);
    let (mut x, y) = (6.0, 9.0);
    for &one in series {
        figure.symbol(one, (x, y), 4.0);
        figure.text(one.label().to_owned(), (x + 10.0, y), Align::Left, Ink::Text);
        x += text_width(one.label()) + 28.0;
    }
    figure
}
