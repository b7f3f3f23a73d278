use pausetrail_model::CycleScope;

use crate::findings::prelude::*;

/// CMS looks every two seconds whether a cycle is due, and then waits for a young collection.
const CMS_WAIT: Nanos = Nanos::from_secs(5);

facts! {
    struct ConstantMarking {
        running: Share,
 /// How full the old generation was all the while, where the cycles freed next to nothing.
 old_fullness: Option<Share>,
 /// What a Full GC straight after them left, where that was far less.
 left_by_full_gc: Option<Bytes>,
 }
}

impl Rule for ConstantMarking {
    const DEFINITION: Definition = Definition {
        diagnosis: "Constant marking",
        title: "Concurrent cycles run back to back",
        meaning: "The collector is nearly always marking. That takes CPU from the application, \
            which no pause figure shows, and leaves no slack for a burst.",
        does_not_prove: "That the application is slowed: there may be CPUs to spare.",
        refuted_by: "Cycles that stay back to back with a larger heap.",
        stage: Stage::Symptom,
        explains: &[PromotionFailure, ConcurrentModeFailure, FullGcFallback],
    };

    fn criteria() -> String {
        format!(
            "{CONSTANT_MARKING_CYCLES} or more cycles over the whole heap follow each other with \
             no rest, for {INCIDENT_GAP} or {CONSTANT_MARKING_SHARE} of the observed time. A \
             warning when for that long they leave the old generation {HIGH_OLD} full, short \
             of exhaustion."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let whole = |cycle: &&Cycle| cycle.scope == CycleScope::Whole && cycle.duration.is_some();
        let cycles: Vec<_> = context.cycles.iter().filter(whole).collect();
        let rest = if context.uses(Collector::Cms) { CMS_WAIT } else { Nanos::ZERO };
        let series = cycles.chunk_by(|a, b| {
            let idle = Span::new(a.span().to, b.start.max(a.span().to));
            idle.length() <= rest + a.span().length().scaled(MOST.0) && !context.crosses_gap(idle)
        });
        let series = series.filter(|cycles| cycles.len() as u64 >= CONSTANT_MARKING_CYCLES);
        let cycles = series.max_by_key(|cycles| span(cycles).length())?;
        let (span, observed) = (span(cycles), context.report.metrics.observed?);
        let is_long = span.length() >= INCIDENT_GAP;
        let running: Nanos = cycles.iter().filter_map(|cycle| cycle.duration).sum();
        let running = running.min(span.length()).share_of(span.length())?;
        let marks = context.pauses_in(span).iter().filter(|it| it.kind == PauseKind::InitialMark);
        let fullness = marks.filter_map(|pause| Some(pause.old()?.fullness_after()?.0));
        let old_fullness = median(fullness.collect()).map(Share).filter(|&it| it >= HIGH_OLD);
        let after = context.pauses_in(Span::starting(span.to, INCIDENT_GAP));
        let full = after.iter().find(|pause| pause.is_full()).and_then(|pause| pause.heap);
        let emptied = full.filter(|heap| heap.after() < heap.before().scaled(HALF_FULL.0));
        let facts = Self { running, old_fullness, left_by_full_gc: emptied.map(|it| it.after()) };
        let is_most = span.length() >= observed.scaled(CONSTANT_MARKING_SHARE.0);
        let is_exhausted = || context.is_during(HeapExhaustion, span.to);
        (running >= MOST && (is_long || is_most)).then(|| {
            let severity = warning_if(is_long && old_fullness.is_some() && !is_exhausted());
            let cited = [cycles[0].place, cycles[cycles.len() - 1].place];
            context.detection(severity, facts, &cited).during(span).counting(cycles.len() as u64)
        })
    }

    fn tell(&self, words: &mut Words) {
        let (cycles, running) = (words.counted("concurrent cycle"), roughly(self.running));
        let over = words.span().map(Span::length).unwrap_or_default();
        let Some(full) = self.old_fullness.map(roughly) else {
            words.open(format!("{cycles} kept the collector busy for {running} of {over}"));
            if words.uses(Collector::G1) || words.uses(Collector::Cms) {
                words.say("A live set above the occupancy at which cycles start has this effect.");
            }
            words.advise_more_heap(None);
            return words.advise(&[ALLOCATION_PROFILE]);
        };
        words.diagnosis = "Old generation full".to_owned();
        words.open(format!("for {over}, {cycles} in a row left the old generation {full} full"));
        words.advise(&[CLASS_HISTOGRAM]);
        match self.left_by_full_gc {
            Some(left) => {
                words.say(format!(
                    "A Full GC then left only {left}, so the data had just been released, or hung \
                     on soft references or on classes that the cycles did not unload."
                ));
                words.advise(&[BOUND_WHAT_GROWS]);
            }
            None => words.advise_more_heap(None),
        }
    }
}

fn span(cycles: &[&Cycle]) -> Span {
    cycles.iter().map(|cycle| cycle.span()).reduce(Span::union).unwrap_or_default()
}
