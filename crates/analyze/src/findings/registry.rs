//! The rule behind every finding.

use pausetrail_report::FindingId;

use super::rule::FindingKind;
use super::*;

/// Lists the module of each rule. An id that has no rule here fails to compile.
macro_rules! rules {
    ($($($module:ident)::+ => $id:ident,)*) => {
        /// The kind of finding with this id, unless it is of a later release.
        pub fn finding_kind(id: FindingId) -> Option<&'static FindingKind> {
            match id {
                $(FindingId::$id => {
                    Some(&const { FindingKind::of::<$($module)::+::$id>(FindingId::$id) })
                })*
                FindingId::Unknown => None,
            }
        }

        /// Apart from the words, so that the page holds no checks and its readers no sentences.
        pub(super) fn check(id: FindingId, context: &Context) -> Option<Finding> {
            match id {
                $(FindingId::$id => rule::check::<$($module)::+::$id>(id, context),)*
                FindingId::Unknown => None,
            }
        }
    };
}

rules! {
    machine::cpu_starvation => CpuStarvation,
    machine::high_sys_time => HighSysTime,
    machine::host_memory_short => HostMemoryShort,
    machine::thread_start_failure => ThreadStartFailure,
    machine::unexplained_stall => UnexplainedStall,
    memory::aborted_marking => AbortedMarking,
    memory::allocation_pacing => AllocationPacing,
    memory::allocation_stall => AllocationStall,
    memory::code_cache_pressure => CodeCachePressure,
    memory::concurrent_mode_failure => ConcurrentModeFailure,
    memory::constant_marking => ConstantMarking,
    memory::degenerated_gc => DegeneratedGc,
    memory::evacuation_failure => EvacuationFailure,
    memory::full_gc_fallback => FullGcFallback,
    memory::gc_locker => GcLocker,
    memory::heap_exhaustion => HeapExhaustion,
    memory::heap_resizing => HeapResizing,
    memory::humongous_pressure => HumongousPressure,
    memory::large_allocations => LargeAllocations,
    memory::leak_not_gone => LeakNotGone,
    memory::live_set_growth => LiveSetGrowth,
    memory::live_set_levelled => LiveSetLevelled,
    memory::metaspace_pressure => MetaspacePressure,
    memory::old_generation_fragmented => OldGenerationFragmented,
    memory::old_generation_high => OldGenerationHigh,
    memory::premature_promotion => PrematurePromotion,
    memory::promotion_failure => PromotionFailure,
    memory::promotion_guarantee => PromotionGuarantee,
    memory::tight_heap => TightHeap,
    memory::tlab_waste => TlabWaste,
    native::class_loader_copies => ClassLoaderCopies,
    native::cpu_throttling => CpuThrottling,
    native::large_direct_memory => LargeDirectMemory,
    native::memory_limit => MemoryLimit,
    native::native_growth => NativeGrowth,
    native::untracked => UntrackedNativeMemory,
    oom => OomArraySize,
    oom => OomClassSpace,
    oom => OomCodeCache,
    oom => OomDirectBuffer,
    oom => OomGcOverhead,
    oom => OomHeap,
    oom => OomKilled,
    oom => OomMetaspace,
    oom => OomNative,
    oom => OomNativeThread,
    oom => OomUnknown,
    reported::buffer_leak => BufferLeak,
    reported::full_gcs_with_room => FullGcsWithRoom,
    reported::heap_reading => HeapReading,
    reported::jvm_crash => JvmCrash,
    reported::killed_by_signal => KilledBySignal,
    reported::long_stops => LongStops,
    reported::memory_guard => MemoryGuard,
    requested::diagnostic_gc => DiagnosticGc,
    requested::diagnostic_stops => DiagnosticStops,
    requested::explicit_gc => ExplicitGc,
    settings::accidental_serial => AccidentalSerial,
    settings::container_headroom => ContainerHeadroom,
    settings::container_restarted => ContainerRestarted,
    settings::counterproductive_flags => CounterproductiveFlags,
    settings::default_heap => DefaultHeap,
    settings::dropped_lines => DroppedLines,
    settings::missing_evidence => MissingEvidence,
    stops::pause_overrun => PauseOverrun,
    stops::unfinished_stop => UnfinishedStop,
    stops::gc_overhead => GcOverhead,
    stops::long_pauses => LongPauses,
    stops::long_vm_operation => LongVmOperation,
    stops::safepoint_storm => SafepointStorm,
    stops::slow_requests => SlowRequests,
    stops::slow_safepoint => SlowSafepoint,
    heap::heap_holder => HeapHolder,
    heap::class_loader_leak => ClassLoaderLeak,
    heap::direct_buffer_holder => DirectBufferHolder,
    heap::sampled_holder => SampledHolder,

    threads::deadlock => Deadlock,
    threads::hot_thread => HotThread,
    threads::lock_contention => LockContention,
    threads::pool_exhaustion => PoolExhaustion,
    threads::thread_growth => ThreadGrowth,
}

pub fn finding_kinds() -> impl Iterator<Item = &'static FindingKind> {
    FindingId::ALL.iter().filter_map(|&id| finding_kind(id))
}
