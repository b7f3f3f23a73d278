use crate::findings::prelude::*;

facts! {
    struct EvacuationFailure {
        full_gc_climbs: u64,
    }
}

impl Rule for EvacuationFailure {
    const DEFINITION: Definition = Definition {
        diagnosis: "Evacuation failure",
        title: "G1 ran out of room to copy into",
        meaning: "G1 had no free region for the survivors of a pause (to-space exhausted), and \
            left them in place. The pause is slow and frees little, and a Full GC becomes likely.",
        does_not_prove: "That the heap is full of live data: a burst of survivors or late marking \
            does the same.",
        refuted_by: "Failures that go on with more headroom and earlier marking, which would \
            point at the live set.",
        stage: Stage::Failure,
        explains: &[AbortedMarking, FullGcFallback, PrematurePromotion, GcOverhead],
    };

    fn criteria() -> String {
        "A pause reports an evacuation failure, other than for pinned objects alone.".to_owned()
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let impact = Impact::of_pauses(context, failed_evacuation)?;
        let full_gc_climbs = context.climbs_from(Trigger::EvacuationFailure).count() as u64;
        Some(impact.finding(impact.failure(), Self { full_gc_climbs }))
    }

    fn tell(&self, words: &mut Words) {
        words.takeaway =
            Some("That evacuation failure calls for more free heap, or earlier marking.");
        words.open(format!("G1 ran out of room to copy survivors {}", words.times()));
        if self.full_gc_climbs > 0 {
            words.say(format!("A Full GC followed {}.", times(self.full_gc_climbs)));
        }
        words.advise(&[LARGER_RESERVE, EARLIER_CYCLES]);
        words.advise_more_heap(None);
    }
}
