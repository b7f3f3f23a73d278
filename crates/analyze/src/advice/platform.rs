//! What to do in the terms of the platform that reported the trouble.

use super::*;

advice! {
    PLATFORMS:

    // Kills

    RAISE_POD_LIMIT: Fix {
        "Raise the container's memory limit and leave the heap as it is, or lower the heap to \
         three quarters of the limit.",
        MORE_MEMORY,
        &[host("kubectl set resources deployment/NAME --limits=memory={SIZE}i")]
    }
    RAISE_POD_REQUEST: Fix {
        "Request the memory that the JVM uses, so that the pod is placed on a node that has it. \
         Pods that use more than they request are evicted first.",
        "A restart, and room on a node.",
        &[host("kubectl set resources deployment/NAME --requests=memory={SIZE}i")]
    }
    NODE_MEMORY: Confirm {
        "See how much of the node's memory its pods request, and how much they may use.",
        NO_STOP,
        &[host("kubectl describe node NODE")]
    }
    RAISE_DOCKER_LIMIT: Fix {
        "Raise the container's memory limit and leave the heap as it is, or lower the heap to \
         three quarters of the limit.",
        MORE_MEMORY,
        &[host("docker run --memory={size} ...")]
    }
    RAISE_UNIT_LIMIT: Fix {
        "If the unit has a MemoryMax, raise it or lower the heap to three quarters of it. \
         Otherwise the host needs more memory, or its JVMs smaller heaps.",
        MORE_MEMORY,
        &[host("systemctl set-property UNIT MemoryMax={SIZE}")]
    }
    RAISE_TASK_LIMIT: Fix {
        "Raise the memory of the task definition and its container, or lower the heap to three \
         quarters of it.",
        MORE_MEMORY
    }
    RAISE_LIMIT: Fix {
        "Raise the memory limit and leave the heap as it is, or lower the heap to three quarters \
         of the limit.",
        MORE_MEMORY
    }
    BUILDPACK_HEADROOM: Fix {
        "Have the buildpack leave room for native memory, and restage. More memory alone goes to \
         the heap, and leaves no more room than before.",
        "A restart, and a smaller heap unless the app is given more memory too.",
        &[host("cf set-env APP JBP_CONFIG_OPEN_JDK_JRE '{memory_calculator: {headroom: 15}}'")]
    }
    LARGER_DYNO: Fix {
        "Lower the heap in JAVA_TOOL_OPTIONS, or move to a larger dyno.",
        RESTART
    }
    SPARK_OVERHEAD: Fix {
        "Raise spark.executor.memoryOverhead, which covers all that is outside the heap, Python \
         workers included. Executor memory would go to the heap.",
        "A new run, with fewer executors on each node.",
        &[host("--conf spark.executor.memoryOverhead={size}")]
    }
    SPARK_TASKS: Confirm {
        "In the Spark UI, see whether the tasks that failed read far more than the others. If so, \
         repartition; if not, run fewer tasks at once with spark.executor.cores.",
        NO_STOP
    }
    YARN_CONTAINER: Fix {
        "Ask YARN for a larger container (mapreduce.map.memory.mb, spark.executor.memoryOverhead \
         or the like), and keep the heap to three quarters of it.",
        "A new run, with fewer containers on each node."
    }
    YARN_VIRTUAL_CHECK: Fix {
        "In yarn-site.xml, set yarn.nodemanager.vmem-check-enabled to false, or raise \
         yarn.nodemanager.vmem-pmem-ratio. The check of physical memory stays.",
        "A restart of each NodeManager."
    }
    YARN_LARGER_CONTAINER: Now {
        "Without access to the cluster, ask for a larger container and leave the heap as it is: \
         the virtual limit is a multiple of the physical one.",
        "A new run, with memory that it will not use."
    }
    LARGEST_PROCESSES: Confirm {
        "See what else holds the host's memory.",
        NO_STOP,
        &[host("ps -eo rss,comm --sort=-rss | head")]
    }
    FIT_THE_HOST: Fix {
        "Lower the maximum heaps on this host until all its processes fit, or add memory.",
        "A restart. A smaller heap is collected more often."
    }
    KERNEL_LOG: Confirm {
        "See whether the kernel killed it for memory, and add here any lines that this prints.",
        NO_STOP,
        &[host("dmesg -T | grep -iE 'oom-kill|killed process|memory: usage'")]
    }
    DOCKER_STATE: Confirm {
        "See whether Docker marked the container OOMKilled.",
        NO_STOP,
        &[host("docker inspect --format '{{json .State}}' CONTAINER")]
    }
    CLOUD_FOUNDRY_EVENTS: Confirm {
        "See whether the crash event says \"out of memory\", or names a failed health check.",
        NO_STOP,
        &[host("cf events APP")]
    }

    // Refusals by the operating system

    CHECK_BITS: Confirm {
        "Check that this prints \"64-Bit\". If it does, lift the limit on address space that the \
         shell or the scheduler sets.",
        NO_STOP,
        &[shell("java -version")]
    }
    WIDER_JVM: Fix {
        "Use a 64-bit JVM, or ask for a smaller heap. About 1 GiB is safe on a 32-bit one.",
        RESTART
    }
    MORE_ADDRESS_SPACE: Fix {
        "Lift the limit on address space that the shell or the scheduler sets. A JVM reserves \
         about 2 GiB beyond its heap, most of which it never uses.",
        RESTART
    }
    HEAP_THAT_FITS: Fix {
        "Start with a smaller heap that fits in the free memory, or give the host more.",
        "A restart. A smaller heap is collected more often.",
        &[flags("-Xms{size} -Xmx{size}")]
    }
    LARGER_PAGING_FILE: Fix {
        "Let Windows manage the size of the paging file, or enlarge it, on a disk with room: \
         System Properties, Advanced, Performance, Virtual memory.",
        "Disk space, and perhaps a restart of Windows."
    }
    COMMIT_CHARGE: Confirm {
        "In Task Manager, under Performance and Memory, see how near Committed is to its limit, \
         and close what is not needed.",
        NO_STOP
    }
    ALLOW_THREADS: Fix {
        "Raise the limit on processes. In a container that fails at once, update Docker and \
         libseccomp: old releases forbid the call with which a new glibc starts threads.",
        RESTART
    }
    MORE_MAPPINGS: Fix {
        "Raise the kernel's limit on mappings.",
        "None. It applies to running processes too.",
        &[host("sysctl -w vm.max_map_count=1048576")]
    }
    RELEASE_NATIVE_MEMORY: Fix {
        "Bound or release what the code in the stack allocates, or give the process more memory \
         outside its heap.",
        "A code change, or a restart with more memory."
    }

    // Crashes

    KEEP_CRASH_REPORT: Now {
        "Keep the hs_err file and any core dump, and restart.",
        "Both can hold secrets: the environment, flags and memory."
    }
    CHECK_JNI: Confirm {
        "In a test, have the JVM check the calls that native code makes to it.",
        "A restart, and slower native calls.",
        &[flags("-Xcheck:jni")]
    }
    UPDATE_LIBRARY: Fix {
        "Update the library that crashed, or report the frame to its makers. Check that its \
         objects are not used after they are closed, or by two threads at once.",
        "A new build."
    }
    FIX_RAW_ACCESS: Fix {
        "In the code that called it, look for memory that is used after it was freed or unmapped, \
         and update the library that owns that memory.",
        CODE_CHANGE
    }
    CHECK_MAPPED_FILES: Confirm {
        "Check that no mapped file or jar was cut short or replaced, and that /tmp and /dev/shm \
         have room.",
        NO_STOP
    }
    UPDATE_JDK: Fix {
        "Move to the latest update of this JDK, without any native agents. If it crashes again, \
         send the hs_err file to the JDK's vendor.",
        RESTART
    }
    EXCLUDE_METHOD: Now {
        "Keep the compiler off that one method, with the flag CompileCommand=exclude.",
        "A restart. The method stays interpreted."
    }

    // The JVM alone

    ADD_GC_LOG: Confirm unless GcLog {
        "If a GC log was kept, add the part that covers those minutes.",
        NO_STOP
    }
    WATCH_CODE_CACHE: Confirm {
        "Graph the JVM's memory pools for code. If a larger cache fills too, the application \
         generates classes without end.",
        NO_STOP
    }
    ADD_THE_DUMP: Confirm unless HeapDump {
        "Add the heap dump that the JVM wrote, to see what held the memory.",
        NO_STOP
    }
    LAST_CAUSE: Confirm {
        "See the cause of each collection under LGCC, and add the rows here.",
        "None, since jstat needs no safepoint.",
        &[shell("jstat -gccause -t PID 1s 30")]
    }
    REMOVE_THE_CALL: Fix {
        "If the cause is System.gc(), remove the call, or enlarge the limit on direct buffers if \
         they make it.",
        "A code change, or a restart."
    }
}
