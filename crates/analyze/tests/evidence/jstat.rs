use pausetrail_model::{Collector, EvidenceKind, Nanos};
use pausetrail_report::{Agreement, Basis, Space};

use super::*;

const HEADER: &str = "S0 S1 E O M CCS YGC YGCT FGC FGCT CGC CGCT GCT";
const FIRST: &str = "0.00 31.25 18.42 93.07 70.88 16.93 100 1.000 2 0.500 10 0.100 1.600";
const LAST: &str = "0.00 31.25 18.42 95.10 70.88 16.93 130 1.300 2 0.500 14 0.150 1.950";

fn totals(report: &Report) -> (u64, f64, u64) {
    (report.totals.pauses, report.totals.total_pause.millis(), report.totals.full_gcs)
}

/// `-gcutil -t` rows of the JVM that wrote [`log`] with pauses of 20 ms: uptime and young count.
fn rows(readings: &[(u32, u32)]) -> String {
    let row = |&(uptime, count): &(u32, u32)| {
        let time = f64::from(count) * 0.02;
        format!(
            "{uptime}.0 0.00 9.00 9.00 9.00 9.00 9.00 {count} {time:.3} 0 0.000 0 0.000 {time:.3}\n"
        )
    };
    format!("Timestamp {HEADER}\n{}", readings.iter().map(row).collect::<String>())
}

#[test]
fn rows_give_the_same_totals_however_they_were_pasted() {
    let clean = format!("{HEADER}\n{FIRST}\n{LAST}\n");
    let wrapped = |line: &str| {
        let (start, end) = line.split_at(line.match_indices(' ').nth(7).unwrap().0);
        format!("{start}\n{end}\n")
    };
    for paste in [
        clean.clone(),
        clean.replace('.', ","),
        clean.replace(' ', "\t"),
        clean.replace(' ', ","),
        clean.replace('\n', " "),
        clean.lines().map(|line| format!("| {} |\n", line.replace(' ', " | "))).collect(),
        clean.lines().map(wrapped).collect(),
        clean.lines().map(|line| format!("> [pod/shop-1] {line}\n")).collect(),
        format!("{HEADER}\n{FIRST}\n\n{HEADER}\n{LAST}"),
        format!("{HEADER}\n2026-03-14 12:00:00 {FIRST}\n2026-03-14 12:00:10 {LAST}"),
        format!("{FIRST}\n{LAST}"),
        clean.repeat(2),
        format!("$ jstat -gcutil 4242 1s {}", clean.replace('\n', " ")),
        clean.lines().map(|line| format!("Mar 14 12:00:00 app-3 watch[12]: {line}\n")).collect(),
        clean.lines().zip(1..).map(|(line, number)| format!("{number}:{line}\n")).collect(),
        clean.replacen("S0 S1 ", "", 1),
    ] {
        assert_eq!(totals(&pasted(&paste)), (34, 350.0, 0), "{paste}");
    }
}

#[test]
fn the_interval_is_asked_for_unless_the_command_gave_it() {
    let files = [text("rows", &format!("{HEADER}\n{FIRST}\n{LAST}"))];
    assert_eq!(panel(&report(&files), "jstat").assumptions[0].basis, Basis::Needed);
    let given = assuming(&files, &[(Assumption::Interval, "7s")]);
    assert_eq!(given.jvms[0].metrics.paused_share.unwrap().to_string(), "5%");

    let typed = pasted(&format!("$ jstat -gcutil -h 20 4242 7000\n{HEADER}\n{FIRST}\n{LAST}"));
    assert_eq!(typed.jvms[0].evidence.counters[0].length, Some(Nanos::from_secs(7)));
}

#[test]
fn a_full_old_generation_with_cycles_and_no_full_gc_means_watch() {
    let report = pasted(&format!("{HEADER}\n{FIRST}\n{LAST}"));
    assert!(panel(&report, "jstat").paragraphs[1].contains("keep watching"));
    assert!(!report.findings.iter().any(|finding| finding.id.as_str() == "heap-exhaustion"));
}

#[test]
fn other_options_are_read_by_their_headers() {
    let old = pasted(
        "MC MU CCSC CCSU OC OU YGC FGC FGCT CGC CGCT GCT
         832.0 651.2 128.0 61.5 1000.0 250.0 4 0 0.000 0 0.000 0.040
         832.0 651.2 128.0 61.5 1000.0 500.0 9 1 0.200 0 0.000 0.290",
    );
    assert_eq!(totals(&old), (6, 250.0, 1));
    assert_eq!(old.jvms[0].evidence.counters[0].space(Space::Old).unwrap().last.0, 0.5);

    let counts = pasted(
        "OGCMN OGCMX OGC OC YGC FGC CGC\n0.0 900.0 90.0 90.0 4 0 0\n0.0 900.0 90.0 90.0 9 1 0",
    );
    assert!(panel(&counts, "jstat").paragraphs[0].contains("6 GC pauses, of unknown length"));
}

#[test]
fn shenandoahs_fgc_is_no_full_gc() {
    let report = pasted(&format!(
        "{HEADER}\n- - - 40.00 94.84 79.69 0 0.000 20 0.100 - - 0.100
                   - - - 79.50 94.84 79.69 0 0.000 320 2.249 - - 2.249"
    ));
    assert_eq!(report.jvms[0].collector, Some(Collector::Shenandoah));
    assert_eq!(totals(&report), (0, 0.0, 0));
}

#[test]
fn a_count_that_falls_is_a_restart() {
    let report = pasted(&rows(&[(500, 50), (600, 60), (10, 1), (40, 4)]));
    assert_eq!((report.jvms.len(), report.totals.pauses), (2, 13));
}

#[test]
fn a_row_whose_times_do_not_add_up_is_not_believed() {
    let report = pasted(&format!("{HEADER}\n{FIRST}\n{LAST}\n{}", LAST.replace("1.300", "1300")));
    assert_eq!((report.totals.pauses, report.lines.unknown), (34, 1));
}

#[test]
fn rows_agree_with_their_log_and_count_nothing_twice() {
    let report =
        report(&[text("gc.log", &log(20, 20)), text("jstat", &rows(&[(35, 3), (155, 15)]))]);
    assert_eq!((report.jvms.len(), report.totals.pauses), (1, 20));
    let young = &report.jvms[0].evidence.cross_check[0];
    assert_eq!(
        (young.counter.count, young.implied_count, young.agreement),
        (12, 12, Agreement::Agrees)
    );
}

#[test]
fn lines_missing_from_the_log_are_a_gap() {
    let log: String =
        log(20, 20).split_inclusive('\n').filter(|line| !line.contains("GC(7)")).collect();
    let report = report(&[text("gc.log", &log), text("jstat", &rows(&[(35, 3), (155, 15)]))]);
    assert_eq!(report.jvms[0].evidence.cross_check[0].agreement, Agreement::MissingFromLog);
    assert!(panel(&report, "Cross-check").rows[0].flagged);
}

#[test]
fn rows_join_the_jvm_whose_times_they_match_or_else_ask() {
    let slower = log(20, 90).replace("T12:", "T15:");
    let fleet = |rows: &str| {
        read(&[text("a.log", &slower), text("b.log", &log(20, 20)), text("jstat", rows)])
    };
    let matched = fleet(&rows(&[(35, 3), (155, 15)]));
    let host = matched.runs.iter().find(|run| run.has(EvidenceKind::Jstat)).unwrap();
    assert_eq!((matched.runs.len(), &*host.label), (2, "b.log"));

    let unclear = fleet(&format!("{HEADER}\n{FIRST}\n{LAST}"));
    assert_eq!((unclear.runs.len(), &unclear.ambiguities[0].candidates[..]), (3, &[0, 1][..]));
}

#[test]
fn a_histograms_full_gc_is_shown_from_every_side() {
    let report = report(&[
        sample("17-g1-class-histogram.jstat-after.txt"),
        sample("17-g1-class-histogram.jstat-before.txt"),
        sample("17-g1-class-histogram.log"),
    ]);
    let evidence = &report.jvms[0].evidence;
    let sides: Vec<_> = evidence.observer.iter().map(|row| (&*row.shown_as, row.count)).collect();
    assert!(
        sides.contains(&("Heap Inspection Initiated GC", 1)) && sides.contains(&("FGC", 1)),
        "{sides:?}"
    );
    assert!(evidence.cross_check.iter().all(|check| check.agreement == Agreement::Agrees));
}

#[test]
fn a_count_beyond_reason_is_not_believed() {
    let absurd = LAST.replace("130", "99999999999999999999");
    assert_eq!(totals(&pasted(&format!("{HEADER}\n{FIRST}\n{absurd}"))), (0, 0.0, 0));
}

#[test]
fn ten_bad_minutes_in_a_day_of_rows_are_found_and_dated() {
    let day = |bad: std::ops::Range<u32>| {
        let mut rows = "Timestamp S0 S1 E O M CCS YGC YGCT FGC FGCT CGC CGCT GCT\n".to_owned();
        let (mut young, mut full) = (0, 0);
        for second in (10..86_400).step_by(10) {
            let is_bad = bad.contains(&second);
            (young, full) = (young + u32::from(!is_bad), full + 4 * u32::from(is_bad));
            let (young_time, full_time) = (f64::from(young) * 0.01, f64::from(full) * 2.0);
            let (old, all) = (if is_bad { 99.9 } else { 40.0 }, young_time + full_time);
            rows += &format!(
                "{second}.0 0.00 0.00 50.00 {old:.2} 90.00 90.00 {young} {young_time:.3} {full} {full_time:.3} 0 0.000 {all:.3}\n"
            );
        }
        pasted(&rows)
    };
    let report = day(40_000..40_600);
    let ids: Vec<_> = report.findings.iter().map(|finding| finding.id.as_str()).collect();
    assert_eq!(ids, ["heap-exhaustion", "gc-overhead"]);
    assert!(
        report.verdict.summary.contains("uptime 39990.0 s to 40590.0 s"),
        "{}",
        report.verdict.summary
    );
    assert_eq!(day(0..0).findings, []);
}
