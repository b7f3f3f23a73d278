use pausetrail_model::{Bytes, Collector, HeapUse};

use crate::testing::run;

/// The collector, then what is in use and its maximum in KiB: of the heap, and of the old generation.
fn reading(text: &str) -> (Option<Collector>, [Option<u64>; 4]) {
    let run = run(text);
    let readings: Vec<_> = run.snapshots_of::<HeapUse>().collect();
    assert_eq!(readings.len(), 1, "{text}");
    let HeapUse { heap, old, .. } = *readings[0].content;
    let sizes = [Some(heap.used), heap.max, old.map(|it| it.used), old.and_then(|it| it.max)];
    (run.jvm.collector, sizes.map(|size| size.map(|Bytes(bytes)| bytes >> 10)))
}

#[test]
fn heap_info_is_read_under_every_collector() {
    let whole = |collector, used| (Some(collector), [Some(used), Some(98_304), None, None]);
    for (text, expected) in [
        (
            " garbage-first heap   total 65536K, used 50490K [0x00000000fa000000, 0x00000000fa100300, 0x0000000100000000)",
            whole(Collector::G1, 50_490),
        ),
        (
            "29699:\ngarbage-first heap   total reserved 98304K, committed 65536K, used 63304K [0x00000000fa000000, 0x0000000100000000)",
            whole(Collector::G1, 63_304),
        ),
        (" ZHeap           used 44M, capacity 64M, max capacity 96M", whole(Collector::Zgc, 45_056)),
        (
            "Shenandoah Heap\n 98304K max, 81920K soft max, 65536K committed, 41288K used",
            whole(Collector::Shenandoah, 41_288),
        ),
        (
            "DefNew     total 29504K, used 8871K [0x00000000fa000000, 0x00000000fc000000, 0x00000000fc000000)
 eden space 26240K,  33% used [0x00000000fa000000, 0x00000000fa8a9ab0, 0x00000000fb9a0000)
Tenured    total 49152K, used 41108K [0x00000000fc000000, 0x00000000ff000000, 0x0000000100000000)",
            (Some(Collector::Serial), [49_979, 98_304, 41_108, 65_536].map(Some)),
        ),
    ] {
        assert_eq!(reading(text), expected);
    }
}

const CONFIGURATION: &str = "Attaching to process ID 28864, please wait...
JVM version is 25.472-b08

Heap Configuration:
   MaxHeapSize              = 100663296 (96.0MB)
   MaxNewSize               = 33554432 (32.0MB)

Heap Usage:";

#[test]
fn jmap_sets_each_generation_against_what_it_may_grow_to() {
    let text = format!(
        "{CONFIGURATION}
New Generation (Eden + 1 Survivor Space):
   capacity = 3072 (0.0MB)
   used     = 3072 (0.0MB)
Eden Space:
   capacity = 2048 (0.0MB)
   used     = 2048 (0.0MB)
   100.0% used
From Space:
   capacity = 1024 (0.0MB)
   used     = 1024 (0.0MB)
concurrent mark-sweep generation:
   capacity = 8192 (0.0MB)
   used     = 8192 (0.0MB)
Perm Generation:
   capacity = 4096 (0.0MB)
   used     = 4096 (0.0MB)"
    );
    assert_eq!(reading(&text), (Some(Collector::Cms), [11, 98_304, 8, 65_536].map(Some)));
    assert_eq!(run(text).jvm.pid, Some(28_864));
}

#[test]
fn the_old_regions_of_g1_have_no_boundary_to_be_full_against() {
    let text = format!(
        "{CONFIGURATION}
G1 Heap:
   capacity = 100663296 (96.0MB)
   used     = 4096 (0.0MB)
G1 Old Generation:
   capacity = 2048 (0.0MB)
   used     = 2048 (0.0MB)"
    );
    assert_eq!(reading(&text), (Some(Collector::G1), [Some(4), Some(98_304), None, None]));
}
