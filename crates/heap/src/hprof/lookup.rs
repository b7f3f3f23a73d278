//! The second pass: the names of threads, which are the only text that is read from the heap.

use std::collections::BTreeMap;

use super::classes::printable;
use super::records::{ClassRecord, ObjectArray, Position, Records, Visited, Visitor};
use super::scan::OBJECTS_BETWEEN_MARKS;
use crate::Heap;
use crate::graph::{Graph, Role};

/// Others keep their serial for a name. Only virtual threads come in such numbers.
const MOST_NAMED: usize = 50_000;

/// The second pass over a dump. It needs only some stretches, and asks for them in order.
pub struct Lookup {
    graph: Graph,
    string_coder: Option<usize>,
    marks: Vec<Position>,
    records: Records,
    values: Values,
}

struct Values {
    /// The object that the next record is.
    next: u32,
    /// Last first.
    wanted: Vec<u32>,
    found: BTreeMap<u32, Vec<u8>>,
}

impl Lookup {
    pub(super) fn new(graph: Graph, marks: Vec<Position>, string_coder: Option<usize>) -> Self {
        let names = graph.threads.iter().filter_map(|thread| name_of(&graph, thread.object));
        let mut wanted: Vec<u32> = names.take(MOST_NAMED).flat_map(<[u32; 2]>::from).collect();
        wanted.sort_unstable_by(|a, b| b.cmp(a));
        wanted.dedup();
        let values = Values { next: 0, wanted, found: BTreeMap::new() };
        let mut lookup = Self { graph, string_coder, marks, records: Records::new(), values };
        lookup.skip_ahead();
        lookup
    }

    /// Where in the dump the next chunk must start, or `None` if nothing more is needed.
    pub fn position(&self) -> Option<u64> {
        (!self.values.wanted.is_empty()).then(|| self.records.offset())
    }

    /// Takes bytes from [`Self::position`] on.
    pub fn feed(&mut self, chunk: &[u8]) {
        let before = self.records.offset();
        // The first pass took these bytes, so the file has changed. Names can be done without.
        if self.records.feed(chunk, &mut self.values).is_err() || self.records.offset() == before {
            self.values.wanted.clear();
        }
        self.skip_ahead();
    }

    fn skip_ahead(&mut self) {
        let Some(wanted) = self.values.wanted.last() else { return };
        let mark = wanted / OBJECTS_BETWEEN_MARKS;
        let at = self.marks[mark as usize];
        if at.offset > self.records.offset() {
            self.records = Records::resume(at);
            self.values.next = mark * OBJECTS_BETWEEN_MARKS;
        }
    }

    /// Works out who holds what, which is most of the time that a dump takes.
    pub fn finish(mut self) -> Heap {
        for thread in 0..self.graph.threads.len() {
            if let Some(name) = self.name(self.graph.threads[thread].object) {
                self.graph.threads[thread].name = name;
            }
        }
        Heap::new(self.graph)
    }

    fn name(&self, thread: u32) -> Option<String> {
        let (string, array) = name_of(&self.graph, thread)?;
        let bytes = self.values.found.get(&array)?;
        let coder = self.string_coder.and_then(|at| self.values.found.get(&string)?.get(at));
        let units = |unit: fn([u8; 2]) -> u16| -> Vec<u16> {
            bytes.as_chunks().0.iter().map(|&pair| unit(pair)).collect()
        };
        let name = match (&*self.graph.class_of(array).name, coder) {
            ("char[]", _) => String::from_utf16_lossy(&units(u16::from_be_bytes)),
            (_, Some(1)) => String::from_utf16_lossy(&units(u16::from_le_bytes)),
            _ => bytes.iter().map(|&latin1| char::from(latin1)).collect(),
        };
        Some(printable(&name)).filter(|name| !name.is_empty())
    }
}

/// The string and its array. Early updates of JDK 8 keep the array alone.
fn name_of(graph: &Graph, thread: u32) -> Option<(u32, u32)> {
    let name = graph.field(thread, "name")?;
    let array = graph.field(name, "value").unwrap_or(name);
    (graph.class_of(array).role == Role::PrimitiveArray).then_some((name, array))
}

impl Values {
    fn pass(&mut self, values: &[u8]) -> Visited {
        if let Some(object) = self.wanted.pop_if(|wanted| *wanted == self.next) {
            self.found.insert(object, values.to_vec());
        }
        self.next += 1;
        Ok(())
    }
}

impl Visitor for Values {
    fn class(&mut self, _: Position, _: ClassRecord) -> Visited {
        self.pass(&[])
    }

    fn instance(&mut self, _: Position, _: u64, _: u64, values: &[u8]) -> Visited {
        self.pass(values)
    }

    fn primitives(&mut self, _: Position, _: u64, _: usize, _: u32, head: &[u8]) -> Visited {
        self.pass(head)
    }

    fn objects(&mut self, _: ObjectArray) -> Visited {
        self.pass(&[])
    }
}
