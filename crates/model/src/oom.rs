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
