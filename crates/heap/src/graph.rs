//! The objects of a dump and their references. An object goes by its position in the file.

use std::ops::Range;

use pausetrail_model::{Name, ObjectLayout, Origin};

use crate::column::{Column, ones};

pub(crate) struct Graph {
    pub taken_millis: u64,
    pub file_bytes: u64,
    pub incomplete: bool,
    pub layout: ObjectLayout,
    pub classes: Vec<Class>,
    pub shapes: Vec<Shape>,
    /// By object, its position in `shapes`.
    pub shape_of: Column,
    pub edges: Edges,
    pub roots: Vec<Root>,
    /// In an incomplete dump, objects that count as roots because their own are missing.
    pub orphans: Column,
    pub threads: Vec<Thread>,
    /// The objects that are a `java.lang.ref.Reference`.
    pub references: Column,
    /// Each direct buffer that owns its memory, and its capacity.
    pub direct_buffers: Vec<(u32, u32)>,
    /// Where the JVM keeps its record of the Reference Handler, a thread that never ends.
    pub handler_address: Option<u64>,
    pub direct_memory_limit: Option<u64>,
}

pub(crate) struct Class {
    pub name: Name,
    pub origin: Origin,
    pub role: Role,
    /// The object that stands for the class itself.
    pub object: Option<u32>,
    /// Its loader, unless that is one of the JDK's own, whose classes are never unloaded.
    pub loader: Option<u32>,
    /// The fields that hold references, with inherited ones. Filled only if it has instances.
    pub fields: Vec<Field>,
    /// The names of the static references that are not null.
    pub statics: Vec<Name>,
    /// The bytes of an instance's other fields, or of one element of a primitive array.
    pub primitive_bytes: u32,
    /// References of an instance, counting those that `fields` leaves out.
    pub reference_count: u32,
    pub instances: u32,
}

/// What a class is or extends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Plain,
    Thread,
    Reference(Strength),
    ThreadLocalEntry,
    /// `known` if it is one of the JDK's, whose entries can be counted.
    Collection {
        is_map: bool,
        known: bool,
    },
    ObjectArray,
    PrimitiveArray,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Strength {
    Soft,
    Final,
    Weak,
}

pub(crate) struct Field {
    pub name: Name,
    /// The class that declares it.
    pub class: u32,
    /// It is `Reference.referent`.
    pub is_weak: bool,
}

/// All that objects can have in common, so that each needs only one number for it.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub class: u32,
    pub form: Form,
    /// How many references the file gave it.
    pub references: u32,
    pub size: u64,
}

#[derive(Clone, Copy)]
pub(crate) enum Form {
    /// A bit for each of the first 64 fields that has an edge; all later ones do. Only the stack
    /// of a virtual thread has a length, in words.
    Instance {
        present: u64,
        length: u32,
    },
    Array {
        length: u32,
    },
    Class {
        class: u32,
        primitive_bytes: u32,
        reference_count: u32,
    },
}

#[derive(Clone, Copy)]
pub(crate) struct Root {
    pub object: u32,
    pub kind: RootKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum RootKind {
    Class,
    Thread {
        thread: u32,
    },
    /// `frame` counts from the top of the stack, and may lie outside it.
    Local {
        thread: u32,
        frame: u32,
    },
    Native,
}

pub(crate) struct Thread {
    pub object: u32,
    pub name: String,
    /// Innermost first.
    pub frames: Vec<Frame>,
}

#[derive(Clone)]
pub(crate) struct Frame {
    /// As `package.Class.method`.
    pub method: Name,
    pub origin: Origin,
    pub line: Option<u32>,
}

/// Why one object refers to another.
#[derive(Clone, Copy)]
pub(crate) enum Label<'a> {
    Field(&'a Field),
    Static {
        class: u32,
        name: &'a Name,
    },
    Element,
    /// Between instances, classes and loaders.
    Internal,
}

impl Graph {
    pub fn objects(&self) -> u32 {
        self.shape_of.len()
    }

    #[inline]
    pub fn shape(&self, object: u32) -> &Shape {
        &self.shapes[self.shape_of[object] as usize]
    }

    #[inline]
    pub fn size(&self, object: u32) -> u64 {
        self.shape(object).size
    }

    #[inline]
    pub fn class_of(&self, object: u32) -> &Class {
        self.class(self.shape(object).class)
    }

    #[inline]
    pub fn class(&self, class: u32) -> &Class {
        &self.classes[class as usize]
    }

    /// The class that this object stands for, if it is a `java.lang.Class`.
    pub fn mirrored(&self, object: u32) -> Option<&Class> {
        match self.shape(object).form {
            Form::Class { class, .. } => Some(self.class(class)),
            _ => None,
        }
    }

    pub fn root_objects(&self) -> impl Iterator<Item = u32> + Clone {
        self.roots.iter().map(|root| root.object).chain(self.orphans.iter())
    }

    /// The roots that are local variables, with the longest-lived owners first: the application's
    /// frames before a library's, and outer frames before inner ones.
    pub fn locals(&self) -> Vec<(Origin, Root)> {
        let local = |&root: &Root| {
            let RootKind::Local { thread, frame } = root.kind else { return None };
            let origin = self.frame(thread, frame).map_or(Origin::Container, |it| it.origin);
            let depth = self.threads[thread as usize].frames.len().saturating_sub(frame as usize);
            Some((origin, depth, root))
        };
        let mut locals: Vec<_> = self.roots.iter().filter_map(local).collect();
        locals.sort_by_key(|&(origin, depth, _)| (std::cmp::Reverse(origin), depth));
        locals.into_iter().map(|(origin, _, root)| (origin, root)).collect()
    }

    /// `edge` is one of the object's own.
    pub fn label(&self, object: u32, edge: u32) -> Label<'_> {
        let (shape, nth) = (self.shape(object), edge - self.edges.of(object).start);
        let label = match shape.form {
            _ if nth >= shape.references => None,
            Form::Instance { present, .. } => {
                let field = ones(present).nth(nth as usize);
                let field = field.unwrap_or_else(|| 64 + nth - present.count_ones());
                self.class(shape.class).fields.get(field as usize).map(Label::Field)
            }
            Form::Array { .. } => Some(Label::Element),
            Form::Class { class, .. } => {
                let name = self.class(class).statics.get(nth as usize);
                name.map(|name| Label::Static { class, name })
            }
        };
        label.unwrap_or(Label::Internal)
    }

    /// What a field refers to, strongly or not. Of two with one name, it is the superclass's.
    pub fn field(&self, object: u32, name: &str) -> Option<u32> {
        let is_named = |&edge: &u32| match self.label(object, edge) {
            Label::Field(field) => &*field.name == name,
            _ => false,
        };
        self.edges.any(self.edges.of(object).rev().find(is_named)?)
    }

    /// What a `Reference` refers to, unless it has been cleared.
    pub fn referent(&self, object: u32) -> Option<u32> {
        let mut weak = self.edges.of(object).filter(|&edge| self.edges.strong(edge).is_none());
        weak.find_map(|edge| self.edges.any(edge))
    }

    /// As `package.Class.field`.
    pub fn member(&self, class: u32, name: &str) -> String {
        format!("{}.{name}", self.class(class).name)
    }

    /// The frame of a local variable, if the dump has it.
    pub fn frame(&self, thread: u32, frame: u32) -> Option<&Frame> {
        self.threads[thread as usize].frames.get(frame as usize)
    }
}

impl Class {
    /// Whether its objects only carry others.
    pub fn is_container(&self) -> bool {
        self.origin == Origin::Container
            || matches!(self.role, Role::ObjectArray | Role::Collection { .. })
    }
}

/// Marks a target as the referent of a `Reference`.
const WEAK: u32 = 1 << 31;
/// A null, or a reference to an object that is not in the dump.
const NOWHERE: u32 = u32::MAX;

/// How many objects a search prefetches at a time.
pub(crate) const PREFETCHED: u32 = 64;

/// The references of all objects, one object after another.
pub(crate) struct Edges {
    first: Column,
    targets: Column,
}

impl Edges {
    pub fn new() -> Self {
        Self { first: Column::zeroed(1), targets: Column::default() }
    }

    #[inline]
    pub fn push(&mut self, target: Option<u32>, is_weak: bool) {
        self.targets.push(target.unwrap_or(NOWHERE) | if is_weak { WEAK } else { 0 });
    }

    #[inline]
    pub fn end_object(&mut self) {
        self.first.push(self.targets.len());
    }

    pub fn objects(&self) -> u32 {
        self.first.len() - 1
    }

    pub fn len(&self) -> u32 {
        self.targets.len()
    }

    #[inline]
    pub fn of(&self, object: u32) -> Range<u32> {
        self.first[object]..self.first[object + 1]
    }

    #[inline]
    pub fn strong(&self, edge: u32) -> Option<u32> {
        Some(self.targets[edge]).filter(|&target| target < WEAK)
    }

    #[inline]
    pub fn any(&self, edge: u32) -> Option<u32> {
        Some(self.targets[edge]).filter(|&target| target != NOWHERE).map(|target| target & !WEAK)
    }

    /// Prefetches what a search needs of its next objects: their edges, and its own `marks` on
    /// them and on their first targets.
    pub fn prefetch(&self, objects: impl Iterator<Item = u32> + Clone, marks: &Column) {
        marks.prefetch(objects.clone());
        self.first.prefetch(objects.clone());
        let first_edges = objects.filter_map(|it| self.of(it).next());
        self.targets.prefetch(first_edges.clone());
        marks.prefetch(first_edges.filter_map(|edge| self.strong(edge)));
    }

    /// Each strong edge of an object, and its target.
    #[inline]
    pub fn strong_from(&self, object: u32) -> impl Iterator<Item = (u32, u32)> {
        self.of(object).filter_map(|edge| Some((edge, self.strong(edge)?)))
    }
}
