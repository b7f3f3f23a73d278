//! What the user has written in decision records, and which JVM each record is about.

use std::collections::BTreeMap;

use pausetrail_report::Report;
use pausetrail_share::{Conditions, DecisionRecord};
use serde::{Deserialize, Serialize};

use crate::protocol::Fingerprint;

/// The version of what is stored. Fields are added under it.
const VERSION: u32 = 1;
/// A folder may hold thousands of files, and a few are enough to tell a JVM by.
const MOST_REMEMBERED: usize = 64;

/// One decision record. Only edits are kept, so the other fields follow the report.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Notes {
    version: u32,
    pub conditions: Conditions,
    pub edits: BTreeMap<String, String>,
    /// The user has not changed the conditions, so they follow the report too.
    #[serde(default)]
    pub has_drafted_conditions: bool,
    #[serde(default)]
    pub title: String,
    #[serde(default)]
    pub edited_at_ms: Option<u64>,
    #[serde(default)]
    subject: Subject,
}

/// What tells a JVM when its files come again, in any order or longer than before.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Subject {
    name: String,
    fingerprints: Vec<Fingerprint>,
    /// Of each source's size and lines, which is all that a link or a stack trace offers.
    checksums: Vec<u32>,
}

impl Subject {
    /// One for each JVM of a report.
    pub fn all(report: &Report, fingerprints: &[Vec<Fingerprint>]) -> Vec<Self> {
        let checksums: Vec<u32> =
            DecisionRecord::source_checksums(report).take(MOST_REMEMBERED).collect();
        let subject = |(index, jvm): (usize, &pausetrail_report::JvmReport)| Self {
            name: jvm.name(),
            fingerprints: fingerprints.get(index).cloned().unwrap_or_default(),
            checksums: checksums.clone(),
        };
        report.jvms.iter().enumerate().map(subject).collect()
    }

    fn has_events_like(&self, other: &Self) -> bool {
        !self.fingerprints.is_empty() && !other.fingerprints.is_empty()
    }

    fn matches(&self, other: &Self) -> bool {
        match self.has_events_like(other) {
            true => {
                self.fingerprints.iter().any(|a| other.fingerprints.iter().any(|b| a.matches(*b)))
            }
            false => self.checksums.iter().any(|checksum| other.checksums.contains(checksum)),
        }
    }

    fn learn(&mut self, other: &Self) {
        fn join<T: Copy + PartialEq>(known: &mut Vec<T>, seen: &[T]) {
            let new = seen.iter().take(MOST_REMEMBERED).filter(|it| !known.contains(it));
            *known = new.chain(known.iter()).copied().take(2 * MOST_REMEMBERED).collect();
        }
        // A link names its JVMs by aliases.
        if self.fingerprints.is_empty() || !other.fingerprints.is_empty() {
            self.name.clone_from(&other.name);
        }
        join(&mut self.fingerprints, &other.fingerprints);
        join(&mut self.checksums, &other.checksums);
    }
}

impl Notes {
    pub fn to_stored(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }
}

/// Every record in this browser, by id, and which of them is about the JVM on show.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Notebook {
    pub records: BTreeMap<String, Notes>,
    current: Option<String>,
    on_show: Subject,
}

impl Notebook {
    pub fn current_id(&self) -> Option<&str> {
        self.current.as_deref().filter(|&id| self.records.contains_key(id))
    }

    pub fn current(&self) -> Option<&Notes> {
        self.records.get(self.current_id()?)
    }

    /// Takes a record as it was stored, unless it is damaged or from a later version.
    pub fn load(&mut self, id: &str, stored: &str) {
        let notes = serde_json::from_str::<Notes>(stored).ok();
        if let Some(mut notes) = notes.filter(|notes| notes.version <= VERSION) {
            // The first release stored no subject, and used the checksum as the id.
            if notes.subject == Subject::default() {
                notes.subject.checksums.extend(u32::from_str_radix(id, 16));
            }
            self.records.insert(id.to_owned(), notes);
        }
    }

    /// Starts a record of the JVM on show, unless it has one, and gives its id.
    pub fn open(&mut self, new_id: String, title: &str) -> String {
        let id = self.current_id().map_or(new_id, str::to_owned);
        let blank = Notes { version: VERSION, has_drafted_conditions: true, ..Notes::default() };
        title.clone_into(&mut self.records.entry(id.clone()).or_insert(blank).title);
        self.use_here(&id);
        id
    }

    /// Makes a record the one about the JVM on show.
    pub fn use_here(&mut self, id: &str) {
        if let Some(notes) = self.records.get_mut(id) {
            notes.subject.learn(&self.on_show);
            self.current = Some(id.to_owned());
        }
    }

    pub(super) fn follow(&mut self, subjects: &[Subject], focus: usize, shares_input: bool) {
        let here = subjects.get(focus).cloned().unwrap_or_default();
        let is_of_another = |about: &Subject| {
            about.name != here.name
                && subjects.iter().any(|it| it.name == about.name && about.matches(it))
        };
        let is_about_it =
            |notes: &Notes| notes.subject.matches(&here) && !is_of_another(&notes.subject);
        // With no events on one side there is nothing to compare, so the record stays with its input.
        let comes_along = |about: &Subject| {
            shares_input && !about.has_events_like(&here) && !is_of_another(about)
        };
        let stays = self.current().is_some_and(|it| is_about_it(it) || comes_along(&it.subject));
        let found = self.records.iter().filter(|(_, notes)| is_about_it(notes));
        let found = found.max_by_key(|(_, notes)| notes.edited_at_ms).map(|(id, _)| id.clone());
        let id = self.current.take().filter(|_| stays).or(found);
        self.on_show = here;
        if let Some(id) = id {
            self.use_here(&id);
        }
    }
}
