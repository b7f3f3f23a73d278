//! Paused time that the machine took from the collector.

use crate::findings::prelude::*;

pub(super) struct MachineLoss<'a> {
    pub toll: Toll<'a>,
    pub worst: &'a Pause,
    pub of_paused_time: Share,
    pub severity: Severity,
}

impl<'a> MachineLoss<'a> {
    pub fn of(case: &Case<'_, 'a>, lost: fn(&Pause) -> Option<Nanos>) -> Option<Self> {
        let hits = case.pauses.iter().filter_map(|it| Some(Hit { cost: lost(it)?, ..it.into() }));
        let toll = Toll::of(case, hits).filter(|toll| toll.lost >= MACHINE_LOSS)?;
        let worst = case.pauses.iter().rev().max_by_key(|pause| lost(pause))?;
        let of_paused_time = toll.lost.share_of(case.report.totals.total_pause)?;
        let decides = toll.count >= RECURRING && of_paused_time >= MACHINE_SHARE;
        let severity = toll.harm_or_warning_if(decides && !toll.is_rare());
        let notable = severity > Severity::Note || of_paused_time >= NOTABLE_CAUSE;
        notable.then_some(Self { toll, worst, of_paused_time, severity })
    }
}
