use pausetrail_model::{
    Bytes, ClassLoaders, CpuThrottling, Gauge, MemoryReading, Nanos, Run, TrackedMemory,
};

use crate::testing::{read, run};

const SUMMARY: &str = "4711:

Native Memory Tracking:

Total: reserved=1818507KB, committed=436207KB
       malloc: 313931KB #5803
-                 Java Heap (reserved=65536KB, committed=65536KB)
                            (mmap: reserved=65536KB, committed=65536KB)

-                    Thread (reserved=25667KB, committed=1431KB)
                            (thread #25)
-    Native Memory Tracking (reserved=98KB, committed=98KB)
-        Shared class space (reserved=16384KB, committed=13876KB, readonly=0KB)
";

fn summaries(run: &Run) -> Vec<&TrackedMemory> {
    run.snapshots_of::<TrackedMemory>().map(|it| it.content).collect()
}

fn values(run: &Run, gauge: Gauge) -> Vec<u64> {
    run.snapshots_of::<MemoryReading>().filter_map(|it| it.content.get(gauge)).collect()
}

#[test]
fn a_summary_reads_the_same_however_it_was_pasted() {
    let clean = run(SUMMARY);
    let [summary] = summaries(&clean)[..] else { panic!("{clean:?}") };
    let sizes = summary.categories.iter().map(|(name, sizes)| (&**name, sizes.now.0 >> 10));
    assert!(sizes.eq([
        ("Java Heap", 65_536),
        ("Thread", 1_431),
        ("Native Memory Tracking", 98),
        ("Shared class space", 13_876)
    ]));
    assert_eq!((summary.total.unwrap().now, summary.threads), (Bytes::from_kib(436_207), Some(25)));
    assert_eq!(clean.jvm.pid, Some(4711));

    let prefixed: String = SUMMARY.lines().map(|it| format!("[pod/cart-0/app] {it}\n")).collect();
    let flattened = SUMMARY.split_whitespace().collect::<Vec<_>>().join(" ");
    for pasted in [prefixed, flattened, SUMMARY.replace("\n-", "\n"), SUMMARY.replace('\n', "\r\n")]
    {
        assert_eq!(summaries(&run(&pasted)), [summary], "{pasted}");
    }
}

#[test]
fn a_diff_gives_the_baseline_in_any_unit() {
    let run = run("Total: reserved=1443MB +39MB, committed=182MB +46MB
-   Class (reserved=1063MB +30MB, committed=42MB +36MB)
          (classes #8550 +7668)
-   Compiler (reserved=0MB -1MB, committed=0MB -1MB)");
    let summary = summaries(&run)[0];
    let baselines = summary.categories.iter().map(|(_, sizes)| sizes.at_baseline);
    assert!(baselines.eq([6, 1].map(Bytes::from_mib)));
    assert!(summary.is_diff && summary.is_before_11);
    assert_eq!(summary.unit, Bytes::from_mib(1));
}

#[test]
fn a_figure_that_is_cut_short_is_not_taken_for_bytes() {
    let evidence = read(format!("{SUMMARY}-   Other (reserved=307200KB, committed=3072")).unwrap();
    assert_eq!(evidence.unknown_lines.len(), 1);
    assert_eq!(summaries(&evidence.runs[0])[0].categories.len(), 4);
}

#[test]
fn a_status_ends_where_its_fields_come_round_again() {
    let status =
        |kib| format!("Name:\tjava\nTgid:\t7\nVmRSS:\t {kib} kB\nGroups:\t\nThreads:\t26\n");
    let run =
        run(format!("2026-03-11T09:00:00Z\n{}2026-03-11T09:01:00Z\n{}", status(1), status(2)));
    assert_eq!(values(&run, Gauge::Resident), [1024, 2048]);
    assert_eq!((values(&run, Gauge::Threads), run.jvm.pid), (vec![26, 26], Some(7)));
    let taken: Vec<_> = run.snapshots.iter().filter_map(|it| it.taken).collect();
    assert_eq!(taken[1] - taken[0], Nanos::from_secs(60));
}

#[test]
fn the_figures_of_two_processes_are_not_one_series() {
    let evidence =
        read("/proc/7/status:VmRSS:\t 1 kB\n/proc/8/status:VmRSS:\t 900000 kB\n").unwrap();
    assert_eq!(evidence.runs.len(), 2);
}

#[test]
fn vm_info_gives_resident_memory_and_what_the_allocator_keeps() {
    let run =
        run("Resident Set Size: 150204K (peak: 158444K) (anon: 130348K, file: 19856K, shmem: 0K)
Swapped out: 0K
C-Heap outstanding allocations: 10571K, retained: 21564K");
    let kib = [Gauge::Resident, Gauge::Anonymous, Gauge::AllocatorRetained]
        .map(|it| values(&run, it)[0] >> 10);
    assert_eq!(kib, [150_204, 130_348, 21_564]);
}

#[test]
fn both_versions_of_cgroups_give_the_same_figures() {
    let version_2 = "$ cat /sys/fs/cgroup/memory.max\n4096\n$ cat /sys/fs/cgroup/memory.stat
anon 1000\nfile 70\nshmem 20\nanon_thp 0\n==> cpu.max <==\n50000 100000\n\n==> cpu.stat <==
usage_usec 9\nnr_periods 200\nnr_throttled 50\nthrottled_usec 3000";
    let version_1 = "cache 70\nrss 900\nshmem 0\nhierarchical_memory_limit 4096\ntotal_rss 1000
total_shmem 20\ncpu.cfs_quota_us:50000\ncpu.cfs_period_us:100000
nr_periods 200\nnr_throttled 50\nthrottled_time 3000000";
    for text in [version_2, version_1] {
        let run = run(text);
        let gauges = [Gauge::ContainerLimit, Gauge::ContainerAnonymous, Gauge::ContainerShared];
        assert_eq!(gauges.map(|it| values(&run, it)), [[4096], [1000], [20]]);
        let expected = CpuThrottling { periods: 200, throttled: 50, quota_millis: Some(500) };
        assert!(run.snapshots_of::<CpuThrottling>().map(|it| it.content).eq([&expected]));
    }
}

#[test]
fn metaspace_is_what_both_spaces_have_committed() {
    let run = run("Usage:\n  Non-class:     39.00 MB used.\n\nVirtual space:
  Non-class space:       64.00 MB reserved,      39.50 MB ( 61%) committed,  1 nodes.
      Class space:        1.00 GB reserved,       5.50 MB ( <1%) committed,  1 nodes.
             Both:        1.06 GB reserved,      45.00 MB (  4%) committed.");
    assert_eq!(values(&run, Gauge::Metaspace), [45 << 20]);
}

#[test]
fn hidden_classes_add_to_the_size_of_their_loader() {
    let run = run("ClassLoader  Parent  CLD*  Classes  ChunkSz  BlockSz  Type
0x0000000000000000  0x0000000000000000  0x00007f133c07eac0  636  4000  3900  <boot class loader>
                                                             72   200   100   + hidden classes
Total = 1  708  4200  4000");
    let ClassLoaders(loaders) = run.snapshots_of().next().unwrap().content;
    let read = loaders.iter().map(|it| (&*it.class, it.classes, it.size));
    assert!(read.eq([("<boot class loader>", 636, 4200)]));
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    for table in [
        "time,rss_bytes\n2026-03-11T09:00:00Z,524288000\n2026-03-11T09:01:00Z,629145600",
        "Memory of cart\n\nTimestamp;RSS (MiB)\r\n2026-03-11 09:00;500,0\r\n;\r\n2026-03-11 09:01;600",
        "pid\tvsz\trss\tepoch\n7\t9\t524288000\t1773219600\n7\t9\t629145600\t1773219660",
        "\"Time\",\"process_resident_memory_bytes{pod=\"\"a\"\"}\"\n1773219660000,600 MiB\n1773219600000,500 MiB",
    ] {
        assert_eq!(values(&run(table), Gauge::Resident), [500 << 20, 600 << 20], "{table}");
    }
}

#[test]
fn a_gap_in_a_table_is_passed_over_and_a_damaged_size_is_reported() {
    let problems =
        |cell| read(format!("time,rss_mb\n1773219600,90\n1773219660,{cell}")).unwrap().problems;
    assert_eq!(problems("NaN"), []);
    assert!(problems("#REF!")[0].message.starts_with("1 size"));
}

#[test]
fn a_scrape_gives_resident_memory_and_the_sums_of_its_pools() {
    let run = run("process_resident_memory_bytes 9000
jvm_memory_committed_bytes{area=\"heap\",id=\"G1 Eden Space\"} 1000
jvm_memory_committed_bytes{area=\"heap\",id=\"G1 Old Gen\"} 2000
jvm_buffer_memory_used_bytes{id=\"mapped\"} 7
jvm_buffer_memory_used_bytes{id=\"direct\"} 500");
    let gauges = [Gauge::Resident, Gauge::HeapCommitted, Gauge::DirectBuffers];
    assert_eq!(gauges.map(|it| values(&run, it)), [[9000], [3000], [500]]);
}

#[test]
fn a_table_that_is_ambiguous_says_why() {
    let refusal = |table: &str| read(table).unwrap_err().to_string();
    assert!(refusal("time,rss\n2026-03-11T09:00:00Z,130000").contains("rss_kb"));
    assert!(refusal("time,rss_mb\n03/11/2026 09:00,130").contains("could not be read"));
}

#[test]
fn each_pod_of_a_table_is_a_jvm() {
    let table =
        "time,pod,rss_mb\n1773219600,cart-0,100\n1773219600,cart-1,900\n1773219660,cart-0,101";
    assert_eq!(read(table).unwrap().runs.len(), 2);
}
