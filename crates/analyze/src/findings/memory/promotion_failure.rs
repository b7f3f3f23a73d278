use pausetrail_report::Trigger;

use crate::findings::prelude::*;

facts! {
    struct PromotionFailure {
        /// Stopped time of the failures and the Full GCs that followed them.
        with_full_gcs: Option<Nanos>,
        free_old: Option<Bytes>,
    }
}

impl Rule for PromotionFailure {
    const DEFINITION: Definition = Definition {
        id: FindingId::PromotionFailure,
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
        explains: &[FindingId::ConcurrentModeFailure, FindingId::GcOverhead],
    };

    fn criteria() -> String {
        "A young collection reports that promotion failed.".to_owned()
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let impact = Impact::of_pauses(context, failed_promotion)?;
        let climbs = Impact::of(context, context.climbs_from(Trigger::PromotionFailure));
        let last = context.pauses.iter().rfind(|pause| failed_promotion(pause))?;
        let facts = Self {
            with_full_gcs: climbs.as_ref().map(|it| it.lost).filter(|&lost| lost > impact.lost),
            free_old: last.old().and_then(|old| Some(old.capacity()? - old.before())),
        };
        let severity = impact.failure().max(climbs.map(|it| it.failure()).unwrap_or_default());
        Some(impact.finding(severity, facts))
    }

    fn tell(&self, words: &mut Words) {
        words.moral = Some("The old generation needs more headroom, or less must be promoted.");
        words.open(format!("promotion into the old generation failed {}", words.times()));
        if let Some(lost) = self.with_full_gcs {
            words
                .say(format!("With the Full GCs that followed, the application stood for {lost}."));
        }
        if let Some(free) = self.free_old {
            words.say(format!("The old generation had {free} free at the last failure."));
        }
        if words.uses(Collector::Cms) {
            words.say("CMS does not compact, so a failure with space free means fragmentation.");
        }
        words.advise(&[EARLIER_CYCLES, LARGER_SURVIVORS]);
        words.advise_more_heap(None);
    }
}
