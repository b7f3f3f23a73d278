use crate::findings::prelude::*;

facts! {
    struct DegeneratedGc {
        upgraded_to_full: u64,
    }
}

impl Rule for DegeneratedGc {
    const DEFINITION: Definition = Definition {
        diagnosis: "Degenerated GCs",
        title: "Shenandoah finished cycles with the application stopped",
        meaning: "An allocation failed while a cycle was running, so Shenandoah stopped every \
            thread to finish it. The phase in brackets says where that happened, not why.",
        does_not_prove: "That the live set is too large: a burst of allocation or too little CPU \
            for the collector does the same.",
        refuted_by: "Degenerated cycles that go on with ample headroom, which would point at CPU.",
        stage: Stage::Failure,
        explains: &[FullGcFallback, GcOverhead, OomHeap, OomGcOverhead],
    };

    fn criteria() -> String {
        format!("Shenandoah runs a degenerated pause. Only a note under {NEGLIGIBLE_WAIT} in all.")
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let impact = Impact::of(context, context.pauses_of(PauseKind::Degenerated))?;
        let upgraded =
            context.pauses.iter().filter(|it| it.marks.contains(Marks::UPGRADED_TO_FULL));
        let severity =
            if impact.lost < NEGLIGIBLE_WAIT { Severity::Note } else { impact.failure() };
        Some(impact.finding(severity, Self { upgraded_to_full: upgraded.count() as u64 }))
    }

    fn tell(&self, words: &mut Words) {
        words.takeaway = Some("Shenandoah needs more free heap or CPU, or less allocation.");
        let (often, length) = (words.times(), words.up_to());
        words
            .open(format!("allocation outran Shenandoah {often} and stopped the JVM for {length}"));
        if self.upgraded_to_full > 0 {
            let upgrades = times(self.upgraded_to_full);
            words.say(format!(
                "That was not enough {upgrades}, and a Full GC ran inside the pause."
            ));
        }
        words.advise_more_heap(None);
        words.advise(&[ALLOCATION_PROFILE, THROTTLING]);
    }
}
