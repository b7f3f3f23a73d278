//! How much input is read before it is refused. Each limit is far above what people bring.

use std::cell::Cell;

use pausetrail_model::{Bytes, Count};

/// No JVM collects a thousand times a second for thirty years, so a higher counter is damage.
pub(crate) const MOST_COUNTED: f64 = 1e12;

/// One of the bounds on input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    Text,
    Events,
    Files,
    ArchiveDepth,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub text: Bytes,
    pub events: u64,
    pub files: u64,
    pub archive_depth: u8,
}

impl Default for Limits {
    fn default() -> Self {
        Self { text: Bytes::from_gib(8), events: 20_000_000, files: 10_000, archive_depth: 3 }
    }
}

/// What has been used of the limits, over all inputs. Once one is passed, reading stops.
#[derive(Clone, Debug, Default)]
pub(crate) struct Budget {
    pub limits: Limits,
    text: Cell<u64>,
    /// Archives are counted apart, so that a tar file and its members are not added up.
    archives: Cell<u64>,
    files: Cell<u64>,
    /// Likewise the archives themselves, and what macOS adds to them, are not among the files.
    wrappers: Cell<u64>,
    passed: Cell<Option<Limit>>,
}

impl Budget {
    pub fn with(limits: Limits) -> Self {
        Self { limits, ..Self::default() }
    }

    pub fn is_spent(&self) -> bool {
        self.passed.get().is_some()
    }

    /// The first limit that was passed, as a sentence for the user.
    pub fn excess(&self) -> Option<String> {
        let Limits { text, events, files, archive_depth } = self.limits;
        Some(match self.passed.get()? {
            Limit::Text => format!(
                "The input unpacks to more than the limit of {text} of text. \
                 Give only the files, or the hours, around the incident."
            ),
            Limit::Events => format!(
                "The input holds more than the limit of {} events. \
                 Give fewer JVMs or a shorter stretch of time.",
                Count(events)
            ),
            Limit::Files => format!(
                "The input holds more than the limit of {} files. \
                 Give only the JVM's logs and recordings.",
                Count(files)
            ),
            Limit::ArchiveDepth => format!(
                "Archives are nested deeper than the limit of {archive_depth}. \
                 Unpack the outer ones first."
            ),
        })
    }

    /// Answers whether reading may go on.
    pub fn check(&self, limit: Limit, used: u64) -> bool {
        let most = match limit {
            Limit::Text => self.limits.text.0,
            Limit::Events => self.limits.events,
            Limit::Files => self.limits.files,
            Limit::ArchiveDepth => self.limits.archive_depth.into(),
        };
        if used > most && !self.is_spent() {
            self.passed.set(Some(limit));
        }
        !self.is_spent()
    }

    pub fn spend_text(&self, bytes: usize) -> bool {
        self.spend(Limit::Text, &self.text, bytes as u64)
    }

    pub fn spend_archive(&self, bytes: usize) -> bool {
        self.spend(Limit::Text, &self.archives, bytes as u64)
    }

    pub fn spend_file(&self) -> bool {
        self.spend(Limit::Files, &self.files, 1)
    }

    pub fn spend_wrapper(&self) -> bool {
        self.wrappers.update(|wrappers| wrappers + 1);
        // Each file may come in an archive of its own, and with its metadata.
        self.check(Limit::Files, self.wrappers.get() / 3)
    }

    pub fn text_spent(&self) -> u64 {
        self.text.get()
    }

    fn spend(&self, limit: Limit, used: &Cell<u64>, amount: u64) -> bool {
        used.set(used.get().saturating_add(amount));
        self.check(limit, used.get())
    }
}
