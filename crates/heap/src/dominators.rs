//! The dominator tree and retained sizes, by the Semi-NCA algorithm.
//!
//! It is arranged to need three columns at a time. Predecessors are kept only for the references
//! that the depth-first search did not follow, and the search tree is kept as two bits an object.

use crate::column::{Bits, Column, WideColumn};
use crate::graph::{Edges, PREFETCHED};

/// The dominator of an object that several roots keep, or that is one.
const ROOT: u32 = u32::MAX - 1;
const UNREACHABLE: u32 = u32::MAX;

pub(crate) struct Dominators {
    dominator: Column,
    /// In words of 8 bytes.
    retained: WideColumn,
}

impl Dominators {
    /// Follows strong references only. Every size is a multiple of 8.
    pub fn of(
        edges: &Edges,
        roots: impl Iterator<Item = u32> + Clone,
        size: impl Fn(u32) -> u64,
    ) -> Self {
        let Search { number, numbers, tree, unfollowed } = Search::run(edges, roots);
        let (predecessors, mut scratch) = predecessors(edges, &number, numbers, unfollowed);
        let raised = semidominators(tree.parents(), predecessors, &mut scratch);
        let mut idom = nearest_common_ancestors(tree.parents(), raised, &mut scratch);

        // So far objects went by their numbers in the search, where 0 is the root of all roots.
        let mut object = scratch;
        (0..).zip(number.iter()).for_each(|(it, number)| object[number] = it);
        object[0] = ROOT;
        let mut dominator = number;
        dominator.update(|_| UNREACHABLE);
        idom.update(|it| object[it]);
        for (it, idom) in object.iter().zip(idom.drain()).skip(1) {
            dominator[it] = idom;
        }
        let mut retained = WideColumn::default();
        for (it, dominator) in (0..).zip(dominator.iter()) {
            retained.push(if dominator == UNREACHABLE { 0 } else { size(it) / 8 });
        }
        for it in (1..object.len()).rev().map(|number| object[number]) {
            if dominator[it] != ROOT {
                retained.set(dominator[it], retained.get(dominator[it]) + retained.get(it));
            }
        }
        Self { dominator, retained }
    }

    #[inline]
    pub fn is_reachable(&self, object: u32) -> bool {
        self.dominator[object] != UNREACHABLE
    }

    /// The nearest object that is on every path to this one.
    #[inline]
    pub fn parent(&self, object: u32) -> Option<u32> {
        Some(self.dominator[object]).filter(|&it| it < ROOT)
    }

    /// The bytes that would be freed without this object.
    #[inline]
    pub fn retained(&self, object: u32) -> u64 {
        self.retained.get(object) * 8
    }

    pub fn set_retained(&mut self, object: u32, bytes: u64) {
        self.retained.set(object, bytes / 8);
    }
}

struct Search {
    /// From 1, in the order of first visits. It stays 0 for what is not reached.
    number: Column,
    /// One more than the highest number.
    numbers: u32,
    tree: Tree,
    /// The edges that led to an object already visited.
    unfollowed: Bits,
}

impl Search {
    fn run(edges: &Edges, roots: impl Iterator<Item = u32> + Clone) -> Self {
        let objects = edges.objects() as usize;
        let mut search = Self {
            number: Column::zeroed(edges.objects()),
            numbers: 1,
            tree: Tree { descents: Bits::new(2 * objects), moves: 0 },
            unfollowed: Bits::new(edges.len() as usize),
        };
        // No reference to a root can change a dominator, and a great many lead to one.
        let (mut is_root, mut visited) = (Bits::new(objects), Bits::new(objects));
        roots.clone().for_each(|root| _ = is_root.insert(root));
        let mut stack = Column::default();
        for root in roots {
            if !visited.insert(root) {
                continue;
            }
            search.visit(root);
            let mut left = edges.of(root);
            loop {
                let Some(edge) = left.next() else {
                    search.tree.ascend();
                    let Some((end, start)) = stack.pop().zip(stack.pop()) else { break };
                    left = start..end;
                    continue;
                };
                if edge % PREFETCHED == 0 && left.len() > PREFETCHED as usize {
                    let next = (edge..edge + PREFETCHED).filter_map(|it| edges.strong(it));
                    edges.prefetch(next, &search.number);
                }
                let Some(target) = edges.strong(edge).filter(|&it| !is_root.has(it)) else {
                    continue;
                };
                if visited.insert(target) {
                    search.visit(target);
                    stack.push(left.start);
                    stack.push(left.end);
                    left = edges.of(target);
                } else {
                    search.unfollowed.insert(edge);
                }
            }
        }
        search
    }

    #[inline]
    fn visit(&mut self, object: u32) {
        self.number[object] = self.numbers;
        self.numbers += 1;
        self.tree.descend();
    }
}

/// The search tree, as its moves down to a new object and back up.
struct Tree {
    descents: Bits,
    moves: u32,
}

impl Tree {
    fn descend(&mut self) {
        self.descents.insert(self.moves);
        self.moves += 1;
    }

    fn ascend(&mut self) {
        self.moves += 1;
    }

    fn parents(&self) -> Column {
        let mut parent = Column::zeroed(1);
        let (mut current, mut next_move) = (0, 0);
        for descent in self.descents.iter() {
            (next_move..descent).for_each(|_| current = parent[current]);
            next_move = descent + 1;
            parent.push(current);
            current = parent.len() - 1;
        }
        parent
    }
}

/// The sources of the unfollowed edges, sorted by target, and where those of each target start.
fn predecessors(
    edges: &Edges,
    number: &Column,
    numbers: u32,
    unfollowed: Bits,
) -> (Column, Column) {
    let mut targets = Column::default();
    unfollowed.iter().filter_map(|edge| edges.strong(edge)).for_each(|it| targets.push(it));
    // Each step that jumps about in memory has a loop to itself, in which many loads can overlap.
    targets.update(|target| number[target]);
    let (mut start, mut total) = (Column::zeroed(numbers), 0);
    targets.iter().for_each(|target| start[target] += 1);
    start.update(|count| {
        total += count;
        total
    });
    let mut slots = targets;
    slots.update(|target| {
        start[target] -= 1;
        start[target]
    });
    let (mut sources, mut source) = (Column::zeroed(total), 0);
    for (edge, slot) in unfollowed.iter().zip(slots.drain()) {
        while edges.of(source).end <= edge {
            source += 1;
        }
        sources[slot] = number[source];
    }
    (sources, start)
}

/// Pairs of a semidominator and its object, last object first, wherever it is not the parent.
/// `label` comes in as the starts in `predecessors`, and each is read before it is overwritten.
fn semidominators(mut ancestor: Column, predecessors: Column, label: &mut Column) -> Column {
    let mut raised = Column::default();
    let mut end = predecessors.len();
    for it in (1..ancestor.len()).rev() {
        let (start, parent) = (label[it], ancestor[it]);
        let mut semi = parent;
        for index in (start..end).rev() {
            if index % PREFETCHED == 0 {
                let next = (index.saturating_sub(PREFETCHED)..index).map(|it| predecessors[it]);
                ancestor.prefetch(next.clone());
                label.prefetch(next);
            }
            let mut at = predecessors[index];
            semi = semi.min(at);
            // Climbs through the objects already done, and halves the path on the way.
            while at > it {
                let above = ancestor[at];
                if above > it {
                    label[at] = label[at].min(label[above]);
                    ancestor[at] = ancestor[above];
                }
                semi = semi.min(label[at]);
                at = ancestor[at];
            }
        }
        (label[it], end) = (semi, start);
        if semi < parent {
            raised.push(semi);
            raised.push(it);
        }
    }
    raised
}

/// Turns parents into immediate dominators. Climbing one at a time would be quadratic for a long
/// queue whose items are also in a map, so it takes skew-binary jumps.
fn nearest_common_ancestors(mut idom: Column, mut raised: Column, jump: &mut Column) -> Column {
    // A jump of rank r passes 2^r - 1 dominators.
    let mut rank = vec![0_u8; idom.len() as usize];
    jump[0] = 0;
    let mut next = raised.pop().zip(raised.pop());
    for it in 1..idom.len() {
        let mut above = idom[it];
        if let Some((_, semi)) = next.filter(|&(object, _)| object == it) {
            while above > semi {
                above = if jump[above] >= semi { jump[above] } else { idom[above] };
            }
            idom[it] = above;
            next = raised.pop().zip(raised.pop());
        }
        let (landing, own_rank) = (jump[above], rank[above as usize]);
        (jump[it], rank[it as usize]) = match own_rank == rank[landing as usize] {
            true => (jump[landing], own_rank + 1),
            false => (above, 1),
        };
    }
    idom
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn edges(targets: &[Vec<u32>]) -> Edges {
        let mut edges = Edges::new();
        for of_one in targets {
            of_one.iter().for_each(|&target| edges.push(Some(target), false));
            edges.end_object();
        }
        edges
    }

    fn size(object: u32) -> u64 {
        16 + 8 * u64::from(object % 7)
    }

    fn reachable_bytes(targets: &[Vec<u32>], roots: &[u32], without: Option<u32>) -> u64 {
        let (mut seen, mut stack, mut bytes) = (Bits::new(targets.len()), roots.to_vec(), 0);
        while let Some(it) = stack.pop() {
            if Some(it) != without && seen.insert(it) {
                bytes += size(it);
                stack.extend(&targets[it as usize]);
            }
        }
        bytes
    }

    /// Most references lead to a near neighbour, which makes long paths with shortcuts.
    fn graphs() -> impl Strategy<Value = (Vec<Vec<u32>>, Vec<u32>)> {
        (1..80_u32).prop_flat_map(|objects| {
            let distance = prop_oneof![3 => 1..3_u32, 1 => 0..objects];
            let targets = vec(vec(distance, 0..4), objects as usize).prop_map(move |all| {
                let of_one = |(it, distances): (u32, Vec<u32>)| {
                    distances.iter().map(|distance| (it + distance) % objects).collect()
                };
                (0..).zip(all).map(of_one).collect()
            });
            (targets, vec(0..objects, 0..4))
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 1000,
            rng_seed: RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn an_object_retains_what_is_freed_without_it((targets, roots) in graphs()) {
            let dominators = Dominators::of(&edges(&targets), roots.iter().copied(), size);
            let all = reachable_bytes(&targets, &roots, None);
            for it in 0..targets.len() as u32 {
                let freed = all - reachable_bytes(&targets, &roots, Some(it));
                prop_assert_eq!(dominators.retained(it), freed, "object {}", it);
                prop_assert_eq!(dominators.is_reachable(it), freed > 0);
            }
        }
    }

    #[test]
    fn a_long_queue_whose_items_are_also_in_an_array_needs_no_stack_and_no_square() {
        const ITEMS: u32 = 300_000;
        let (owner, array, node, item) = (0, 1, |it| 2 + it, |it| 2 + ITEMS + it);
        let mut targets = vec![vec![node(0), array], (0..ITEMS).map(item).collect()];
        targets.extend((0..ITEMS).map(|it| vec![item(it), node((it + 1) % ITEMS)]));
        targets.extend((0..ITEMS).map(|_| Vec::new()));
        let dominators = Dominators::of(&edges(&targets), [owner].into_iter(), |_| 16);
        assert_eq!(dominators.retained(node(0)), 16 * u64::from(ITEMS));
        assert_eq!(dominators.parent(item(ITEMS - 1)), Some(owner));
    }
}
