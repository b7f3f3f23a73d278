use crate::findings::prelude::*;
use crate::metrics::promoted;

facts! {
    struct PrematurePromotion {
        /// Of the young collections. Absent where the log shows neither ages nor survivor space.
        overflowing: Option<Share>,
        /// Of what left the young generation.
        promoted: Share,
        /// Of what was promoted.
        died: Share,
        old_collections: u64,
    }
}

impl Rule for PrematurePromotion {
    const DEFINITION: Definition = Definition {
        id: FindingId::PrematurePromotion,
        diagnosis: "Premature promotion",
        title: "Objects are promoted only to die",
        meaning: "Survivor space overflows, so objects that would soon die reach the old \
            generation, where collecting them costs far more.",
        does_not_prove: "That larger survivor spaces would hold them for long enough.",
        refuted_by: "As much promotion with larger survivor spaces: the objects then simply live \
            too long for the young generation.",
        stage: Stage::Cause,
        explains: &[
            FindingId::PromotionFailure,
            FindingId::PromotionGuarantee,
            FindingId::ConcurrentModeFailure,
            FindingId::LongPauses,
            FindingId::GcOverhead,
        ],
    };

    fn criteria() -> String {
        format!(
            "Over {PROMOTION_COLLECTIONS} or more young collections, most overflow the survivor \
             space, {HEAVY_PROMOTION} of the young generation is promoted, and old collections \
             show that most of it died. A warning when those come every {FREQUENT_INTERVAL} or \
             sooner, in a heap that has stopped growing. Where overflow is not logged, a note from \
             twice the promotion, and a warning from {EXTREME_PROMOTION}."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        // A leak or a full heap overflows the survivor space as a mere side effect.
        let filling = context.has_problem(FindingId::HeapExhaustion)
            || context.has_problem(FindingId::LiveSetGrowth);
        let floor = context.live_set().last().filter(|_| !filling)?;
        let young = context.pauses.iter().filter(|pause| pause.kind == PauseKind::Young);
        let young = young.filter(|pause| !is_requested(pause) && !failed_evacuation(pause));
        let flow = Flow::of(young, floor.at)?;
        let promoted = flow.promoted.share_of(flow.emptied)?;
        let stayed = floor.size - heap_after(flow.first)?;
        let died = (flow.promoted_before_floor - stayed).share_of(flow.promoted_before_floor)?;
        let overflowing = Share::of_counts(flow.overflows, flow.with_survivors);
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
        (flow.collections >= PROMOTION_COLLECTIONS && heavy && died >= MOST).then(|| Detection {
            severity: warning_if(frequent && shown && !context.has_grown_since(halfway)),
            facts: Self { overflowing, promoted, died, old_collections },
            extent: Extent {
                count: flow.collections,
                ..Extent::during(flow.first.span().union(flow.last.span()))
            },
            evidence: context.locate(&[flow.heaviest.1.place, floor.place]),
        })
    }

    fn tell(&self, words: &mut Words) {
        let (promoted, died) = (roughly(Share(self.promoted.0 * self.died.0)), roughly(self.died));
        words.moral = Some("Objects that would soon die need more survivor space to do it in.");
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
        words.advise(&[LARGER_SURVIVORS, AGE_LOG, ALLOCATION_PROFILE]);
    }
}

/// What young collections moved, over those that say.
struct Flow<'a> {
    first: &'a Pause,
    last: &'a Pause,
    heaviest: (Bytes, &'a Pause),
    collections: u64,
    with_survivors: usize,
    overflows: usize,
    emptied: Bytes,
    promoted: Bytes,
    promoted_before_floor: Bytes,
}

impl<'a> Flow<'a> {
    fn of(young: impl Iterator<Item = &'a Pause>, floor: pausetrail_model::Moment) -> Option<Self> {
        let mut moves = young.filter_map(|pause| Some((pause, promoted(pause)?, pause.young()?)));
        // The first collection only sets the level that later floors are compared with.
        let (first, ..) = moves.next()?;
        let mut flow = Self {
            first,
            last: first,
            heaviest: (Bytes::ZERO, first),
            collections: 0,
            with_survivors: 0,
            overflows: 0,
            emptied: Bytes::ZERO,
            promoted: Bytes::ZERO,
            promoted_before_floor: Bytes::ZERO,
        };
        for (pause, promoted, young) in moves {
            let overflowed = overflowed(pause);
            flow.last = pause;
            flow.collections += 1;
            flow.with_survivors += usize::from(overflowed.is_some());
            flow.overflows += usize::from(overflowed == Some(true));
            flow.emptied += young.freed();
            flow.promoted += promoted;
            if pause.start <= floor {
                flow.promoted_before_floor += promoted;
            }
            if promoted > flow.heaviest.0 {
                flow.heaviest = (promoted, pause);
            }
        }
        Some(flow)
    }
}

fn overflowed(pause: &Pause) -> Option<bool> {
    let by_age = pause
        .tenuring()
        .map(|table| table.threshold < table.max_threshold && table.threshold <= LOW_TENURING_AGE);
    let fullness = pause.detail.as_ref()?.survivor.and_then(|space| space.fullness_after());
    by_age.max(fullness.map(|fullness| fullness >= FULL_SURVIVOR))
}
