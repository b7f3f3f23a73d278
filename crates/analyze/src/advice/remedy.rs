//! What to do about growth and about the host.

use super::*;

advice! {
    REMEDIES:

    DUMP_THEN_RESTART: Now unless HeapDump {
        "Restart it, after taking a dump if you can. More memory only puts the failure off.",
        "A restart destroys what is in the heap."
    }
    MEASURE_LIVE_SET: Confirm {
        "Run one Full GC: what it leaves is live, and the rest was garbage.",
        "A Full GC, which stops the JVM for a second or more for each GiB that is live.",
        &[shell("jcmd PID GC.run").since(7)]
    }
    BOUND_WHAT_GROWS: Fix {
        "Bound or expire what holds the memory: most often a map, cache, queue, list of listeners \
         or ThreadLocal.",
        CODE_CHANGE
    }
    BOUND_THE_JOB: Fix {
        "Find the request or job that began then, and page, stream or limit what it holds.",
        CODE_CHANGE
    }
    RELEASE_CLASS_LOADERS: Fix {
        "Reuse generated classes, and release the class loaders that the count shows piling up.",
        CODE_CHANGE
    }
    KEEP_IN_MEMORY: Fix {
        "If the host swaps, keep the whole JVM in memory: move other processes away, lower the \
         heap or add memory.",
        "A change to the host, or a restart."
    }
    GUARANTEE_CPU: Fix {
        "Raise the CPU limit, or move what competes for the host's CPUs.",
        "More CPU, and perhaps a restart."
    }
    MORE_CPUS: Fix {
        "Give the JVM more CPUs: the copying is shared among its GC threads.",
        "A restart, and more CPU."
    }
    FEWER_SURVIVORS: Fix {
        "Keep less alive from one collection to the next: smaller batches, and caches that churn \
         less.",
        CODE_CHANGE
    }
    LARGER_INITIAL_HEAP: Fix {
        "Start the heap at the size that it reaches.",
        "A restart. That memory is committed from the start.",
        &[flags("-Xms{size}")]
    }
}
