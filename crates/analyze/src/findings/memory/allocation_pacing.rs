use crate::findings::prelude::*;

facts! {
    struct AllocationPacing {
        delayed: Share,
    }
}

impl Rule for AllocationPacing {
    const DEFINITION: Definition = Definition {
        diagnosis: "Allocation outruns the collector",
        title: "Shenandoah slows allocating threads",
        meaning: "To finish a cycle in time, Shenandoah makes threads that allocate wait a little \
            at a time. No pause line shows it, and it is the step before a degenerated cycle.",
        does_not_prove: "That any single wait was long: the log sums them over a cycle.",
        refuted_by: "As much pacing with a larger heap, which would point at CPU.",
        stage: Stage::Failure,
        explains: &[DegeneratedGc],
    };

    fn criteria() -> String {
        format!(
            "Pacing delays a thread for {COSTLY_SHARE} of the worst {BUSY_WINDOW}. A warning from \
             {HEAVY_PACING}."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let impact = Impact::of_stalls(context, StallKind::Pacing)?;
        let delayed = impact.peak().share;
        let severity = warning_if(delayed >= HEAVY_PACING);
        (delayed >= COSTLY_SHARE).then(|| impact.finding(severity, Self { delayed }))
    }

    fn tell(&self, words: &mut Words) {
        let delayed = roughly(self.delayed);
        words.open_plainly(format!(
            "pacing held allocating threads for up to {delayed} of the time"
        ));
        words.say(format!("One thread lost {} in a single cycle.", words.longest()));
        words.advise_more_heap(None);
        words.advise(&[ALLOCATION_PROFILE]);
    }
}
