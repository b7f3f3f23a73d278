//! The words of a chain: each collector's names for its rungs, and how sure the ending is.

use pausetrail_model::{Cause, Collector, JdkRange, OomKind};
use pausetrail_report::{Chain, ChainEnd, Rung, RungStep, SoftReferences, Trigger};

pub(crate) fn narrate(chain: &mut Chain, collector: Option<Collector>, jdk: JdkRange) {
    chain.title = title(chain);
    chain.outcome = [ending(chain), confidence(chain)].join(" ").trim_end().to_owned();
    for rung in &mut chain.rungs {
        rung.label = label(rung, chain.trigger, collector, jdk).to_owned();
    }
}

fn title(chain: &Chain) -> String {
    let top = chain.rungs.last();
    let trigger = match chain.trigger {
        Trigger::Allocation => "Allocation failure",
        Trigger::HumongousAllocation => "Humongous allocation",
        Trigger::EvacuationFailure => "Evacuation failure",
        Trigger::PromotionFailure => "Promotion failure",
        Trigger::PromotionGuarantee => "Promotion guarantee",
        Trigger::ConcurrentModeFailure => "Concurrent mode failure",
        Trigger::Metaspace => "Class metadata",
        Trigger::AllocationStall => return "Threads waited for memory".to_owned(),
        Trigger::Explicit => "System.gc()",
        Trigger::Diagnostic => tool(top.and_then(|rung| rung.cause.as_deref())),
        Trigger::Unstated => "No cause stated",
    };
    let is_full = |step| {
        matches!(step, RungStep::ErgonomicFull | RungStep::Full | RungStep::SoftReferenceClearing)
    };
    let reached = match chain.rungs.iter().filter(|rung| is_full(rung.step)).count() {
        0 if top.is_some_and(|rung| rung.step == RungStep::Degenerated) => "degenerated pause",
        0 => "concurrent cycle",
        1 if chain.paused.0 == 0 => "concurrent cycle",
        1 => "Full GC",
        _ => "two Full GCs",
    };
    format!("{trigger} → {reached}")
}

fn tool(cause: Option<&str>) -> &'static str {
    match cause.map(Cause::from_name) {
        Some(Cause::HeapInspection) => "Class histogram",
        Some(Cause::HeapDump) => "Heap dump",
        Some(Cause::DiagnosticCommand) => "jcmd GC.run",
        Some(Cause::JvmtiForce) => "Agent or profiler",
        _ => "Diagnostic tool",
    }
}

fn ending(chain: &Chain) -> &'static str {
    let reported = chain.rungs.last().is_some_and(|rung| rung.step == RungStep::AllocationFailed);
    match chain.end {
        ChainEnd::Completed => "The collection was asked for. It says nothing of a lack of memory.",
        ChainEnd::Recovered if chain.trigger == Trigger::Unstated => {
            "The heap had room afterwards. The input does not say what asked for the collection."
        }
        ChainEnd::Recovered => "Recovered: there was room afterwards.",
        ChainEnd::BarelyRecovered => "The JVM went on, but with the heap still nearly full.",
        ChainEnd::LastStepBeforeOom if reported => {
            "The collector says that the allocation failed. Add the application's output to see the OutOfMemoryError."
        }
        ChainEnd::LastStepBeforeOom if chain.soft_references == SoftReferences::WeakInference => {
            "Possibly at the last step before OOM. Only the application's output can show whether one was thrown."
        }
        ChainEnd::LastStepBeforeOom => {
            "At the last step before OOM. The final try is not logged, so only the application's output can show whether one was thrown."
        }
        ChainEnd::OomSeen => match chain.oom {
            Some(OomKind::DirectBuffer | OomKind::MapFailed) => {
                "OOM seen: the class library collects like this before it gives up on memory outside the heap."
            }
            _ => "OOM seen: the input holds the OutOfMemoryError.",
        },
    }
}

fn confidence(chain: &Chain) -> &'static str {
    match chain.soft_references {
        SoftReferences::NotReached if chain.end == ChainEnd::Completed => "",
        SoftReferences::NotReached => "Nothing shows that soft references were cleared.",
        SoftReferences::WeakInference => {
            "That soft references were cleared is a weak inference: under this collector, two separate allocations look much the same."
        }
        SoftReferences::Inference => {
            "That soft references were cleared is inferred: the second Full GC began as the first ended, with nothing allocated between."
        }
        SoftReferences::StrongInference => {
            "That soft references were cleared is a strong inference: both Full GCs ran inside one safepoint."
        }
        SoftReferences::Stated => "The log states that soft references were cleared.",
    }
}

fn label(
    rung: &Rung,
    trigger: Trigger,
    collector: Option<Collector>,
    jdk: JdkRange,
) -> &'static str {
    let for_heap = !matches!(
        trigger,
        Trigger::Explicit | Trigger::Diagnostic | Trigger::Metaspace | Trigger::Unstated
    );
    // JDK 24 replaced the five levels with the same ladder as Serial's.
    let levelled = for_heap && collector == Some(Collector::Parallel) && !jdk.surely_at_least(24);
    let concurrent = collector == Some(Collector::Zgc);
    match rung.step {
        RungStep::Young if levelled => "Level 1 of 5: young collection",
        RungStep::Young => "Young collection",
        RungStep::PromotionFailure if levelled => {
            "Level 1 of 5: young collection, promotion failed"
        }
        RungStep::PromotionFailure => "Young collection, promotion failed",
        RungStep::EvacuationFailure => "Young collection, evacuation failed",
        RungStep::ConcurrentCycle if for_heap && !concurrent => "Concurrent cycle, cut short",
        RungStep::ConcurrentCycle => "Concurrent cycle",
        RungStep::Pacing => "Allocating threads slowed by pacing",
        RungStep::Stall => "Allocation stall",
        RungStep::Degenerated => "Degenerated pause: the cycle finished with threads stopped",
        RungStep::ErgonomicFull => match trigger {
            Trigger::PromotionFailure => "Level 1 of 5: Full GC after the failed promotion",
            Trigger::PromotionGuarantee => "Level 1 of 5: Full GC, as promotion would not fit",
            _ => "Level 1 of 5: Full GC, as promotion failed or would not fit",
        },
        RungStep::Full if trigger == Trigger::PromotionGuarantee => {
            "Full GC, as promotion would not fit"
        }
        RungStep::Full if levelled => "Level 2 of 5: Full GC, soft references kept",
        RungStep::Full if for_heap && collector == Some(Collector::G1) => "First Full GC",
        RungStep::Full if collector == Some(Collector::Shenandoah) && rung.lost.0 == 0 => {
            "Full GC inside that pause"
        }
        RungStep::Full if for_heap && collector == Some(Collector::Cms) => {
            "Full GC on one thread, compacting"
        }
        RungStep::Full => "Full GC",
        RungStep::SoftReferenceClearing if concurrent => "Cycle that clears soft references",
        RungStep::SoftReferenceClearing if levelled => {
            "Level 4 of 5: Full GC, soft references cleared"
        }
        RungStep::SoftReferenceClearing if for_heap => "Second Full GC, soft references cleared",
        RungStep::SoftReferenceClearing => "Last-ditch Full GC, soft references cleared",
        RungStep::AllocationFailed => "Allocation failed",
    }
}
