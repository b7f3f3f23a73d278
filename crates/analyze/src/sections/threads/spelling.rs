//! The section in a link. Whole stacks travel only if the sender allows all names.

use pausetrail_model::Activity;
use pausetrail_model::frame::Origin;

use super::Threads;
use crate::sections::prelude::*;

choices! { Threads;
    Activity {
        Monitor = 0, Lock = 1, ClassInit = 2, Pool = 3, Permit = 4, QueueRoom = 5, Result = 6,
        Running = 7, Native = 8, Unknown = 9, Network = 10, File = 11, Sleep = 12, Signal = 13,
        Selector = 14, Idle = 15,
    }
    BottleneckKind { Lock = 0, Pool = 1, Workers = 2, Carriers = 3 }
    Ownership { Unknown = 0, Named = 1, Inferred = 2, Nobody = 3 }
    Origin { Jdk = 0, Library = 1, Application = 2 }
}

records! { Threads;
    ThreadsView {
        dumps: List<Threads>,
        deadlocks: List<Threads>,
        bottlenecks: List<Threads>,
        busy: List<Threads>,
        grouped_dump: Maybe<Int>,
        groups: List<Threads>,
        profile: Maybe<Threads>,
        .. growth
    }
    DumpSummary {
        taken: Maybe<Time>,
        threads: Int,
        virtual_threads: Int,
        running: Int,
        held_up: Int,
        is_whole: Bit,
        names_lock_owners: Bit,
        hides_virtual_threads: Bit,
        location: Maybe<Plain>,
    }
    Deadlock { cycle: List<Threads>, behind: Int, }
    DeadlockedThread {
        name: CodeName,
        activity: Threads,
        lock: CodeName,
        site: CodeName,
        location: Maybe<Plain>,
    }
    Bottleneck {
        kind: Threads,
        severity: Plain,
        activity: Threads,
        resource: CodeName,
        site: CodeName,
        family: CodeName,
        waiters: Int,
        is_whole_pool: Bit,
        ownership: Threads,
        holders: List<Threads>,
        seen_in: Int,
        is_stuck: Bit,
        recorded: Maybe<Threads>,
        evidence: List<Plain>,
        .. span
    }
    Holder { name: CodeName, threads: Int, activity: Maybe<Threads>, site: CodeName, }
    RecordedWaits { waits: Int, total: Time, longest: Time, }
    BusyThreads {
        severity: Plain,
        name: CodeName,
        threads: Int,
        cpu: Maybe<Ratio>,
        dumps: Int,
        site: CodeName,
        evidence: List<Plain>,
        .. top, span
    }
    StackGroup {
        name: CodeName,
        threads: Int,
        others: Int,
        activity: Threads,
        site: CodeName,
        is_involved: Bit,
        frames: OptIn<List<Threads>>,
        location: Maybe<Plain>,
    }
    GroupFrame { frame: CodeName, origin: Threads, skipped: Int, }
    ProfileView {
        is_of_safepoints: Maybe<Bit>,
        samples: Int,
        rows: List<Threads>,
        longest_wait: Maybe<Time>,
        location: Maybe<Plain>,
    }
    StackRow { subject: CodeName, frames: List<CodeName>, samples: Int, share: Ratio, .. weight }
}
