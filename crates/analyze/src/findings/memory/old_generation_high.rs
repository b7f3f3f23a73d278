use pausetrail_report::Space;

use super::rise::{last_old_collection, rising_use};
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
        id: FindingId::OldGenerationHigh,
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
             after young collections rises steadily to {HALF_FULL} of the heap, and the log has no \
             old collection. Always a note."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        counted(context).or_else(|| logged(context))
    }

    fn tell(&self, words: &mut Words) {
        let fullness = self.fullness;
        if let Some((first, last)) = self.first.zip(self.last) {
            words.title = "The old generation is filling: watch it, do not dump yet".to_owned();
            words.open(format!(
                "use after young collections rose from {first} to {last}, with no old collection \
                 yet to tell a leak from garbage"
            ));
            words.say(format!("That is {} of the heap.", roughly(fullness)));
        } else {
            words.open(format!("the old generation stood at {fullness} with no Full GC"));
        }
        if let Some(pauses @ 1..) = self.cycle_pauses {
            let pauses = plural(pauses, "pause");
            words.say(format!("Concurrent cycles are at work: they made {pauses} meanwhile."));
        }
        words.advise(&[WATCH_COUNTERS]);
    }
}

fn counted(context: &Context) -> Option<Detection<OldGenerationHigh>> {
    let counters = context.counters()?;
    let old = counters.space(Space::Old).filter(|old| old.last >= HIGH_OLD)?;
    counters.sum(|counts| counts == Counted::FullPauses).filter(|&(fulls, _)| fulls == 0)?;
    let cycle_pauses =
        counters.sum(|counts| counts == Counted::CyclePauses).map(|(count, _)| count);
    let facts = OldGenerationHigh { fullness: old.last, cycle_pauses, first: None, last: None };
    context.counted(Severity::Note, facts, 1, None)
}

fn logged(context: &Context) -> Option<Detection<OldGenerationHigh>> {
    let until = context.span.filter(|_| last_old_collection(context).is_none())?.to;
    let floors = rising_use(context, until)?;
    let (first, last) = (floors.first()?, floors.last()?);
    let fullness = context.fullness(last).filter(|&fullness| fullness >= HALF_FULL)?;
    let risen = (last.size - first.size).share_of(context.ceiling(last.capacity)?)?;
    (risen >= LEAK_RISE).then(|| Detection {
        severity: Severity::Note,
        facts: OldGenerationHigh {
            fullness,
            cycle_pauses: None,
            first: Some(first.size),
            last: Some(last.size),
        },
        extent: Extent::during(Span::new(first.at, last.at)),
        evidence: context.locate(&[first.place, last.place]),
    })
}
