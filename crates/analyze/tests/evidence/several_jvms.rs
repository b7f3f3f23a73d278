//! Readings are subtracted from each other only when they are of one JVM.

use pausetrail_model::Nanos;

use super::*;

const HEADER: &str = "S0 S1 E O M CCS YGC YGCT FGC FGCT CGC CGCT GCT";

/// A row of a JVM with this many young pauses of 10 ms, and a Full GC of 2 s for each hundred.
fn row(young: u32, old_percent: u32) -> String {
    let (young_time, full) = (f64::from(young) * 0.01, young / 100);
    let all = young_time + f64::from(full * 2);
    format!(
        "0.00 9.00 9.00 {old_percent}.00 9.00 9.00 {young} {young_time:.3} {full} {}.000 0 0.000 {all:.3}\n",
        full * 2
    )
}

/// A header and four rows, which add three young pauses.
fn capture(young: u32, old_percent: u32) -> String {
    let rows: String = (young..young + 4).map(|young| row(young, old_percent)).collect();
    format!("{HEADER}\n{rows}")
}

fn pauses_by_jvm(report: &Report) -> Vec<(&str, u64)> {
    report.jvms.iter().map(|jvm| (&*jvm.label, jvm.totals.pauses)).collect()
}

#[test]
fn a_command_or_heading_tells_whose_rows_follow() {
    for (above, name) in [
        ("ops@app-N:~$ jstat -gcutil 1 1000", "app-N"),
        ("ops@app:~$ jstat -gcutil 41N", "app pid 41N"),
        ("$ jstat -gcutil 41N 1000", "pid 41N"),
        ("ops@gate:~$ ssh app-N 'jstat -gcutil $(pgrep java) 1s'", "app-N"),
        ("$ kubectl exec shop-N -- jstat -gcutil 1 1s", "shop-N"),
        ("\n=== app-N ===\n", "app-N"),
    ] {
        let of = |text: &str, number| text.replace('N', number);
        let (first, second) = (of(above, "1"), of(above, "2"));
        let report =
            pasted(&format!("{first}\n{}{second}\n{}", capture(10, 40), capture(5000, 97)));
        assert_eq!(pauses_by_jvm(&report), [(&*of(name, "1"), 3), (&*of(name, "2"), 3)]);
        let ids: Vec<_> = report.findings.iter().map(|finding| finding.id.as_str()).collect();
        assert_eq!((ids, report.focus), (vec!["old-generation-high"], 1), "{above}");
    }
}

#[test]
fn a_prefix_tells_whose_each_row_is() {
    let (first, second) = (capture(10, 40), capture(5000, 40));
    let pairs = first.lines().zip(second.lines());
    let paste: String = pairs.map(|(a, b)| format!("app-1: {a}\napp-2: {b}\n")).collect();
    assert_eq!(pauses_by_jvm(&pasted(&paste)), [("app-1", 3), ("app-2", 3)]);
}

#[test]
fn a_loop_over_hosts_comes_back_to_each() {
    let visit = |host, young| format!("{host}\n{HEADER}\n{}", row(young, 40));
    let visits = [("app-1", 10), ("app-2", 5000), ("app-1", 12), ("app-2", 5007)];
    let paste = visits.map(|(host, young)| visit(host, young)).concat();
    assert_eq!(pauses_by_jvm(&pasted(&paste)), [("app-1", 2), ("app-2", 7)]);
}

#[test]
fn files_from_two_hosts_or_processes_stay_apart() {
    let jvms = |first: &str, second: &str| {
        let first = format!("{first}\n{}", capture(10, 40));
        let second = format!("{second}\n{}", capture(5000, 40));
        report(&[text("a", &first), text("b", &second)]).jvms.len()
    };
    assert_eq!(jvms("ops@app-1:~$ jstat -gcutil 1", "ops@app-2:~$ jstat -gcutil 1"), 2);
    assert_eq!(jvms("$ jstat -gcutil 411", "$ jstat -gcutil 977"), 2);
    assert_eq!(jvms("$ jstat -gcutil 411", "ops@app-1:/tmp$ sudo jstat -gcutil 411"), 1);
}

#[test]
fn scrapes_and_histograms_of_two_jvms_stay_apart() {
    let scrape = |host: &str, count: u32| {
        format!(
            "$ curl -s {host}:9404/metrics | grep jvm_gc\n\
             jvm_gc_collection_seconds_count{{gc=\"Copy\"}} {count}\n\
             jvm_gc_collection_seconds_sum{{gc=\"Copy\"}} {count}\n"
        )
    };
    let report = pasted(&[scrape("app-1", 5), scrape("app-2", 900), scrape("app-1", 7)].concat());
    assert_eq!(pauses_by_jvm(&report), [("app-1", 2), ("app-2", 900)]);

    let histogram = |pid: u32| {
        format!("{pid}:\n num #instances #bytes class name\n   1: {pid} 99000 [B\nTotal 1 99000\n")
    };
    assert_eq!(pasted(&(histogram(411) + &histogram(977))).jvms.len(), 2);
    assert_eq!(pasted(&(histogram(411) + &histogram(411))).jvms.len(), 1);
}

#[test]
fn a_time_that_falls_is_another_jvm() {
    let slow = "0.00 9.00 9.00 9.00 9.00 9.00 10 50.000 0 0.000 0 0.000 50.000";
    assert_eq!(pasted(&format!("{HEADER}\n{slow}\n{}", row(20, 40))).jvms.len(), 2);
}

#[test]
fn the_interval_of_a_command_does_not_span_the_wait_for_the_next() {
    let command = "$ jstat -gcutil -h4 411 1s\n";
    let length = |between: &str| {
        let report = pasted(&format!("{command}{}{between}{}", capture(10, 40), capture(14, 40)));
        assert_eq!(pauses_by_jvm(&report), [("paste", 7)]);
        report.jvms[0].evidence.counters[0].length
    };
    assert_eq!([length(""), length("\n\n")], [Some(Nanos::from_secs(7)); 2]);
    assert_eq!([length(command), length("and after lunch:\n")], [None; 2]);
}

#[test]
fn a_split_that_rests_on_headings_is_said_and_moments_are_no_hosts() {
    let under = |first, second| {
        pasted(&format!("{first}\n{}{second}\n{}", capture(10, 40), capture(20, 40)))
    };
    assert!(under("app-1", "app-2").problems[0].message.contains("such as app-1 and app-2"));
    for moments in [under("pre-deploy", "post-deploy"), under("run1", "run2")] {
        assert_eq!(
            (pauses_by_jvm(&moments), &moments.problems[..]),
            (vec![("paste", 13)], &[][..])
        );
    }
}

#[test]
fn a_loop_gives_its_interval_to_every_host() {
    let command =
        "$ for p in shop-a shop-b; do echo $p; kubectl exec $p -- jstat -gcutil 1 10s 4; done";
    let paste = format!("{command}\nshop-a\n{}shop-b\n{}", capture(10, 40), capture(20, 40));
    let lengths: Vec<_> = pasted(&paste).jvms.iter().map(|jvm| jvm.metrics.observed).collect();
    assert_eq!(lengths, [Some(Nanos::from_secs(30)); 2]);
}

#[test]
fn a_capture_of_heavy_pausing_keeps_its_rates_beside_another() {
    let thrashing: String = (5..13).map(|hundreds| row(hundreds * 100, 99)).collect();
    let report = pasted(&format!(
        "$ jstat -gcutil 411\n{HEADER}\n{}$ jstat -gcutil 411 5s\n{HEADER}\n{thrashing}",
        row(10, 40)
    ));
    let metrics = &report.jvms[0].metrics;
    assert_eq!(metrics.observed, Some(Nanos::from_secs(35)));
    assert_eq!(metrics.paused_share.unwrap().to_string(), "60%");
}
