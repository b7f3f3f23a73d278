use crate::findings::prelude::*;

facts! {
    struct LongStops {
        /// Of the longest stop.
        operation: Option<Term>,
        full_gc: bool,
        /// A monitor's stalls, which its GC counters account for.
        from_monitor: bool,
        /// The most that they took of a minute, or of a shorter excerpt.
        share: Option<Share>,
        threads_were_prompt: bool,
    }
}

impl Rule for LongStops {
    const DEFINITION: Definition = Definition {
        diagnosis: "Long GC pauses",
        title: "Long stops, with no GC log to explain them",
        meaning: "A safepoint log or a pause monitor shows that the JVM stood still, but the input \
            has no line of the collections themselves.",
        does_not_prove: "Why they took so long or, where no operation is named, that they were \
            collections at all.",
        refuted_by: "A GC log of the same minutes that shows only short pauses.",
        stage: Stage::Symptom,
        explains: &[SlowRequests],
    };

    fn criteria() -> String {
        format!(
            "The input has no collections. Stops that are GC's or unnamed, or stalls that a monitor \
             puts down to GC, last {NOTICEABLE_STOP}, or take {OVERHEAD_SHARE} of the time and \
             {LONG_STOP} in all. Its severity follows the harm."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        context.run.pauses.is_empty().then(|| logged(context).or_else(|| monitored(context)))?
    }

    fn tell(&self, words: &mut Words) {
        let is_gc = self.from_monitor || self.operation.is_some();
        let noun = match (self.full_gc, is_gc) {
            (true, _) => "Full GC",
            (false, true) => "GC pause",
            (false, false) => "stop",
        };
        let (stops, length) = (words.counted(noun), words.up_to());
        let share = self.share.filter(|&share| share >= OVERHEAD_SHARE && words.extent.count > 1);
        let share = share.map(|it| format!(", {} of the time", roughly(it))).unwrap_or_default();
        if is_gc {
            words.diagnosis = format!("Long {noun}s");
            words.open_plainly(format!("{stops} stopped the JVM for {length}{share}"));
        } else {
            words.diagnosis = "Long stops".to_owned();
            words.open_plainly(format!(
                "all threads stood still {} for {length}{share}",
                words.times()
            ));
            words.say("These lines cannot tell whether a collection took the time.");
        }
        if self.from_monitor {
            words.say("The monitor's own GC counters account for that time.");
        } else if self.threads_were_prompt {
            words.say("The threads stopped at once, so time to safepoint is not the reason.");
        }
        if is_gc {
            words.say("Only the GC log can say what caused them, and how full they left the heap.");
        }
        words.advise(&[ADD_GC_LOG, GC_LOG_NOW, if is_gc { WATCH_COUNTERS } else { SWAP }]);
    }
}

fn logged(context: &Context) -> Option<Detection<LongStops>> {
    let is_gc =
        |stop: &&Safepoint| context.known_class(stop).is_none_or(|it| it == OperationClass::Gc);
    let stops = || context.safepoints.iter().filter(is_gc);
    let all = Impact::of(context, stops().map(Occurrence::working))?;
    let is_heavy =
        all.peak().share >= OVERHEAD_SHARE && all.lost >= LONG_STOP && all.count >= RECURRING;
    let long = stops().filter(|stop| stop.working() >= NOTICEABLE_STOP);
    let impact = match Impact::of(context, long.clone().map(Occurrence::working)) {
        Some(long) if !is_heavy || long.lost >= all.lost.scaled(MOST.0) => long,
        _ if is_heavy && !context.has_problem(SafepointStorm) => all,
        _ => return None,
    };
    let worst = stops().max_by_key(|stop| stop.working())?;
    let is_full = |stop: &Safepoint| {
        stop.operation.as_deref().is_some_and(|it| it.contains("Full") || it.contains("SystemGC"))
    };
    let facts = LongStops {
        operation: worst.operation.as_deref().map(|name| Term(name.to_owned())),
        full_gc: is_full(worst) && { long }.filter(|it| is_full(it)).count() as u64 == impact.count,
        from_monitor: false,
        share: Some(impact.peak().share).filter(|_| context.is_timed()),
        threads_were_prompt: worst.waiting.is_some_and(|wait| wait < NOTABLE_WAIT),
    };
    Some(impact.finding(impact.harm(), facts))
}

fn monitored(context: &Context) -> Option<Detection<LongStops>> {
    let stalls = context.stalls.iter().filter(|stall| match stall.kind {
        StallKind::Process { gc_time } => {
            stall.duration >= NOTICEABLE_STOP && gc_time >= Some(stall.duration.scaled(MOST.0))
        }
        _ => false,
    });
    // Elasticsearch looks every second, so a long window that was mostly GC is one stop.
    let windows = context.signals.iter().filter_map(|signal| match signal.kind {
        SignalKind::ReportedOverhead { collecting, window }
            if collecting >= NOTICEABLE_STOP.max(window.scaled(MOST.0)) =>
        {
            let start = signal.at.unwrap_or_default() - collecting;
            Some(Occurrence::lasting(start, collecting, signal.place))
        }
        _ => None,
    });
    let impact = Impact::of(context, stalls.map(|it| Occurrence::whole(it.span(), it.place)))
        .or_else(|| Impact::of(context, windows).filter(|_| !context.has_problem(GcOverhead)))?;
    let facts = LongStops { from_monitor: true, ..Default::default() };
    Some(impact.finding(impact.harm(), facts))
}
