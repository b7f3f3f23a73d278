//! One dump, with what each of its threads is doing.

use std::collections::BTreeMap;
use std::ops::Deref;

use pausetrail_model::frame::{self, Origin};
use pausetrail_model::{Activity, Name, Nanos, Share, Snapshot, Span, Thread, ThreadDump};

use super::deadlocks;
use crate::scope::Scope;

/// Frames under which a thread serves a request, so that someone waits for it.
const SERVES: &[&str] = &[
    "HttpServlet.service",
    "StandardEngineValve.invoke",
    "jetty.server.Server.handle",
    "Connectors.executeRootHandler",
    "io.grpc.stub.ServerCalls$",
    "httpserver.Filter$Chain.doFilter",
    "DefaultChannelPipeline.fireChannelRead",
];

pub(super) struct Dump<'a> {
    /// Its place in the series.
    pub index: usize,
    pub snapshot: Snapshot<&'a ThreadDump>,
    pub seen: Vec<Seen<'a>>,
    /// The threads of each deadlock, as indexes.
    pub cycles: Vec<Vec<usize>>,
    /// For each thread, the deadlock that it is in or waits behind.
    pub deadlock_of: Vec<Option<usize>>,
    by_id: BTreeMap<(Option<u64>, &'a str), usize>,
}

/// A thread as one dump saw it.
#[derive(Clone, Copy)]
pub(super) struct Seen<'a> {
    pub thread: &'a Thread,
    pub activity: Activity,
}

impl<'a> Dump<'a> {
    /// Those in the window, oldest first.
    pub fn all(scope: &Scope<'a>) -> Vec<Self> {
        // Most threads share their stack with others.
        let mut known = BTreeMap::new();
        let mut see = |thread: &'a Thread| {
            let blocker = thread.blocker.as_ref().map(|it| &*it.class);
            let key = (thread.stack.as_ptr().addr(), thread.state.map(|it| it as u8), blocker);
            Seen { thread, activity: *known.entry(key).or_insert_with(|| thread.activity()) }
        };
        let snapshots = scope.run.snapshots_of::<ThreadDump>();
        let snapshots = snapshots
            .filter(|it| scope.window.zip(it.at).is_none_or(|(window, at)| window.contains(at)));
        let dumps = snapshots.enumerate().map(|(index, snapshot)| {
            let threads = &snapshot.content.threads;
            let seen: Vec<Seen> = threads.iter().map(&mut see).collect();
            let (cycles, deadlock_of) = deadlocks::find(&seen);
            let by_id =
                threads.iter().enumerate().map(|(index, it)| (identity(it), index)).collect();
            Self { index, snapshot, seen, cycles, deadlock_of, by_id }
        });
        dumps.collect()
    }

    pub fn threads(&self) -> impl Iterator<Item = Seen<'a>> + Clone {
        self.seen.iter().copied()
    }

    /// The thread that holds the lock which `waiter` waits for.
    pub fn owner(&self, waiter: Seen) -> Option<Seen<'a>> {
        self.seen.get(waiter.owner()?).copied()
    }

    /// A thread of another dump, as this one saw it.
    pub fn same(&self, thread: Seen) -> Option<Seen<'a>> {
        let found = self.seen[*self.by_id.get(&identity(thread.thread))?];
        found.continues(thread.thread).then_some(found)
    }

    /// Whether the JVM runs virtual threads, of which `Thread.print` shows only the mounted ones.
    pub fn hides_virtual_threads(&self) -> bool {
        let serves_them = |it: Seen| {
            it.name.starts_with("VirtualThread-")
                || ["MasterPoller", "Read-Poller"].contains(&&*it.name)
        };
        self.threads().any(serves_them) && !self.threads().any(|it| it.is_virtual)
    }

    /// The time from an earlier dump to this one.
    pub fn since(&self, earlier: &Self) -> Option<Nanos> {
        let by_age = self.threads().find_map(|it| Some(it.elapsed? - earlier.same(it)?.elapsed?));
        by_age.or(self.snapshot.taken.zip(earlier.snapshot.taken).map(|(now, then)| now - then))
    }

    pub fn span_from(&self, earlier: &Self) -> Option<Span> {
        Some(Span::new(earlier.snapshot.at?, self.snapshot.at?))
    }
}

fn identity(thread: &Thread) -> (Option<u64>, &str) {
    (thread.id, if thread.id.is_some() { "" } else { &thread.name })
}

impl Deref for Seen<'_> {
    type Target = Thread;

    fn deref(&self) -> &Thread {
        self.thread
    }
}

impl<'a> Seen<'a> {
    /// The index of the thread that it waits for.
    pub fn owner(self) -> Option<usize> {
        self.blocker.as_ref().filter(|_| self.activity.waits_for_lock())?.owner
    }

    pub fn site(self) -> &'a str {
        site(&self.thread.stack)
    }

    pub fn has_frame(self, mark: &str) -> bool {
        self.stack.iter().any(|frame| frame.contains(mark))
    }

    /// Whether an executor runs it, and so has one worker less while it waits.
    pub fn is_worker(self) -> bool {
        self.has_frame("ThreadPoolExecutor.runWorker")
    }

    pub fn is_serving(self) -> bool {
        let is_web_worker =
            self.name.starts_with("http") && self.is_worker() && !self.has_frame("org.apache.");
        self.activity != Activity::Idle && (is_web_worker || serves(&self.stack))
    }

    /// Whether it waits for work, as far as a stack can tell.
    pub fn is_idle(self) -> bool {
        match self.activity {
            Activity::Idle => true,
            Activity::Selector | Activity::Signal => !self.is_serving(),
            _ => false,
        }
    }

    /// The share of one CPU that it used since an earlier dump.
    pub fn cpu_since(self, earlier: Self) -> Option<Share> {
        let elapsed = Some(self.elapsed? - earlier.elapsed?).filter(|&it| it > Nanos::ZERO)?;
        (self.cpu? - earlier.cpu?).share_of(elapsed)
    }
}

pub(super) fn serves(stack: &[Name]) -> bool {
    stack.iter().any(|frame| SERVES.iter().any(|&mark| frame.contains(mark)))
}

/// Empty where the stack is all the JDK's, or was cut short before any other frame.
pub(super) fn site(stack: &[Name]) -> &str {
    frame::site(stack).filter(|it| frame::origin(it) != Origin::Jdk).map_or("", |frame| frame)
}

/// The innermost frame that is not the JDK's, or else the top one.
pub(super) fn caller(stack: &[Name]) -> &str {
    stack.get(frame::innermost(stack, Origin::Library).unwrap_or(0)).map_or("", |frame| frame)
}
