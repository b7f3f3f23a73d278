//! A saved report opens again, and its schema is the published one.

use std::path::Path;
use std::{env, fs};

use pausetrail_report::Report;
use pausetrail_share::{OpenError, from_json, open, to_json};
use serde_json::{Value, json};

use crate::common::{every_report, incident};

fn edited(edit: impl FnOnce(&mut Value)) -> String {
    let mut json = serde_json::to_value(incident()).unwrap();
    edit(&mut json);
    json.to_string()
}

#[test]
fn every_sample_opens_again_as_it_was_saved() {
    for (name, report) in every_report() {
        let saved = to_json(&report);
        assert_eq!(to_json(&open(&saved).unwrap().unwrap()), saved, "{name}");
    }
}

#[test]
fn fields_from_a_later_release_are_ignored_in_any_order() {
    let json = edited(|json| json["jvms"][0]["added_later"] = json!({ "x": 1 }));
    assert_eq!(open(&json).unwrap().unwrap().verdict, incident().verdict);
}

#[test]
fn a_later_schema_says_so() {
    assert_eq!(
        open(r#"{"schema": 2, "verdict": "of another shape"}"#),
        Some(Err(OpenError::TooNew(2)))
    );
}

#[test]
fn damage_is_named() {
    let saved = to_json(&incident());
    let dangling = edited(|json| json["findings"][0]["jvm"] = json!(9));
    for json in [&saved[..saved.len() / 2], &dangling] {
        assert!(matches!(from_json(json), Err(OpenError::Damaged(_))));
    }
}

#[test]
fn an_export_of_logs_is_not_a_report() {
    assert_eq!(open(r#"{"schema": "ecs", "log": "GC(1) Pause Young 1M->1M(2M) 1ms"}"#), None);
}

#[test]
fn the_published_schema_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/report.schema.json");
    let schema = serde_json::to_string_pretty(&schemars::schema_for!(Report)).unwrap() + "\n";
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, &schema).unwrap();
    }
    let published = fs::read_to_string(path).unwrap();
    assert!(published == schema, "run UPDATE_DOCS=1 cargo test -p pausetrail-share schema");
}
