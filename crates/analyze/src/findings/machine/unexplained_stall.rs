use pausetrail_model::{EvidenceKind, Stall, StallKind};

use crate::findings::prelude::*;
use crate::scope::touching;

facts! {
    struct UnexplainedStall {
        put_down_to_gc: Nanos,
    }
}

impl Rule for UnexplainedStall {
    const DEFINITION: Definition = Definition {
        id: FindingId::UnexplainedStall,
        diagnosis: "Unexplained stall",
        title: "The process stalls, and GC does not explain it",
        meaning: "An application's pause monitor overslept for far longer than any collection \
            took. A slow safepoint, CPU throttling, swap or a paused virtual machine does that.",
        does_not_prove: "That the JVM is innocent: GC counters leave out time to safepoint and \
            every other kind of stop.",
        refuted_by: "A safepoint log with stops as long at the same times.",
        stage: Stage::Symptom,
        explains: &[],
    };

    fn criteria() -> String {
        "A pause monitor reports a stall of which GC pauses and logged safepoints explain less \
         than half. Its severity follows the harm."
            .to_owned()
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let stalls =
            context.stalls.iter().filter_map(|stall| Some((stall, explained(context, stall)?)));
        let stalls: Vec<_> =
            stalls.filter(|(it, known)| *known < it.duration.scaled(MOST.0)).collect();
        let impact = Impact::of(
            context,
            stalls.iter().map(|(it, _)| Occurrence::whole(it.span(), it.place)),
        )?;
        let facts = Self { put_down_to_gc: stalls.iter().map(|&(_, known)| known).sum() };
        Some(impact.finding(impact.harm(), facts))
    }

    fn tell(&self, words: &mut Words) {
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
fn explained(context: &Context, stall: &Stall) -> Option<Nanos> {
    let StallKind::Process { gc_time } = stall.kind else { return None };
    // A monitor stamps its line when it wakes, up to one sleep after the stall.
    let around = Span::new(stall.start - LONG_STOP, stall.span().to);
    let logged = context.is_timed() && context.run.has(EvidenceKind::GcLog);
    let paused = context.pauses_in(around).iter().map(|pause| pause.duration).sum();
    let stops = touching(context.safepoints, Some(around), |stop| stop.span());
    let stopped: Nanos = stops.iter().map(|stop| stop.total).sum();
    gc_time.max(logged.then_some(stopped.max(paused)))
}
