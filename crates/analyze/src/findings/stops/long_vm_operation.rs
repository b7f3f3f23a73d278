use crate::findings::prelude::*;

facts! {
    struct LongVmOperation {
        operation: Option<Term>,
 /// The longest came straight after a Full GC that left the heap full.
 after_full_heap: bool,
 }
}

impl Rule for LongVmOperation {
    const DEFINITION: Definition = Definition {
        diagnosis: "Long VM operation",
        title: "Long stops that GC does not account for",
        meaning: "All threads had stopped promptly, and then stood for far longer than any \
            collection in the stop took. Another operation, a blocked write to the log or the \
            machine took the time.",
        does_not_prove: "What took the time, unless the operation is named.",
        refuted_by: "A collection in these stops that is missing from the input.",
        stage: Stage::Symptom,
        explains: &[SlowRequests],
    };

    fn criteria() -> String {
        format!(
            "A stop that is not a tool's works for {LONG_OPERATION} beyond its GC pauses, and for \
             twice as long as they took. Its severity follows the harm."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let long = context.safepoints.iter().filter(|stop| stop.working() >= LONG_OPERATION);
        let stops: Vec<_> = long.filter_map(|it| Some((it, unexplained(context, it)?))).collect();
        let occurrences =
            stops.iter().map(|&(stop, time)| Occurrence::lasting(stop.start, time, stop.place));
        let impact = Impact::of(context, occurrences)?;
        let operation = main_operation(stops.iter().map(|&(stop, _)| stop));
        let (longest, _) = stops.iter().max_by_key(|&&(_, time)| time)?;
        let before = context.pauses.iter().rfind(|pause| pause.start < longest.start);
        let after_full_heap = longest.operation.is_none()
            && before.is_some_and(|it| {
                is_forced_full(it) && context.is_heap_full_after(it) == Some(true)
            });
        Some(impact.finding(impact.harm(), Self { operation, after_full_heap }))
    }

    fn can_follow(&self, cause: FindingId) -> bool {
        cause != HeapExhaustion || self.after_full_heap
    }

    fn tell(&self, words: &mut Words) {
        words.takeaway = Some("No GC metric shows that time.");
        let (stops, length) = (words.counted("stop"), words.up_to());
        words.open(format!("{stops} held the JVM for {length} outside any collection"));
        match &self.operation {
            Some(Term(name)) => words.say(format!("Most of that was in the operation {name}.")),
            None => words.advise(&[OPERATION_NAMES]),
        }
        if self.after_full_heap {
            words.say(
                "The heap was full, so look for an automatic heap dump: writing one does this.",
            );
        }
        words.advise(&[ASYNC_LOG, SWAP, THROTTLING]);
    }
}

fn unexplained(context: &Context, stop: &Safepoint) -> Option<Nanos> {
    let class = context.known_class(stop).filter(|&class| class != OperationClass::Diagnostic)?;
    let around = Span::new(stop.start - LONG_OPERATION, stop.span().to + LONG_OPERATION);
    let pauses = if context.is_timed() { context.pauses_in(around) } else { &[] };
    let missing_collection = class == OperationClass::Gc && pauses.is_empty();
    if missing_collection || pauses.iter().any(is_requested) {
        return None;
    }
    let paused: Nanos = pauses.iter().map(|pause| pause.span().overlap(around)).sum();
    Some(stop.working() - paused).filter(|&rest| rest >= LONG_OPERATION && rest > paused)
}
