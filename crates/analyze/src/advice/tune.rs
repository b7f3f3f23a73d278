//! Flags that change how the JVM behaves.

use pausetrail_model::Bytes;
use pausetrail_model::Collector::{Cms, G1, Parallel, Serial, Shenandoah, Zgc};

use super::{NativeImage, advice, flags};

const RESTART: &str = "A restart.";

advice! {
    TUNING:

    LARGER_HEAP: Fix {
        "If the data is meant to be there, give the heap more room, and raise any container \
         limit with it.",
        "A restart and more memory. It only postpones a leak.",
        &[flags("-Xmx{size}").native_image(NativeImage::Too)]
    }
    SMALLER_HEAP: Fix {
        "Leave about a quarter of the limit for memory outside the heap, or raise the limit.",
        "A restart. A smaller heap is collected more often.",
        &[flags("-Xmx{size}").native_image(NativeImage::Too)]
    }
    HEAP_SHARE: Fix {
        "If the JVM has this memory to itself, let the heap use more of it.",
        "A restart. The rest must hold metaspace, stacks, code and direct buffers.",
        &[flags("-XX:MaxRAMPercentage=70.0").since(8)]
    }
    COMPRESSED_POINTERS: Fix {
        "Try a heap just small enough for compressed pointers.",
        RESTART,
        &[flags("-Xmx31g")]
    }
    PRETOUCH: Fix {
        "Commit and touch the heap at startup, with the initial heap set to the maximum, so that \
         pauses take no page faults.",
        "A restart, a slower start, and the whole heap resident from then on.",
        &[flags("-XX:+AlwaysPreTouch")]
    }
    LARGER_REGIONS: Fix {
        "Use larger regions, so that fewer objects exceed half of one.",
        "A restart. With fewer regions G1 has less freedom in choosing what to collect.",
        &[flags("-XX:G1HeapRegionSize={size}").under(&[G1]).tried_with(Bytes::from_mib(32))]
    }
    LARGER_RESERVE: Fix {
        "Keep more regions free to copy into. Do not enlarge the young generation.",
        "A restart, and a tenth less of the heap for the application.",
        &[flags("-XX:G1ReservePercent=20").under(&[G1])]
    }
    EARLIER_CYCLES: Fix {
        "Start concurrent cycles earlier, so that they finish before the heap fills.",
        "A restart, and more CPU for marking. It cannot help if the live set is too large.",
        &[
            flags("-XX:-G1UseAdaptiveIHOP -XX:InitiatingHeapOccupancyPercent=35")
                .under(&[G1]).since(9),
            flags("-XX:InitiatingHeapOccupancyPercent=35").under(&[G1]).until(8),
            flags("-XX:CMSInitiatingOccupancyFraction=60 -XX:+UseCMSInitiatingOccupancyOnly")
                .under(&[Cms]),
            flags("-XX:ZAllocationSpikeTolerance=5").under(&[Zgc]),
            flags("-XX:+UnlockExperimentalVMOptions -XX:ShenandoahMinFreeThreshold=20")
                .under(&[Shenandoah]),
        ]
    }
    GENERATIONAL_ZGC: Fix {
        "Use generational ZGC, which keeps up with far more allocation. From JDK 23 it is the \
         default.",
        RESTART,
        &[flags("-XX:+ZGenerational").under(&[Zgc]).since(21).until(22)]
    }
    LARGER_SURVIVORS: Fix {
        "Give survivors more room, so that objects have time to die young.",
        "A restart. Eden shrinks unless the young generation grows too, and more is copied.",
        &[
            flags("-XX:InitialSurvivorRatio=4 -XX:-UseAdaptiveSizePolicy").under(&[Parallel]),
            flags("-XX:SurvivorRatio=4").under(&[G1, Serial, Cms]),
        ]
    }
    SCAVENGE_BEFORE_REMARK: Fix {
        "Empty the young generation before each remark, which must otherwise scan all of it.",
        "A restart, and one more young collection in each cycle.",
        &[flags("-XX:+CMSScavengeBeforeRemark").under(&[Cms])]
    }
    PARALLEL_REFERENCES: Fix {
        "Process references on all GC threads, and look for classes with finalizers.",
        RESTART,
        &[flags("-XX:+ParallelRefProcEnabled").under(&[G1, Cms]).until(10)]
    }
    LOWER_PAUSE_GOAL: Fix {
        "Ask G1 for shorter pauses. It needs a young generation whose size is not fixed.",
        "A restart. Collections come more often, which costs throughput.",
        &[flags("-XX:MaxGCPauseMillis=100").under(&[G1])]
    }
    USE_G1: Fix {
        "If pauses matter more than throughput, use G1, which collects the old generation in \
         small steps. It wants two CPUs or more.",
        "A restart, and some CPU and native memory. Remove the old collector's tuning flags.",
        &[
            flags("-XX:-UseSerialGC -XX:+UseG1GC").under(&[Serial]).since(8),
            flags("-XX:-UseParallelGC -XX:+UseG1GC").under(&[Parallel]).since(8),
            flags("-XX:-UseConcMarkSweepGC -XX:+UseG1GC").under(&[Cms]).since(8),
        ]
    }
    CONCURRENT_EXPLICIT_GC: Fix {
        "Turn each request into a concurrent cycle. Avoid DisableExplicitGC: direct buffers rely \
         on the call when they reach their limit.",
        "A restart. Each request still costs a young pause and a cycle.",
        &[flags("-XX:+ExplicitGCInvokesConcurrent").under(&[G1, Cms, Shenandoah])]
    }
    IGNORE_EXPLICIT_GC: Fix {
        "If the caller cannot be changed, ignore its requests. Not if the application leans on \
         direct buffers: they rely on the call when they reach their limit.",
        "A restart, and the risk of a direct buffer OutOfMemoryError.",
        &[flags("-XX:+DisableExplicitGC").under(&[Parallel, Serial, Zgc])]
    }
    RARER_RMI_GC: Fix {
        "Have RMI, which remote JMX also uses, ask once a week instead of once an hour.",
        "A restart. Unused remote objects are released later.",
        &[flags("-Dsun.rmi.dgc.server.gcInterval=604800000 \
                 -Dsun.rmi.dgc.client.gcInterval=604800000")]
    }
    MORE_DIRECT_MEMORY: Fix {
        "If the buffers are all in use, raise MaxDirectMemorySize.",
        "A restart, and memory outside the heap that a container limit must cover.",
        &[flags("-XX:MaxDirectMemorySize={size}")]
    }
    HIGHER_METASPACE_MARK: Fix {
        "Set the first metadata threshold above what the application needs.",
        "A restart. It commits no memory, and does not cure a leak of classes.",
        &[flags("-XX:MetaspaceSize={size}").since(8), flags("-XX:PermSize={size}").until(7)]
    }
    MORE_METASPACE: Fix {
        "If the number of classes levels off, raise their limit. A larger heap does not help.",
        "A restart and more memory. It only postpones a leak of classes.",
        &[flags("-XX:MaxMetaspaceSize={size}").since(8), flags("-XX:MaxPermSize={size}").until(7)]
    }
    MORE_CLASS_SPACE: Fix {
        "If the number of classes levels off, enlarge the class space. A larger heap does \
         not help.",
        "A restart. It only postpones a leak of classes.",
        &[flags("-XX:CompressedClassSpaceSize=2g").since(8)]
    }
    MORE_CODE_CACHE: Fix {
        "Give compiled code more room. The heap has nothing to do with it.",
        "A restart, and more native memory.",
        &[flags("-XX:ReservedCodeCacheSize=512m")]
    }
    MORE_LOCKER_RETRIES: Fix {
        "Let an allocation wait longer for critical sections before it fails.",
        "A restart. Threads wait instead of failing.",
        &[flags("-XX:+UnlockDiagnosticVMOptions -XX:GCLockerRetryAllocationCount=100")
            .since(8).until(21)]
    }
    SMALL_TLABS: Fix {
        "Let quiet threads take small buffers: restore these defaults if they were changed.",
        RESTART,
        &[flags("-XX:MinTLABSize=2k -XX:+ResizeTLAB")]
    }
    POLL_IN_LOOPS: Fix {
        "If it is a counted loop, make the compiler keep a safepoint poll in such loops.",
        "A restart. Tight loops run a little slower, more so on JDK 8: measure it.",
        &[
            flags("-XX:+UseCountedLoopSafepoints -XX:LoopStripMiningIter=1000").since(10),
            flags("-XX:+UseCountedLoopSafepoints").since(8).until(9),
        ]
    }
    NO_BIASED_LOCKING: Fix {
        "Switch biased locking off, so that handing a lock to another thread needs no stop.",
        "A restart. Uncontended locks cost slightly more.",
        &[flags("-XX:-UseBiasedLocking").until(14)]
    }
}
