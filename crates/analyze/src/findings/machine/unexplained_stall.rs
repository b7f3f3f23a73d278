use pausetrail_model::Stall;

use crate::findings::prelude::*;
use crate::scope::touching;

facts! {
    struct UnexplainedStall {
        put_down_to_gc: Nanos,
        /// Nothing in the input could have shown a collection during the longest.
        cause_open: bool,
    }
}

impl Rule for UnexplainedStall {
    const DEFINITION: Definition = Definition {
        diagnosis: "Unexplained stall",
        title: "The process stalls, and GC does not explain it",
        meaning: "An application's pause monitor overslept, and no collection is shown to have \
            taken the time. A slow safepoint, CPU throttling, swap, a paused virtual machine or a \
            step of the clock does that too.",
        does_not_prove: "That the JVM is innocent: GC counters leave out time to safepoint and \
            every other kind of stop, and some monitors do not look at GC. Cassandra can report a \
            false one just after it starts.",
        refuted_by: "A safepoint log with stops as long at the same times.",
        stage: Stage::Symptom,
        explains: &[],
    };

    fn criteria() -> String {
        "A pause monitor reports a stall of which known GC pauses and safepoints explain less than \
         half. Its severity follows the harm."
            .to_owned()
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let longest_pause = context.pauses.iter().map(|pause| pause.duration).max();
        let stalls = context.stalls.iter().filter_map(|stall| {
            let StallKind::Process { gc_time } = stall.kind else { return None };
            // Without times, any pause that is long enough may have been this stall.
            let seen =
                if context.is_timed() { stopped_during(context, stall) } else { longest_pause };
            let known = if context.is_timed() { gc_time.max(seen) } else { gc_time.or(seen) };
            (known < Some(stall.duration.scaled(MOST.0))).then_some((stall, known))
        });
        let stalls: Vec<_> = stalls.collect();
        let occurrences = stalls.iter().map(|(it, _)| Occurrence::whole(it.span(), it.place));
        let impact = Impact::of(context, occurrences)?;
        let facts = Self {
            put_down_to_gc: stalls.iter().filter_map(|&(_, known)| known).sum(),
            cause_open: stalls.iter().max_by_key(|(stall, _)| stall.duration)?.1.is_none(),
        };
        Some(impact.finding(impact.harm(), facts))
    }

    fn tell(&self, words: &mut Words) {
        let clause = format!("the process stood still {} for {}", words.times(), words.up_to());
        if self.cause_open {
            words.diagnosis = "JVM stalled".to_owned();
            words.title = "The process stalls, and nothing here says why".to_owned();
            words.open_plainly(format!("{clause}; nothing here says why"));
            words.say("A monitor overslept, and the input does not show whether a collection ran meanwhile.");
            words.takeaway = Some(
                "A collection, a slow safepoint, swap, CPU throttling or a suspended host would \
                 all look like this.",
            );
            return words.advise(&[ADD_GC_LOG, GC_LOG_NOW, SWAP, THROTTLING]);
        }
        words.takeaway =
            Some("GC does not explain that: look at the host and at time to safepoint.");
        words.open_plainly(clause);
        words.say(match self.put_down_to_gc {
            Nanos::ZERO => "No collection is reported in that time.".to_owned(),
            known => format!("Known stops account for only {known} of it."),
        });
        words.advise(&[SAFEPOINTS_NOW, THROTTLING, SWAP]);
    }
}

/// The time in known stops during a stall. `None` where nothing could have shown one.
fn stopped_during(context: &Context, stall: &Stall) -> Option<Nanos> {
    // A monitor stamps its line when it wakes, up to one sleep after the stall.
    let around = Span::new(stall.start - LONG_STOP, stall.span().to);
    let run = context.run;
    let pauses = run.pauses.first().zip(run.pauses.last()).map(|(a, b)| a.span().union(b.span()));
    let stops = run.safepoints.first().zip(run.safepoints.last());
    let watched = pauses.into_iter().chain(stops.map(|(a, b)| a.span().union(b.span())));
    // A monitor that reports collections at all reports every long one.
    let is_monitored = run.pauses.first().is_some_and(|it| it.marks.contains(Marks::SECOND_HAND));
    let is_logged = { watched }.any(|span| span.intersection(around).is_some());
    let paused: Nanos = context.pauses_in(around).iter().map(|pause| pause.duration).sum();
    let stops = touching(context.safepoints, Some(around), |stop| stop.span());
    let stopped: Nanos = stops.iter().map(|stop| stop.total).sum();
    (is_monitored || (is_logged && !context.crosses_gap(around))).then_some(stopped.max(paused))
}
