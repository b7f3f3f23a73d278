use pausetrail_model::StallKind;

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
        id: "allocation-stall",
        title: "Threads waited for ZGC to free memory",
        meaning: "The application allocated faster than ZGC could reclaim, so threads that needed \
            memory stood still. No pause figure includes that time.",
        does_not_prove: "That the live set is too large: a burst of allocation or too little CPU \
            for the collector does the same. Only the threads that allocated were held.",
        refuted_by: "Stalls that go on with ample headroom, which would point at CPU.",
        stage: Stage::Failure,
    };

    fn criteria() -> String {
        "ZGC reports an allocation stall. Time in which several threads wait counts once.".into()
    }

    fn check(case: &Case) -> Option<Detection<Self>> {
        let toll = Toll::of_stalls(case, StallKind::Allocation)?;
        let live = case.sound_live_set().next_back();
        let facts = Self {
            waiting_share: case.is_timed().then(|| toll.peak().share),
            live: live.map(|point| point.size),
            ceiling: case.ceiling(live.and_then(|point| point.capacity)),
        };
        Some(toll.finding(toll.failure(), facts))
    }

    fn tell(&self, words: &mut Words) {
        words.follows = &["live-set-growth", "tight-heap", "default-heap"];
        words.moral = Some("ZGC's pauses stay tiny meanwhile, so pause metrics do not show it.");
        let (times, length) = (words.times(), words.up_to());
        words.open_plainly(format!("threads waited {times} for ZGC to free memory, for {length}"));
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
        words.advise(&[EARLIER_CYCLES, ALLOCATION_PROFILE, THROTTLING]);
    }
}
