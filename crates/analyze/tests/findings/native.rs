//! Memory outside the heap: what is growth and what is not, and which part it is in.

use pausetrail_report::{MemoryPart, Report, Severity, Status};

use crate::log::{find, report};

/// A summary of Native Memory Tracking, with sizes in MiB.
pub fn summary(heap: u64, category: &str, size: u64) -> String {
    let line = |name: &str, mib: u64| format!("- {name} (reserved={mib}MB, committed={mib}MB)\n");
    let total = heap + size + 20;
    format!("Native Memory Tracking:\nTotal: reserved={total}MB, committed={total}MB\n")
        + &line("Java Heap", heap)
        + &line("Symbol", 20)
        + &line(category, size)
}

pub fn status(anonymous: u64) -> String {
    format!("VmRSS: {} kB\nRssAnon: {} kB\n", (anonymous + 20) << 10, anonymous << 10)
}

pub fn loaders(class: &str, classes: impl Iterator<Item = u64>) -> String {
    let rows = classes.map(|count| format!("0x1 0x2 0x3 {count} 9000 8000 {class}\n"));
    "ClassLoader Parent CLD* Classes ChunkSz BlockSz Type\n".to_owned() + &rows.collect::<String>()
}

pub fn cpu_stat(periods: u64, throttled: u64) -> String {
    format!("nr_periods {periods}\nnr_throttled {throttled}\n")
}

/// A young collection each minute for an hour, in a heap of 1 GiB.
fn hour_of_log(used: impl Fn(u64) -> u64) -> String {
    let line = |minute: u64| {
        format!(
            "[2026-03-11T09:{minute:02}:00.000+0000][{}.000s][info][gc] GC({minute}) Pause Young \
             (Normal) (G1 Evacuation Pause) {}M->50M(1024M) 3.000ms\n",
            600 + minute * 60,
            used(minute)
        )
    };
    (0..60).map(line).collect()
}

fn hour_of_resident(mib: impl Fn(u64) -> u64) -> String {
    let rows = (0..60).map(|minute| format!("2026-03-11T09:{minute:02}:10Z,{}\n", mib(minute)));
    "time,rss_mb\n".to_owned() + &rows.collect::<String>()
}

/// What `collect` saves, five seconds apart: anonymous memory, and the heap's share of it.
fn collected(readings: [(u64, u64); 3]) -> String {
    let reading = |(round, (anonymous, heap)): (u64, (u64, u64))| {
        format!(
            "pausetrail collect: readings of 7 at 2026-03-11T09:59:{:02}Z, uptime {}s\n{}\
             Threads: 40\nJavaHeapTouched: {} kB\n",
            round * 5,
            4_140 + round * 5,
            status(anonymous),
            heap << 10
        )
    };
    hour_of_log(|_| 600) + &(0..).zip(readings).map(reading).collect::<String>()
}

fn ids(report: &Report) -> Vec<&str> {
    report.findings.iter().map(|finding| finding.id.as_str()).collect()
}

#[test]
fn a_heap_that_is_first_touched_is_no_growth() {
    let table =
        hour_of_log(|minute| 100 + minute * 15) + &hour_of_resident(|minute| 300 + minute * 15);
    let pair = [summary(2048, "Code", 50), status(300), summary(2048, "Code", 50), status(2100)];
    for text in [table, pair.concat(), collected([(300, 100), (600, 400), (900, 700)])] {
        assert_eq!(ids(&report(text)), [""; 0]);
    }
}

#[test]
fn a_leak_shows_beside_a_heap_that_is_hardly_touched() {
    let report = report(collected([(600, 100), (640, 100), (680, 100)]));
    assert!(
        report.verdict.headline.contains("native leak: memory outside the heap grew by 80 MiB"),
        "{:?}",
        report.verdict
    );
}

#[test]
fn a_small_program_is_not_allowed_the_metaspace_of_a_large_one() {
    let readings = collected([(200, 20), (260, 20), (320, 20)]);
    let with = |classes| report(readings.clone() + &loaders("App", [classes].into_iter()));
    assert_eq!(ids(&with(700)), ["untracked-native-memory"]);
    assert_eq!(ids(&with(20_000)), [""; 0]);
}

#[test]
fn a_climb_towards_the_limit_is_critical_and_a_plateau_is_healthy() {
    let log = hour_of_log(|_| 900) + "hierarchical_memory_limit 3221225472\n";
    let climbing = report(log.clone() + &hour_of_resident(|minute| 1_300 + minute * 20));
    let finding = find(&climbing, "untracked-native-memory").unwrap();
    assert_eq!(finding.severity, Severity::Critical);
    assert!(finding.seen.contains("reaches its memory limit in about 3"), "{}", finding.seen);

    let level = report(log + &hour_of_resident(|minute| (1_300 + minute * 300).min(2_500)));
    assert_eq!(level.verdict.status, Status::Healthy, "{:?}", level.verdict);
}

#[test]
fn resident_memory_alone_cannot_tell_the_heap_from_a_leak() {
    let report = report(hour_of_resident(|minute| 300 + minute * 15));
    assert_eq!(report.verdict.status, Status::Inconclusive);
    assert!(report.verdict.headline.contains("resident memory grew"), "{:?}", report.verdict);
}

#[test]
fn classes_and_code_that_load_at_start_up_are_no_growth() {
    for (category, size) in [("Metaspace", 180), ("Code", 220), ("Compiler", 300), ("GC", 150)] {
        let text = summary(1024, category, 10) + &summary(1024, category, size);
        assert_eq!(ids(&report(text)), [""; 0], "{category}");
    }
}

#[test]
fn the_headline_names_the_part_that_grows() {
    for (category, words) in [
        ("Other", "direct buffers grew"),
        ("Metaspace", "metaspace grew"),
        ("Thread", "thread stacks grew"),
        ("Object Monitors", "Object Monitors memory grew"),
    ] {
        let report = report(summary(1024, category, 10) + &summary(1024, category, 900));
        assert!(report.verdict.headline.contains(words), "{}", report.verdict.headline);
    }
}

#[test]
fn tracked_growth_is_not_also_called_untracked() {
    let text = [summary(64, "Other", 0), status(90), summary(64, "Other", 900), status(990)];
    assert!(!ids(&report(text.concat())).contains(&"untracked-native-memory"));
}

#[test]
fn a_histogram_names_the_objects_that_own_untracked_memory() {
    let histogram = " num #instances #bytes class name\n 1: 3000 144000 java.util.zip.Deflater\n";
    let report = report(summary(64, "Code", 9) + &status(900) + histogram);
    assert!(
        report.verdict.headline.contains("3,000 open Deflaters"),
        "{}",
        report.verdict.headline
    );
    assert!(report.verdict.next_steps.iter().all(|step| !step.action.contains("histogram")));
}

#[test]
fn the_heap_of_zgc_is_not_counted_three_times() {
    let status = "VmRSS: 3300000 kB\nRssAnon: 130000 kB\nRssShmem: 3145728 kB\n";
    let report = report(format!("jvm_args: -XX:+UseZGC\n{}{status}", summary(1024, "GC", 90)));
    assert_eq!(ids(&report), [""; 0]);
    assert!(report.jvms[0].memory.as_ref().unwrap().resident_bytes.unwrap().mib() < 1_200.0);
}

#[test]
fn after_a_kill_the_budget_says_where_the_memory_went() {
    let kill = "Memory cgroup out of memory: Killed process 7 (java) total-vm:9000000kB, \
                anon-rss:4190000kB, file-rss:14208kB, shmem-rss:0kB\n";
    let report = report(hour_of_log(|_| 600) + kill);
    assert_eq!(ids(&report), ["untracked-native-memory", "oom-killed"]);
    assert!(
        report.verdict.headline.contains("3 GiB of its 4 GiB lay outside the heap"),
        "{:?}",
        report.verdict
    );
    let budget = report.jvms[0].memory.as_ref().unwrap();
    assert!(budget.parts.iter().map(|it| it.part).eq([MemoryPart::Heap, MemoryPart::Unmeasured]));
}

#[test]
fn the_parts_of_the_budget_add_up_to_the_resident_size() {
    let report = report(summary(512, "Other", 100) + &status(700));
    let budget = report.jvms[0].memory.as_ref().unwrap();
    assert_eq!(Some(budget.parts.iter().map(|it| it.bytes).sum()), budget.resident_bytes);
    assert!(
        budget.parts.iter().any(|it| it.part == MemoryPart::Untracked && it.bytes.mib() == 68.0)
    );
}

#[test]
fn many_different_modules_and_reflection_are_no_copies() {
    let modules =
        loaders("org.jboss.modules.ModuleClassLoader", (0..400).map(|it| 1 + it * it % 300));
    let reflection = loaders("jdk.internal.reflect.DelegatingClassLoader", (0..5_000).map(|_| 1));
    assert!([modules, reflection].into_iter().all(|text| ids(&report(text)).is_empty()));
}

#[test]
fn throttling_between_readings_outranks_that_since_the_start() {
    let calm = report(cpu_stat(9_000, 8_000) + &cpu_stat(9_100, 8_000));
    assert_eq!(ids(&calm), [""; 0]);
    let starting = report(cpu_stat(300, 290));
    assert_eq!(find(&starting, "cpu-throttling").unwrap().severity, Severity::Note);
}

#[test]
fn a_recording_names_the_direct_buffers_that_grow() {
    let event = |minute: u64| {
        format!(
            "jdk.DirectBufferStatistics {{\n  startTime = 09:{minute:02}:00.000 (2026-03-11)\n  \
             memoryUsed = {}.0 MB\n}}\n\n",
            10 + minute * 9
        )
    };
    let report = report((0..30).map(event).collect::<String>());
    assert!(report.verdict.headline.contains("direct buffers grew"), "{:?}", report.verdict);
}

#[test]
fn a_slight_quick_rise_asks_for_a_later_reading_and_is_not_healthy() {
    let report = report(collected([(500, 100), (515, 100), (530, 100)]));
    assert_eq!(report.verdict.status, Status::Inconclusive, "{:?}", report.verdict);
    assert_eq!(report.verdict.next_steps[0].command.as_deref(), Some("pausetrail collect PID"));
}
