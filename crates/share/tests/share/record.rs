//! The decision record follows the findings and the conditions, and keeps what the user wrote.

use pausetrail_report::FindingId;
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
fn what_a_dump_or_a_container_shows_to_be_short_is_offered() {
    for (id, offer) in [
        (FindingId::HeapHolder, "Raise the heap"),
        (FindingId::ClassLoaderLeak, "Raise the metaspace"),
        (FindingId::NativeGrowth, "Raise the limit that was hit"),
        (FindingId::CpuThrottling, "Raise the CPU limit"),
    ] {
        let mut report = incident();
        report.findings[0].id = id;
        let record = DecisionRecord::new(&report, Conditions::of(&report));
        assert!(field(&record, "scale").starts_with(offer), "{id}");
    }
}

#[test]
fn conditions_change_the_draft_and_edits_take_its_place() {
    let record =
        DecisionRecord::new(&incident(), Conditions { single_replica: true, ooms_begun: false });
    assert!(field(&record, "order").starts_with("There is one replica"));
    assert!(field(&record, "budget").contains("until a second replica"));
    let edits = || [("roll-back".to_owned(), "Back to 4.2".to_owned())].into();
    let section = "\n## Option: roll back\n\nBack to 4.2\n";
    assert!(record.with_edits(edits()).to_markdown().contains(section));
    assert_eq!(
        DecisionRecord::of_edits(edits()).to_markdown(),
        format!("# Decision record\n{section}")
    );
}

#[test]
fn checksums_tell_incidents_apart_and_survive_a_link() {
    let first = |report| DecisionRecord::source_checksums(&report).next().unwrap();
    let url = link::encode(&incident(), "", link::Options::default()).unwrap().url;
    assert_eq!(first(link::decode(&url).unwrap()), first(incident()));
    assert_ne!(
        first(report([("gc.log", sample("21-g1-healthy.log").as_str())])),
        first(incident())
    );
}
