use pausetrail_model::{Collector, Nanos};
use pausetrail_report::Agreement;

use super::*;

fn exporter(young: u32, uptime: u32) -> String {
    format!(
        "# TYPE jvm_gc_collection_seconds summary
jvm_gc_collection_seconds_count{{gc=\"G1 Young Generation\",}} {young}.0
jvm_gc_collection_seconds_sum{{gc=\"G1 Young Generation\",}} {}
jvm_gc_collection_seconds_count{{gc=\"G1 Old Generation\",}} 0.0
jvm_gc_collection_seconds_sum{{gc=\"G1 Old Generation\",}} 0.0
process_uptime_seconds {uptime}\n",
        f64::from(young) * 0.02
    )
}

fn jolokia(count: u32, time: u32, timestamp: u32) -> String {
    format!(
        r#"{{"request":{{"mbean":"java.lang:name=*,type=GarbageCollector","type":"read"}},"value":{{"java.lang:name=PS MarkSweep,type=GarbageCollector":{{"CollectionCount":{count},"CollectionTime":{time}}}}},"timestamp":{timestamp},"status":200}}"#
    )
}

#[test]
fn one_scrape_gives_totals_and_two_give_a_window() {
    let one = pasted(&exporter(15, 155));
    assert_eq!((one.totals.pauses, one.jvms[0].collector), (15, Some(Collector::G1)));

    let (early, late) = (exporter(3, 35), exporter(15, 155));
    for two in [pasted(&format!("{early}{late}")), report(&[text("b", &late), text("a", &early)])] {
        assert_eq!((two.jvms.len(), two.totals.pauses), (1, 12));
        assert_eq!(two.jvms[0].evidence.counters[0].length, Some(Nanos::from_secs(120)));
    }
}

#[test]
fn scrapes_agree_with_their_log() {
    let report =
        report(&[text("gc.log", &log(20, 20)), text("m", &(exporter(3, 35) + &exporter(15, 155)))]);
    let checks = &report.jvms[0].evidence.cross_check;
    assert_eq!(checks.iter().map(|it| it.agreement).collect::<Vec<_>>(), [Agreement::Agrees; 2]);
}

#[test]
fn micrometer_is_summed_over_causes_and_not_added_to_the_plain_counters() {
    let report = pasted(&format!(
        r#"jvm_gc_pause_seconds_count{{action="end of minor GC",cause="G1 Evacuation Pause",}} 12.0
jvm_gc_pause_seconds_sum{{action="end of minor GC",cause="G1 Evacuation Pause",}} 0.24
jvm_gc_pause_seconds_count{{action="end of minor GC",cause="G1 Humongous Allocation",}} 3.0
jvm_gc_pause_seconds_sum{{action="end of minor GC",cause="G1 Humongous Allocation",}} 0.06
jvm_gc_pause_seconds_count{{action="end of major GC",cause="System.gc()",}} 1.0
jvm_gc_pause_seconds_sum{{action="end of major GC",cause="System.gc()",}} 2.0E-1
{}"#,
        exporter(15, 155)
    ));
    let totals = report.totals;
    assert_eq!((totals.pauses, totals.full_gcs, totals.total_pause.millis()), (16, 1, 500.0));
    assert_eq!(report.jvms[0].evidence.counters[0].causes[0].cause, "G1 Evacuation Pause");
}

#[test]
fn the_time_of_a_cycles_bean_is_no_pause_time() {
    let report = pasted(
        r#"jvm_gc_duration_seconds_count{jvm_gc_action="end of GC cycle",jvm_gc_name="ZGC Cycles"} 10
jvm_gc_duration_seconds_sum{jvm_gc_action="end of GC cycle",jvm_gc_name="ZGC Cycles"} 42.5
jvm_gc_duration_seconds_count{jvm_gc_action="end of GC pause",jvm_gc_name="ZGC Pauses"} 30
jvm_gc_duration_seconds_sum{jvm_gc_action="end of GC pause",jvm_gc_name="ZGC Pauses"} 0.002"#,
    );
    let totals = report.totals;
    assert_eq!(
        (totals.pauses, totals.concurrent_cycles, totals.total_pause.millis()),
        (30, 10, 2.0)
    );
}

#[test]
fn jolokia_is_read_on_one_line_or_many() {
    let both = format!("{}\n{}", jolokia(2, 900, 1_773_489_600), jolokia(5, 3_900, 1_773_489_660));
    for paste in [both.clone(), both.replace('\n', ""), both.replace('{', "{\n  ")] {
        let report = pasted(&paste);
        assert_eq!(report.totals.full_gcs, 3, "{paste}");
        assert_eq!(report.jvms[0].metrics.paused_share.unwrap().to_string(), "5%");
    }
}

#[test]
fn the_series_of_two_pods_are_not_mixed() {
    let of = |pod: &str, count| {
        format!("jvm_gc_collection_seconds_count{{gc=\"Copy\",pod=\"{pod}\"}} {count}\n")
    };
    let report = pasted(&[of("a", 10), of("b", 500), of("a", 12), of("b", 503)].concat());
    assert_eq!(report.jvms.iter().map(|jvm| jvm.totals.pauses).collect::<Vec<_>>(), [2, 3]);
}

#[test]
fn series_are_read_on_one_line_and_behind_a_prefix() {
    let series = [
        "# HELP jvm_gc_collection_seconds Time spent",
        "jvm_gc_collection_seconds_count{gc=\"Copy\"} 12",
        "jvm_gc_collection_seconds_sum{gc=\"Copy\"} 0.5",
    ];
    for paste in [series.join(" "), series.join("\nmetrics.txt:")] {
        let totals = pasted(&paste).totals;
        assert_eq!((totals.pauses, totals.total_pause.millis()), (12, 500.0), "{paste}");
    }
}

#[test]
fn shenandoahs_bean_counts_a_degenerated_pause_as_a_cycle() {
    let scrape = "jvm_gc_collection_seconds_count{gc=\"Shenandoah Cycles\"} 13\n\
                  process_uptime_seconds 600";
    let report = report(&[sample("25-shengen-degenerated.log"), text("scrape", scrape)]);
    let check = &report.jvms[0].evidence.cross_check[0];
    assert_eq!((check.implied_count, check.agreement), (13, Agreement::Agrees));
}

#[test]
fn a_bean_may_be_named_in_its_series() {
    let totals = pasted(
        "java_lang_PS_MarkSweep_CollectionCount{type=\"GarbageCollector\",} 3.0\n\
         java_lang_PS_MarkSweep_CollectionTime{type=\"GarbageCollector\",} 900.0",
    )
    .totals;
    assert_eq!((totals.full_gcs, totals.total_pause.millis()), (3, 900.0));
}
