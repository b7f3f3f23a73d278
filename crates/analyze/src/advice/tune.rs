//! Flags that change how the JVM behaves. Each has a trial in the lab that shows it to help.

use pausetrail_model::Collector::{Cms, G1, Parallel, Serial, Shenandoah, Zgc};

use super::*;

const FIXED_YOUNG_SIZE: &[&str] = &["NewSize", "MaxNewSize", "NewRatio"];
/// What chooses or tunes the collectors before G1. Left in place, some keep the JVM from starting,
/// and the others fix sizes that G1 must be free to choose.
const BEFORE_G1: &[&str] = &[
    "UseSerialGC",
    "UseParallelGC",
    "UseParallelOldGC",
    "UseConcMarkSweepGC",
    "UseParNewGC",
    "CMS*",
    "UseCMS*",
    "UseAdaptiveSizePolicy",
    "NewSize",
    "MaxNewSize",
    "NewRatio",
    "SurvivorRatio",
    "InitialSurvivorRatio",
];

advice! {
    TUNING:

    LARGER_HEAP: Fix {
        "If the data is meant to be there, give the heap more room.",
        MORE_MEMORY,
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
        "Commit and touch the whole heap at startup (AlwaysPreTouch, with Xms at the maximum), so \
         that pauses take no page faults.",
        "A restart, a slower start, and the whole heap resident from then on.",
        &[flags("-Xms{heap} -XX:+AlwaysPreTouch")]
    }
    LARGER_REGIONS: Fix {
        "Use larger regions, so that fewer objects exceed half of one.",
        "A restart. With fewer regions G1 has less freedom in choosing what to collect.",
        &[flags("-XX:G1HeapRegionSize={size}").under(&[G1])]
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
            // G1's own choice of the moment could not be bettered in the lab.
            flags("-XX:InitiatingHeapOccupancyPercent=45").under(&[G1]).only_undoing(),
            flags("-XX:CMSInitiatingOccupancyFraction=60 -XX:+UseCMSInitiatingOccupancyOnly")
                .under(&[Cms]),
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
            // Without its policy, Parallel grows the heap only by Full GCs, so it must start at full size.
            flags("-Xms{heap} -XX:InitialSurvivorRatio=4 -XX:-UseAdaptiveSizePolicy").under(&[Parallel]),
            // In a heap that starts small, the ratio alone only shrinks eden, and more is promoted.
            flags("-Xms{heap} -XX:SurvivorRatio=4").under(&[Serial, Cms]),
            flags("-XX:SurvivorRatio=4").under(&[G1, Serial, Cms]),
        ]
    }
    SCAVENGE_BEFORE_REMARK: Fix {
        "Empty the young generation before each remark, which must otherwise scan all of it.",
        "A restart, and one more young collection in each cycle.",
        &[flags("-XX:+CMSScavengeBeforeRemark").under(&[Cms])]
    }
    FEWER_REFERENCES: Fix {
        "Look for classes with finalizers, and for caches of soft or weak references: each such \
         object is handled in a pause.",
        CODE_CHANGE
    }
    LOWER_PAUSE_GOAL: Fix {
        "Ask G1 for shorter pauses, with no fixed size for the young generation.",
        "A restart. Collections come more often, which costs throughput.",
        &[flags("-XX:MaxGCPauseMillis=100").under(&[G1]).dropping(FIXED_YOUNG_SIZE)]
    }
    USE_G1: Fix {
        "If pauses matter more than throughput, use G1, which collects the old generation in \
         small steps. It wants two CPUs or more, and none of the old collector's flags.",
        "A restart, and some CPU and native memory.",
        &[
            flags("-XX:-UseSerialGC -XX:+UseG1GC").under(&[Serial]).since(8).dropping(BEFORE_G1),
            flags("-XX:-UseParallelGC -XX:+UseG1GC").under(&[Parallel]).since(14).dropping(BEFORE_G1),
            flags("-XX:-UseParallelGC -XX:-UseParallelOldGC -XX:+UseG1GC")
                .under(&[Parallel]).since(8).until(13).dropping(BEFORE_G1),
            flags("-XX:-UseConcMarkSweepGC -XX:+UseG1GC").under(&[Cms]).since(9).dropping(BEFORE_G1),
            flags("-XX:-UseConcMarkSweepGC -XX:-UseParNewGC -XX:+UseG1GC")
                .under(&[Cms]).since(8).until(8).dropping(BEFORE_G1),
        ]
    }
    CONCURRENT_EXPLICIT_GC: Fix {
        "Turn each request into a concurrent cycle. Avoid DisableExplicitGC: direct buffers rely \
         on the call when they reach their limit.",
        "A restart. Each request still costs a young pause and a cycle.",
        &[flags("-XX:+ExplicitGCInvokesConcurrent").under(&[G1, Cms])]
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
            .under(&[Serial, Parallel, Cms, G1]).since(8).until(21)]
    }
    SMALL_TLABS: Fix {
        "Let quiet threads take small buffers.",
        RESTART,
        &[removing(&["MinTLABSize", "TLABSize", "ResizeTLAB"]).only_undoing()]
    }
    POLL_IN_LOOPS: Fix {
        "If it is a counted loop, make the compiler keep a safepoint poll in such loops.",
        "A restart. Tight loops run a little slower, more so on JDK 8: measure it.",
        &[
            // These collectors keep the polls unless told not to.
            flags("-XX:+UseCountedLoopSafepoints -XX:LoopStripMiningIter=1000")
                .under(&[G1, Zgc, Shenandoah]).since(10).only_undoing(),
            flags("-XX:+UseCountedLoopSafepoints -XX:LoopStripMiningIter=1000").since(10),
            flags("-XX:+UseCountedLoopSafepoints").since(8).until(9),
        ]
    }
    NO_BIASED_LOCKING: Fix {
        "Switch biased locking off, so that handing a lock to another thread needs no stop.",
        "A restart. Uncontended locks cost slightly more.",
        &[flags("-XX:-UseBiasedLocking").until(14)]
    }

    // Settings that do harm

    FREE_YOUNG_SIZE: Fix {
        "Let G1 size the young generation: set no Xmn, NewSize or NewRatio.",
        RESTART,
        &[removing(FIXED_YOUNG_SIZE).under(&[G1])]
    }
    USUAL_PAUSE_GOAL: Fix {
        "Leave MaxGCPauseMillis at its default of 200.",
        "A restart. Pauses are longer, and fewer.",
        &[removing(&["MaxGCPauseMillis"]).under(&[G1])]
    }
    USUAL_GC_THREADS: Fix {
        "Let the JVM choose ParallelGCThreads by the CPUs that it has.",
        RESTART,
        &[removing(&["ParallelGCThreads"]).under(&[G1, Parallel, Cms])]
    }
    LET_OBJECTS_AGE: Fix {
        "Let objects age before they are promoted: set no MaxTenuringThreshold.",
        RESTART,
        &[removing(&["MaxTenuringThreshold"]).under(&[Serial, Parallel, Cms])]
    }
    ALLOW_EXPLICIT_GC: Fix {
        "Drop DisableExplicitGC, so that dead buffers are freed at their limit.",
        "A restart. Each call of System.gc() collects again.",
        &[removing(&["DisableExplicitGC"])]
    }
    UNLOAD_CLASSES: Fix {
        "Leave ClassUnloading on.",
        RESTART,
        &[removing(&["ClassUnloading"])]
    }
}
