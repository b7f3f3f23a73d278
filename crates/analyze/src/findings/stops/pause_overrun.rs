use crate::findings::prelude::*;
use crate::metrics::stops::overruns;

facts! {
    struct PauseOverrun {
        /// What the collector gave as the length of the worst.
        stated: Nanos,
    }
}

impl Rule for PauseOverrun {
    const DEFINITION: Definition = Definition {
        diagnosis: "Stopped outside GC",
        title: "Stops last far longer than their pauses",
        meaning: "The real time beside a pause is far more than the pause itself. The application \
            stood still for all of it, most often while a write to the GC log was blocked.",
        does_not_prove: "What held the JVM: the disk, swap or a frozen machine.",
        refuted_by: "A safepoint log in which the same stops are short.",
        stage: Stage::Symptom,
        explains: &[SlowRequests],
    };

    fn criteria() -> String {
        format!(
            "The real time of a pause exceeds it by {LONG_OPERATION} and is twice its length, the \
             pauses around it leave room for that, and no safepoint line shows the stop. Its \
             severity follows the harm."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let is_own = |(pause, stop): &(&Pause, Span)| {
            let is_logged = context
                .safepoint_around(pause)
                .is_some_and(|it| it.total + it.total >= stop.length());
            let beyond = stop.length() - pause.duration;
            beyond >= LONG_OPERATION.max(pause.duration) && !is_logged
        };
        let stops: Vec<_> = overruns(context).filter(is_own).collect();
        let (worst, _) = stops.iter().max_by_key(|(_, stop)| stop.length())?;
        let occurrences = stops.iter().map(|&(pause, stop)| Occurrence::whole(stop, pause.place));
        let impact = Impact::of(context, occurrences)?;
        Some(impact.finding(impact.harm(), Self { stated: worst.duration }))
    }

    fn tell(&self, words: &mut Words) {
        let (real, stated) = (words.longest(), self.stated);
        words.open(format!("the JVM stood still for {real} around a pause of {stated}"));
        words.takeaway = Some("That points at the disk under the GC log, or at the host.");
        words.advise(&[LOG_DISK, FASTER_LOG_DISK, ASYNC_LOG, SWAP]);
    }
}
