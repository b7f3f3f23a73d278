//! What each application's monitor prints. To read another, add an entry.
//!
//! A template is literal text with `{fields}`, which [`super::template`] lists. `{*}` skips to the
//! text that follows it. Each of the details may stand anywhere after the template, or be missing.

use super::template::Pattern;

/// Each entry has its template, its details, and a sample line with what a test expects of it.
macro_rules! patterns {
    ($($template:literal $([$($detail:literal),*])?, $sample:literal => $expected:literal;)*) => {
        pub(super) const PATTERNS: &[Pattern] =
            &[$(Pattern::new($template, &[$($($detail),*)?])),*];
        #[cfg(test)]
        pub(super) const SAMPLES: &[(&str, &str)] = &[$(($sample, $expected)),*];
    };
}

patterns! {
    // Hadoop, and the copies of its monitor in HBase, Hive, ZooKeeper and Ratis.
    "Detected pause in JVM or host machine{*}approximately {stall}" ["No GCs detected{no_gc}"],
    "Detected pause in JVM or host machine (eg GC): pause of approximately 3273ms No GCs detected"
        => "stall of 3273 ms, 0 ms in GC";
    "GC pool '{bean}' had collection(s): count={count} time={pause}",
    "GC pool 'ParNew' had collection(s): count=2 time=46ms" => "Young of 23 ms; Young of 23 ms";
    // HBase
    "We slept {stall} instead of {expected}",
    "util.Sleeper: We slept 33000ms instead of 3000ms, this is likely" => "stall of 30000 ms";
    // Ignite 2, and Ignite 3
    "Possible too long JVM pause: {stall}",
    "Possible too long JVM pause: 1234 milliseconds." => "stall of 1234 ms";
    "Possible too long JVM pause [duration={stall}",
    "Possible too long JVM pause [duration=812ms]" => "stall of 812 ms";
    // Neo4j, from the newest to the oldest
    "Detected VM stop-the-world pause{*}pauseTime={stall}" ["gcTime={gc_time}"],
    "Detected VM stop-the-world pause: {pauseTime=310, gcTime=290, gcCount=1}"
        => "stall of 310 ms, 290 ms in GC";
    "GC Monitor: Application threads blocked for {stall}",
    "GC Monitor: Application threads blocked for 2280ms." => "stall of 2280 ms";
    "GC Monitor: Application threads blocked for an additional {stall}",
    "GC Monitor: Application threads blocked for an additional 950ms [total block time: 4.1s]"
        => "stall of 950 ms";
    // Geode
    "Statistics sampling thread detected a wakeup delay of {stall}",
    "Statistics sampling thread detected a wakeup delay of 4100 ms, indicating" => "stall of 4100 ms";
    // Hedera
    "JVM paused for {stall}",
    "jvmPauseDetectorThread detected JVM paused for 2841 ms, allocation pause 0 ms"
        => "stall of 2841 ms";
    // HikariCP
    "Thread starvation or clock leap detected{*}delta={stall}{every_30_s}",
    "Thread starvation or clock leap detected (housekeeper delta=1m21s375ms900µs465ns)."
        => "stall of 51375 ms";
    // Hazelcast. Its health monitor gives totals, and has a module of its own.
    "System clock apparently jumped from{*}since last heartbeat (+{stall}",
    "System clock apparently jumped from 09:14:01.100 to 09:14:47.300 since last heartbeat (+41200 ms)"
        => "stall of 41200 ms";
    // Cassandra: its failure detector, its GCInspector, and that before 2.1
    "Not marking nodes down due to local pause of {stall_ns}",
    "Not marking nodes down due to local pause of 7514930266ns > 5000000000ns" => "stall of 7514 ms";
    "{bean} GC in {pause}{pools}",
    "G1 Old Generation GC in 4210ms.  G1 Eden Space: 4194304 -> 0; G1 Old Gen: 9437184 -> 2097152;"
        => "Full of 4210 ms, 13 to 2 MiB";
    "GC for {bean}: {pause}"
        [" for {count} collections", "collections, {used} used", "leaving {used} used", "max is {max}"],
    "GC for ConcurrentMarkSweep: 9000 ms for 1 collections, 9437184 used; max is 10485760"
        => "Full of 9000 ms; 9 of 10 MiB in use";
    // Elasticsearch and OpenSearch
    "[gc][{bean}]{*}duration [{pause}], collections [{count}]"
        ["memory [{before}]->[{after}]/[{max}]", "[old] [{old_before}]->[{old_after}]/[{old_max}]"],
    "[gc][old][81][31] duration [6.4s], collections [1]/[6.7s], total [6.4s]/[14.2m], memory \
     [7.5gb]->[7gb]/[8gb], all_pools {[old] [7gb]->[7gb]/[8gb]}" => "Full of 6400 ms, 7680 to 7168 MiB";
    "[gc][{*}] overhead, spent [{gc_time}] collecting in the last [{window}]",
    "[gc][88121] overhead, spent [6.4s] collecting in the last [6.7s]" => "6400 of 6700 ms in GC";
    "timer thread slept for [{*}/{stall}] on ",
    "timer thread slept for [1m/64187ms] on absolute clock which is above" => "stall of 64187 ms";
    // Graylog: its log, and its notification
    "Last GC run with {bean} took longer than{*}last duration={pause}",
    "Last GC run with PS MarkSweep took longer than 1 second (last duration=2406 milliseconds)"
        => "Full of 2406 ms";
    "GC duration: {stall}, GC threshold: {all_gc}",
    "(Node: 7ee19339, GC duration: 1699 ms, GC threshold: 1000 ms)" => "stall of 1699 ms, 1699 ms in GC";
    // Trino and Presto
    "Major GC: application {*}stopped {pause}{full}" [": {before} -> {after}"],
    "Major GC: application 5310ms, stopped 12340ms: 59MB -> 58MB" => "Full of 12340 ms, 59 to 58 MiB";
    // spark, the Minecraft profiler: its GC monitor and its tick monitor
    "{bean} GC lasting {pause}{pools}" ["(cause = {cause}"],
    "[⚡] Old Gen GC lasting 2714 ms. (cause = G1 Compaction Pause)" => "Full of 2714 ms";
    "included GC lasting {pause}{*}(type = {bean}",
    "[⚡] Tick #412 included GC lasting 64 ms. (type = Young Gen)" => "Young of 64 ms";
}
