//! The id of every finding: its name in JSON, and its number in links.

macro_rules! finding_ids {
    ($($number:literal $variant:ident $name:literal)*) => {
        /// A kind of finding. Its name and its number never change, and are never reused.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        pub enum FindingId {
            $(#[serde(rename = $name)] $variant,)*
            /// Of a later release, in a report that it saved.
            #[default]
            #[serde(other, rename = "unknown")]
            Unknown,
        }

        impl FindingId {
            /// Every id but [`Self::Unknown`]. An id's place here is `id as usize`.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                    Self::Unknown => "unknown",
                }
            }

            pub const fn number(self) -> Option<u32> {
                match self {
                    $(Self::$variant => Some($number),)*
                    Self::Unknown => None,
                }
            }

            #[deny(unreachable_patterns, reason = "two findings would share a number")]
            pub const fn from_number(number: u32) -> Self {
                match number {
                    $($number => Self::$variant,)*
                    _ => Self::Unknown,
                }
            }
        }
    };
}

finding_ids! {
    0 OomHeap "oom-heap"
    1 OomGcOverhead "oom-gc-overhead"
    2 OomMetaspace "oom-metaspace"
    3 OomClassSpace "oom-class-space"
    4 OomDirectBuffer "oom-direct-buffer"
    5 OomNativeThread "oom-native-thread"
    6 OomArraySize "oom-array-size"
    7 OomNative "oom-native"
    8 OomKilled "oom-killed"
    9 OomUnknown "oom-unknown"
    10 LiveSetGrowth "live-set-growth"
    11 HeapExhaustion "heap-exhaustion"
    12 TightHeap "tight-heap"
    13 OldGenerationHigh "old-generation-high"
    14 HumongousPressure "humongous-pressure"
    15 EvacuationFailure "evacuation-failure"
    16 PromotionFailure "promotion-failure"
    17 PromotionGuarantee "promotion-guarantee"
    18 ConcurrentModeFailure "concurrent-mode-failure"
    19 FullGcFallback "full-gc-fallback"
    20 AbortedMarking "aborted-marking"
    21 ConstantMarking "constant-marking"
    22 PrematurePromotion "premature-promotion"
    23 MetaspacePressure "metaspace-pressure"
    24 CodeCachePressure "code-cache-pressure"
    25 AllocationStall "allocation-stall"
    26 AllocationPacing "allocation-pacing"
    27 DegeneratedGc "degenerated-gc"
    28 GcLocker "gc-locker"
    29 TlabWaste "tlab-waste"
    30 ExplicitGc "explicit-gc"
    31 DiagnosticGc "diagnostic-gc"
    32 SlowSafepoint "slow-safepoint"
    33 SafepointStorm "safepoint-storm"
    34 DiagnosticStops "diagnostic-stops"
    35 LongVmOperation "long-vm-operation"
    36 LongPauses "long-pauses"
    37 GcOverhead "gc-overhead"
    38 SlowRequests "slow-requests"
    39 CpuStarvation "cpu-starvation"
    40 HighSysTime "high-sys-time"
    41 UnexplainedStall "unexplained-stall"
    42 ContainerHeadroom "container-headroom"
    43 DefaultHeap "default-heap"
    44 AccidentalSerial "accidental-serial"
    45 ContainerRestarted "container-restarted"
    46 DroppedLines "dropped-lines"
    47 CounterproductiveFlags "counterproductive-flags"
    48 ThreadStartFailure "thread-start-failure"

    65 OomCodeCache "oom-code-cache"
    66 JvmCrash "jvm-crash"
    67 KilledBySignal "killed-by-signal"
    68 BufferLeak "buffer-leak"
    69 MemoryGuard "memory-guard"
    70 HeapReading "heap-reading"
    71 FullGcsWithRoom "full-gcs-with-room"
    72 LongStops "long-stops"

    55 LiveSetLevelled "live-set-levelled"
    56 OldGenerationFragmented "old-generation-fragmented"
    57 LargeAllocations "large-allocations"
    58 HeapResizing "heap-resizing"
    59 HostMemoryShort "host-memory-short"
    60 LeakNotGone "leak-not-gone"
    50 MissingEvidence "missing-evidence"
    51 UnfinishedStop "unfinished-stop"
    52 PauseOverrun "pause-overrun"

    80 HeapHolder "heap-holder"
    81 ClassLoaderLeak "class-loader-leak"
    82 DirectBufferHolder "direct-buffer-holder"
    83 SampledHolder "sampled-holder"

    85 Deadlock "deadlock"
    86 LockContention "lock-contention"
    87 PoolExhaustion "pool-exhaustion"
    88 HotThread "hot-thread"
    89 ThreadGrowth "thread-growth"

    95 NativeGrowth "native-growth"
    96 UntrackedNativeMemory "untracked-native-memory"
    97 LargeDirectMemory "large-direct-memory"
    98 MemoryLimit "memory-limit"
    99 CpuThrottling "cpu-throttling"
    100 ClassLoaderCopies "class-loader-copies"
}

impl FindingId {
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|id| id.as_str() == name)
    }
}

impl std::fmt::Display for FindingId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.as_str())
    }
}

/// Later releases add ids, so the schema does not list them.
#[cfg(feature = "schema")]
impl schemars::JsonSchema for FindingId {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> std::borrow::Cow<'static, str> {
        "FindingId".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        String::json_schema(generator)
    }
}
