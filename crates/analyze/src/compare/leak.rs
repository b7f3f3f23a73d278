//! Whether a leak on the first side is gone on the second. That the second has no finding for it
//! proves nothing: its heap may be larger, or already full, or watched too briefly.

use pausetrail_model::{Bytes, Nanos, Share};
use pausetrail_report::{Caveat, Finding, FindingId, Growth, Metrics, Report, Severity};

use crate::findings;

/// Growth within this factor of the leak's rate is the same growth.
const SAME_RATE: f64 = 2.0;
/// Growth at under this share of the leak's rate, garbage included, is not that leak.
const SLOWER: Share = Share(0.25);
/// The second side must be watched for this share of the time that the leak was.
const LONG_ENOUGH: Share = Share(0.5);

/// A leak that the second side does not show to be gone.
pub(crate) struct OpenLeak<'a> {
    id: FindingId,
    pub why: Caveat,
    /// How much it grew, and in what time.
    leaked: (Bytes, Nanos),
    after: Option<&'a Growth>,
}

impl OpenLeak<'_> {
    pub fn finding(self) -> Option<Finding> {
        findings::detect_in_comparison((self.id, self.why), self.leaked, self.after)
    }
}

/// The findings for a leak, each with the growth that it rests on and the ways its space runs out.
type Space = (FindingId, fn(&Metrics) -> Option<&Growth>, &'static [FindingId]);

const SPACES: [Space; 2] = [
    (
        FindingId::LiveSetGrowth,
        |metrics| metrics.heap_growth.as_ref(),
        &[
            FindingId::HeapExhaustion,
            FindingId::TightHeap,
            FindingId::OomHeap,
            FindingId::OomGcOverhead,
        ],
    ),
    (
        FindingId::MetaspacePressure,
        |metrics| metrics.metaspace_growth.as_ref(),
        &[FindingId::OomMetaspace, FindingId::OomClassSpace],
    ),
];

pub(super) fn open_leak<'a>(before: &Report, after: &'a Report) -> Option<OpenLeak<'a>> {
    let has = |report: &Report, id: FindingId| {
        report.findings_of(report.focus).any(|it| it.id == id && it.severity > Severity::Note)
    };
    SPACES.into_iter().find_map(|(id, growth, full)| {
        let leak = before.findings_of(before.focus).find(|finding| finding.id == id);
        let (grown, over) = findings::leaked(leak?)?;
        let new = growth(&after.focused()?.metrics);
        let rate = grown.per_second(over.scaled(1.0 / 3600.0));
        let pace = new.zip(rate).and_then(|(new, rate)| new.bytes_per_hour.share_of(rate));
        let watched = new.and_then(|new| new.span.length().share_of(over));
        let why = match pace {
            _ if !has(before, id) || has(after, id) => return None,
            _ if full.iter().any(|&id| has(after, id)) => Caveat::StillFull,
            Some(Share(pace)) if (1.0 / SAME_RATE..=SAME_RATE).contains(&pace) => {
                Caveat::GrowthGoesOn
            }
            Some(pace) if pace < SLOWER && watched >= Some(LONG_ENOUGH) => return None,
            _ => Caveat::LeakNotRuledOut,
        };
        Some(OpenLeak { id, why, leaked: (grown, over), after: new })
    })
}
