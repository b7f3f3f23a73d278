//! Ways to record what the evidence lacks.

use super::*;

const LOGGING: &str = "A restart. Logging then costs little, unless the disk is slow.";
const LOW_OVERHEAD: &str = "No restart and no long stop; a few percent of CPU while it records.";

advice! {
    RECORDING:

    GC_LOG: Confirm {
        "Keep a GC and safepoint log, and bring one that covers the trouble.",
        LOGGING,
        &[
            flags("'-Xlog:gc*,safepoint:file=gc-%p-%t.log:time,uptime,level,tags:\
                   filecount=10,filesize=20m'").since(9),
            flags("-Xloggc:gc-%p-%t.log -XX:+PrintGCDetails -XX:+PrintGCDateStamps \
                   -XX:+PrintGCTimeStamps -XX:+PrintGCApplicationStoppedTime \
                   -XX:+UseGCLogFileRotation -XX:NumberOfGCLogFiles=10 -XX:GCLogFileSize=20M")
                .until(8),
            flags("-XX:+PrintGC -XX:+VerboseGC").native_image(NativeImage::Only),
        ]
    }
    GC_LOG_NOW: Confirm {
        "Switch the GC log on in the running JVM.",
        "No restart; a little I/O for each collection. It cannot see the past.",
        &[
            shell("jcmd PID VM.log output=gc.log what='gc*,safepoint' \
                   decorators=time,uptime,level,tags").since(9),
            shell("jinfo -flag +PrintGCDetails PID && jinfo -flag +PrintGCDateStamps PID \
                   && jinfo -flag +PrintGC PID").until(8),
        ]
    }
    ORIGINAL_LOGS: Confirm {
        "Add the JVM's own log files, all of the rotated set, as it wrote them.",
        NO_STOP
    }
    LATER_COPY: Confirm {
        "Copy the log again. If it still ends there, find out what ended the process: a liveness \
         probe, a watchdog or the kernel.",
        NO_STOP
    }
    LOG_TO_FILE: Confirm {
        "Have each JVM write its log to a file of its own, which nothing filters or reorders.",
        LOGGING,
        GC_LOG.forms
    }
    SAFEPOINT_LOG: Confirm {
        "Log every stop, with the time spent waiting for threads.",
        LOGGING,
        &[
            flags("-Xlog:safepoint:file=safepoint.log:time,uptime,level,tags").since(9),
            flags("-XX:+PrintGCApplicationStoppedTime").until(8),
        ]
    }
    SAFEPOINTS_NOW: Confirm {
        "Record time to safepoint in the running JVM, and add the file here.",
        "No restart, and little overhead. It cannot see the past.",
        &[
            shell("jcmd PID VM.log output=safepoint.log what=safepoint \
                   decorators=time,uptime,level,tags").since(9),
            shell("jcmd PID JFR.start settings=profile duration=10m filename=stops.jfr").since(8),
        ]
    }
    OPERATION_NAMES: Confirm {
        "Have the JVM name the operation behind each stop, on its standard output.",
        LOGGING,
        &[flags("-XX:+PrintSafepointStatistics -XX:PrintSafepointStatisticsCount=1").until(8)]
    }
    LATE_THREADS: Confirm {
        "Have the JVM name the threads that are late to stop.",
        "A restart. Nothing after that, until a stop is late.",
        &[flags("-XX:+SafepointTimeout -XX:SafepointTimeoutDelay=200")]
    }
    TLAB_LOG: Confirm {
        "Log the TLABs of each thread, to see which threads leave theirs unused.",
        "A restart, and a line for each thread at every collection: keep it short.",
        &[flags("-Xlog:gc+tlab=trace:file=tlab.log").since(9), flags("-XX:+PrintTLAB").until(8)]
    }
    AGE_LOG: Confirm {
        "Log the ages of surviving objects, to see how long they need to die.",
        LOGGING,
        &[
            flags("'-Xlog:gc*,gc+age=trace:file=ages.log:time,uptime,level,tags'").since(9),
            flags("-XX:+PrintTenuringDistribution").until(8),
        ]
    }
    PHASE_LOG: Confirm {
        "Log the phases within each pause, to see what takes the time.",
        LOGGING,
        &[
            flags("'-Xlog:gc*,gc+phases=debug:file=phases.log:time,uptime,level,tags'").since(9),
            flags("-XX:+PrintGCDetails -XX:+PrintReferenceGC").until(8),
        ]
    }
    PROMOTION_LOG: Confirm {
        "Log the expected promotion and the free old space that Parallel compares.",
        LOGGING,
        &[
            flags("-Xlog:ergo=trace,gc+ergo=trace:file=ergo.log").since(9),
            flags("-XX:+PrintAdaptiveSizePolicy").until(8),
        ]
    }
    LARGER_LOG_BUFFER: Fix {
        "Give asynchronous logging a larger buffer, or write the log to a faster disk.",
        "A restart, and 32 MiB of native memory.",
        &[flags("-XX:AsyncLogBufferSize=32m").since(17)]
    }
    ASYNC_LOG: Fix {
        "Take log writes out of the pause, in case the disk is what stalls.",
        "A restart. Lines are dropped when the disk cannot keep up.",
        &[flags("-Xlog:async").since(17)]
    }
    ALLOCATION_PROFILE: Confirm unless Jfr {
        "Record what allocates most, and add the recording here.",
        LOW_OVERHEAD,
        &[shell("jcmd PID JFR.start settings=profile duration=60s filename=alloc.jfr").since(8)]
    }
    APPLICATION_PROFILE: Confirm unless Jfr {
        "Look outside the collector: a recording shows lock contention, slow I/O and hot code.",
        LOW_OVERHEAD,
        &[shell("jcmd PID JFR.start settings=profile duration=60s filename=app.jfr").since(8)]
    }
    SYSTEM_GC_CALLER: Confirm {
        "Find the caller: record the JVM across one of the calls, and look at its stack.",
        LOW_OVERHEAD,
        &[
            shell("jcmd PID JFR.start duration=65m filename=system-gc.jfr").since(17),
            shell("asprof -e JVM_GC -d 3900 -f system-gc.html PID").until(16),
        ]
    }
    LATE_CODE: Confirm {
        "Find the code that is late to stop. async-profiler keeps only the samples taken while \
         a safepoint waits; the culprit is often not the hottest method.",
        LOW_OVERHEAD,
        &[shell("asprof -d 30 --ttsp -f ttsp.jfr PID")]
    }
    UNBIASED_PROFILER: Fix {
        "Profile with async-profiler or JFR instead, which need no safepoint.",
        LOW_OVERHEAD,
        &[shell("asprof -d 30 -f cpu.html PID")]
    }
    NATIVE_MEMORY_TRACKING: Confirm unless NativeMemory {
        "Account for memory outside the heap: start with this flag, then compare \
         jcmd PID VM.native_memory summary over time.",
        "A restart, some CPU and a little memory for each native allocation.",
        &[flags("-XX:NativeMemoryTracking=summary")]
    }
    DUMP_ON_OOM: Confirm unless HeapDump {
        "Before the next time, keep an automatic heap dump, on a disk that survives a restart.",
        "A restart. The dump is taken once per process, freezes the JVM and is as large as the \
         heap. Replicas that fail together dump together, so set it on a few.",
        &[flags("-XX:+HeapDumpOnOutOfMemoryError -XX:HeapDumpPath=/var/dumps")]
    }
}
