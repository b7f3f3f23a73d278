use crate::findings::prelude::*;
use crate::findings::triggered::Triggered;

facts! {
    struct DiagnosticGc {
        histograms: u64,
        heap_dumps: u64,
        gc_runs: u64,
        by_agents: u64,
        full_gcs: u64,
        /// The whole stops, where they are logged: a walk of the heap follows the collection.
        stopped: Option<Nanos>,
    }
}

impl Rule for DiagnosticGc {
    const DEFINITION: Definition = Definition {
        diagnosis: "A tool is stopping the JVM",
        title: "A diagnostic tool forces collections",
        meaning: "Histograms, heap dumps, jcmd GC.run and some agents collect the whole heap \
            before they look. These stops are the observer's doing, and raise the Full GC count \
            like any other.",
        does_not_prove: "Any shortage of memory, or who ran the tool.",
        refuted_by: "Full GCs that go on, under another cause, once the tool is stopped.",
        stage: Stage::Cause,
        explains: &[GcOverhead, SlowRequests],
    };

    fn criteria() -> String {
        format!(
            "A collection has the cause of a tool or an agent. Its severity follows the \
             harm, and {RECURRING} Full GCs that take {NEEDLESS_SHARE} of the time are a warning. \
             Taking a heap dump that is in the input is a note."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let Triggered { occurrences, full_gcs, .. } = Triggered::by(context, &is_diagnostic);
        let Some(impact) = Impact::new(context, occurrences) else {
            return context.requested_in_counters(is_diagnostic, Self::default());
        };
        let count =
            |cause: Cause| Triggered::by(context, &|it| *it == cause).occurrences.len() as u64;
        let pauses =
            context.pauses.iter().filter(|it| it.cause.as_ref().is_some_and(is_diagnostic));
        let mut stops: Vec<_> =
            pauses.filter_map(|pause| context.safepoint_around(pause)).collect();
        stops.dedup_by_key(|stop| stop.start);
        let stops = Impact::of(context, stops.into_iter());
        let facts = Self {
            histograms: count(Cause::HeapInspection),
            heap_dumps: count(Cause::HeapDump),
            gc_runs: count(Cause::DiagnosticCommand),
            by_agents: count(Cause::JvmtiForce),
            full_gcs,
            stopped: stops.as_ref().map(|stops| stops.lost).filter(|&lost| lost > impact.lost),
        };

        let whole_stops = stops.map(|stops| stops.harm()).unwrap_or_default();
        // Whoever gives a dump knows that it was taken, and often a histogram with it.
        let given = context.report.heap_dumps.len() as u64;
        let is_own_doing = (1..=given).contains(&facts.heap_dumps)
            && facts.histograms + facts.gc_runs + facts.by_agents <= given;
        let severity =
            if is_own_doing { Severity::Note } else { impact.needless(full_gcs).max(whole_stops) };
        Some(impact.finding(severity, facts))
    }

    fn tell(&self, words: &mut Words) {
        words.takeaway = Some("That is the tool's doing, not the application's.");
        let tools = [
            (self.histograms, "class histogram"),
            (self.heap_dumps, "heap dump"),
            (self.gc_runs, "GC.run command"),
            (self.by_agents, "agent request"),
        ];
        let tools = tools.iter().filter(|(count, _)| *count > 0);
        let tools: Vec<_> = tools.map(|&(count, tool)| some(count, tool)).collect();
        let tools = if tools.is_empty() { "a diagnostic tool".to_owned() } else { listed(&tools) };
        let kind = if self.full_gcs == words.extent.count { "Full GC" } else { "collection" };
        let is_timed = words.extent.longest.is_some() && self.full_gcs > 0;
        let length = phrase(" of ", is_timed.then(|| words.up_to()));
        words.open(format!("{tools} forced {}{length}", words.counted(kind)));
        match self.stopped {
            Some(stopped) => {
                words.say(format!("With the tool's own work, the JVM stood for {stopped}."))
            }
            None if self.histograms > 0 || self.heap_dumps > 0 => {
                words.say(
                    "The walk of the heap that follows is stopped time too, and comes on top.",
                );
            }
            None => {}
        }
        words.advise(&[FIND_THE_TOOL, CHEAPER_MONITORING]);
    }
}
