//! What people paste when no GC log was kept: each gets its diagnosis, in its platform's terms.

use pausetrail_report::{Report, Status};

use crate::log::*;

fn advice(report: &Report) -> String {
    let steps = report.findings.iter().flat_map(|finding| &finding.next_steps);
    let steps = steps.chain(&report.verdict.next_steps);
    steps
        .map(|step| format!("{} {}\n", step.action, step.command.as_deref().unwrap_or("")))
        .collect()
}

/// The start of the headline, something that the verdict's steps say, and something that none does.
fn check(text: &str, headline: &str, advised: &str, never: &str) -> Report {
    let report = report(text.to_owned());
    assert!(report.verdict.headline.starts_with(headline), "{}", report.verdict.headline);
    assert!(format!("{:?}", report.verdict.next_steps).contains(advised), "{}", advice(&report));
    assert!(!advice(&report).contains(never), "{}", advice(&report));
    for row in &report.jvms[0].ooms {
        assert_eq!(row.first_step, report.verdict.next_steps[0]);
    }
    report
}

#[test]
fn a_kill_is_told_in_the_terms_of_whoever_did_it() {
    check(
        "Container killed by YARN for exceeding memory limits. 8.1 GB of 8 GB physical memory used.",
        "Killed for memory: YARN killed a Spark executor, at 8.1 GiB under a limit of 8 GiB",
        "spark.executor.memoryOverhead=2g",
        "kubectl",
    );
    check(
        "Container [pid=9,containerID=c_1] is running 4096B beyond the 'VIRTUAL' memory limit.",
        "Killed by YARN: a container passed its limit on virtual memory",
        "vmem-check-enabled",
        "NativeMemoryTracking",
    );
    check(
        "The node was low on resource: memory. Container a was using 3Gi, which exceeds its request of 1Gi.",
        "Pod evicted: the node was low on memory, and it used 3 GiB but requests 1 GiB",
        "--requests=memory=3584Mi",
        "-Xmx",
    );
    check(
        "Out of memory: Killed process 7 (java) total-vm:9kB, anon-rss:1048576kB",
        "Killed for memory: the host ran out",
        "ps -eo",
        "kubectl",
    );
    check(
        "Exit status 137 (out of memory)",
        "Killed for memory: Cloud Foundry",
        "headroom",
        "kubectl",
    );
}

#[test]
fn windows_gets_no_command_of_linux() {
    let banner = |file| {
        format!(
            "# Native memory allocation (mmap) failed to map 1048576 bytes for G1 virtual space
#  Out of Memory Error ({file}.cpp:3491), pid=7, tid=8"
        )
    };
    check(&banner("os_windows"), "Out of native memory: Windows refused", "paging file", "free -m");
    check(&banner("os_linux"), "Out of native memory: the operating system", "free -m", "paging");
    check(
        "Could not reserve enough space for 1843200KB object heap",
        "JVM could not start",
        "64-bit",
        "ulimit",
    );
}

#[test]
fn kafka_is_suspected_of_a_tls_mismatch_only_where_the_heap_is_not_seen_to_be_full() {
    let error = "java.lang.OutOfMemoryError: Java heap space
\tat org.apache.kafka.common.network.NetworkReceive.readFrom(NetworkReceive.java:102)\n";
    check(error, "Out of heap: Kafka", "security.protocol", "-Xmx");
    let full = |at| {
        format!(
            "[{at}.000s][info][gc] GC({at}) Pause Full (G1 Compaction Pause) 1023M->1022M(1024M) 900.000ms\n"
        )
    };
    check(&(full(7) + &full(8) + error), "Heap full", "heap", "TLS");
}

#[test]
fn a_stall_is_put_down_to_gc_only_as_far_as_that_is_shown() {
    let gc = |millis| format!("2026-03-11 09:14:40,000 GCInspector - ParNew GC in {millis}ms.\n");
    let stall =
        "2026-03-11 09:14:40,100 Not marking nodes down due to local pause of 12000000000\n";
    let open = check(
        stall,
        "JVM stalled: the process stood still once for 12 s; nothing",
        "GC log",
        "-Xmx",
    );
    assert_eq!(open.verdict.status, Status::Critical);
    check(&(gc(210) + stall), "Unexplained stall", "cpu.stat", "-Xmx");
    assert_eq!(find(&report(gc(11_000) + stall), "unexplained-stall"), None);
}

#[test]
fn one_long_window_of_elasticsearch_is_a_long_stop() {
    let line = "[gc][881] overhead, spent [45.2s] collecting in the last [45.9s]";
    assert_eq!(check(line, "Long GC pauses", "GC log", "-Xmx").verdict.status, Status::Critical);
}

#[test]
fn a_short_excerpt_of_stops_is_judged_by_their_share() {
    let stop = |tenth: u32| {
        format!(
            "{}.{}00: Total time for which application threads were stopped: 0.3720000 seconds\n",
            100 + tenth * 4 / 10,
            tenth * 4 % 10
        )
    };
    let report = check(&(0..10).map(stop).collect::<String>(), "Long stops", "GC log", "-Xmx");
    assert_eq!(report.verdict.status, Status::Critical);
}

#[test]
fn one_row_of_jstat_tells_of_the_jvms_whole_life() {
    let row = |old| {
        format!(
            "Timestamp S0 S1 E O M CCS YGC YGCT FGC FGCT GCT
10000.0 0.00 0.00 100.00 {old} 94.12 90.77 1408 60.000 7733 7100.000 7160.000"
        )
    };
    let headline =
        "Heap full: the old generation is 99.8% full, and Full GCs took 71% of the JVM's life";
    assert_eq!(report(row("99.80")).verdict.headline, headline);
    assert!(report(row("40.00")).verdict.headline.starts_with("Too much time in GC"));
}

#[test]
fn a_jvm_that_has_exited_is_not_asked_for_a_dump() {
    let full = |at| {
        format!(
            "[{at}.000s][info][gc] GC({at}) Pause Full (G1 Compaction Pause) 1023M->1022M(1024M) 900.000ms\n"
        )
    };
    let text =
        full(7) + &full(8) + "Terminating due to java.lang.OutOfMemoryError: Java heap space";
    check(&text, "Heap full", "HeapDumpOnOutOfMemoryError", "GC.heap_dump");
}

#[test]
fn a_crash_for_lack_of_memory_is_no_other_crash() {
    let report = report(
        "# A fatal error has been detected by the Java Runtime Environment:
#  Internal Error (debug.cpp:362), pid=1, tid=74
#  fatal error: OutOfMemory encountered: Metaspace"
            .to_owned(),
    );
    assert_eq!(
        report.findings.iter().map(|it| it.id.as_str()).collect::<Vec<_>>(),
        ["oom-metaspace"]
    );
}
