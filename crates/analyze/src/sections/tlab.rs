//! What allocation buffers waste, and whether that is enough to matter.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use pausetrail_model::{Pause, TlabTotals, TlabUsage};

use super::prelude::*;
use crate::metrics::median;

const ROWS_LISTED: usize = 100;
const THREADS_LISTED: usize = 50;

/// The JVM aims at 1%. At ten times that, young collections come a tenth sooner than they need to.
const WASTE_THAT_MATTERS: Share = Share(0.1);
/// A few threads show a high percentage whenever a collection comes early.
const MANY_THREADS: u32 = 16;
/// Buffers are resized after each collection, so the first ones do not show the steady state.
const FEWEST_COLLECTIONS: u64 = 3;

pub(super) struct Tlab;

records! { Tlab;
    TlabView {
        collections: Int,
        median_threads: Int,
        median_wasted: Size,
        median_eden_share: Maybe<Ratio>,
        matters: Bit,
        rows: List<Tlab>,
        threads_seen: Int,
        threads: List<Tlab>,
        .. others
    }
    TlabRow {
        at: Time,
        gc_id: Maybe<Int>,
        threads: Int,
        usage: Tlab,
        eden_share: Maybe<Ratio>,
        location: Plain,
    }
    TlabThreadRow { id: Int, collections: Int, desired_size: Size, usage: Tlab, }
    TlabFigures {
        refills: Int,
        slow_allocations: Int,
        waste: Ratio,
        gc_waste: Size,
        refill_waste: Size,
    }
}

impl Section for Tlab {
    const NUMBER: u32 = 15;
    const ID: &str = "tlab";
    const TITLE: &str = "TLAB waste";
    const ABOUT: &str = "Eden lost in each thread's own allocation buffer";

    type Data = Option<TlabView>;
    type Spelling = Maybe<Self>;

    fn measure(scope: &Scope, _: &Question, jvm: &mut JvmReport) {
        jvm.tlab = measure(scope);
    }

    fn narrate(jvm: &mut JvmReport) {
        jvm.tlab.iter_mut().for_each(narrate);
    }

    fn describe(_: &Report, jvm: &JvmReport) -> Vec<Block> {
        jvm.tlab.as_ref().map(describe).or_else(|| nothing(&jvm.empty.tlab)).unwrap_or_default()
    }

    fn shrink(jvm: &mut JvmReport, cut: Cut) -> bool {
        let (Cut::Rows(rows), Some(view)) = (cut, &mut jvm.tlab) else { return false };
        keep_wasteful(&mut view.rows, rows) | keep(&mut view.threads, rows)
    }
}

fn measure(scope: &Scope) -> Option<TlabView> {
    let tlabs = scope.tlabs;
    let median_of = |figure: fn(&TlabTotals) -> f64| median(tlabs.iter().map(figure).collect());
    let median_threads = median_of(|tlab| tlab.threads.into())? as u32;
    let median_waste = Share(median_of(|tlab| tlab.usage.waste.0)?);
    let eden_shares = tlabs.iter().filter_map(|tlab| Some(eden_share(scope, tlab)?.0));
    let median_eden_share = median(eden_shares.collect()).map(Share);
    let mut listed = largest(tlabs, ROWS_LISTED, |tlab| tlab.usage.wasted().0 as i64);
    listed.stable_sort_by_key(|tlab| tlab.at);
    let threads = threads(tlabs);
    let wasted = |thread: &TlabThreadRow| thread.usage.wasted().0 as i64;
    Some(TlabView {
        collections: tlabs.len() as u64,
        median_threads,
        median_wasted: Bytes(median_of(|tlab| tlab.usage.wasted().0 as f64)? as u64),
        median_eden_share,
        matters: tlabs.len() as u64 >= FEWEST_COLLECTIONS
            && median_threads >= MANY_THREADS
            && median_eden_share.unwrap_or(median_waste) >= WASTE_THAT_MATTERS,
        reading: String::new(),
        rows: listed.into_iter().map(|tlab| row(scope, tlab)).collect(),
        threads_seen: threads.len() as u64,
        threads: largest(&threads, THREADS_LISTED, wasted).into_iter().cloned().collect(),
    })
}

fn narrate(view: &mut TlabView) {
    let of_eden = view.median_eden_share.map(|share| format!(", {share} of eden,"));
    let threads = match view.median_threads {
        1 => "one thread".to_owned(),
        threads => format!("{} threads", Count(threads.into())),
    };
    let (wasted, of_eden) = (view.median_wasted, of_eden.unwrap_or_default());
    let typical = format!("A typical collection finds {wasted}{of_eden} wasted by {threads}.");
    view.reading = if view.matters {
        format!("The waste matters. {typical} Young collections come that much sooner.")
    } else if view.median_threads < MANY_THREADS {
        format!(
            "The waste does not matter. {typical} With so few threads, a high percentage only \
             means that a collection came early."
        )
    } else if view.collections < FEWEST_COLLECTIONS {
        format!("There are too few collections to tell whether the waste matters. {typical}")
    } else {
        format!("The waste does not matter. {typical} That is too little to hasten collections.")
    };
}

fn row(scope: &Scope, tlab: &TlabTotals) -> TlabRow {
    TlabRow {
        at: tlab.at,
        gc_id: tlab.gc_id,
        threads: tlab.threads,
        usage: plus(TlabFigures::default(), tlab.usage),
        eden_share: eden_share(scope, tlab),
        location: scope.location(tlab.place),
    }
}

/// Eden is what the collection found in the young generation or, failing that, what it freed.
fn eden_share(scope: &Scope, tlab: &TlabTotals) -> Option<Share> {
    let pause = collection_of(scope, tlab)?;
    let survivors = pause.detail.as_ref().and_then(|detail| detail.survivor);
    let survivors = survivors.map_or(Bytes::ZERO, |survivors| survivors.before());
    let eden = pause.young().map(|young| young.before() - survivors);
    let eden = eden.or(pause.heap.map(|heap| heap.freed()))?;
    tlab.usage.wasted().share_of(eden).filter(|share| share.0 <= 1.0)
}

/// Totals are printed as a collection begins. Stamps are rounded, so they may seem to come just before.
fn collection_of<'a>(scope: &Scope<'a>, tlab: &TlabTotals) -> Option<&'a Pause> {
    let slack = if scope.is_timed() { Nanos::from_millis(5) } else { Nanos::from_secs(1) };
    let pauses = &scope.run.pauses;
    let from = pauses.partition_point(|pause| pause.end() < tlab.at - slack);
    let near = pauses[from..].iter().take(4).filter(|pause| !pause.kind.is_part_of_cycle());
    near.into_iter().find(|pause| match tlab.gc_id.zip(pause.gc_id) {
        Some((printed_in, id)) => printed_in == id,
        None => pause.start <= tlab.at + slack,
    })
}

fn threads(tlabs: &[TlabTotals]) -> Vec<TlabThreadRow> {
    let mut rows = BTreeMap::new();
    for thread in tlabs.iter().flat_map(|tlab| &tlab.per_thread) {
        let row: &mut TlabThreadRow = rows.entry(thread.id).or_default();
        row.id = thread.id;
        row.collections += 1;
        row.desired_size = thread.desired_size;
        row.usage = plus(row.usage, thread.usage);
    }
    for row in rows.values_mut() {
        row.usage.waste.0 /= row.collections as f64;
    }
    rows.into_values().collect()
}

fn plus(sum: TlabFigures, usage: TlabUsage) -> TlabFigures {
    TlabFigures {
        refills: sum.refills.saturating_add(usage.refills),
        slow_allocations: sum.slow_allocations.saturating_add(usage.slow_allocations),
        waste: Share(sum.waste.0 + usage.waste.0),
        gc_waste: sum.gc_waste + usage.gc_waste,
        refill_waste: sum.refill_waste + usage.refill_waste,
    }
}

fn describe(view: &TlabView) -> Vec<Block> {
    let collections = Table::of("Waste by collection", &view.rows)
        .number("GC", |row| row.gc_id.map(|id| id.to_string()))
        .number("Threads", |row| u64::from(row.threads))
        .number("Of eden", |row| row.eden_share);
    let threads = Table::of("Waste by thread", &view.threads)
        .number("Thread id", |row| row.id.to_string())
        .number("TLAB size", |row| row.desired_size);
    let title = |shown: usize, all: u64, noun: &str| match shown as u64 {
        shown if shown < all => {
            format!("The {} of {} that wasted most", Count(shown), plural(all, noun))
        }
        _ => format!("By {noun}"),
    };
    let meanings = TlabFigures::FIELDS.map(|(name, meaning)| (name, Some(meaning)));
    vec![
        Block::paragraph(&view.reading),
        Block::unfolded(
            title(view.rows.len(), view.collections, "collection"),
            vec![
                with_usage(collections, |row| row.usage).text("Line", |row| &row.location).block(),
            ],
        ),
        Block::folded(
            title(view.threads.len(), view.threads_seen, "thread"),
            vec![with_usage(threads, |row| row.usage).block()],
        ),
        Block::folded("What the figures mean", vec![Block::fields(meanings)]),
    ]
}

fn with_usage<T>(table: Listing<T>, usage: fn(&T) -> TlabFigures) -> Listing<T> {
    table
        .number("Waste", |row| usage(row).waste)
        .then_minor()
        .number("At GC", |row| usage(row).gc_waste)
        .number("At refill", |row| usage(row).refill_waste)
        .number("Refills", |row| usage(row).refills)
        .number("Slow allocs", |row| usage(row).slow_allocations)
}

fn keep_wasteful(rows: &mut Vec<TlabRow>, count: usize) -> bool {
    let mut kept: Vec<usize> = (0..rows.len()).collect();
    kept.stable_sort_by_key(|&row| Reverse(rows[row].usage.wasted()));
    kept.truncate(count);
    kept.stable_sort();
    keep_at(rows, &kept)
}
