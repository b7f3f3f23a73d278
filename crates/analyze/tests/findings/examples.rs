//! For each finding, a log that raises it and a near miss that does not.

use pausetrail_analyze::finding_kinds;
use pausetrail_report::Severity::{self, Critical, Note, Warning};

use crate::dumps::*;
use crate::explanations::{failed_promotion, old_allocations, resized};
use crate::log::*;
use crate::native::{cpu_stat, loaders, status, summary};

const NO_THREAD: &str = "[5.100s][warning][os,thread] Failed to start thread \"Unknown thread\" - \
    pthread_create failed (EAGAIN) for attributes: stacksize: 1024k, guardsize: 0k, detached.";

fn check(id: &str, severity: Severity, seen: &str, fires: String, near_miss: String) {
    let raised = report(fires);
    let finding = find(&raised, id).unwrap_or_else(|| panic!("not in {:#?}", raised.findings));
    assert_eq!(finding.severity, severity, "{}", finding.seen);
    assert!(finding.seen.contains(seen), "{}", finding.seen);
    assert!(!finding.evidence.is_empty() && !finding.next_steps.is_empty());
    assert_eq!(find(&report(near_miss), id), None);
}

macro_rules! examples {
    ($($name:ident: $severity:ident, $seen:literal, $fires:expr, $near_miss:expr;)*) => {
        $(#[test]
        fn $name() {
            let id = stringify!($name).replace('_', "-");
            check(&id, $severity, $seen, $fires.into(), $near_miss.into());
        })*

        #[test]
        fn every_finding_has_an_example() {
            let covered = [$(stringify!($name)),*].map(|name| name.replace('_', "-"));
            // It takes two reports, and is among the tests of comparisons.
            for kind in finding_kinds().filter(|kind| kind.id.as_str() != "leak-not-gone") {
                let is_of_heap = crate::heap::COVERED.contains(&kind.id.as_str());
                assert!(is_of_heap || covered.iter().any(|id| id == kind.id.as_str()), "{}", kind.id);
            }
        }
    };
}

const HUMONGOUS: &str = "Young (Concurrent Start) (G1 Humongous Allocation)";
const METADATA: &str = "Full (Metadata GC Threshold)";
const LOCKER: &str = "Young (Normal) (GCLocker Initiated GC)";

fn error(message: &str) -> String {
    format!("Exception in thread \"main\" java.lang.OutOfMemoryError: {message}\n")
}

fn ends_in_full_gc(millis: u32) -> Log {
    let log = Log::g1().routine(5, 1.0).detail("gc,start", "Pause Full (G1 Compaction Pause)");
    log.detail("gc,phases", &format!("Phase 1: Mark live objects {millis}.000ms"))
}

fn two_fulls(after: u32) -> Log {
    let log = Log::g1().routine(5, 1.0).wait(1.0).pause(COMPACTION, (1020, after), 300.0);
    log.routine(1, 0.1).pause(COMPACTION, (1020, after), 300.0)
}

fn jstat(old: f64, fulls_a_row: u32) -> String {
    let header = "Timestamp S0 S1 E O M CCS YGC YGCT FGC FGCT CGC CGCT GCT\n".to_owned();
    (0..5).fold(header, |text, row| {
        let (at, young, fulls, cycles) = (100 + 10 * row, 50 + row, row * fulls_a_row, 2 * row);
        text + &format!("{at}.0 0.00 9.00 20.00 {old:.2} 96.00 90.00 {young} 1.000 {fulls} 0.000 {cycles} 0.100 1.100\n")
    })
}

fn failed_copy(reason: &str) -> Log {
    let what = format!("{YOUNG} (Evacuation Failure: {reason})");
    Log::g1().routine(5, 1.0).wait(1.0).pause(&what, (1000, 900), 80.0)
}

fn ergonomic_full(failed: bool) -> Log {
    Log::of("Parallel").times(3, |log, _| {
        let log =
            log.routine(5, 1.0).wait(1.0).detail("gc,start", "Pause Young (Allocation Failure)");
        let log = if failed { log.detail("gc,promotion", "Promotion failed") } else { log };
        log.routine(1, 0.0).pause("Full (Ergonomics)", (900, 200), 50.0).cpu(0.1, 0.0, 0.05)
    })
}

fn cms(outcome: &str) -> String {
    format!(
        "100.000: [Full GC (Allocation Failure) 100.000: [CMS (concurrent mode {outcome}): \
         900000K->300000K(900000K), 2.0000000 secs] 990000K->300000K(1000000K), \
         [Metaspace: 2735K->2735K(1056768K)], 2.0001000 secs] [Times: user=2.00 sys=0.00, real=2.00 secs]\n"
    )
}

fn marking(cut_by: &str) -> String {
    format!(
        "[10.000s][info][gc] GC(4) Pause Young (Concurrent Start) (G1 Evacuation Pause) 900M->800M(1024M) 10.000ms\n\
         [10.000s][info][gc] GC(5) Concurrent Mark Cycle\n\
         [11.000s][info][gc] GC(6) Pause Full ({cut_by}) 1020M->300M(1024M) 300.000ms\n\
         [11.000s][info][gc,marking] GC(5) Concurrent Mark Abort\n\
         [11.000s][info][gc] GC(5) Concurrent Mark Cycle 1000.000ms\n"
    )
}

fn cycles(idle: f64) -> Log {
    Log::zgc().times(30, |log, _| {
        let log = log.wait(idle).wait(1.0);
        log.end("Major Collection (Allocation Rate) 800M(78%)->300M(29%) 1.000s")
    })
}

/// Each young collection promotes 100 MiB, and a Full GC finds it dead.
fn promotion(threshold: u32) -> Log {
    Log::of("Serial").times(5, |log, _| {
        let log = log.times(5, |log, step| {
            let (old, promoted) = ((100 + step * 100) * 1024, (200 + step * 100) * 1024);
            let ages = format!(
                "Desired survivor size 1048576 bytes, new threshold {threshold} (max threshold 15)"
            );
            log.wait(1.0)
                .detail("gc,start", "Pause Young (Allocation Failure)")
                .detail("gc,age", &ages)
                .detail("gc,heap", "DefNew: 307200K->2048K(307200K)")
                .detail("gc,heap", &format!("Tenured: {old}K->{promoted}K(741376K)"))
                .pause("Young (Allocation Failure)", (400 + step * 100, 202 + step * 100), 10.0)
        });
        log.wait(1.0).pause("Full (Allocation Failure)", (900, 100), 50.0)
    })
}

fn pacing(millis: u32) -> Log {
    Log::of("Shenandoah").times(5, |log, _| {
        log.wait(1.0)
            .end("Pause Init Mark 0.100ms")
            .line("gc,stats", "Allocation pacing accrued:")
            .line(
                "gc,stats",
                &format!("   {millis} of  1000 ms ( {:.1}%): main", f64::from(millis) / 10.0),
            )
    })
}

fn tlabs(threads: u32) -> Log {
    let totals = format!(
        "TLAB totals: thrds: {threads}  refills: 355 max: 55 slow allocs: 4 max 4 waste: 68.5% \
         gc: 215770240B max: 1072880B slow: 91552B max: 91552B"
    );
    Log::g1().times(5, |log, _| log.wait(1.0).detail("gc,tlab", &totals).routine(1, 0.0))
}

fn one_pause(what: &str, millis: f64) -> Log {
    Log::g1().routine(5, 60.0).wait(60.0).pause(what, (400, 100), millis)
}

fn stops(operation: &str, count: u32, interval: f64) -> Log {
    Log::g1().times(count, |log, _| log.wait(interval).safepoint(operation, 0.01, 0.2))
}

fn monitor(gc: &str) -> String {
    format!(
        "2026-03-11 09:14:50,417 INFO  [JvmPauseMonitor] util.JvmPauseMonitor: Detected pause in \
         JVM or host machine (eg GC): pause of approximately 3273ms\n{gc}\n"
    )
}

fn machine(collector: &str, cpus: u32, memory: &str, heap: &str) -> Log {
    Log::of(collector)
        .line("gc,init", &format!("CPUs: 16 total, {cpus} available"))
        .line("gc,init", &format!("Memory: {memory}"))
        .line("gc,init", &format!("Heap Max Capacity: {heap}"))
        .routine(5, 1.0)
}

fn pod(restarts: u32) -> Log {
    Log::g1().routine(5, 1.0).raw(&format!(
        "Name:             orders-1\nContainers:\n  app:\n    State:          Running\n    \
         Last State:     Terminated\n      Reason:       Error\n      Exit Code:    137\n    \
         Restart Count:  {restarts}\n    Limits:\n      cpu:     2\n      memory:  2Gi"
    ))
}

fn with_flags(flags: &str) -> String {
    format!("Picked up JAVA_TOOL_OPTIONS: {flags}\n{}", error("Direct buffer memory"))
}

/// A pause of two seconds each minute, and a slow request `offset` seconds after each.
fn requests(offset: u32) -> String {
    let mut text = String::new();
    for minute in 10..30 {
        let (uptime, id) = (minute * 60 + 12, minute - 10);
        text += &format!(
            "[2026-03-11T09:{minute}:12.000+0000][{uptime}.000s][info][gc] GC({id}) Pause {YOUNG} \
             400M->100M(1024M) 2000.000ms\n"
        );
    }
    text += NEXT_FILE;
    text += "start,duration_ms\n";
    for minute in 10..29 {
        text += &format!("2026-03-11T09:{minute}:{:02}.900Z,2200\n", 9 + offset);
        for second in 50..55 {
            text += &format!("2026-03-11T09:{minute}:{second}.000Z,20\n");
        }
    }
    text
}

examples! {
    oom_heap: Critical, "thread \"main\"", error("Java heap space"), two_fulls(1010);
    oom_gc_overhead: Critical, "freed nearly nothing",
        error("GC overhead limit exceeded"), error("Java heap space");
    oom_metaspace: Critical, "MaxMetaspaceSize", error("Metaspace"), error("Compressed class space");
    oom_class_space: Critical, "CompressedClassSpaceSize",
        error("Compressed class space"), error("Metaspace");
    oom_direct_buffer: Critical, "their limit of 8 MiB",
        error("Cannot reserve 1048576 bytes of direct buffer memory (allocated: 8388608, limit: 8388608)"),
        error("Map failed");
    oom_native_thread: Critical, "refused the JVM a new thread",
        error("unable to create new native thread"), error("C heap space");
    oom_array_size: Critical, "outgrew the longest possible array",
        error("Required array length 2147483639 + 9 is too large"), error("Java heap space");
    oom_native: Critical, "vm.max_map_count", error("Map failed"), error("Direct buffer memory");
    oom_killed: Critical, "when it held 800 KiB",
        "Out of memory: Killed process 2301 (java) total-vm:900kB, anon-rss:800kB, file-rss:0kB",
        pod(1);
    oom_unknown: Critical, "unknown kind", error("tile cache is full"), error("Java heap space");

    live_set_growth: Warning, "fills the heap in",
        Log::of("Serial").floors(&[100, 150, 200, 250, 300, 350]),
        Log::of("Serial").floors(&[100, 200, 300, 350, 352, 351, 353, 352]);
    heap_exhaustion: Critical, "2 Full GCs left the heap 99% full", two_fulls(1010), two_fulls(500);
    tight_heap: Warning, "held 902 MiB",
        Log::of("Serial").floors(&[900, 905, 902]), Log::of("Serial").floors(&[900, 905, 600]);
    live_set_levelled: Note, "and then stayed level for",
        Log::of("Serial").floors(&[100, 200, 300, 400, 500, 500, 500, 500]),
        Log::of("Serial").floors(&[100, 200, 300, 400, 500, 600, 700, 800]);
    old_generation_fragmented: Warning, "400 MiB of 1000 MiB free", failed_promotion(600), failed_promotion(990);
    large_allocations: Warning, "About 590 MiB", old_allocations(590), old_allocations(0);
    heap_resizing: Note, "5 Full GCs", resized(1.5), resized(1.0);
    host_memory_short: Warning, "on a host with 900 MiB", machine("G1", 4, "900M", "1G"), machine("G1", 4, "2G", "1G");
    old_generation_high: Note, "stood at 95%", jstat(95.0, 0), jstat(60.0, 0);
    humongous_pressure: Warning, "started 10 collections",
        Log::g1().times(10, |log, _| log.routine(1, 1.0).wait(1.0).pause(HUMONGOUS, (500, 100), 5.0)),
        Log::g1().times(10, |log, _| log.routine(30, 1.0).wait(1.0).pause(HUMONGOUS, (500, 100), 5.0));
    evacuation_failure: Warning, "copy survivors once", failed_copy("Allocation"), failed_copy("Pinned");
    promotion_failure: Warning, "failed 3 times", ergonomic_full(true), ergonomic_full(false);
    promotion_guarantee: Warning, "3 Full GCs", ergonomic_full(false), ergonomic_full(true);
    concurrent_mode_failure: Warning, "left the old generation 33% full",
        cms("failure"), cms("interrupted").replace("Allocation Failure", "System.gc()");
    full_gc_fallback: Warning, "2 Full GCs", two_fulls(500), one_pause("Full (System.gc())", 300.0);
    aborted_marking: Note, "1 of 1 marking cycle", marking("G1 Compaction Pause"), marking("System.gc()");
    constant_marking: Note, "30 concurrent cycles", cycles(0.05), cycles(2.0);
    premature_promotion: Warning, "overflowed in 100%", promotion(1), promotion(15);
    metaspace_pressure: Warning, "forced 5 collections",
        Log::of("Serial").times(5, |log, _| log.routine(10, 60.0).pause(METADATA, (300, 100), 90.0)),
        Log::of("Serial").wait(1.0).pause(METADATA, (300, 100), 90.0).routine(50, 60.0);
    code_cache_pressure: Note, "forced a collection",
        one_pause("Young (Concurrent Start) (CodeCache GC Aggressive)", 10.0),
        one_pause("Young (Concurrent Start) (CodeCache GC Threshold)", 10.0);
    allocation_stall: Warning, "free memory (300 ms)",
        cycles(2.0).line("gc", "Allocation Stall (main) 300.000ms"), cycles(2.0);
    allocation_pacing: Warning, "lost 300 ms in a single cycle", pacing(300), pacing(10);
    degenerated_gc: Warning, "outran Shenandoah once",
        pacing(0).pause("Degenerated GC (Mark)", (1000, 300), 200.0), pacing(0);
    gc_locker: Warning, "held up 5 collections",
        Log::g1().times(5, |log, _| log.wait(1.0).pause(LOCKER, (400, 100), 10.0)),
        one_pause(LOCKER, 10.0);
    tlab_waste: Warning, "301 threads", tlabs(301), tlabs(2);

    explicit_gc: Note, "A call to System.gc() forced a Full GC of 40 ms",
        one_pause("Full (System.gc())", 40.0), one_pause("Full (Diagnostic Command)", 40.0);
    diagnostic_gc: Warning, "A heap dump forced a Full GC",
        one_pause("Full (Heap Dump Initiated GC)", 2000.0), one_pause("Full (System.gc())", 2000.0);
    diagnostic_stops: Note, "(PrintThreads) stopped the JVM 3 times",
        stops("PrintThreads", 3, 10.0), stops("Cleanup", 3, 10.0);

    slow_safepoint: Warning, "waited 900 ms",
        Log::g1().wait(9.0).safepoint("G1CollectForAllocation", 900.0, 5.0),
        Log::g1().wait(9.0).safepoint("G1CollectForAllocation", 5.0, 900.0);
    safepoint_storm: Warning, "blames the wrong", stops("ThreadDump", 500, 0.02), stops("ThreadDump", 500, 5.0);
    long_vm_operation: Warning, "in the operation Deoptimize",
        Log::g1().routine(5, 1.0).wait(1.0).safepoint("Deoptimize", 1.0, 1500.0),
        Log::g1().routine(5, 1.0).wait(1.0).safepoint("Deoptimize", 1.0, 15.0);
    long_pauses: Warning, "Evacuate Collection Set, at 1.4 s",
        Log::g1().routine(5, 60.0).wait(60.0)
            .detail("gc,start", &format!("Pause {YOUNG}"))
            .detail("gc,phases", "  Evacuate Collection Set: 1400.0ms")
            .detail("gc,phases", "  Other: 100.0ms")
            .pause(YOUNG, (900, 500), 1500.0),
        one_pause(YOUNG, 150.0);
    gc_overhead: Critical, "GC pauses took 50% of",
        Log::g1().routine(100, 0.01), Log::g1().routine(100, 0.3);
    slow_requests: Warning, "19 of 19 slow requests", requests(0), requests(20);

    cpu_starvation: Warning, "used 100 ms of CPU time",
        one_pause(YOUNG, 3000.0).cpu(0.09, 0.01, 3.0), one_pause(YOUNG, 3000.0).cpu(2.9, 0.01, 3.0);
    high_sys_time: Warning, "5 s of sys time",
        one_pause(YOUNG, 2000.0).cpu(0.3, 5.0, 2.0), one_pause(YOUNG, 2000.0).cpu(5.0, 0.3, 2.0);
    unexplained_stall: Warning, "stood still once for 3.27 s",
        monitor("No GCs detected"),
        monitor("GC pool 'G1 Young Generation' had collection(s): count=1 time=3200ms");

    oom_code_cache: Critical, "ReservedCodeCacheSize", error("Out of space in CodeCache for adapters"), error("Metaspace");
    jvm_crash: Critical, "SIGSEGV in libz.so (deflate)",
        "#  SIGSEGV (0xb) at pc=0x1, pid=8, tid=9\n# Problematic frame:\n# C  [libz.so+0x1]  deflate+0x4",
        "#  Out of Memory Error (arena.cpp:197), pid=8, tid=9";
    killed_by_signal: Warning, "exit code 137", "Exit status 137", "Exit status 137 (out of memory)";
    buffer_leak: Warning, "A ByteBuf was never released",
        "LEAK: ByteBuf.release() was not called before it's garbage-collected.", error("Direct buffer memory");
    memory_guard: Warning, "against a limit of 1 KiB",
        "[parent] Data too large, data for [a] would be larger than limit of [1024/1kb]", error("Java heap space");
    heap_reading: Warning, "97.9% full", "ZHeap used 94M, capacity 96M, max capacity 96M",
        Log::g1().routine(5, 1.0).raw("garbage-first heap total 1024K, used 1023K [0x100000, 0x200000)");
    full_gcs_with_room: Note, "at most 30% full", jstat(30.0, 1), jstat(90.0, 1);
    long_stops: Critical, "for 47.3 s",
        "9.1: Total time for which application threads were stopped: 47.3000000 seconds",
        "9.1: Total time for which application threads were stopped: 0.0473000 seconds";

    container_headroom: Note, "leaves 76 MiB", machine("G1", 4, "1100M", "1G"), machine("G1", 4, "2G", "1G");
    default_heap: Warning, "the default quarter of 4 GiB",
        machine("G1", 4, "4G", "1G").raw(HEAP_ERROR), machine("G1", 4, "4G", "1G");
    accidental_serial: Note, "one CPU", machine("Serial", 1, "4G", "1G"), machine("Serial", 2, "4G", "1G");
    container_restarted: Note, "proves only that it was sent SIGKILL", pod(3), pod(0);
    dropped_lines: Note, "1,538 lines",
        Log::g1().routine(5, 1.0).raw("[5.100s][warning][     ]   1538 messages dropped due to async logging"),
        Log::g1().routine(5, 1.0);
    missing_evidence: Note, "dropped 7 lines",
        Log::g1().routine(5, 1.0).raw("systemd-journald[4]: Suppressed 7 messages from a.service"),
        Log::g1().routine(5, 1.0).detail("gc,start", &format!("Pause {YOUNG}"));
    unfinished_stop: Critical, "at least 41 s when the log ended", ends_in_full_gc(41_000), ends_in_full_gc(41);
    pause_overrun: Warning, "for 9 s around a pause of 5 ms",
        one_pause(YOUNG, 5.0).cpu(0.0, 0.0, 9.0), one_pause(YOUNG, 5.0).cpu(0.0, 0.0, 0.02);
    counterproductive_flags: Note, "DisableExplicitGC removes",
        with_flags("-XX:+DisableExplicitGC"), with_flags("-XX:+ExplicitGCInvokesConcurrent");
    thread_start_failure: Warning, "refused a new thread once",
        Log::g1().routine(5, 1.0).raw(NO_THREAD),
        Log::g1().routine(5, 1.0).raw(NO_THREAD).raw("java.lang.OutOfMemoryError: unable to create native thread");
    deadlock: Critical, "which right-1 holds",
        thrice(&[("left", 1, 0.0, &holding("0x0a", "0x0b")), ("right", 1, 0.0, &holding("0x0b", "0x0a"))]),
        thrice(&[("left", 1, 0.0, &holding("0x0a", "0x0b")), ("right", 1, 0.0, &holding("0x0b", "0x0c"))]);
    lock_contention: Critical, "12 threads (web-N) waited in Cache.get:5",
        thrice(&[("own", 1, 0.01, OWNER), ("web", 12, 0.01, QUEUED)]),
        thrice(&[("own", 1, 0.01, OWNER), ("web", 2, 0.01, QUEUED)]);
    pool_exhaustion: Warning, "6 threads (web-N) waited in DbPool.borrow:3",
        thrice(&[("web", 6, 0.0, &parked("at shop.DbPool.borrow(DbPool.java:3)"))]),
        thrice(&[("web", 6, 0.0, &parked("at shop.Inbox.next(Inbox.java:3)"))]);
    native_growth: Warning, "Direct buffers grew from 10 MiB to 900 MiB",
        summary(1024, "Other", 10) + &summary(1024, "Other", 900),
        summary(1024, "Other", 10) + &summary(1024, "Other", 50);
    untracked_native_memory: Warning, "858 MiB of the 1.89 GiB resident",
        summary(1024, "Code", 10) + &status(1912),
        summary(1024, "Code", 10) + &status(1250);
    large_direct_memory: Note, "more than the heap",
        summary(256, "Other", 900),
        summary(256, "Other", 900) + &summary(256, "Other", 901);
    memory_limit: Warning, "heap 900 MiB",
        summary(900, "Code", 60) + &status(1000) + "hierarchical_memory_limit 1073741824",
        summary(900, "Code", 60) + &status(1000) + "hierarchical_memory_limit 1610612736";
    cpu_throttling: Warning, "in 60% of 100 periods",
        cpu_stat(900, 0) + &cpu_stat(1_000, 60),
        cpu_stat(900, 0) + &cpu_stat(1_000, 2);
    class_loader_copies: Warning, "12 copies of WebappClassLoader",
        loaders("org.apache.WebappClassLoader", 300..312),
        loaders("org.apache.WebappClassLoader", (1..13).map(|app| app * app * 9));
    hot_thread: Warning, "used 55% of a CPU across 3 dumps",
        thrice(&[("web", 1, 0.55, OWNER)]),
        thrice(&[("web", 1, 0.55, IDLE)]);
    thread_growth: Warning, "job-N grew from 2 to 14",
        executors(14),
        executors(6);
}
