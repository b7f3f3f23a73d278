//! What a thread is doing, going by its stack.
//!
//! Its state says little: a thread is RUNNABLE while it waits on a socket, and WAITING both when it
//! is idle and when it starves.

use serde::{Deserialize, Serialize};

use crate::Name;
use crate::frame::{self, Origin};
use crate::labelled::labelled;

labelled! {
    // A label follows a thread's name in a sentence, or heads a group of threads.
    #[derive(Default, Serialize, Deserialize)]
    #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
    #[serde(rename_all = "kebab-case")]
    pub enum Activity {
        /// It waits to enter a `synchronized` block.
        Monitor = "blocked on a monitor",
        /// It waits for a lock of `java.util.concurrent`.
        Lock = "waiting for a lock",
        /// It waits for another thread to finish a static initialiser.
        ClassInit = "waiting for a class to initialise",
        /// It waits to borrow from a pool.
        Pool = "waiting for a pool",
        /// It waits for a permit of a semaphore.
        Permit = "waiting for a semaphore",
        /// It waits for room in a full queue.
        QueueRoom = "waiting for room in a queue",
        /// It waits for a future, a latch, a thread or a process.
        Result = "waiting for a result",
        Running = "running",
        /// It is in a native method that is not known to wait.
        Native = "running native code",
        /// The dump gives no state, so it runs or is blocked on a monitor.
        #[default]
        Unknown = "running or blocked",
        Network = "waiting on a socket",
        File = "waiting on a file or pipe",
        Sleep = "sleeping",
        /// It waits on a condition or an empty queue, which may well be its way to wait for work.
        Signal = "waiting for a signal",
        Selector = "waiting on a selector",
        /// It waits for work or for a connection, at a place that is known for that.
        Idle = "idle",
    }
}

/// Where the workers of well-known pools wait for a task, at any depth.
const WAITS_FOR_TASK: &[&str] = &[
    "ThreadPoolExecutor.getTask",
    "ForkJoinPool.awaitWork",
    "QueuedThreadPool.idleJobPoll",
    "QueuedThreadPool$Runner.idleJobPoll",
    "ReservedThread.reservedWait",
    "ReservedThread.waitForTask",
    "EventExecutor.takeTask",
    "EnhancedQueueExecutor$PoolThreadNode.park",
    "CoroutineScheduler$Worker.park",
    "ExecuteThread.waitForRequest",
];

/// What the JDK's frames at the top of a waiting thread mean. The first row that fits counts.
const WAITS: &[(&[&str], Activity)] = &[
    (
        &[
            "Net.accept",
            "Impl.accept",
            ".socketAccept",
            "ReferenceQueue.remove",
            "Reference.waitForReferencePendingList",
            "Reference.tryHandlePending",
            "Reference$ReferenceHandler.run",
            "TimerThread.mainLoop",
            "DelayScheduler.loop",
            "ProcessHandleImpl$1.run",
            "VirtualThread.unblockVirtualThreads",
            "WatchService",
            "jdk.jfr.internal.",
        ],
        Activity::Idle,
    ),
    (&["Selector", "EPoll", "KQueue", "Iocp"], Activity::Selector),
    (&["Socket", "InetAddress", "sun.nio.ch.Net.", "Datagram"], Activity::Network),
    (&["Thread.sleep"], Activity::Sleep),
    (&["Lock.lock", "Lock.tryLock", "StampedLock."], Activity::Lock),
    (&["Semaphore."], Activity::Permit),
    (&["Queue.put", "Queue.offer", "Deque.put", "Deque.offer"], Activity::QueueRoom),
    (
        &[
            "FutureTask.awaitDone",
            "CompletableFuture.waitingGet",
            "CompletableFuture.timedGet",
            "ForkJoinTask.awaitDone",
            "ForkJoinTask.externalAwaitDone",
            "CountDownLatch.await",
            "Thread.join",
            ".waitFor:",
        ],
        Activity::Result,
    ),
    (
        &["java.io.File", "RandomAccessFile", "FileChannel", "FileSystem", "sun.nio.fs."],
        Activity::File,
    ),
];

/// How far below the wait a pool's own method may be.
const POOL_DEPTH: usize = 5;

impl Activity {
    /// What a thread waits for, given that it does wait. `blocker` is the class that it is parked
    /// on, or empty, which still tells where the stack was cut short.
    pub fn of_wait(stack: &[Name], blocker: &str) -> Self {
        let waits_for_task = |frame: &Name| {
            WAITS_FOR_TASK.iter().any(|method| frame::method(frame).ends_with(method))
        };
        let (jdk, callers) =
            stack.split_at(frame::innermost(stack, Origin::Library).unwrap_or(stack.len()));
        if stack.iter().any(waits_for_task) || blocker.ends_with("ForkJoinPool") {
            return Self::Idle;
        }
        let has = |marks: &[&str]| jdk.iter().any(|it| marks.iter().any(|&mark| it.contains(mark)));
        let known = WAITS.iter().find(|(marks, _)| has(marks)).map(|&(_, activity)| activity);
        let activity = known.unwrap_or_else(|| Self::of_other_wait(stack, callers, blocker));
        let may_borrow =
            matches!(activity, Self::Permit | Self::Signal | Self::Result | Self::Sleep);
        if may_borrow && callers.iter().take(POOL_DEPTH).any(|it| frame::lends(it)) {
            return Self::Pool;
        }
        activity
    }

    fn of_other_wait(stack: &[Name], callers: &[Name], blocker: &str) -> Self {
        let caller = callers.first().map_or("", |caller| frame::short(caller));
        let is_any = |text: &str, marks: &[&str]| marks.iter().any(|&mark| text.contains(mark));
        if is_any(blocker, &["ReentrantLock$", "ReadWriteLock$", "StampedLock"]) {
            Self::Lock
        } else if blocker.contains("Semaphore$") {
            Self::Permit
        } else if !stack.first().is_some_and(|top| is_parked_in(top)) {
            let name = frame::class_and_name(caller).1.to_ascii_lowercase();
            let polls = is_any(&name, &["poll", "select", "accept", "kevent", "iouringenter"]);
            if polls && callers.len() == stack.len() { Self::Selector } else { Self::Native }
        } else if is_any(caller, &["Future.", "Promise."]) {
            Self::Result
        } else {
            Self::Signal
        }
    }

    /// Whether it waits for something that one other thread holds.
    pub fn waits_for_lock(self) -> bool {
        matches!(self, Self::Monitor | Self::Lock | Self::ClassInit)
    }

    /// Whether it waits for one of a limited number of things.
    pub fn waits_for_resource(self) -> bool {
        matches!(self, Self::Pool | Self::Permit | Self::QueueRoom)
    }
}

/// Whether a thread with this frame on top is parked, asleep or in `Object.wait()`.
pub(crate) fn is_parked_in(top: &str) -> bool {
    const PARKS: &[&str] = &[
        "Unsafe.park",
        "LockSupport.park",
        "Object.wait",
        "Thread.sleep",
        "VirtualThread.park",
        "VirtualThread.sleep",
        "Continuation.yield",
    ];
    frame::origin(top) == Origin::Jdk && PARKS.iter().any(|it| frame::short(top).starts_with(it))
}

#[cfg(test)]
mod tests {
    use super::*;

    const PARK: &str = "jdk.internal.misc.Unsafe.park";
    const TAKE: &str = "java.util.concurrent.LinkedBlockingQueue.take:435";

    fn waits(frames: &[&str]) -> Activity {
        Activity::of_wait(&frames.iter().copied().map(Name::from).collect::<Vec<_>>(), "")
    }

    #[test]
    fn one_wait_on_a_queue_is_idle_starved_or_neither_by_its_caller() {
        let tomcat = "org.apache.tomcat.util.threads.TaskQueue.take:117";
        let get_task = "org.apache.tomcat.util.threads.ThreadPoolExecutor.getTask:1114";
        assert_eq!(waits(&[PARK, TAKE, tomcat, get_task]), Activity::Idle);
        assert_eq!(waits(&[PARK, TAKE, "shop.ParserPool.get:9"]), Activity::Pool);
        assert_eq!(waits(&[PARK, TAKE, "shop.WorkerPool.next:9"]), Activity::Signal);
    }

    #[test]
    fn native_methods_are_told_apart() {
        let read = "sun.nio.ch.FileDispatcherImpl.read0";
        assert_eq!(waits(&[read, "sun.nio.ch.SocketChannelImpl.read:379"]), Activity::Network);
        assert_eq!(waits(&[read, "sun.nio.ch.FileChannelImpl.read:159"]), Activity::File);
        assert_eq!(waits(&["io.netty.channel.epoll.Native.epollWait0"]), Activity::Selector);
        assert_eq!(waits(&["java.util.zip.Deflater.deflateBytes"]), Activity::Native);
    }
}
