use crate::findings::prelude::*;

facts! {
    struct TightHeap {
        live: Bytes,
        ceiling: Bytes,
    }
}

impl Rule for TightHeap {
    const DEFINITION: Definition = Definition {
        id: FindingId::TightHeap,
        diagnosis: "Heap too small",
        title: "Live data nearly fills the heap",
        meaning: "The latest collections of the old generation all leave the heap nearly full, so \
            that the next burst of load has nowhere to go.",
        does_not_prove: "That it is a leak, or that all of it is needed: soft references are kept \
            until the last moment, and a concurrent cycle leaves some garbage.",
        refuted_by: "A Full GC that leaves well under three quarters of the heap in use.",
        stage: Stage::Cause,
        explains: &[
            FindingId::HeapExhaustion,
            FindingId::EvacuationFailure,
            FindingId::PromotionFailure,
            FindingId::PromotionGuarantee,
            FindingId::ConcurrentModeFailure,
            FindingId::FullGcFallback,
            FindingId::AbortedMarking,
            FindingId::AllocationStall,
            FindingId::AllocationPacing,
            FindingId::DegeneratedGc,
            FindingId::ConstantMarking,
            FindingId::LongPauses,
            FindingId::GcOverhead,
            FindingId::OomHeap,
            FindingId::OomGcOverhead,
        ],
    };

    fn criteria() -> String {
        format!(
            "The last {RECURRING} or more old collections each leave {TIGHT_HEAP} of the heap in \
             use, and neither growth nor exhaustion is reported."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        if context.has_problem(FindingId::LiveSetGrowth)
            || context.has_problem(FindingId::HeapExhaustion)
        {
            return None;
        }
        let latest = context.sound_live_set().rev();
        let tight: Vec<_> =
            latest.take_while(|it| context.fullness(it) >= Some(TIGHT_HEAP)).collect();
        let (last, first) = (tight.first()?, tight.last()?);
        let count = tight.len() as u64;
        (count >= RECURRING).then_some(Detection {
            severity: Severity::Warning,
            facts: Self { live: last.size, ceiling: context.ceiling(last.capacity)? },
            extent: Extent { count, ..Extent::during(Span::new(first.at, last.at)) },
            evidence: context.locate(&[first.place, last.place]),
        })
    }

    fn tell(&self, words: &mut Words) {
        let Self { live, ceiling } = *self;
        words.moral = Some(super::TUNING_WILL_NOT_HELP);
        words.open(format!("live data held {live} of a {ceiling} heap"));
        words.say(format!(
            "The last {} all left it about as full.",
            words.counted("old collection")
        ));
        words.advise(&[CLASS_HISTOGRAM]);
        words.advise_more_heap(Some(ceiling));
    }
}
