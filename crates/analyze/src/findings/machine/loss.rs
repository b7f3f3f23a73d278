//! Paused time that the machine took from the collector.

use crate::findings::prelude::*;

pub(super) struct MachineLoss<'a> {
    pub impact: Impact<'a>,
    pub worst: &'a Pause,
    pub of_paused_time: Share,
    pub severity: Severity,
}

impl<'a> MachineLoss<'a> {
    pub fn of(context: &Context<'_, 'a>, lost: fn(&Pause) -> Option<Nanos>) -> Option<Self> {
        let occurrences = context
            .pauses
            .iter()
            .filter_map(|it| Some(Occurrence { cost: lost(it)?, ..it.into() }));
        let impact =
            Impact::of(context, occurrences).filter(|impact| impact.lost >= MACHINE_LOSS)?;
        let worst = context.pauses.iter().rev().max_by_key(|pause| lost(pause))?;
        let of_paused_time = impact.lost.share_of(context.report.totals.total_pause)?;
        let decides = impact.count >= RECURRING && of_paused_time >= MACHINE_SHARE;
        let severity = impact.harm_or_warning_if(decides && !impact.is_rare());
        // One slow pause among hundreds that are slow for another reason is no lead.
        let long = context.pauses.iter().map(|it| it.duration).filter(|&it| it >= NOTICEABLE_STOP);
        let of_long_pauses = impact.lost.share_of(long.sum());
        let notable = severity == Severity::Critical
            || of_paused_time >= NOTABLE_CAUSE
            || (severity > Severity::Note && of_long_pauses.is_none_or(|it| it >= NOTABLE_CAUSE));
        notable.then_some(Self { impact, worst, of_paused_time, severity })
    }
}
