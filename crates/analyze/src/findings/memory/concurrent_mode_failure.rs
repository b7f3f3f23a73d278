use crate::chains::overtaken_cycle;
use crate::findings::prelude::*;

facts! {
    struct ConcurrentModeFailure {
        old_after: Option<Share>,
        /// The log did not say so: a Full GC ran inside a cycle.
        inferred: bool,
        /// All the Full GCs that the heap forced, these among them.
        full_gcs: u64,
    }
}

impl Rule for ConcurrentModeFailure {
    const DEFINITION: Definition = Definition {
        diagnosis: "CMS is too late",
        title: "Concurrent mode failure: CMS lost the race with promotion",
        meaning: "The old generation filled before the running CMS cycle finished, so the JVM \
            stopped and compacted it on one thread.",
        does_not_prove: "That the heap is too small: the cycle may only have started too late, or \
            had too little CPU.",
        refuted_by: "Failures that go on when cycles start earlier, which would point at the live \
            set.",
        stage: Stage::Fallback,
        explains: &[GcOverhead],
    };

    fn criteria() -> String {
        "CMS reports a concurrent mode failure, or an unrequested Full GC cuts a cycle short."
            .to_owned()
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let stated = |pause: &Pause| pause.marks.contains(Marks::CONCURRENT_MODE_FAILURE);
        let cut_in = |pause: &Pause| {
            context.uses(Collector::Cms)
                && context.jvm.jdk.surely_at_least(9)
                && overtaken_cycle(context, pause).is_some()
        };
        let forced = context.full_gcs().filter(|pause| is_forced_full(pause));
        let failures: Vec<_> =
            forced.clone().filter(|pause| stated(pause) || cut_in(pause)).collect();
        let impact = Impact::of(context, failures.iter().copied())?;
        let fullness = failures.iter().filter_map(|pause| pause.old()?.fullness_after());
        let facts = Self {
            old_after: median(fullness.map(|full| full.0).collect()).map(Share),
            full_gcs: forced.count() as u64,
            inferred: !failures.iter().any(|pause| stated(pause)),
        };
        Some(impact.finding(impact.failure(), facts))
    }

    fn tell(&self, words: &mut Words) {
        let stopped = words.up_to();
        let fulls = match words.extent.count {
            count if count < self.full_gcs => {
                format!("{} of {} ({stopped})", Count(count), plural(self.full_gcs, "Full GC"))
            }
            _ => format!("{} of {stopped}", words.counted("Full GC")),
        };
        words.open(format!("concurrent mode failure forced {fulls}"));
        if self.inferred {
            words.say("This is inferred from a Full GC inside a cycle: the log does not name it.");
        }
        if let Some(full) = self.old_after.map(roughly) {
            let one = if words.extent.count > 1 { "A typical one" } else { "It" };
            words.say(format!("{one} left the old generation {full} full."));
        }
        if self.old_after.is_none_or(|full| full < FULL_HEAP) {
            words.takeaway = Some("The old generation filled before CMS had finished its cycle.");
            words.advise(&[EARLIER_CYCLES]);
        }
        words.advise_more_heap(None);
        words.advise(&[USE_G1]);
    }
}
