mod carrying;
mod sequences;

use pausetrail_model::Bytes;

use super::*;

fn source(content: usize, name: &str, kind: Kind, origin: Origin) -> Source {
    Source::new(ContentId(content), name, Bytes(100 + content as u64), kind, origin)
}

fn file(content: usize, name: &str) -> Action {
    Action::Add(vec![source(content, name, Kind::Evidence, Origin::File)])
}

fn paste(text: &str, replaces: bool) -> Action {
    Action::Paste { pasted: Pasted::Text(text.to_owned()), replaces }
}

fn after(actions: impl IntoIterator<Item = Action>) -> Investigation {
    let mut investigation = Investigation::default();
    actions.into_iter().for_each(|action| investigation.apply(action));
    investigation
}

fn names_read(investigation: &Investigation) -> Vec<String> {
    let inputs = investigation.sources.inputs();
    let listed = inputs.listed.iter().map(|source| source.name.to_string());
    listed.chain(inputs.text.map(|_| PASTE.to_owned())).collect()
}

#[test]
fn a_log_takes_over_from_a_link_which_comes_back_when_the_log_goes() {
    let link = Pasted::Listed(source(0, "pasted report", Kind::Report, Origin::Paste));
    let mut it = after([Action::Paste { pasted: link, replaces: false }, paste("log", false)]);
    assert_eq!(names_read(&it), ["paste"]);
    assert_eq!(it.sources.box_text(), "[pasted report, 100 B]\nlog");
    it.apply(Action::Type("[pasted report, 100 B]\n".to_owned()));
    assert_eq!(names_read(&it), ["pasted report"]);
}

#[test]
fn a_saved_report_beside_a_log_is_set_aside() {
    let both = [(0, "gc.log", Kind::Evidence), (1, "report.json", Kind::Report)];
    let it = after([Action::Add(
        both.map(|(id, name, kind)| source(id, name, kind, Origin::File)).into(),
    )]);
    assert_eq!(
        (names_read(&it), it.sources.kinds_set_aside()),
        (vec!["gc.log".to_owned()], vec![Kind::Report])
    );
}

#[test]
fn an_assumption_stays_with_its_evidence_and_passes_to_no_other() {
    let assume = Action::Assume(Assumption::RequestDuration, "2s".to_owned());
    let mut it = after([
        paste("first log", false),
        assume,
        file(0, "stdout.txt"),
        Action::Remove(vec![ContentId(0)]),
    ]);
    it.apply(paste("first log, grown", true));
    assert!(it.question().assumptions.request_duration.is_some());
    it.apply(paste("another", true));
    assert_eq!(it.question(), Question::default());
}

#[test]
fn a_report_does_not_outlast_a_source_that_is_removed() {
    let mut it = after([file(0, "gc.log"), file(1, "notes.txt")]);
    let read = it.sources.inputs();
    it.apply(file(2, "huge.log"));
    it.sources.leave_unread(&read);
    assert!(it.sources.still_has(&read) && it.sources.inputs() == read);
    it.apply(Action::Remove(vec![ContentId(0)]));
    assert!(!it.sources.still_has(&read));
}
