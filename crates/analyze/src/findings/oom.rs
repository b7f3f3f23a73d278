//! The findings for running out of memory. They share their facts, and [`crate::triage`] knows
//! what each kind means.

mod killed;
mod refused;
mod thrown;

use pausetrail_model::{Gauge, HostMemory, MemoryReading, Oom, Refused};

use super::reported::{self, caller};
use crate::findings::prelude::*;
use crate::triage;

facts! {
    struct Failure {
        /// Java code threw it, where the same finding also covers the JVM's own refusal.
        by_library: bool,
        mapping: bool,
        fatal: bool,
        thread: Option<PrivateName>,
        /// The limit on direct memory or on classes, or the resident size of a process that was
        /// killed or crashed.
        limit: Option<Bytes>,
        requested: Option<Bytes>,
        heap_dumped: bool,
        /// The most that the heap or, for class metadata, metaspace was seen to hold.
        peak_used: Option<Bytes>,
        /// An allocation gave up waiting for JNI critical sections while the heap had room.
        locked_out: bool,
        killer: Option<Killer>,
        framework: Option<Framework>,
        refused: Option<Refused>,
        /// The limit that the process was killed at or ran under. For an evicted pod, its request.
        process_limit: Option<Bytes>,
        /// The application's method that failed, or the one that the JVM was compiling.
        method: Option<PrivateName>,
        in_compiler: bool,
        for_direct_buffer: bool,
        on_windows: bool,
        /// What was refused was the heap itself, as the JVM started.
        at_start: bool,
        host_memory: Option<Bytes>,
        host_available: Option<Bytes>,
        out_of_mappings: bool,
        java_threads: Option<u64>,
        /// As a crash report gives it.
        heap_fullness: Option<Share>,
    }
}

/// Declares a finding for each group of kinds. The JVM's own kind comes first.
macro_rules! out_of_memory {
    ($($id:ident $diagnosis:literal: $first:ident $($kind:ident)*;)*) => {
        $(out_of_memory!(@rule $id $diagnosis: $first $($kind)*);)*

        /// The finding that reports failures of this kind.
        pub(crate) fn finding_of(kind: OomKind) -> FindingId {
            match kind {
                $(OomKind::$first $(| OomKind::$kind)* => FindingId::$id,)*
            }
        }
    };
    (@rule $id:ident $diagnosis:literal: $first:ident $($kind:ident)*) => {
        facts! {
            struct $id {
                failure: Failure,
            }
        }

        impl $id {
            const KINDS: &[OomKind] = &[OomKind::$first, $(OomKind::$kind),*];
        }


        impl Rule for $id {
            const DEFINITION: Definition = define( $diagnosis, OomKind::$first);

            fn criteria() -> String {
                "The input shows this failure. Always critical.".to_owned()
            }

            fn check(context: &Context) -> Option<Detection<Self>> {
                let Detection { severity, facts: failure, extent, evidence } =
                    Failure::find(context, Self::KINDS)?;
                Some(Detection { severity, facts: Self { failure }, extent, evidence })
            }

            fn can_follow(&self, cause: FindingId) -> bool {
                self.failure.can_follow(cause)
            }

            fn tell(&self, words: &mut Words) {
                self.failure.tell(Self::KINDS, words);
            }
        }
    };
}

out_of_memory! {
    OomHeap "Out of heap": Heap;
    OomGcOverhead "Out of heap": GcOverhead;
    OomMetaspace "Out of metaspace": Metaspace;
    OomClassSpace "Out of class space": ClassSpace;
    OomCodeCache "Code cache full": CodeCache;
    OomDirectBuffer "Out of direct memory": DirectBuffer;
    OomNativeThread "Out of threads": NativeThread;
    OomArraySize "Array too large": ArraySize LibraryArraySize;
    OomNative "Out of native memory": NativeCrash NativeAllocation MapFailed;
    OomKilled "Killed for memory": Killed;
    OomUnknown "Out of memory": Unknown;
}

const fn define(diagnosis: &'static str, kind: OomKind) -> Definition {
    let known = triage::knowledge(kind);
    Definition {
        diagnosis,
        title: known.title,
        meaning: known.points_at,
        does_not_prove: known.does_not_prove,
        refuted_by: known.refuted_by,
        stage: Stage::Outcome,
        // A JVM that could not start is the whole story of its settings and its threads.
        explains: match kind {
            OomKind::NativeCrash => &[ContainerHeadroom, ThreadStartFailure],
            _ => &[],
        },
    }
}

impl Failure {
    fn find(context: &Context, kinds: &[OomKind]) -> Option<Detection<Self>> {
        let ooms: Vec<_> = context.ooms.iter().filter(|oom| kinds.contains(&oom.kind)).collect();
        let (first, last) = (ooms.first()?, ooms.last()?);
        let dumped = |kind: &SignalKind| matches!(kind, SignalKind::HeapDumped { .. });
        let gave_up = |kind: &SignalKind| matches!(kind, SignalKind::GcLockerGaveUp { .. });
        // Unset, some of these are zero and some are absurd.
        let is_set = |size: &f64| (1.0..1e15).contains(size);
        let flag = |name| context.jvm.number(name).filter(is_set).map(|it| Bytes(it as u64));
        let is_killed = first.kind == OomKind::Killed;
        // With the heap seen to be full, Kafka was only the next to allocate.
        let is_bystander =
            |framework| framework == Framework::KafkaReceive && context.has_problem(HeapExhaustion);
        let mut facts = Self {
            by_library: kinds.get(1) == Some(&first.kind),
            mapping: first.kind == OomKind::MapFailed,
            fatal: ooms.iter().any(|oom| oom.fatal),
            thread: first.thread.as_deref().map(PrivateName::new),
            limit: match first.kind {
                OomKind::Killed => first.used,
                OomKind::Metaspace => flag("MaxMetaspaceSize").or(flag("MaxPermSize")),
                OomKind::ClassSpace => flag("CompressedClassSpaceSize"),
                OomKind::DirectBuffer => first.limit.or(flag("MaxDirectMemorySize")),
                OomKind::CodeCache => flag("ReservedCodeCacheSize"),
                _ => None,
            },
            requested: first.requested,
            heap_dumped: !context.signalled(dumped).is_empty(),
            locked_out: first.kind == OomKind::Heap
                && !context.signalled(gave_up).is_empty()
                && context.pauses.last().and_then(|pause| context.is_heap_full_after(pause))
                    == Some(false),
            peak_used: match first.kind {
                OomKind::Metaspace | OomKind::ClassSpace => {
                    context.report.metrics.metaspace.map(|it| it.peak)
                }
                _ => context.pauses.iter().filter_map(heap_after).max(),
            },
            killer: ooms.iter().filter_map(|oom| oom.killer).max(),
            framework: ooms.iter().find_map(|oom| oom.framework).filter(|&it| !is_bystander(it)),
            refused: first.refused,
            process_limit: first.limit.filter(|_| is_killed),
            method: caller(&first.frames),
            for_direct_buffer: first.frames.iter().any(|it| it.contains("DirectByteBuffer")),
            on_windows: ooms.iter().any(|oom| oom.on_windows),
            ..Self::default()
        };
        if reported::crashes(context).any(|(crash, _)| crash.out_of_memory) {
            let heap = context.run.snapshots_of::<HeapUse>().next_back();
            facts.heap_fullness = heap.and_then(|it| {
                let (whole, old) =
                    (it.content.heap.fullness()?, it.content.old.and_then(|it| it.fullness()));
                // With its old generation full, a heap is full whatever the young one holds.
                Some(whole).filter(|_| old < Some(FULL_SPACE) || whole >= TIGHT_HEAP)
            });
        }
        if first.kind == OomKind::NativeCrash {
            facts.add_crash_report(first, context);
        }
        let found = context.detection(Severity::Critical, facts, &[first.place, last.place]);
        Some(found.between(first.at, last.at).counting(ooms.len() as u64))
    }

    fn add_crash_report(&mut self, oom: &Oom, context: &Context) {
        /// A JVM that is this young has not begun to run the application.
        const STARTING: Nanos = Nanos::from_secs(5);
        /// Nothing but the heap takes this much at once as a JVM starts.
        const SMALLEST_HEAP: Bytes = Bytes::from_mib(64);
        let crash = reported::crashes(context).map(|(crash, _)| crash).max_by_key(|it| it.uptime);
        let is_initial_heap = |size: Bytes| match crash.and_then(|it| it.uptime) {
            Some(uptime) => uptime < STARTING && size >= SMALLEST_HEAP,
            None => context.jvm.number("InitialHeapSize") == Some(size.0 as f64),
        };
        self.at_start = context.pauses.is_empty() && oom.requested.is_some_and(is_initial_heap);
        if let Some(method) = crash.and_then(|it| it.compiling.as_deref()) {
            (self.method, self.in_compiler) = (Some(reported::short(method)), true);
        }
        self.java_threads = crash.and_then(|it| it.java_threads).map(u64::from);
        let mut readings = context.run.snapshots_of::<MemoryReading>().rev();
        self.limit = readings.find_map(|it| it.content.get(Gauge::Resident)).map(Bytes);
        let Some(host) = context.run.snapshots_of::<HostMemory>().next_back() else { return };
        let host = host.content;
        (self.host_memory, self.host_available) = (host.total, host.available);
        self.process_limit = host.address_space_limit;
        self.out_of_mappings =
            host.mappings.zip(host.mapping_limit).is_some_and(|(n, most)| n >= most);
    }

    /// A limit that the JVM's heap leaves too little of is not the reason for these.
    fn can_follow(&self, cause: FindingId) -> bool {
        let is_not_of_limit = self.at_start
            || self.refused.is_some()
            || matches!(self.killer, Some(Killer::YarnVirtual | Killer::Eviction));
        !(cause == ContainerHeadroom && is_not_of_limit)
    }

    fn tell(&self, kinds: &[OomKind], words: &mut Words) {
        let variant = if self.mapping { 2 } else { usize::from(self.by_library) };
        let Some(&kind) = kinds.get(variant).or(kinds.first()) else { return };
        let known = triage::knowledge(kind);
        words.title = known.title.to_owned();
        words.urgent = true;
        words.takeaway = known.takeaway;
        match kind {
            OomKind::Killed => self.tell_killed(words),
            OomKind::NativeCrash => self.tell_refused(words),
            _ => self.tell_thrown(kind, words),
        }
    }
}

/// Such as " twice", and nothing for one failure.
fn often(words: &Words) -> String {
    if words.extent.count > 1 { format!(" {}", words.times()) } else { String::new() }
}
