//! The words for an error that Java code could catch.

use super::{Failure, often};
use crate::findings::prelude::*;
use crate::findings::reported::memory_guard::ROOMY_BUILD;
use crate::triage;

impl Failure {
    pub(super) fn tell_thrown(&self, kind: OomKind, words: &mut Words) {
        let known = triage::knowledge(kind);
        words.open(format!("{}{}", self.event(kind), often(words)));
        if self.locked_out {
            words.say(
                "The heap had room: the allocation gave up waiting for JNI critical sections.",
            );
            return words.advise(&[MORE_LOCKER_RETRIES, VERIFY_FIX]);
        }
        match self.heap_fullness.filter(|_| kind == OomKind::Heap).map(roughly) {
            Some(full) if full >= TIGHT_HEAP => words.say(format!("The heap was {full} full.")),
            Some(full) => words
                .say(format!("The heap was only {full} full, which points at one large request.")),
            None => words.say(self.meaning(kind).unwrap_or(known.points_at)),
        }
        self.tell_where(words);
        if self.heap_dumped && known.dumps {
            words.say("The JVM wrote a heap dump: open that first.");
        }
        if self.fatal && known.dumps {
            words.say("The JVM exited because of it.");
        }
        if !self.advise_framework(kind, words) {
            self.advise_jvm(kind, words);
        }
    }

    fn event(&self, kind: OomKind) -> String {
        let limit = phrase(" of ", self.limit);
        match (kind, self.framework) {
            (OomKind::DirectBuffer, Some(Framework::NettyCounter)) => {
                format!("Netty's buffers reached its own limit{limit}")
            }
            (OomKind::DirectBuffer, Some(Framework::Netty)) => {
                format!("Netty's buffers reached the limit{limit} (OutOfMemoryError)")
            }
            (OomKind::DirectBuffer, Some(Framework::Flink)) => {
                format!("Flink's direct buffers reached their limit{limit} (OutOfMemoryError)")
            }
            (OomKind::DirectBuffer, _) => {
                format!("direct buffers reached their limit{limit} (OutOfMemoryError)")
            }
            (OomKind::Heap, Some(Framework::KafkaReceive)) => {
                "Kafka failed to allocate an incoming message, which often means a TLS mismatch \
                 and no leak"
                    .to_owned()
            }
            (OomKind::Heap | OomKind::GcOverhead, Some(Framework::SparkBroadcast)) => {
                "Spark ran out of memory for a table that it was broadcasting".to_owned()
            }
            (OomKind::NativeAllocation, _) if self.for_direct_buffer => {
                "the operating system refused memory for a direct buffer (OutOfMemoryError)"
                    .to_owned()
            }
            (OomKind::Metaspace | OomKind::ClassSpace | OomKind::CodeCache, _)
                if self.limit.is_some() =>
            {
                format!("{}, at the limit{limit}", triage::knowledge(kind).event)
            }
            _ => triage::knowledge(kind).event.to_owned(),
        }
    }

    fn meaning(&self, kind: OomKind) -> Option<&'static str> {
        if kind == OomKind::NativeAllocation && self.for_direct_buffer {
            return Some(
                "The host or a limit on the process ran out before MaxDirectMemorySize did.",
            );
        }
        Some(match (kind, self.framework?) {
            (OomKind::DirectBuffer, Framework::NettyCounter) => {
                "Netty counts this memory itself: the JDK's direct BufferPool does not show it, and \
                 no collection frees it."
            }
            (OomKind::Heap, Framework::KafkaReceive) => {
                "A plaintext client on a TLS port takes the reply for a length of about 350 MB. If \
                 this client had been working, the heap is really full or the fetch too large."
            }
            (OomKind::Heap | OomKind::GcOverhead, Framework::SparkBroadcast) => {
                "The driver holds the whole table in its heap before it sends it to the executors."
            }
            _ => return None,
        })
    }

    fn tell_where(&self, words: &mut Words) {
        let method = phrase(" in ", self.method.as_ref());
        let thread = phrase(" on the thread ", self.thread.as_ref().map(|it| format!("\"{it}\"")));
        let place = method + &thread + &phrase(", asking for ", self.requested);
        if !place.is_empty() {
            words.say(format!("It failed{place}."));
        }
    }

    /// Answers whether the framework has settings of its own, which replace the JVM's flags.
    fn advise_framework(&self, kind: OomKind, words: &mut Words) -> bool {
        use Framework::*;
        use OomKind::{DirectBuffer, GcOverhead, Heap, Metaspace};
        let Some(framework) = self.framework else { return false };
        match (kind, framework) {
            (Heap, KafkaReceive) => words.advise(&[KAFKA_PROTOCOL, PROBE_TLS, HEAP_DUMP]),
            (Heap | GcOverhead, SparkBroadcast) => {
                words.advise(&[SPARK_NO_BROADCAST, SPARK_TABLE_SIZE, SPARK_DRIVER_MEMORY]);
            }
            (Heap | GcOverhead, Spark) => words.advise(&[SPARK_TASKS, SPARK_MEMORY]),
            (Heap | GcOverhead, Flink) => words.advise(&[HEAP_DUMP, FLINK_HEAP]),
            (Metaspace, Flink) => words.advise(&[CLASS_LOADERS, FLINK_METASPACE]),
            (DirectBuffer, Flink) => words.advise(&[RETURN_BUFFERS, FLINK_DIRECT_MEMORY]),
            (DirectBuffer, Netty | NettyCounter) => {
                words.advise(&[NETTY_GAUGE, NETTY_LEAK_DETECTOR]);
                words.advise_size(MORE_DIRECT_MEMORY, self.doubled_limit());
            }
            (Heap | GcOverhead, Gradle) => {
                words.advise(&[STOP_DAEMONS, FEWER_WORKERS]);
                let doubled = words.jvm.setup.max_heap.map(|heap| heap.scaled(2.0));
                words.advise_size(GRADLE_HEAP, doubled.or(Some(ROOMY_BUILD)));
            }
            (Metaspace, Gradle) => {
                words.advise(&[STOP_DAEMONS]);
                words.advise_size(GRADLE_METASPACE, Some(ROOMY_BUILD.scaled(0.25)));
            }
            (Heap | GcOverhead | Metaspace, Maven) => words.advise(&[MAVEN_MEMORY, DUMP_ON_OOM]),
            _ => return false,
        }
        true
    }

    fn doubled_limit(&self) -> Option<Bytes> {
        self.limit.map(|limit| round_up(limit.scaled(2.0)))
    }

    fn advise_jvm(&self, kind: OomKind, words: &mut Words) {
        let known = triage::knowledge(kind);
        let in_heap = matches!(kind, OomKind::Heap | OomKind::GcOverhead);
        if in_heap {
            words.advise(&[PROTECT_REPLICAS]);
        }
        // A JVM that has exited cannot be asked for a dump.
        match (in_heap, self.heap_dumped, self.fatal) {
            (true, true, _) => words.advise(&[ADD_THE_DUMP]),
            (true, false, true) => {}
            _ => words.advise(&[known.first_step]),
        }
        match kind {
            OomKind::Heap | OomKind::GcOverhead => words.advise_more_heap(None),
            OomKind::Metaspace if self.limit.is_some() => {
                words.advise_size(MORE_METASPACE, self.doubled_limit());
            }
            OomKind::Metaspace => words.advise_more_metaspace(self.peak_used),
            OomKind::CodeCache => words.advise(&[WATCH_CODE_CACHE]),
            OomKind::ClassSpace => words.advise(&[MORE_CLASS_SPACE]),
            OomKind::DirectBuffer => words.advise_size(MORE_DIRECT_MEMORY, self.doubled_limit()),
            OomKind::NativeThread => words.advise(&[THREAD_DUMP, BOUND_THREADS]),
            OomKind::NativeAllocation => words.advise(&[RELEASE_NATIVE_MEMORY]),
            OomKind::MapFailed => words.advise(&[MORE_MAPPINGS]),
            _ => {}
        }
        if known.dumps && !self.heap_dumped {
            words.advise(&[DUMP_ON_OOM]);
        }
        if in_heap && !words.jvm.layers.contains(&EvidenceKind::GcLog) {
            words.advise(&[GC_LOG]);
        }
        if in_heap {
            words.advise(&[VERIFY_FIX]);
        }
    }
}
