//! The ways to run out of memory, Java exceptions or not.

use serde::{Deserialize, Serialize};

use crate::{Bytes, Moment, Name, Place};

/// One failure, however many lines reported it.
#[derive(Clone, Debug, PartialEq)]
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
    /// The direct memory limit, or the resident size of a killed process.
    pub limit: Option<Bytes>,
    /// The JVM said that it exits or aborts, or it was killed.
    pub fatal: bool,
    /// The process that was killed or crashed, where the report names it.
    pub pid: Option<u32>,
    pub place: Place,
}

impl Oom {
    pub fn new(kind: OomKind, place: Place) -> Self {
        Self {
            at: None,
            kind,
            message: None,
            thread: None,
            frames: Vec::new(),
            requested: None,
            limit: None,
            fatal: false,
            pid: None,
            place,
        }
    }

    /// A kill from outside the JVM, which is always fatal.
    pub fn killed(message: Name, place: Place) -> Self {
        Self { message: Some(message), fatal: true, ..Self::new(OomKind::Killed, place) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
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
    Unknown,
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
];

impl OomKind {
    /// The kind that the text after `OutOfMemoryError: ` stands for.
    pub fn of_message(message: &[u8]) -> Self {
        let starts_with = |start: &str| {
            message.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start.as_bytes()))
        };
        let contains = |words: &str| message.windows(words.len()).any(|it| it == words.as_bytes());
        match MESSAGES.iter().find(|(start, _)| starts_with(start)) {
            Some(&(_, kind)) => kind,
            // Netty keeps an account of direct memory of its own.
            None if contains("of direct memory") => Self::DirectBuffer,
            None if contains("Out of swap space") => Self::NativeAllocation,
            None => Self::Unknown,
        }
    }
}
