//! Reads the sides of the comparison, and compares them.

use std::sync::Arc;

use leptos::prelude::*;
use pausetrail_report::{Comparison, FindingId, Question, Report};

use super::App;
use crate::investigation::{Compared, Side, Source};
use crate::protocol::{Ask, Open};

impl App {
    /// What stands on a side. One whose log is not read has nothing.
    pub fn side_report(self, side: Side) -> Option<Arc<Report>> {
        match &self.compared.read()[side as usize] {
            Compared::FollowsPage => self.report(),
            Compared::Pinned(report) => Some(report.clone()),
            Compared::Log { .. } => self.side_analyses[side as usize].report.get(),
        }
    }

    /// The report after the change, with the finding that only both sides show, if there is one.
    pub fn open_leak(self) -> Option<Report> {
        let comparison = self.comparison.get()?;
        comparison.findings.iter().find(|change| change.id == FindingId::LeakNotGone)?;
        let (before, after) = self.side_report(Side::Before).zip(self.side_report(Side::After))?;
        Some(pausetrail_analyze::with_comparison(&before, Report::clone(&after)))
    }

    pub(super) fn follow_comparison(self) {
        [Side::Before, Side::After].into_iter().for_each(|side| self.read_side(side));
        Effect::new(move || {
            let has_log = self.compared.read().iter().any(|it| matches!(it, Compared::Log { .. }));
            let covered = |report: &Report| {
                report.focused().map(|it| (it.name(), it.window, it.span, it.totals))
            };
            let sides = self.side_report(Side::Before).zip(self.side_report(Side::After));
            let sides =
                sides.filter(|(before, after)| has_log || covered(before) != covered(after));
            let follows =
                |&side: &Side| self.compared.read()[side as usize] == Compared::FollowsPage;
            let shown = [Side::After, Side::Before].into_iter().find(follows);
            let compared =
                sides.map(|(before, after)| pausetrail_analyze::compare(&before, &after));
            self.comparison.set(compared.map(|it| Comparison { shown, ..it }));
        });
    }

    fn read_side(self, side: Side) {
        let analysis = self.side_analyses[side as usize];
        Effect::new(move |read: Option<Vec<Source>>| {
            let (sources, focus) = match self.compared.read()[side as usize].clone() {
                Compared::Log { sources, jvm } => (sources, jvm),
                _ => Default::default(),
            };
            let ask = Ask { question: Question { focus, ..Question::default() }, ..Ask::default() };
            if read.unwrap_or_default() == sources {
                analysis.ask(ask);
                return sources;
            }
            analysis.abandon_reading();
            analysis.forget();
            if !sources.is_empty() {
                let inputs = sources.iter().map(|source| self.input(source)).collect();
                analysis.open(Open { inputs, ..Open::default() }, |_| ask, |_| ());
            }
            sources
        });
    }
}
