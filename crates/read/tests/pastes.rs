//! Logs as people abridge, sort, filter and retype them.

use std::io::Cursor;

use pausetrail_model::{Evidence, Nanos};
use pausetrail_read::Reader;

fn read(text: &str) -> Evidence {
    let mut reader = Reader::new();
    reader.read("paste", Cursor::new(text));
    reader.finish().unwrap()
}

/// The microseconds of each pause of each run.
fn pauses(text: &str) -> Vec<Vec<i64>> {
    let runs = read(text).runs.into_iter();
    runs.map(|run| run.pauses.iter().map(|it| it.duration.0 / 1_000).collect()).collect()
}

#[test]
fn abridged_pauses_are_read() {
    let text = "GC(0) Pause Young (Normal) (G1 Evacuation Pause) ... 3.4ms\n\
                GC(1) Pause Full (G1 Compaction Pause) 250M->249M (256M) 1.2s\n\
                Pause Remark 30M->30M(256M) 1.5ms";
    assert_eq!(pauses(text), [[3_400, 1_200_000, 1_500]]);
}

#[test]
fn records_broken_by_hand_are_read() {
    let unified = "[0.5s][info][gc] GC(0) Pause Young (Normal) (G1 Evacuation Pause)\n\
                   \x20  24M->3M(256M) 3.4ms";
    assert_eq!(pauses(unified), [[3_400]]);
    let legacy = "2.043: [GC (Allocation Failure)\n  [PSYoungGen: 524K->87K(611K)]\n\
                  \x20 524K->499K(2010K),\n0.3780000 secs]";
    assert_eq!(pauses(legacy), [[378_000]]);
}

#[test]
fn digits_after_a_line_break_are_no_duration() {
    let text = "1.000: [GC 9K->1K(20K), 0.0010000 secs]\n2.000: [GC 9K->1K(20K),\n\n5683 secs]";
    assert_eq!(pauses(text), [[1_000]]);
}

#[test]
fn a_safepoint_may_lack_its_total_unless_it_was_cut() {
    let evidence = read(
        "Safepoint “ThreadDump”, Reaching safepoint: 870 ms, At safepoint: 2 ms\n\
         Safepoint \"ThreadDump\", Time since last: 9 ns, Reaching safepoint: 500 ns",
    );
    let totals: Vec<_> = evidence.runs[0].safepoints.iter().map(|it| it.total).collect();
    assert_eq!((totals, evidence.unknown_lines.len()), (vec![Nanos::from_millis(872)], 1));
}

#[test]
fn a_statistics_row_is_read_with_or_without_its_header() {
    let header = "  vmop    [threads: total initially_running wait_to_block]    \
                  [time: spin block sync cleanup vmop] page_trap_count\n";
    let row = "12.345: RevokeBias   [  56  1  1  ]   [  870  0  870  0  0  ]  1";
    for text in [format!("{header}{row}"), row.to_owned()] {
        assert_eq!(read(&text).runs[0].safepoints[0].waiting, Some(Nanos::from_millis(870)));
    }
}

#[test]
fn lines_sorted_by_duration_are_one_run_but_restarts_are_not() {
    let sorted = [(30, 9), (10, 8), (40, 7), (20, 6)].map(|(id, millis)| {
        format!("[{id}0.0s][info][gc] GC({id}) Pause Full (System.gc()) 9M->2M(20M) {millis}.0ms\n")
    });
    assert_eq!(pauses(&sorted.concat()), [[8_000, 6_000, 9_000, 7_000]]);
    let restarts = [1, 2, 3].map(|run| {
        format!(
            "0.50{run}: [GC 9K->1K(20K), 0.001 secs]\n5.90{run}: [GC 9K->1K(20K), 0.002 secs]\n"
        )
    });
    assert_eq!(pauses(&restarts.concat()), [[1_000, 2_000]; 3]);
}

#[test]
fn untimed_lines_pasted_twice_count_once_but_one_that_recurs_counts() {
    let lines = |millis: &[u32]| -> String {
        millis.iter().map(|it| format!("[GC 9K->1K(20K), 0.00{it}0000 secs]\n")).collect()
    };
    assert_eq!(pauses(&lines(&[1, 2, 3, 2, 3, 4])), [[1_000, 2_000, 3_000, 4_000]]);
    assert_eq!(pauses(&lines(&[1, 2, 1, 3])), [[1_000, 2_000, 1_000, 3_000]]);
}

#[test]
fn untimed_safepoints_pasted_twice_count_once() {
    let stops = [1_204_311, 981_077].map(|total| {
        format!(
            "Safepoint \"Cleanup\", Time since last: 5 ns, Reaching safepoint: 4000 ns, \
             At safepoint: {} ns, Total: {total} ns\n",
            total - 4_000
        )
    });
    assert_eq!(read(&stops.concat().repeat(2)).runs[0].safepoints.len(), 2);
}

#[test]
fn one_time_among_many_pauses_does_not_date_the_others() {
    let pause = |id: u32| format!("GC({id}) Pause Young (Allocation Failure) 9M->1M(20M) 5.0ms\n");
    let is_timed = |untimed: u32| {
        let others: String = (1..=untimed).map(pause).collect();
        read(&format!("[9.000s][info][gc] {}{others}", pause(0))).runs[0].clock.is_timed()
    };
    assert_eq!([is_timed(1), is_timed(9)], [true, false]);
}

#[test]
fn grep_may_show_the_rest_of_a_record_as_context() {
    let text = "gc.log:12:9.000: [GC (Allocation Failure) 9.000: [ParNew (promotion failed)\n\
                gc.log-13-Desired survivor size 1024 bytes, new threshold 1 (max 6)\n\
                gc.log-14-: 9K->9K(9K), 0.1 secs] 20K->20K(30K), 0.2000000 secs]";
    assert_eq!(pauses(text), [[200_000]]);
}

#[test]
fn addresses_tell_hosts_apart() {
    let line = "[1.0s][info][gc] GC(1) Pause Full (System.gc()) 9M->2M(20M) 1.0ms";
    let text = format!("10.0.0.1: {line}\n10.0.0.2: {line}\n").repeat(2);
    assert_eq!(pauses(&text), [[1_000]; 2]);
}

#[test]
fn a_huge_line_is_skipped_and_counted() {
    let evidence = read(&format!("{}\n[GC 9K->1K(20K), 0.001 secs]", "x".repeat(3 << 20)));
    assert_eq!(evidence.runs[0].pauses.len(), 1);
    assert!(evidence.problems[0].message.contains("longer than 1 MiB were skipped: 1"));
}

#[test]
fn errors_of_two_containers_stay_apart() {
    for [one, other] in [["[pod/a/app]", "[pod/b/app]"], ["api-1  |", "api-2  |"]] {
        let trace = |name: &str| {
            format!("{name} java.lang.OutOfMemoryError: Metaspace\n{name} \tat a.B.c(B.java:1)\n")
        };
        let evidence = read(&(trace(one) + &trace(other)));
        let ooms: Vec<_> = evidence.runs.iter().map(|run| run.ooms.len()).collect();
        assert_eq!(ooms, [1, 1]);
    }
}

#[test]
fn an_export_may_keep_the_log_under_any_name_or_below_its_query() {
    let line = "[1.0s][info][gc] GC(1) Pause Full (System.gc()) 9M->2M(20M) 1.0ms";
    for text in [
        format!(r#"{{"message":"container output","data":"{line}"}}"#),
        format!(r#"{{"rows":[["2026-03-11T09:14:10Z","pod-a","{line}","stdout"]]}}"#),
        format!("message,data\ncontainer output,{line}"),
        format!("fields @timestamp, @message\n| limit 20\n| 2026-03-11 09:14:10 | {line} |"),
    ] {
        assert_eq!(pauses(&text), [[1_000]], "{text}");
    }
}

#[test]
fn a_cut_anywhere_in_the_first_line_costs_no_other_pause() {
    let legacy = |second| {
        format!(
            "2026-03-11T09:14:0{second}.000+0000: 10{second}.000: [GC (Allocation Failure) \
             10{second}.000: [DefNew: 9K->1K(9K), 0.0009 secs] 9K->1K(20K), 0.00{second} secs]\n"
        )
    };
    let unified = |id| {
        format!("[10{id}.000s][info][gc] GC({id}) Pause Full (System.gc()) 9M->2M(20M) {id}.0ms\n")
    };
    let logs = ["", "[pod/a/app] "].into_iter().flat_map(|prefix| {
        [[1, 2, 3].map(legacy), [1, 2, 3].map(unified)]
            .map(|lines| lines.map(|line| format!("{prefix}{line}")).concat())
    });
    for log in logs {
        for column in 0..log.find('\n').unwrap() {
            let runs = pauses(&log[column..]);
            assert!(runs.len() == 1 && runs[0].ends_with(&[2_000, 3_000]), "{column}: {runs:?}");
        }
    }
}

#[test]
fn an_exports_dates_are_read_or_said_to_be_ambiguous() {
    let export = |date: &str| {
        read(&format!(
            "@timestamp,@message\n\
             {date} 09:14:04,[9.000s][info][gc] GC(7) Pause Remark 30M->30M(256M) 1.500ms\n"
        ))
    };
    for date in ["2026-03-11", "11.03.2026"] {
        let evidence = export(date);
        assert!(
            evidence.problems.is_empty() && evidence.runs[0].clock.anchors.len() == 1,
            "{date}"
        );
    }
    let evidence = export("11/03/2026");
    assert_eq!((evidence.runs[0].pauses.len(), evidence.runs[0].clock.anchors.len()), (1, 0));
    assert!(evidence.problems[0].message.contains("line 2, may have the day or the month first"));
}

#[test]
fn whole_records_that_are_newest_first_are_not_read_backwards() {
    let record = |id: u32| {
        let pause = "Pause Young (Normal) (G1 Evacuation Pause)";
        format!(
            "[{id}.000s][info][gc,start] GC({id}) {pause}\n\
             [{id}.005s][info][gc] GC({id}) To-space exhausted\n\
             [{id}.005s][info][gc] GC({id}) {pause} 9M->9M(10M) 5.000ms\n"
        )
    };
    let runs = read(&[40, 30, 20, 10].map(record).concat()).runs;
    let marks: Vec<_> = runs.iter().flat_map(|run| &run.pauses).map(|it| it.marks).collect();
    assert_eq!((runs.len(), marks), (1, vec![pausetrail_model::Marks::EVACUATION_FAILURE; 4]));
}

#[test]
fn lines_that_are_nearly_newest_first_are_one_run() {
    let line =
        |id: u32| format!("[{id}.000s][info][gc] GC({id}) Pause Young 9M->1M(20M) {id}.0ms\n");
    let sorted: Vec<i64> = (1..=9).map(|millis| millis * 1_000).collect();
    assert_eq!(pauses(&[8, 9, 7, 6, 5, 4, 3, 2, 1].map(line).concat()), [sorted]);
}

#[test]
fn wrapped_lines_may_follow_whole_ones() {
    let stop = |second: u32| {
        format!(
            "2026-03-11T09:14:{second}.495+0000: {second}.133: Total time for which application \
             threads were stopped: 0.3190474 seconds, Stopping threads took: 0.3109618 seconds\n"
        )
    };
    let wrapped = |second| format!("{}\n{}", &stop(second)[..100], &stop(second)[100..]);
    let text: String = (10..13).map(stop).chain((13..30).map(wrapped)).collect();
    let waits: Vec<_> = read(&text).runs[0].safepoints.iter().map(|it| it.waiting).collect();
    assert_eq!(waits, [Some(pausetrail_model::Nanos(310_961_800)); 20]);
}

#[test]
fn lines_are_not_joined_because_that_leaves_fewer_jvms() {
    let host = |number: u32| {
        format!(
            "db-{number}:S0 S1 E O M CCS YGC YGCT FGC FGCT CGC CGCT GCT\n\
             db-{number}: 0.00 9.00 9.00 9.00 9.00 9.00 10{number} 1.000 0 0.000 0 0.000 1.000\n"
        )
    };
    let rows: Vec<_> =
        read(&[1, 2, 3].map(host).concat()).runs.iter().map(|it| it.jstat.len()).collect();
    assert_eq!(rows, [1, 1, 1]);
}

#[test]
fn a_full_gc_survives_wrapping_that_leaves_its_length_readable() {
    let text = "2026-03-11T17:46:35.903+0000: 2.431: [GC (Allocation Failure)\n\
        2026-03-11T17:46:35.903+0000: 2.432: [ParNew: 29504K->29504K(29504K), 0.0000216\n\
        secs]2026-03-11T17:46:35.903+0000: 2.432: [CMS2026-03-11T17:46:35.905+0000:\n\
        2.434: [CMS-concurrent-sweep: 0.004/0.004 secs] [Times: user=0.00 sys=0.00,\n\
        real=0.00 secs]\n\
        \x20(concurrent mode failure): 48760K->33527K(65536K), 0.0236500 secs]\n\
        78264K->33527K(95040K), [Metaspace: 3882K->3882K(1056768K)], 0.0238133 secs]\n";
    let pauses = &read(text).runs[0].pauses;
    assert!(matches!(&pauses[..], [only] if only.is_full()), "{pauses:?}");
}
