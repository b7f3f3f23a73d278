use pausetrail_model::{Collector, CycleOutcome, Marks, PauseKind, Span};
use pausetrail_report::{Agreement, StackAnswer, StackQuestion};

use super::*;

const LOG: &str = "17-g1-system-gc-once.log";
const FORMS: [&str; 3] = [
    "17-g1-system-gc-once.jfr",
    "17-g1-system-gc-once.jfr-print.json",
    "17-g1-system-gc-once.jfr-print.txt",
];

fn answer(report: &Report, question: StackQuestion) -> Option<&StackAnswer> {
    report.jvms[0].evidence.stacks.iter().find(|answer| answer.question == question)
}

#[test]
fn every_form_gives_the_same_pauses_and_caller() {
    for form in FORMS {
        let report = report(&[sample(form)]);
        assert_eq!((report.totals.pauses, report.totals.full_gcs), (6, 1), "{form}");
        assert!((report.totals.total_pause.millis() - 37.254).abs() < 0.1, "{form}");
        assert_eq!((report.jvms[0].collector, report.lines.unknown), (Some(Collector::G1), 0));
        let callers = answer(&report, StackQuestion::SystemGcCallers).unwrap();
        // The JSON was printed with a stack depth of one, which stops short of the caller.
        let caller = (!form.ends_with("json")).then_some("Lab.explicitGc:40");
        assert_eq!(
            (&*callers.rows[0].subject, callers.rows[0].frames.first().map(String::as_str)),
            ("app", caller)
        );
    }
}

#[test]
fn a_pause_seen_four_times_counts_once() {
    let alone = report(&[sample(LOG)]);
    let together = report(&[FORMS[2], FORMS[1], LOG, FORMS[0]].map(sample));
    assert_eq!((together.jvms.len(), together.totals.pauses), (1, alone.totals.pauses));
    assert_eq!(answer(&together, StackQuestion::SystemGcCallers).unwrap().samples, 1);
    let checks = &together.jvms[0].evidence.cross_check;
    assert_eq!(checks.iter().map(|it| it.agreement).collect::<Vec<_>>(), [Agreement::Agrees; 2]);
}

#[test]
fn printed_events_without_a_date_join_a_log_without_dates() {
    let log = String::from_utf8(sample(LOG).1).unwrap();
    let undated: String =
        log.split_inclusive('\n').map(|line| line.split_once(']').unwrap().1).collect();
    let together = report(&[text("gc.log", &undated), sample(FORMS[2])]);
    assert_eq!((together.jvms.len(), together.totals.pauses), (1, pasted(&undated).totals.pauses));
    assert_eq!(together.jvms[0].clock.zero, None);
}

#[test]
fn a_recording_fills_what_the_log_lost_and_the_loss_is_flagged() {
    let log = String::from_utf8(sample(LOG).1).unwrap();
    let cut: String = log.split_inclusive('\n').filter(|line| !line.contains("GC(3)")).collect();
    let together = report(&[text("gc.log", &cut), sample(FORMS[0])]);
    assert_eq!(together.totals.pauses, pasted(&log).totals.pauses);
    assert!(
        together.jvms[0]
            .evidence
            .cross_check
            .iter()
            .any(|it| it.agreement == Agreement::MissingFromLog)
    );
}

#[test]
fn a_recording_of_another_jvm_stays_apart() {
    for form in FORMS {
        assert_eq!(
            report(&[sample("17-g1-class-histogram.log"), sample(form)]).jvms.len(),
            2,
            "{form}"
        );
    }
}

#[test]
fn stacks_are_of_the_window() {
    let evidence = read(&[sample(FORMS[0])]);
    let full = evidence.runs[0].pauses.iter().find(|pause| pause.is_full()).unwrap();
    let after = Span::new(full.end(), evidence.runs[0].span.unwrap().to);
    let report = analyze(&evidence, &Question { window: Some(after), ..Question::default() });
    assert_eq!(answer(&report, StackQuestion::SystemGcCallers), None);
    let top = &answer(&report, StackQuestion::Allocation).unwrap().rows[0];
    assert!(top.subject == "byte[]" && top.frames[0].starts_with("Lab$Service.tick"), "{top:?}");
}

#[test]
fn code_sampled_only_before_a_slow_safepoint_is_not_blamed() {
    let report = report(&[sample("21-parallel-counted-loop.jfr.gz")]);
    assert!(report.totals.max_time_to_safepoint.unwrap().millis() > 200.0);
    assert!(answer(&report, StackQuestion::BeforeSlowSafepoints).unwrap().circumstantial);
}

#[test]
fn cms_failures_mark_the_full_gc_and_abort_the_cycle() {
    let recording = sample("11-cms-concurrent-mode-failure.jfr.gz");
    let run = &read(std::slice::from_ref(&recording)).runs[0];
    let failed = run
        .pauses
        .iter()
        .filter(|it| it.is_full() && it.marks.contains(Marks::CONCURRENT_MODE_FAILURE));
    assert_eq!(failed.count(), 1);
    assert!(run.cycles.iter().any(|cycle| cycle.outcome == CycleOutcome::Aborted));

    let log = sample("11-cms-concurrent-mode-failure.log");
    let (alone, together) = (report(std::slice::from_ref(&log)), report(&[log, recording]));
    assert_eq!((together.jvms.len(), together.totals.pauses), (1, alone.totals.pauses));
}

#[test]
fn g1old_is_a_cycle_and_only_its_pauses_are_stops() {
    let report = pasted(
        "jdk.GarbageCollection { startTime = 17:21:08.657, duration = 1 m 22 s, gcId = 4, name = \"G1Old\",
           cause = \"G1 Evacuation Pause\", sumOfPauses = 5,04 ms, longestPause = 4,90 ms }",
    );
    let totals = report.totals;
    assert_eq!(
        (totals.full_gcs, totals.concurrent_cycles, totals.total_pause.millis()),
        (0, 1, 5.04)
    );
    assert!(report.problems[0].message.contains("GCPhasePause"));
}

#[test]
fn a_flattened_event_is_read_and_midnight_is_crossed() {
    let event = |id, time| {
        format!(
            "jdk.SafepointStateSynchronization {{ startTime = {time} duration = 3.64 s safepointId = {id} }} "
        )
    };
    let report = pasted(&(event(1, "23:59:50.000") + &event(2, "00:00:10.000")));
    assert_eq!(
        (report.totals.safepoints, report.totals.max_time_to_safepoint.unwrap().secs()),
        (2, 3.64)
    );
    assert!(report.jvms[0].span.unwrap().length().secs() < 30.0);
}

#[test]
fn what_precedes_damage_is_used_and_the_damage_is_named() {
    let (recording, json) = (sample(FORMS[0]).1, sample(FORMS[1]).1);
    for cut in [[&recording[..], &recording[..500]].concat(), json[..json.len() - 20].to_vec()] {
        let report = report(&[("cut", cut)]);
        assert_eq!(report.totals.pauses, 6);
        assert!(report.problems[0].message.contains("cut short"), "{:?}", report.problems);
    }
}

#[test]
fn quoted_events_of_jdk_8_are_read() {
    let paste = "jdk.GCPhasePause {\n  duration = 8.74 ms\n  gcId = 10\n  name = \"GC remark\"\n}";
    let quoted: String = paste.lines().map(|line| format!("> {line}\n")).collect();
    let pause = &read(&[text("paste", &quoted)]).runs[0].pauses[0];
    assert_eq!((pause.kind, pause.duration.millis()), (PauseKind::Remark, 8.74));
}
