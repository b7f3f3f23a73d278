//! Where the memory of the process goes, set against its limit.

use pausetrail_model::{Bytes, Nanos, Share};

use crate::Location;

report_types! {
    /// The parts of the process's memory at the last reading.
    #[derive(Default)]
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

    #[derive(Default)]
    pub struct LoaderKind {
        pub class: String,
        pub loaders: u64,
        pub classes: u64,
        pub of_metaspace: Share,
    }

    #[derive(Copy)]
    pub struct BudgetPart {
        pub part: MemoryPart,
        pub bytes: Bytes,
        /// At the first reading, or at the baseline of a diff.
        pub first_bytes: Option<Bytes>,
    }

    // The labels stand inside sentences, and links hold them.
    pub enum MemoryPart {
        Heap = "heap",
        Metaspace = "metaspace",
        Code = "compiled code",
        Threads = "thread stacks",
        DirectBuffers = "direct buffers",
        Collector = "collector's tables",
        Compiler = "compiler's arenas",
        /// Symbols, monitors, recordings and the JVM's other tables.
        JvmInternals = "JVM internals",
        /// Resident, and outside all that Native Memory Tracking counts.
        Untracked = "untracked memory",
        /// The rest of the resident memory, where nothing tracks it.
        Unmeasured = "other native memory",
        /// The kernel can drop these pages, so they do not get a process killed.
        MappedFiles = "mapped files",
        /// Other processes, files in tmpfs and the kernel's own memory.
        RestOfContainer = "rest of the container",
    }
}
