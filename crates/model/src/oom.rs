//! The ways to run out of memory, Java exceptions or not.

use serde::{Deserialize, Serialize};

use crate::labelled::labelled;
use crate::{Bytes, Moment, Name, Place};

/// One failure, however many lines reported it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Oom {
    /// Application output often has no time.
    pub at: Option<Moment>,
    pub kind: OomKind,
    /// The text after `OutOfMemoryError: `, or the banner's or the kernel's sentence.
    pub message: Option<Name>,
    pub thread: Option<Name>,
    /// The top of the stack, innermost first.
    pub frames: Vec<Name>,
    /// The allocation that failed, where the message says.
    pub requested: Option<Bytes>,
    /// What a killed process held, or the direct memory in use.
    pub used: Option<Bytes>,
    /// The limit that was reached. For an evicted pod, the memory that it requested.
    pub limit: Option<Bytes>,
    /// The JVM said that it exits or aborts, or it was killed.
    pub fatal: bool,
    /// The process that was killed or crashed, where the report names it.
    pub pid: Option<u32>,
    /// The container or executor that was killed, where the report names no process.
    pub victim: Option<Name>,
    pub killer: Option<Killer>,
    pub framework: Option<Framework>,
    /// What the operating system refused, where it was not simply memory.
    pub refused: Option<Refused>,
    pub on_windows: bool,
    pub place: Place,
}

labelled! {
    /// Who ended a process. Where two speak of one kill, the later here knows better why.
    pub enum Killer {
        /// The kernel, at the limit of a cgroup.
        Cgroup = "Cgroup",
        Systemd = "Systemd",
        Docker = "Docker",
        Kubernetes = "Kubernetes",
        Ecs = "Ecs",
        CloudFoundry = "Cloud foundry",
        Heroku = "Heroku",
        Yarn = "Yarn",
        /// YARN's check of virtual memory.
        YarnVirtual = "Yarn virtual",
        /// The kubelet, because its node was low on memory.
        Eviction = "Eviction",
        /// The kernel, because the whole host was out of memory.
        Host = "Host",
    }
}

labelled! {
    /// Whose code failed, where that changes what to do.
    pub enum Framework {
        /// Netty, within the JDK's count of direct memory.
        Netty = "Netty",
        /// Netty's own count of direct memory.
        NettyCounter = "Netty counter",
        Flink = "Flink",
        Spark = "Spark",
        SparkBroadcast = "Spark broadcast",
        Gradle = "Gradle",
        Maven = "Maven",
        /// Kafka, allocating a message whose length it has just read from a socket.
        KafkaReceive = "Kafka receive",
    }
}

labelled! {
    pub enum Refused {
        /// A range of addresses, which the JVM reserves as it starts.
        AddressSpace = "Address space",
        Thread = "Thread",
    }
}

impl Oom {
    pub fn new(kind: OomKind, place: Place) -> Self {
        Self { kind, place, ..Self::default() }
    }

    /// A kill from outside the JVM, which is always fatal.
    pub fn killed(message: Name, killer: Option<Killer>, place: Place) -> Self {
        Self { message: Some(message), killer, fatal: true, ..Self::new(OomKind::Killed, place) }
    }
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum OomKind {
    Heap,
    GcOverhead,
    /// `Metaspace`, or `PermGen space` before JDK 8.
    Metaspace,
    ClassSpace,
    DirectBuffer,
    NativeThread,
    /// The JVM refused an array length: `Requested array size exceeds VM limit`.
    ArraySize,
    /// A collection, builder or string outgrew an array, and the class library threw.
    LibraryArraySize,
    MapFailed,
    /// A native allocation failed and Java code threw.
    NativeAllocation,
    /// The operating system refused memory, and the JVM crashed or could not start.
    NativeCrash,
    /// The kernel or the container runtime killed the process.
    Killed,
    /// No message, or one that we do not know.
    #[default]
    Unknown,
    /// No room for code that the JVM must generate. Before JDK 25 it is a `VirtualMachineError`.
    CodeCache,
}

/// How each message starts, in any letter case. The first match counts.
const MESSAGES: &[(&str, OomKind)] = &[
    ("Java heap", OomKind::Heap),
    ("Heap space", OomKind::Heap),
    ("Garbage-collected heap size exceeded", OomKind::Heap),
    ("GC overhead", OomKind::GcOverhead),
    ("Metaspace", OomKind::Metaspace),
    ("Metadata space", OomKind::Metaspace),
    ("PermGen", OomKind::Metaspace),
    ("Compressed class", OomKind::ClassSpace),
    ("Direct buffer", OomKind::DirectBuffer),
    ("Cannot reserve ", OomKind::DirectBuffer),
    ("unable to create new native", OomKind::NativeThread),
    ("unable to create native", OomKind::NativeThread),
    ("Requested array size", OomKind::ArraySize),
    ("Required array ", OomKind::LibraryArraySize),
    ("Required length exceeds", OomKind::LibraryArraySize),
    ("Requested string length", OomKind::LibraryArraySize),
    ("Overflow: String length", OomKind::LibraryArraySize),
    ("UTF16 String size", OomKind::LibraryArraySize),
    ("Repeating ", OomKind::LibraryArraySize),
    ("Encoded size is too large", OomKind::LibraryArraySize),
    ("Map failed", OomKind::MapFailed),
    ("Unable to allocate ", OomKind::NativeAllocation),
    ("C heap space", OomKind::NativeAllocation),
    ("Out of space in CodeCache", OomKind::CodeCache),
    ("Not enough memory to build and broadcast", OomKind::Heap),
];

/// What shows the kind anywhere in a message, as when a framework quotes the JVM's in its own.
const QUOTED: &[(&str, OomKind)] = &[
    ("of direct memory", OomKind::DirectBuffer),
    ("irect buffer memory", OomKind::DirectBuffer),
    ("direct out-of-memory error", OomKind::DirectBuffer),
    ("metaspace out-of-memory error", OomKind::Metaspace),
    ("Java heap space", OomKind::Heap),
    ("GC overhead limit", OomKind::GcOverhead),
    ("Out of swap space", OomKind::NativeAllocation),
];

impl OomKind {
    /// The kind that the text after `OutOfMemoryError: ` stands for.
    pub fn of_message(message: &[u8]) -> Self {
        let starts_with = |start: &str| {
            message.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start.as_bytes()))
        };
        let contains = |words: &str| message.windows(words.len()).any(|it| it == words.as_bytes());
        let own = MESSAGES.iter().find(|(start, _)| starts_with(start));
        let known = own.or_else(|| QUOTED.iter().find(|(words, _)| contains(words)));
        known.map_or(Self::Unknown, |&(_, kind)| kind)
    }
}
