use pausetrail_model::{
    Bytes, Cause, Collector, CycleOutcome, JdkRange, Marks, Moment, Nanos, Occupancy, PauseKind,
    Run, StallKind,
};

use crate::testing::{pause_micros, read, run};

fn kinds(run: &Run) -> Vec<PauseKind> {
    run.pauses.iter().map(|pause| pause.kind).collect()
}

fn outcomes(run: &Run) -> Vec<CycleOutcome> {
    run.cycles.iter().map(|cycle| cycle.outcome).collect()
}

fn phases(run: &Run) -> Vec<(&str, i64)> {
    run.pauses[0].phases().iter().map(|phase| (&*phase.name, phase.duration.0 / 1_000)).collect()
}

fn kib(before: u64, after: u64, capacity: u64) -> Option<Occupancy> {
    Occupancy::new(Bytes::from_kib(before), Bytes::from_kib(after), Some(Bytes::from_kib(capacity)))
}

const PARALLEL_FULL: &str = "2026-03-11T09:14:00.434+0100: 9.027: [Full GC (Ergonomics) \
    [PSYoungGen: 800K->100K(900K)] [ParOldGen: 2100K->2000K(2200K)] 2900K->2100K(3100K), \
    [Metaspace: 70K->60K(1056768K)], 0.0089142 secs] [Times: user=0.02 sys=0.00, real=0.01 secs] ";

#[test]
fn a_full_gc_gives_every_space_and_its_jvm() {
    for text in
        [PARALLEL_FULL.to_owned(), PARALLEL_FULL.replace("9.0", "9,0").replace("0.0", "0,0")]
    {
        let run = run(text);
        let pause = &run.pauses[0];
        assert_eq!((pause.start, pause.duration), (Moment(9_027_000_000), Nanos(8_914_200)));
        assert_eq!((pause.kind, &pause.cause), (PauseKind::Full, &Some(Cause::Ergonomics)));
        assert_eq!([pause.heap, pause.young()], [kib(2900, 2100, 3100), kib(800, 100, 900)]);
        assert_eq!([pause.old(), pause.metaspace()], [kib(2100, 2000, 2200), kib(70, 60, 0)]);
        assert_eq!(pause.cpu().map(|cpu| cpu.user), Some(Nanos::from_millis(20)));
        assert_eq!(pause.marks, Marks::empty());
        assert_eq!(
            (run.jvm.collector, run.jvm.jdk),
            (Some(Collector::Parallel), JdkRange::exactly(8))
        );
    }
}

#[test]
fn two_dashes_are_a_failed_copy() {
    let parallel =
        run("1.000: [GC (Allocation Failure) --[PSYoungGen: 5K->5K(6K)] 8K->9K(9K), 0.01 secs]");
    assert_eq!(parallel.pauses[0].marks, Marks::PROMOTION_FAILURE);
    assert_eq!(parallel.pauses[0].old(), kib(3, 4, 3));
    let g1 = run("1.000: [GC pause (young)-- 9M->9M(9M), 0.01 secs]");
    assert_eq!(g1.pauses[0].marks, Marks::EVACUATION_FAILURE);
}

#[test]
fn a_young_collection_that_turns_full_is_one_pause() {
    let run = run("1.000: [GC 1.000: [DefNew (promotion failed) : 40K->44K(44K), 0.01 secs]\
        1.010: [Tenured: 90K->50K(90K), 0.2 secs] 120K->50K(134K), [Perm : 5K->5K(9K)], 0.21 secs]");
    let pause = &run.pauses[0];
    assert_eq!((kinds(&run), pause_micros(&run)), (vec![PauseKind::Full], vec![210_000]));
    assert_eq!(pause.marks, Marks::PROMOTION_FAILURE | Marks::HOLDS_YOUNG);
    assert_eq!([pause.young(), pause.old()], [kib(40, 0, 44), kib(80, 50, 90)]);
    assert_eq!((run.jvm.collector, run.jvm.jdk), (Some(Collector::Serial), JdkRange::until(7)));
}

#[test]
fn extra_flags_print_into_the_middle_of_a_pause() {
    let text = "{Heap before GC invocations=3 (full 0):
 par new generation   total 90K, used 80K [0x00000000fe000000, 0x00000000feaa0000)
  eden space 80K, 100% used [0x00000000fe000000, 0x00000000fe880000)
4.393: #7: [GC (Allocation Failure) Before GC:
Statistics for BinaryTreeDictionary:
------------------------------------
Total Free Space: 22372352
4.393: #7: [ParNew4.394: #7: [SoftReference, 0 refs, 0.0000260 secs]
Desired survivor size 4096 bytes, new threshold 2 (max 6)
- age   1:       3000 bytes,       3000 total
- age   3:        500 bytes,       3500 total
: 80K->8K(90K), 0.005 secs] 180K->110K(290K) icms_dc=5 After GC:
Tree      Height: 1
, 0.006 secs] [Times: user=0.02 sys=0.00, real=0.01 secs]
Heap after GC invocations=4 (full 0):
}";
    assert_eq!(read(text).unwrap().sources[0].lines.understood, 16);
    let run = run(text);
    let tenuring = run.pauses[0].tenuring().unwrap();
    assert_eq!((pause_micros(&run), run.pauses[0].gc_id), (vec![6_000], Some(7)));
    assert_eq!((tenuring.threshold, tenuring.max_threshold), (2, 6));
    assert_eq!(tenuring.ages, [3000, 0, 500].map(Bytes));
}

const CMS_START: &str = "\
1.000: [GC (CMS Initial Mark) [1 CMS-initial-mark: 50K(90K)] 60K(120K), 0.002 secs]
1.002: [CMS-concurrent-mark-start]
";

#[test]
fn a_cms_cycle_runs_from_its_initial_mark_to_its_sweep() {
    let run = run(format!(
        "{CMS_START} CMS: abort preclean due to time 6.000: [CMS-concurrent-abortable-preclean: 0.1/5.0 secs]
6.000: [GC[YG occupancy: 9 K (30 K)]6.000: [GC 6.000: [ParNew: 9K->1K(30K), 0.01 secs] 59K->52K(120K), 0.01 secs] [Times: user=0.01 sys=0.00, real=0.01 secs]
6.010: [Rescan (parallel) , 0.02 secs]6.030: [weak refs processing, 0.003 secs] [1 CMS-remark: 51K(90K)] 52K(120K), 0.04 secs] [Times: user=0.09 sys=0.00, real=0.04 secs]
7.000: [CMS-concurrent-sweep: 0.9/0.9 secs] [Times: user=0.90 sys=0.00, real=0.90 secs]
7.100: [CMS-concurrent-reset: 0.1/0.1 secs]"
    ));
    assert_eq!(kinds(&run), [PauseKind::InitialMark, PauseKind::Remark]);
    let remark = &run.pauses[1];
    assert_eq!((remark.duration, remark.marks), (Nanos::from_millis(40), Marks::HOLDS_YOUNG));
    assert_eq!((remark.heap, remark.phases().len()), (kib(59, 52, 120), 3));
    assert_eq!(remark.cpu().map(|cpu| cpu.real), Some(Nanos::from_millis(40)));
    assert_eq!(outcomes(&run), [CycleOutcome::Completed]);
    assert_eq!(run.cycles[0].duration, Some(Nanos::from_secs(6)));
}

#[test]
fn a_concurrent_line_inside_a_failure_lends_it_neither_time_nor_success() {
    let run = run(format!(
        "{CMS_START}2.000: [GC (Allocation Failure) 2.000: [ParNew: 30K->30K(30K), 0.0 secs]2.000: [CMS2.500: [CMS-concurrent-sweep: 0.5/0.6 secs] [Times: user=9.00 sys=0.00, real=0.60 secs]
 (concurrent mode failure): 90K->40K(90K), 3.0 secs] 120K->40K(120K), [Metaspace: 5K->5K(9K)], 3.1 secs] [Times: user=3.00 sys=0.00, real=3.10 secs]"
    ));
    let full = &run.pauses[1];
    assert_eq!((full.kind, full.duration), (PauseKind::Full, Nanos::from_millis(3_100)));
    assert_eq!(full.marks, Marks::CONCURRENT_MODE_FAILURE | Marks::HOLDS_YOUNG);
    assert_eq!(full.cpu().map(|cpu| cpu.user), Some(Nanos::from_secs(3)));
    assert_eq!(outcomes(&run), [CycleOutcome::Aborted]);
}

#[test]
fn a_brief_log_tells_cms_by_its_pauses_that_free_nothing() {
    let run = run("[GC 90K->20K(200K), 0.001 secs]
[GC 41K(200K), 0.002 secs]
[GC 76K(200K), 0.003 secs]
[Full GC 90K->30K(200K), 0.004 secs]");
    let expected = [PauseKind::Young, PauseKind::InitialMark, PauseKind::Remark, PauseKind::Full];
    assert_eq!(kinds(&run), expected);
    assert_eq!(
        (run.jvm.collector, outcomes(&run)),
        (Some(Collector::Cms), vec![CycleOutcome::Completed])
    );
}

const G1_MIXED: &str = "5.000: [GC pause (G1 Evacuation Pause) (mixed)5.001: [GC concurrent-string-deduplication, 9K->1K(8K), avg 80.0%, 0.001 secs]
 5.001: [G1Ergonomics (Heap Sizing) attempt heap expansion, requested expansion amount: 9 bytes]
 (to-space exhausted), 0.0200000 secs]
   [Parallel Time: 15.0 ms, GC Workers: 4]
      [GC Worker Start (ms): Min: 5000.1, Avg: 5000.2, Max: 5000.3, Diff: 0.2]
      [Ext Root Scanning (ms):  1.0  3.0
       Min: 1.0, Avg: 2.0, Max: 3.0, Diff: 2.0, Sum: 4.0]
      [Object Copy (ms): Min: 9.0, Avg: 12.5, Max: 13.0, Diff: 4.0, Sum: 50.0]
         [Termination Attempts: Min: 1, Avg: 1.0, Max: 1, Diff: 0, Sum: 2]
   [Other: 5.0 ms]
      [Ref Proc: 4.4 ms]
      [Ref Enq: 0.0 ms]
   [Eden: 7168.0K(7168.0K)->0.0B(4096.0K) Survivors: 0.0B->1024.0K Heap: 9216.0K(32.0M)->4096.0K(64.0M)]
 [Times: user=0.05 sys=0.00, real=0.02 secs]
";

#[test]
fn g1_details_follow_their_pause() {
    let run = run(G1_MIXED);
    let pause = &run.pauses[0];
    assert_eq!((pause.kind, pause.marks), (PauseKind::Mixed, Marks::EVACUATION_FAILURE));
    assert_eq!([pause.heap, pause.young()], [kib(9216, 4096, 65536), kib(7168, 1024, 5120)]);
    assert_eq!(pause.old(), kib(2048, 3072, 60416));
    assert_eq!(
        phases(&run),
        [("Ext Root Scanning", 2_000), ("Object Copy", 12_500), ("Ref Proc", 4_400)]
    );
    assert_eq!(run.jvm.collector, Some(Collector::G1));
}

#[test]
fn a_log_flattened_to_one_line_keeps_its_pauses() {
    let run =
        run(format!("{G1_MIXED}6.000: [GC cleanup 9M->8M(64M), 0.001 secs]").replace('\n', " "));
    assert_eq!(pause_micros(&run), [20_000, 1_000]);
    assert_eq!(run.pauses[0].heap, kib(9216, 4096, 65536));
}

#[test]
fn a_g1_cycle_is_completed_by_cleanup_and_aborted_by_a_full_gc() {
    let run = run("1.000: [GC pause (G1 Humongous Allocation) (young) (initial-mark) 9M->9M(16M)1.001: [GC concurrent-mark-start]
, 0.002 secs]
1.100: [GC remark 1.100: [GC ref-proc1.100: [WeakReference, 9 refs, 0.001 secs], 0.002 secs], 0.003 secs]
1.200: [GC cleanup 9M->8M(16M), 0.002 secs]
2.000: [GC pause (young) (initial-mark) 9M->9M(16M), 0.002 secs]
2.100: [Full GC 15M->15M(16M), 0.5 secs]
2.600: [GC remark, 0.0001 secs]
2.600: [GC concurrent-mark-abort]");
    assert_eq!(outcomes(&run), [CycleOutcome::Completed, CycleOutcome::Aborted]);
    assert_eq!(run.cycles[0].cause, Some(Cause::G1Humongous));
    assert_eq!(run.cycles[0].duration, Some(Nanos::from_millis(200)));
    assert_eq!(run.pauses[1].phases().len(), 1);
}

#[test]
fn shenandoah_pauses_start_where_they_are_announced() {
    let run = run("1.000: [Concurrent reset, 0.300 ms]
1.001: [Pause Init Mark (process weakrefs), start]
    Using 2 of 2 workers for init marking
1.004: [Pause Init Mark (process weakrefs), 3.000 ms]
    Cancelling GC: Allocation Failure
1.500: [Concurrent marking, 90.000 ms]
Allocation pacing accrued:
     11 of  1500 ms (  0.7%): main
     11 of  1500 ms (  0.7%): <total>
Trigger: Handle Allocation Failure
1.600: [Pause Degenerated GC (Mark) 30M->10M(32M), 184.000 ms]");
    assert_eq!(kinds(&run), [PauseKind::InitialMark, PauseKind::Degenerated]);
    assert_eq!(
        (run.pauses[0].start, pause_micros(&run)),
        (Moment(1_001_000_000), vec![3_000, 184_000])
    );
    assert_eq!(run.pauses[1].cause, Some(Cause::AllocationFailure));
    assert_eq!(outcomes(&run), [CycleOutcome::Aborted]);
    assert_eq!(run.stalls.iter().map(|stall| stall.kind).collect::<Vec<_>>(), [StallKind::Pacing]);
}

#[test]
fn a_header_is_a_restart_unless_rotation_wrote_it() {
    let header = "OpenJDK 64-Bit Server VM (25.472-b08) for linux-amd64 JRE (Zulu 8.90) (1.8.0_472-b08), built on Oct  9 2025
Memory: 4k page, physical 2097152k(1000k free), swap 0k(0k free)
CommandLine flags: -XX:MaxHeapSize=33554432 -XX:+UseSerialGC
";
    let pause = |at| format!("{at}.000: [GC (Allocation Failure)  9K->1K(20K), 0.001 secs]\n");
    let rotation = "2026-03-11 09:14:00 GC log file created gc.log.1\n";
    let rotated = run(format!("{header}{}{rotation}{header}{}", pause(1), pause(2)));
    assert_eq!(rotated.jvm.version.as_deref(), Some("1.8.0_472-b08"));
    assert_eq!(rotated.jvm.machine_memory, Some(Bytes::from_gib(2)));
    assert_eq!(rotated.jvm.collector, Some(Collector::Serial));
    assert_eq!(read(format!("{header}{}{header}{}", pause(1), pause(2))).unwrap().runs.len(), 2);
}

#[test]
fn a_pause_that_cannot_be_read_is_loud() {
    let whole = "1.000: [GC 1.000: [ParNew: 9K->1K(9K), 0.01 secs] 19K->12K(29K), 0.01 secs]\n";
    let tail = ": 9K->1K(9K), 0.01 secs] 19K->12K(29K), 0.01 secs]\n";
    let evidence =
        read(format!("{tail}{whole}{tail}2.000: [Full GC 2.000: [CMS: 9K->8K(20K), 0.")).unwrap();
    assert_eq!(evidence.runs[0].pauses.len(), 1);
    assert_eq!(evidence.sources[0].lines.unknown, 1);
    assert_eq!(evidence.runs[0].losses[0].place.line.map(u32::from), Some(4));
}

#[test]
fn brackets_of_an_application_are_foreign() {
    let foreign = "[GC-thread] started\n[GC cleanup task] done\n[Permission: denied]\n[CMS Service] up\n\
                   INFO [cache] resized 9K->1K(20K) in 0.1 secs\n";
    let evidence = read(format!("{PARALLEL_FULL}\n{foreign}")).unwrap();
    assert_eq!((evidence.sources[0].lines.foreign, evidence.problems.len()), (5, 0));
}

#[test]
fn a_brief_log_tells_parallel_by_its_resizing() {
    let collector = |capacities: [u32; 2]| {
        let line =
            |capacity| format!("[GC (Allocation Failure)  9K->1K({capacity}K), 0.001 secs]\n");
        run(capacities.map(line).concat()).jvm.collector
    };
    assert_eq!(collector([96_256, 95_232]), Some(Collector::Parallel));
    assert_eq!([collector([96_256, 96_256]), collector([95_040, 95_232])], [None, None]);
}

#[test]
fn threads_that_print_over_each_other_lose_no_pause() {
    let run = run("\
1.000: [GC pause (young) 1.000: [G1Ergonomics (Heap Sizing) expand1.001: [GC concurrent-mark-end, 0.5 secs]
, 0.001 secs]
2.0002.000: : [GC concurrent-mark-start]
2026-03-11T09:14:03.000-05002026-03-11T09:14:03.000-0500: : 3.000: [GC pause (young)3.001: [SoftReference3.001: [GC concurrent-mark-start]
, 0 refs, 0.0001 secs], 0.002 secs]");
    assert_eq!(
        (pause_micros(&run), run.pauses[1].start),
        (vec![1_000, 2_000], Moment(3_000_000_000))
    );
}

#[test]
fn other_text_on_standard_output_may_cut_into_a_pause() {
    let run = run("1.000: [GC 9K->1K(29K), 0.001 secs]
2.000: [Full GC 2.000: [CMSbailing out to foreground collection
: 20K->19K(20K), 0.002 secs] 29K->28K(29K), 0.003 secs]
3.000: [Full GC (Allocation Failure) Exception in thread \"main\" java.lang.OutOfMemoryError: Java heap space
3.000: [CMS: 20K->19K(20K), 0.004 secs] 29K->28K(29K), 0.005 secs]");
    assert_eq!((pause_micros(&run), run.ooms.len()), (vec![1_000, 3_000, 5_000], 1));
}

#[test]
fn lines_of_equal_length_that_await_an_age_table_are_not_wrapped_ones() {
    let pause = |at| {
        format!(
            "2026-03-11T09:14:0{at}.000+0000: {at}.000: [GC (Allocation Failure) {at}.000: [ParNew
Desired survivor size 4096 bytes, new threshold 2 (max 6)
: 80K->8K(90K), 0.005 secs] 180K->110K(290K), 0.006 secs]\n"
        )
    };
    let run = run([1, 2, 3].map(pause).concat());
    assert_eq!(run.pauses.iter().filter_map(|pause| pause.tenuring()).count(), 3);
}

#[test]
fn any_flags_output_may_precede_the_end_of_an_event() {
    let run = run("[GC pause (young)\n (plab_sz = 15947  desired_plab_sz = 15947) , 0.0051 secs]");
    assert_eq!(pause_micros(&run), [5_100]);
}

#[test]
fn older_names_for_a_young_collection_are_read() {
    let native = run("[Incremental GC (CollectOnAllocation) 286720K->24576K, 0.0008 secs]");
    assert_eq!((kinds(&native), native.jvm.native_image), (vec![PauseKind::Young], true));
    assert_eq!(pause_micros(&run("1.000: [ParNew 191K->21K(830K), 0.01 secs]")), [10_000]);
}

#[test]
fn the_largest_free_block_is_the_one_before_the_collection() {
    let run = run("9.000: [GC (Allocation Failure) Before GC:
Statistics for BinaryTreeDictionary:
Max   Chunk Size: 1024
9.000: [ParNew: 80K->8K(90K), 0.005 secs] 180K->110K(290K)After GC:
Statistics for BinaryTreeDictionary:
Max   Chunk Size: 512
, 0.006 secs]");
    let block = run.pauses[0].detail.as_ref().unwrap().largest_free_block;
    assert_eq!(block, Some(pausetrail_model::Bytes::from_kib(8)));
}
