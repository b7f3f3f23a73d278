use crate::chains::overtaken_cycle;
use crate::findings::prelude::*;

facts! {
    struct AbortedMarking {
        started: u64,
    }
}

impl Rule for AbortedMarking {
    const DEFINITION: Definition = Definition {
        diagnosis: "Marking is too late",
        title: "The heap filled before marking finished",
        meaning: "A Full GC cut a G1 marking cycle short, so the work was lost. Marking began too \
            late or ran too slowly for the rate at which the old generation fills.",
        does_not_prove: "That earlier marking would have been enough: it frees only garbage.",
        refuted_by: "Full GCs that free little, which would put it down to the live set.",
        stage: Stage::Failure,
        explains: &[FullGcFallback],
    };

    fn criteria() -> String {
        "An unrequested Full GC overtakes a marking cycle of G1, and the heap is not exhausted."
            .to_owned()
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let fulls =
            context.full_gcs().filter(|it| is_forced_full(it) && context.uses(Collector::G1));
        let fulls = fulls.filter(|pause| !context.is_part_of_exhaustion(pause));
        let cycles = fulls.filter_map(|pause| Some((overtaken_cycle(context, pause)?, pause)));
        let aborts = cycles.map(|(cycle, pause)| Occurrence::instant(pause.start, cycle.place));
        let impact = Impact::of(context, aborts)?;
        let started = context.report.metrics.cycles.map_or(0, |cycles| cycles.started);
        Some(impact.finding(warning_if(impact.count >= RECURRING), Self { started }))
    }

    fn tell(&self, words: &mut Words) {
        let cycles = plural(self.started.max(words.extent.count), "marking cycle");
        words.open(format!("{} of {cycles} did not finish in time", Count(words.extent.count)));
        words.advise(&[EARLIER_CYCLES, THROTTLING]);
    }
}
