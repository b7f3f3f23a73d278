//! Names text that is often mistaken for HotSpot's.

use std::collections::BTreeMap;

use pausetrail_model::{Source, SourceId};

use super::{OF_ANY_VM, has_only};
use crate::cursor;

/// How much of each end of a source is kept. A runtime's last words are at the end.
const KEPT: usize = 32 << 10;

/// Other virtual machines for Java. They throw the same errors, but our advice does not apply.
const OTHER_VMS: &[(&[&str], &str)] = &[
    (
        &["<verbosegc", "<exclusive-start ", "<gc-start ", "<gc-op ", "<af type=", "JVMDUMP0"],
        "This is output of OpenJ9 (IBM J9 or Semeru), and only HotSpot's is read. Use IBM's GCMV \
         for it, or give the GC log of a HotSpot JVM.",
    ),
    (
        &[
            "1TISIGINFO",
            "subcomponent dump routine",
            "1STHEAPTOTAL",
            "1STSEGTOTAL",
            "1MEMUSER",
            "1STGCHTYPE",
            "3STHSTTYPE",
            "3XMTHREADINFO",
            "4XESTACKTRACE",
            "1CIJAVAVERSION",
        ],
        "This is a javacore of OpenJ9 (IBM J9 or Semeru), and only HotSpot's output is read. Open it \
         in IBM's Thread and Monitor Dump Analyzer.",
    ),
    (
        &[
            "AllocSpace objects",
            "AllocSpace bytes",
            "GC_CONCURRENT freed",
            "GC_FOR_ALLOC freed",
            "byte allocation with ",
            "OutOfMemoryError: pthread_create (",
            "bitmap size exceeds VM budget",
        ],
        "This is output of the Android runtime, whose collectors are not HotSpot's. Use Android \
         Studio's memory profiler for it, or give the GC log of a HotSpot JVM.",
    ),
    (
        &["[YC#", "[OC#"],
        "This is output of JRockit, and only HotSpot's is read. Give the GC log of a HotSpot JVM.",
    ),
];

/// Each sign is enough alone, and the first identity that has one counts.
const IDENTITIES: &[(&[&str], &str)] = &[
    (
        &[
            "Last few GCs",
            "JavaScript heap out of memory",
            " ms: Scavenge ",
            " ms: Mark-sweep ",
            " ms: Mark-Compact ",
            "v8::internal::",
        ],
        "This is output of V8 (Node.js), not of a JVM. Its heap is set with --max-old-space-size. \
         Give a JVM's GC log here.",
    ),
    (
        &[" ms clock, ", "fatal error: runtime: out of memory", "goroutine 1 ["],
        "This is output of the Go runtime, not of a JVM. Use `go tool pprof` or `go tool trace` \
         for it, or give a JVM's GC log.",
    ),
    (
        &["System.OutOfMemoryException", "DotNETRuntime", "[System.Runtime]"],
        "This is output of .NET, not of a JVM. Use dotnet-counters or PerfView for it, or give a \
         JVM's GC log.",
    ),
    (
        &["Heap Before GC"],
        "This is a table of `jfr view`, which is not read. Give the recording itself, or the output of \
         `jfr print --events 'jdk.GarbageCollection,jdk.GCPhasePause,jdk.GCHeapSummary' FILE`.",
    ),
    (
        &["Size (bytes)"],
        "This is the output of `jfr summary`, which counts events but has no durations. Give the \
         recording itself, or the output of `jfr print --events \
         'jdk.GarbageCollection,jdk.GCPhasePause,jdk.GCHeapSummary,jdk.Safepoint*,\
         jdk.ExecuteVMOperation' FILE`.",
    ),
    (
        &["Full thread dump ", "java.lang.Thread.State: ", " nid=0x", "\"threadDump\""],
        "This is a part of a thread dump with no thread's stack in it. Give the whole output of \
         `jcmd PID Thread.print -l`.",
    ),
    (
        &["JAVA PROFILE 1.0"],
        "This is a heap dump that was pasted or saved as text, which damages it. Open the file.",
    ),
    (
        &["Native memory tracking is not enabled"],
        "This JVM does not track its native memory, which needs a restart with \
         -XX:NativeMemoryTracking=summary. `pausetrail collect PID` reads what can be known without.",
    ),
    (
        &["Gradle build daemon disappeared unexpectedly"],
        "Gradle lost its daemon, which was killed or crashed, and this does not say which. Give the \
         hs_err file if there is one, or else what `dmesg -T | grep -i 'killed process'` prints.",
    ),
    (
        &["invoked oom-killer", "Killed process "],
        "The kernel ran out of memory, but these lines show no Java process being killed. Give \
         the line `Killed process PID (java)`, or the GC log.",
    ),
    (
        &["\"duration_ms\":", "\"durationMs\":", "\"latency_ms\":", "\"response_time\":"],
        "These look like request times, which need a time and a duration in one JSON object on each \
         line, as `jq -c '.[]'` writes them. Give them with the GC log.",
    ),
];

/// The start and the end of a source.
#[derive(Default)]
pub(crate) struct Sample {
    head: Vec<u8>,
    tail: Vec<u8>,
}

impl Sample {
    pub fn add(&mut self, text: &[u8]) {
        let (head, rest) = text.split_at(text.len().min(KEPT - self.head.len()));
        self.head.extend_from_slice(head);
        if rest.len() >= KEPT {
            self.tail.clear();
        } else if self.tail.len() > 2 * KEPT {
            self.tail.drain(..self.tail.len() - KEPT);
        }
        self.tail.extend_from_slice(&rest[rest.len().saturating_sub(KEPT)..]);
    }

    fn identify(&self) -> Option<Identity> {
        if self.head.iter().chain(&self.tail).all(|byte| byte.is_ascii_whitespace() || *byte == 0) {
            return Some(Identity::Blank);
        }
        let has = |sign| cursor::contains(&self.head, sign) || cursor::contains(&self.tail, sign);
        let among = |identities: &'static [(&[&str], &str)]| {
            identities.iter().find(|(signs, _)| signs.iter().copied().any(has)).map(|it| it.1)
        };
        among(OTHER_VMS).map(Identity::OtherVm).or_else(|| among(IDENTITIES).map(Identity::Known))
    }
}

#[derive(Clone, Copy)]
pub(super) enum Identity {
    Blank,
    /// What the text is, and what to give instead.
    Known(&'static str),
    /// The same, for text whose errors are not to be analysed either.
    OtherVm(&'static str),
}

/// What each source looks like, for if it turns out to hold nothing that we read.
#[derive(Clone, Default)]
pub(crate) struct Identities(BTreeMap<SourceId, Identity>);

impl Identities {
    pub fn note(&mut self, id: SourceId, source: &Source, sample: &Sample) {
        // Any other kind of evidence shows that the text is ours.
        if has_only(source, OF_ANY_VM) {
            self.0.extend(sample.identify().map(|identity| (id, identity)));
        }
    }

    pub(super) fn of(&self, source: SourceId) -> Option<Identity> {
        self.0.get(&source).copied()
    }
}
