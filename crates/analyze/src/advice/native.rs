//! What to do about memory outside the heap, and about the limits of a container.

use super::*;

const COLLECTING: &str = "Three thread dumps and a few other short stops. No collection.";

advice! {
    NATIVE:

    RESTART_BEFORE_THE_LIMIT: Now {
        "Restart it before it reaches its limit, one replica at a time. A larger heap would only \
         leave it less room.",
        "A restart, which destroys the evidence: collect that first."
    }
    COLLECT_AGAIN: Confirm {
        "Take new readings in ten minutes, and open them with these. A leak goes on growing, \
         while a pool or a cache levels off.",
        COLLECTING,
        &[shell("pausetrail collect PID")]
    }
    COLLECT_MEMORY: Confirm {
        "Read the heap and the process together, to tell a heap that is filling its pages from \
         growth outside it.",
        COLLECTING,
        &[shell("pausetrail collect PID")]
    }
    COLLECT_PATIENTLY: Confirm {
        "Collect again as the JVM's user or as root, with a JDK's jcmd, and wait for longer.",
        COLLECTING,
        &[shell("pausetrail collect PID --timeout 2m")]
    }
    DUMP_FOR_THE_HOLDER: Confirm unless HeapDump {
        "Dump the heap to see what holds them. Any that were only garbage will be gone.",
        "A Full GC and a stop that grows with the heap, and a file as large. Drain the replica.",
        &[shell("pausetrail collect PID --heap-dump")]
    }
    COUNT_NATIVE_OWNERS: Confirm unless Histogram {
        "Add a class histogram, to count the objects that own native memory, such as unclosed \
         zip streams.",
        "A Full GC and a heap walk. Do it off-peak.",
        &[shell("jcmd PID GC.class_histogram")]
    }
    CLOSE_NATIVE_OWNERS: Fix {
        "Close each of them when its work is done: end() on a Deflater or Inflater, and close() on \
         the stream around it, in a finally block or try-with-resources.",
        CODE_CHANGE
    }
    FIND_NATIVE_LEAK: Fix {
        "Close whatever wraps native code: zip streams, JNI libraries, Netty's buffers. If \
         nothing is left open, the nativemem mode of async-profiler shows who allocates.",
        CODE_CHANGE
    }
    FEWER_ARENAS: Fix {
        "Have the C allocator keep less: set MALLOC_ARENA_MAX=2 in the JVM's environment, or use \
         jemalloc.",
        "A restart. Threads that allocate natively may contend more."
    }
    RELEASE_DIRECT_BUFFERS: Fix {
        "Release or reuse the direct buffers, and bound whatever keeps them. MaxDirectMemorySize \
         turns a kill into an error with a stack trace.",
        CODE_CHANGE
    }
    RELEASE_LOADERS: Fix {
        "Let the old loaders go: stop their threads, clear their ThreadLocals and unregister \
         their drivers and listeners. Reuse generated classes and compiled scripts.",
        CODE_CHANGE
    }
    UPDATE_THE_JDK: Fix {
        "Try the newest update of this JDK, without its agents. Growth inside the JVM is usually \
         a bug of the JDK or of an agent.",
        RESTART
    }
    FIT_THE_LIMIT: Fix {
        "Raise the memory limit, or shrink the largest part of the budget.",
        "A restart, and the memory."
    }
    MORE_CPU_QUOTA: Fix {
        "Raise the container's CPU limit, or remove it and keep its request.",
        "More CPU, and usually a restart."
    }
}
