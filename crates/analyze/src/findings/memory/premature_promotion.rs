use crate::findings::prelude::*;

facts! {
    struct PrematurePromotion {
        /// Of the young collections. Absent where the log shows neither ages nor survivor space.
        overflowing: Option<Share>,
        /// Of what left the young generation.
        promoted: Share,
        /// Of what was promoted.
        died: Share,
        old_collections: u64,
 /// Survivors overflow at age 1, and no old collection shows what became of them.
 unproven: bool,
 }
}

impl Rule for PrematurePromotion {
    const DEFINITION: Definition = Definition {
        diagnosis: "Premature promotion",
        title: "Objects are promoted only to die",
        meaning: "Survivor space overflows, so objects that would soon die reach the old \
            generation, where collecting them costs far more.",
        does_not_prove: "That larger survivor spaces would hold them for long enough.",
        refuted_by: "As much promotion with larger survivor spaces: the objects then simply live \
            too long for the young generation.",
        stage: Stage::Cause,
        explains: &[
            PromotionFailure,
            PromotionGuarantee,
            ConcurrentModeFailure,
            LongPauses,
            GcOverhead,
        ],
    };

    fn criteria() -> String {
        format!(
            "Over {PROMOTION_COLLECTIONS} or more young collections, most overflow the survivor \
             space, {HEAVY_PROMOTION} of the young generation is promoted, and old collections \
             show that most of it died. A warning when those come every {FREQUENT_INTERVAL} or \
             sooner, in a heap that has stopped growing. Where overflow is not logged, a note from \
             twice the promotion, and a warning from {EXTREME_PROMOTION}. With less to go by, a \
             note when {DOMINANT_CAUSE} of the young collections overflow at age 1, and a warning \
             when {RECURRING} or more after the first {STARTUP} also promote that much."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        // A leak or a full heap overflows the survivor space as a mere side effect.
        let filling = context.has_problem(HeapExhaustion) || context.has_problem(LiveSetGrowth);
        if filling {
            return None;
        }
        Self::shown_by_old_collections(context).or_else(|| Self::shown_by_ages(context))
    }

    fn tell(&self, words: &mut Words) {
        if self.unproven { self.tell_of_ages(words) } else { self.tell_of_deaths(words) }
    }
}

impl PrematurePromotion {
    fn shown_by_ages(context: &Context) -> Option<Detection<Self>> {
        let at_age_one = |pause: &&Pause| {
            pause.tenuring().is_some_and(|table| table.threshold == 1 && table.max_threshold > 1)
                && pause
                    .detail
                    .as_ref()
                    .and_then(|it| it.survivor?.fullness_after())
                    .is_none_or(|it| it >= MOST)
        };
        let young: Vec<_> = young_collections(context).collect();
        let overflows: Vec<_> = young.iter().copied().filter(at_age_one).collect();
        let overflowing = Share::of_counts(overflows.len(), young.len())?;
        let (first, last) = (overflows.first()?, overflows.last()?);
        let emptied = overflows.iter().filter_map(|it| Some(it.young()?.freed())).sum();
        let moved: Bytes = overflows.iter().copied().filter_map(promoted).sum();
        let promoted = moved.share_of(emptied).unwrap_or_default();
        let count = overflows.len() as u64;
        // Old collections, where there are any, show what the promotion really costs.
        let is_all_there_is =
            context.live_set().is_empty() && !context.may_be_starting(first.start);
        let severity =
            warning_if(is_all_there_is && count >= RECURRING && promoted >= HEAVY_PROMOTION);
        let facts =
            Self { overflowing: Some(overflowing), promoted, unproven: true, ..Self::default() };
        let found = context.detection(severity, facts, &[first.place, last.place]);
        (overflowing >= DOMINANT_CAUSE && (moved > Bytes::ZERO || emptied == Bytes::ZERO))
            .then(|| found.during(first.span().union(last.span())).counting(count))
    }

    fn tell_of_ages(&self, words: &mut Words) {
        words.title = "Survivor space overflows at age 1".to_owned();
        words.open(format!(
            "survivor space overflowed at age 1 in {}",
            words.counted("young collection")
        ));
        if self.promoted > Share(0.0) {
            let promoted = roughly(self.promoted);
            words.say(format!("They moved {promoted} of the young generation to the old one."));
        }
        words.say("Objects get one collection to die in; whether a second would do is not shown.");
        words.advise(&[LARGER_SURVIVORS, ALLOCATION_PROFILE]);
    }

    fn shown_by_old_collections(context: &Context) -> Option<Detection<Self>> {
        let floor = context.live_set().last()?;
        let moves = young_collections(context)
            .filter_map(|pause| Some((pause, promoted(pause)?, pause.young()?.freed())));
        let moves: Vec<_> = moves.collect();
        // The first collection only sets the level that later floors are compared with.
        let (&(first, ..), moves) = moves.split_first()?;
        let (&(last, ..), collections) = (moves.last()?, moves.len() as u64);
        let &(heaviest, ..) = moves.iter().rev().max_by_key(|(_, moved, _)| moved)?;
        let emptied = moves.iter().map(|&(.., emptied)| emptied).sum();
        let moved =
            |moves: &[(_, Bytes, _)]| moves.iter().map(|&(_, moved, _)| moved).sum::<Bytes>();
        let promoted = moved(moves).share_of(emptied)?;
        let until_floor = &moves[..moves.partition_point(|(pause, ..)| pause.start <= floor.at)];
        let (before_floor, stayed) = (moved(until_floor), floor.size - heap_after(first)?);
        let died = (before_floor - stayed).share_of(before_floor)?;
        let overflows = moves.iter().filter_map(|(pause, ..)| survivors_overflowed(pause));
        let overflowing =
            Share::of_counts(overflows.clone().filter(|&it| it).count(), overflows.count());
        let heavy = match overflowing {
            Some(overflowing) => overflowing >= MOST && promoted >= HEAVY_PROMOTION,
            None => promoted.0 >= HEAVY_PROMOTION.0 * 2.0,
        };
        let old_collections = context.live_set().len() as u64;
        let frequent = !context.period.is_rarer_than(old_collections, FREQUENT_INTERVAL);
        let shown = overflowing.is_some() || promoted >= EXTREME_PROMOTION;
        // The survivor spaces grow with the heap.
        let halfway =
            context.pauses.get(context.pauses.len() / 2).and_then(|it| it.heap?.capacity());
        let severity = warning_if(frequent && shown && !context.has_grown_since(halfway));
        let facts = Self { overflowing, promoted, died, old_collections, unproven: false };
        let found = context.detection(severity, facts, &[heaviest.place, floor.place]);
        (collections >= PROMOTION_COLLECTIONS && heavy && died >= MOST)
            .then(|| found.during(first.span().union(last.span())).counting(collections))
    }

    fn tell_of_deaths(&self, words: &mut Words) {
        let (promoted, died) = (roughly(Share(self.promoted.0 * self.died.0)), roughly(self.died));
        words.takeaway = Some("Objects that would soon die need more survivor space to do it in.");
        words.open(format!(
            "{promoted} of what was allocated reached the old generation only to die"
        ));
        let young = words.counted("young collection");
        match self.overflowing.map(roughly) {
            Some(share) => words.say(format!("Survivor space overflowed in {share} of {young}.")),
            None => words.say("The log does not show whether survivor space overflowed."),
        }
        let old = plural(self.old_collections, "old collection");
        words.say(format!("It took {old} to find that {died} of the promoted bytes were garbage."));
        words.advise(&[LARGER_SURVIVORS, ALLOCATION_PROFILE]);
        if self.overflowing.is_none() {
            words.advise(&[AGE_LOG]);
        }
    }
}

fn young_collections<'a>(context: &Context<'_, 'a>) -> impl Iterator<Item = &'a Pause> {
    let young = context.pauses_of(PauseKind::Young);
    young.filter(|pause| !is_requested(pause) && !failed_evacuation(pause))
}
