//! For each change that Pausetrail advises: the fault that it is for, and how to count that fault.

use pausetrail_model::Collector::{self, *};

use super::measures::*;

pub struct Trial {
    /// The name of the advice in `crates/analyze/src/advice`.
    pub advice: &'static str,
    /// The JVM's own flags, spelled as advice spells them.
    pub flags: &'static str,
    pub program: &'static str,
    pub measure: Measure,
    /// For a flag that takes a size, where the report of so short a run does not give the advice.
    pub size_mib: u64,
    /// For a change to code: the program after it.
    pub changed_program: Option<&'static str>,
    /// Whether a JDK and collector can have the fault at all.
    pub occurs: fn(u8, Collector) -> bool,
    /// It depends on time or on how threads are scheduled, so it is not in the quick part.
    pub is_timed: bool,
    /// The pairs of runs over which the figures are summed.
    pub rounds: u32,
    /// The flags log to `slow.log`, a pipe that nothing reads at first.
    pub has_slow_disk: bool,
}

const fn trial(
    advice: &'static str,
    flags: &'static str,
    program: &'static str,
    measure: Measure,
) -> Trial {
    Trial {
        advice,
        flags,
        program,
        measure,
        size_mib: 0,
        changed_program: None,
        occurs: |_, _| true,
        is_timed: false,
        rounds: 1,
        has_slow_disk: false,
    }
}

impl Trial {
    const fn sized(self, size_mib: u64) -> Self {
        Self { size_mib, ..self }
    }

    const fn changed_to(self, program: &'static str) -> Self {
        Self { changed_program: Some(program), ..self }
    }

    const fn only(self, occurs: fn(u8, Collector) -> bool) -> Self {
        Self { occurs, ..self }
    }

    const fn timed(self) -> Self {
        Self { is_timed: true, ..self }
    }

    const fn noisy(self) -> Self {
        Self { rounds: 3, ..self.timed() }
    }

    const fn slow_disk(self) -> Self {
        Self { has_slow_disk: true, ..self }
    }
}

fn starts_in_32_mib(jdk: u8, collector: Collector) -> bool {
    collector != Zgc || jdk > 11
}

const WITHOUT_POLLS: &str = "-Xmx128m -Xbatch -XX:-TieredCompilation -XX:-UseCountedLoopSafepoints";

#[rustfmt::skip]
pub const TRIALS: &[Trial] = &[
    // The size of the heap
    trial("LARGER_HEAP", "-Xms64m -Xmx64m", "Load steady 70 10", ERRORS).sized(128),
    trial("HEAP_SHARE", "-XX:MaxRAM=512m", "Load steady 150 10", ERRORS),
    trial("SMALLER_HEAP", "-Xms192m -Xmx192m -XX:+AlwaysPreTouch", "Load steady 4 50", PEAK_RESIDENT).sized(64),
    // Older G1 and ZGC would fill the machine's memory before they gave up.
    trial("HEAP_THAT_FITS", "-Xms60000g -Xmx60000g -XX:+AlwaysPreTouch", "Load steady 4 10", FAILED_STARTS).sized(64)
        .only(|jdk, collector| jdk >= 17 || !matches!(collector, G1 | Zgc)),
    trial("COMPRESSED_POINTERS", "-Xms512m -Xmx32g -XX:G1HeapRegionSize=2m", "Load nodes 3000 0", HEAP_IN_USE).only(|_, collector| collector != Zgc),
    trial("PRETOUCH", "-Xms16m -Xmx96m", "Load steady 30 100", PAGE_FAULTS),
    trial("LARGER_INITIAL_HEAP", "-Xms8m -Xmx256m", "Load steady 80 10", FULL_GCS).sized(256)
        .only(|jdk, collector| matches!((collector, jdk), (Serial, ..25) | (Parallel, ..21))),

    // The generations and regions
    trial("LARGER_REGIONS", "-Xms64m -Xmx64m -XX:G1HeapRegionSize=1m", "Load arrays 600 300", HUMONGOUS_PAUSES).sized(2),
    trial("CHUNK_ARRAYS", "-Xms64m -Xmx64m -XX:G1HeapRegionSize=1m", "Load arrays 600 300", HUMONGOUS_PAUSES)
        .changed_to("Load arrays 64 300").only(|_, collector| collector == G1),
    trial("LARGER_RESERVE", "-Xms128m -Xmx128m", "Load spikes 40 30", FAILED_EVACUATIONS).noisy(),
    trial("FREE_YOUNG_SIZE", "-Xms128m -Xmx128m -Xmn100m", "Load spikes 16 14", FAILED_EVACUATIONS),
    trial("LARGER_SURVIVORS", "-Xms16m -Xmx192m -Xmn40m", "Load cache 5 800", PROMOTED),
    trial("LET_OBJECTS_AGE", "-Xms64m -Xmx64m -Xmn40m -XX:MaxTenuringThreshold=0", "Load cache 1 800", PROMOTED),
    trial("USE_G1", "-Xms96m -Xmx96m -XX:NewRatio=2", "Load cache 16 1000", FULL_GCS).timed().only(|_, collector| collector != Cms),
    trial("USE_G1", "-Xms96m -Xmx96m -Xmn32m -XX:CMSInitiatingOccupancyFraction=95", "Load cache 16 1000", FULL_GCS).timed()
        .only(|_, collector| collector == Cms),
    trial("SMALL_TLABS", "-Xms32m -Xmx32m -XX:TLABSize=256k -XX:-ResizeTLAB", "Fault idle-threads 200", COLLECTIONS).only(starts_in_32_mib),

    // Concurrent cycles and long pauses
    trial("EARLIER_CYCLES", "-Xms128m -Xmx128m -XX:InitiatingHeapOccupancyPercent=95", "Load walk 24 500", FAILURES).noisy()
        .only(|_, collector| collector == G1),
    trial("EARLIER_CYCLES", "-Xms96m -Xmx96m -Xmn16m -XX:+UseCMSInitiatingOccupancyOnly", "Load walk 24 500", FULL_GCS).noisy()
        .only(|_, collector| collector == Cms),
    trial("GENERATIONAL_ZGC", "-Xms256m -Xmx256m", "Load nodes 1500 1000", STALLED_TIME).noisy(),
    trial("SCAVENGE_BEFORE_REMARK", "-Xms400m -Xmx400m -Xmn360m -XX:CMSInitiatingOccupancyFraction=0 -XX:+UseCMSInitiatingOccupancyOnly \
        -XX:CMSWaitDuration=100 -XX:CMSTriggerInterval=100 -XX:CMSMaxAbortablePrecleanTime=100", "Load litter 200 1000", LONGEST_REMARK).noisy(),
    trial("LOWER_PAUSE_GOAL", "-Xms600m -Xmx600m -Xmn300m", "Load nodes 8000 60", LONGEST_PAUSE).noisy(),
    trial("USUAL_PAUSE_GOAL", "-Xms256m -Xmx256m -XX:MaxGCPauseMillis=1", "Load cache 16 600", COLLECTIONS),
    trial("USUAL_GC_THREADS", "-Xms32m -Xmx32m -XX:ParallelGCThreads=200 -XX:-UseDynamicNumberOfGCThreads", "Load cache 1 200", PAUSED_TIME).timed(),
    trial("MORE_LOCKER_RETRIES", "-Xmx40m", "Fault compress 800", ERRORS).noisy(),

    // Requested collections
    trial("CONCURRENT_EXPLICIT_GC", "-Xmx32m", "Fault system-gc 3", FULL_GCS),
    trial("IGNORE_EXPLICIT_GC", "-Xmx32m", "Fault system-gc 3", COLLECTIONS).only(starts_in_32_mib),
    trial("RARER_RMI_GC", "-Xmx32m -Dsun.rmi.dgc.server.gcInterval=50", "Fault rmi 500", COLLECTIONS).only(starts_in_32_mib),

    // Memory outside the heap
    trial("MORE_DIRECT_MEMORY", "-Xmx64m -XX:MaxDirectMemorySize=8m", "Fault keep-buffers 12", ERRORS).sized(16),
    trial("ALLOW_EXPLICIT_GC", "-Xms256m -Xmx256m -XX:MaxDirectMemorySize=8m -XX:+DisableExplicitGC", "Fault drop-buffers 24", ERRORS),
    trial("HIGHER_METASPACE_MARK", "-Xms256m -Xmx256m -XX:MetaspaceSize=4m -XX:MaxMetaspaceSize=96m", "Fault keep-classes 3000", METASPACE_COLLECTIONS).sized(256)
        .only(|_, collector| collector != Cms),
    trial("MORE_METASPACE", "-Xmx64m -XX:MaxMetaspaceSize=12m", "Fault keep-classes 3000", ERRORS).sized(256),
    trial("MORE_CLASS_SPACE", "-Xmx64m -XX:CompressedClassSpaceSize=4m", "Fault keep-classes 20000", ERRORS)
        .only(|jdk, collector| collector != Zgc || jdk >= 15),
    trial("UNLOAD_CLASSES", "-Xmx64m -XX:MaxMetaspaceSize=16m -XX:-ClassUnloading", "Fault drop-classes 4000", ERRORS)
        .only(|jdk, collector| collector != Zgc || jdk >= 12),
    trial("MORE_CODE_CACHE", "-Xmx64m -XX:ReservedCodeCacheSize=3m -XX:-UseCodeCacheFlushing -XX:TieredStopAtLevel=1 -Xbatch", "Fault hot-classes 2000", FULL_CODE_CACHES),

    // Safepoints and logging
    trial("POLL_IN_LOOPS", WITHOUT_POLLS, "CountedLoop int 300", LONGEST_WAIT).timed(),
    trial("LONG_COUNTER", WITHOUT_POLLS, "CountedLoop int 300", LONGEST_WAIT).changed_to("CountedLoop long 300").timed(),
    trial("CHUNK_THE_LOOP", WITHOUT_POLLS, "CountedLoop int 300", LONGEST_WAIT).changed_to("CountedLoop chunks 300").timed(),
    trial("NO_BIASED_LOCKING", "-Xmx32m -XX:BiasedLockingStartupDelay=0", "Fault hand-over-locks 100", SAFEPOINTS).only(starts_in_32_mib),
    trial("ASYNC_LOG", "-Xmx32m -Xlog:gc*=debug:file=slow.log::filecount=0", "Fault system-gc 60", LONGEST_STOP).slow_disk().timed()
        .only(|_, collector| !matches!(collector, Zgc | Shenandoah)),
    trial("LARGER_LOG_BUFFER", "-Xmx32m -Xlog:async -XX:AsyncLogBufferSize=100k -Xlog:gc*=trace:file=slow.log::filecount=0", "Fault system-gc 60", DROPPED_LINES).slow_disk(),
];

#[cfg(test)]
mod tests {
    use pausetrail_report::Purpose;

    use super::super::flags::{COLLECTORS, offers_on};
    use super::*;

    #[test]
    fn every_flag_that_is_advised_as_a_fix_has_a_trial() {
        for (collector, _) in COLLECTORS {
            let offers = [8, 11, 17, 21, 25].into_iter().flat_map(|jdk| offers_on(jdk, collector));
            for offer in offers.filter(|it| it.sets_flags && it.purpose != Purpose::Confirm) {
                assert!(TRIALS.iter().any(|it| it.advice == offer.name), "{}", offer.name);
            }
        }
    }
}
