//! What a heap dump comes to. It has names of code and threads, and no value from the heap.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Bytes, Count, Moment, Origin, WallTime, frame, is_synthetic_field, simple_class};

/// A dump, with what its file says of itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeapReading {
    /// Of the file, unpacked.
    pub size: Bytes,
    pub dump: HeapDump,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct HeapDump {
    /// Private. Like `at`, it is set once the dump has been attached to its JVM.
    pub file: String,
    #[serde(rename = "taken_epoch_s")]
    pub taken: Option<WallTime>,
    /// On the JVM's axis, if the clocks allow it to be placed there.
    #[serde(rename = "at_s")]
    pub at: Option<Moment>,
    pub objects: u64,
    /// What the objects took in the heap, reachable or not.
    pub bytes: Bytes,
    /// The file is cut off or damaged, so every figure is a lower bound.
    pub incomplete: bool,
    /// A hash that is the same in the dumps of one process, and seldom in those of two.
    pub process: Option<u16>,
    /// The limit on direct memory, which by default is the maximum heap, is twice what is in use.
    pub seems_roomy: bool,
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

impl HeapDump {
    /// Whether what `later` has more of has grown.
    pub fn is_earlier_look_at(&self, later: &Self) -> bool {
        self.process == later.process && self.taken < later.taken && !self.incomplete
    }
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
    /// What it retained, at most, in the first dump of the same process.
    pub earlier_bytes: Option<Bytes>,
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
    pub const ALL: [Self; 9] = [
        Self::Static,
        Self::Field,
        Self::ThreadLocal,
        Self::Local,
        Self::Threads,
        Self::Classes,
        Self::Native,
        Self::Finalizer,
        Self::Lost,
    ];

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
                StepKind::Static => (HolderKind::Static, frame::short(&step.name)),
                StepKind::Local => (HolderKind::Local, frame::short(&step.name)),
                StepKind::Thread => unnamed(HolderKind::Threads),
                StepKind::Gap if index == 0 => unnamed(HolderKind::Lost),
                StepKind::Field if is_authored => (HolderKind::Field, frame::short(&step.name)),
                StepKind::Field if step.name.ends_with("ThreadLocalMap$Entry.value") => {
                    unnamed(HolderKind::ThreadLocal)
                }
                // A thread that is not running, such as a shutdown hook, has a holder of its own.
                StepKind::Field
                    if step.name == "java.lang.Thread.contextClassLoader"
                        && !matches!(holder.0, HolderKind::Static | HolderKind::Field) =>
                {
                    (HolderKind::Field, frame::short(&step.name))
                }
                _ => holder,
            };
        }
        holder
    }
}

impl fmt::Display for PathStep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, class) = (&self.name, simple_class(&self.class));
        match self.kind {
            StepKind::Static => write!(f, "static {name}"),
            StepKind::Field => f.write_str(name),
            StepKind::Element => f.write_str("an element"),
            StepKind::Thread => write!(f, "thread {name}"),
            StepKind::Local => write!(f, "a local of {name}"),
            StepKind::Class => return write!(f, "class {}", self.class),
            StepKind::Loader => f.write_str("its loader"),
            StepKind::Native => f.write_str("native code"),
            StepKind::Gap => f.write_str("…"),
        }?;
        if self.times > 1 {
            write!(f, " ({} times)", Count(self.times))?;
        }
        write!(f, " → {class}")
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

/// A recording's samples of objects that are still alive, less those from its first quarter.
#[derive(Clone, Debug, PartialEq)]
pub struct OldObjects {
    /// Most samples first.
    pub holders: Vec<OldObjectHolder>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct OldObjectHolder {
    pub name: String,
    pub kind: HolderKind,
    pub samples: u64,
    /// The class in its collection under which most samples are, and the method that made most.
    pub class: Option<String>,
    pub allocated_in: Option<String>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_context_class_loader_is_kept_by_its_thread_or_by_what_keeps_that() {
        let holder = |kind, name| {
            let context = "java.lang.Thread.contextClassLoader";
            let path = [
                PathStep::new(kind, name, "java.lang.Thread"),
                PathStep::new(StepKind::Field, context, "java.net.URLClassLoader"),
            ];
            PathStep::holder_of(&path).1.to_owned()
        };
        assert_eq!(holder(StepKind::Thread, "timer"), "Thread.contextClassLoader");
        let hooks = holder(StepKind::Static, "java.lang.ApplicationShutdownHooks.hooks");
        assert_eq!(hooks, "ApplicationShutdownHooks.hooks");
    }
}
