//! What to do about threads that wait, spin or multiply.

use super::*;

const DROPS_REQUESTS: &str = "A restart drops the requests that are under way.";
const SHORT_STOP: &str = "A short stop, longer with many threads.";
const LOW_OVERHEAD: &str = "A little CPU while it runs.";

advice! {
    THREADS:

    RESTART_STUCK: Now {
        "Keep the dump, then restart the JVM: these threads will not get free by themselves.",
        DROPS_REQUESTS
    }
    RESTART_SPINNING: Now {
        "If this work should have ended long ago, take the JVM out of service and restart it. \
         Nothing else stops a thread that spins.",
        DROPS_REQUESTS
    }
    RESTART_BEFORE_LIMIT: Now {
        "Watch the thread count, and restart the JVM before it reaches the limit on threads or \
         memory.",
        DROPS_REQUESTS
    }
    CHECK_DEPENDENCY: Now {
        "Check the system at the other end of that socket: everything waits for its answer. More \
         threads here would only lengthen the queue.",
        NO_STOP
    }
    SPREAD_LOAD: Now {
        "Send this JVM less of this work, or add replicas. More threads in it would only lengthen \
         the queue.",
        "Capacity elsewhere, or requests turned away."
    }
    DUMP_SERIES: Confirm {
        "Take three dumps some seconds apart, to see whether it lasts, and open the zip here.",
        "Three short stops.",
        &[shell("pausetrail collect PID")]
    }
    LOCK_OWNERS: Confirm {
        "Take a dump that names the owner of each lock, and add it here.",
        "A stop that grows with the heap, since it walks the heap.",
        &[shell("jcmd PID Thread.print -l").since(7), shell("jstack -l PID")]
    }
    DUMP_VIRTUAL_THREADS: Confirm {
        "Take a dump that has the virtual threads, and add it here.",
        SHORT_STOP,
        &[shell("jcmd PID Thread.dump_to_file -format=json threads.json").since(21)]
    }
    RECORD_WAITS: Confirm unless Jfr {
        "Record how long the waits last, and add the recording here with the times of some requests.",
        LOW_OVERHEAD,
        &[shell("jcmd PID JFR.start settings=profile duration=60s filename=waits.jfr").since(8)]
    }
    CPU_PROFILE: Confirm unless Profile {
        "Profile it with async-profiler to see exactly where the time goes, and add the file here.",
        LOW_OVERHEAD,
        &[shell("asprof -d 30 -f cpu.jfr PID")]
    }
    ORDER_LOCKS: Fix {
        "Take these locks in the same order everywhere, or release one before asking for the next.",
        CODE_CHANGE
    }
    UNTANGLE_INITIALISERS: Fix {
        "Take slow work, and the use of classes that refer back, out of the static initialisers. \
         Until then, load these classes from one thread at start-up.",
        CODE_CHANGE
    }
    WAIT_OUTSIDE_LOCK: Fix {
        "Move that wait out of the lock: get the result first, and lock only to publish it. Give \
         the wait a timeout too.",
        CODE_CHANGE
    }
    HOLD_BRIEFLY: Fix {
        "Do less under the lock, or split it by key, as a ConcurrentHashMap does.",
        CODE_CHANGE
    }
    UNLOCK_IN_FINALLY: Fix {
        "Find the path that leaves without unlocking, and put the unlock in a finally block.",
        CODE_CHANGE
    }
    BORROW_BRIEFLY: Fix {
        "Shorten what is done with a borrowed member, and give both that and the borrowing a \
         timeout. Enlarge the pool only if what stands behind it can take more.",
        CODE_OR_CONFIGURATION
    }
    RETURN_IN_FINALLY: Fix {
        "Find the path that borrows and never returns, and close in try-with-resources. Most \
         connection pools can log the borrower, as with HikariCP's leakDetectionThreshold.",
        CODE_CHANGE
    }
    FIX_CONSUMER: Fix {
        "Speed up whatever empties the queue, or let producers drop or refuse work. A longer queue \
         only delays this.",
        CODE_OR_CONFIGURATION
    }
    SET_TIMEOUTS: Fix {
        "Give that wait a timeout, and limit how many workers may be in it, so that other requests \
         still get through.",
        CODE_OR_CONFIGURATION
    }
    SEPARATE_EXECUTORS: Fix {
        "Find the task that they wait for. If it is queued in their own pool it can never start, so \
         give it another executor. Wait with a timeout in any case.",
        CODE_CHANGE
    }
    UNPIN: Fix {
        "Replace the synchronized block around that wait with a ReentrantLock, or move to JDK 24 or \
         later, where only native frames pin.",
        "A code change, or an upgrade."
    }
    BOUND_THE_LOOP: Fix {
        "Look there for a loop that may never end or a pattern that backtracks, and bound its input \
         or its time.",
        CODE_CHANGE
    }
    SMALLER_PIECES: Fix {
        "Have that method work in smaller pieces: one copy, fill or read cannot stop halfway.",
        CODE_CHANGE
    }
    SHARE_EXECUTOR: Fix {
        "Search the code for Executors.new, new Timer and clients that are made for each call. \
         Share one, or shut each down in a finally block.",
        CODE_CHANGE
    }
    BOUND_THREADS: Fix {
        "Run this work in a pool with a maximum size, and give what it waits for a timeout.",
        CODE_OR_CONFIGURATION
    }
}
