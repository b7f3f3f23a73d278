//! A link opens to what its sender saw, fits in chat, and keeps names back.

use pausetrail_analyze::{analyze, compare, narrate};
use pausetrail_model::{Moment, Span};
use pausetrail_report::{Finding, Question, Report, TimePoint};
use pausetrail_share::link::{self, Link, MAX_LENGTH, Names, Options};
use pausetrail_share::{to_full_text, to_json};

use crate::common::{every_report, evidence, incident, report, sample};

const PAGE: &str = "https://platform-tools.pages.example.com/pausetrail/";

fn share(report: &Report, names: Names) -> (Link, Report) {
    let link = link::encode(report, PAGE, Options { names, fuller: false }).unwrap();
    assert!(link.url.len() <= MAX_LENGTH);
    assert!(link.url.ends_with(|c: char| c.is_ascii_alphanumeric()));
    let opened = link::decode(&link.url).unwrap();
    assert_eq!(opened.shared.as_ref().unwrap().left_out, link.left_out);
    (link, opened)
}

/// The findings shown, less the numbers behind their words and the lines that they cite.
fn findings_in_words(report: &Report) -> Vec<Finding> {
    let words = |it: &Finding| Finding { jvm: 0, facts: vec![], evidence: vec![], ..it.clone() };
    report.findings_of(report.focus).map(words).collect()
}

/// The report with its steps as they read where the JVM's flags are not known, as in a link.
fn without_flags(mut report: Report) -> Report {
    report.jvms.iter_mut().for_each(|jvm| jvm.setup.flags.clear());
    narrate(&mut report);
    report
}

#[test]
fn every_sample_fits_and_opens_to_the_same_verdict_and_findings() {
    for (name, report) in every_report() {
        let report = without_flags(report);
        let (_, opened) = share(&report, Names::Cited);
        assert_eq!(opened.verdict, report.verdict, "{name}");
        assert_eq!(opened.totals, report.totals, "{name}");
        assert_eq!(findings_in_words(&opened), findings_in_words(&report), "{name}");

        let (link, aliased) = share(&report, Names::Aliases);
        assert_eq!(link.names, [""; 0], "{name}");
        assert_eq!(aliased.verdict.status, report.verdict.status, "{name}");
        if link.cited.is_empty() {
            assert_eq!(aliased.verdict, report.verdict, "{name}");
        }
    }
}

#[test]
fn an_incident_keeps_its_causes_chains_and_triage() {
    let report = incident();
    let (_, opened) = share(&report, Names::All);
    let (sent, got) = (report.focused().unwrap(), opened.focused().unwrap());
    assert!(!sent.chains.is_empty() && !sent.ooms.is_empty());
    assert_eq!((&got.causes, &got.chains, &got.ooms), (&sent.causes, &sent.chains, &sent.ooms));
}

#[test]
fn no_secret_or_name_is_in_a_default_link() {
    let prefixed = |name: &str| -> String {
        let lines = sample(name);
        lines.lines().map(|line| format!("[pod/payments-7d9f/app] {line}\n")).collect()
    };
    let text = format!(
        "[pod/payments-7d9f/app] Picked up JAVA_TOOL_OPTIONS: -Ddb.password=hunter2 \
         -XX:HeapDumpPath=/srv/vault -Xmx64m\n{}{}",
        prefixed("17-g1-oom-ladder.log").replace("(G1 Humongous Allocation)", "(db7.corp.example)"),
        prefixed("17-g1-oom-ladder-stdout.txt").replace("\"app\"", "\"tenant-acme\""),
    );
    let report = report([("/home/ann/host42.log", text.as_str())]);
    let private =
        ["payments", "/srv/vault", "db7.corp", "tenant-acme", "host42", "retainArrays", "rattler"];
    for text in private {
        assert!(to_json(&report).contains(text), "{text} should be in the sender's report");
    }
    let (link, opened) = share(&report, Names::Aliases);
    for text in private.into_iter().chain(["hunter2"]) {
        assert!(!to_json(&opened).contains(text), "{text} is in the link");
    }
    assert!(link.aliases.contains(&("file 1".into(), "/home/ann/host42.log".into())));

    let (link, opened) = share(&report, Names::All);
    assert!(link.names.contains(&"tenant-acme".to_owned()));
    assert!(!to_json(&opened).contains("hunter2"), "system properties never travel");
}

fn fleet(size: usize, odd_one: usize) -> Report {
    let logs = [sample("21-g1-healthy.log"), sample("17-g1-oom-ladder.log")];
    let pod = |pod: usize| -> String {
        let lines = logs[usize::from(pod == odd_one)].lines();
        lines.map(|line| format!("[pod/shop-{pod:03}/app] {line}\n")).collect()
    };
    report([("pods.log", (0..size).map(pod).collect::<String>().as_str())])
}

#[test]
fn two_hundred_jvms_fit_and_the_odd_one_stays_whole() {
    let report = fleet(200, 137);
    assert_eq!(report.jvms.len(), 200);
    let (link, opened) = share(&report, Names::Cited);
    assert_eq!(opened.verdict, report.verdict);
    assert_eq!(findings_in_words(&opened), findings_in_words(&report));
    assert_eq!(opened.focused().unwrap().causes, report.focused().unwrap().causes);
    assert_eq!(link.names, [report.focused().unwrap().label.clone()]);
    assert!(link.left_out.iter().any(|phrase| phrase.contains("JVMs in least trouble")));

    let other = opened.jvms.iter().find(|jvm| jvm.causes.is_empty()).unwrap();
    assert!(other.empty.causes.as_ref().unwrap().reason.contains("no room"));
}

#[test]
fn an_alias_is_the_same_in_a_short_link_and_a_fuller_one() {
    let report = fleet(60, 41);
    let (short, opened) = share(&report, Names::Aliases);
    let fuller =
        link::encode(&report, PAGE, Options { fuller: true, ..Options::default() }).unwrap();
    let opened_fuller = link::decode(&fuller.url).unwrap();
    assert!(opened_fuller.jvms.len() > opened.jvms.len());
    assert!(short.aliases.iter().all(|alias| fuller.aliases.contains(alias)));
    assert_eq!(opened.focused().unwrap().label, format!("JVM {}", report.focus + 1));
}

/// A day of short pauses, with one long one.
fn long_log() -> String {
    let line = |id: u64| {
        let millis = if id == 31_337 { 1_234.567 } else { 5.0 + (id * 7 % 50) as f64 / 10.0 };
        let (at, after) = (id as f64 * 2.0 + 2.0, 100 + id * 13 % 40);
        format!(
            "[{at:.3}s][info][gc] GC({id}) Pause Young (Normal) (G1 Evacuation Pause) \
             600M->{after}M(1024M) {millis:.3}ms\n"
        )
    };
    (0..43_200).map(line).collect()
}

#[test]
fn the_reduced_timeline_keeps_the_spike() {
    let (_, opened) = share(&report([("gc.log", long_log().as_str())]), Names::Aliases);
    let points = &opened.focused().unwrap().timeline.pauses[0].points;
    let TimePoint(at, length) = *points.iter().max_by_key(|point| point.1).unwrap();
    assert_eq!(length.millis(), 1_234.567);
    assert!((at.secs() - 62_675.0).abs() < 30.0, "{at:?}");
    assert!(points.len() >= 32);
}

#[test]
fn the_window_and_the_comparison_travel() {
    let evidence = evidence([("gc.log", long_log().as_str())]);
    let during = |from: f64, to: f64| {
        let window = Some(Span::new(Moment::from_secs_f64(from), Moment::from_secs_f64(to)));
        analyze(&evidence, &Question { window, ..Question::default() })
    };
    let mut after = during(60_000.0, 70_000.5);
    after.comparison = Some(compare(&during(0.0, 10_000.0), &after));
    let (_, opened) = share(&after, Names::Aliases);
    assert_eq!(opened.focused().unwrap().window, after.focused().unwrap().window);
    let shown =
        |it: &Report| pausetrail_share::comparison_to_text(it.comparison.as_ref().unwrap(), 80);
    assert_eq!(shown(&opened), shown(&after));
}

#[test]
fn a_link_made_from_a_link_opens_the_same() {
    let (_, first) = share(&fleet(60, 41), Names::Aliases);
    let (_, second) = share(&first, Names::Aliases);
    assert_eq!(to_full_text(&second, 100), to_full_text(&first, 100));
}

#[test]
fn a_link_to_many_files_counts_them_all() {
    let log = sample("21-g1-healthy.log");
    let names: Vec<String> = (0..200).map(|copy| format!("gc.log.{copy}")).collect();
    let (_, opened) = share(&report(names.iter().map(|it| (&**it, &*log))), Names::Aliases);
    assert!(opened.sources.len() < 200);
    assert_eq!(opened.source_count(), 200);
}

#[test]
fn an_address_that_leaves_no_room_is_refused() {
    let address = format!("https://example.com/{}", "a".repeat(1_950));
    assert_eq!(
        link::encode(&incident(), &address, Options::default()),
        Err(link::EncodeError::NoRoom)
    );
}

#[test]
fn a_link_without_names_still_says_who_killed_the_jvm_and_whose_error_it_was() {
    for text in [
        "The node was low on resource: memory.",
        "Exit status 137 (out of memory)",
        "Container [pid=9,containerID=c_1] is running beyond virtual memory limits.",
        "[parent] Data too large, data for [a] would be larger than limit of [1024/1kb]",
        "java.lang.OutOfMemoryError: Not enough memory to build and broadcast the table",
        "Could not reserve enough space for object heap",
        "#  SIGSEGV (0xb) at pc=0x1, pid=8, tid=9\n# Problematic frame:\n# C  0x00007fff065eacea",
    ] {
        let report = report([("paste", text)]);
        assert_eq!(share(&report, Names::Aliases).1.verdict, report.verdict);
    }
}
