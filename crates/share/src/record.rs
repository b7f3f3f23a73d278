//! The decision record: a form that is drafted from the findings and that the user then edits.

mod draft;
mod typed;

use std::collections::BTreeMap;

use pausetrail_report::Report;
use serde::{Deserialize, Serialize};

use crate::render::markdown::escape;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DecisionRecord {
    /// In the order of the form.
    pub fields: Vec<Field>,
    /// What the user has put in place of a field's draft, by the field's key.
    edits: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    /// Stable across releases.
    pub key: &'static str,
    pub label: &'static str,
    /// The draft: plain text, with a line for each point.
    pub text: String,
}

/// What changes the order and the cost of the options.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Conditions {
    pub ooms_begun: bool,
    pub single_replica: bool,
}

impl Conditions {
    /// What the report shows. It cannot show how many replicas there are.
    pub fn of(report: &Report) -> Self {
        let ooms_begun = report.jvms.iter().any(|jvm| !jvm.ooms.is_empty());
        Self { ooms_begun, single_replica: false }
    }
}

impl DecisionRecord {
    pub fn new(report: &Report, conditions: Conditions) -> Self {
        Self { fields: draft::fields(report, conditions), edits: BTreeMap::new() }
    }

    pub fn with_edits(self, edits: BTreeMap<String, String>) -> Self {
        Self { edits, ..self }
    }

    /// A record whose report is not at hand, so that it has only the fields that were edited.
    pub fn of_edits(edits: BTreeMap<String, String>) -> Self {
        let mut fields = draft::fields(&Report::default(), Conditions::default());
        fields.retain(|field| edits.contains_key(field.key));
        Self { fields, edits }
    }

    /// For each source, a checksum that holds no name and that the report's link gives too.
    pub fn source_checksums(report: &Report) -> impl Iterator<Item = u32> {
        report.sources.iter().map(|source| {
            let lines = source.lines;
            let numbers = [source.size.0, lines.understood, lines.foreign, lines.unknown];
            crc32fast::hash(numbers.map(u64::to_le_bytes).as_flattened())
        })
    }

    pub fn to_markdown(&self) -> String {
        let mut markdown = "# Decision record\n".to_owned();
        for Field { key, label, text: draft } in &self.fields {
            let edit = self.edits.get(*key).filter(|&edit| edit != draft);
            let body = edit.map_or_else(|| points(draft), |edit| typed::markdown(edit, draft));
            markdown += &format!("\n## {label}\n\n{body}");
        }
        markdown
    }
}

fn points(draft: &str) -> String {
    let points = draft.lines().map(str::trim).filter(|line| !line.is_empty());
    let points: Vec<&str> = points.map(|it| it.strip_prefix("- ").unwrap_or(it)).collect();
    let bullet = if points.len() > 1 { "- " } else { "" };
    points.iter().map(|point| format!("{bullet}{}\n", escape(point))).collect()
}
