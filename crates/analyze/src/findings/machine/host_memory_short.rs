use crate::findings::prelude::*;

facts! {
    struct HostMemoryShort {
        /// The largest heap that was committed.
        heap: Bytes,
        host: Bytes,
    }
}

impl Rule for HostMemoryShort {
    const DEFINITION: Definition = Definition {
        diagnosis: "Heap larger than its host",
        title: "The heap does not fit in the host's memory",
        meaning: "A collection visits the whole heap, so any part of it that was swapped out must \
            be read back while the application stands. Without swap, the process is killed.",
        does_not_prove: "That the host has swapped yet: pages take room only once they are used.",
        refuted_by: "No swapping in vmstat while the heap is at its fullest.",
        stage: Stage::Cause,
        explains: &[
            ContainerHeadroom,
            CpuStarvation,
            HighSysTime,
            LongPauses,
            SlowSafepoint,
            LongVmOperation,
            UnexplainedStall,
            GcOverhead,
            OomKilled,
            OomNative,
        ],
    };

    fn criteria() -> String {
        format!(
            "The committed heap reaches all the memory that the JVM saw; or {HEAP_OF_LIMIT} of it, \
             while pauses wait for the CPU or for the kernel. Always a warning."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let (heap, host) = (context.report.metrics.peak_capacity?, context.jvm.machine_memory?);
        let stalls = [CpuStarvation, HighSysTime];
        let stalls = || stalls.into_iter().any(|id| context.has_problem(id));
        let crowded = heap >= host.scaled(HEAP_OF_LIMIT.0) && host - heap < AMPLE_HEADROOM;
        let found =
            || Detection::undated(Severity::Warning, Self { heap, host }, context.settings());
        (heap >= host || (crowded && stalls())).then(found)
    }

    fn tell(&self, words: &mut Words) {
        let Self { heap, host } = *self;
        if heap < host {
            words.diagnosis = "The host is short of memory".to_owned();
        }
        words.open(format!("the heap committed {heap} on a host with {host} of memory"));
        words.takeaway = Some("Whatever is swapped out must be read back during a pause.");
        words.advise(&[SWAP]);
        words.advise_size(SMALLER_HEAP, Some(host.scaled(0.75)));
    }
}
