//! The categories of Native Memory Tracking, as parts of the budget.

use pausetrail_model::{Bytes, Tracked, TrackedMemory};
use pausetrail_report::MemoryPart;

use crate::excerpt::Excerpt;

/// About what a thread touches of its stack.
pub(super) const TOUCHED_STACK: Bytes = Bytes::from_kib(128);

/// One summary, now or at its baseline.
#[derive(Clone, Copy)]
pub(crate) struct Summary<'a> {
    pub memory: &'a TrackedMemory,
    is_baseline: bool,
    is_before_11: bool,
}

impl<'a> Summary<'a> {
    pub fn new(excerpt: &Excerpt, memory: &'a TrackedMemory) -> Self {
        let is_before_11 = memory.is_before_11 || excerpt.run.jvm.jdk.surely_at_most(10);
        Self { memory, is_baseline: false, is_before_11 }
    }

    pub fn baseline(self) -> Option<Self> {
        self.memory.is_diff.then_some(Self { is_baseline: true, ..self })
    }

    pub fn categories(self) -> impl Iterator<Item = (&'a str, MemoryPart, Bytes)> {
        let categories = self.memory.categories.iter();
        categories.map(move |(name, sizes)| (&**name, self.part_of(name), self.size(sizes)))
    }

    /// What a part has committed. A category under one unit is left out of a summary.
    pub fn committed(self, wanted: MemoryPart) -> Bytes {
        self.categories().filter(|&(_, part, _)| part == wanted).map(|(.., size)| size).sum()
    }

    /// Whether its categories come to its total, as they do unless it was cut or filtered.
    pub fn is_whole(self) -> bool {
        let listed: Bytes = self.categories().map(|(.., size)| size).sum();
        self.memory.total.is_some_and(|total| {
            let rounding = self.memory.unit.scaled(self.memory.categories.len() as f64);
            listed + rounding >= self.size(&total).scaled(0.9) && listed > Bytes::ZERO
        })
    }

    /// The parts outside the heap that take up anonymous memory.
    pub fn parts(self) -> Vec<(MemoryPart, Bytes)> {
        use MemoryPart::*;
        let listed: Bytes = self.categories().map(|(.., size)| size).sum();
        let unlisted = self.memory.total.map_or(Bytes::ZERO, |total| self.size(&total) - listed);
        let size = |part| match (part, self.memory.threads) {
            // Older JDKs count the whole of each stack, most of which is never touched.
            (Threads, Some(count)) if self.is_before_11 => {
                self.committed(part).min(TOUCHED_STACK.scaled(count as f64))
            }
            (JvmInternals, _) => self.committed(part) + unlisted,
            _ => self.committed(part),
        };
        let parts = [Metaspace, Code, Threads, DirectBuffers, Collector, Compiler, JvmInternals];
        parts.map(|part| (part, size(part))).into()
    }

    fn size(self, sizes: &Tracked) -> Bytes {
        if self.is_baseline { sizes.at_baseline } else { sizes.now }
    }

    fn part_of(self, category: &str) -> MemoryPart {
        match category {
            "Java Heap" => MemoryPart::Heap,
            "Class" | "Metaspace" => MemoryPart::Metaspace,
            "Code" => MemoryPart::Code,
            "Thread" | "Thread Stack" => MemoryPart::Threads,
            "Other" => MemoryPart::DirectBuffers,
            "Internal" if self.is_before_11 => MemoryPart::DirectBuffers,
            "GC" | "GCCardSet" => MemoryPart::Collector,
            "Compiler" | "Arena Chunk" => MemoryPart::Compiler,
            "Shared class space" => MemoryPart::MappedFiles,
            _ => MemoryPart::JvmInternals,
        }
    }
}
