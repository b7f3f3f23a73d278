use crate::chains::overtaken_cycle;
use crate::findings::prelude::*;
use crate::metrics::median;

facts! {
    struct ConcurrentModeFailure {
        old_after: Option<Share>,
        /// The log did not say so: a Full GC ran inside a cycle.
        inferred: bool,
    }
}

impl Rule for ConcurrentModeFailure {
    const DEFINITION: Definition = Definition {
        id: "concurrent-mode-failure",
        title: "CMS lost the race with promotion",
        meaning: "The old generation filled before the running CMS cycle finished, so the JVM \
            stopped and compacted it on one thread.",
        does_not_prove: "That the heap is too small: the cycle may only have started too late, or \
            had too little CPU.",
        refuted_by: "Failures that go on when cycles start earlier, which would point at the live \
            set.",
        stage: Stage::Fallback,
    };

    fn criteria() -> String {
        "CMS reports a concurrent mode failure, or an unrequested Full GC cuts a cycle short."
            .to_owned()
    }

    fn check(case: &Case) -> Option<Detection<Self>> {
        let stated = |pause: &Pause| pause.marks.contains(Marks::CONCURRENT_MODE_FAILURE);
        let cut_in = |pause: &Pause| {
            case.uses(Collector::Cms)
                && case.jvm.jdk.surely_at_least(9)
                && overtaken_cycle(case, pause).is_some()
        };
        let forced = case.pauses.iter().filter(|pause| is_forced_full(pause));
        let failures: Vec<_> = forced.filter(|pause| stated(pause) || cut_in(pause)).collect();
        let toll = Toll::of(case, failures.iter().copied())?;
        let fullness = failures.iter().filter_map(|pause| pause.old()?.fullness_after());
        let facts = Self {
            old_after: median(fullness.map(|full| full.0).collect()).map(Share),
            inferred: !failures.iter().any(|pause| stated(pause)),
        };
        Some(toll.finding(toll.failure(), facts))
    }

    fn tell(&self, words: &mut Words) {
        words.follows =
            &["live-set-growth", "tight-heap", "premature-promotion", "promotion-failure"];
        let stopped = words.up_to();
        words.open(format!("CMS fell back to {} of {stopped}", words.counted("Full GC")));
        if self.inferred {
            words.say("This is inferred from a Full GC inside a cycle: the log does not name it.");
        }
        if let Some(full) = self.old_after.map(roughly) {
            words.say(format!("A typical one left the old generation {full} full."));
        }
        if self.old_after.is_none_or(|full| full < FULL_HEAP) {
            words.advise(&[EARLIER_CYCLES]);
        }
        words.advise_more_heap(None);
        words.advise(&[USE_G1]);
    }
}
