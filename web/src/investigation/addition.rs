//! Tells the user when what they have just added changed nothing.

use std::collections::BTreeSet;

use pausetrail_model::plural;
use pausetrail_report::Report;

use super::{Action, ContentId, Inputs, PASTE, Pasted};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Addition {
    /// Text went on the end of input that had so many lines of JVM output.
    Text {
        lines_before: u64,
    },
    /// Text took the place of all that the box held.
    WholeBox,
    Listed(BTreeSet<ContentId>),
}

impl Addition {
    /// `report` is that of the evidence which the action adds to.
    pub fn of(action: &Action, report: Option<&Report>) -> Option<Self> {
        let lines_before = report.map(jvm_lines);
        match action {
            Action::Add(sources) => Some(Self::Listed(sources.iter().map(|it| it.id).collect())),
            Action::Paste { pasted: Pasted::Listed(source), .. } => {
                Some(Self::Listed([source.id].into()))
            }
            Action::Paste { replaces: false, .. } => {
                Some(Self::Text { lines_before: lines_before? })
            }
            Action::Paste { .. } => Some(Self::WholeBox),
            _ => None,
        }
    }

    /// Why the addition is no part of `report`, if it is not.
    pub fn complaint(&self, inputs: &Inputs, report: &Report) -> Option<String> {
        let of_paste =
            |is_useless: bool| is_useless.then(|| "The last paste holds no JVM output.".to_owned());
        let ids = match self {
            Self::Listed(ids) => ids,
            &Self::Text { lines_before } => return of_paste(jvm_lines(report) == lines_before),
            Self::WholeBox => {
                return of_paste(
                    report.sources.iter().any(|it| it.name == PASTE && it.layers.is_empty()),
                );
            }
        };
        let added = inputs.listed.iter().filter(|source| ids.contains(&source.id));
        let added: Vec<&str> = added.map(|source| &*source.name).collect();
        // A member of an archive is named after the archive.
        let is_added = |name: &str| added.iter().any(|added| name.starts_with(added));
        if report.sources.iter().any(|it| !it.layers.is_empty() && is_added(&it.name)) {
            return None;
        }
        let what = match added.as_slice() {
            [] => return None,
            [only] => (*only).to_owned(),
            several => plural(several.len() as u64, "file"),
        };
        let why = report.problems.iter().find(|problem| is_added(&problem.file));
        let why = why.map(|problem| format!("\n{}: {}", problem.file, problem.message));
        Some(format!("No JVM output was read from {what}.{}", why.unwrap_or_default()))
    }
}

fn jvm_lines(report: &Report) -> u64 {
    report.lines.understood + report.lines.unknown
}
