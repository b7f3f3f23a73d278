//! Where the memory of the process goes, set against its limit.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use pausetrail_model::ClassLoaders;

use super::prelude::*;
use crate::native::series::snapshots;

const LOADER_KINDS_LISTED: usize = 6;
/// A limit of more than this many times the budget would squeeze the bars into a corner.
const FARTHEST_LIMIT: f64 = 4.0;
/// On the first screen, the smaller parts are drawn as one.
const PARTS_IN_EXHIBIT: usize = 4;
const NOTABLE_CHANGE: Bytes = Bytes::from_mib(1);

pub(super) struct Memory;

records! { Memory;
    MemoryBudget {
        limit_bytes: Maybe<Size>,
        resident_bytes: Maybe<Size>,
        first_resident_bytes: Maybe<Size>,
        over_ms: Maybe<Time>,
        heap_to_come_bytes: Maybe<Size>,
        heap_is_touched: Bit,
        at_kill: Bit,
        parts: List<Memory>,
        class_loaders: List<Memory>,
        evidence: List<Plain>,
    }
    BudgetPart { part: Memory, bytes: Size, first_bytes: Maybe<Size>, }
    LoaderKind { class: CodeName, loaders: Int, classes: Int, of_metaspace: Ratio, }
}

choices! { Memory;
    MemoryPart {
        Heap = 0, Metaspace = 1, Code = 2, Threads = 3, DirectBuffers = 4, Collector = 5,
        Compiler = 6, JvmInternals = 7, Untracked = 8, Unmeasured = 9, MappedFiles = 10,
        RestOfContainer = 11,
    }
}

impl Section for Memory {
    const NUMBER: u32 = 45;
    const ID: &str = "memory";
    const TITLE: &str = "Memory budget";
    const ABOUT: &str = "Where the memory of the process goes, against its limit";

    type Data = Option<MemoryBudget>;
    type Spelling = Maybe<Self>;

    fn measure(scope: &Scope, _: &Question, jvm: &mut JvmReport) {
        jvm.memory = scope.native().budget(scope);
        if let Some((taken, loaders)) = snapshots::<ClassLoaders>(scope).pop() {
            let budget = jvm.memory.get_or_insert_default();
            budget.class_loaders = loader_kinds(loaders);
            budget.evidence.push(scope.location(taken.place));
        }
    }

    fn describe(report: &Report, jvm: &JvmReport) -> Vec<Block> {
        let Some(budget) = &jvm.memory else {
            let reason = "No reading of memory outside the heap is in the input.";
            return not_given(reason, Some("pausetrail collect PID"));
        };
        let findings: Vec<&Finding> = report.findings_of(report.focus).collect();
        let lines = Text::from(Inline::Places(budget.evidence.clone()));
        vec![
            figures(budget),
            Block::Waterfall(waterfall(budget, &findings, usize::MAX)),
            Block::small_print(key(budget)),
            Block::folded("Class loaders", vec![loader_table(&budget.class_loaders)]),
            Block::fields([("Read from", (!budget.evidence.is_empty()).then_some(lines))]),
        ]
    }

    fn exhibit(incident: &[&Finding], jvm: &JvmReport) -> Option<Block> {
        use FindingId::*;
        let budget = jvm.memory.as_ref()?;
        match incident.first()?.id {
            ClassLoaderCopies => {
                Some(loader_table(budget.class_loaders.get(..3).unwrap_or(&budget.class_loaders)))
            }
            NativeGrowth | UntrackedNativeMemory | LargeDirectMemory | MemoryLimit | OomKilled => {
                Some(Block::Waterfall(waterfall(budget, incident, PARTS_IN_EXHIBIT)))
            }
            _ => None,
        }
        .filter(|block| !block.is_blank())
    }

    fn shrink(jvm: &mut JvmReport, cut: Cut) -> bool {
        let (Cut::Rows(rows), Some(budget)) = (cut, &mut jvm.memory) else { return false };
        keep(&mut budget.class_loaders, rows)
    }
}

fn loader_kinds(ClassLoaders(loaders): &ClassLoaders) -> Vec<LoaderKind> {
    let whole: f64 = loaders.iter().map(|loader| loader.size as f64).sum();
    let mut kinds = BTreeMap::<&str, LoaderKind>::new();
    for loader in loaders {
        let kind = kinds.entry(&loader.class).or_default();
        kind.loaders += 1;
        kind.classes = kind.classes.saturating_add(loader.classes);
        kind.of_metaspace.0 += Share::of(loader.size as f64, whole).unwrap_or_default().0;
    }
    let named = |(class, kind): (&str, _)| LoaderKind { class: class.to_owned(), ..kind };
    let mut kinds: Vec<LoaderKind> = kinds.into_iter().map(named).collect();
    kinds.stable_sort_by_key(|kind| Reverse(kind.classes.max(kind.loaders)));
    kinds.truncate(LOADER_KINDS_LISTED);
    kinds
}

fn loader_table(kinds: &[LoaderKind]) -> Block {
    Table::of("Class loaders by kind", kinds)
        .text("Kind", |kind| Inline::Code(kind.class.clone()))
        .number("Loaders", |kind| kind.loaders)
        .number("Classes", |kind| kind.classes)
        .then_minor()
        .number("Of metaspace", |kind| kind.of_metaspace)
        .block()
}

fn figures(budget: &MemoryBudget) -> Block {
    let resident = if budget.at_kill { "Resident at the kill" } else { "Resident" };
    let change = budget.resident_bytes.zip(budget.first_resident_bytes).map(|(now, then)| {
        let change = Some(change(now, then)).filter(|change| !change.is_empty());
        change.unwrap_or_else(|| "none".to_owned())
    });
    Block::figures([
        (resident, budget.resident_bytes.map(|size| size.to_string())),
        ("Limit", budget.limit_bytes.map(|size| size.to_string())),
        ("Change", change),
        ("Watched for", budget.over_ms.map(|time| time.to_string())),
    ])
}

/// Parts beyond the `most` largest are drawn as one.
fn waterfall(budget: &MemoryBudget, findings: &[&Finding], most: usize) -> Waterfall {
    let is_flagged = |part| findings.iter().any(|finding| blames(finding, part));
    let slice = |it: &BudgetPart| Slice {
        label: it.part.label().to_owned(),
        size: it.bytes,
        change: it.first_bytes.map(|first| change(it.bytes, first)).unwrap_or_default(),
        shade: match it.part {
            MemoryPart::MappedFiles => Shade::Hollow,
            part if is_flagged(part) => Shade::Flagged,
            _ => Shade::Plain,
        },
    };
    let parts = budget.parts.iter().filter(|it| it.bytes > Bytes::ZERO);
    let (files, counted): (Vec<&BudgetPart>, Vec<_>) =
        parts.partition(|it| it.part == MemoryPart::MappedFiles);
    let rank = |it: &BudgetPart| counted.iter().filter(|other| other.bytes > it.bytes).count();
    let (large, small): (Vec<&BudgetPart>, Vec<_>) =
        counted.iter().partition(|it| rank(it) < most || is_flagged(it.part));
    let mut slices: Vec<Slice> = large.into_iter().map(slice).collect();
    let other = |label: &str, size, shade| Slice {
        label: label.to_owned(),
        size,
        change: String::new(),
        shade,
    };
    if small.is_empty() {
        let to_come =
            budget.heap_to_come_bytes.filter(|&size| size >= NOTABLE_CHANGE && !budget.at_kill);
        slices.extend(to_come.map(|size| other("heap may still take", size, Shade::Hollow)));
        slices.extend(files.into_iter().map(slice));
    } else {
        slices.push(other("smaller parts", small.iter().map(|it| it.bytes).sum(), Shade::Plain));
    }
    let total: Bytes = slices.iter().map(|slice| slice.size).sum();
    let limit = budget.limit_bytes.filter(|&limit| limit <= total.scaled(FARTHEST_LIMIT));
    Waterfall { name: "Parts of the process's memory".to_owned(), slices, limit }
}

fn blames(finding: &Finding, part: MemoryPart) -> bool {
    let names_it =
        |fact: &NamedFact| matches!(&fact.value, Some(Fact::Term(term)) if term == part.label());
    finding.severity > Severity::Note
        && match finding.id {
            FindingId::NativeGrowth => finding.facts.iter().any(names_it),
            FindingId::UntrackedNativeMemory => {
                matches!(part, MemoryPart::Untracked | MemoryPart::Unmeasured)
            }
            FindingId::LargeDirectMemory => part == MemoryPart::DirectBuffers,
            FindingId::ClassLoaderCopies => part == MemoryPart::Metaspace,
            _ => false,
        }
}

fn change(now: Bytes, then: Bytes) -> String {
    match (now - then, then - now) {
        (more, _) if more >= NOTABLE_CHANGE => format!("+{more}"),
        (_, less) if less >= NOTABLE_CHANGE => format!("−{less}"),
        _ => String::new(),
    }
}

/// What the figures are, where that is not plain from their names.
fn key(budget: &MemoryBudget) -> String {
    let has = |part| budget.parts.iter().any(|it| it.part == part && it.bytes > Bytes::ZERO);
    let sentences = [
        (
            budget.resident_bytes.is_some() && !has(MemoryPart::Heap),
            "The size of the heap is not known, so the parts cannot be told apart.",
        ),
        (
            has(MemoryPart::Heap) && budget.heap_is_touched,
            "The heap counts by the pages that it has touched.",
        ),
        (
            has(MemoryPart::Heap) && !budget.heap_is_touched,
            "The heap counts as all that it may have committed, though some may not be resident.",
        ),
        (
            has(MemoryPart::Untracked),
            "Untracked memory is what native code or the C allocator holds.",
        ),
        (
            has(MemoryPart::Unmeasured),
            "Without Native Memory Tracking, other native memory includes the JVM's own stacks, \
             code and tables.",
        ),
        (has(MemoryPart::MappedFiles), "Mapped files are dropped before a process is killed."),
    ];
    sentences.iter().filter(|it| it.0).map(|it| it.1).collect::<Vec<_>>().join(" ")
}
