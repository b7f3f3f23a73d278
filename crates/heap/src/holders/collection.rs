//! The collection that a holder keeps, and how many entries it has.

use pausetrail_model::Origin;

use crate::Heap;
use crate::column::{Bits, Column};
use crate::graph::{Label, Role};

/// How many objects around a holder's own are looked at, to get past wrappers such as an executor.
const MOST_WRAPPERS: usize = 64;

/// The collection or array that keeps most of what `head` does.
pub(super) fn find(heap: &Heap, head: u32) -> Option<u32> {
    let Heap { graph, dominators, claims } = heap;
    let is_collection = |&object: &u32| {
        matches!(graph.class_of(object).role, Role::Collection { .. } | Role::ObjectArray)
    };
    let (mut near, mut next) = (vec![head], 0);
    while let Some(&object) = near.get(next) {
        next += 1;
        for (_, target) in graph.edges.strong_from(object).take_while(|_| !is_collection(&object)) {
            let is_own = claims.holder_of(target) == claims.holder_of(head);
            if is_own && near.len() < MOST_WRAPPERS && !near.contains(&target) {
                near.push(target);
            }
        }
    }
    let largest = near.into_iter().filter(is_collection).max_by_key(|&it| dominators.retained(it));
    largest.filter(|&it| 2 * dominators.retained(it) >= dominators.retained(head))
}

/// Counts entries by walking a collection's nodes, which needs no number from the heap.
pub(super) struct Counter {
    seen: Bits,
    stack: Column,
}

impl Counter {
    pub fn new(objects: u32) -> Self {
        Self { seen: Bits::new(objects as usize), stack: Column::default() }
    }

    pub fn entries(&mut self, heap: &Heap, collection: u32) -> Option<u64> {
        let graph = &heap.graph;
        let shape = graph.shape(collection);
        match graph.class(shape.class).role {
            Role::ObjectArray => return Some(shape.references.into()),
            Role::Collection { known: true, .. } => {}
            _ => return None,
        }
        let (mut keys, mut values, mut slots, mut is_map) = (0, 0, 0, false);
        let mut next = self.seen.insert(collection).then_some(collection);
        while let Some(object) = next {
            is_map |= matches!(graph.class_of(object).role, Role::Collection { is_map: true, .. });
            let is_table = is_map && &*graph.class_of(object).name != "java.lang.Object[]";
            for edge in graph.edges.of(object) {
                let Some(target) = graph.edges.any(edge) else { continue };
                let counter = match graph.label(object, edge) {
                    Label::Field(field) => match &*field.name {
                        "key" | "referent" => Some(&mut keys),
                        "value" | "val" | "item" => Some(&mut values),
                        _ if graph.class(field.class).origin == Origin::Container => None,
                        _ => continue,
                    },
                    Label::Element => (!is_table).then_some(&mut slots),
                    _ => continue,
                };
                match counter {
                    Some(counter) => *counter += 1,
                    None if graph.class_of(target).is_container() && self.seen.insert(target) => {
                        self.stack.push(target);
                    }
                    None => {}
                }
            }
            next = self.stack.pop();
        }
        // A map without nodes has its keys and values in one array.
        Some(keys.max(values).max(if is_map { slots / 2 } else { slots }))
    }
}
