//! The collectors' MXBeans and memory pools, by the names that monitors give them.

use pausetrail_model::{Bytes, Collector, PauseKind};

use super::numbers;
use super::template::Fields;
use crate::cursor::{self, Cursor};

/// A bean that counts pauses.
pub(super) struct Bean {
    pub name: &'static str,
    pub kind: PauseKind,
    pub collector: Option<Collector>,
}

const BEANS: &[Bean] = &[
    Bean::new("G1 Young Generation", PauseKind::Young, Some(Collector::G1)),
    Bean::new("G1 Old Generation", PauseKind::Full, Some(Collector::G1)),
    Bean::new("G1 Concurrent GC", PauseKind::Remark, Some(Collector::G1)),
    Bean::new("PS Scavenge", PauseKind::Young, Some(Collector::Parallel)),
    Bean::new("PS MarkSweep", PauseKind::Full, Some(Collector::Parallel)),
    Bean::new("ParNew", PauseKind::Young, Some(Collector::Cms)),
    Bean::new("ConcurrentMarkSweep", PauseKind::Full, Some(Collector::Cms)),
    Bean::new("MarkSweepCompact", PauseKind::Full, Some(Collector::Serial)),
    Bean::new("Copy", PauseKind::Young, Some(Collector::Serial)),
    Bean::new("ZGC Pauses", PauseKind::CyclePhase, Some(Collector::Zgc)),
    Bean::new("ZGC Minor Pauses", PauseKind::CyclePhase, Some(Collector::Zgc)),
    Bean::new("ZGC Major Pauses", PauseKind::CyclePhase, Some(Collector::Zgc)),
    Bean::new("Shenandoah Pauses", PauseKind::CyclePhase, Some(Collector::Shenandoah)),
    // Elasticsearch and spark have names of their own.
    Bean::new("young", PauseKind::Young, None),
    Bean::new("old", PauseKind::Full, None),
    Bean::new("Young Gen", PauseKind::Young, None),
    Bean::new("Old Gen", PauseKind::Full, None),
];

impl Bean {
    const fn new(name: &'static str, kind: PauseKind, collector: Option<Collector>) -> Self {
        Self { name, kind, collector }
    }

    pub fn starting(text: &[u8]) -> Option<&'static Self> {
        BEANS.iter().find(|bean| text.starts_with(bean.name.as_bytes()))
    }

    /// Not `young` or `old`, which prose puts before "GC" as well.
    pub fn ending(text: &[u8]) -> Option<&'static Self> {
        let proper = |bean: &&Self| bean.name.starts_with(char::is_uppercase);
        BEANS.iter().filter(proper).find(|bean| text.ends_with(bean.name.as_bytes()))
    }
}

/// The pools of the heap, by how their names end. The old generation comes first.
const POOLS: [&[&str]; 3] = [&["Old Gen", "Tenured Gen"], &["Eden Space"], &["Survivor Space"]];

const POOL_OWNERS: [(&str, Collector); 3] =
    [("G1 ", Collector::G1), ("PS ", Collector::Parallel), ("CMS ", Collector::Cms)];

/// What each pool held before and after one collection. Monitors list only the pools that changed.
#[derive(Default)]
pub(super) struct Pools {
    sizes: [Option<(Bytes, Bytes)>; 3],
    /// spark names a pool on one line, and gives its sizes on the next.
    named: Option<usize>,
    pub collector: Option<Collector>,
}

impl Pools {
    /// Cassandra's `G1 Eden Space: 419430400 -> 0; G1 Old Gen: 790206873 -> 221459251`.
    pub fn read_list(&mut self, text: &[u8]) {
        for (names, sizes) in POOLS.iter().zip(&mut self.sizes) {
            let listed = |name: &&str| change(Cursor::after(text, name)?.expect(": ")?, " -> ");
            *sizes = names.iter().find_map(listed);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.sizes.iter().all(Option::is_none)
    }

    /// spark's `1.4 GB freed from G1 Old Gen`, and then `5.8 GB → 4.4 GB (24%)`.
    pub fn read_line(&mut self, text: &[u8]) -> bool {
        let named = [" freed from ", " moved to "].iter().find_map(|it| Cursor::after(text, it));
        if let Some(name) = named {
            let is_it = |names: &&[&str]| cursor::contains_any(name.rest(), names);
            self.named = POOLS.iter().position(is_it);
            let owner = POOL_OWNERS.iter().find(|(start, _)| name.starts_with(start));
            self.collector = self.collector.or(owner.map(|&(_, collector)| collector));
            return true;
        }
        let starts = (0..text.len()).filter(|&at| at == 0 || text[at - 1] == b' ');
        let sizes = { starts }.find_map(|at| change(&mut Cursor::new(&text[at..]), " → "));
        if let Some(pool) = sizes.and(self.named.take()) {
            self.sizes[pool] = sizes;
        }
        sizes.is_some()
    }

    /// Without the old generation, the pools say nothing of the whole heap.
    pub fn add_to(&self, fields: &mut Fields) {
        let Some((before, after)) = self.sizes[0] else { return };
        (fields.old.before, fields.old.after) = (Some(before), Some(after));
        fields.heap.before = Some(self.sizes.iter().flatten().map(|it| it.0).sum());
        fields.heap.after = Some(self.sizes.iter().flatten().map(|it| it.1).sum());
    }
}

fn change(text: &mut Cursor<'_>, arrow: &str) -> Option<(Bytes, Bytes)> {
    Some((numbers::size(text)?, numbers::size(text.expect(arrow)?)?))
}
