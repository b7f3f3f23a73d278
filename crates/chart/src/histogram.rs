//! The histogram of pause lengths.

use pausetrail_model::Count;
use pausetrail_report::HistogramBin;

use crate::figure::{Align, Mark, Rect, text_width};
use crate::palette::Ink;
use crate::{DataTable, Figure};

const HEIGHT: f64 = 132.0;
const TOP: f64 = 16.0;
const FLOOR: f64 = HEIGHT - 20.0;
/// Room on either side for half the label of an edge.
const MARGIN: f64 = 26.0;
const WIDEST_BIN: f64 = 96.0;

/// A bar for each bin, with its count above it. [`Figure::item_at`] gives the index of a bin.
pub fn histogram(bins: &[HistogramBin], width: f64) -> Figure {
    let mut figure = Figure::new(width, HEIGHT);
    let Some(fullest) = fullest(bins) else { return figure };
    let pitch = ((width - 2.0 * MARGIN) / bins.len() as f64).clamp(0.0, WIDEST_BIN);
    let edge = |index: usize| MARGIN + index as f64 * pitch;
    figure.horizontal(FLOOR, edge(0), edge(bins.len()), Ink::Axis);
    for (index, bin) in bins.iter().enumerate().filter(|(_, bin)| bin.count > 0) {
        // One long pause among a million short ones must still show.
        let top = FLOOR - (bin.count as f64 / fullest.count as f64 * (FLOOR - TOP)).max(2.0);
        let (left, right) = (edge(index), edge(index + 1));
        let bar = Rect { left: left + 1.0, top, right: right - 1.0, bottom: FLOOR };
        figure.add(Mark::Bar(bar), Ink::Neutral);
        figure.target(Rect { left, top: 0.0, right, bottom: HEIGHT }, index);
        let count = Count(bin.count).to_string();
        if text_width(&count) <= pitch || bin == fullest {
            figure.text(count, (left + pitch / 2.0, top - 8.0), Align::Centre, Ink::Text);
        }
    }
    let mut taken = f64::MIN;
    let edges = bins.iter().map(|bin| bin.from).chain(bins.last().map(|bin| bin.to));
    for (index, length) in edges.enumerate() {
        let (x, label) = (edge(index), length.to_string());
        let half = text_width(&label) / 2.0 + 5.0;
        if x - half > taken {
            taken = x + half;
            figure.vertical(x, FLOOR, FLOOR + 4.0, Ink::Axis);
            figure.text(label, (x, FLOOR + 12.0), Align::Centre, Ink::Label);
        }
    }
    figure
}

/// The histogram in one sentence.
pub fn histogram_summary(bins: &[HistogramBin]) -> String {
    let longest = bins.iter().rfind(|bin| bin.count > 0);
    let (Some(fullest), Some(longest)) = (fullest(bins), longest) else {
        return "There are no pauses.".to_owned();
    };
    let all = Count(bins.iter().fold(0, |sum, bin| bin.count.saturating_add(sum)));
    let took = |bin: &HistogramBin| format!("took {}", range(bin));
    let commonest = format!("{} of {all} {}", Count(fullest.count), took(fullest));
    if fullest == longest {
        return format!("{commonest}.");
    }
    format!("{commonest}, and the longest {} {}.", Count(longest.count), took(longest))
}

/// The histogram as text.
pub fn histogram_table(bins: &[HistogramBin]) -> DataTable {
    DataTable {
        caption: "Pauses by length".to_owned(),
        head: vec!["Length".to_owned(), "Pauses".to_owned()],
        rows: bins.iter().map(|bin| vec![range(bin), Count(bin.count).to_string()]).collect(),
    }
}

fn range(bin: &HistogramBin) -> String {
    format!("{} to {}", bin.from, bin.to)
}

fn fullest(bins: &[HistogramBin]) -> Option<&HistogramBin> {
    bins.iter().filter(|bin| bin.count > 0).max_by_key(|bin| bin.count)
}

#[cfg(test)]
mod tests {
    use pausetrail_model::Nanos;

    use super::*;

    fn bins() -> [HistogramBin; 3] {
        [(1, 2, 1_000_000), (2, 5, 0), (5, 10, 1)].map(|(from, to, count)| HistogramBin {
            from: Nanos::from_millis(from),
            to: Nanos::from_millis(to),
            count,
        })
    }

    #[test]
    fn a_lone_long_pause_is_labelled_and_can_be_picked() {
        let figure = histogram(&bins(), 352.0);
        assert_eq!(figure.labels(), ["1,000,000", "1", "1 ms", "2 ms", "5 ms", "10 ms"]);
        assert_eq!([70.0, 170.0, 270.0].map(|x| figure.item_at(x, 50.0)), [Some(0), None, Some(2)]);
    }

    #[test]
    fn the_summary_names_the_commonest_and_the_longest() {
        let expected =
            "1,000,000 of 1,000,001 took 1 ms to 2 ms, and the longest 1 took 5 ms to 10 ms.";
        assert_eq!(histogram_summary(&bins()), expected);
    }
}
