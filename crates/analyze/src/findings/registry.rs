//! The rule behind every finding.

use pausetrail_report::FindingId;

use super::rule::FindingKind;
use super::*;

/// An id that has no rule here fails to compile.
macro_rules! rules {
    ($($id:ident => $rule:ty,)*) => {
        /// The kind of finding with this id, unless it is of a later release.
        pub fn finding_kind(id: FindingId) -> Option<&'static FindingKind> {
            match id {
                $(FindingId::$id => Some(&const { FindingKind::of::<$rule>(FindingId::$id) }),)*
                FindingId::Unknown => None,
            }
        }

        /// Apart from the words, so that the page holds no checks and its readers no sentences.
        pub(super) fn check(id: FindingId, context: &Context) -> Option<Finding> {
            match id {
                $(FindingId::$id => rule::check::<$rule>(id, context),)*
                FindingId::Unknown => None,
            }
        }
    };
}

rules! {
    CpuStarvation => machine::cpu_starvation::CpuStarvation,
    HighSysTime => machine::high_sys_time::HighSysTime,
    HostMemoryShort => machine::host_memory_short::HostMemoryShort,
    ThreadStartFailure => machine::thread_start_failure::ThreadStartFailure,
    UnexplainedStall => machine::unexplained_stall::UnexplainedStall,
    AbortedMarking => memory::aborted_marking::AbortedMarking,
    AllocationPacing => memory::allocation_pacing::AllocationPacing,
    AllocationStall => memory::allocation_stall::AllocationStall,
    CodeCachePressure => memory::code_cache_pressure::CodeCachePressure,
    ConcurrentModeFailure => memory::concurrent_mode_failure::ConcurrentModeFailure,
    ConstantMarking => memory::constant_marking::ConstantMarking,
    DegeneratedGc => memory::degenerated_gc::DegeneratedGc,
    EvacuationFailure => memory::evacuation_failure::EvacuationFailure,
    FullGcFallback => memory::full_gc_fallback::FullGcFallback,
    GcLocker => memory::gc_locker::GcLocker,
    HeapExhaustion => memory::heap_exhaustion::HeapExhaustion,
    HeapResizing => memory::heap_resizing::HeapResizing,
    HumongousPressure => memory::humongous_pressure::HumongousPressure,
    LargeAllocations => memory::large_allocations::LargeAllocations,
    LeakNotGone => memory::leak_not_gone::LeakNotGone,
    LiveSetGrowth => memory::live_set_growth::LiveSetGrowth,
    LiveSetLevelled => memory::live_set_levelled::LiveSetLevelled,
    MetaspacePressure => memory::metaspace_pressure::MetaspacePressure,
    OldGenerationFragmented => memory::old_generation_fragmented::OldGenerationFragmented,
    OldGenerationHigh => memory::old_generation_high::OldGenerationHigh,
    PrematurePromotion => memory::premature_promotion::PrematurePromotion,
    PromotionFailure => memory::promotion_failure::PromotionFailure,
    PromotionGuarantee => memory::promotion_guarantee::PromotionGuarantee,
    TightHeap => memory::tight_heap::TightHeap,
    TlabWaste => memory::tlab_waste::TlabWaste,
    ClassLoaderCopies => native::class_loader_copies::ClassLoaderCopies,
    CpuThrottling => native::cpu_throttling::CpuThrottling,
    LargeDirectMemory => native::large_direct_memory::LargeDirectMemory,
    MemoryLimit => native::memory_limit::MemoryLimit,
    NativeGrowth => native::native_growth::NativeGrowth,
    UntrackedNativeMemory => native::untracked::UntrackedNativeMemory,
    OomArraySize => oom::OomArraySize,
    OomClassSpace => oom::OomClassSpace,
    OomCodeCache => oom::OomCodeCache,
    OomDirectBuffer => oom::OomDirectBuffer,
    OomGcOverhead => oom::OomGcOverhead,
    OomHeap => oom::OomHeap,
    OomKilled => oom::OomKilled,
    OomMetaspace => oom::OomMetaspace,
    OomNative => oom::OomNative,
    OomNativeThread => oom::OomNativeThread,
    OomUnknown => oom::OomUnknown,
    BufferLeak => reported::buffer_leak::BufferLeak,
    FullGcsWithRoom => reported::full_gcs_with_room::FullGcsWithRoom,
    HeapReading => reported::heap_reading::HeapReading,
    JvmCrash => reported::jvm_crash::JvmCrash,
    KilledBySignal => reported::killed_by_signal::KilledBySignal,
    LongStops => reported::long_stops::LongStops,
    MemoryGuard => reported::memory_guard::MemoryGuard,
    DiagnosticGc => requested::diagnostic_gc::DiagnosticGc,
    DiagnosticStops => requested::diagnostic_stops::DiagnosticStops,
    ExplicitGc => requested::explicit_gc::ExplicitGc,
    AccidentalSerial => settings::accidental_serial::AccidentalSerial,
    ContainerHeadroom => settings::container_headroom::ContainerHeadroom,
    ContainerRestarted => settings::container_restarted::ContainerRestarted,
    CounterproductiveFlags => settings::counterproductive_flags::CounterproductiveFlags,
    DefaultHeap => settings::default_heap::DefaultHeap,
    DroppedLines => settings::dropped_lines::DroppedLines,
    MissingEvidence => settings::missing_evidence::MissingEvidence,
    PauseOverrun => stops::pause_overrun::PauseOverrun,
    UnfinishedStop => stops::unfinished_stop::UnfinishedStop,
    GcOverhead => stops::gc_overhead::GcOverhead,
    LongPauses => stops::long_pauses::LongPauses,
    LongVmOperation => stops::long_vm_operation::LongVmOperation,
    SafepointStorm => stops::safepoint_storm::SafepointStorm,
    SlowRequests => stops::slow_requests::SlowRequests,
    SlowSafepoint => stops::slow_safepoint::SlowSafepoint,
    HeapHolder => heap::heap_holder::HeapHolder,
    ClassLoaderLeak => heap::class_loader_leak::ClassLoaderLeak,
    DirectBufferHolder => heap::direct_buffer_holder::DirectBufferHolder,
    SampledHolder => heap::sampled_holder::SampledHolder,

    Deadlock => threads::deadlock::Deadlock,
    HotThread => threads::hot_thread::HotThread,
    LockContention => threads::lock_contention::LockContention,
    PoolExhaustion => threads::pool_exhaustion::PoolExhaustion,
    ThreadGrowth => threads::thread_growth::ThreadGrowth,
}

pub fn finding_kinds() -> impl Iterator<Item = &'static FindingKind> {
    FindingId::ALL.iter().filter_map(|&id| finding_kind(id))
}
