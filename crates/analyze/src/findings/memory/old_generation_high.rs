use pausetrail_report::Space;

use crate::findings::prelude::*;

facts! {
    struct OldGenerationHigh {
        fullness: Share,
        cycle_pauses: Option<u64>,
    }
}

impl Rule for OldGenerationHigh {
    const DEFINITION: Definition = Definition {
        id: "old-generation-high",
        title: "The old generation looks full: watch it, do not dump yet",
        meaning: "Counters show a high percentage for the old generation, but no Full GC. The \
            figure includes garbage and is of committed space, which may still grow.",
        does_not_prove: "A leak, or that the heap is nearly full.",
        refuted_by: "A Full GC count that starts to rise while the percentage stays high.",
        stage: Stage::Caveat,
    };

    fn criteria() -> String {
        format!("With counters alone, the old generation is {HIGH_OLD} full and no Full GC ran.")
    }

    fn check(case: &Case) -> Option<Detection<Self>> {
        let counters = case.counters()?;
        let old = counters.space(Space::Old).filter(|old| old.last >= HIGH_OLD)?;
        counters.sum(|counts| counts == Counted::FullPauses).filter(|&(fulls, _)| fulls == 0)?;
        let cycle_pauses = counters.sum(|counts| counts == Counted::CyclePauses);
        let facts = Self { fullness: old.last, cycle_pauses: cycle_pauses.map(|(count, _)| count) };
        Some(Detection::undated(Severity::Note, facts, vec![counters.location.clone()]))
    }

    fn tell(&self, words: &mut Words) {
        words.open(format!("the old generation stood at {} with no Full GC", self.fullness));
        if let Some(pauses @ 1..) = self.cycle_pauses {
            let pauses = plural(pauses, "pause");
            words.say(format!("Concurrent cycles are at work: they made {pauses} meanwhile."));
        }
        words.advise(&[WATCH_COUNTERS]);
    }
}
