use crate::findings::prelude::*;
use crate::metrics::stops::cut_short;

facts! {
    struct UnfinishedStop {
        /// The pause in which the log ends, if that is the longest of these stops.
        ends_in: Option<PauseKind>,
    }
}

impl Rule for UnfinishedStop {
    const DEFINITION: Definition = Definition {
        diagnosis: "Long stop",
        title: "A long stop whose end is not in the log",
        meaning: "The log ends, or its line is torn, when a stop had already lasted long. A JVM \
            that a liveness probe kills during a pause leaves such a log.",
        does_not_prove: "How long the stop was in the end, or that the JVM died in it.",
        refuted_by: "A later copy of the log in which the stop is shorter.",
        stage: Stage::Symptom,
        explains: &[SlowRequests],
    };

    fn criteria() -> String {
        format!(
            "The lines of a stop that has no end show {NOTICEABLE_STOP} or more. It is at least a \
             warning, and otherwise follows the harm."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let long: Vec<_> =
            cut_short(context).filter(|(_, span)| span.length() >= NOTICEABLE_STOP).collect();
        let (worst, _) = long.iter().max_by_key(|(_, span)| span.length())?;
        let ends_in = match worst.kind {
            LossKind::EndsInPause { kind, .. } => Some(kind),
            _ => None,
        };
        let stops = long.iter().map(|&(loss, span)| Occurrence::whole(span, loss.place));
        let impact = Impact::of(context, stops)?;
        Some(impact.finding(impact.harm_or_warning_if(true), Self { ends_in }))
    }

    fn tell(&self, words: &mut Words) {
        let lasted = words.longest();
        let Some(kind) = self.ends_in else {
            words.open_plainly(format!("the JVM stood still for at least {lasted}"));
            words.say("The line of that stop is torn, so its whole length is unknown.");
            return words.advise(&[ORIGINAL_LOGS]);
        };
        let pause = if kind == PauseKind::Full { "a Full GC" } else { "a pause" };
        words.open_plainly(format!(
            "{pause} had stopped the JVM for at least {lasted} when the log ended"
        ));
        words.say("It may have been killed for not answering, or it may still be stopped.");
        words.advise(&[LATER_COPY, SWAP, THROTTLING]);
    }
}
