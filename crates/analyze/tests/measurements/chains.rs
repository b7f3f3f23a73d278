use pausetrail_model::OomKind;
use pausetrail_report::RungStep::*;
use pausetrail_report::{Chain, ChainEnd, RungStep, SoftReferences, Trigger};

use crate::jvm;

const G1_LADDER: &str = "\
[9.010s][info][gc] GC(6) Pause Young (Normal) (G1 Humongous Allocation) 29M->29M(32M) 10.000ms
[9.021s][info][gc] GC(7) Pause Full (G1 Compaction Pause) 29M->29M(32M) 11.000ms
[9.031s][info][gc] GC(8) Pause Full (G1 Compaction Pause) 29M->29M(32M) 10.000ms
";
const HEAP_OOM: &str = "Exception in thread \"main\" java.lang.OutOfMemoryError: Java heap space\n";

fn only_chain(log: &str) -> Chain {
    let mut chains = jvm(log).chains;
    assert_eq!(chains.len(), 1, "{chains:#?}");
    chains.remove(0)
}

fn steps(chain: &Chain) -> Vec<RungStep> {
    chain.rungs.iter().map(|rung| rung.step).collect()
}

#[test]
fn g1_runs_two_full_gcs_and_the_ladder_alone_proves_no_oom() {
    let chain = only_chain(G1_LADDER);
    assert_eq!(chain.trigger, Trigger::HumongousAllocation);
    assert_eq!(steps(&chain), [Young, Full, SoftReferenceClearing]);
    assert_eq!(chain.soft_references, SoftReferences::Inference);
    assert_eq!((chain.end, chain.oom), (ChainEnd::LastStepBeforeOom, None));
    assert_eq!(chain.paused.millis(), 31.0);
}

#[test]
fn an_oom_in_the_evidence_is_joined_to_its_chain() {
    let jvm = jvm(&format!("{G1_LADDER}{HEAP_OOM}"));
    assert_eq!((jvm.chains[0].end, jvm.chains[0].oom), (ChainEnd::OomSeen, Some(OomKind::Heap)));
    assert_eq!(jvm.ooms[0].chain, Some(0));
}

#[test]
fn an_oom_outside_the_heap_is_not_joined_to_a_heap_ladder() {
    let oom = "java.lang.OutOfMemoryError: unable to create new native thread\n";
    let jvm = jvm(&format!("{G1_LADDER}{oom}"));
    assert_eq!((jvm.chains[0].end, jvm.ooms[0].chain), (ChainEnd::LastStepBeforeOom, None));
}

#[test]
fn two_full_gcs_in_one_safepoint_are_a_strong_inference() {
    let stop = "[9.032s][info][safepoint] Safepoint \"G1CollectForAllocation\", Time since last: 5 \
                ns, Reaching safepoint: 1000 ns, At safepoint: 32000000 ns, Total: 32001000 ns\n";
    let chain = only_chain(&format!("{G1_LADDER}{stop}"));
    assert_eq!(chain.soft_references, SoftReferences::StrongInference);
}

#[test]
fn full_gcs_with_allocation_between_them_are_separate_climbs() {
    let chain = only_chain(
        "\
[9.100s][info][gc] GC(7) Pause Full (G1 Compaction Pause) 511M->500M(512M) 100.000ms
[9.205s][info][gc] GC(8) Pause Full (G1 Compaction Pause) 511M->501M(512M) 100.000ms
",
    );
    assert_eq!((chain.count, chain.end), (2, ChainEnd::BarelyRecovered));
    assert_eq!(chain.soft_references, SoftReferences::NotReached);
}

#[test]
fn parallel_has_its_own_levels() {
    let chain = only_chain(
        "\
1.000: [GC (Allocation Failure) --[PSYoungGen: 8698K->8698K(9728K)] 30000K->30657K(31744K), 0.0100000 secs]
1.010: [Full GC (Ergonomics) [PSYoungGen: 8698K->8698K(9728K)] [ParOldGen: 21958K->21958K(22016K)] 30657K->30657K(31744K), 0.0100000 secs]
1.020: [Full GC (Allocation Failure) [PSYoungGen: 8698K->8698K(9728K)] [ParOldGen: 21958K->21958K(22016K)] 30657K->30657K(31744K), 0.0100000 secs]
",
    );
    assert_eq!(chain.trigger, Trigger::PromotionFailure);
    assert_eq!(steps(&chain), [PromotionFailure, ErgonomicFull, SoftReferenceClearing]);
    assert_eq!(chain.rungs[2].label, "Level 4 of 5: Full GC, soft references cleared");
}

#[test]
fn the_guarantee_is_named_only_where_a_failure_would_have_been_logged() {
    let legacy = "1.010: [Full GC (Ergonomics)  30657K->10000K(31744K), 0.0100000 secs]\n";
    assert_eq!(only_chain(legacy).trigger, Trigger::PromotionGuarantee);
    let plain = "[1.020s][info][gc] GC(9) Pause Full (Ergonomics) 29M->9M(31M) 10.000ms\n";
    assert_eq!(only_chain(plain).trigger, Trigger::Allocation);
}

#[test]
fn a_hundred_requests_fold_into_one_chain() {
    let request = |id: u32| {
        format!("[{id}.000s][info][gc] GC({id}) Pause Full (System.gc()) 9M->9M(512M) 5.000ms\n")
    };
    let chain = only_chain(&(1..=100).map(request).collect::<String>());
    assert_eq!((chain.trigger, chain.end), (Trigger::Explicit, ChainEnd::Completed));
    assert_eq!((chain.count, chain.paused.millis()), (100, 500.0));
}

#[test]
fn full_gcs_with_no_cause_on_an_empty_heap_are_no_ladder() {
    let chain = only_chain(
        "\
1.000: [Full GC 900K->900K(64000K), 0.0100000 secs]
1.010: [Full GC 900K->900K(64000K), 0.0100000 secs]
",
    );
    assert_eq!((chain.trigger, chain.count), (Trigger::Unstated, 2));
    assert_eq!(chain.end, ChainEnd::Recovered);
}

#[test]
fn the_metaspace_ladder_states_its_last_rung() {
    let chain = only_chain(
        "\
[5.000s][info][gc] GC(3) Pause Full (Metadata GC Threshold) 9M->9M(512M) 50.000ms
[5.050s][info][gc] GC(4) Pause Full (Metadata GC Clear Soft References) 9M->9M(512M) 50.000ms
java.lang.OutOfMemoryError: Metaspace
",
    );
    assert_eq!((chain.trigger, chain.end), (Trigger::Metaspace, ChainEnd::OomSeen));
    assert_eq!(steps(&chain), [Full, SoftReferenceClearing]);
    assert_eq!(chain.soft_references, SoftReferences::Stated);
}

#[test]
fn overlapping_stalls_are_one_climb_and_no_pause_time() {
    let chain = only_chain(
        "\
[5.000s][info][gc] GC(4) Garbage Collection (Allocation Stall)
[5.100s][info][gc] Allocation Stall (a) 90.000ms
[5.100s][info][gc] Allocation Stall (b) 80.000ms
[5.101s][info][gc] GC(4) Garbage Collection (Allocation Stall) 32M(100%)->8M(25%)
",
    );
    assert_eq!(steps(&chain), [Stall, ConcurrentCycle]);
    assert_eq!((chain.rungs[0].repeats, chain.rungs[0].lost.millis()), (2, 90.0));
    assert_eq!((chain.paused.millis(), chain.end), (0.0, ChainEnd::Recovered));
}

#[test]
fn shenandoah_climbs_from_a_degenerated_pause_to_a_full_gc() {
    let chain = only_chain(
        "\
[5.020s][info][gc] GC(4) Pause Degenerated GC (Mark) 30M->29M(32M) 20.000ms
[5.031s][info][gc] GC(5) Pause Full 29M->29M(32M) 10.000ms
",
    );
    assert_eq!(steps(&chain), [Degenerated, Full]);
    assert_eq!(chain.end, ChainEnd::LastStepBeforeOom);
}

#[test]
fn parallel_keeps_the_guarantee_where_it_has_lost_its_cause() {
    let on = |version: &str| {
        only_chain(&format!(
            "\
[0.005s][info][gc] Using Parallel
[0.005s][info][gc,init] Version: {version} (release)
[1.010s][info][gc,start] GC(0) Pause Full (Allocation Failure)
[1.020s][info][gc] GC(0) Pause Full (Allocation Failure) 29M->9M(31M) 10.000ms
[1.020s][info][gc,cpu] GC(0) User=0.01s Sys=0.00s Real=0.01s
"
        ))
    };
    assert_eq!(on("25.0.2+10").trigger, Trigger::PromotionGuarantee);
    assert_eq!(on("21.0.10+7").trigger, Trigger::Allocation);
}

#[test]
fn a_request_that_cms_serves_with_a_cycle_is_a_chain() {
    let chain = only_chain(
        "\
1.000: [GC (System.gc()) 1.000: [ParNew: 9000K->900K(39296K), 0.0050000 secs] 9000K->900K(126720K), 0.0051000 secs]
1.006: [GC (CMS Initial Mark) [1 CMS-initial-mark: 0K(87424K)] 900K(126720K), 0.0010000 secs]
",
    );
    assert_eq!(chain.title, "System.gc() → concurrent cycle");
}

#[test]
fn stamps_rounded_to_the_millisecond_do_not_reorder_a_ladder() {
    let log = "\
[0.069s][info][gc] GC(3) Pause Cleanup 25M->25M(32M) 0.028ms
[0.070s][info][gc] GC(4) Pause Young (Normal) (G1 Humongous Allocation) 25M->25M(32M) 1.038ms
[0.070s][info][gc] GC(5) Pause Full (G1 Compaction Pause) 25M->25M(32M) 1.482ms
[0.072s][info][gc] GC(6) Pause Full (G1 Compaction Pause) 25M->25M(32M) 0.898ms
";
    let overlap: String = log.split_inclusive('\n').skip(1).collect();
    assert_eq!(jvm(&format!("{log}{overlap}")).totals.pauses, 4);
    let chain = only_chain(log);
    assert_eq!(chain.trigger, Trigger::HumongousAllocation);
    assert_eq!(steps(&chain), [Young, Full, SoftReferenceClearing]);
}
