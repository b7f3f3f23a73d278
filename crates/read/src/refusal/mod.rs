//! Why an input cannot be analysed.

mod identify;

#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::fmt::Write;

use pausetrail_model::{Count, Evidence, EvidenceKind, Problem, Source, SourceId};

use self::identify::Identity;
pub(crate) use self::identify::{Identities, Sample};
use crate::limits::Budget;

/// A folder of the wrong files would otherwise fill the screen.
const MOST_NAMED: usize = 5;

/// Other virtual machines take the same flags and throw the same errors.
const OF_ANY_VM: &[EvidenceKind] = &[EvidenceKind::Settings, EvidenceKind::Errors];

const WHAT_TO_GIVE: &str = "Give a GC or safepoint log (-Xlog:gc*,safepoint, or -XX:+PrintGCDetails \
                            on JDK 8), jstat rows, a flight recording or an OutOfMemoryError.";

/// Says what the input is, and what to give instead.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    message: String,
    /// No further input can make this usable.
    pub is_past_limit: bool,
}

/// Refuses an input that has passed a limit, since an analysis of part of it would mislead.
pub(crate) fn check_limits(budget: &Budget) -> Result<(), Refusal> {
    budget.excess().map_or(Ok(()), |message| Err(Refusal { message, is_past_limit: true }))
}

/// Says why each source that gave nothing did not, and refuses evidence that holds no JVM.
pub(crate) fn check(mut evidence: Evidence, identities: &Identities) -> Result<Evidence, Refusal> {
    let used = evidence.runs.iter().flat_map(|run| run.sources.iter().copied());
    let settled: BTreeSet<_> = evidence.problems.iter().map(|it| it.source).chain(used).collect();
    let mut is_usable = false;
    for (id, source) in (0..).map(SourceId).zip(&evidence.sources) {
        // Flags and versions turn up in all kinds of text, and do not make it ours.
        let is_foreign = !source.layers.is_empty()
            && match identities.of(id) {
                Some(Identity::OtherVm(_)) => has_only(source, OF_ANY_VM),
                Some(Identity::Known(_)) => has_only(source, &[EvidenceKind::Settings]),
                _ => false,
            };
        is_usable |= !is_foreign && !has_only(source, &[EvidenceKind::Requests]);
        if is_foreign || (source.layers.is_empty() && !settled.contains(&id)) {
            let message = explain(source, identities.of(id));
            evidence.problems.push(Problem { source: id, message });
        }
    }
    if is_usable && !evidence.runs.is_empty() {
        return Ok(evidence);
    }
    let message = match evidence.problems.as_slice() {
        _ if !evidence.requests.is_empty() => {
            format!("Request times alone cannot show what the JVM did. {WHAT_TO_GIVE}")
        }
        [] => format!("The input holds no collections, safepoints or errors. {WHAT_TO_GIVE}"),
        [.., last] if evidence.sources.len() == 1 => last.message.clone(),
        problems => {
            let mut message = "None of the input can be analysed.".to_owned();
            for problem in problems.iter().take(MOST_NAMED) {
                let name = evidence.source_name(problem.source);
                let _ = write!(message, "\n{name}: {}", problem.message);
            }
            if let more @ 1.. = problems.len().saturating_sub(MOST_NAMED) {
                let _ = write!(message, "\nAnd {} more.", Count(more as u64));
            }
            message
        }
    };
    Err(Refusal { message, is_past_limit: false })
}

fn has_only(source: &Source, kinds: &[EvidenceKind]) -> bool {
    source.layers.iter().all(|kind| kinds.contains(kind))
}

/// Why a source of text gave nothing, as a sentence or two.
fn explain(source: &Source, identity: Option<Identity>) -> String {
    let what = match identity {
        Some(Identity::Known(sentences) | Identity::OtherVm(sentences)) => {
            return sentences.to_owned();
        }
        Some(Identity::Blank) => "The input is empty.",
        None if source.lines.unknown + source.lines.understood > 0 => {
            "This looks like JVM output, but it holds no whole collection, safepoint or error."
        }
        None => "No JVM output was found in this text.",
    };
    format!("{what} {WHAT_TO_GIVE}")
}
