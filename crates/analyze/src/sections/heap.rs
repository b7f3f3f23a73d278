//! Who holds the memory in each heap dump.

use pausetrail_model::{
    Collection, FailedThread, HeapDump, Holder, HolderKind, LoaderSign, ObjectCount, ObjectLayout,
    OnStack, PathStep, PinnedLoaders, Reachable, StepKind, simple_class,
};

use super::prelude::*;
use crate::advice::{HEAP_DUMP, Target as AdviceTarget};

/// Less of the heap is not worth a row.
const NOTABLE: Share = Share(0.01);
const HOLDERS_SHOWN: usize = 8;
const CLASSES_SHOWN: usize = 10;
const FRAMES_SHOWN: usize = 12;

pub(super) struct Heap;

records! { Heap;
    HeapDump {
        file: FileName,
        taken: Maybe<Time>,
        at: Maybe<Time>,
        objects: Int,
        bytes: Size,
        incomplete: Bit,
        layout: Heap,
        reachable: Heap,
        holders: List<Heap>,
        soft_holders: List<Heap>,
        buffer_holders: List<Heap>,
        buffer_bytes: Size,
        dead_buffer_bytes: Size,
        pinned_loaders: List<Heap>,
        classes: List<Heap>,
        failed_thread: Maybe<Heap>,
        .. others
    }
    ObjectLayout { header: Int, array_header: Int, reference: Int, alignment: Int, }
    Reachable { strongly: Size, softly: Size, weakly: Size, not_at_all: Size, }
    ObjectCount { name: HolderName, count: Int, bytes: Size, }
    Holder {
        name: HolderName,
        kind: Heap,
        retained_bytes: Size,
        earlier_bytes: Maybe<Size>,
        references: Int,
        stack: Maybe<Heap>,
        collection: Maybe<Heap>,
        contents: List<Heap>,
        shared_with: Maybe<CodeName>,
        path: List<Heap>,
    }
    OnStack { method: CodeName, thread: CodeName, threads: Int, outermost: Bit, }
    Collection { class: CodeName, entries: Maybe<Int>, }
    PathStep { kind: Heap, name: CodeName, class: CodeName, times: Int, }
    PinnedLoaders {
        loader_class: CodeName,
        loaders: Int,
        sign: Heap,
        classes: Int,
        example: CodeName,
        pinned_by: HolderName,
        pin_kind: Heap,
        path: List<Heap>,
    }
    FailedThread { name: CodeName, frames: OptIn<List<Quotation>>, }
}

choices! { Heap;
    HolderKind {
        Static = 0, Field = 1, ThreadLocal = 2, Local = 3, Threads = 4, Classes = 5, Native = 6,
        Finalizer = 7, Lost = 8,
    }
    StepKind {
        Static = 0, Field = 1, Element = 2, Thread = 3, Local = 4, Class = 5, Loader = 6,
        Native = 7, Gap = 8,
    }
    LoaderSign { Stopped = 0, Copies = 1, Generated = 2 }
}

/// A name of code, or our own words for a holder that has none.
struct HolderName;

impl Aliased for HolderName {
    const NOUN: &str = CodeName::NOUN;

    fn is_harmless(name: &str) -> bool {
        CodeName::is_harmless(name) || HolderKind::ALL.iter().any(|kind| kind.words() == name)
    }
}

impl Section for Heap {
    const NUMBER: u32 = 35;
    const ID: &str = "heap";
    const TITLE: &str = "Heap";
    const ABOUT: &str = "Who holds the memory, from a heap dump";

    type Data = Vec<HeapDump>;
    type Spelling = List<Self>;

    fn measure(scope: &Scope, _: &Question, jvm: &mut JvmReport) {
        jvm.heap_dumps = measure(scope);
    }

    fn describe(_: &Report, jvm: &JvmReport) -> Vec<Block> {
        match jvm.heap_dumps.split_last() {
            Some((dump, earlier)) => describe(dump, earlier, jvm),
            None => not_given(
                "No heap dump is in the input. Add one to see who holds the memory.",
                HEAP_DUMP.step(AdviceTarget::of(jvm)).and_then(|step| step.command).as_deref(),
            ),
        }
    }

    fn exhibit(incident: &[&Finding], jvm: &JvmReport) -> Option<Block> {
        let is_cause = incident.first()?.id == FindingId::HeapHolder;
        // The rise of the heap says more, where there is a log to draw it from.
        let dump =
            jvm.heap_dumps.last().filter(|_| is_cause && jvm.timeline.heap_after.is_empty())?;
        Some(holder_table("Largest holders", dump, 3).block())
    }

    fn shrink(jvm: &mut JvmReport, cut: Cut) -> bool {
        let Cut::Rows(rows) = cut else { return false };
        let Some((last, earlier)) = jvm.heap_dumps.split_last_mut() else { return false };
        each(earlier, |dump| shrink(dump, 0)) | shrink(last, rows)
    }
}

fn measure(scope: &Scope) -> Vec<HeapDump> {
    let mut dumps: Vec<HeapDump> = Vec::new();
    for snapshot in scope.run.snapshots_of::<HeapDump>() {
        let (file, at) = (scope.location(snapshot.place).file, snapshot.at);
        let mut dump = HeapDump { file, at, ..snapshot.content.clone() };
        if let Some(first) = dumps.iter().find(|earlier| earlier.is_earlier_look_at(&dump)) {
            compare(first, &mut dump);
        }
        // The same dump may be given twice, as when it is both packed and unpacked.
        let is_same = |it: &HeapDump| (it.taken, it.objects) == (dump.taken, dump.objects);
        if !dumps.iter().any(is_same) {
            dumps.push(dump);
        }
    }
    dumps
}

/// Addresses change from one dump to the next, so holders are matched by name.
fn compare(earlier: &HeapDump, later: &mut HeapDump) {
    // A holder that is not listed was no larger than the last that is.
    let unlisted = earlier.holders.last().map_or(Bytes::ZERO, |holder| holder.retained_bytes);
    let unlisted =
        unlisted.min(earlier.bytes - earlier.holders.iter().map(|it| it.retained_bytes).sum());
    for holder in &mut later.holders {
        // Which of two holders of the same objects is named first may change.
        let names = [Some(&holder.name), holder.shared_with.as_ref()];
        let same = earlier.holders.iter().filter(|it| names.contains(&Some(&it.name)));
        holder.earlier_bytes = Some(same.map(|it| it.retained_bytes).max().unwrap_or(unlisted));
    }
}

fn shrink(dump: &mut HeapDump, rows: usize) -> bool {
    let paths = dump.holders.iter_mut().skip(rows / 4).map(|holder| &mut holder.path);
    let paths = paths.chain(dump.pinned_loaders.iter_mut().skip(rows / 4).map(|it| &mut it.path));
    each(paths, |path| keep(path, 0))
        | keep(&mut dump.holders, rows.min(HOLDERS_SHOWN))
        | keep(&mut dump.classes, rows.min(CLASSES_SHOWN) / 2)
        | keep(&mut dump.soft_holders, rows.min(1))
        | keep(&mut dump.buffer_holders, rows.min(1))
        | keep(&mut dump.pinned_loaders, rows)
}

fn describe(dump: &HeapDump, earlier: &[HeapDump], jvm: &JvmReport) -> Vec<Block> {
    let is_notable = |bytes: Bytes| bytes >= dump.bytes.scaled(NOTABLE.0);
    let notable = |bytes: Bytes| is_notable(bytes).then(|| bytes.to_string());
    let mut blocks = Vec::new();
    if dump.incomplete {
        let text = "This dump is incomplete. Its sizes are lower bounds, and the holders of some \
                    objects are missing.";
        blocks.push(Block::Notice(Tone::Warning, vec![Block::paragraph(text)]));
    }
    blocks.push(Block::figures([
        ("Objects", Some(Count(dump.objects).to_string())),
        ("Strongly reachable", Some(dump.reachable.strongly.to_string())),
        ("Only softly", notable(dump.reachable.softly)),
        ("Only weakly", notable(dump.reachable.weakly)),
        ("Garbage", notable(dump.reachable.not_at_all)),
        ("Direct buffers", notable(dump.buffer_bytes + dump.dead_buffer_bytes)),
    ]));
    let holders = holder_table("Holders", dump, HOLDERS_SHOWN).then_minor();
    blocks.push(holders.text("Contents", contents).block());
    let growth = |it: &&Holder| it.retained_bytes - it.earlier_bytes.unwrap_or_default();
    if let Some(holder) = dump.holders.iter().take(HOLDERS_SHOWN).rev().max_by_key(growth) {
        blocks.push(path(format!("Path from a GC root to {}", holder.name), &holder.path));
    }
    for group in &dump.pinned_loaders {
        let loaders = plural(group.loaders, simple_class(&group.loader_class));
        blocks.push(path(format!("{loaders}, kept by {}", group.pinned_by), &group.path));
    }
    if let Some(FailedThread { name, frames }) = &dump.failed_thread {
        let frames = frames.iter().take(FRAMES_SHOWN).cloned().collect();
        let title = format!("Thread {name} ran out of memory here");
        blocks.push(Block::unfolded(title, vec![Block::Lines(frames)]));
    }
    if is_notable(dump.reachable.softly) {
        blocks.push(counts("Held only softly, by", "References", &dump.soft_holders));
    }
    if is_notable(dump.buffer_bytes) {
        blocks.push(counts("Direct buffers, kept by", "Buffers", &dump.buffer_holders));
    }
    let classes = &dump.classes[..dump.classes.len().min(CLASSES_SHOWN)];
    blocks.push(Block::folded("Largest classes", vec![counts("Class", "Objects", classes)]));
    blocks.push(Block::small_print(provenance(dump, earlier, jvm)));
    blocks
}

fn holder_table<'a>(name: &str, dump: &'a HeapDump, rows: usize) -> Listing<'a, Holder> {
    let share = |bytes: Bytes| bytes.share_of(dump.reachable.strongly);
    let notable = dump.holders.partition_point(|it| share(it.retained_bytes) >= Some(NOTABLE));
    Table::of(name, &dump.holders[..notable.max(3).min(rows).min(dump.holders.len())])
        .text("Holder", |holder| {
            let kind = holder.kind.words();
            let note = match (&holder.stack, &holder.shared_with) {
                (Some(stack), _) if stack.threads > 1 => format!(" on {} threads", stack.threads),
                (Some(stack), _) => format!(" on thread {}", stack.thread),
                (None, Some(other)) => format!(" with {other}"),
                _ if holder.name == kind => return Text::from(kind),
                _ => format!(" {kind}"),
            };
            Text::from(Inline::Code(holder.name.clone())).and(Inline::Muted(note))
        })
        .number("Earlier", |holder| holder.earlier_bytes)
        .number("Retains", |holder| holder.retained_bytes)
        .number("Share", |holder| {
            let share = share(holder.retained_bytes);
            Text::from(share).and(Inline::Meter([(Fill::Kept, share), (Fill::Freed, None)]))
        })
}

fn contents(holder: &Holder) -> String {
    let collection = holder.collection.as_ref().map(|Collection { class, entries }| {
        let entries = entries.map(|count| format!(" of {}", Count(count)));
        format!("{}{}", simple_class(class), entries.unwrap_or_default())
    });
    let class =
        holder.contents.first().map(|it| format!("{} {}", Count(it.count), simple_class(&it.name)));
    collection.into_iter().chain(class).collect::<Vec<_>>().join("; ")
}

fn path(title: String, steps: &[PathStep]) -> Block {
    Block::unfolded(title, vec![Block::Lines(steps.iter().map(PathStep::to_string).collect())])
}

fn counts(title: &str, unit: &str, rows: &[ObjectCount]) -> Block {
    Table::of(title, rows)
        .text(title, |row| Inline::Code(row.name.clone()))
        .number(unit, |row| row.count)
        .number("Size", |row| row.bytes)
        .block()
}

fn provenance(dump: &HeapDump, earlier: &[HeapDump], jvm: &JvmReport) -> String {
    let named = |dump: &HeapDump| match (dump.at.filter(|_| jvm.clock.is_timed()), dump.bytes) {
        (Some(at), bytes) => format!("{} ({bytes}, at {})", dump.file, jvm.clock.describe(at)),
        (None, bytes) => format!("{} ({bytes})", dump.file),
    };
    let is_compared = dump.holders.iter().any(|holder| holder.earlier_bytes.is_some());
    let before = match earlier.iter().map(named).collect::<Vec<_>>().join(", ") {
        names if names.is_empty() => names,
        names if is_compared => format!(", after {names}"),
        names => {
            format!(". It is not compared with {names}, which is incomplete or of another process")
        }
    };
    let ObjectLayout { header, reference, .. } = dump.layout;
    format!(
        "From {}{before}. Sizes are for headers of {header} bytes and references of {reference}, \
         as the addresses show.",
        named(dump)
    )
}
