//! What thread dumps, a recording's waits and a profile show of one JVM's threads.

use pausetrail_model::frame::Origin;
use pausetrail_model::{Activity, Nanos, Share, Span, WallTime};

use crate::{Location, Severity, StackRow};

report_types! {
    /// Private: every name and frame. A frame is spelled `shop.Cache.get:12`.
    #[derive(Default)]
    pub struct ThreadsView {
        /// Oldest first.
        pub dumps: Vec<DumpSummary>,
        pub deadlocks: Vec<Deadlock>,
        /// The most harmful first.
        pub bottlenecks: Vec<Bottleneck>,
        /// The most harmful first.
        pub busy: Vec<BusyThreads>,
        pub growth: Option<ThreadGrowth>,
        /// The index of the dump that `groups` are of.
        pub grouped_dump: Option<usize>,
        /// Threads with the same stack: those that are held up first, and the idle ones last.
        pub groups: Vec<StackGroup>,
        pub profile: Option<ProfileView>,
    }

    #[derive(Default)]
    pub struct DumpSummary {
        /// As the dump gives it, which may be local time.
        #[serde(rename = "taken_epoch_s")]
        pub taken: Option<WallTime>,
        /// Those with Java frames.
        pub threads: u64,
        pub virtual_threads: u64,
        pub running: u64,
        /// Those that wait for a lock or a pool.
        pub held_up: u64,
        pub is_whole: bool,
        /// It names the owners of `java.util.concurrent` locks, as with `jstack -l`.
        pub names_lock_owners: bool,
        /// The JVM runs virtual threads, and this form of dump leaves them out.
        pub hides_virtual_threads: bool,
        pub location: Option<Location>,
    }

    #[derive(Default)]
    pub struct Deadlock {
        /// Each waits for a lock that the next one holds, and the last for the first.
        pub cycle: Vec<DeadlockedThread>,
        /// Other threads that wait for these.
        pub behind: u64,
    }

    #[derive(Default)]
    pub struct DeadlockedThread {
        pub name: String,
        pub activity: Activity,
        /// The class of the lock that it waits for.
        pub lock: String,
        pub site: String,
        pub location: Option<Location>,
    }

    /// Threads that wait for one thing.
    #[derive(Default)]
    pub struct Bottleneck {
        pub kind: BottleneckKind,
        pub severity: Severity,
        /// How they wait.
        pub activity: Activity,
        /// The class of the lock, or the frame that lends from the pool. It may be empty.
        pub resource: String,
        /// Where most of them wait, in the application's code if they are in any.
        pub site: String,
        /// The name that most of them share, with `N` for its numbers.
        pub family: String,
        /// The most at one time.
        pub waiters: u64,
        /// No thread of their pool is idle.
        pub is_whole_pool: bool,
        pub ownership: Ownership,
        /// Who has what they wait for, and then whom that thread waits for in turn.
        pub holders: Vec<Holder>,
        /// How many dumps show it.
        pub seen_in: u64,
        /// The same threads wait from one dump to the next, and do nothing in between.
        pub is_stuck: bool,
        pub recorded: Option<RecordedWaits>,
        pub span: Option<Span>,
        pub evidence: Vec<Location>,
    }

    #[derive(Default)]
    pub enum BottleneckKind {
        #[default]
        Lock,
        /// A pool, a semaphore or a bounded queue.
        Pool,
        /// The workers of a thread pool are all taken by one kind of wait.
        Workers,
        /// No carrier is free to run a virtual thread.
        Carriers,
    }

    /// How much is known of who holds a lock or a pool's members.
    #[derive(Default)]
    pub enum Ownership {
        #[default]
        Unknown,
        /// The JVM names the owner.
        Named,
        /// The holders are the threads that are inside the same code and do not wait.
        Inferred,
        /// No thread in the dump has it, so it was taken and never given back.
        Nobody,
    }

    #[derive(Default)]
    pub struct Holder {
        /// The thread, or the family of several.
        pub name: String,
        /// A pool has several at once, and a lock may have several in turn.
        pub threads: u64,
        pub activity: Option<Activity>,
        pub site: String,
    }

    /// What a recording timed of a bottleneck.
    #[derive(Default)]
    pub struct RecordedWaits {
        pub waits: u64,
        /// Summed over threads.
        #[serde(rename = "total_ms")]
        pub total: Nanos,
        #[serde(rename = "longest_ms")]
        pub longest: Nanos,
    }

    /// Threads that keep a CPU busy in one method.
    #[derive(Default)]
    pub struct BusyThreads {
        pub severity: Severity,
        /// The thread, or the family of several.
        pub name: String,
        pub threads: u64,
        /// Of one CPU, summed over the threads. Null where the dumps give no CPU times.
        pub cpu: Option<Share>,
        /// With one dump, the share is a mean over the life of the threads.
        pub dumps: u64,
        /// The innermost frame of the application that every dump shows. It may be empty.
        pub site: String,
        /// The top frame in the last dump.
        pub top: String,
        pub span: Option<Span>,
        pub evidence: Vec<Location>,
    }

    /// A family of threads that grows, or is very large.
    #[derive(Default)]
    pub struct ThreadGrowth {
        pub severity: Severity,
        pub family: String,
        /// In the first dump, if there is an earlier one, and in the last.
        pub before: Option<u64>,
        pub threads: u64,
        #[serde(rename = "over_ms")]
        pub over: Option<Nanos>,
        /// How many executors or timers they belong to, where that is many.
        pub executors: Option<u64>,
        pub activity: Activity,
        pub site: String,
        pub evidence: Vec<Location>,
    }

    #[derive(Default)]
    pub struct StackGroup {
        /// The thread, or the commonest family of several.
        pub name: String,
        pub threads: u64,
        /// How many of them are of other families.
        pub others: u64,
        pub activity: Activity,
        pub site: String,
        /// A finding is about them, or they wait for or hold a lock.
        pub is_involved: bool,
        /// Innermost first. Deep in the stack, only the application's are kept.
        pub frames: Vec<GroupFrame>,
        pub location: Option<Location>,
    }

    #[derive(Default)]
    pub struct GroupFrame {
        pub frame: String,
        pub origin: Origin,
        /// How many frames are left out after this one.
        pub skipped: u32,
    }

    #[derive(Default)]
    pub struct ProfileView {
        /// Whether it was taken with `--ttsp`. Null where nothing in it tells.
        pub is_of_safepoints: Option<bool>,
        /// Those of threads that ran Java code.
        pub samples: u64,
        /// The commonest top frames, each down to the first frame that is not the JDK's.
        pub rows: Vec<StackRow>,
        /// The longest wait for threads that the profile itself timed.
        #[serde(rename = "longest_wait_ms")]
        pub longest_wait: Option<Nanos>,
        pub location: Option<Location>,
    }
}
