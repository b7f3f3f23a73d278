use pausetrail_model::Bytes;
use pausetrail_report::{CauseClass, OperationClass};

use crate::{jvm, young};

#[test]
fn allocation_failure_is_routine_when_young_and_pressure_when_full() {
    let causes = jvm("\
[1.0s][info][gc] GC(1) Pause Young (Allocation Failure) 60M->20M(64M) 2.000ms
[2.0s][info][gc] GC(2) Pause Young (Allocation Failure) 60M->50M(64M) 3.000ms
[3.0s][info][gc] GC(3) Pause Full (Allocation Failure) 60M->20M(64M) 30.000ms
")
    .causes;
    let rows: Vec<_> =
        causes.iter().map(|it| (it.class, it.pauses(), it.paused().millis())).collect();
    assert_eq!(rows, [(CauseClass::ResourcePressure, 1, 30.0), (CauseClass::Routine, 2, 5.0)]);
}

#[test]
fn waiting_is_kept_apart_from_working() {
    let stop = |at, operation, waiting: u32, working: u32| {
        format!(
            "[{at}s][info][safepoint] Safepoint \"{operation}\", Time since last: 1 ns, Reaching \
             safepoint: {waiting}000000 ns, At safepoint: {working}000000 ns, Total: {}000000 ns\n",
            waiting + working
        )
    };
    let log = stop(1.5, "GC_HeapInspection", 1, 40) + &stop(3.5, "ParallelGCSystemGC", 900, 10);
    let view = jvm(&log).safepoints.unwrap();
    let rows = view.operations.iter();
    let rows: Vec<_> =
        rows.map(|it| (it.class, it.waiting.unwrap().millis(), it.working.millis())).collect();
    assert_eq!(rows, [(OperationClass::Gc, 900.0, 10.0), (OperationClass::Diagnostic, 1.0, 40.0)]);
    assert_eq!(view.worst[0].location.line, Some(2));
}

fn with_tlabs(threads: u32, wasted_mib: u64) -> String {
    let collection = |id: u32| {
        format!(
            "[{id}.000s][debug][gc,tlab] GC({id}) TLAB totals: thrds: {threads}  refills: 900 max: \
             9 slow allocs: 0 max 0 waste: 60.0% gc: {}B max: 9B slow: 0B max: 0B\n{}",
            Bytes::from_mib(wasted_mib).0,
            young(id..id + 1, |_| 10.0)
        )
    };
    (10..20).map(collection).collect()
}

#[test]
fn tlab_waste_matters_by_its_bytes_and_its_threads_not_its_percentage() {
    let view = jvm(&with_tlabs(800, 40)).tlab.unwrap();
    assert_eq!((view.matters, view.median_eden_share.unwrap().0), (true, 0.4));
    assert!(!jvm(&with_tlabs(800, 1)).tlab.unwrap().matters);
    assert!(!jvm(&with_tlabs(2, 40)).tlab.unwrap().matters);
}

#[test]
fn an_empty_view_names_the_flag_for_this_jdk() {
    let flags = |log: &str| jvm(log).empty.tlab.unwrap().flags.unwrap();
    assert!(flags(&young(1..3, |_| 1.0)).contains("gc+tlab"));
    let legacy = "1.000: [GC (Allocation Failure)  9000K->900K(64000K), 0.0100000 secs]\n";
    assert_eq!(flags(legacy), "-XX:+PrintTLAB");
}
