use pausetrail_model::{Layer, Stall, StallKind};

use crate::findings::prelude::*;
use crate::scope::touching;

facts! {
    struct UnexplainedStall {
        put_down_to_gc: Nanos,
    }
}

impl Rule for UnexplainedStall {
    const DEFINITION: Definition = Definition {
        id: "unexplained-stall",
        title: "The process stalls, and GC does not explain it",
        meaning: "An application's pause monitor overslept for far longer than any collection \
            took. A slow safepoint, CPU throttling, swap or a paused virtual machine does that.",
        does_not_prove: "That the JVM is innocent: GC counters leave out time to safepoint and \
            every other kind of stop.",
        refuted_by: "A safepoint log with stops as long at the same times.",
        stage: Stage::Symptom,
    };

    fn criteria() -> String {
        "A pause monitor reports a stall of which GC pauses and logged safepoints explain less \
         than half. Its severity follows the harm."
            .to_owned()
    }

    fn check(case: &Case) -> Option<Detection<Self>> {
        let stalls = case.stalls.iter().filter_map(|stall| Some((stall, explained(case, stall)?)));
        let stalls: Vec<_> =
            stalls.filter(|(it, known)| *known < it.duration.scaled(MOST.0)).collect();
        let toll = Toll::of(case, stalls.iter().map(|(it, _)| Hit::whole(it.span(), it.place)))?;
        let facts = Self { put_down_to_gc: stalls.iter().map(|&(_, known)| known).sum() };
        Some(toll.finding(toll.harm(), facts))
    }

    fn tell(&self, words: &mut Words) {
        words.follows = &["cpu-starvation"];
        words.moral = Some("GC does not explain that: look at the host and at time to safepoint.");
        words.open(format!("the process stood still {} for {}", words.times(), words.up_to()));
        words.say(match self.put_down_to_gc {
            Nanos::ZERO => "No collection is known to have run meanwhile.".to_owned(),
            known => format!("Known stops account for only {known} of it."),
        });
        words.advise(&[SAFEPOINTS_NOW, THROTTLING, SWAP]);
    }
}

/// The part of a stall that is accounted for. `None` where nothing could have shown a collection.
fn explained(case: &Case, stall: &Stall) -> Option<Nanos> {
    let StallKind::Process { gc_time } = stall.kind else { return None };
    // A monitor stamps its line when it wakes, up to one sleep after the stall.
    let around = Span::new(stall.start - LONG_STOP, stall.span().to);
    let logged = case.is_timed() && case.run.has(Layer::GcLog);
    let paused = case.pauses_in(around).iter().map(|pause| pause.duration).sum();
    let stops = touching(case.safepoints, Some(around), |stop| stop.span());
    let stopped: Nanos = stops.iter().map(|stop| stop.total).sum();
    gc_time.max(logged.then_some(stopped.max(paused)))
}
