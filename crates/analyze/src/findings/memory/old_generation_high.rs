use super::growth::from_to;
use crate::findings::prelude::*;

facts! {
    struct OldGenerationHigh {
        fullness: Share,
        cycle_pauses: Option<u64>,
        /// From a log: use after young collections, early and late.
        first: Option<Bytes>,
        last: Option<Bytes>,
    }
}

impl Rule for OldGenerationHigh {
    const DEFINITION: Definition = Definition {
        diagnosis: "Old generation filling",
        title: "The old generation looks full: watch it, do not dump yet",
        meaning: "The old generation looks full or keeps filling, but no collection has shown how \
            much of it is live. The figures include garbage, and committed space may still grow.",
        does_not_prove: "A leak, or that the heap is nearly full.",
        refuted_by: "Collections of the old generation that leave it as full.",
        stage: Stage::Caveat,
        explains: &[],
    };

    fn criteria() -> String {
        format!(
            "With counters alone, the old generation is {HIGH_OLD} full and no Full GC ran. Or use \
             after young collections rises steadily past all earlier use, by {UNCONFIRMED_RISE} of \
             the heap or to {HALF_FULL} of it, with no old collection since. Always a note."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        counted(context).or_else(|| logged(context))
    }

    fn tell(&self, words: &mut Words) {
        let fullness = self.fullness;
        if let Some((first, last)) = self.first.zip(self.last) {
            words.title = "The old generation is filling: watch it, do not dump yet".to_owned();
            let over = words.span().filter(|_| words.jvm.clock.is_timed()).map(Span::length);
            words.open(format!(
                "use after young collections rose {}, to {} of the heap, with no old collection \
                 yet to tell a leak from garbage",
                from_to(first, last, over),
                roughly(fullness)
            ));
        } else {
            words.open(format!("the old generation stood at {fullness} with no Full GC"));
        }
        if let Some(pauses @ 1..) = self.cycle_pauses {
            let pauses = plural(pauses, "pause");
            words.say(format!("Concurrent cycles are at work: they made {pauses} meanwhile."));
        }
        words.advise(&[WATCH_COUNTERS, MEASURE_LIVE_SET]);
    }
}

fn counted(context: &Context) -> Option<Detection<OldGenerationHigh>> {
    let counters = context.counters()?;
    let old = counters.space(Space::Old).filter(|old| old.last >= HIGH_OLD)?;
    counters.sum_of(Counted::FullPauses).filter(|&(fulls, _)| fulls == 0)?;
    let cycle_pauses = counters.sum_of(Counted::CyclePauses).map(|(count, _)| count);
    let facts = OldGenerationHigh { fullness: old.last, cycle_pauses, first: None, last: None };
    context.counted(Severity::Note, facts, 1, None)
}

fn logged(context: &Context) -> Option<Detection<OldGenerationHigh>> {
    let &HeapTrend { trend: Trend::Unconfirmed(rise), limit, .. } = context.heap_trend() else {
        return None;
    };
    let (fullness, risen) = (rise.last.size.share_of(limit)?, rise.growth().share_of(limit)?);
    let notable = risen >= UNCONFIRMED_RISE || (risen >= LEAK_RISE && fullness >= HALF_FULL);
    let (first, last) = (Some(rise.first.size), Some(rise.last.size));
    let facts = OldGenerationHigh { fullness, cycle_pauses: None, first, last };
    let found = context.detection(Severity::Note, facts, &[rise.first.place, rise.last.place]);
    notable.then(|| found.during(rise.span()))
}
