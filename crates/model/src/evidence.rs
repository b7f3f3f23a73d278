//! Everything that was read, and an account of what could not be.

use std::num::NonZeroU32;
use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use crate::{Bytes, EvidenceKind, Name, RequestLog, Run};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Evidence {
    /// Indexed by [`SourceId`].
    pub sources: Vec<Source>,
    pub runs: Vec<Run>,
    pub requests: Vec<RequestLog>,
    /// The first unknown lines of each source in turn. [`Source::lines`] counts them all.
    pub unknown_lines: Vec<UnknownLine>,
    pub problems: Vec<Problem>,
    pub ambiguities: Vec<Ambiguity>,
}

impl Evidence {
    pub fn source_name(&self, id: SourceId) -> &str {
        self.sources.get(id.0 as usize).map_or("", |source| &source.name)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SourceId(pub u32);

/// A file, a paste, or a member of an archive.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Source {
    /// As given: `-`, `paste`, `gc.log` or `logs.zip/gc.log`.
    pub name: Name,
    /// After unpacking.
    pub size: Bytes,
    pub layers: Vec<EvidenceKind>,
    pub lines: LineCounts,
    /// It could not be opened, unpacked or read to its end.
    pub is_damaged: bool,
}

/// Where a record stands in the input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub source: SourceId,
    /// From 1, and `None` in a binary source.
    pub line: Option<NonZeroU32>,
}

impl Place {
    /// The number of the line, or 0 in a binary source.
    pub fn line_number(self) -> u32 {
        self.line.map_or(0, u32::from)
    }
}

/// Every line is exactly one of these.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct LineCounts {
    /// JVM output of a kind that we know, used or not.
    pub understood: u64,
    /// Application output and blank lines.
    pub foreign: u64,
    /// Looks like GC or safepoint output, but no rule reads it.
    pub unknown: u64,
}

impl LineCounts {
    pub fn total(self) -> u64 {
        self.understood + self.foreign + self.unknown
    }
}

impl AddAssign for LineCounts {
    fn add_assign(&mut self, other: Self) {
        self.understood += other.understood;
        self.foreign += other.foreign;
        self.unknown += other.unknown;
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct UnknownLine {
    pub place: Place,
    pub text: String,
}

impl UnknownLine {
    pub fn may_be_stop(&self) -> bool {
        let words = ["Pause", "secs]", "Safepoint \"", "Total time for", "Allocation Stall ("];
        words.iter().any(|words| self.text.contains(words))
    }
}

/// Something wrong with one source that did not stop the others from being read.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub source: SourceId,
    /// A whole sentence that names the cause and what to do. It does not repeat the source's name.
    pub message: String,
}

/// A source that names no JVM and fits several. It is a run of its own until the user chooses.
#[derive(Clone, Debug, PartialEq)]
pub struct Ambiguity {
    pub source: SourceId,
    /// Indexes into [`Evidence::runs`].
    pub candidates: Vec<usize>,
}
