//! The findings for running out of memory. They differ only in what [`crate::triage`] knows.

use pausetrail_model::{EvidenceKind, OomKind};
use pausetrail_report::{Fact, NamedFact};

use super::FactKind;
use crate::findings::prelude::*;
use crate::triage;

facts! {
    struct Failure {
        /// Java code threw it, where the same finding also covers the JVM's own refusal.
        by_library: bool,
        mapping: bool,
        fatal: bool,
        thread: Option<PrivateName>,
        /// The direct memory limit, or the resident size of a killed process.
        limit: Option<Bytes>,
        requested: Option<Bytes>,
        heap_dumped: bool,
        /// The most that the heap or, for class metadata, metaspace was seen to hold.
        peak_used: Option<Bytes>,
        /// An allocation gave up waiting for JNI critical sections while the heap had room.
        locked_out: bool,
    }
}

/// Declares a finding for each group of kinds. The JVM's own kind comes first.
macro_rules! out_of_memory {
    ($($id:ident $diagnosis:literal: $first:ident $($kind:ident)*;)*) => {$(
        pub(super) struct $id(Failure);

        impl $id {
            const KINDS: &[OomKind] = &[OomKind::$first, $(OomKind::$kind),*];
        }

        impl Facts for $id {
            const FIELDS: &'static [(&'static str, FactKind)] = Failure::FIELDS;

            fn values(&self) -> Vec<Option<Fact>> {
                self.0.values()
            }

            fn from_facts(facts: &[NamedFact]) -> Self {
                Self(Failure::from_facts(facts))
            }
        }

        impl Rule for $id {
            const DEFINITION: Definition = define(FindingId::$id, $diagnosis, OomKind::$first);

            fn criteria() -> String {
                "The input shows this failure. Always critical.".to_owned()
            }

            fn check(context: &Context) -> Option<Detection<Self>> {
                let Detection { severity, facts, extent, evidence } =
                    Failure::find(context, Self::KINDS)?;
                Some(Detection { severity, facts: Self(facts), extent, evidence })
            }

            fn tell(&self, words: &mut Words) {
                self.0.tell(Self::KINDS, words);
            }
        }
    )*};
}

out_of_memory! {
    OomHeap "Out of heap": Heap;
    OomGcOverhead "Out of heap": GcOverhead;
    OomMetaspace "Out of metaspace": Metaspace;
    OomClassSpace "Out of class space": ClassSpace;
    OomDirectBuffer "Out of direct memory": DirectBuffer;
    OomNativeThread "Out of threads": NativeThread;
    OomArraySize "Array too large": ArraySize LibraryArraySize;
    OomNative "Out of native memory": NativeCrash NativeAllocation MapFailed;
    OomKilled "Killed for memory": Killed;
    OomUnknown "Out of memory": Unknown CodeCache;
}

const fn define(id: FindingId, diagnosis: &'static str, kind: OomKind) -> Definition {
    let known = triage::knowledge(kind);
    Definition {
        id,
        diagnosis,
        title: known.title,
        meaning: known.points_at,
        does_not_prove: known.does_not_prove,
        refuted_by: known.refuted_by,
        stage: Stage::Outcome,
        explains: &[],
    }
}

impl Failure {
    fn find(context: &Context, kinds: &[OomKind]) -> Option<Detection<Self>> {
        let ooms: Vec<_> = context.ooms.iter().filter(|oom| kinds.contains(&oom.kind)).collect();
        let (first, last) = (ooms.first()?, ooms.last()?);
        let metrics = &context.report.metrics;
        let dumped = |kind: &SignalKind| matches!(kind, SignalKind::HeapDumped { .. });
        let gave_up = |kind: &SignalKind| matches!(kind, SignalKind::GcLockerGaveUp { .. });
        let facts = Self {
            by_library: kinds.get(1) == Some(&first.kind),
            mapping: first.kind == OomKind::MapFailed,
            fatal: ooms.iter().any(|oom| oom.fatal),
            thread: first.thread.as_deref().map(|name| PrivateName(name.to_owned())),
            limit: if first.kind == OomKind::Killed { first.used } else { first.limit },
            requested: first.requested,
            heap_dumped: !context.signalled(dumped).is_empty(),
            locked_out: first.kind == OomKind::Heap
                && !context.signalled(gave_up).is_empty()
                && context.pauses.last().and_then(|pause| context.is_heap_full_after(pause))
                    == Some(false),
            peak_used: match first.kind {
                OomKind::Metaspace | OomKind::ClassSpace => metrics.metaspace.map(|it| it.peak),
                _ => context.pauses.iter().filter_map(heap_after).max(),
            },
        };
        let (from, to) = (first.at, last.at.or(first.at));
        Some(Detection {
            severity: Severity::Critical,
            facts,
            extent: Extent { from, to, ..Extent::undated(ooms.len() as u64) },
            evidence: context.locate(&[first.place, last.place]),
        })
    }

    fn tell(&self, kinds: &[OomKind], words: &mut Words) {
        let variant = if self.mapping { 2 } else { usize::from(self.by_library) };
        let Some(&kind) = kinds.get(variant).or(kinds.first()) else { return };
        let known = triage::knowledge(kind);
        words.title = known.title.to_owned();
        words.urgent = true;
        words.moral = known.moral;
        let often =
            if words.extent.count > 1 { format!(" {}", words.times()) } else { String::new() };
        words.open(format!("{}{often}", known.event));
        if let Some(PrivateName(thread)) = &self.thread {
            words.say(format!("It struck the thread \"{thread}\"."));
        }
        if let Some(requested) = self.requested {
            words.say(format!("The request was for {requested}."));
        }
        if self.locked_out {
            words.say(
                "The heap had room: the allocation gave up waiting for JNI critical sections.",
            );
            return words.advise(&[MORE_LOCKER_RETRIES, VERIFY_FIX]);
        }
        words.say(known.points_at);
        self.tell_sizes(kind, words);
        if self.heap_dumped && known.dumps {
            words.say("The JVM wrote a heap dump: open that first.");
        }
        if self.fatal && known.dumps {
            words.say("The JVM exited because of it.");
        }
        self.advise(kind, words);
    }

    fn tell_sizes(&self, kind: OomKind, words: &mut Words) {
        let setup = &words.jvm.setup;
        match (kind, self.limit) {
            (OomKind::DirectBuffer, Some(limit)) => words.say(format!("The limit is {limit}.")),
            (OomKind::Killed, Some(resident)) => {
                words.say(format!("It held {resident} at the time."))
            }
            _ => {}
        }
        if !matches!(kind, OomKind::Killed | OomKind::NativeCrash) {
            return;
        }
        if let Some((heap, limit)) = setup.max_heap.zip(setup.memory_limit) {
            words.say(format!("The maximum heap is {heap}, under a memory limit of {limit}."));
        }
        if let Some(used) = self.peak_used {
            words.say(format!("No collection left more than {used} in the heap."));
        }
    }

    fn advise(&self, kind: OomKind, words: &mut Words) {
        let known = triage::knowledge(kind);
        let doubled = self.limit.map(|limit| round_up(limit.scaled(2.0)));
        let in_heap = matches!(kind, OomKind::Heap | OomKind::GcOverhead);
        if in_heap {
            words.advise(&[PROTECT_REPLICAS]);
        }
        if !(in_heap && self.heap_dumped) {
            words.advise(&[known.first_step]);
        }
        match kind {
            OomKind::Metaspace => words.advise_more_metaspace(self.peak_used),
            OomKind::ClassSpace => words.advise(&[MORE_CLASS_SPACE]),
            OomKind::DirectBuffer => words.advise_size(MORE_DIRECT_MEMORY, doubled),
            OomKind::NativeThread => words.advise(&[THREAD_DUMP]),
            OomKind::NativeCrash => words.advise(&[NATIVE_MEMORY_TRACKING]),
            OomKind::Killed if words.jvm.setup.memory_limit.is_none() => {
                words.advise(&[POD_LIMITS, PREVIOUS_LOGS]);
            }
            _ => {}
        }
        if in_heap && !words.jvm.layers.contains(&EvidenceKind::GcLog) {
            words.advise(&[GC_LOG]);
        }
        if known.dumps && !self.heap_dumped {
            words.advise(&[DUMP_ON_OOM]);
        }
        words.advise(&[VERIFY_FIX]);
    }
}
