//! Sets each reading of resident memory against the parts that were measured at the time.

use pausetrail_model::{
    Bytes, ClassLoaders, Collector, Gauge, MemoryReading, OomKind, StableSort, TrackedMemory,
};
use pausetrail_report::MemoryPart;

use super::logged::{LogWalk, Logged};
use super::series::{self, Series, Taken, paired};
use super::tracked::{Summary, TOUCHED_STACK};
use crate::excerpt::Excerpt;

// What a sound JVM holds in the parts that a reading does not measure. Each errs on the high side.
/// The C allocator's spare pages, and the JDK's own libraries.
const ALLOCATOR: Bytes = Bytes::from_mib(32);
const COMPILER_AND_INTERNALS: Bytes = Bytes::from_mib(48);
/// Bitmaps and card tables cover the committed heap, and remembered sets only what is in use.
const COLLECTOR_SHARE_OF_COMMITTED: f64 = 0.04;
const COLLECTOR_SHARE_OF_TOUCHED: f64 = 0.06;
const METASPACE: Bytes = Bytes::from_mib(128);
const METASPACE_OF_A_CLASS: Bytes = Bytes::from_kib(10);
const LARGEST_CODE_CACHE: Bytes = Bytes::from_mib(240);
const THREADS: u64 = 200;
const MAPPED_FILES: Bytes = Bytes::from_mib(40);

/// The memory of the process at one moment.
pub(crate) struct Balance {
    pub taken: Taken,
    /// With what is swapped out. `None` where only the JVM's own figures are known.
    pub resident: Option<Bytes>,
    pub heap: Heap,
    /// The measured parts of the JVM outside the heap.
    pub own: Vec<(MemoryPart, Bytes)>,
    /// The line of the summary, if Native Memory Tracking measured them.
    pub tracking: Option<Taken>,
    /// What is resident or swapped out, less shared memory and any mapped files that are known.
    anonymous: Option<Bytes>,
    /// `None` where the reading does not tell mapped files from the rest.
    pub mapped_files: Option<Bytes>,
    pub rest_of_container: Option<Bytes>,
    pub allocator_retained: Option<Bytes>,
    /// How much of the remainder a sound JVM may have.
    pub allowance: Bytes,
    pub at_kill: bool,
}

/// A heap takes up memory only as its pages are first written to.
#[derive(Clone, Copy, Default)]
pub(crate) struct Heap {
    pub at_least: Option<Bytes>,
    pub at_most: Option<Bytes>,
    /// It is shared memory, and so no part of the anonymous.
    pub is_apart: bool,
}

impl Heap {
    pub fn is_exact(self) -> bool {
        self.at_least.is_some() && self.at_least == self.at_most
    }
}

impl Balance {
    /// The resident memory that no part accounts for, at the least.
    pub fn remainder(&self) -> Option<Bytes> {
        let heap = if self.heap.is_apart { Bytes::ZERO } else { self.heap.at_most? };
        Some(self.anonymous? - self.own_total() - heap)
    }

    /// The remainder, with all of the heap that is not known to have been touched.
    pub fn remainder_at_most(&self) -> Option<i64> {
        let heap = self.heap.at_least.filter(|_| !self.heap.is_apart).unwrap_or_default();
        let signed = |size: Bytes| i64::try_from(size.0).ok();
        signed(self.anonymous?)?.checked_sub(signed(self.own_total() + heap)?)
    }

    /// What counts towards a limit and cannot be dropped.
    pub fn charged(&self) -> Option<Bytes> {
        let process = self.resident? - self.mapped_files.unwrap_or_default();
        Some(process + self.rest_of_container.unwrap_or_default())
    }

    pub fn parts(&self) -> Vec<(MemoryPart, Bytes)> {
        // Without the count of touched pages, the heap is at most what the other parts leave.
        let room = self.anonymous.filter(|_| !self.heap.is_apart).map(|it| it - self.own_total());
        let heap = self.heap.at_most.map(|heap| room.map_or(heap, |room| heap.min(room)));
        let remainder =
            if self.tracking.is_some() { MemoryPart::Untracked } else { MemoryPart::Unmeasured };
        let others = [
            (MemoryPart::Heap, heap),
            (remainder, self.remainder()),
            (MemoryPart::MappedFiles, self.mapped_files),
            (MemoryPart::RestOfContainer, self.rest_of_container),
        ];
        let others = others.into_iter().filter_map(|(part, size)| Some((part, size?)));
        let mut parts: Vec<_> = self.own.iter().copied().chain(others).collect();
        parts.stable_sort();
        parts
    }

    fn own_total(&self) -> Bytes {
        self.own.iter().map(|&(_, size)| size).sum()
    }
}

/// All the readings of a run, by what they measure.
pub(super) struct Readings<'s, 'a> {
    excerpt: &'s Excerpt<'a>,
    pub summaries: Series<Summary<'a>>,
    gauges: Vec<(Gauge, Series<u64>)>,
    /// For where metaspace is not measured, as on JDK 8, which has no command for it.
    likely_metaspace: Bytes,
}

impl<'s, 'a> Readings<'s, 'a> {
    pub fn of(excerpt: &'s Excerpt<'a>) -> Self {
        use Gauge::*;
        let summaries = series::snapshots::<TrackedMemory>(excerpt).into_iter();
        let gauges = [
            HeapCommitted,
            Metaspace,
            CodeCache,
            DirectBuffers,
            Threads,
            ContainerLimit,
            ContainerAnonymous,
            ContainerShared,
            ContainerKernel,
        ];
        let loaders = series::snapshots::<ClassLoaders>(excerpt).pop();
        let classes = loaders.map(|(_, it)| it.0.iter().map(|it| it.classes as f64).sum());
        Self {
            excerpt,
            likely_metaspace: classes.map_or(METASPACE, |it| METASPACE_OF_A_CLASS.scaled(it)),
            summaries: summaries.map(|(taken, it)| (taken, Summary::new(excerpt, it))).collect(),
            gauges: gauges.map(|gauge| (gauge, series::values_of(excerpt, gauge))).into(),
        }
    }

    pub fn gauge(&self, wanted: Gauge) -> &[(Taken, u64)] {
        self.gauges.iter().find(|(gauge, _)| *gauge == wanted).map_or(&[], |(_, series)| series)
    }

    /// One for each reading of resident memory or, without any, of the JVM's own figures.
    pub fn balances(&self) -> Vec<Balance> {
        let excerpt = self.excerpt;
        let nothing = MemoryReading::default();
        let sources: [&[Gauge]; 3] = [
            &[Gauge::Resident, Gauge::Anonymous],
            &[Gauge::ContainerWorkingSet],
            &[Gauge::ContainerAnonymous],
        ];
        let mut found = sources.iter().map(|gauges| series::readings_with(excerpt, gauges));
        let readings = match found.find(|series| !series.is_empty()) {
            Some(readings) => one_life(excerpt, readings),
            None if self.summaries.is_empty() => {
                let pools =
                    [Gauge::HeapCommitted, Gauge::DirectBuffers, Gauge::Metaspace].into_iter();
                let mut found = pools.map(|gauge| series::readings_with(excerpt, &[gauge]));
                found.find(|series| !series.is_empty()).unwrap_or_default()
            }
            None => self.summaries.iter().map(|&(taken, _)| (taken, &nothing)).collect(),
        };
        let (mut walk, mut whole_log) = (LogWalk::new(excerpt), None);
        let balance = |(index, &(taken, reading)): (usize, &(Taken, &MemoryReading))| {
            let position = (index, readings.len());
            let logged = taken.at.and_then(|at| walk.at(at)).unwrap_or_else(|| {
                let whole: Logged = *whole_log.get_or_insert_with(|| LogWalk::whole(excerpt));
                let heap_committed = excerpt.run.jvm.max_heap.or(whole.heap_committed);
                Logged { heap_used: None, heap_committed, ..whole }
            });
            self.balance(taken, reading, Some(position), logged)
        };
        readings.iter().enumerate().map(balance).collect()
    }

    /// From the size that the kernel gave as it killed the process, and from the log.
    pub fn balance_at_kill(&self) -> Option<Balance> {
        let kill = self.excerpt.ooms.iter().rfind(|oom| oom.kind == OomKind::Killed)?;
        let reading = MemoryReading::from_iter([(Gauge::Anonymous, kill.used?.0)]);
        let taken = Taken { at: kill.at, place: kill.place, ..Taken::default() };
        let balance = self.balance(taken, &reading, None, LogWalk::whole(self.excerpt));
        balance.heap.at_most.map(|_| Balance { at_kill: true, ..balance })
    }

    /// `position` is the reading's among its like, by which others are paired with it.
    fn balance(
        &self,
        taken: Taken,
        reading: &MemoryReading,
        position: Option<(usize, usize)>,
        logged: Logged,
    ) -> Balance {
        let own = |gauge| reading.get(gauge).map(Bytes);
        let near = |gauge| {
            let (index, count) = position?;
            let series = &self.gauges.iter().find(|(known, _)| *known == gauge)?.1;
            own(gauge).or_else(|| paired(series, &taken, index, count).map(|it| Bytes(it.1)))
        };
        let tracking =
            position.and_then(|(index, count)| paired(&self.summaries, &taken, index, count));
        let tracking = tracking.filter(|(_, summary)| summary.is_whole());
        let jvm = &self.excerpt.run.jvm;
        let committed = tracking.map(|(_, summary)| summary.committed(MemoryPart::Heap));
        let committed =
            committed.or(near(Gauge::HeapCommitted)).or(logged.heap_committed).or(jvm.max_heap);

        let swapped = own(Gauge::Swapped).unwrap_or_default();
        let stated = own(Gauge::Resident).or(own(Gauge::ContainerWorkingSet));
        let private =
            own(Gauge::Anonymous).or(own(Gauge::ContainerAnonymous).filter(|_| stated.is_none()));
        let shared = own(Gauge::Shared).unwrap_or_default();
        let is_zgc = jvm.collector == Some(Collector::Zgc);
        let exactly = |size| Heap { at_least: size, at_most: size, is_apart: false };
        let heap = match (own(Gauge::HeapTouched), private) {
            (_, Some(_)) if is_zgc => {
                let size = own(Gauge::Shared).into_iter().chain(committed).min();
                Heap { is_apart: true, ..exactly(size) }
            }
            // Before it had generations, ZGC mapped each page three times, and each counts.
            _ if is_zgc && !jvm.generational => Heap::default(),
            (Some(touched), _) => exactly(Some(touched)),
            _ if jvm.switch("AlwaysPreTouch") == Some(true) && tracking.is_some() => {
                exactly(committed)
            }
            _ => Heap { at_least: logged.heap_used.min(committed), ..exactly(committed) },
        };
        let mapped_files = private.zip(stated).map(|(private, all)| all - private - shared);
        let apart = if heap.is_apart { heap.at_most.unwrap_or_default() } else { shared };
        let anonymous = private.or(stated).map(|size| size + swapped);
        let rest_of_container =
            near(Gauge::ContainerAnonymous).zip(own(Gauge::Anonymous)).map(|(all, ours)| {
                let [files, kernel] = [Gauge::ContainerShared, Gauge::ContainerKernel]
                    .map(|it| near(it).unwrap_or_default());
                (all - ours) + (files - apart) + kernel
            });

        let metaspace = near(Gauge::Metaspace).or(logged.metaspace);
        let measured = [
            (MemoryPart::Metaspace, metaspace),
            (MemoryPart::Code, near(Gauge::CodeCache)),
            (MemoryPart::DirectBuffers, near(Gauge::DirectBuffers)),
        ];
        let unmeasured = match tracking {
            Some((_, summary)) => summary.memory.unit.scaled(2.0),
            None => {
                let code = metaspace.unwrap_or(self.likely_metaspace).min(LARGEST_CODE_CACHE);
                // A limit on direct memory that someone chose is one that they mean to use.
                let direct = jvm.number("MaxDirectMemorySize").map_or(0, |limit| limit as u64);
                let usual = [self.likely_metaspace, code, Bytes(direct)];
                let missing = measured.iter().zip(usual).filter(|((_, size), _)| size.is_none());
                let threads = near(Gauge::Threads).map_or(THREADS, |count| count.0);
                missing.map(|(_, usual)| usual).sum::<Bytes>()
                    + TOUCHED_STACK.scaled(threads as f64)
                    + committed.unwrap_or_default().scaled(COLLECTOR_SHARE_OF_COMMITTED)
                    + heap.at_most.unwrap_or_default().scaled(COLLECTOR_SHARE_OF_TOUCHED)
                    + COMPILER_AND_INTERNALS
            }
        };
        let measured = measured.into_iter().filter_map(|(part, size)| Some((part, size?)));
        Balance {
            taken,
            resident: anonymous.map(|size| size + apart + mapped_files.unwrap_or_default()),
            heap,
            own: tracking.map_or_else(|| measured.collect(), |(_, summary)| summary.parts()),
            tracking: tracking.map(|&(taken, _)| taken),
            anonymous,
            mapped_files,
            rest_of_container,
            allocator_retained: own(Gauge::AllocatorRetained),
            allowance: ALLOCATOR
                + unmeasured
                + if private.is_some() { Bytes::ZERO } else { MAPPED_FILES },
            at_kill: false,
        }
    }
}

/// A dashboard's series runs on through restarts. This is the last long stretch between them or,
/// with a log, the last that began before the log ended.
fn one_life<'a>(
    excerpt: &Excerpt,
    readings: Series<&'a MemoryReading>,
) -> Series<&'a MemoryReading> {
    let size = |it: &MemoryReading| it.get(Gauge::Resident).or(it.get(Gauge::ContainerWorkingSet));
    let lives: Vec<_> = readings.chunk_by(|a, b| size(b.1) >= size(a.1).map(|it| it / 2)).collect();
    let longest = lives.iter().map(|life| life.len()).max().unwrap_or(0);
    let log_end = excerpt.run.pauses.last().map(|pause| pause.start);
    let is_logged =
        |life: &&&[(Taken, _)]| life[0].0.at.zip(log_end).is_none_or(|(at, end)| at <= end);
    let mut long = lives.iter().filter(|life| life.len() * 4 >= longest);
    long.clone().rfind(is_logged).or(long.next_back()).map_or(Vec::new(), |life| life.to_vec())
}
