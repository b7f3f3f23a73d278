//! Things to look at in the running JVM, on its host and in its code.

use super::*;

advice! {
    INSPECTING:

    PROTECT_REPLICAS: Now {
        "First protect the healthy replicas and save the logs and any dump; then restart. With \
         one replica, get spare capacity before anything that stops it.",
        "A restart destroys what is in the heap."
    }
    VERIFY_FIX: Fix {
        "Afterwards, test the fix under the same load for longer than the failure took to come. \
         Low memory after a restart proves only the restart.",
        NO_STOP
    }
    APPLICATION_OUTPUT: Confirm unless Errors {
        "Add the application's own output: only that shows whether an OutOfMemoryError followed.",
        NO_STOP
    }
    READ_THE_STACK: Confirm {
        "Read the stack trace and the lines before it: the code that threw says what ran out.",
        NO_STOP
    }
    CLASS_HISTOGRAM: Confirm unless Histogram {
        "Take two class histograms some time apart, and add both here to see what grows.",
        "Each stops the JVM for a heap walk, and under most collectors a Full GC. Do it off-peak.",
        &[shell("jcmd PID GC.class_histogram").since(7), shell("jmap -histo:live PID")]
    }
    HEAP_DUMP: Confirm unless HeapDump {
        "Dump the heap, and add the file here to see who holds the memory.",
        "A Full GC and a stop that grows with the heap, and a file as large. Drain the replica.",
        &[
            shell("jcmd PID GC.heap_dump heap.hprof").since(7),
            shell("jmap -dump:live,format=b,file=heap.hprof PID"),
        ]
    }
    CLASS_LOADERS: Confirm unless ClassLoaders {
        "Count the class loaders twice. Thousands of one type point at generated classes or at \
         redeployments that never unload.",
        "A short stop, and no collection.",
        &[
            shell("jcmd PID VM.classloader_stats").since(8),
            shell("jstat -class PID 10s").until(7),
        ]
    }
    WATCH_COUNTERS: Confirm {
        "Watch the old generation and the Full GC count before paying for a dump.",
        "None, since jstat needs no safepoint.",
        &[shell("jstat -gccause -t PID 10s")]
    }
    THREAD_COUNT: Confirm {
        "Set the thread count against the limits on processes, and bound the pool that grows.",
        NO_STOP,
        &[host("grep Threads /proc/PID/status; grep processes /proc/PID/limits; \
                cat /sys/fs/cgroup/pids.max")]
    }
    THREAD_DUMP: Confirm unless ThreadDump {
        "Take a thread dump, and add it here to see which pools own the threads.",
        "Two or three short stops, longer with many threads.",
        &[shell("jcmd PID Thread.print").since(7), shell("jstack PID")]
    }
    MAPPING_COUNT: Confirm {
        "Set the number of mappings against the kernel's limit.",
        NO_STOP,
        &[host("wc -l /proc/PID/maps; sysctl vm.max_map_count")]
    }
    HOST_MEMORY: Confirm {
        "Check the free memory, the overcommit setting and the limit on address space. Then \
         lower the heap or add memory: a larger heap makes this worse.",
        NO_STOP,
        &[host("free -m; sysctl vm.overcommit_memory; ulimit -v")]
    }
    POD_LIMITS: Confirm {
        "Add the pod's description, to set its memory limit beside the maximum heap.",
        NO_STOP,
        &[host("kubectl describe pod POD")]
    }
    PREVIOUS_LOGS: Confirm {
        "Add the log of the container that ended.",
        NO_STOP,
        &[host("kubectl logs --previous --timestamps POD")]
    }
    THROTTLING: Confirm unless CpuQuota {
        "Check for CPU throttling: nr_throttled rises when the container runs out of quota.",
        NO_STOP,
        &[host("cat /sys/fs/cgroup/cpu.stat")]
    }
    SWAP: Confirm {
        "Check for swapping (si, so), a long run queue (r) and stolen CPU (st).",
        NO_STOP,
        &[host("vmstat 1 30")]
    }
    LOG_DISK: Confirm {
        "Check whether writes wait (w_await) on the disk that holds the GC log.",
        NO_STOP,
        &[host("iostat -dx 1 30")]
    }
    FASTER_LOG_DISK: Fix {
        "Write the GC log to a quiet disk or to tmpfs, and not to a pipe that can fill.",
        RESTART
    }
    PAGE_FAULTS: Confirm {
        "Check for major page faults (majflt/s), as from mapped files on a slow disk.",
        NO_STOP,
        &[host("pidstat -r -p PID 1 30")]
    }
    HUGE_PAGES: Confirm {
        "Check transparent huge pages: with defrag set to always, a page fault can wait for the \
         kernel to compact memory.",
        NO_STOP,
        &[host("grep . /sys/kernel/mm/transparent_hugepage/enabled \
                /sys/kernel/mm/transparent_hugepage/defrag")]
    }
    FIND_THE_TOOL: Confirm {
        "Find who attaches: a cron job, a health check, a monitoring agent or a person.",
        NO_STOP,
        &[host("ps -ef | grep -E 'jcmd|jmap|jstack|agentpath|javaagent'")]
    }
    CHEAPER_MONITORING: Fix {
        "For routine monitoring use jstat or a rolling JFR recording, and keep histograms and \
         dumps for a drained replica.",
        "None, since jstat needs no safepoint.",
        &[shell("jstat -gcutil -t PID 10s")]
    }
    LONG_COUNTER: Fix {
        "Or count the loop with a long instead of an int.",
        "A code change. The loop may lose some optimisation: measure it.",
        // Later compilers take the poll out of such loops too.
        &[Form::new(Command::Nothing).until(15)]
    }
    CHUNK_THE_LOOP: Fix {
        "Or work in chunks, under an outer loop with a long index.",
        "A code change. Small chunks lose vectorisation, and large ones bring the stall back."
    }
    GRAPH_WAITING_APART: Confirm {
        "Graph stopped time and time to safepoint as two series. GC metrics leave the wait out, \
         and total stopped time invites blaming the collector.",
        NO_STOP
    }
    CHUNK_ARRAYS: Fix {
        "Stream or split the large arrays and buffers, or reuse them.",
        CODE_CHANGE
    }
    FIX_ARRAY_SIZE: Fix {
        "Find in the stack trace where the length comes from, and bound, stream or split the data.",
        CODE_CHANGE
    }
    RETURN_BUFFERS: Confirm {
        "Check that pooled buffers are returned, and graph java.nio:type=BufferPool,name=direct. \
         An unpooled buffer is freed only when a collection finds it dead.",
        NO_STOP
    }
    SHORTER_CRITICAL_SECTIONS: Fix {
        "Give compression and crypto calls smaller arrays or direct buffers. From JDK 22, G1 \
         pins regions and no longer waits for them.",
        "A code change, or an upgrade."
    }
    FEWER_THREADS: Fix {
        "Cut the number of threads that wake up to allocate a little: bound the pools.",
        CODE_OR_CONFIGURATION
    }
    ALIGN_REQUESTS: Confirm unless Requests {
        "Add the times of some slow requests, to test whether the stops overlap them.",
        NO_STOP
    }
    CHANGE_ONE_THING: Fix {
        "Shorten the stops by one change, and measure the same requests again.",
        "That of the change."
    }
    REVIEW_FLAGS: Confirm {
        "Check the flags that the JVM runs with. Change one at a time, and compare under the same \
         load.",
        "Listing them costs nothing; each change is a restart.",
        &[shell("jcmd PID VM.flags").since(7), shell("jinfo -flags PID")]
    }
}
