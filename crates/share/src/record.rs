//! The decision record: a form that is drafted from the findings and that the user then edits.

mod draft;

use std::collections::BTreeMap;

use pausetrail_report::Report;
use serde::{Deserialize, Serialize};

use crate::render::markdown::escape;

/// The version of what [`DecisionRecord::save`] writes.
const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DecisionRecord {
    /// In the order of the form.
    pub fields: Vec<Field>,
    pub conditions: Conditions,
    /// Only what the user changed is saved, so the rest follows the report and the conditions.
    edits: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    /// Stable across releases.
    pub key: &'static str,
    pub label: &'static str,
    /// Plain text, with a line for each point.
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

#[derive(Serialize, Deserialize)]
struct Saved {
    version: u32,
    conditions: Conditions,
    edits: BTreeMap<String, String>,
}

impl DecisionRecord {
    pub fn new(report: &Report, conditions: Conditions) -> Self {
        Self { fields: draft::fields(report, conditions), conditions, edits: BTreeMap::new() }
    }

    pub fn edit(&mut self, key: &str, text: &str) {
        if let Some(field) = self.fields.iter_mut().find(|field| field.key == key) {
            text.clone_into(&mut field.text);
        }
        self.edits.insert(key.to_owned(), text.to_owned());
    }

    /// Drafts the fields again, except those that were edited.
    pub fn set_conditions(&mut self, report: &Report, conditions: Conditions) {
        *self = Self::edited(report, conditions, &self.edits);
    }

    fn edited(report: &Report, conditions: Conditions, edits: &BTreeMap<String, String>) -> Self {
        let mut record = Self::new(report, conditions);
        edits.iter().for_each(|(key, text)| record.edit(key, text));
        record
    }

    /// The conditions and the edits, for [`Self::restore`].
    pub fn save(&self) -> String {
        let saved =
            Saved { version: VERSION, conditions: self.conditions, edits: self.edits.clone() };
        serde_json::to_string(&saved).unwrap_or_default()
    }

    /// `None` if `saved` is damaged, or from a newer version.
    pub fn restore(report: &Report, saved: &str) -> Option<Self> {
        let saved: Saved = serde_json::from_str(saved).ok()?;
        (saved.version <= VERSION).then(|| Self::edited(report, saved.conditions, &saved.edits))
    }

    /// Where to keep the record of this incident. The key holds no name, and stays the same when
    /// a window is chosen, more input is added, or the report is opened from its link.
    pub fn storage_key(report: &Report) -> String {
        let (size, lines) =
            report.sources.first().map(|it| (it.size, it.lines)).unwrap_or_default();
        let numbers = [size.0, lines.understood, lines.foreign, lines.unknown];
        let sum = crc32fast::hash(numbers.map(u64::to_le_bytes).as_flattened());
        format!("pausetrail.record.{sum:08x}")
    }

    pub fn to_markdown(&self) -> String {
        let mut markdown = "# Decision record\n".to_owned();
        for field in &self.fields {
            markdown += &format!("\n## {}\n\n", field.label);
            let points = field.text.lines().map(str::trim).filter(|line| !line.is_empty());
            let points: Vec<&str> = points.map(|it| it.strip_prefix("- ").unwrap_or(it)).collect();
            let bullet = if points.len() > 1 { "- " } else { "" };
            markdown.extend(points.iter().map(|point| format!("{bullet}{}\n", escape(point))));
        }
        markdown
    }
}
