use crate::findings::prelude::*;

facts! {
    struct OldGenerationFragmented {
        /// These four are of the failure that had most room.
        free: Bytes,
        capacity: Bytes,
        largest_block: Option<Bytes>,
        left_by_full_gc: Option<Bytes>,
        /// The whole young generation would have fitted, so no burst of survivors explains it.
        certain: bool,
    }
}

impl Rule for OldGenerationFragmented {
    const DEFINITION: Definition = Definition {
        diagnosis: "Old generation fragmented",
        title: "The old generation has room, but only in small pieces",
        meaning: "CMS does not compact, so its free space breaks up over time. A promotion then \
            fails with room to spare, and a Full GC compacts on one thread. A larger heap only \
            makes that Full GC later and longer.",
        does_not_prove: "Which objects break the space up.",
        refuted_by: "A burst of survivors larger than the free space, at the time of the failure.",
        stage: Stage::Cause,
        explains: &[PromotionFailure, ConcurrentModeFailure, FullGcFallback, GcOverhead],
    };

    fn criteria() -> String {
        format!(
            "Under CMS a promotion fails while {FRAGMENTED_FREE} of the old generation is free, \
             and that is more than the young generation held or {FRAGMENTED_PROMOTIONS} times the \
             largest promotion of any other collection. Its severity is that of the failures."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        if !context.uses(Collector::Cms) {
            return None;
        }
        let ordinary = context.pauses.iter().filter(|pause| !failed_promotion(pause));
        let largest = ordinary.filter_map(promoted).max();
        let all_would_fit = |pause: &Pause| {
            free_old(pause).zip(pause.young()).is_some_and(|(free, young)| free > young.before())
        };
        let had_room = |pause: &Pause| {
            let (free, capacity) = (free_old(pause)?, pause.old()?.capacity()?);
            let ample = largest.is_some_and(|it| free >= it.scaled(FRAGMENTED_PROMOTIONS));
            Some(free.share_of(capacity)? >= FRAGMENTED_FREE && (ample || all_would_fit(pause)))
        };
        let failed = context.pauses.iter().filter(|pause| failed_promotion(pause));
        let failed: Vec<_> = failed
            .filter(|pause| had_room(pause) == Some(true) && !context.is_part_of_exhaustion(pause))
            .collect();
        let impact = Impact::of(context, failed.iter().copied())?;
        let roomiest = failed.iter().max_by_key(|pause| free_old(pause))?;
        let facts = Self {
            free: free_old(roomiest)?,
            capacity: roomiest.old()?.capacity()?,
            largest_block: roomiest.detail.as_ref()?.largest_free_block,
            left_by_full_gc: heap_after(roomiest).filter(|_| roomiest.is_full()),
            certain: all_would_fit(roomiest),
        };
        Some(impact.finding(impact.failure(), facts).citing(context.locate(&[roomiest.place])))
    }

    fn tell(&self, words: &mut Words) {
        let Self { free, capacity, .. } = *self;
        let (often, stopped) = (words.times(), words.up_to());
        let most = if words.extent.count > 1 { "up to " } else { "" };
        words.open(format!(
            "promotion failed {often} with {most}{free} of {capacity} free, and stopped the JVM \
             for {stopped}"
        ));
        if let Some(block) = self.largest_block {
            words.say(format!("The largest free block was about {block}."));
        }
        if !self.certain {
            words.diagnosis = "Old generation likely fragmented".to_owned();
            words.say("No other young collection promoted nearly that much.");
        }
        if let Some(left) = self.left_by_full_gc {
            words.say(format!("The Full GC left {left} in use."));
        }
        words.takeaway = Some("CMS does not compact, so a larger heap would only put this off.");
        words.advise(&[EARLIER_CYCLES, USE_G1]);
    }
}
