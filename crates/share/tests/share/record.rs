//! The decision record follows the findings and the conditions, and keeps what the user wrote.

use pausetrail_share::{Conditions, DecisionRecord, link};

use crate::common::{incident, report, sample};

fn field<'a>(record: &'a DecisionRecord, key: &str) -> &'a str {
    &record.fields.iter().find(|field| field.key == key).unwrap().text
}

#[test]
fn it_is_filled_in_from_the_findings() {
    let report = incident();
    let record = DecisionRecord::new(&report, Conditions::of(&report));
    assert!(field(&record, "evidence").contains(&report.findings[0].seen));
    assert!(field(&record, "refutation").contains(&report.findings[0].refuted_by));
    assert!(field(&record, "scale").starts_with("Raise the heap from 16 MiB to 24 MiB."));
    assert!(field(&record, "order").starts_with("OOMs have begun"));
    assert!(record.fields.iter().all(|field| !field.text.is_empty()));
}

#[test]
fn memory_is_not_offered_for_a_slow_safepoint() {
    let report =
        report([("safepoint.log", sample("17-parallel-counted-loop-safepoint.log").as_str())]);
    let record = DecisionRecord::new(&report, Conditions::of(&report));
    assert!(field(&record, "scale").starts_with("Unlikely to help"));
    assert!(!record.to_markdown().contains("OOMs have begun"));
    let observe = field(&record, "observe");
    assert!(observe.contains("asprof") && !observe.contains("-XX:"), "{observe}");
}

#[test]
fn conditions_redraft_all_but_the_edits() {
    let report = incident();
    let mut record = DecisionRecord::new(&report, Conditions::default());
    record.edit("roll-back", "Back to 4.2");
    record.set_conditions(&report, Conditions { single_replica: true, ooms_begun: false });
    assert!(field(&record, "order").starts_with("There is one replica"));
    assert!(field(&record, "budget").contains("until a second replica"));
    assert!(record.to_markdown().contains("## Option: roll back\n\nBack to 4.2\n"));
    assert_eq!(DecisionRecord::restore(&report, &record.save()), Some(record));
}

#[test]
fn a_record_saved_by_version_1_opens_and_a_later_one_does_not() {
    let saved = r#"{"version":1,"conditions":{"ooms_begun":true,"single_replica":false},
                    "edits":{"owners":"Ops"}}"#;
    assert_eq!(field(&DecisionRecord::restore(&incident(), saved).unwrap(), "owners"), "Ops");
    assert_eq!(DecisionRecord::restore(&incident(), &saved.replace(":1,", ":2,")), None);
}

#[test]
fn the_storage_key_tells_incidents_apart_and_survives_a_link() {
    let url = link::encode(&incident(), "", link::Options::default()).unwrap().url;
    let key = DecisionRecord::storage_key(&incident());
    assert_eq!(DecisionRecord::storage_key(&link::decode(&url).unwrap()), key);
    let other = report([("gc.log", sample("21-g1-healthy.log").as_str())]);
    assert_ne!(DecisionRecord::storage_key(&other), key);
}
