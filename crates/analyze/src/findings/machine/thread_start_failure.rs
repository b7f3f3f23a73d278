use crate::findings::prelude::*;
use crate::triage;

facts! {
    struct ThreadStartFailure {
        refusals: u64,
    }
}

impl Rule for ThreadStartFailure {
    const DEFINITION: Definition = Definition {
        diagnosis: "Out of threads",
        title: "The JVM could not start a thread",
        meaning: "The operating system refused a thread, for a limit on threads, processes or \
            memory outside the heap. Java code that asked for it gets an OutOfMemoryError, which \
            may have been caught or logged elsewhere.",
        does_not_prove: "That this JVM has too many threads: other processes share the limits.",
        refuted_by: "A thread count far below every limit, which would point at stack size.",
        stage: Stage::Outcome,
        explains: &[OomNativeThread],
    };

    fn criteria() -> String {
        "The JVM warns that it failed to start a thread, and the input lacks the \
         OutOfMemoryError. Always a warning."
            .to_owned()
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let impact =
            Impact::new(context, context.signalled(|kind| *kind == SignalKind::ThreadStartFailed))?;
        let facts = Self { refusals: impact.count };
        (!context.threw(&[OomKind::NativeThread])).then(|| impact.finding(Severity::Warning, facts))
    }

    fn tell(&self, words: &mut Words) {
        words.open(format!("the operating system refused a new thread {}", times(self.refusals)));
        words.takeaway = triage::knowledge(OomKind::NativeThread).takeaway;
        words.advise(&[THREAD_COUNT]);
    }
}
