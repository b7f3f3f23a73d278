use crate::findings::prelude::*;

facts! {
    struct AllocationStall {
        /// Of the worst window, the share in which at least one thread waited.
        waiting_share: Option<Share>,
        live: Option<Bytes>,
        ceiling: Option<Bytes>,
    }
}

impl Rule for AllocationStall {
    const DEFINITION: Definition = Definition {
        diagnosis: "Allocation stalls",
        title: "Threads waited for ZGC to free memory",
        meaning: "The application allocated faster than ZGC could reclaim, so threads that needed \
            memory stood still. No pause figure includes that time.",
        does_not_prove: "That the live set is too large: a burst of allocation or too little CPU \
            for the collector does the same. Only the threads that allocated were held.",
        refuted_by: "Stalls that go on with ample headroom, which would point at CPU.",
        stage: Stage::Failure,
        explains: &[OomHeap, OomGcOverhead, SlowRequests],
    };

    fn criteria() -> String {
        "ZGC reports an allocation stall, or a cycle with that cause. Time in which \
         several threads wait counts once."
            .to_owned()
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        // A filter or a recording's settings can hide the stalls and leave the cycles they started.
        let started =
            context.cycles.iter().filter(|cycle| cycle.cause == Some(Cause::AllocationStall));
        let started = started.map(|cycle| Occurrence::instant(cycle.start, cycle.place));
        let impact = Impact::of_stalls(context, StallKind::Allocation)
            .or_else(|| Impact::of(context, started))?;
        let live = context.reliable_live_set().next_back();
        let facts = Self {
            waiting_share: context.is_timed().then(|| impact.peak().share),
            live: live.map(|point| point.size),
            ceiling: context.ceiling(live.and_then(|point| point.capacity)),
        };
        let negligible = impact.lost > Nanos::ZERO && impact.lost < NEGLIGIBLE_WAIT;
        Some(impact.finding(if negligible { Severity::Note } else { impact.failure() }, facts))
    }

    fn tell(&self, words: &mut Words) {
        words.takeaway = Some("ZGC's pauses stay tiny meanwhile, so pause metrics do not show it.");
        let (times, length) = (words.times(), words.extent.longest.map(|_| words.up_to()));
        let length = length.unwrap_or_else(|| "the length was not recorded".to_owned());
        words.open_plainly(format!("threads waited {times} for ZGC to free memory ({length})"));
        if let Some(share) = self.waiting_share.filter(|&share| share >= COSTLY_SHARE) {
            words.say(format!("At worst, some thread was waiting {} of the time.", roughly(share)));
        }
        if let Some((live, ceiling)) = self.live.zip(self.ceiling) {
            words.say(format!("The live set was {live} of {ceiling}."));
        }
        words.advise_more_heap(self.ceiling);
        if !words.jvm.setup.generational {
            words.advise(&[GENERATIONAL_ZGC]);
        }
        words.advise(&[ALLOCATION_PROFILE, THROTTLING]);
    }
}
