//! What became of a finding. The summary and the table both take their word from here.

use pausetrail_report::{Caveat, Comparison, FindingChange};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fate {
    Gone,
    /// The sides have different kinds of evidence, so the second may be unable to show it.
    NotSeen,
    /// While a leak may be there, so may all that it led to.
    NotRuledOut,
    New,
    Better,
    Worse,
    Stays,
}

impl Fate {
    pub fn of(change: &FindingChange, comparison: &Comparison) -> Self {
        let has = |caveat| comparison.caveats.contains(&caveat);
        let leak_doubts = [Caveat::GrowthGoesOn, Caveat::StillFull, Caveat::LeakNotRuledOut];
        match (change.before, change.after) {
            (None, _) => Self::New,
            (before, after) if after == before => Self::Stays,
            (before, after) if after > before => Self::Worse,
            _ if leak_doubts.into_iter().any(has) => Self::NotRuledOut,
            (_, Some(_)) => Self::Better,
            _ if has(Caveat::EvidenceDiffers) => Self::NotSeen,
            _ => Self::Gone,
        }
    }
}
