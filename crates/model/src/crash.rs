//! What a crash report (an hs_err file) says of the JVM's end.

use crate::labelled::labelled;
use crate::{Bytes, Name, Nanos};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Crash {
    /// The JVM gave up for lack of memory. That failure is also an [`Oom`](crate::Oom).
    pub out_of_memory: bool,
    /// Such as `SIGSEGV` or `EXCEPTION_ACCESS_VIOLATION`.
    pub signal: Option<Name>,
    /// Where a check of the JVM's own failed, such as `safepoint.cpp:310`.
    pub failed_check: Option<Name>,
    /// The `Problematic frame`.
    pub frame: Option<CrashFrame>,
    /// The Java methods under it, innermost first.
    pub java_frames: Vec<Name>,
    pub thread: Option<Name>,
    /// The thread was one of the collector's.
    pub in_gc_thread: bool,
    /// The method that the thread was compiling.
    pub compiling: Option<Name>,
    pub java_threads: Option<u32>,
    pub uptime: Option<Nanos>,
    pub pid: Option<u32>,
    /// The report goes beyond its header, but stops before its section on the system.
    pub is_cut: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct CrashFrame {
    pub code: CodeKind,
    pub library: Option<Name>,
    /// The function or the Java method.
    pub symbol: Option<Name>,
}

labelled! {
    /// Whose code a frame is.
    pub enum CodeKind {
        Native = "Native",
        Jvm = "Jvm",
        Compiled = "Compiled",
        Interpreted = "Interpreted",
        /// Code that the JVM generates, such as an array copy.
        Stub = "Stub",
    }
}

/// The memory of the machine, as a crash report or `VM.info` gives it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HostMemory {
    pub total: Option<Bytes>,
    /// Linux's `MemAvailable`, or what Windows calls free.
    pub available: Option<Bytes>,
    /// This and the rest are of the JVM's own process.
    pub container_limit: Option<Bytes>,
    pub address_space_limit: Option<Bytes>,
    pub mappings: Option<u64>,
    pub mapping_limit: Option<u64>,
}
