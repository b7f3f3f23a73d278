//! What threads were doing: in a dump, in a recording's waits, and in a profile.

use crate::activity::is_parked_in;
use crate::{Activity, Name, Nanos, Place, Stack};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ThreadDump {
    /// Those that have Java frames, or that the JVM reports as deadlocked.
    pub threads: Vec<Thread>,
    /// It is no excerpt, and was not cut short.
    pub is_whole: bool,
    /// It says who owns the locks of `java.util.concurrent`, as with `jstack -l`.
    pub names_lock_owners: bool,
    /// A recording took it in passing. Nobody had a reason to.
    pub is_routine: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Thread {
    /// Several threads may have one name.
    pub name: Name,
    pub id: Option<u64>,
    /// Where the JVM keeps it, which tells it from the thread of another JVM with the same id.
    pub address: Option<u64>,
    pub state: Option<ThreadState>,
    pub is_virtual: bool,
    /// The CPU time that it has used in its life of `elapsed`.
    pub cpu: Option<Nanos>,
    pub elapsed: Option<Nanos>,
    /// A carrier has the stack of the virtual thread that it runs, if the dump shows that.
    pub stack: Stack,
    pub in_native_method: bool,
    /// The object that it is blocked, parked or waiting on.
    pub blocker: Option<Blocker>,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ThreadState {
    Runnable,
    Blocked,
    Waiting,
    /// The JVM calls this RUNNABLE.
    AwaitingClassInit,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Blocker {
    /// An address or an identity hash. Addresses change from one dump to the next.
    pub id: u64,
    /// The lock of a class itself is spelled `shop.Cache.class`.
    pub class: Name,
    /// The thread that holds it, as an index into [`ThreadDump::threads`].
    pub owner: Option<usize>,
}

impl Thread {
    pub fn activity(&self) -> Activity {
        let is_parked = self.stack.first().is_some_and(|top| is_parked_in(top));
        let blocker = self.blocker.as_ref().map_or("", |blocker| &blocker.class);
        match self.state {
            Some(ThreadState::AwaitingClassInit) => Activity::ClassInit,
            Some(ThreadState::Runnable) if !self.in_native_method => Activity::Running,
            None if !self.in_native_method && !is_parked => match self.blocker {
                Some(_) => Activity::Monitor,
                None => Activity::Unknown,
            },
            // Acceptors and idle workers queue for their turn to wait.
            Some(ThreadState::Blocked) => match Activity::of_wait(&self.stack, "") {
                Activity::Idle => Activity::Idle,
                _ => Activity::Monitor,
            },
            _ => Activity::of_wait(&self.stack, blocker),
        }
    }

    /// Whether this is `earlier` in a later dump.
    pub fn continues(&self, earlier: &Self) -> bool {
        let are_apart = matches!((self.address, earlier.address), (Some(a), Some(b)) if a != b);
        self.id == earlier.id && !are_apart && (self.id.is_some() || self.name == earlier.name)
    }
}

/// A wait that a recording timed. It has only those of 10 or 20 ms and more, and only once they end.
#[derive(Clone, Debug, PartialEq)]
pub struct RecordedWait {
    pub thread: Option<Name>,
    pub activity: Activity,
    pub duration: Nanos,
    /// The class of the monitor, or of what the thread was parked on.
    pub class: Option<Name>,
    /// The thread that held the monitor just before this one got it.
    pub owner: Option<Name>,
}

/// What async-profiler sampled.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Profile {
    /// The samples of threads that ran Java code, by their Java frames.
    pub stacks: Vec<ProfiledStack>,
    pub scope: ProfileScope,
    /// How long each safepoint waited for threads, where the profile timed that.
    pub waits: Vec<Nanos>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ProfiledStack {
    pub stack: Stack,
    pub thread: Option<Name>,
    pub samples: u64,
    pub place: Place,
}

/// When a profile's samples were taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum ProfileScope {
    /// It shows the JVM at work inside a stop, so it was not taken with `--ttsp`.
    AllTheTime,
    /// Nothing in text output says how the profiler was run.
    #[default]
    Unstated,
    /// Only while a safepoint waited for threads.
    BeforeSafepoints,
}
