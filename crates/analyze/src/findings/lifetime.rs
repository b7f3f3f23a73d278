//! What the last row of jstat says of a JVM's whole life, where no log shows its collections.

use pausetrail_model::{Axis, JstatSample, Tally};

use super::prelude::*;

pub(super) struct Lifetime<'a> {
    pub row: &'a JstatSample,
    /// With `jstat -t`.
    pub uptime: Option<Nanos>,
    pub full: Tally,
    /// All the pauses that jstat counts.
    pub paused: Tally,
}

impl<'a> Lifetime<'a> {
    pub fn of(context: &Context<'_, 'a>) -> Option<Self> {
        let run = context.run;
        // Under Shenandoah, jstat counts concurrent phases as Full GCs.
        let applies = !context.report.is_logged()
            && context.window.is_none()
            && !context.uses(Collector::Shenandoah);
        let row = run.jstat.last().filter(|_| applies)?;
        let uptime = row.at.filter(|_| run.clock.axis == Axis::Uptime).map(|at| Nanos(at.0));
        let tallies = row.tallies().into_iter().filter_map(|(_, tally)| tally);
        let paused = tallies.fold(Tally::default(), |sum, tally| sum + tally);
        Some(Self { row, uptime, full: row.full.unwrap_or_default(), paused })
    }

    /// A finding about the collections in `tally`, which no row can date.
    pub fn finding<F>(
        &self,
        context: &Context,
        severity: Severity,
        facts: F,
        tally: Tally,
    ) -> Detection<F> {
        let lost = Some(tally.time).filter(|&time| time > Nanos::ZERO);
        let extent = Extent { lost, ..Extent::undated(tally.count) };
        Detection { severity, facts, extent, evidence: context.locate(&[self.row.place]) }
    }
}
