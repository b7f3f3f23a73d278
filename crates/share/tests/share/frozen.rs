//! Links and saved reports live for years in tickets. These files never change after a release:
//! if a test here fails, mend the code.

use pausetrail_share::{from_json, link, to_json};
use serde_json::Value;

const LINK: &str = include_str!("../frozen/link-v1.txt");

/// What that link opened to when it was made.
const REPORT: &str = include_str!("../frozen/report-v1.json");

/// The fields that each release writes in its own words.
#[rustfmt::skip]
const WORDS: [&str; 18] = [
    "does_not_prove", "empty", "enquiry", "first_step", "headline", "heap_dump", "label",
    "next_steps", "outcome", "panel", "panels", "points_at", "reading", "refuted_by", "seen",
    "shared", "summary", "title",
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

fn parsed(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}

#[test]
fn a_version_1_link_opens_to_the_same_numbers() {
    let opened = to_json(&link::decode(LINK).unwrap());
    assert_keeps(&parsed(REPORT), &parsed(&opened), &WORDS, "");
}

#[test]
fn a_schema_1_report_opens_whole() {
    let opened = to_json(&from_json(REPORT).unwrap());
    assert_keeps(&parsed(REPORT), &parsed(&opened), &[], "");
}
