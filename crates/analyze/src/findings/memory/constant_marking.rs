use pausetrail_model::{Cycle, CycleScope};

use crate::findings::prelude::*;

facts! {
    struct ConstantMarking {
        running: Share,
    }
}

impl Rule for ConstantMarking {
    const DEFINITION: Definition = Definition {
        id: FindingId::ConstantMarking,
        diagnosis: "Constant marking",
        title: "Concurrent cycles run back to back",
        meaning: "The collector is nearly always marking. That takes CPU from the application, \
            which no pause figure shows, and leaves no slack for a burst.",
        does_not_prove: "That the application is slowed: there may be CPUs to spare.",
        refuted_by: "Cycles that stay back to back with a larger heap.",
        stage: Stage::Symptom,
        explains: &[],
    };

    fn criteria() -> String {
        format!(
            "{CONSTANT_MARKING_CYCLES} or more cycles over the whole heap run for \
             {CONSTANT_MARKING_SHARE} of the observed time. Always a note."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let whole = |cycle: &&Cycle| cycle.scope == CycleScope::Whole && cycle.duration.is_some();
        let cycles: Vec<_> = context.cycles.iter().filter(whole).collect();
        let (first, last) = (cycles.first()?, cycles.last()?);
        let span = first.span().union(last.span());
        let running: Nanos = cycles.iter().filter_map(|cycle| cycle.duration).sum();
        let observed = context.report.metrics.observed.filter(|_| !context.crosses_gap(span))?;
        let running = running.min(observed).share_of(observed)?;
        let count = cycles.len() as u64;
        (count >= CONSTANT_MARKING_CYCLES && running >= CONSTANT_MARKING_SHARE).then(|| Detection {
            severity: Severity::Note,
            facts: Self { running },
            extent: Extent { count, ..Extent::during(span) },
            evidence: context.locate(&[first.place, last.place]),
        })
    }

    fn tell(&self, words: &mut Words) {
        let (cycles, running) = (words.counted("concurrent cycle"), roughly(self.running));
        words.open(format!("{cycles} kept the collector busy for {running} of the time"));
        if words.uses(Collector::G1) || words.uses(Collector::Cms) {
            words.say("A live set above the occupancy at which cycles start has this effect.");
        }
        words.advise_more_heap(None);
        words.advise(&[ALLOCATION_PROFILE]);
    }
}
