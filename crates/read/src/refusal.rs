//! Why an input cannot be analysed.

use pausetrail_model::Evidence;

/// Says what the input is, and what to give instead.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    message: String,
}

pub(crate) fn check(evidence: Evidence) -> Result<Evidence, Refusal> {
    if evidence.runs.is_empty() {
        return Err(Refusal { message: "This is not JVM output. Paste a GC log.".to_owned() });
    }
    Ok(evidence)
}
