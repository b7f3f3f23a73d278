//! The chart of the first screen: one track, with its evidence marked.

use pausetrail_model::Span;
use pausetrail_report::document::Plot as Subject;
use pausetrail_report::{JvmReport, MarkerKind};

use crate::figure::{Align, Mark, text_width};
use crate::palette::Ink;
use crate::track::Plot;
use crate::{Figure, Series, TimeFormat, TimeScale, Track};

const HEIGHT: f64 = 250.0;

/// A mark is at least this wide, so that a moment in a month can be seen.
const NARROWEST_MARK: f64 = 8.0;

impl From<Subject> for Track {
    fn from(subject: Subject) -> Self {
        match subject {
            Subject::Heap => Self::Heap,
            Subject::Pauses => Self::Pauses,
            Subject::Waits => Self::Waits,
            Subject::Metaspace => Self::Metaspace,
        }
    }
}

impl Track {
    /// The series that tell the story. The heap before each collection would hide its floor.
    pub fn main_series(self, jvm: &JvmReport) -> Vec<Series> {
        let mut series = self.series(&jvm.timeline);
        series.retain(|&series| series != Series::HeapBefore);
        series
    }

    /// The track at the size of the first screen, with `marked` shaded and each OOM drawn across it.
    pub fn evidence(
        self,
        jvm: &JvmReport,
        marked: Option<Span>,
        format: TimeFormat,
        width: f64,
    ) -> Figure {
        let (timeline, scale) = (&jvm.timeline, TimeScale::new(jvm.timeline.span, width));
        let mut plot = Plot::new(scale, width, HEIGHT);
        if let Some((left, right)) = marked.map(|span| (scale.x(span.from), scale.x(span.to))) {
            let spare = (NARROWEST_MARK - (right - left)).max(0.0) / 2.0;
            let (left, right) = (left - spare, right + spare);
            let corners = vec![(left, 0.0), (right, 0.0), (right, HEIGHT), (left, HEIGHT)];
            plot.figure.add(Mark::Area(corners), Series::Marker(MarkerKind::Chain));
        }
        let mut figure = self.fill(plot, timeline, &self.main_series(jvm), format);
        let oom = Series::Marker(MarkerKind::Oom);
        for (index, sample) in oom.samples(timeline).iter().enumerate() {
            let x = scale.x(sample.span.from);
            figure.vertical(x, 0.0, HEIGHT, oom.into());
            if index == 0 {
                let label = "Out of memory".to_owned();
                let fits_left = x - scale.left > text_width(&label);
                let (x, align) =
                    if fits_left { (x - 5.0, Align::Right) } else { (x + 5.0, Align::Left) };
                figure.text(label, (x, HEIGHT - 14.0), align, Ink::Text);
            }
        }
        figure
    }
}
