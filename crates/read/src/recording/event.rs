//! The events that are read, and what every form of a recording can say about one.

use std::borrow::Cow;

use pausetrail_model::{Activity, Bytes, Gauge, Name, Nanos, Place, WallTime};

use super::names::{NameId, Names, StackId};

/// One event in any form. A field that is absent, null or unreadable is `None`.
pub(super) trait Event {
    fn place(&self) -> Place;

    /// A count, an id or a number of bytes, reached through nested fields.
    fn number(&self, path: &[&str]) -> Option<u64>;

    fn length(&self, field: &str) -> Option<Nanos>;

    fn instant(&self, field: &str) -> Option<WallTime>;

    /// A string, or a boolean or an integer spelled out.
    fn text(&self, field: &str) -> Option<Cow<'_, str>>;

    fn thread(&self, field: &str, names: &mut Names) -> Option<NameId>;

    fn class(&self, field: &str, names: &mut Names) -> Option<NameId>;

    /// The innermost `depth` frames.
    fn stack(&self, depth: usize, names: &mut Names) -> Option<StackId>;

    fn thread_name(&self, field: &str, names: &mut Names) -> Option<Name> {
        self.thread(field, names).map(|id| names.name(id))
    }

    fn start(&self) -> Option<WallTime> {
        self.instant("startTime")
    }

    fn size(&self, path: &[&str]) -> Option<Bytes> {
        self.number(path).map(Bytes)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Gc(GcPart),
    Stop(StopPart),
    Sample(Sampled),
    Fact(Fact),
    JvmInformation,
    Stall,
    Memory(MemoryEvent),
    Wait(Waited),
    ThreadDump,
    /// The only sign that async-profiler wrote the recording, and of how it was run.
    Setting,
    /// With `--ttsp`, the time that one safepoint waited.
    ProfilerWindow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Waited {
    Monitor,
    /// Or in `Object.wait()`.
    Parked,
    Outside(Activity),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum MemoryEvent {
    /// With the field that holds its value.
    Gauge(Gauge, &'static str),
    Tracked,
    Throttling,
}

/// Events that share a `gcId`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum GcPart {
    Collection,
    Pause,
    Phase,
    Young,
    Old,
    G1Type,
    Heap,
    G1Heap,
    ParallelHeap,
    Metaspace,
    Cpu,
    EvacuationFailed,
    PromotionFailed,
    ConcurrentModeFailure,
}

/// Events that share a `safepointId`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum StopPart {
    Begin,
    Synchronisation,
    Operation,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sampled {
    SystemGc,
    Execution,
    /// The throttled sample of JDK 16 and later.
    Allocation,
    NewTlab,
    OutsideTlab,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fact {
    Collectors,
    HeapLimits,
    Memory,
    Container,
    Flag,
}

impl Kind {
    /// `None` for the many events that say nothing about stops, memory or waits.
    pub fn of(name: &str) -> Option<Self> {
        if name == "profiler.Window" {
            return Some(Self::ProfilerWindow);
        }
        let gauge = |gauge, field| Self::Memory(MemoryEvent::Gauge(gauge, field));
        Some(match name.strip_prefix("jdk.")? {
            "GarbageCollection" => Self::Gc(GcPart::Collection),
            "GCPhasePause" => Self::Gc(GcPart::Pause),
            "GCPhasePauseLevel1" => Self::Gc(GcPart::Phase),
            "YoungGarbageCollection" => Self::Gc(GcPart::Young),
            "OldGarbageCollection" => Self::Gc(GcPart::Old),
            "G1GarbageCollection" => Self::Gc(GcPart::G1Type),
            "GCHeapSummary" => Self::Gc(GcPart::Heap),
            "G1HeapSummary" => Self::Gc(GcPart::G1Heap),
            "PSHeapSummary" => Self::Gc(GcPart::ParallelHeap),
            "MetaspaceSummary" => Self::Gc(GcPart::Metaspace),
            "GCCPUTime" => Self::Gc(GcPart::Cpu),
            "EvacuationFailed" => Self::Gc(GcPart::EvacuationFailed),
            "PromotionFailed" => Self::Gc(GcPart::PromotionFailed),
            "ConcurrentModeFailure" => Self::Gc(GcPart::ConcurrentModeFailure),
            "SafepointBegin" => Self::Stop(StopPart::Begin),
            "SafepointStateSynchronization" => Self::Stop(StopPart::Synchronisation),
            "ExecuteVMOperation" => Self::Stop(StopPart::Operation),
            "SafepointEnd" => Self::Stop(StopPart::End),
            "SystemGC" => Self::Sample(Sampled::SystemGc),
            "ExecutionSample" => Self::Sample(Sampled::Execution),
            "ObjectAllocationSample" => Self::Sample(Sampled::Allocation),
            "ObjectAllocationInNewTLAB" => Self::Sample(Sampled::NewTlab),
            "ObjectAllocationOutsideTLAB" => Self::Sample(Sampled::OutsideTlab),
            "GCConfiguration" => Self::Fact(Fact::Collectors),
            "GCHeapConfiguration" => Self::Fact(Fact::HeapLimits),
            "PhysicalMemory" => Self::Fact(Fact::Memory),
            "ContainerConfiguration" => Self::Fact(Fact::Container),
            "BooleanFlag" | "IntFlag" | "UnsignedIntFlag" | "LongFlag" | "UnsignedLongFlag"
            | "StringFlag" => Self::Fact(Fact::Flag),
            "JVMInformation" => Self::JvmInformation,
            "ResidentSetSize" => gauge(Gauge::Resident, "size"),
            "DirectBufferStatistics" => gauge(Gauge::DirectBuffers, "memoryUsed"),
            "JavaThreadStatistics" => gauge(Gauge::Threads, "activeCount"),
            "NativeMemoryUsage" => Self::Memory(MemoryEvent::Tracked),
            "ContainerCPUThrottling" => Self::Memory(MemoryEvent::Throttling),
            "ZAllocationStall" => Self::Stall,
            "JavaMonitorEnter" => Self::Wait(Waited::Monitor),
            "ThreadPark" | "JavaMonitorWait" => Self::Wait(Waited::Parked),
            "SocketRead" | "SocketWrite" => Self::Wait(Waited::Outside(Activity::Network)),
            "FileRead" | "FileWrite" | "FileForce" => Self::Wait(Waited::Outside(Activity::File)),
            "ThreadSleep" => Self::Wait(Waited::Outside(Activity::Sleep)),
            "ThreadDump" => Self::ThreadDump,
            "ActiveSetting" => Self::Setting,
            _ => return None,
        })
    }
}
