use crate::findings::prelude::*;

facts! {
    struct FullGcFallback {
        /// The most that any of them left in use.
        after: Option<Bytes>,
        ceiling: Option<Bytes>,
        /// By name, or by a failure just before.
        cause_stated: bool,
        from_counters: bool,
    }
}

impl Rule for FullGcFallback {
    const DEFINITION: Definition = Definition {
        diagnosis: "Full GCs",
        title: "A concurrent collector fell back to a Full GC",
        meaning: "G1, CMS and Shenandoah exist to avoid Full GCs. One that nobody asked for means \
            that free space ran out before their concurrent work had reclaimed it.",
        does_not_prove: "That the heap is too small, if the Full GC freed much of it: then the \
            garbage was there, and the collector came to it too late.",
        refuted_by: "A cause, in a more detailed log, that shows the collection was requested.",
        stage: Stage::Fallback,
        explains: &[GcOverhead, OomHeap, OomGcOverhead, SlowRequests],
    };

    fn criteria() -> String {
        "G1, CMS or Shenandoah runs a Full GC that was not requested and is not for class \
         metadata, and neither exhaustion nor a failure of CMS is reported."
            .to_owned()
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        [Collector::G1, Collector::Cms, Collector::Shenandoah]
            .into_iter()
            .find(|&collector| context.uses(collector))?;
        logged(context).or_else(|| counted(context))
    }

    fn tell(&self, words: &mut Words) {
        let length = phrase(" of ", words.extent.longest.map(|_| words.up_to()));
        words.open(format!("the collector fell back to {}{length}", words.counted("Full GC")));
        if let Some((after, ceiling)) = self.after.zip(self.ceiling) {
            words.say(format!("At most {after} of {ceiling} was still in use afterwards."));
        }
        if self.from_counters {
            words.say("Counters do not say why: a request or a tool's Full GC counts the same.");
            words.advise(&[GC_LOG_NOW]);
        } else if !self.cause_stated && !words.uses(Collector::Shenandoah) {
            words.say("The log gives no cause, so a call to System.gc() would look the same.");
        }
        if self.after.zip(self.ceiling).is_none_or(|(after, all)| after < all.scaled(FULL_HEAP.0)) {
            words.advise(&[EARLIER_CYCLES]);
        }
        words.advise_more_heap(self.ceiling);
    }
}

fn logged(context: &Context) -> Option<Detection<FullGcFallback>> {
    let told_elsewhere = |pause: &Pause| {
        failed_promotion(pause)
            || pause.marks.contains(Marks::CONCURRENT_MODE_FAILURE)
            || (context.uses(Collector::Cms)
                && context.is_during(ConcurrentModeFailure, pause.start))
            || context.is_part_of_exhaustion(pause)
            || timer_interval(context, pause).is_some()
    };
    let fulls = || context.full_gcs().filter(|it| is_forced_full(it) && !told_elsewhere(it));
    let impact = Impact::of(context, fulls())?;
    let fullest = fulls().filter_map(|pause| pause.heap).max_by_key(|heap| heap.after());
    let facts = FullGcFallback {
        after: fullest.map(|heap| heap.after()),
        ceiling: context.ceiling(fullest.and_then(|heap| heap.capacity())),
        cause_stated: fulls().any(|pause| pause.cause.is_some())
            || context.climbs_from(Trigger::EvacuationFailure).next().is_some(),
        from_counters: false,
    };
    let surely_forced = facts.cause_stated || context.uses(Collector::Shenandoah);
    Some(impact.finding(if surely_forced { impact.failure() } else { impact.harm() }, facts))
}

fn counted(context: &Context) -> Option<Detection<FullGcFallback>> {
    let counters = context.counters()?;
    let (fulls, lost) = counters.sum_of(Counted::FullPauses)?;
    let requested = context.counted_cause(is_explicit).or(context.counted_cause(is_diagnostic));
    let facts = FullGcFallback { from_counters: true, ..Default::default() };
    let forced = fulls > 0 && requested.is_none() && !context.has_problem(HeapExhaustion);
    let severity = warning_if(fulls >= RECURRING || lost >= LONG_STOP);
    context.counted(severity, facts, fulls, Some(lost)).filter(|_| forced)
}
