//! Links and saved reports live for years in tickets. These files never change after a release:
//! if a test here fails, mend the code.

use std::path::Path;

use pausetrail_report::Report;
use pausetrail_share::{from_json, link, to_json};
use serde_json::Value;

const LINK: &str = include_str!("../frozen/link-v1.txt");

/// What that link opened to when it was made.
const REPORT: &str = include_str!("../frozen/report-v1.json");

/// The fields that each release writes in its own words.
#[rustfmt::skip]
const WORDS: [&str; 19] = [
    "does_not_prove", "empty", "enquiry", "first_step", "headline", "heap_dump", "label", "message",
    "next_steps", "outcome", "panel", "panels", "points_at", "reading", "refuted_by", "seen",
    "shared", "summary", "title",
];

/// Those of them that are written again when a saved report has no headline.
const VERDICT_WORDS: [&str; 8] = [
    "does_not_prove",
    "first_step",
    "headline",
    "next_steps",
    "refuted_by",
    "seen",
    "summary",
    "title",
];

/// Asserts that `now` has all that `then` had. It may have more.
fn assert_keeps(then: &Value, now: &Value, ignored: &[&str], path: &str) {
    match then {
        Value::Object(fields) => {
            for (key, field) in fields.iter().filter(|(key, _)| !ignored.contains(&key.as_str())) {
                assert_keeps(field, &now[key], ignored, &format!("{path}/{key}"));
            }
        }
        Value::Array(items) => {
            for (at, item) in items.iter().enumerate() {
                assert_keeps(item, &now[at], ignored, &format!("{path}/{at}"));
            }
        }
        // Timeline points pass through logarithms, whose last digit depends on the platform.
        Value::Number(number) if path.contains("/timeline/") => {
            assert!((number.as_f64().unwrap() - now.as_f64().unwrap()).abs() < 1e-5, "{path}");
        }
        _ => assert_eq!(now, then, "{path}"),
    }
}

/// Each release tells the findings in its own order.
fn parsed(json: &str) -> Value {
    let mut report: Value = serde_json::from_str(json).unwrap();
    let key = |finding: &Value| format!("{} {}", finding["jvm"], finding["id"]);
    report["findings"].as_array_mut().unwrap().sort_by_key(key);
    report
}

#[test]
fn a_version_1_link_opens_to_the_same_numbers() {
    let opened = to_json(&link::decode(LINK).unwrap());
    assert_keeps(&parsed(REPORT), &parsed(&opened), &WORDS, "");
}

#[test]
fn a_schema_1_report_opens_whole() {
    let opened = to_json(&from_json(REPORT).unwrap());
    assert_keeps(&parsed(REPORT), &parsed(&opened), &VERDICT_WORDS, "");
}

#[test]
fn all_that_a_release_wrote_opens_with_its_status_findings_and_numbers() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen/c1f608a");
    let mut saved: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    saved.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
    assert_eq!(saved.len(), 5);
    for path in saved {
        let read = |extension| std::fs::read_to_string(path.with_extension(extension)).unwrap();
        let report = from_json(&read("json")).unwrap();
        assert_keeps(&parsed(&read("json")), &parsed(&to_json(&report)), &VERDICT_WORDS, "");
        assert!(!report.verdict.headline.is_empty());
        for extension in ["link.txt", "long-link.txt"] {
            let opened = link::decode(&read(extension)).unwrap();
            let findings = |it: &Report| -> Vec<_> {
                it.findings.iter().map(|it| (it.id, it.severity, it.span)).collect()
            };
            assert_eq!(findings(&opened), findings(&report), "{path:?}");
            assert_eq!(
                (opened.verdict.status, opened.totals),
                (report.verdict.status, report.totals)
            );
            assert_eq!(
                opened.focused().unwrap().causes.len(),
                report.focused().unwrap().causes.len()
            );
        }
    }
}
