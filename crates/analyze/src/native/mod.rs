//! Memory outside the heap: one account of the process, from whichever readings were given.

mod balance;
mod logged;
pub(crate) mod series;
mod tracked;
pub(crate) mod trend;

use pausetrail_model::{Bytes, Gauge, HostMemory, Killer, OomKind};
use pausetrail_report::{BudgetPart, MemoryBudget, MemoryPart};

pub(crate) use self::balance::Balance;
use self::balance::Readings;
use self::series::Series;
use self::tracked::Summary;
use crate::excerpt::Excerpt;

/// A reading below this share of what the process held when killed does not show where that went.
const NEAR_THE_KILL: f64 = 0.75;

pub(crate) struct NativeMemory<'a> {
    /// Oldest first.
    pub balances: Vec<Balance>,
    pub at_kill: Option<Balance>,
    /// A diff counts twice, if it is the first: once at its baseline, which has no time.
    pub summaries: Series<Summary<'a>>,
    /// The parts that a scrape, a recording or `VM.metaspace` measured.
    pub pools: Vec<(MemoryPart, Series<u64>)>,
    pub limit: Option<Bytes>,
}

impl<'a> NativeMemory<'a> {
    pub fn of(excerpt: &Excerpt<'a>) -> Self {
        let readings = Readings::of(excerpt);
        let jvm = &excerpt.run.jvm;
        let of_cgroup = readings.gauge(Gauge::ContainerLimit).last().map(|it| Bytes(it.1));
        let of_pod = jvm.container.as_ref().and_then(|container| container.memory_limit);
        let of_kill = excerpt
            .ooms
            .iter()
            .rfind(|oom| oom.kind == OomKind::Killed && oom.killer != Some(Killer::Eviction));
        let of_crash =
            series::snapshots::<HostMemory>(excerpt).pop().and_then(|it| it.1.container_limit);
        let baseline = readings.summaries.first().and_then(|&(taken, summary)| {
            Some((series::Taken { place: taken.place, ..Default::default() }, summary.baseline()?))
        });
        let pools = [
            (MemoryPart::DirectBuffers, Gauge::DirectBuffers),
            (MemoryPart::Metaspace, Gauge::Metaspace),
        ];
        Self {
            balances: readings.balances(),
            at_kill: readings.balance_at_kill(),
            summaries: baseline.into_iter().chain(readings.summaries.iter().copied()).collect(),
            pools: pools.map(|(part, gauge)| (part, readings.gauge(gauge).to_vec())).into(),
            limit: of_cgroup
                .or(of_pod)
                .or(of_crash)
                .or(of_kill.and_then(|kill| kill.limit))
                .or(jvm.machine_memory),
        }
    }

    /// The last balance. The kernel's figure at a kill serves where no reading came near it.
    pub fn last(&self) -> Option<&Balance> {
        let read = self.balances.last();
        let Some(kill) = &self.at_kill else { return read };
        let near = kill.resident.map(|size| size.scaled(NEAR_THE_KILL));
        read.filter(|it| it.resident >= near).or(Some(kill))
    }

    pub fn budget(&self, excerpt: &Excerpt) -> Option<MemoryBudget> {
        let last = self.last()?;
        let earlier =
            self.balances.split_last().filter(|_| !last.at_kill).map_or(&[][..], |it| it.1);
        let first = earlier.iter().find(|it| it.tracking.is_some() == last.tracking.is_some());
        let first_parts = first.map(Balance::parts).or_else(|| {
            let (_, baseline) = self.summaries.first().filter(|_| self.summaries.len() > 1)?;
            let heap = (MemoryPart::Heap, baseline.committed(MemoryPart::Heap));
            let mut parts = baseline.parts();
            parts.extend(last.resident.is_none().then_some(heap));
            Some(parts)
        });
        let part = |(part, bytes)| {
            let first = first_parts.iter().flatten().find(|(known, _)| *known == part);
            BudgetPart { part, bytes, first_bytes: first.map(|it| it.1) }
        };
        let parts: Vec<BudgetPart> = last.parts().into_iter().map(part).collect();
        let heap = parts.iter().find(|it| it.part == MemoryPart::Heap).map(|it| it.bytes);
        let first = first.or(earlier.first());
        let cited = [first.map(|it| it.taken), Some(last.taken), last.tracking];
        let mut places: Vec<_> = cited.iter().flatten().map(|taken| taken.place).collect();
        places.dedup();
        Some(MemoryBudget {
            limit_bytes: self.limit,
            resident_bytes: last.resident,
            first_resident_bytes: first.and_then(|it| it.resident),
            over_ms: first.and_then(|first| last.taken.since(&first.taken)),
            heap_to_come_bytes: excerpt.run.jvm.max_heap.zip(heap).map(|(most, now)| most - now),
            heap_is_touched: last.heap.is_exact(),
            at_kill: last.at_kill,
            parts,
            class_loaders: Vec::new(),
            evidence: places.into_iter().map(|place| excerpt.location(place)).collect(),
        })
    }
}
