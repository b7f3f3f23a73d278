//! Who holds the memory, from heap dumps and a recording's samples of old objects.

pub(super) mod class_loader_leak;
mod culprit;
pub(super) mod direct_buffer_holder;
pub(super) mod heap_holder;
pub(super) mod sampled_holder;

use pausetrail_model::{HeapDump, HolderKind, simple_class};
use pausetrail_report::{Fact, Location};

use super::FactKind;
use super::facts::FactValue;
use super::prelude::*;

/// The findings that say that the heap is short, or will be.
const HEAP_TROUBLE: &[FindingId] = &[
    FindingId::LiveSetGrowth,
    FindingId::HeapExhaustion,
    FindingId::TightHeap,
    FindingId::OldGenerationHigh,
    FindingId::HeapReading,
    FindingId::OomHeap,
    FindingId::OomGcOverhead,
];

/// The worst of these findings that `cause` can explain, if any is more than a note.
fn worst_of(context: &Context, cause: FindingId, ids: &[FindingId]) -> Option<Severity> {
    let found = ids.iter().filter_map(|&id| context.finding(id));
    let explained = found.filter(|finding| super::can_explain(cause, finding));
    explained.map(|finding| finding.severity).max().filter(|&worst| worst > Severity::Note)
}

/// A dump does not say which memory ran out, but this is where metaspace does.
fn failed_defining_a_class(dump: &HeapDump) -> bool {
    let top = dump.failed_thread.as_ref().and_then(|thread| thread.frames.first());
    top.is_some_and(|frame| frame.contains(".define"))
}

fn cited(dumps: &[HeapDump]) -> Vec<Location> {
    dumps.iter().rev().map(|dump| Location { file: dump.file.clone(), line: None }).collect()
}

/// A holder's name, unless it only has the words for its kind.
fn own_name(name: &str, kind: HolderKind) -> Option<PrivateName> {
    (name != kind.words()).then(|| PrivateName(name.to_owned()))
}

/// Such as "Store.sessions", "ThreadLocal Context.USER" or "native code".
fn subject(name: Option<&PrivateName>, kind: HolderKind) -> String {
    match (name, kind) {
        (Some(name), HolderKind::ThreadLocal) => format!("ThreadLocal {}", name.0),
        (Some(name), HolderKind::Local) => format!("a local of {}", name.0),
        (Some(name), _) => name.0.clone(),
        (None, HolderKind::ThreadLocal) => "a ThreadLocal".to_owned(),
        (None, HolderKind::Finalizer) => "the finalizer queue".to_owned(),
        (None, HolderKind::Threads) => "the set of live threads".to_owned(),
        (None, HolderKind::Classes) => "the set of loaded classes".to_owned(),
        (None, _) => kind.words().to_owned(),
    }
}

/// Such as "12 Session objects" or "one byte[]".
fn objects(count: u64, class: &PrivateName) -> String {
    match (count, simple_class(&class.0)) {
        (1, class) => format!("one {class}"),
        (_, class) if class.ends_with("[]") => format!("{} {class} arrays", Count(count)),
        (_, class) => format!("{} {class} objects", Count(count)),
    }
}

/// Adds the steps, with the holder's name in them.
fn advise_about(words: &mut Words, advice: &[&Advice], name: &str) {
    let first = words.steps.len();
    words.advise(advice);
    for step in &mut words.steps[first..] {
        step.action = step.action.replace("{name}", name);
    }
}

const KIND_TERMS: [(HolderKind, &str); 9] = [
    (HolderKind::Static, "Static"),
    (HolderKind::Field, "Field"),
    (HolderKind::ThreadLocal, "ThreadLocal"),
    (HolderKind::Local, "Local"),
    (HolderKind::Threads, "Threads"),
    (HolderKind::Classes, "Classes"),
    (HolderKind::Native, "Native"),
    (HolderKind::Finalizer, "Finalizer"),
    (HolderKind::Lost, "Lost"),
];

impl FactValue for HolderKind {
    const KIND: FactKind = FactKind::Term;

    fn to_fact(&self) -> Option<Fact> {
        KIND_TERMS.iter().find(|it| it.0 == *self).map(|it| Fact::Term(it.1.to_owned()))
    }

    fn from_fact(fact: &Fact) -> Option<Self> {
        let Fact::Term(term) = fact else { return None };
        KIND_TERMS.iter().find(|it| it.1 == term).map(|it| it.0)
    }
}
