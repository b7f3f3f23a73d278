//! The findings: one file each, with its definition, its facts, its check and its words.
//!
//! A check measures facts, and the words are written from those facts alone. So a link needs to
//! carry only a finding's id, its severity and its facts.

mod context;
mod facts;
mod heap;
mod impact;
mod lifetime;
mod machine;
mod memory;
mod native;
mod oom;
mod operations;
mod pauses;
mod prelude;
mod registry;
mod reported;
mod requested;
mod rule;
mod settings;
mod stops;
mod threads;
mod triggered;
mod words;

use pausetrail_model::{Bytes, Nanos};
use pausetrail_report::{Caveat, Finding, FindingId, Growth, JvmReport, Report};

use self::context::Context;
pub use self::facts::FactKind;
pub(crate) use self::oom::finding_of;
pub use self::registry::{finding_kind, finding_kinds};
use self::rule::Extent;
pub(crate) use self::rule::Stage;
pub use self::rule::{Definition, FindingKind};
pub(crate) use self::words::{Words, capitalised, listed, phrase, shortened, when};
use crate::scope::Scope;

/// Runs every check on one JVM, whose numbers are already in `jvm`.
pub(crate) fn detect(scope: &Scope, jvm: &JvmReport, index: usize) -> Vec<Finding> {
    let context = Context::new(scope, jvm);
    let found = FindingId::ALL.iter().filter_map(|&id| context.finding(id));
    found.map(|finding| Finding { jvm: index, ..finding.clone() }).collect()
}

/// The finding for slow requests, which are set against the JVM in focus once that is known.
pub(crate) fn detect_in_requests(report: &Report) -> Option<Finding> {
    let finding = stops::slow_requests::weigh(report)?.into_finding(FindingId::SlowRequests);
    Some(Finding { jvm: report.focus, ..finding })
}

/// The finding for a leak that a comparison does not show to be gone.
pub(crate) fn detect_in_comparison(
    leak: (FindingId, Caveat),
    leaked: (Bytes, Nanos),
    after: Option<&Growth>,
) -> Option<Finding> {
    memory::leak_not_gone::LeakNotGone::between(leak, leaked, after)
}

/// How much a leak grew and in what time, if that is what the finding reports.
pub(crate) fn leaked(finding: &Finding) -> Option<(Bytes, Nanos)> {
    use self::memory::live_set_growth::LiveSetGrowth;
    use self::memory::metaspace_pressure::MetaspacePressure;
    match finding.id {
        FindingId::LiveSetGrowth => {
            let leak: LiveSetGrowth = rule::own_facts(&finding.facts);
            Some((leak.last - leak.first, leak.over.unwrap_or_default()))
        }
        FindingId::MetaspacePressure => {
            let leak: MetaspacePressure = rule::own_facts(&finding.facts);
            leak.leaking
                .then_some((leak.peak_used? - leak.first_used?, leak.over.unwrap_or_default()))
        }
        _ => None,
    }
}

/// All that can be said of a finding, unless it is of a kind that this release does not know.
pub(crate) fn words<'a>(finding: &Finding, jvm: &'a JvmReport) -> Option<Words<'a>> {
    let kind = finding_kind(finding.id)?;
    let mut words = Words::new(kind, Extent::of(finding), jvm);
    (kind.tell)(&finding.facts, &mut words);
    if words.extent.heap_exhausted
        && matches!(kind.definition.stage, Stage::Failure | Stage::Fallback)
    {
        words.say("The heap was exhausted at the time, so tuning the collector will not help.");
        words.takeaway = None;
        words.steps.clear();
        words.advise_more_heap(None);
    }
    Some(words)
}

/// Whether `cause` can be the reason for `effect`, by their kinds and by their facts.
pub(crate) fn can_explain(cause: FindingId, effect: &Finding) -> bool {
    finding_kind(cause).is_some_and(|kind| kind.definition.explains.contains(&effect.id))
        && finding_kind(effect.id).is_some_and(|kind| (kind.can_follow)(&effect.facts, cause))
}

/// Writes the five parts of a finding.
pub(crate) fn narrate(finding: &mut Finding, jvm: &JvmReport) {
    let Some(mut words) = words(finding, jvm) else { return };
    words.seen.extend(words.date());
    finding.span = words.span();
    finding.does_not_prove = words.definition.does_not_prove.to_owned();
    finding.refuted_by = words.definition.refuted_by.to_owned();
    finding.headline = words.headline();
    finding.title = words.title;
    finding.seen = words.seen.join(" ");
    finding.next_steps = words.steps;
}
