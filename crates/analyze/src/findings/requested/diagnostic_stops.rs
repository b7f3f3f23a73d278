use pausetrail_model::{ClassHistogram, ClassLoaders, ThreadDump};

use crate::findings::prelude::*;

facts! {
    struct DiagnosticStops {
        /// The operation that took most time.
        operation: Option<Term>,
        sampling: bool,
        /// The dumps and readings in the input account for them all.
        of_given_dumps: Option<bool>,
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
        format!(
            "A safepoint runs a diagnostic operation and no collection, and no storm is reported. \
             Its severity follows the harm. The stops that made the dumps and readings in the \
             input count only from {NOTICEABLE_STOP}."
        )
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
        let given = operations_of_given_dumps(context);
        let is_given =
            |stop: &Safepoint| stop.operation.as_deref().is_some_and(|it| given.contains(&it));
        let is_news = |stop: &&Safepoint| !is_given(stop) || stop.working() >= NOTICEABLE_STOP;
        let stops = || context.safepoints.iter().filter(by_tool).filter(is_news);
        let impact = Impact::of(context, stops().map(Occurrence::working))?;
        let operation = main_operation(stops());
        let sampling = impact.is_frequent() && operation.as_ref().is_some_and(is_stack_sampling);
        let of_given_dumps = stops().all(is_given).then_some(true);
        Some(impact.finding(impact.harm(), Self { operation, sampling, of_given_dumps }))
    }

    fn tell(&self, words: &mut Words) {
        words.takeaway = Some("That is the tool's doing, and no GC metric shows it.");
        let name = self.operation.as_ref().map(|Term(name)| format!(" ({name})"));
        let (name, often) = (name.unwrap_or_default(), words.times());
        words.open(format!("diagnostic operations{name} stopped the JVM {often}"));
        if self.of_given_dumps == Some(true) {
            words.say("That is what it cost to take the dumps that are in the input.");
            return words.advise(&[CHEAPER_MONITORING]);
        }
        words.advise(&[FIND_THE_TOOL]);
        if self.sampling {
            words.say(SAFEPOINT_BIAS);
            words.advise(&[UNBIASED_PROFILER]);
        }
    }
}

/// The operations that ran no more often than the input has their output. Whoever gives a dump
/// knows that it was taken. They are matched by count, since many dumps have no time or no zone.
fn operations_of_given_dumps(context: &Context) -> Vec<&'static str> {
    let run = context.run;
    let thread_dumps = run.snapshots_of::<ThreadDump>().filter(|it| !it.content.is_routine).count();
    let given = [
        ("PrintThreads", thread_dumps),
        ("PrintJNI", thread_dumps),
        ("FindDeadlocks", thread_dumps),
        ("ClassLoaderStatsOperation", run.snapshots_of::<ClassLoaders>().count()),
        ("GC_HeapInspection", run.snapshots_of::<ClassHistogram>().count()),
        ("HeapDumper", run.snapshots_of::<HeapDump>().count()),
    ];
    let stops =
        |name| run.safepoints.iter().filter(move |it| it.operation.as_deref() == Some(name));
    let accounted =
        given.into_iter().filter(|&(name, count)| count > 0 && stops(name).count() <= count);
    accounted.map(|(name, _)| name).collect()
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
