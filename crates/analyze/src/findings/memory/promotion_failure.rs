use crate::findings::prelude::*;

facts! {
    struct PromotionFailure {
        /// Stopped time of the failures and the Full GCs that followed them.
        with_full_gcs: Option<Nanos>,
        free_old: Option<Bytes>,
 /// The old generation had room at that failure, but not in large enough pieces.
 fragmented: bool,
 }
}

impl Rule for PromotionFailure {
    const DEFINITION: Definition = Definition {
        diagnosis: "Promotion failure",
        title: "Survivors did not fit in the old generation",
        meaning: "In the middle of a young collection of Serial, Parallel or CMS, the old \
            generation could not take the survivors. The work is partly wasted, and a Full GC \
            follows.",
        does_not_prove: "That the old generation is full of live data: it may hold garbage or, \
            under CMS, free space in pieces too small to use.",
        refuted_by: "Failures that go on when less is promoted and the old generation has more \
            room.",
        stage: Stage::Failure,
        explains: &[PromotionGuarantee, ConcurrentModeFailure, GcOverhead],
    };

    fn criteria() -> String {
        "A young collection reports that promotion failed.".to_owned()
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let impact = Impact::of_pauses(context, failed_promotion)?;
        let climbs = Impact::of(context, context.climbs_from(Trigger::PromotionFailure));
        let worst = context.pauses_in(impact.incident_span());
        let last = worst.iter().rfind(|pause| failed_promotion(pause))?;
        let facts = Self {
            with_full_gcs: climbs.as_ref().map(|it| it.lost).filter(|&lost| lost > impact.lost),
            free_old: free_old(last),
            fragmented: context.is_during(OldGenerationFragmented, last.start),
        };
        let severity = impact.failure().max(climbs.map(|it| it.failure()).unwrap_or_default());
        Some(impact.finding(severity, facts))
    }

    fn tell(&self, words: &mut Words) {
        let stopped = phrase(" and stopped the JVM for ", self.with_full_gcs.or(words.lost()));
        let often = words.times();
        words.open_plainly(format!("promotion into the old generation failed {often}{stopped}"));
        if let Some(free) = self.free_old {
            let which =
                if words.extent.count > 1 { " at the last of the worst stretch" } else { "" };
            words.say(format!("The old generation had {free} free{which}."));
        }
        if self.fragmented {
            return words.advise(&[EARLIER_CYCLES]);
        }
        words.takeaway = Some("The old generation needs more headroom, or less must be promoted.");
        words.advise(&[EARLIER_CYCLES, LARGER_SURVIVORS]);
        words.advise_more_heap(None);
    }
}
