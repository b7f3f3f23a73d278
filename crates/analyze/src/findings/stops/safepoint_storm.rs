use crate::findings::prelude::*;
use crate::vocabulary::operation_class;

facts! {
    struct SafepointStorm {
        per_second: u64,
        stopped: Share,
        operation: Option<Term>,
    }
}

impl Rule for SafepointStorm {
    const DEFINITION: Definition = Definition {
        diagnosis: "Safepoint storm",
        title: "A storm of safepoints that are not collections",
        meaning: "The JVM stops all threads very often for something other than GC, such as thread \
            dumps or revoking biased locks. Each stop is short, and none shows in GC metrics.",
        does_not_prove: "That the stops explain a slowdown: set their share of time against it.",
        refuted_by: "Latency that stays the same once the stops are gone.",
        stage: Stage::Cause,
        explains: &[SlowRequests],
    };

    fn criteria() -> String {
        format!(
            "Within {BUSY_WINDOW}, {STORM_STOPS} stops without a collection come at \
             {STORM_RATE} a second, or {COSTLY_STORM_STOPS} at that rate take {COSTLY_SHARE} of \
             the time. Only a note if they are cheap, not a tool's, and under \
             {HEAVY_STORM_RATE} a second."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let not_gc = |stop: &&Safepoint| {
            context.known_class(stop).is_some_and(|it| it != OperationClass::Gc)
        };
        let stops: Vec<_> = context.safepoints.iter().filter(not_gc).collect();
        // A slow safepoint is another finding, so only the work counts here.
        let impact = Impact::of(context, stops.iter().copied().map(Occurrence::working))?;
        let peak = impact.peak();
        let costly = peak.count >= COSTLY_STORM_STOPS && peak.share >= COSTLY_SHARE;
        if peak.per_second < STORM_RATE || !(costly || peak.count >= STORM_STOPS) {
            return None;
        }
        let operation = main_operation(stops.into_iter());
        let severity = if costly && peak.share >= CRIPPLING_SHARE {
            Severity::Critical
        } else {
            let by_tool = operation.as_ref().is_some_and(is_by_tool);
            warning_if(costly || by_tool || peak.per_second >= HEAVY_STORM_RATE)
        };
        let facts = Self { per_second: peak.per_second as u64, stopped: peak.share, operation };
        Some(impact.finding(severity, facts))
    }

    fn tell(&self, words: &mut Words) {
        words.takeaway = Some("These stops are not GC, and no GC metric shows them.");
        let name = self.operation.as_ref().map(|Term(name)| format!(", mostly {name},"));
        let (name, often) = (name.unwrap_or_default(), words.times());
        words.open(format!("operations other than GC{name} stopped the JVM {often}"));
        let (rate, stopped) = (Count(self.per_second), roughly(self.stopped));
        words.say(format!("At the peak there were {rate} a second, taking {stopped} of the time."));
        match &self.operation {
            Some(operation) if is_stack_sampling(operation) => {
                words.say(SAFEPOINT_BIAS);
                words.advise(&[FIND_THE_TOOL, UNBIASED_PROFILER]);
            }
            Some(operation) if is_by_tool(operation) => words.advise(&[FIND_THE_TOOL]),
            Some(Term(name)) if name.contains("Bias") => words.advise(&[NO_BIASED_LOCKING]),
            Some(_) => words.advise(&[APPLICATION_PROFILE]),
            None => {
                words.say("The log names no operation. Biased locks and thread dumps are common.");
                words.advise(&[OPERATION_NAMES, NO_BIASED_LOCKING, FIND_THE_TOOL]);
            }
        }
    }
}

fn is_by_tool(Term(operation): &Term) -> bool {
    operation_class(operation) == OperationClass::Diagnostic
}
