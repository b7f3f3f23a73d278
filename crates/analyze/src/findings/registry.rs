//! Every finding there is.

use super::rule::FindingKind;
use super::{machine, memory, oom, requested, settings, stops};

/// Links name a finding by its place here, so add only at the end. Checks run in this order, and
/// each may ask what the earlier ones found.
static REGISTRY: &[FindingKind] = &[
    FindingKind::of::<oom::Oom<0>>(),
    FindingKind::of::<oom::Oom<1>>(),
    FindingKind::of::<oom::Oom<2>>(),
    FindingKind::of::<oom::Oom<3>>(),
    FindingKind::of::<oom::Oom<4>>(),
    FindingKind::of::<oom::Oom<5>>(),
    FindingKind::of::<oom::Oom<6>>(),
    FindingKind::of::<oom::Oom<7>>(),
    FindingKind::of::<oom::Oom<8>>(),
    FindingKind::of::<oom::Oom<9>>(),
    FindingKind::of::<memory::live_set_growth::LiveSetGrowth>(),
    FindingKind::of::<memory::heap_exhaustion::HeapExhaustion>(),
    FindingKind::of::<memory::tight_heap::TightHeap>(),
    FindingKind::of::<memory::old_generation_high::OldGenerationHigh>(),
    FindingKind::of::<memory::humongous_pressure::HumongousPressure>(),
    FindingKind::of::<memory::evacuation_failure::EvacuationFailure>(),
    FindingKind::of::<memory::promotion_failure::PromotionFailure>(),
    FindingKind::of::<memory::promotion_guarantee::PromotionGuarantee>(),
    FindingKind::of::<memory::concurrent_mode_failure::ConcurrentModeFailure>(),
    FindingKind::of::<memory::full_gc_fallback::FullGcFallback>(),
    FindingKind::of::<memory::aborted_marking::AbortedMarking>(),
    FindingKind::of::<memory::constant_marking::ConstantMarking>(),
    FindingKind::of::<memory::premature_promotion::PrematurePromotion>(),
    FindingKind::of::<memory::metaspace_pressure::MetaspacePressure>(),
    FindingKind::of::<memory::code_cache_pressure::CodeCachePressure>(),
    FindingKind::of::<memory::allocation_stall::AllocationStall>(),
    FindingKind::of::<memory::allocation_pacing::AllocationPacing>(),
    FindingKind::of::<memory::degenerated_gc::DegeneratedGc>(),
    FindingKind::of::<memory::gc_locker::GcLocker>(),
    FindingKind::of::<memory::tlab_waste::TlabWaste>(),
    FindingKind::of::<requested::explicit_gc::ExplicitGc>(),
    FindingKind::of::<requested::diagnostic_gc::DiagnosticGc>(),
    FindingKind::of::<stops::slow_safepoint::SlowSafepoint>(),
    FindingKind::of::<stops::safepoint_storm::SafepointStorm>(),
    FindingKind::of::<requested::diagnostic_stops::DiagnosticStops>(),
    FindingKind::of::<stops::long_vm_operation::LongVmOperation>(),
    FindingKind::of::<stops::long_pauses::LongPauses>(),
    FindingKind::of::<stops::gc_overhead::GcOverhead>(),
    FindingKind::of::<stops::slow_requests::SlowRequests>(),
    FindingKind::of::<machine::cpu_starvation::CpuStarvation>(),
    FindingKind::of::<machine::high_sys_time::HighSysTime>(),
    FindingKind::of::<machine::unexplained_stall::UnexplainedStall>(),
    FindingKind::of::<settings::container_headroom::ContainerHeadroom>(),
    FindingKind::of::<settings::default_heap::DefaultHeap>(),
    FindingKind::of::<settings::accidental_serial::AccidentalSerial>(),
    FindingKind::of::<settings::container_restarted::ContainerRestarted>(),
    FindingKind::of::<settings::dropped_lines::DroppedLines>(),
    FindingKind::of::<settings::counterproductive_flags::CounterproductiveFlags>(),
    FindingKind::of::<machine::thread_start_failure::ThreadStartFailure>(),
];

/// Every kind of finding. A kind keeps its index in all later releases.
pub fn finding_kinds() -> &'static [FindingKind] {
    REGISTRY
}

/// The kind of finding with this id.
pub fn finding_kind(id: &str) -> Option<&'static FindingKind> {
    REGISTRY.iter().find(|kind| kind.id == id)
}
