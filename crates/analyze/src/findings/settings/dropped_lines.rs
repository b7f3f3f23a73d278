use crate::findings::prelude::*;

facts! {
    struct DroppedLines {
        lines: u64,
    }
}

impl Rule for DroppedLines {
    const DEFINITION: Definition = Definition {
        diagnosis: "Lines missing",
        title: "The JVM dropped log lines",
        meaning: "Asynchronous logging discards lines when its buffer fills, which is likeliest \
            when the JVM is busiest. Every count and total is then a lower bound.",
        does_not_prove: "That the lost lines held anything bad.",
        refuted_by: "Counters from jstat that match the collections read.",
        stage: Stage::Caveat,
        explains: &[],
    };

    fn criteria() -> String {
        "The log says that messages were dropped. Always a note.".to_owned()
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let dropped = context.signals.iter().filter_map(|signal| match signal.kind {
            SignalKind::LinesDropped { count } => Some(count),
            _ => None,
        });
        let lines = dropped.fold(0, u64::saturating_add);
        let notices = context.signalled(|kind| matches!(kind, SignalKind::LinesDropped { .. }));
        Some(Impact::new(context, notices)?.finding(Severity::Note, Self { lines }))
    }

    fn tell(&self, words: &mut Words) {
        words.open(format!("asynchronous logging dropped {}", plural(self.lines, "line")));
        words.say("Counts and totals here are lower bounds.");
        words.advise(&[LARGER_LOG_BUFFER]);
    }
}
