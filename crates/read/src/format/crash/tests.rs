use pausetrail_model::{
    Bytes, CodeKind, Collector, Crash, HeapUse, HostMemory, Nanos, OomKind, PauseKind, Refused,
    Run, SignalKind,
};

use crate::testing::{read, run};

const HEADER: &str = "#
# A fatal error has been detected by the Java Runtime Environment:
#
#  SIGSEGV (0xb) at pc=0x00007f2a4c1b3e10, pid=88, tid=131
#
# JRE version: OpenJDK Runtime Environment (17.0.12+7) (build 17.0.12+7)
# Java VM: OpenJDK 64-Bit Server VM (17.0.12+7, mixed mode, g1 gc, linux-amd64)
# Problematic frame:
# C  [libthumbs.so+0x3e10]  scale_row+0x40
#
";

const THREAD: &str = "---------------  T H R E A D  ---------------

Current thread (0x00007f1b90019340):  JavaThread \"resize-1\" daemon [_thread_in_native, id=131]

Native frames: (J=compiled Java code, j=interpreted, Vv=VM code, C=native code)
C  [libthumbs.so+0x3e10]  scale_row+0x40
j  shop.Thumbs.scale([B)[B+0
J 3706% c2 shop.Upload.run()V (140 bytes) @ 0x00007f641d12bfc4 [0x00007f641d12bec0+0x104]

Java frames: (J=compiled Java code, j=interpreted, Vv=VM code)
j  shop.Thumbs.scale([B)[B+0
";

const PROCESS: &str = "---------------  P R O C E S S  ---------------

Heap:
 garbage-first heap   total 32768K, used 1024K [0x00000000fe000000, 0x0000000100000000)

Internal exceptions (1 events):
Event: 0.715 Thread 0x00007f1b9009b280 Exception <a 'java/lang/OutOfMemoryError'{0x1}: Java heap space>

jvm_args: -Xmx32m

---------------  S Y S T E M  ---------------

MemTotal:       4096 kB
MemAvailable:   1024 kB
memory_limit_in_bytes: 2048 k
Memory: 4k page, physical 4096k(16k free), swap 0k(0k free)
END.
";

fn crashes(run: &Run) -> Vec<&Crash> {
    let crashes = run.signals.iter().filter_map(|signal| match &signal.kind {
        SignalKind::Crash(crash) => Some(&**crash),
        _ => None,
    });
    crashes.collect()
}

#[test]
fn a_whole_report_gives_its_frames_its_heap_and_its_host() {
    let run = run([HEADER, THREAD, PROCESS].concat());
    let [crash] = crashes(&run)[..] else { panic!("{run:#?}") };
    assert_eq!(
        (crash.thread.as_deref(), crash.pid, crash.is_cut),
        (Some("resize-1"), Some(88), false)
    );
    assert_eq!(crash.java_frames, ["shop.Thumbs.scale".into(), "shop.Upload.run".into()]);
    assert_eq!((run.ooms.len(), run.jvm.collector), (0, Some(Collector::G1)));
    let host = run.snapshots_of::<HostMemory>().next().unwrap().content;
    assert_eq!([host.available, host.container_limit], [1, 2].map(|it| Some(Bytes::from_mib(it))));
}

#[test]
fn a_header_is_read_however_it_was_pasted() {
    let prefixed: String =
        HEADER.lines().map(|it| format!("2026-03-11T09:14:09Z {it}\n")).collect();
    let unmarked = HEADER.replace("# ", "").replace('#', "");
    for text in [HEADER.to_owned(), HEADER.replace('\n', " "), prefixed, unmarked] {
        let run = run(&text);
        let [crash] = crashes(&run)[..] else { panic!("{text}") };
        let frame = crash.frame.as_ref().expect(&text);
        assert_eq!((crash.signal.as_deref(), frame.code), (Some("SIGSEGV"), CodeKind::Native));
        let names = [&frame.library, &frame.symbol].map(|name| name.as_deref());
        assert_eq!(names, [Some("libthumbs.so"), Some("scale_row")], "{text}");
    }
}

#[test]
fn a_report_that_is_cut_says_so() {
    let evidence = read([HEADER, THREAD].concat()).unwrap();
    assert!(evidence.problems[0].message.contains("incomplete"));
    assert_eq!(read(HEADER).unwrap().problems, []);
}

#[test]
fn vm_info_is_no_crash() {
    let run =
        run(format!("88:\n#\n# JRE version: OpenJDK (17.0.12+7) (build 17.0.12+7)\n\n{PROCESS}"));
    assert_eq!((crashes(&run).len(), run.ooms.len()), (0, 0));
    assert_eq!(run.jvm.max_heap, Some(Bytes::from_mib(32)));
    assert_eq!(run.snapshots_of::<HeapUse>().next().unwrap().content.heap.used, Bytes::from_mib(1));
}

#[test]
fn a_thread_that_could_not_start_is_told_from_memory() {
    let run = run("# There is insufficient memory for the Java Runtime Environment to continue.
# Cannot create worker GC thread. Out of system resources.");
    assert_eq!(
        (run.ooms[0].kind, run.ooms[0].refused),
        (OomKind::NativeCrash, Some(Refused::Thread))
    );
}

#[test]
fn the_history_gives_pauses_in_the_old_form_and_in_that_of_jdk_25() {
    let heap = |used| format!(" garbage-first heap   total 4096K, used {used}K\n");
    let (before, after) = (heap(4000), heap(3072));
    for text in [
        format!(
            "GC Heap History (2 events):\nEvent: 10.000 GC heap before\n{{Heap before GC invocations=9 (full 1):\n{before}\
             Event: 12.500 GC heap after\nHeap after GC invocations=10 (full 2):\n{after}}}"
        ),
        format!(
            "GC Heap Usage History (2 events):\nEvent: 10.000 {{heap Before GC invocations=9 (full 1):\n{before}}}\n\
             Event: 12.500 {{heap After GC invocations=10 (full 2):\n{after}}}"
        ),
        format!(
            "Event: 10.000 {{heap Before GC invocations=9 (full 1):\n{} [0x00Event: 12.500 {{heap After GC \
             invocations=10 (full 2):\n{after}",
            before.trim_end()
        ),
    ] {
        let prefixed: String =
            text.lines().map(|it| format!("2026-03-11T09:14:09Z {it}\n")).collect();
        assert_eq!(run(prefixed).pauses.len(), 1, "{text}");
        let [pause] = &run(&text).pauses[..] else { panic!("{text}") };
        assert_eq!((pause.kind, pause.duration), (PauseKind::Full, Nanos::from_millis(2_500)));
        assert_eq!(pause.heap.map(|heap| heap.after()), Some(Bytes::from_mib(3)));
    }
}

#[test]
fn parallel_counts_a_full_gc_before_it_prints_the_heap() {
    let entry = |at: u32, side: &str, fulls: u32, young: u32| {
        format!(
            "Event: {at}.000 GC heap {side}\n{{Heap {side} GC invocations=9 (full {fulls}):\n \
             PSYoungGen      total 1024K, used {young}K\n ParOldGen       total 4096K, used 900K\n}}\n"
        )
    };
    let pair = |(at, fulls)| entry(at, "before", fulls, 1000) + &entry(at + 1, "after", fulls, 0);
    let run = run([(10, 1), (20, 1), (30, 2)].map(pair).concat());
    let kinds: Vec<_> = run.pauses.iter().map(|pause| pause.kind).collect();
    assert_eq!(kinds, [PauseKind::Young, PauseKind::Full]);
}
