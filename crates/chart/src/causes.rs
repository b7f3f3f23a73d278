//! The histogram of causes, split by kind of pause.

use std::cmp::Reverse;

use pausetrail_model::{Count, CycleOutcome, PauseKind, StableSort};
use pausetrail_report::CauseRow;

use crate::figure::{Align, LETTER_WIDTH, Mark, Rect, text_width};
use crate::palette::Ink;
use crate::series::Unit;
use crate::{Figure, Series};

const ROW_HEIGHT: f64 = 32.0;
/// More than any collector has. It bounds the height of a chart from a crafted report.
const MOST_ROWS: usize = 40;

/// What the bars of the histogram of causes measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CauseMeasure {
    Count,
    PausedTime,
}

impl CauseMeasure {
    pub const ALL: [Self; 2] = [Self::Count, Self::PausedTime];

    pub fn title(self) -> &'static str {
        match self {
            Self::Count => "By count",
            Self::PausedTime => "By paused time",
        }
    }

    /// The legend: what the bars are split into.
    pub fn series(self, causes: &[CauseRow]) -> Vec<Series> {
        let parts: Vec<_> = causes.iter().flat_map(|cause| self.parts(cause)).collect();
        let all = PauseKind::ALL.map(Series::Pause).into_iter().chain([CYCLES]);
        all.filter(|series| parts.iter().any(|(part, _)| part == series)).collect()
    }

    /// A bar for each cause, longest first. [`Figure::item_at`] gives the index of a cause.
    pub fn figure(self, causes: &[CauseRow], width: f64) -> Figure {
        let ranked = self.ranked(causes);
        let mut figure = Figure::new(width, ranked.len() as f64 * ROW_HEIGHT);
        let longest = ranked.first().map_or(1, |&(_, total)| total);
        for (place, (index, total)) in ranked.into_iter().enumerate() {
            let (cause, top) = (&causes[index], place as f64 * ROW_HEIGHT);
            figure.target(Rect { left: 0.0, top, right: width, bottom: top + ROW_HEIGHT }, index);
            let amount = self.show(total);
            let name = shortened(cause.label(), width - text_width(&amount) - LETTER_WIDTH);
            figure.text(name, (0.0, top + 8.0), Align::Left, Ink::Text);
            figure.text(amount, (width - 1.0, top + 8.0), Align::Right, Ink::Text);
            let mut bar = Rect { left: 0.0, top: top + 17.0, right: width, bottom: top + 26.0 };
            figure.add(Mark::Bar(bar), Ink::Grid);
            let parts = self.parts(cause);
            // Each part gets a sliver, so that one Full GC among thousands of pauses shows.
            let room = (width - 3.0 * parts.len() as f64).max(0.0);
            for (series, value) in parts {
                bar.right = bar.left + 2.0 + value as f64 / longest as f64 * room;
                figure.add(Mark::Bar(bar), series);
                bar.left = bar.right + 1.0;
            }
        }
        figure
    }

    /// The chart in one sentence.
    pub fn summary(self, causes: &[CauseRow]) -> String {
        let Some(&(index, most)) = self.ranked(causes).first() else {
            return "There are no pauses.".to_owned();
        };
        let all = causes.iter().fold(0, |sum, cause| self.total(cause).saturating_add(sum));
        let (name, most, all) = (causes[index].label(), self.show(most), self.show(all));
        match self {
            Self::Count => format!("The commonest is “{name}”, with {most} of {all}."),
            Self::PausedTime => format!("The costliest is “{name}”, with {most} of {all} paused."),
        }
    }

    /// The index and the total of each cause that has one.
    fn ranked(self, causes: &[CauseRow]) -> Vec<(usize, u64)> {
        let totals = causes.iter().map(|cause| self.total(cause)).enumerate();
        let mut ranked: Vec<_> = totals.filter(|&(_, total)| total > 0).collect();
        ranked.stable_sort_by_key(|&(index, total)| (Reverse(total), index));
        ranked.truncate(MOST_ROWS);
        ranked
    }

    fn parts(self, cause: &CauseRow) -> Vec<(Series, u64)> {
        let pauses = cause.by_kind.iter().map(|tally| match self {
            Self::Count => (Series::Pause(tally.kind), tally.count),
            Self::PausedTime => (Series::Pause(tally.kind), tally.paused.0.max(0).cast_unsigned()),
        });
        let cycles = (self == Self::Count).then_some((CYCLES, cause.cycles));
        pauses.chain(cycles).filter(|&(_, value)| value > 0).collect()
    }

    fn total(self, cause: &CauseRow) -> u64 {
        self.parts(cause).iter().fold(0, |sum, (_, value)| value.saturating_add(sum))
    }

    fn show(self, value: u64) -> String {
        match self {
            Self::Count => Count(value).to_string(),
            Self::PausedTime => Unit::Time.show(value),
        }
    }
}

const CYCLES: Series = Series::Cycle(CycleOutcome::Completed);

fn shortened(text: &str, width: f64) -> String {
    if text_width(text) <= width {
        return text.to_owned();
    }
    let letters = (width / LETTER_WIDTH) as usize;
    text.chars().take(letters.saturating_sub(1)).chain(['…']).collect()
}

#[cfg(test)]
mod tests {
    use pausetrail_model::Nanos;
    use pausetrail_report::{CauseClass, KindTally};

    use super::*;

    fn causes() -> [CauseRow; 2] {
        [
            ("G1 Evacuation Pause", PauseKind::Young, 900, 450),
            ("System.gc()", PauseKind::Full, 2, 3000),
        ]
        .map(|(cause, kind, count, millis)| CauseRow {
            cause: Some(cause.to_owned()),
            class: CauseClass::Routine,
            by_kind: vec![KindTally { kind, count, paused: Nanos::from_millis(millis) }],
            cycles: 0,
            enquiry: String::new(),
        })
    }

    #[test]
    fn each_measure_ranks_the_causes_its_own_way() {
        let by_count = CauseMeasure::Count.figure(&causes(), 400.0);
        assert_eq!(by_count.labels(), ["G1 Evacuation Pause", "900", "System.gc()", "2"]);
        let by_time = CauseMeasure::PausedTime.figure(&causes(), 400.0);
        assert_eq!(by_time.labels(), ["System.gc()", "3 s", "G1 Evacuation Pause", "450 ms"]);
        assert_eq!(by_time.item_at(10.0, 10.0), Some(1));
    }

    #[test]
    fn a_long_name_gives_way_to_its_number() {
        assert_eq!(CauseMeasure::Count.figure(&causes(), 100.0).labels()[0], "G1 Evacuat…");
    }

    #[test]
    fn the_summary_names_the_leader() {
        let expected = "The costliest is “System.gc()”, with 3 s of 3.45 s paused.";
        assert_eq!(CauseMeasure::PausedTime.summary(&causes()), expected);
    }
}
