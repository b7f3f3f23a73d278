//! The view and the notes stay with their JVM when the sources change.

use pausetrail_model::{LineCounts, Span};
use pausetrail_report::{JvmReport, SourceSummary};

use super::*;
use crate::protocol::Fingerprint;

/// Shows a report of JVMs, each a name and the hash of its first pause, with the first in focus.
fn show(it: &mut Investigation, jvms: &[(&str, Option<u32>)], sizes: &[u64], shares_input: bool) {
    let span = Some(Span::new(0.0.into(), 100.0.into()));
    let jvm =
        |&(label, _): &(&str, _)| JvmReport { label: label.into(), span, ..JvmReport::default() };
    let summary = |&size: &u64| SourceSummary {
        name: size.to_string(),
        size: Bytes(size),
        layers: Vec::new(),
        lines: LineCounts::default(),
    };
    let mut report = Report {
        jvms: jvms.iter().map(jvm).collect(),
        sources: sizes.iter().map(summary).collect(),
        ..Report::default()
    };
    let prints = |&(_, hash): &(_, Option<u32>)| {
        hash.map(|hash| Fingerprint { hash, epoch_secs: None }).into_iter().collect()
    };
    let subjects = Subject::all(&report, &jvms.iter().map(prints).collect::<Vec<_>>());
    report.focus = it.question_for(&report).focus.unwrap_or(0);
    it.carry_view(&report);
    it.settle(&report, &subjects, shares_input);
}

fn written_about(jvm: (&str, Option<u32>), size: u64) -> Investigation {
    let mut it = Investigation::default();
    show(&mut it, &[jvm], &[size], false);
    it.notebook.open("id".to_owned(), "title");
    it
}

fn in_a_new_tab(it: &Investigation) -> Investigation {
    let mut tab = Investigation::default();
    it.notebook.records.iter().for_each(|(id, notes)| tab.notebook.load(id, &notes.to_stored()));
    tab
}

#[test]
fn a_zoom_follows_its_jvm_to_another_index_and_passes_to_no_other() {
    let (mut it, window) = (Investigation::default(), Some(Span::new(5.0.into(), 9.0.into())));
    show(&mut it, &[("a", None)], &[1], false);
    it.view.zoom(0, window, Step::New);
    show(&mut it, &[("b", None), ("a", None)], &[1, 2], true);
    assert_eq!((it.view.jvm, it.view.window), (Some(1), window));
    show(&mut it, &[("b", None)], &[2], true);
    assert_eq!(it.view, View::default());
}

#[test]
fn notes_come_back_for_their_jvm_under_any_name_and_size_and_for_no_other() {
    let mut tab = in_a_new_tab(&written_about(("gc.log", Some(7)), 500));
    show(&mut tab, &[("paste", Some(7))], &[30, 900], false);
    assert_eq!(tab.notebook.current_id(), Some("id"));
    show(&mut tab, &[("gc.log", Some(8))], &[30, 500], true);
    assert_eq!(tab.notebook.current_id(), None);
}

#[test]
fn notes_begun_on_a_stack_trace_stay_as_the_log_and_a_worse_jvm_are_added() {
    let mut it = written_about(("paste", None), 30);
    show(&mut it, &[("gc.log", Some(7))], &[31, 500], true);
    show(&mut it, &[("worse", Some(8)), ("gc.log", Some(7))], &[31, 500, 600], true);
    assert_eq!((it.notebook.current_id(), it.view.jvm), (Some("id"), Some(1)));

    let mut tab = in_a_new_tab(&it);
    show(&mut tab, &[("worse", Some(8)), ("gc.log", Some(7))], &[31, 500, 600], false);
    assert_eq!(tab.notebook.current_id(), None);
}

#[test]
fn a_record_of_the_first_release_opens_and_one_of_a_later_version_does_not() {
    let stored = r#"{"version":1,"conditions":{"ooms_begun":false,"single_replica":true},"edits":{"evidence":"Rolled back at 03:20."}}"#;
    let mut it = Investigation::default();
    // The checksum of 32 bytes of zeros, which is an empty source.
    it.notebook.load("190a55ad", stored);
    it.notebook.load("later", &stored.replace(":1,", ":2,"));
    show(&mut it, &[("gc.log", Some(7))], &[0], false);
    let notes = it.notebook.current().unwrap();
    assert_eq!(notes.edits["evidence"], "Rolled back at 03:20.");
    assert!(notes.conditions.single_replica && !notes.has_drafted_conditions);
    assert_eq!(it.notebook.records.len(), 1);
}
