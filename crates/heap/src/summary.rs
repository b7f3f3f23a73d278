//! The little that the report keeps of a heap.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use pausetrail_model::{
    Bytes, FailedThread, HeapDump, Holder, HolderKind, ObjectCount, Reachable, WallTime, frame,
};

use crate::graph::{Frame, Graph};
use crate::paths::Paths;
use crate::reach::{Amount, Remainder};
use crate::{Heap, holders, loaders};

const MOST_CLASSES: usize = 20;
const MOST_OTHER_HOLDERS: usize = 3;
const MOST_FRAMES: usize = 40;

impl Heap {
    pub fn summary(&self) -> HeapDump {
        let Self { graph, claims, .. } = self;
        let remainder = Remainder::of(self);
        let mut paths = Paths::new(graph);
        let mut holders = holders::describe(self, &mut paths);
        let class_name = |class: u32| &*graph.class(class).name;
        let holder_name = |holder: u32| claims.site(holder).name();
        let finalizable = tallies(remainder.finalizable, class_name);
        let strong: u64 = claims.holdings.iter().map(|holding| holding.amount.bytes).sum();
        let reachable_strongly = Bytes(strong) + total(&finalizable);
        if !finalizable.is_empty() {
            holders.push(Holder {
                name: HolderKind::Finalizer.words().to_owned(),
                kind: HolderKind::Finalizer,
                retained_bytes: total(&finalizable),
                references: finalizable.iter().map(|class| class.count).sum(),
                contents: first(finalizable, 1),
                ..Holder::default()
            });
            holders.sort_by_key(|holder| Reverse(holder.retained_bytes));
        }
        let mut amounts = self.class_amounts();
        for (class, fillers) in remainder.fillers {
            amounts[class as usize].count -= fillers.count;
            amounts[class as usize].bytes -= fillers.bytes;
        }
        let classes = tallies((0..).zip(amounts), class_name);
        let soft_holders = tallies(remainder.soft, holder_name);
        // A buffer with no cleaner wraps memory from elsewhere. Netty's is its own, but the JDK's
        // is a mapped file, such as its modules.
        let is_owner = |&&(object, _): &&(u32, u32)| {
            let is_authored = |holder: u32| claims.holdings[holder as usize].is_authored;
            graph.field(object, "cleaner").is_some()
                || claims.holder_of(object).is_some_and(is_authored)
        };
        let buffers = graph.direct_buffers.iter().filter(is_owner).map(|&(object, capacity)| {
            (claims.holder_of(object), Amount { count: 1, bytes: capacity.into() })
        });
        let kept = buffers.clone().filter_map(|(holder, amount)| Some((holder?, amount)));
        let buffer_holders = tallies(kept, holder_name);
        let dead = buffers.filter(|(holder, _)| holder.is_none());
        let nanos = i64::try_from(graph.taken_millis).ok().and_then(|it| it.checked_mul(1_000_000));
        HeapDump {
            file: String::new(),
            taken: nanos.map(WallTime).filter(|taken| !taken.is_undated()),
            at: None,
            seems_roomy: graph.direct_memory_limit.is_some_and(|limit| limit / 2 >= strong),
            objects: classes.iter().map(|class| class.count).sum(),
            bytes: total(&classes),
            incomplete: graph.incomplete,
            process: graph.handler_address.map(|it| (it % u64::from(u16::MAX)) as u16),
            layout: graph.layout,
            reachable: Reachable {
                strongly: reachable_strongly,
                softly: total(&soft_holders),
                weakly: Bytes(remainder.weak),
                not_at_all: Bytes(remainder.garbage),
            },
            holders,
            soft_holders: first(soft_holders, MOST_OTHER_HOLDERS),
            buffer_bytes: total(&buffer_holders),
            buffer_holders: first(buffer_holders, MOST_OTHER_HOLDERS),
            dead_buffer_bytes: dead.map(|(_, amount)| Bytes(amount.bytes)).sum(),
            pinned_loaders: loaders::pinned(self, &mut paths),
            classes: first(classes, MOST_CLASSES),
            failed_thread: failed_thread(graph),
        }
    }

    /// By class, its instances and their own bytes.
    fn class_amounts(&self) -> Vec<Amount> {
        let mut amounts = vec![Amount::default(); self.graph.classes.len()];
        for shape in self.graph.shape_of.iter().map(|it| &self.graph.shapes[it as usize]) {
            amounts[shape.class as usize].add(shape.size);
        }
        amounts
    }
}

/// Adds up the amounts that go by one name, and puts the largest first.
fn tallies<'a>(
    amounts: impl IntoIterator<Item = (u32, Amount)>,
    name: impl Fn(u32) -> &'a str,
) -> Vec<ObjectCount> {
    let mut sums = BTreeMap::<&str, Amount>::new();
    for (key, amount) in amounts.into_iter().filter(|(_, amount)| amount.bytes > 0) {
        let sum = sums.entry(name(key)).or_default();
        (sum.count, sum.bytes) = (sum.count + amount.count, sum.bytes + amount.bytes);
    }
    let tally = |(name, sum): (&str, Amount)| ObjectCount {
        name: name.to_owned(),
        count: sum.count,
        bytes: Bytes(sum.bytes),
    };
    let mut tallies: Vec<_> = sums.into_iter().map(tally).collect();
    tallies.sort_by_key(|tally| Reverse(tally.bytes));
    tallies
}

fn total(tallies: &[ObjectCount]) -> Bytes {
    tallies.iter().map(|tally| tally.bytes).sum()
}

fn first(mut tallies: Vec<ObjectCount>, count: usize) -> Vec<ObjectCount> {
    tallies.truncate(count);
    tallies
}

/// The JVM marks the thread that ran out with a frame of its own making.
fn failed_thread(graph: &Graph) -> Option<FailedThread> {
    let is_mark = |frame: &Frame| &*frame.method == "java.lang.OutOfMemoryError.<init>";
    let thread = graph.threads.iter().find(|thread| thread.frames.first().is_some_and(is_mark))?;
    let spell = |frame: &Frame| match frame.line {
        Some(line) => format!("{}:{line}", frame.method),
        None => frame.method.to_string(),
    };
    let is_shown =
        |it: &&Frame| !frame::is_glue(&it.method) && !it.method.starts_with("java.lang.invoke.");
    let frames =
        thread.frames.iter().skip(1).filter(is_shown).take(MOST_FRAMES).map(spell).collect();
    Some(FailedThread { name: thread.name.clone(), frames })
}
