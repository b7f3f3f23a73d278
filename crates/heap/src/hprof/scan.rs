//! The first pass: every object's address, shape and references, as they go by.

use rustc_hash::FxHashMap;

use super::addresses::{NO_SLOT, Pages};
use super::classes::{CLASS_CLASS, Classes, Special, UNKNOWN_ARRAY, WRONG_LENGTH};
use super::cursor::{Cursor, PRIMITIVES, Stop, id_at};
use super::records::{ClassRecord, ObjectArray, Position, Records, RootRecord, Visited, Visitor};
use super::roots::Stacks;
use super::{Lookup, link};
use crate::column::{Column, WideColumn};
use crate::graph::{Form, Shape};
use crate::{Error, Limits};

/// The second pass can start at every so many objects.
pub(super) const OBJECTS_BETWEEN_MARKS: u32 = 1 << 10;
/// Past so many patterns of nulls in one class, its nulls are stored like other references.
const MOST_SHAPES_OF_CLASS: usize = 24;
/// The shapes of primitive arrays up to this length are in a table.
const SHORT_ARRAY: usize = 512;

/// The first pass over a dump, which takes its bytes in chunks of any size.
pub struct Scan {
    records: Records,
    objects: Objects,
    limits: Limits,
}

impl Scan {
    pub fn new(limits: Limits) -> Self {
        Self { records: Records::new(), objects: Objects::new(), limits }
    }

    pub fn feed(&mut self, chunk: &[u8]) -> Result<(), Error> {
        for part in chunk.chunks(1 << 20) {
            self.records.feed(part, &mut self.objects)?;
            if self.objects.slots.len() > self.limits.objects {
                return Err(Error::TooLarge { limit: self.limits.objects, what: "objects" });
            }
            if self.objects.targets.len() > self.limits.references {
                return Err(Error::TooLarge { limit: self.limits.references, what: "references" });
            }
        }
        Ok(())
    }

    /// Joins the objects into a graph. A dump that was cut off keeps every whole record.
    pub fn finish(mut self) -> Result<Lookup, Error> {
        if self.records.is_in_primitives() {
            self.objects.slots.pop();
            self.objects.shape_of.pop();
        }
        if self.objects.slots.len() == 0 {
            return Err(Error::Empty);
        }
        let marks = std::mem::take(&mut self.objects.marks);
        let string_coder = self.objects.classes.string_coder;
        Ok(Lookup::new(link::link(self.objects, &self.records)?, marks, string_coder))
    }
}

/// All that the first pass keeps. References are slots, since their targets may be yet to come.
pub(super) struct Objects {
    pub pages: Pages,
    pub classes: Classes,
    pub stacks: Stacks,
    pub slots: WideColumn,
    pub shape_of: Column,
    pub targets: WideColumn,
    pub shapes: Vec<Shape>,
    pub direct_buffers: Vec<(u32, u32)>,
    pub handler_address: Option<u64>,
    /// Every id, ORed together. Its lowest bit is the alignment.
    pub id_bits: u64,
    marks: Vec<Position>,
    /// By class, length and count of references.
    long_shapes: FxHashMap<(u32, u32, u64), u32>,
    /// By kind and length, one more than the shape.
    short_shapes: Vec<u32>,
    /// How many of `targets` belong to the objects so far.
    targets_placed: u32,
}

impl Objects {
    fn new() -> Self {
        Self {
            pages: Pages::new(),
            classes: Classes::new(),
            stacks: Stacks::default(),
            slots: WideColumn::default(),
            shape_of: Column::default(),
            targets: WideColumn::default(),
            shapes: Vec::new(),
            direct_buffers: Vec::new(),
            handler_address: None,
            id_bits: 0,
            marks: Vec::new(),
            long_shapes: FxHashMap::default(),
            short_shapes: vec![0; PRIMITIVES.len() * SHORT_ARRAY],
            targets_placed: 0,
        }
    }

    #[inline]
    fn push(&mut self, at: Position, id: u64, shape: u32) -> Visited {
        let slot = self.pages.slot(id);
        if slot == NO_SLOT {
            return Err("the id of an object is not an address");
        }
        if self.slots.len().is_multiple_of(OBJECTS_BETWEEN_MARKS) {
            self.marks.push(at);
        }
        self.id_bits |= id;
        self.slots.push(slot);
        self.shape_of.push(shape);
        self.targets_placed = self.targets.len();
        Ok(())
    }

    /// How many references the object that is being read has.
    fn references(&self) -> u32 {
        self.targets.len() - self.targets_placed
    }

    fn new_shape(&mut self, class: u32, form: Form) -> u32 {
        self.shapes.push(Shape { class, form, references: self.references(), size: 0 });
        self.shapes.len() as u32 - 1
    }

    /// `variant` is whatever else sets shapes of one length apart.
    fn long_shape(&mut self, class: u32, length: u32, variant: u64, form: Form) -> u32 {
        let known = self.long_shapes.get(&(class, length, variant)).copied();
        known.unwrap_or_else(|| {
            let shape = self.new_shape(class, form);
            self.long_shapes.insert((class, length, variant), shape);
            shape
        })
    }
}

impl Visitor for Objects {
    fn table(&mut self, tag: u8, mut body: Cursor) -> Result<(), Stop> {
        match tag {
            0x01 => self.classes.symbols.insert(body.id()?, body.rest()),
            0x02 => {
                let (serial, id, _trace, name) = (body.u32()?, body.id()?, body.u32()?, body.id()?);
                self.classes.name_ids.insert(id, name);
                self.stacks.class_ids.insert(serial, id);
            }
            0x04 => self.stacks.frame(body, &self.classes)?,
            _ => self.stacks.trace(body)?,
        }
        Ok(())
    }

    fn root(&mut self, id: u64, root: RootRecord) {
        self.stacks.roots.push((self.pages.slot(id), root));
    }

    fn class(&mut self, at: Position, record: ClassRecord) -> Visited {
        let (form, targets) = self.classes.add(&record, self.slots.len());
        targets.into_iter().for_each(|target| self.targets.push(self.pages.slot(target)));
        let shape = self.new_shape(CLASS_CLASS, form);
        self.push(at, record.id, shape)
    }

    #[inline]
    fn instance(&mut self, at: Position, id: u64, class: u64, values: &[u8]) -> Visited {
        let &class = self.classes.by_id.get(&class).ok_or("an object has no class")?;
        if self.classes.declared[class as usize].plan.is_none() {
            self.classes.plan(class, values.len(), at.id_width)?;
        }
        let plan = self.classes.declared[class as usize].plan.as_mut();
        let plan = plan.filter(|plan| plan.length == values.len()).ok_or(WRONG_LENGTH)?;
        let id_of = |offset: usize| id_at(&values[offset..], at.id_width);
        let keeps_nulls = plan.shapes.len() >= MOST_SHAPES_OF_CLASS;
        let mut present = 0;
        for (index, &offset) in plan.references.iter().enumerate() {
            let target = id_of(offset);
            if target != 0 || keeps_nulls || index >= 64 {
                present |= 1_u64.unbounded_shl(index as u32);
                self.targets.push(self.pages.slot(target));
            }
        }
        let int_of = |offset: usize| id_at(&values[offset..], 4) as u32;
        let mut length = 0;
        match plan.special {
            Some(Special::DirectBuffer { capacity, attachment, descriptor })
                if id_of(attachment) == 0 && id_of(descriptor) == 0 =>
            {
                self.direct_buffers.push((self.slots.len(), int_of(capacity)));
            }
            Some(Special::StackChunk { words }) if plan.references.len() < 63 => {
                length = int_of(words);
            }
            Some(Special::ReferenceHandler { address }) => {
                self.handler_address = Some(id_at(&values[address..], 8));
            }
            _ => {}
        }
        let form = Form::Instance { present, length };
        let shape = match plan.shapes.iter().find(|known| known.0 == present) {
            _ if length > 0 => self.long_shape(class, length, present, form),
            Some(&(_, shape)) => shape,
            None => {
                plan.shapes.push((present, self.shapes.len() as u32));
                self.new_shape(class, form)
            }
        };
        self.push(at, id, shape)
    }

    #[inline]
    fn primitives(&mut self, at: Position, id: u64, kind: usize, length: u32, _: &[u8]) -> Visited {
        let form = Form::Array { length };
        let shape = if (length as usize) < SHORT_ARRAY {
            let index = kind * SHORT_ARRAY + length as usize;
            if self.short_shapes[index] == 0 {
                self.short_shapes[index] = self.new_shape(kind as u32, form) + 1;
            }
            self.short_shapes[index] - 1
        } else {
            self.long_shape(kind as u32, length, 0, form)
        };
        self.push(at, id, shape)
    }

    #[inline]
    fn elements(&mut self, ids: &[u8], id_width: usize) {
        for id in ids.chunks_exact(id_width).map(|id| id_at(id, id_width)).filter(|&id| id != 0) {
            self.targets.push(self.pages.slot(id));
        }
    }

    fn objects(&mut self, array: ObjectArray) -> Visited {
        let class = self.classes.by_id.get(&array.class).copied().unwrap_or(UNKNOWN_ARRAY);
        let form = Form::Array { length: array.length };
        // The top bit keeps these apart from instances, should a damaged dump mix them in a class.
        let variant = u64::from(self.references()) | 1 << 63;
        let shape = self.long_shape(class, array.length, variant, form);
        self.push(array.at, array.id, shape)
    }
}
