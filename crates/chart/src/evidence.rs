//! The chart of the first screen: one track, with its evidence marked.

use pausetrail_model::Span;
use pausetrail_report::document::Plot as Subject;
use pausetrail_report::{JvmReport, MarkerKind};

use crate::figure::{Align, Rect, text_width};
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
            let mark = Rect { left: left - spare, top: 0.0, right: right + spare, bottom: HEIGHT };
            plot.figure.shade(mark, Series::Marker(MarkerKind::Chain));
        }
        let mut figure = self.fill(plot, timeline, &self.main_series(jvm), format);
        let oom = Series::Marker(MarkerKind::Oom);
        let ooms: Vec<f64> = oom.samples(timeline).iter().map(|it| scale.x(it.span.from)).collect();
        ooms.iter().for_each(|&x| figure.vertical(x, 0.0, HEIGHT, oom.into()));
        match ooms.first() {
            Some(&x) => oom_label(x, width).above(figure),
            None => figure,
        }
    }
}

/// A strip of its own, since the pauses before an OOM fill the plot from top to bottom.
fn oom_label(x: f64, width: f64) -> Figure {
    const LABEL: &str = "Out of memory";
    let (mut strip, ink) = (Figure::new(width, 16.0), Series::Marker(MarkerKind::Oom).into());
    strip.vertical(x, 0.0, strip.height, ink);
    let (x, align) =
        if x - 5.0 > text_width(LABEL) { (x - 5.0, Align::Right) } else { (x + 5.0, Align::Left) };
    strip.text(LABEL.to_owned(), (x, 7.0), align, ink);
    strip
}

#[cfg(test)]
mod tests {
    use pausetrail_report::Marker;

    use super::*;
    use crate::figure::Mark;

    #[test]
    fn the_label_of_an_oom_stands_above_the_plot() {
        let (mut jvm, span) = (JvmReport::default(), Span::new(0.0.into(), 9.0.into()));
        jvm.timeline.span = span;
        jvm.timeline.markers.push(Marker { kind: MarkerKind::Oom, span });
        let figure = Track::Pauses.evidence(&jvm, None, TimeFormat::default(), 600.0);
        let is_above =
            |mark: &&Mark| matches!(mark, Mark::Text { at, .. } if at.1 < figure.height - HEIGHT);
        assert!(figure.marks_of(Series::Marker(MarkerKind::Oom)).iter().any(is_above));
    }
}
