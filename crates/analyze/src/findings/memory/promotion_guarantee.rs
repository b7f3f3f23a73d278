use crate::chains::is_ergonomic_full;
use crate::findings::prelude::*;

facts! {
    struct PromotionGuarantee {
        padded_average: Option<Bytes>,
        free_old: Option<Bytes>,
        /// The log would have shown a failed promotion, so these were predictions.
        failure_ruled_out: bool,
    }
}

impl Rule for PromotionGuarantee {
    const DEFINITION: Definition = Definition {
        diagnosis: "Old generation short of room",
        title: "Parallel expects promotion not to fit",
        meaning: "Parallel runs a Full GC (Ergonomics) when the padded average of past promotions \
            exceeds the free old space. Nothing has failed: this is how it normally collects the \
            old generation, and it matters only when it is frequent or slow.",
        does_not_prove: "That promotion failed, or that the heap is full of live data.",
        refuted_by: "Full GCs that come as often when less is promoted.",
        stage: Stage::Fallback,
        explains: &[GcOverhead],
    };

    fn criteria() -> String {
        format!(
            "Parallel runs a Full GC with the cause Ergonomics (from JDK 24, Allocation Failure) \
             and no failed promotion before it. \
             A warning when {RECURRING} or more come one every {FREQUENT_INTERVAL} or sooner, and \
             otherwise by their harm."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let failed: Vec<_> =
            context.climbs_from(Trigger::PromotionFailure).map(|it| it.span()).collect();
        let after_failure = |pause: &Pause| {
            let next = failed.partition_point(|span| span.to < pause.end());
            failed.get(next).is_some_and(|span| span.contains(pause.start))
        };
        let ergonomic = context.full_gcs().filter(|pause| is_ergonomic_full(context, pause));
        let ergonomic = ergonomic
            .filter(|pause| !context.is_part_of_exhaustion(pause) && !context.enlarged_heap(pause));
        let impact = Impact::of(context, ergonomic.filter(|pause| !after_failure(pause)))?;
        let check = context.signals.iter().rev().find_map(|signal| match signal.kind {
            SignalKind::PromotionCheck { padded_average, free_old, chose_full: true } => {
                Some((padded_average, free_old, signal.place))
            }
            _ => None,
        });
        let facts = Self {
            padded_average: check.map(|(padded_average, ..)| padded_average),
            free_old: check.map(|(_, free_old, _)| free_old),
            failure_ruled_out: context.jvm.jdk.surely_at_most(8)
                || context.pauses.iter().any(|pause| pause.detail.is_some()),
        };
        let checked = context.locate(check.map(|(.., place)| place).as_slice());
        Some(impact.finding(impact.harm_or_warning_if(impact.is_frequent()), facts).citing(checked))
    }

    fn tell(&self, words: &mut Words) {
        let fulls = format!("{} of {}", words.counted("Full GC"), words.up_to());
        words.open(format!("Parallel ran {fulls} because it expected survivors not to fit"));
        match self.padded_average.zip(self.free_old) {
            Some((expected, free)) => words.say(format!(
                "At the last such check the padded average promotion was {expected}, against \
                 {free} of free old space."
            )),
            None => words.advise(&[PROMOTION_LOG]),
        }
        if self.failure_ruled_out {
            words.say("Nothing failed: this is how Parallel collects its old generation.");
        } else {
            words.say("This log would not show a failed promotion, which has the same cause.");
        }
        words.advise(&[LARGER_SURVIVORS]);
        words.advise_more_heap(None);
        words.advise(&[USE_G1]);
    }
}
