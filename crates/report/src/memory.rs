//! Where the memory of the process goes, set against its limit.

use pausetrail_model::{Bytes, Nanos, Share};
use serde::{Deserialize, Serialize};

use crate::Location;

/// The parts of the process's memory at the last reading.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct MemoryBudget {
    /// The container's limit or, outside a container, the machine's memory.
    pub limit_bytes: Option<Bytes>,
    /// What the kernel counts for the process, with any that is swapped out.
    pub resident_bytes: Option<Bytes>,
    /// The same at the first reading.
    pub first_resident_bytes: Option<Bytes>,
    /// From the first reading to the last.
    pub over_ms: Option<Nanos>,
    /// How much more the heap may take, up to its maximum.
    pub heap_to_come_bytes: Option<Bytes>,
    /// The heap is counted by the pages that it has touched, not by all that it has committed.
    pub heap_is_touched: bool,
    /// The reading is the kernel's, as it killed the process.
    pub at_kill: bool,
    /// Those that were measured, in a fixed order.
    pub parts: Vec<BudgetPart>,
    /// The kinds with the most classes.
    pub class_loaders: Vec<LoaderKind>,
    pub evidence: Vec<Location>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct LoaderKind {
    pub class: String,
    pub loaders: u64,
    pub classes: u64,
    pub of_metaspace: Share,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct BudgetPart {
    pub part: MemoryPart,
    pub bytes: Bytes,
    /// At the first reading, or at the baseline of a diff.
    pub first_bytes: Option<Bytes>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum MemoryPart {
    Heap,
    Metaspace,
    Code,
    Threads,
    DirectBuffers,
    Collector,
    Compiler,
    /// Symbols, monitors, recordings and the JVM's other tables.
    JvmInternals,
    /// Resident, and outside all that Native Memory Tracking counts.
    Untracked,
    /// The rest of the resident memory, where nothing tracks it.
    Unmeasured,
    /// The kernel can drop these pages, so they do not get a process killed.
    MappedFiles,
    /// Other processes, files in tmpfs and the kernel's own memory.
    RestOfContainer,
}

impl MemoryPart {
    pub const ALL: [Self; 12] = [
        Self::Heap,
        Self::Metaspace,
        Self::Code,
        Self::Threads,
        Self::DirectBuffers,
        Self::Collector,
        Self::Compiler,
        Self::JvmInternals,
        Self::Untracked,
        Self::Unmeasured,
        Self::MappedFiles,
        Self::RestOfContainer,
    ];

    /// As it stands inside a sentence. Links hold these words.
    pub fn label(self) -> &'static str {
        match self {
            Self::Heap => "heap",
            Self::Metaspace => "metaspace",
            Self::Code => "compiled code",
            Self::Threads => "thread stacks",
            Self::DirectBuffers => "direct buffers",
            Self::Collector => "collector's tables",
            Self::Compiler => "compiler's arenas",
            Self::JvmInternals => "JVM internals",
            Self::Untracked => "untracked memory",
            Self::Unmeasured => "other native memory",
            Self::MappedFiles => "mapped files",
            Self::RestOfContainer => "rest of the container",
        }
    }

    pub fn from_label(label: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|part| part.label() == label)
    }
}
