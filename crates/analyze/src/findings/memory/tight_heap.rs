use crate::findings::prelude::*;

facts! {
    struct TightHeap {
        live: Bytes,
        ceiling: Bytes,
    }
}

impl Rule for TightHeap {
    const DEFINITION: Definition = Definition {
        id: "tight-heap",
        title: "Live data nearly fills the heap",
        meaning: "The latest collections of the old generation all leave the heap nearly full, so \
            that the next burst of load has nowhere to go.",
        does_not_prove: "That it is a leak, or that all of it is needed: soft references are kept \
            until the last moment, and a concurrent cycle leaves some garbage.",
        refuted_by: "A Full GC that leaves well under three quarters of the heap in use.",
        stage: Stage::Cause,
    };

    fn criteria() -> String {
        format!(
            "The last {RECURRING} or more old collections each leave {TIGHT_HEAP} of the heap in \
             use, and neither growth nor exhaustion is reported."
        )
    }

    fn check(case: &Case) -> Option<Detection<Self>> {
        if case.has_problem("live-set-growth") || case.has_problem("heap-exhaustion") {
            return None;
        }
        let latest = case.sound_live_set().rev();
        let tight: Vec<_> = latest.take_while(|it| case.fullness(it) >= Some(TIGHT_HEAP)).collect();
        let (last, first) = (tight.first()?, tight.last()?);
        let count = tight.len() as u64;
        (count >= RECURRING).then_some(Detection {
            severity: Severity::Warning,
            facts: Self { live: last.size, ceiling: case.ceiling(last.capacity)? },
            extent: Extent { count, ..Extent::during(Span::new(first.at, last.at)) },
            evidence: case.locate(&[first.place, last.place]),
        })
    }

    fn tell(&self, words: &mut Words) {
        let Self { live, ceiling } = *self;
        words.follows = &["default-heap"];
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
