//! Answers the page: a tree under each holder, the classes, and paths.
//!
//! The tree is the dominator tree, with siblings of one field and class in one row. The nodes and
//! tables inside collections are passed over, and a chain of one class is one row.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use pausetrail_model::{Bytes, HeapAnswer, HeapQuestion, HeapRow, Name};
use rustc_hash::FxHashMap;

use crate::Heap;
use crate::column::Column;
use crate::graph::{Label, Role};
use crate::paths::Paths;

const MOST_ROWS: usize = 50;

/// A heap with what it takes to walk down its dominator tree.
pub struct Explorer {
    /// Its retained sizes are changed to leave out what other holders have claimed.
    heap: Heap,
    /// By object, one more than its first child and than its next sibling.
    first_child: Column,
    next_sibling: Column,
    paths: Option<Paths>,
    /// Every row so far, by id. The classes come first, largest first, and then the holders.
    rows: Vec<Row>,
    classes: usize,
    holders: usize,
}

struct Row {
    shown: HeapRow,
    what: What,
    children: Option<(Vec<u32>, u64)>,
}

enum What {
    Class { largest: u32 },
    Holder(u32),
    Objects { members: Vec<u32>, largest: u32 },
}

/// Some objects of one class.
#[derive(Clone, Default)]
struct Group {
    members: Vec<u32>,
    count: u64,
    own: u64,
    retained: u64,
    /// What the largest retains, and which it is.
    largest: (u64, u32),
}

impl Explorer {
    pub fn new(heap: Heap) -> Self {
        let objects = heap.graph.objects();
        let (mut first_child, mut next_sibling) =
            (Column::zeroed(objects), Column::zeroed(objects));
        for object in (0..objects).rev() {
            if let Some(parent) = heap.dominators.parent(object) {
                next_sibling[object] = std::mem::replace(&mut first_child[parent], object + 1);
            }
        }
        let (paths, rows) = (None, Vec::new());
        let mut it = Self { heap, first_child, next_sibling, paths, rows, classes: 0, holders: 0 };
        for (name, group) in it.measure_classes() {
            it.add_row(&name, "", &group, What::Class { largest: group.largest.1 }, false);
        }
        it.classes = it.rows.len();
        for holder in it.heap.claims.ranked() {
            let holding = &it.heap.claims.holdings[holder as usize];
            let (site, amount) = (holding.site.clone(), holding.amount);
            let group = Group { count: amount.count, retained: amount.bytes, ..Group::default() };
            let note = if site.member.is_empty() { "" } else { site.kind.words() };
            it.add_row(site.name(), note, &group, What::Holder(holder), true);
        }
        it.holders = it.rows.len() - it.classes;
        it
    }

    pub fn answer(&mut self, question: &HeapQuestion) -> HeapAnswer {
        let (ids, more) = match question {
            HeapQuestion::Holders => first_rows((self.classes as u32..).take(self.holders)),
            HeapQuestion::Children { row } => self.children(*row as usize).unwrap_or_default(),
            HeapQuestion::Classes { search } => {
                let search = search.trim().to_lowercase();
                let classes = self.rows[..self.classes].iter().map(|row| &row.shown);
                let found = classes.filter(|row| row.name.to_lowercase().contains(&search));
                first_rows(found.map(|row| row.id))
            }
            HeapQuestion::Path { row } => return self.path(*row as usize),
        };
        let rows = ids.into_iter().map(|id| self.rows[id as usize].shown.clone()).collect();
        HeapAnswer::Rows { rows, more }
    }

    fn path(&mut self, row: usize) -> HeapAnswer {
        let heap = &self.heap;
        let paths = self.paths.get_or_insert_with(|| Paths::new(&heap.graph));
        HeapAnswer::Path(match self.rows.get(row).map(|row| &row.what) {
            Some(&(What::Class { largest } | What::Objects { largest, .. })) => {
                paths.to(&heap.graph, largest)
            }
            Some(&What::Holder(holder)) => {
                let own = heap.claims.all.iter().filter(|claim| claim.holder == holder);
                let largest = own.max_by_key(|claim| heap.dominators.retained(claim.head));
                largest.map(|claim| heap.path_of(claim, paths)).unwrap_or_default()
            }
            None => Vec::new(),
        })
    }

    fn add_row(&mut self, name: &str, note: &str, group: &Group, what: What, opens: bool) -> u32 {
        let shown = HeapRow {
            id: self.rows.len() as u32,
            name: name.to_owned(),
            note: note.to_owned(),
            objects: group.count,
            own_bytes: Bytes(group.own),
            retained_bytes: Bytes(group.retained),
            has_children: opens,
        };
        self.rows.push(Row { shown, what, children: None });
        self.rows.len() as u32 - 1
    }

    /// A class retains what its outermost instances do. The same walk of the tree takes the
    /// objects of other holders out of each retained size.
    fn measure_classes(&mut self) -> Vec<(Name, Group)> {
        let Heap { graph, dominators, claims } = &mut self.heap;
        // Copies of a class in several loaders are one row.
        let mut by_name = BTreeMap::new();
        let mut row_of = |(index, name)| *by_name.entry(name).or_insert(index);
        let names = graph.classes.iter().map(|class| &class.name);
        let rows: Vec<usize> = names.clone().enumerate().map(&mut row_of).collect();
        let (mut groups, mut depths) =
            (vec![Group::default(); rows.len()], vec![0_u32; rows.len()]);
        for top in 0..graph.objects() {
            let is_top = dominators.is_reachable(top) && dominators.parent(top).is_none();
            let mut next = is_top.then_some(top);
            while let Some(mut object) = next {
                let (shape, retained) = (graph.shape(object), dominators.retained(object));
                let row = rows[shape.class as usize];
                let group = &mut groups[row];
                (group.count, group.own) = (group.count + 1, group.own + shape.size);
                group.retained += if depths[row] == 0 { retained } else { 0 };
                group.largest = group.largest.max((retained, object));
                depths[row] += 1;
                dominators.set_retained(object, shape.size);
                next = self.first_child[object].checked_sub(1);
                while next.is_none() {
                    depths[rows[graph.shape(object).class as usize]] -= 1;
                    let Some(parent) = dominators.parent(object) else { break };
                    if claims.holder_of(parent) == claims.holder_of(object) {
                        let sum = dominators.retained(parent) + dominators.retained(object);
                        dominators.set_retained(parent, sum);
                    }
                    (next, object) = (self.next_sibling[object].checked_sub(1), parent);
                }
            }
        }
        let mut classes: Vec<_> = names.cloned().zip(groups).filter(|it| it.1.count > 0).collect();
        classes.sort_by_key(|(_, group)| Reverse(group.retained));
        classes
    }

    /// The children of an object that have its own holder.
    fn below(&self, object: u32) -> impl Iterator<Item = u32> {
        let (claims, first) = (&self.heap.claims, self.first_child[object].checked_sub(1));
        std::iter::successors(first, |&it| self.next_sibling[it].checked_sub(1))
            .filter(move |&child| claims.holder_of(child) == claims.holder_of(object))
    }

    fn children(&mut self, row: usize) -> Option<(Vec<u32>, u64)> {
        if self.rows.get(row)?.children.is_none() {
            let mut groups: Vec<_> =
                self.group_children(&self.rows[row].what).into_iter().collect();
            groups.sort_by_key(|(_, group)| Reverse((group.retained, group.largest)));
            let more = groups.len().saturating_sub(MOST_ROWS) as u64;
            let mut ids = Vec::new();
            for ((class, field), mut group) in groups.into_iter().take(MOST_ROWS) {
                let (members, largest) = (std::mem::take(&mut group.members), group.largest.1);
                let name = self.heap.graph.class(class).name.clone();
                let (what, opens) =
                    (What::Objects { members, largest }, group.retained > group.own);
                ids.push(self.add_row(&name, field.as_deref().unwrap_or(""), &group, what, opens));
            }
            self.rows[row].children = Some((ids, more));
        }
        self.rows[row].children.clone()
    }

    fn group_children(&self, what: &What) -> FxHashMap<(u32, Option<Name>), Group> {
        let Heap { graph, dominators, claims } = &self.heap;
        let mut groups = FxHashMap::<_, Group>::default();
        let mut add = |object: u32, field: Option<&Name>| {
            let (class, retained) = (graph.shape(object).class, dominators.retained(object));
            let group = groups.entry((class, field.cloned())).or_default();
            (group.retained, group.largest) =
                (group.retained + retained, group.largest.max((retained, object)));
            let mut next = group.members.len();
            group.members.push(object);
            while let Some(&member) = group.members.get(next) {
                (group.count, group.own, next) =
                    (group.count + 1, group.own + graph.size(member), next + 1);
                group
                    .members
                    .extend(self.below(member).filter(|&it| graph.shape(it).class == class));
            }
        };
        match what {
            What::Class { .. } => {}
            &What::Holder(holder) => {
                let is_own = |object: u32| claims.holder_of(object) == Some(holder);
                let is_top = |&it: &u32| is_own(it) && !dominators.parent(it).is_some_and(is_own);
                (0..graph.objects()).filter(is_top).for_each(|object| add(object, None));
            }
            What::Objects { members, .. } => {
                let mut stack = Vec::new();
                for &member in members {
                    let own_class = graph.shape(member).class;
                    let mut next = Some(member);
                    while let Some(object) = next {
                        for child in self.below(object) {
                            if object == member && graph.shape(child).class == own_class {
                                continue;
                            }
                            match self.is_internal(object, child) {
                                true => stack.push(child),
                                false => add(child, self.field_between(object, child)),
                            }
                        }
                        next = stack.pop();
                    }
                }
            }
        }
        groups
    }

    /// Whether `child` is a node or table of the collection that `parent` is, or is part of.
    fn is_internal(&self, parent: u32, child: u32) -> bool {
        let (parent, child) = (self.heap.graph.class_of(parent), self.heap.graph.class_of(child));
        let is_part = child.is_container() && !matches!(child.role, Role::Collection { .. });
        is_part && parent.is_container()
    }

    fn field_between(&self, parent: u32, child: u32) -> Option<&Name> {
        let graph = &self.heap.graph;
        if graph.class_of(parent).role == Role::ObjectArray || graph.mirrored(parent).is_some() {
            return None;
        }
        let (edge, _) = graph.edges.strong_from(parent).take(256).find(|edge| edge.1 == child)?;
        match graph.label(parent, edge) {
            Label::Field(field) => Some(&field.name),
            _ => None,
        }
    }
}

fn first_rows(mut ids: impl Iterator<Item = u32>) -> (Vec<u32>, u64) {
    (ids.by_ref().take(MOST_ROWS).collect(), ids.count() as u64)
}
