use pausetrail_report::ChainEnd;

use crate::findings::prelude::*;

/// The largest region that every JDK accepts.
const LARGEST_REGION: Bytes = Bytes::from_mib(32);
/// G1 cannot work with a heap of only a few regions.
const FEWEST_REGIONS: f64 = 32.0;

facts! {
    struct HumongousPressure {
        /// Of the collections in the worst stretch.
        share: Share,
        full_gc_climbs: u64,
        most_held: Option<Bytes>,
    }
}

impl Rule for HumongousPressure {
    const DEFINITION: Definition = Definition {
        diagnosis: "Large objects",
        title: "Humongous allocations drive G1",
        meaning: "An object of half a region or more goes straight into whole, adjacent regions \
            of the old generation. Many of them start marking cycles early, waste the ends of \
            regions, and can fail for want of adjacent space.",
        does_not_prove: "Which objects they are, or that they live long.",
        refuted_by: "Collections that keep this cause after the arrays are split or the regions \
            enlarged.",
        stage: Stage::Cause,
        explains: &[
            HeapExhaustion,
            EvacuationFailure,
            AbortedMarking,
            FullGcFallback,
            GcOverhead,
            OomHeap,
            OomGcOverhead,
        ],
    };

    fn criteria() -> String {
        format!(
            "A warning when humongous allocations lead to {DRIVING_CAUSE} of the unrequested Full \
             GCs, or start that share of the collections and one comes every {FREQUENT_INTERVAL} \
             or sooner. A note from {NOTABLE_CAUSE}, or from one Full GC."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let humongous = |pause: &Pause| pause.cause == Some(Cause::G1Humongous);
        let impact = Impact::of_pauses(context, humongous)?;
        let share = impact.share_of_collections(context)?;
        let full_gc_climbs = context.climbs_from(Trigger::HumongousAllocation).count() as u64;
        let held =
            context.pauses.iter().filter_map(|pause| Some(pause.humongous()?.before())).max();
        let drives = share >= DRIVING_CAUSE && impact.is_frequent();
        // In a heap that has filled with small objects, a large one fails now and then too.
        let forced =
            context.climbs().iter().filter(|climb| climb.end > ChainEnd::Completed).count();
        let of_forced = Share::of_counts(full_gc_climbs as usize, forced);
        let severity = warning_if(drives || of_forced >= Some(DRIVING_CAUSE));
        let notable = full_gc_climbs > 0 || (share >= NOTABLE_CAUSE && impact.count >= RECURRING);
        notable.then(|| impact.finding(severity, Self { share, full_gc_climbs, most_held: held }))
    }

    fn tell(&self, words: &mut Words) {
        words.takeaway = Some("Look for arrays and buffers of half a G1 region or more.");
        words.open(format!("humongous allocations started {}", words.counted("collection")));
        words.say(format!("They were {} of the collections at the time.", roughly(self.share)));
        if self.full_gc_climbs > 0 {
            words.say(format!("A Full GC followed {}.", times(self.full_gc_climbs)));
        }
        let setup = &words.jvm.setup;
        if let Some(region) = setup.region_size {
            let half = region.scaled(0.5);
            words.say(format!("With regions of {region}, any object over {half} is humongous."));
        }
        if let Some(held) = self.most_held {
            words.say(format!("Such objects held up to {held}."));
        }
        words.advise(&[ALLOCATION_PROFILE, CHUNK_ARRAYS]);
        let larger = setup.region_size.map(|region| region.scaled(4.0).min(LARGEST_REGION));
        let fits =
            |region: Bytes| setup.max_heap.is_none_or(|it| it >= region.scaled(FEWEST_REGIONS));
        if larger.is_none_or(|larger| Some(larger) > setup.region_size && fits(larger)) {
            words.advise_size(LARGER_REGIONS, larger);
        }
    }
}
