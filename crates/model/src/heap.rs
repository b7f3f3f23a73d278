//! What a heap dump comes to. It has names of code and threads, and no value from the heap.

use serde::{Deserialize, Serialize};

use crate::{Bytes, Origin, is_synthetic_field, simple_class, simple_member};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct HeapDump {
    pub objects: u64,
    /// What the objects took in the heap, reachable or not.
    pub bytes: Bytes,
    /// The file is cut off or damaged, so every figure is a lower bound.
    pub incomplete: bool,
    pub layout: ObjectLayout,
    pub reachable: Reachable,
    /// Largest first. No byte is counted twice.
    pub holders: Vec<Holder>,
    /// The holders of soft references, with what only those references keep.
    pub soft_holders: Vec<ObjectCount>,
    /// The holders of direct buffers, with the capacity that they keep outside the heap.
    pub buffer_holders: Vec<ObjectCount>,
    /// The capacity of all direct buffers that are strongly reachable.
    pub buffer_bytes: Bytes,
    /// The capacity of the others, which a collection can free.
    pub dead_buffer_bytes: Bytes,
    /// Most loaders first.
    pub pinned_loaders: Vec<PinnedLoaders>,
    /// The classes whose own instances take the most.
    pub classes: Vec<ObjectCount>,
    /// The thread that ran out, in a dump that the JVM wrote on OutOfMemoryError.
    pub failed_thread: Option<FailedThread>,
}

/// The sizes in bytes that the addresses of the objects imply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ObjectLayout {
    pub header: u32,
    pub array_header: u32,
    pub reference: u32,
    pub alignment: u32,
}

/// The heap's bytes by the strongest kind of reference that keeps them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Reachable {
    /// With what waits for its finalizer. In an incomplete dump, also what has no known root.
    pub strongly: Bytes,
    pub softly: Bytes,
    /// By weak or phantom references.
    pub weakly: Bytes,
    /// Garbage that had not been collected.
    pub not_at_all: Bytes,
}

/// So many objects, of one class or under one holder.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ObjectCount {
    pub name: String,
    pub count: u64,
    pub bytes: Bytes,
}

/// A place in the code that keeps objects alive. Equal places are added up.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Holder {
    /// A field or a method, as `Class.member`, or else the words for its kind.
    pub name: String,
    pub kind: HolderKind,
    pub retained_bytes: Bytes,
    /// How many objects it refers to directly: for a ThreadLocal, one in each thread.
    pub references: u64,
    /// Set if only the stacks of threads lead to it.
    pub stack: Option<OnStack>,
    /// The collection that it keeps, with the entries of all such collections added up.
    pub collection: Option<Collection>,
    /// The classes that each retain most of it, outermost first.
    pub contents: Vec<ObjectCount>,
    /// Another holder of much of the same objects. Both must let go.
    pub shared_with: Option<String>,
    /// The shortest way from a GC root, to the largest object that it refers to.
    pub path: Vec<PathStep>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum HolderKind {
    #[default]
    Static,
    Field,
    ThreadLocal,
    /// A local variable of a method that is running.
    Local,
    /// Live threads themselves.
    Threads,
    /// Classes themselves, and their loaders.
    Classes,
    /// JNI or the JVM.
    Native,
    /// The queue of objects whose `finalize` has yet to run.
    Finalizer,
    /// Whatever held these objects was in the missing part of the dump.
    Lost,
}

impl HolderKind {
    /// The name of a holder that has none in the code.
    pub fn words(self) -> &'static str {
        match self {
            Self::Static => "static field",
            Self::Field => "field",
            Self::ThreadLocal => "ThreadLocal",
            Self::Local => "local variable",
            Self::Threads => "live threads",
            Self::Classes => "loaded classes",
            Self::Native => "native code",
            Self::Finalizer => "finalizer queue",
            Self::Lost => "unknown holder",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct OnStack {
    /// The method with the local variable, as `Class.method`.
    pub method: String,
    /// The thread that keeps the most.
    pub thread: String,
    pub threads: u64,
    /// The method is the thread's own loop or `main`, which need never return.
    pub outermost: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Collection {
    pub class: String,
    /// Known for arrays and the JDK's own collections. Nulls are not counted.
    pub entries: Option<u64>,
}

/// One reference on the way from a GC root.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct PathStep {
    pub kind: StepKind,
    /// The field, method or thread, where the kind has one.
    pub name: String,
    /// The class of the object that it leads to.
    pub class: String,
    /// How often in a row the step is taken, as along a linked list.
    pub times: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum StepKind {
    Static,
    Field,
    Element,
    /// A live thread, which is a root.
    Thread,
    Local,
    /// To a class: from an instance, a subclass or its loader, or as a root.
    Class,
    /// From a class to its loader.
    Loader,
    /// A root in JNI or the JVM.
    Native,
    /// Steps that are left out, or were in the missing part of the dump.
    Gap,
}

impl PathStep {
    pub fn new(kind: StepKind, name: impl Into<String>, class: impl Into<String>) -> Self {
        Self { kind, name: name.into(), class: class.into(), times: 1 }
    }

    /// The holder at the end of a path: the last place on it that the JDK did not write, or else
    /// where the path starts.
    pub fn holder_of(path: &[Self]) -> (HolderKind, &str) {
        let mut holder = (HolderKind::Native, HolderKind::Native.words());
        for (index, step) in path.iter().enumerate() {
            let field = simple_class(&step.name);
            let is_authored = Origin::of(&step.name) > Origin::Jdk && !is_synthetic_field(field);
            let unnamed = |kind: HolderKind| (kind, kind.words());
            holder = match step.kind {
                StepKind::Static => (HolderKind::Static, simple_member(&step.name)),
                StepKind::Local => (HolderKind::Local, simple_member(&step.name)),
                StepKind::Thread => unnamed(HolderKind::Threads),
                StepKind::Gap if index == 0 => unnamed(HolderKind::Lost),
                StepKind::Field if is_authored => (HolderKind::Field, simple_member(&step.name)),
                StepKind::Field if step.name.ends_with("ThreadLocalMap$Entry.value") => {
                    unnamed(HolderKind::ThreadLocal)
                }
                StepKind::Field if step.name == "java.lang.Thread.contextClassLoader" => {
                    (HolderKind::Field, simple_member(&step.name))
                }
                _ => holder,
            };
        }
        holder
    }
}

/// Class loaders of one kind that look unwanted, and are kept in the same way.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct PinnedLoaders {
    pub loader_class: String,
    pub loaders: u64,
    pub sign: LoaderSign,
    /// How many classes they define between them.
    pub classes: u64,
    /// One of those classes.
    pub example: String,
    pub pinned_by: String,
    pub pin_kind: HolderKind,
    /// The shortest way from a GC root to one of them.
    pub path: Vec<PathStep>,
}

/// Why loaders look unwanted, the surest sign first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum LoaderSign {
    /// The server has marked them as stopped.
    Stopped,
    /// They define the same classes.
    Copies,
    /// Their classes differ only by a number, as compiled scripts do.
    Generated,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct FailedThread {
    pub name: String,
    /// Innermost first, as `package.Class.method:line`.
    pub frames: Vec<String>,
}

/// A row of the tree that the page opens on demand, or of its list of classes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeapRow {
    pub id: u32,
    /// A holder or a class.
    pub name: String,
    /// The field that leads to these objects, or the kind of a holder.
    pub note: String,
    pub objects: u64,
    pub own_bytes: Bytes,
    pub retained_bytes: Bytes,
    pub has_children: bool,
}

/// What the page may ask of a dump whose graph is still in memory.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum HeapQuestion {
    Holders,
    Children { row: u32 },
    Classes { search: String },
    Path { row: u32 },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum HeapAnswer {
    /// The largest rows, and how many smaller ones are left out.
    Rows { rows: Vec<HeapRow>, more: u64 },
    /// To the largest object of the row. It is empty if none is strongly reachable.
    Path(Vec<PathStep>),
}
