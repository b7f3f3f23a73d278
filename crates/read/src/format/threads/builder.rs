//! Puts a dump together from its threads, whatever its form, and finds the owner of each lock.

use pausetrail_model::{
    Blocker, JdkRange, Jvm, Name, Place, Stack, Thread, ThreadDump, ThreadState, frame,
    in_reading_order,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::cursor::Cursor;
use crate::format::settings::jdk_of_hotspot;
use crate::record::{Sink, Stamp};

/// The JVM's own dumps stop at this depth too.
const MOST_FRAMES: usize = 1024;
/// Every JVM has this thread, from its start to its end.
pub(super) const PERMANENT_THREAD: &str = "Reference Handler";
const LONGEST_NAME: usize = 80;

/// Names and stacks, each held once however many threads and dumps share it.
#[derive(Default)]
pub(crate) struct Shared {
    names: FxHashSet<Name>,
    stacks: FxHashSet<Stack>,
}

impl Shared {
    pub fn name(&mut self, name: &str) -> Name {
        self.names.get(name).cloned().unwrap_or_else(|| {
            let name = Name::from(in_reading_order(name));
            self.names.insert(name.clone());
            name
        })
    }

    pub fn stack(&mut self, frames: &[Name]) -> Stack {
        self.stacks.get(frames).cloned().unwrap_or_else(|| {
            let stack = Stack::from(frames);
            self.stacks.insert(stack.clone());
            stack
        })
    }
}

pub(super) struct Frame {
    /// As `shop.Cache.get:12`.
    pub text: String,
    pub is_native: bool,
}

/// A thread while its lines are read.
#[derive(Default)]
pub(super) struct Draft {
    pub thread: Thread,
    pub frames: Vec<Name>,
    /// The ids of the locks that it is said to hold.
    pub held: Vec<u64>,
    /// The id of the thread that holds its blocker.
    pub owner_id: Option<u64>,
}

impl Draft {
    pub fn push_frame(&mut self, frame: &Frame, shared: &mut Shared) {
        if self.frames.is_empty() {
            self.thread.in_native_method = frame.is_native;
        }
        if self.frames.len() < MOST_FRAMES && !frame::is_glue(&frame.text) {
            self.frames.push(shared.name(&frame.text));
        }
    }

    /// A thread in `Object.wait()` is said to hold the monitor that it has released, and some
    /// tools say that of whatever a thread waits for.
    fn drop_released(&mut self) {
        let is_waiting =
            self.frames.first().is_some_and(|it| it.starts_with("java.lang.Object.wait"));
        let named = self.thread.blocker.as_ref().map(|blocker| blocker.id);
        let released = named.or(self.held.first().copied().filter(|_| is_waiting));
        self.held.retain(|&id| Some(id) != released);
    }
}

#[derive(Default)]
pub(super) struct Builder {
    pub dump: ThreadDump,
    pub place: Place,
    pub taken: Stamp,
    pub jvm: Jvm,
    pub current: Option<Draft>,
    /// The threads in the JVM's own report of deadlocks, each with the name of whom it waits for.
    pub reported: Vec<(Thread, Option<Name>)>,
    /// Each thread's id, and its index unless it has no frames.
    by_id: FxHashMap<u64, Option<usize>>,
    holders: FxHashMap<u64, usize>,
    owner_ids: Vec<Option<u64>>,
}

impl Builder {
    pub fn new(place: Place, taken: Stamp) -> Self {
        Self { place, taken, ..Self::default() }
    }

    pub fn has_thread(&self, id: u64) -> bool {
        self.by_id.contains_key(&id)
            || self.current.as_ref().is_some_and(|it| it.thread.id == Some(id))
    }

    /// Whether a thread of this name is already known to wait for something.
    pub fn has_waiter(&self, name: &str) -> bool {
        self.dump.threads.iter().any(|it| &*it.name == name && it.blocker.is_some())
    }

    pub fn begin_thread(&mut self, thread: Thread, shared: &mut Shared) -> &mut Draft {
        self.end_thread(shared);
        self.current.insert(Draft { thread, ..Draft::default() })
    }

    pub fn end_thread(&mut self, shared: &mut Shared) {
        let Some(mut draft) = self.current.take() else { return };
        let index = Some(self.dump.threads.len()).filter(|_| !draft.frames.is_empty());
        self.by_id.extend(draft.thread.id.map(|id| (id, index)));
        let Some(index) = index else { return };
        draft.drop_released();
        // The JSON of JDK 21 does not say so.
        draft.thread.is_virtual |= draft
            .frames
            .last()
            .is_some_and(|it| frame::method(it) == "java.lang.VirtualThread.run");
        self.holders.extend(draft.held.iter().map(|&id| (id, index)));
        self.owner_ids.push(draft.owner_id);
        self.dump.threads.push(Thread { stack: shared.stack(&draft.frames), ..draft.thread });
    }

    /// Reads `17.0.18+8`, or the VM's own number before JDK 9, as in `25.472-b08`.
    pub fn note_version(&mut self, version: &[u8]) {
        let release = Cursor::new(version).int().filter(|&release| release >= 9);
        let jdk = jdk_of_hotspot(version).or(release.map(JdkRange::exactly));
        self.jvm.jdk = jdk.unwrap_or(self.jvm.jdk);
    }

    pub fn deliver(mut self, shared: &mut Shared, sink: &mut dyn Sink) {
        self.end_thread(shared);
        // People often quote the report of a deadlock without any stacks.
        for (thread, _) in &self.reported {
            if thread.blocker.is_some() && !self.has_waiter(&thread.name) {
                self.dump.threads.push(thread.clone());
                self.owner_ids.push(None);
            }
        }
        if self.dump.threads.is_empty() {
            return;
        }
        let permanent = self.dump.threads.iter().find(|it| &*it.name == PERMANENT_THREAD);
        self.jvm.fingerprint = permanent.and_then(|thread| thread.address);
        let initialisers = self.initialisers();
        for index in 0..self.dump.threads.len() {
            let owner = self.owner(index, &initialisers);
            if let Some(blocker) = &mut self.dump.threads[index].blocker {
                blocker.owner = owner.filter(|&owner| owner != index);
            }
        }
        if !self.dump.is_whole {
            let line = self.place.line.map(|line| format!(" from line {line}")).unwrap_or_default();
            sink.problem(format!(
                "The thread dump{line} is incomplete, so threads and the owners of locks may be \
                 missing. Give the whole output of jcmd PID Thread.print -l."
            ));
        }
        sink.snapshot(self.taken, self.place, self.jvm, self.dump.into());
    }

    fn owner(&self, index: usize, initialisers: &FxHashMap<Name, usize>) -> Option<usize> {
        let threads = &self.dump.threads;
        let Blocker { id, class, .. } = threads[index].blocker.as_ref()?;
        if threads[index].state == Some(ThreadState::AwaitingClassInit) {
            return initialisers.get(class).copied();
        }
        let named = self.owner_ids[index].and_then(|id| *self.by_id.get(&id)?);
        named.or_else(|| self.holders.get(id).copied()).or_else(|| {
            let lock = |thread: &Thread| thread.blocker.as_ref().map(|it| it.id);
            let reported = |id| self.reported.iter().find(|(waiter, _)| lock(waiter) == id);
            let name = reported(Some(*id))?.1.as_ref()?;
            // Of several with that name, the owner is one that the JVM found deadlocked too.
            threads.iter().position(|it| {
                it.name == *name && it.blocker.is_some() && reported(lock(it)).is_some()
            })
        })
    }

    /// The thread that runs each class's static initialiser.
    fn initialisers(&self) -> FxHashMap<Name, usize> {
        let threads = self.dump.threads.iter().enumerate();
        let frames =
            threads.flat_map(|(index, it)| it.stack.iter().map(move |frame| (index, frame)));
        let is_needed =
            self.dump.threads.iter().any(|it| it.state == Some(ThreadState::AwaitingClassInit));
        let classes = frames.take_while(|_| is_needed).filter_map(|(index, frame)| {
            Some((frame::method(frame).strip_suffix(".<clinit>")?.into(), index))
        });
        classes.collect()
    }
}

/// A thread's name, less what some servers add of the request that it serves.
pub(crate) fn thread_name(name: &str) -> &str {
    let values = [name.find(['?', '=', '@']), name.find("://"), name.find(" /")];
    let limit = name.char_indices().nth(LONGEST_NAME).map(|(at, _)| at);
    let end = values.into_iter().chain([limit]).flatten().min();
    name[..end.unwrap_or(name.len())].trim_end()
}
