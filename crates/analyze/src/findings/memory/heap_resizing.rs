use crate::findings::prelude::*;

facts! {
    struct HeapResizing {
        /// The committed heap before the first of these Full GCs, and at its largest.
        first: Bytes,
        peak: Bytes,
    }
}

impl Rule for HeapResizing {
    const DEFINITION: Definition = Definition {
        diagnosis: "The heap starts too small",
        title: "Full GCs enlarge a heap that started small",
        meaning: "Serial and Parallel run a Full GC each time before they enlarge the old \
            generation, however far the heap is from its maximum.",
        does_not_prove: "Any shortage of memory.",
        refuted_by: "Full GCs that come as often when the heap starts at its full size.",
        stage: Stage::Fallback,
        explains: &[GcOverhead, PromotionFailure],
    };

    fn criteria() -> String {
        format!(
            "{RECURRING} or more Full GCs each enlarge a heap that is under {TIGHT_HEAP} of the \
             size that it reaches. Its severity follows the harm."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let fulls = || context.full_gcs().filter(|pause| context.enlarged_heap(pause));
        let impact = Impact::of(context, fulls())?;
        let until = fulls().next()?.start;
        let earlier = context.pauses.iter().take_while(|pause| pause.start <= until);
        let facts = Self {
            first: earlier.filter_map(|pause| pause.heap?.capacity()).min()?,
            peak: context.report.metrics.peak_capacity?,
        };
        let severity = impact.harm();
        (impact.count >= RECURRING || severity > Severity::Note)
            .then(|| impact.finding(severity, facts))
    }

    fn tell(&self, words: &mut Words) {
        let Self { first, peak } = *self;
        let (fulls, length) = (words.counted("Full GC"), words.up_to());
        words.open(format!(
            "it took {fulls} of {length} to enlarge the heap from {first} to {peak}"
        ));
        words.say("They end once the heap has reached its size.");
        let initial = words.jvm.setup.max_heap.map_or(peak, |max| round_up(peak).min(max));
        words.advise_size(LARGER_INITIAL_HEAP, Some(initial));
    }
}
