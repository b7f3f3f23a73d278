//! Whole reports, as their readers see them, so that any change of wording shows in review.

use std::fs::File;
use std::path::Path;

use pausetrail_analyze::analyze;
use pausetrail_analyze::document::first_screen;
use pausetrail_read::Reader;
use pausetrail_report::document::{Block, Chart, Plot};
use pausetrail_report::{Question, Report};
use pausetrail_share::{to_chat, to_full_text, to_markdown, to_text};

use crate::common::every_report;

const SAMPLES: [(&str, &[&str]); 12] = [
    ("leak", &["web/examples/leak/gc.log"]),
    ("healthy", &["web/examples/healthy/gc.log"]),
    ("tlab", &["web/examples/tlab/gc.log"]),
    ("humongous", &["web/examples/humongous-oom/gc.log", "web/examples/humongous-oom/stdout.txt"]),
    (
        "slow-safepoint",
        &["web/examples/slow-safepoint/gc.log", "web/examples/slow-safepoint/safepoint.log"],
    ),
    (
        "histogram",
        &[
            "web/examples/observer/gc.log",
            "web/examples/observer/jstat-before.txt",
            "web/examples/observer/jstat-after.txt",
        ],
    ),
    ("cms", &["tests/samples/11-cms-concurrent-mode-failure.log"]),
    ("error-alone", &["tests/samples/17-g1-oom-ladder-stdout.txt"]),
    ("recording", &["tests/samples/17-g1-system-gc-once.jfr"]),
    ("two-starts", &["tests/samples/17-g1-two-starts.log"]),
    ("parallel", &["tests/samples/17-parallel-oom-ladder.log"]),
    ("shenandoah", &["tests/samples/25-shengen-degenerated.log"]),
];

fn report(paths: &[&str]) -> Report {
    let mut reader = Reader::new();
    for path in paths {
        let file = File::open(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path));
        reader.read(path.rsplit('/').next().unwrap(), file.unwrap());
    }
    analyze(&reader.finish().unwrap(), &Question::default())
}

fn unstyled(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

#[test]
fn whole_reports_read_as_reviewed() {
    for (name, paths) in SAMPLES {
        insta::assert_snapshot!(name, unstyled(&to_full_text(&report(paths), 100)));
    }
    let leak = report(SAMPLES[0].1);
    insta::assert_snapshot!("leak-markdown", to_markdown(&leak));
    insta::assert_snapshot!("leak-chat", to_chat(&leak, None));
}

#[test]
fn every_verdict_fits_a_screen() {
    for (name, report) in every_report() {
        let verdict = &report.verdict;
        assert!((1..=140).contains(&verdict.headline.chars().count()), "{name}");
        assert!((1..=3).contains(&verdict.summary.split(". ").count()), "{name}");
        assert!(verdict.next_steps.len() <= 3, "{name}");
        let lines = to_text(&report, 80).lines().count();
        assert!(report.jvms.len() > 1 || lines <= 40, "{name} takes {lines} lines");
    }
}

#[test]
fn the_first_chart_marks_the_cause_and_not_its_symptoms() {
    let report = report(&["web/examples/leak/gc.log"]);
    let growth = report.findings[0].span;
    let chart = Block::Chart(Chart::Evidence(Plot::Heap, growth));
    let holds_it = |block: &Block| matches!(block, Block::Columns(all) if all[0].contains(&chart));
    assert!(growth.is_some() && first_screen(&report).iter().any(holds_it));
}
