//! The largest holders, as the report tells them.

use std::cmp::Reverse;

use pausetrail_model::{Bytes, Collection, Holder, OnStack, Origin, PathStep, frame};
use rustc_hash::FxHashSet;

use super::claims::{Claim, Claims};
use super::collection::{self, Counter};
use super::contents::Contents;
use crate::Heap;
use crate::graph::RootKind;
use crate::paths::{self, Paths};

/// Enough to find again, in an earlier dump, whatever has since grown.
const MOST_HOLDERS: usize = 40;
/// A holder with less than one part in so many of the heap is left out.
const NEGLIGIBLE: u64 = 1000;
/// Another holder is named if it keeps one part in so many of the same bytes.
const JOINT: u64 = 4;

pub(crate) fn describe(heap: &Heap, paths: &mut Paths) -> Vec<Holder> {
    let Heap { graph, dominators, claims } = heap;
    let claimed = |holder: u32| claims.holdings[holder as usize].amount.bytes;
    let mut ranked = claims.ranked();
    let least = ranked.iter().map(|&holder| claimed(holder)).sum::<u64>() / NEGLIGIBLE;
    ranked.truncate(ranked.partition_point(|&holder| claimed(holder) > least).min(MOST_HOLDERS));
    let contents = Contents::of(heap, &ranked);
    let mut counter = Counter::new(graph.objects());
    let describe = |holder: u32| {
        let site = claims.site(holder);
        let own: Vec<&Claim> = claims.all.iter().filter(|claim| claim.holder == holder).collect();
        let largest = *own.iter().max_by_key(|claim| dominators.retained(claim.head))?;
        let (bytes, partner) = apart_from_shared(claims, holder);
        let collection = collection::find(heap, largest.head).map(|found| {
            let class = &graph.class_of(found).name;
            let all = own.iter().filter_map(|claim| collection::find(heap, claim.head));
            let alike = all.filter(|&it| graph.class_of(it).name == *class);
            let entries = alike.map(|it| counter.entries(heap, it)).sum();
            Collection { class: class.to_string(), entries }
        });
        Some(Holder {
            name: site.name().to_owned(),
            kind: site.kind,
            retained_bytes: Bytes(bytes),
            earlier_bytes: None,
            references: own.len() as u64,
            stack: site.method.as_ref().and_then(|method| on_stack(heap, method, largest, &own)),
            collection,
            contents: contents.main(holder, bytes, own.len() as u64),
            shared_with: partner.map(|partner| claims.site(partner).name().to_owned()),
            path: heap.path_of(largest, paths),
        })
    };
    let mut holders: Vec<_> = ranked.into_iter().filter_map(describe).collect();
    holders.sort_by_key(|holder| Reverse(holder.retained_bytes));
    holders
}

/// What a holder keeps alone, or else together with the one other that is worth naming.
fn apart_from_shared(claims: &Claims, holder: u32) -> (u64, Option<u32>) {
    let claimed = |holder: u32| claims.holdings[holder as usize].amount.bytes;
    let between =
        |pair: (u32, u32)| claims.shared.get(&pair).map_or(0, |&it| it.min(claimed(pair.0)));
    let shared =
        claims.shared.keys().filter(|pair| pair.0 == holder).map(|&it| (between(it), it.1));
    let all = shared.clone().map(|(bytes, _)| bytes).sum::<u64>().min(claimed(holder));
    // Where each of two has claimed some of what they share, all of it goes to the larger.
    let is_joint = |&(bytes, partner): &(u64, u32)| {
        bytes > 0
            && all >= claimed(holder) / JOINT
            && (bytes, holder) > (between((partner, holder)), partner)
    };
    match shared.max().filter(is_joint) {
        Some((_, partner)) => (claimed(holder) + between((partner, holder)), Some(partner)),
        None => (claimed(holder) - all, None),
    }
}

fn on_stack(heap: &Heap, method: &str, largest: &Claim, all: &[&Claim]) -> Option<OnStack> {
    let local = |claim: &Claim| match claim.root {
        Some(RootKind::Local { thread, frame }) => Some((thread, frame)),
        _ => None,
    };
    let threads: FxHashSet<_> = all.iter().filter_map(|&it| local(it)).map(|it| it.0).collect();
    let (thread, frame) = local(largest)?;
    let thread = &heap.graph.threads[thread as usize];
    let mut callers = thread.frames.iter().skip(frame as usize + 1);
    // A task in one of the JDK's pools has no caller but the JDK, and yet it ends.
    let is_called = callers.any(|it| it.origin > Origin::Jdk || it.method.ends_with(".runWorker"));
    Some(OnStack {
        method: frame::short(method).to_owned(),
        thread: thread.name.clone(),
        threads: threads.len() as u64,
        outermost: !is_called,
    })
}

impl Heap {
    /// The shortest path that ends with the claim's own reference.
    pub(crate) fn path_of(&self, claim: &Claim, paths: &mut Paths) -> Vec<PathStep> {
        let Some(owner) = claim.owner else {
            return match claim.root {
                Some(RootKind::Class) => paths.to(&self.graph, claim.head),
                root => paths::steps(&self.graph, root, &[claim.head]),
            };
        };
        let mut objects = paths.objects(&self.graph, owner);
        objects.push(claim.head);
        paths.steps(&self.graph, &objects)
    }
}
