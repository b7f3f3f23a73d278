use crate::chains::overtaken_cycle;
use crate::findings::prelude::*;

facts! {
    struct AbortedMarking {
        started: u64,
    }
}

impl Rule for AbortedMarking {
    const DEFINITION: Definition = Definition {
        id: "aborted-marking",
        title: "The heap filled before marking finished",
        meaning: "A Full GC cut a G1 marking cycle short, so the work was lost. Marking began too \
            late or ran too slowly for the rate at which the old generation fills.",
        does_not_prove: "That earlier marking would have been enough: it frees only garbage.",
        refuted_by: "Full GCs that free little, which would put it down to the live set.",
        stage: Stage::Failure,
    };

    fn criteria() -> String {
        "An unrequested Full GC overtakes a marking cycle of G1, and the heap is not exhausted."
            .to_owned()
    }

    fn check(case: &Case) -> Option<Detection<Self>> {
        let fulls = case.pauses.iter().filter(|it| is_forced_full(it) && case.uses(Collector::G1));
        let fulls = fulls.filter(|pause| !case.is_part_of_exhaustion(pause));
        let cycles = fulls.filter_map(|pause| Some((overtaken_cycle(case, pause)?, pause)));
        let aborts = cycles.map(|(cycle, pause)| Hit::instant(pause.start, cycle.place));
        let toll = Toll::of(case, aborts)?;
        let started = case.report.metrics.cycles.map_or(0, |cycles| cycles.started);
        Some(toll.finding(warning_if(toll.count >= RECURRING), Self { started }))
    }

    fn tell(&self, words: &mut Words) {
        words.follows =
            &["live-set-growth", "tight-heap", "humongous-pressure", "evacuation-failure"];
        let cycles = plural(self.started.max(words.extent.count), "marking cycle");
        words.open(format!("{} of {cycles} did not finish in time", Count(words.extent.count)));
        words.advise(&[EARLIER_CYCLES, THROTTLING]);
    }
}
