//! Who holds the memory, from heap dumps and a recording's samples of old objects.

pub(super) mod class_loader_leak;
mod culprit;
pub(super) mod direct_buffer_holder;
pub(super) mod heap_holder;
pub(super) mod sampled_holder;

use super::prelude::*;

/// The findings that say that the heap is short, or will be.
const HEAP_TROUBLE: &[FindingId] = &[
    LiveSetGrowth,
    HeapExhaustion,
    TightHeap,
    OldGenerationHigh,
    HeapReading,
    OomHeap,
    OomGcOverhead,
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
