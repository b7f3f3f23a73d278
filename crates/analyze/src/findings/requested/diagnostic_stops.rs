use crate::findings::prelude::*;

facts! {
    struct DiagnosticStops {
        /// The operation that took most time.
        operation: Option<Term>,
        sampling: bool,
    }
}

impl Rule for DiagnosticStops {
    const DEFINITION: Definition = Definition {
        diagnosis: "A tool is stopping the JVM",
        title: "Diagnostic tools stop the JVM",
        meaning: "Thread dumps, heap walks and agents stop every thread without collecting. They \
            show in no GC log and no GC counter.",
        does_not_prove: "Who ran the tool.",
        refuted_by: "Stops that go on once the tool is stopped.",
        stage: Stage::Cause,
        explains: &[SlowRequests],
    };

    fn criteria() -> String {
        "A safepoint runs a diagnostic operation and no collection, and no storm is reported. Its \
         severity follows the harm."
            .to_owned()
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        if context.has_problem(SafepointStorm) {
            return None;
        }
        let recorder = Recorder::of(context);
        let by_tool = |stop: &&Safepoint| {
            context.known_class(stop) == Some(OperationClass::Diagnostic)
                && !recorder.made(stop)
                && stop.working() > Nanos::ZERO
                && !context.holds_pause(stop)
        };
        let stops = || context.safepoints.iter().filter(by_tool);
        let impact = Impact::of(context, stops().map(Occurrence::working))?;
        let operation = main_operation(stops());
        let sampling = impact.is_frequent() && operation.as_ref().is_some_and(is_stack_sampling);
        Some(impact.finding(impact.harm(), Self { operation, sampling }))
    }

    fn tell(&self, words: &mut Words) {
        words.takeaway = Some("That is the tool's doing, and no GC metric shows it.");
        let name = self.operation.as_ref().map(|Term(name)| format!(" ({name})"));
        let (name, often) = (name.unwrap_or_default(), words.times());
        words.open(format!("diagnostic operations{name} stopped the JVM {often}"));
        words.advise(&[FIND_THE_TOOL]);
        if self.sampling {
            words.say(SAFEPOINT_BIAS);
            words.advise(&[UNBIASED_PROFILER]);
        }
    }
}

/// A flight recording stops the JVM for its own housekeeping, which is no tool's doing.
struct Recorder {
    is_running: bool,
    /// When it ran the operations that bear its name.
    moments: Vec<Moment>,
}

impl Recorder {
    /// It takes its thread dump just before it ends a chunk.
    const NEAR: Nanos = Nanos::from_secs(1);

    fn of(context: &Context) -> Self {
        let is_named =
            |it: &&Safepoint| it.operation.as_deref().is_some_and(|it| it.starts_with("JFR"));
        let moments: Vec<_> =
            context.run.safepoints.iter().filter(is_named).map(|it| it.start).collect();
        Self { is_running: !moments.is_empty() || context.run.has(EvidenceKind::Jfr), moments }
    }

    fn made(&self, stop: &Safepoint) -> bool {
        match stop.operation.as_deref().unwrap_or_default() {
            "RedefineClasses" | "ClassLoaderStatsOperation" => self.is_running,
            "PrintThreads" | "PrintJNI" | "FindDeadlocks" => {
                let next = self.moments.partition_point(|&at| at < stop.start - Self::NEAR);
                self.moments.get(next).is_some_and(|&at| at <= stop.start + Self::NEAR)
            }
            name => name.starts_with("JFR"),
        }
    }
}
