//! What no strong path leads to: the referents of soft and weak references, and garbage.

use rustc_hash::FxHashMap;

use crate::Heap;
use crate::column::{Bits, Column};
use crate::graph::{Graph, Role, Strength};

/// Objects and their bytes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Amount {
    pub count: u64,
    pub bytes: u64,
}

impl Amount {
    #[inline]
    pub fn add(&mut self, bytes: u64) {
        self.count += 1;
        self.bytes += bytes;
    }
}

#[derive(Default)]
pub(crate) struct Remainder {
    /// By holder: how many of its soft references keep anything, and how much.
    pub soft: FxHashMap<u32, Amount>,
    /// By class: the objects that wait for their finalizer, with what they keep.
    pub finalizable: FxHashMap<u32, Amount>,
    pub weak: u64,
    pub garbage: u64,
    /// By class: dead space that the collector has dressed up as objects.
    pub fillers: FxHashMap<u32, Amount>,
}

impl Remainder {
    pub fn of(heap: &Heap) -> Self {
        let Heap { graph, dominators, claims } = heap;
        let mut flood = Flood::new(graph);
        let mut rest = Column::default();
        for object in 0..graph.objects() {
            match dominators.is_reachable(object) {
                true => _ = flood.reached.insert(object),
                false => rest.push(object),
            }
        }
        let mut remainder = Self::default();
        for weakest in [Strength::Soft, Strength::Final, Strength::Weak] {
            for reference in graph.references.iter() {
                if strength(graph, reference) != weakest || !flood.reached.has(reference) {
                    continue;
                }
                let Some(referent) = graph.referent(reference) else { continue };
                let bytes = flood.spread(referent, weakest);
                let (tallies, key) = match (weakest, claims.holder_of(reference)) {
                    _ if bytes == 0 => continue,
                    (Strength::Soft, Some(holder)) => (&mut remainder.soft, holder),
                    (Strength::Final, _) => {
                        (&mut remainder.finalizable, graph.shape(referent).class)
                    }
                    _ => {
                        remainder.weak += bytes;
                        continue;
                    }
                };
                tallies.entry(key).or_default().add(bytes);
            }
        }
        let garbage = || rest.iter().filter(|&object| !flood.reached.has(object));
        let referenced = referenced_by(graph, garbage());
        for object in garbage() {
            let shape = graph.shape(object);
            match !referenced.has(object) && may_be_filler(graph, object) {
                true => remainder.fillers.entry(shape.class).or_default().add(shape.size),
                false => remainder.garbage += shape.size,
            }
        }
        remainder
    }
}

/// Makes roots of the objects whose roots or referrers were cut off. They are not garbage.
pub(crate) fn adopt_orphans(graph: &mut Graph) {
    let all = 0..graph.objects();
    let referenced = referenced_by(graph, all.clone());
    let (mut flood, mut orphans) = (Flood::new(graph), Column::default());
    graph.roots.iter().for_each(|root| _ = flood.spread(root.object, Strength::Weak));
    let threads = all.clone().filter(|&it| graph.class_of(it).role == Role::Thread);
    let unreferenced = all.clone().filter(|&it| !referenced.has(it));
    // What is left after those is on a cycle, or under one.
    for object in threads.chain(unreferenced).chain(all) {
        let is_filler = !referenced.has(object) && may_be_filler(graph, object);
        if !is_filler && flood.spread(object, Strength::Weak) > 0 {
            orphans.push(object);
        }
    }
    graph.orphans = orphans;
}

fn referenced_by(graph: &Graph, sources: impl Iterator<Item = u32>) -> Bits {
    let mut referenced = Bits::new(graph.objects() as usize);
    for edge in sources.flat_map(|object| graph.edges.of(object)) {
        graph.edges.any(edge).map(|target| referenced.insert(target));
    }
    referenced
}

fn may_be_filler(graph: &Graph, object: u32) -> bool {
    let name = &graph.class_of(object).name;
    &**name == "int[]" || name.starts_with("jdk.internal.vm.Filler")
}

fn strength(graph: &Graph, reference: u32) -> Strength {
    match graph.class_of(reference).role {
        Role::Reference(strength) => strength,
        _ => Strength::Weak,
    }
}

struct Flood<'a> {
    graph: &'a Graph,
    reached: Bits,
    stack: Column,
}

impl<'a> Flood<'a> {
    fn new(graph: &'a Graph) -> Self {
        Self { graph, reached: Bits::new(graph.objects() as usize), stack: Column::default() }
    }

    /// Follows references down to the `weakest`, and answers how many bytes it newly reached.
    fn spread(&mut self, start: u32, weakest: Strength) -> u64 {
        let (graph, mut bytes) = (self.graph, 0);
        let mut next = self.reached.insert(start).then_some(start);
        while let Some(object) = next {
            bytes += graph.size(object);
            for edge in graph.edges.of(object) {
                let weak = || graph.edges.any(edge).filter(|_| strength(graph, object) <= weakest);
                let target = graph.edges.strong(edge).or_else(weak);
                if let Some(target) = target.filter(|&it| self.reached.insert(it)) {
                    self.stack.push(target);
                }
            }
            next = self.stack.pop();
        }
        bytes
    }
}
