use pausetrail_model::{Bytes, Framework, Killer, Nanos, Oom, OomKind, Refused, SignalKind};

use crate::testing::{read, run};

fn ooms(text: &str) -> Vec<Oom> {
    let runs = read(text).map(|evidence| evidence.runs).unwrap_or_default();
    runs.into_iter().flat_map(|run| run.ooms).collect()
}

fn only(text: &str) -> Oom {
    let mut ooms = ooms(text);
    assert_eq!(ooms.len(), 1, "{text}\n{ooms:#?}");
    ooms.remove(0)
}

#[test]
fn each_message_has_its_kind() {
    for (message, kind) in [
        ("Java heap space: failed reallocation of scalar replaced objects", OomKind::Heap),
        ("GC overhead limit exceeded", OomKind::GcOverhead),
        ("Metaspace", OomKind::Metaspace),
        ("PermGen space", OomKind::Metaspace),
        ("Compressed class space", OomKind::ClassSpace),
        ("Direct buffer memory", OomKind::DirectBuffer),
        ("unable to create new native thread", OomKind::NativeThread),
        ("unable to create native thread: possibly out of memory", OomKind::NativeThread),
        ("Requested array size exceeds VM limit", OomKind::ArraySize),
        ("Required array length 2147483639 + 9 is too large", OomKind::LibraryArraySize),
        ("UTF16 String size is 9, should be less than 8", OomKind::LibraryArraySize),
        ("Map failed", OomKind::MapFailed),
        ("Unable to allocate 4096 bytes", OomKind::NativeAllocation),
        ("Out of space in CodeCache for adapters", OomKind::CodeCache),
        ("No room for segments. Cause: Direct buffer memory.", OomKind::DirectBuffer),
        ("the pool is dry", OomKind::Unknown),
    ] {
        let oom = only(&format!("java.lang.OutOfMemoryError: {message}"));
        assert_eq!((oom.kind, oom.message.as_deref()), (kind, Some(message)));
    }
}

#[test]
fn a_trace_gives_its_thread_and_its_own_frames() {
    let oom = only(
        "Exception in thread \"io \"4\"\" java.lang.OutOfMemoryError: Java heap space
\tat java.base/java.util.Arrays.copyOf(Arrays.java:3537)
\tat shop.Cart.add(Cart.java:12) ~[shop.jar:1.0]
java.io.IOException: Broken pipe
\tat shop.Net.send(Net.java:7)",
    );
    assert_eq!(oom.thread.as_deref(), Some("io \"4\""));
    let frames: Vec<&str> = oom.frames.iter().map(|frame| &**frame).collect();
    assert_eq!(
        frames,
        ["java.base/java.util.Arrays.copyOf(Arrays.java:3537)", "shop.Cart.add(Cart.java:12)"]
    );
    assert!(!oom.fatal);
}

#[test]
fn direct_memory_errors_give_their_figures() {
    for text in [
        "Caused by: java.lang.OutOfMemoryError: Cannot reserve 16 bytes of direct buffer memory \
         (allocated: 1020, limit: 1024)",
        "io.netty.util.internal.OutOfDirectMemoryError: failed to allocate 16 byte(s) of direct \
         memory (used: 1020, max: 1024)",
    ] {
        let oom = only(text);
        assert_eq!(oom.kind, OomKind::DirectBuffer);
        assert_eq!((oom.requested, oom.limit), (Some(Bytes(16)), Some(Bytes(1024))));
    }
}

#[test]
fn one_failure_reported_five_times_is_one() {
    let run = run("java.lang.OutOfMemoryError: Java heap space
Dumping heap to /dumps/java_pid1.hprof ...
Heap dump file created [50377624 bytes in 0.380 secs]
Handler failed; nested exception is java.lang.OutOfMemoryError: Java heap space
\tat shop.Web.serve(Web.java:3)
Caused by: java.lang.OutOfMemoryError: Java heap space
\tat shop.Cart.add(Cart.java:12)
Exception: java.lang.OutOfMemoryError thrown from the UncaughtExceptionHandler in thread \"main\"
Terminating due to java.lang.OutOfMemoryError: Java heap space");
    assert_eq!(run.ooms.len(), 1);
    assert_eq!((run.ooms[0].kind, run.ooms[0].fatal), (OomKind::Heap, true));
    let (size, took) = (Some(Bytes(50_377_624)), Some(Nanos::from_millis(380)));
    assert_eq!(run.signals[0].kind, SignalKind::HeapDumped { size, took });
}

#[test]
fn separate_failures_stay_apart() {
    let trace = |thread| {
        format!(
            "Exception in thread \"{thread}\" java.lang.OutOfMemoryError: Metaspace\n\tat a.B.c(B.java:1)\n"
        )
    };
    assert_eq!(ooms(&(trace("one") + &trace("two"))).len(), 2);
    assert_eq!(ooms(&"java.lang.OutOfMemoryError: Metaspace\n".repeat(3)).len(), 3);
}

#[test]
fn an_error_without_a_message_needs_a_stack() {
    let oom =
        only("java.lang.OutOfMemoryError\n\tat sun.misc.Unsafe.allocateMemory(Native Method)");
    assert_eq!((oom.kind, oom.message, oom.frames.len()), (OomKind::NativeAllocation, None, 1));
    assert_eq!(only("java.lang.OutOfMemoryError\n\tat a.B.c(B.java:1)").kind, OomKind::Unknown);
    assert_eq!(ooms("java.lang.OutOfMemoryError\nis what I fear"), []);
}

#[test]
fn a_trace_on_one_line_is_cut_into_message_and_frames() {
    let oom = only(r#"x=1 err="java.lang.OutOfMemoryError: Metaspace\n\tat a.B.c(B.java:1)\n""#);
    assert_eq!((oom.message.as_deref(), oom.frames.len()), (Some("Metaspace"), 1));
}

#[test]
fn a_mention_is_not_a_failure() {
    for text in [
        "No OutOfMemoryError and no Full GC so far.",
        "We have not seen java.lang.OutOfMemoryError: Java heap space yet",
        "Could this end in a java.lang.OutOfMemoryError",
        "$ grep -c \"java.lang.OutOfMemoryError: Java heap space\" app.log",
        "Add -XX:+HeapDumpOnOutOfMemoryError: Java heap space is dumped then",
        " 311:             9            360  java.lang.OutOfMemoryError",
        "[Loaded java.lang.OutOfMemoryError from /opt/jre/lib/rt.jar]",
        "org.apache.spark.memory.SparkOutOfMemoryError: Unable to acquire 65536 bytes",
        "Was the pod OOMKilled?",
        "\"OOMKilled\": false,",
        "java invoked oom-killer: gfp_mask=0xcc0\nOut of memory: Killed process 77 (postgres)",
    ] {
        assert_eq!(ooms(text), [], "{text}");
    }
}

#[test]
fn a_crash_banner_is_one_fatal_failure() {
    let oom = only(
        "OpenJDK 64-Bit Server VM warning: INFO: os::commit_memory(0x0000000712400000, 4096, 0) failed; error='Not enough space' (errno=12)
#
# There is insufficient memory for the Java Runtime Environment to continue.
# Native memory allocation (mmap) failed to map 4096 bytes for committing reserved memory.
# Possible reasons:
#   Decrease Java heap size (-Xmx/-Xms)
#  Out of Memory Error (os_linux.cpp:2749), pid=3120, tid=3121",
    );
    assert_eq!((oom.kind, oom.fatal), (OomKind::NativeCrash, true));
    assert_eq!((oom.requested, oom.pid), (Some(Bytes(4096)), Some(3120)));
    let startup = only("Could not reserve enough space for 2097152KB object heap");
    assert_eq!(startup.requested, Some(Bytes::from_gib(2)));
    assert_eq!(startup.refused, Some(Refused::AddressSpace));
}

#[test]
fn the_kernel_names_its_victim_twice() {
    let oom = only(
        "[9.1] Out of memory: Kill process 2301 (java) score 912 or sacrifice child
[9.2] Killed process 2301 (java) total-vm:7340120kB, anon-rss:1024kB, file-rss:0kB",
    );
    assert_eq!((oom.kind, oom.pid), (OomKind::Killed, Some(2301)));
    assert_eq!((oom.used, oom.killer), (Some(Bytes::from_mib(1)), Some(Killer::Host)));
}

#[test]
fn container_runtimes_report_kills_in_their_own_ways() {
    for text in [
        "orders-7d9f-x2x   0/1     OOMKilled   4 (12s ago)   9m",
        "[\n  {\n    \"State\": {\n      \"OOMKilled\": true,\n      \"Error\": \"\"\n    }\n  }\n]",
        "      terminated:\n        exitCode: 137\n        reason: OOMKilled",
        "Container [pid=9,containerID=c_1] is running beyond physical memory limits. Current \
         usage: 2.1 GB of 2 GB physical memory used. Killing container.",
    ] {
        assert_eq!(only(text).kind, OomKind::Killed);
    }
}

#[test]
fn frames_are_found_behind_a_prefix() {
    let oom = only("web-1 | java.lang.OutOfMemoryError: Metaspace\nweb-1 | \tat a.B.c(B.java:1)");
    assert_eq!(oom.frames, ["a.B.c(B.java:1)".into()]);
}

#[test]
fn a_kill_is_read_from_whoever_reports_it() {
    for report in [
        "oom-kill:constraint=CONSTRAINT_MEMCG,task_memcg=/kubepods/x,task=java,pid=2211,uid=1000",
        "Warning  SystemOOM  kubelet  System OOM encountered, victim process: java, pid: 2211",
        "systemd[1]: shop.service: Failed with result 'oom-kill'.",
        "Stopped reason: OutOfMemoryError: Container killed due to memory usage",
        "Container killed by YARN for exceeding memory limits. 5.5 GB of 5.5 GB physical memory",
        "Last State: Terminated Reason: OOMKilled Exit Code: 137",
        "oom-kill:task=java,pid=7,uid=0\nKilled process 7 (java)\nFailed with result 'oom-kill'.",
    ] {
        assert_eq!(only(report).kind, OomKind::Killed, "{report}");
    }
    assert_eq!(ooms("systemd[1]: postgresql.service: Failed with result 'oom-kill'."), []);
}

#[test]
fn an_error_is_found_in_markup_and_in_a_field_of_its_own_but_not_in_a_question() {
    for text in [
        "**java.lang.OutOfMemoryError:** Java heap space",
        "GC(1) Pause Full (System.gc()) 9M->9M(9M) 3.400msOutOfMemoryError: Java heap space",
        r#"{"message":"failed","error":"java.lang.OutOfMemoryError: Java heap space"}"#,
    ] {
        assert_eq!(only(text).kind, OomKind::Heap, "{text}");
    }
    assert_eq!(ooms("Could this end in java.lang.OutOfMemoryError: Java heap space?"), []);
}

#[test]
fn an_error_that_two_handlers_log_at_once_is_one_and_keeps_the_stack_of_its_cause() {
    let request = |second: u8| {
        format!(
            "2026-03-11 09:14:{second}.310 ERROR Export failed
a.Wrapper: Dispatch failed; nested exception is java.lang.OutOfMemoryError: Java heap space
\tat web.Servlet.dispatch(Servlet.java:1)
Caused by: java.lang.OutOfMemoryError: Java heap space
\tat shop.Export.render(Export.java:118)
2026-03-11 09:14:{second}.312 ERROR Servlet threw exception

java.lang.OutOfMemoryError: Java heap space
\tat shop.Export.render(Export.java:118)\n"
        )
    };
    assert_eq!(only(&request(10)).frames, ["shop.Export.render(Export.java:118)".into()]);
    assert_eq!(ooms(&(request(10) + &request(11))).len(), 2);
}

#[test]
fn a_failure_is_known_without_the_name_of_its_class() {
    use Framework::{Gradle, Maven, SparkBroadcast};
    for (text, kind, framework) in [
        (
            "java.lang.VirtualMachineError: out of space in CodeCache for adapters",
            OomKind::CodeCache,
            None,
        ),
        (
            "* What went wrong:\nExecution failed for task ':a'.\n> Java heap space",
            OomKind::Heap,
            Some(Gradle),
        ),
        ("* What went wrong:\nMetaspace", OomKind::Metaspace, Some(Gradle)),
        ("[ERROR] GC overhead limit exceeded -> [Help 1]", OomKind::GcOverhead, Some(Maven)),
        (
            "SparkException: Not enough memory to build and broadcast the table",
            OomKind::Heap,
            Some(SparkBroadcast),
        ),
    ] {
        let oom = only(text);
        assert_eq!((oom.kind, oom.framework), (kind, framework), "{text}");
    }
    assert_eq!(ooms("Memory pools:\nMetaspace\n> Java heap space"), []);
}

#[test]
fn a_kill_names_who_did_it_and_at_what_size() {
    const KILLED: &str = "Killed process 7 (java) total-vm:9kB, anon-rss:2048kB, file-rss:0kB";
    let mib = |mib| Some(Bytes::from_mib(mib));
    for (text, killer, used, limit) in [
        (format!("Out of memory: {KILLED}"), Killer::Host, mib(2), None),
        (format!("Memory cgroup out of memory: {KILLED}"), Killer::Cgroup, mib(2), None),
        (
            format!(
                "Task in /docker/1 killed as a result of limit of /docker/1
memory: usage 3072kB, limit 3072kB, failcnt 4
Memory cgroup out of memory: Kill process 9 (java) score 1931 or sacrifice child\n{KILLED}"
            ),
            Killer::Docker,
            mib(2),
            mib(3),
        ),
        (
            format!("oom-kill:constraint=CONSTRAINT_MEMCG,oom_memcg=/kubepods/a,task=java,pid=7,uid=0\nMemory cgroup out of memory: {KILLED}"),
            Killer::Kubernetes,
            mib(2),
            None,
        ),
        (
            format!("oom-kill:constraint=CONSTRAINT_NONE,global_oom,task_memcg=/kubepods/a,task=java,pid=7\nOut of memory: {KILLED}"),
            Killer::Host,
            mib(2),
            None,
        ),
        (
            "The node was low on resource: memory. Threshold quantity: 1Mi, available: 9Ki. Container \
             proxy was using 9Ki, request is 0, has larger consumption of memory. Container app was \
             using 4096Ki, request is 1Mi, has larger consumption of memory."
                .into(),
            Killer::Eviction,
            mib(4),
            mib(1),
        ),
        (
            "Container [pid=9,containerID=c_1] is running beyond virtual memory limits. Current usage: \
             236 MB of 1 GB physical memory used; 2.5 GB of 2.1 GB virtual memory used."
                .into(),
            Killer::YarnVirtual,
            mib(236),
            mib(1024),
        ),
        (
            "Container killed by YARN for exceeding memory limits. 5.5 GB of 5 GB physical memory used.".into(),
            Killer::Yarn,
            mib(5632),
            mib(5120),
        ),
        ("[APP/PROC/WEB/0] OUT Exit status 137 (out of memory)".into(), Killer::CloudFoundry, None, None),
    ] {
        let oom = only(&text);
        assert_eq!((oom.killer, oom.used, oom.limit), (Some(killer), used, limit), "{text}");
    }
}

#[test]
fn spark_repeats_each_lost_executor() {
    let lost = |id| {
        format!("Lost executor {id} on w: Container killed by YARN for exceeding memory limits.\n")
    };
    assert_eq!(ooms(&[6, 6, 7, 7, 7].map(lost).concat()).len(), 2);
}

#[test]
fn the_figures_of_a_yarn_kill_may_stand_on_the_next_lines() {
    let hadoop = "Container [pid=7,containerID=c_1] is running beyond physical memory limits.";
    let spark = "Container killed by YARN for exceeding memory limits.";
    for lines in [
        &[
            hadoop,
            "Current usage: 3 GB of 2 GB physical memory used; 4 GB of 5 GB virtual memory used.",
        ][..],
        &[hadoop, "Current usage: 3 GB of", "2 GB physical memory used."],
        &[spark, "3 GB of 2 GB physical memory used."],
    ] {
        let kill = only(&lines.join(" \n"));
        assert_eq!((kill.used, kill.limit), (Some(Bytes::from_gib(3)), Some(Bytes::from_gib(2))));
        assert_eq!(kill, only(&lines.join(" ")));
    }
    assert_eq!(only(&format!("{spark}\nretrying\n3 GB of 2 GB physical memory used.")).used, None);
}

#[test]
fn kills_that_name_no_victim_are_told_apart_by_their_times() {
    let kill =
        |time| format!("2026-03-11T{time}Z [APP/PROC/WEB/0] OUT Exit status 137 (out of memory)\n");
    assert_eq!(ooms(&["09:00:00", "09:00:01", "11:00:00"].map(kill).concat()).len(), 2);
}
