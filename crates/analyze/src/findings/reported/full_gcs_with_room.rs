use crate::findings::prelude::*;

facts! {
    struct FullGcsWithRoom {
        /// The fullest that any reading found it.
        old_fullness: Share,
    }
}

impl Rule for FullGcsWithRoom {
    const DEFINITION: Definition = Definition {
        diagnosis: "Likely calls to System.gc()",
        title: "Full GCs run while the heap has room",
        meaning: "Counters show Full GCs that the old generation gives no reason for. Something \
            asks for them: System.gc(), direct buffers at their limit, or a full metaspace.",
        does_not_prove: "Which of those it is, since these counters name no cause.",
        refuted_by: "Allocation Failure as their cause, which would point at very large arrays.",
        stage: Stage::Cause,
        explains: &[GcOverhead, FullGcFallback],
    };

    fn criteria() -> String {
        format!(
            "Counters that name no cause show {RECURRING} or more Full GCs, and no more than twice \
             as many young collections, while the old generation stays under {HALF_FULL} full. \
             A warning, unless they are known to take under {NEEDLESS_SHARE} of the time."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let counters = context.counters().filter(|it| it.causes.is_empty())?;
        let (fulls, lost) = counters.sum_of(Counted::FullPauses)?;
        let (young, _) = counters.sum_of(Counted::YoungPauses)?;
        let old = counters.space(Space::Old).filter(|old| old.highest < HALF_FULL)?;
        let share = counters.length.and_then(|length| lost.share_of(length));
        let severity = warning_if(share.is_none_or(|share| share >= NEEDLESS_SHARE));
        // With many young collections between them, it could have filled between two readings.
        let is_unexplained = fulls >= RECURRING && young <= fulls.saturating_mul(2);
        let facts = Self { old_fullness: old.highest };
        context.counted(severity, facts, fulls, Some(lost)).filter(|_| is_unexplained)
    }

    fn tell(&self, words: &mut Words) {
        let (fulls, old) = (words.counted("Full GC"), roughly(self.old_fullness));
        words.open(format!("{fulls} ran with the old generation at most {old} full"));
        words
            .say("Direct buffers at their limit call it too, and a full metaspace looks the same.");
        words.takeaway = Some("The heap is not short of room, so a larger one will not help.");
        words.advise(&[LAST_CAUSE, REMOVE_THE_CALL, SYSTEM_GC_CALLER]);
    }
}
