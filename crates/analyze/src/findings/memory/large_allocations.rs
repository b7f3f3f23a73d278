use crate::findings::prelude::*;

facts! {
    struct LargeAllocations {
        /// What usually went straight into the old generation between two Full GCs.
        allocated: Bytes,
        left: Option<Bytes>,
    }
}

impl Rule for LargeAllocations {
    const DEFINITION: Definition = Definition {
        diagnosis: "Large allocations",
        title: "Large objects fill the old generation directly",
        meaning: "Under Serial and Parallel, an array too large for eden goes straight into the \
            old generation, and only a Full GC can free it. Nothing is promoted, so the survivor \
            spaces play no part.",
        does_not_prove: "Which objects they are.",
        refuted_by: "Full GCs that go on after the large arrays are split or reused.",
        stage: Stage::Cause,
        explains: &[GcOverhead, SlowRequests],
    };

    fn criteria() -> String {
        format!(
            "Before {RECURRING} or more Full GCs, {DOMINANT_CAUSE} of what entered the old \
             generation did so between collections. A warning when they take {NEEDLESS_SHARE} of \
             the time, and otherwise by their harm."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let fulls = context.full_gcs().filter_map(|it| Some((it, allocated_in_old(context, it)?)));
        let fulls: Vec<_> = fulls.filter(|(it, _)| !context.is_part_of_exhaustion(it)).collect();
        let impact = Impact::of(context, fulls.iter().map(|&(pause, _)| pause))?;
        let usual = |sizes: Vec<f64>| median(sizes).map(|size| Bytes(size as u64));
        let facts = Self {
            allocated: usual(fulls.iter().map(|(_, direct)| direct.0 as f64).collect())?,
            left: usual(fulls.iter().filter_map(|it| Some(heap_after(it.0)?.0 as f64)).collect()),
        };
        let severity = impact.needless(impact.count);
        (impact.count >= RECURRING || severity > Severity::Note)
            .then(|| impact.finding(severity, facts))
    }

    fn tell(&self, words: &mut Words) {
        let (fulls, length) = (words.counted("Full GC"), words.up_to());
        words.open(format!(
            "objects too large for eden filled the old generation and forced {fulls} of {length}"
        ));
        let (allocated, left) = (self.allocated, phrase(", and a Full GC left only ", self.left));
        words.say(format!("About {allocated} went there directly each time{left}."));
        words.advise(&[ALLOCATION_PROFILE, CHUNK_ARRAYS]);
    }
}
