use super::growth::from_to;
use crate::findings::prelude::*;

facts! {
    struct LiveSetLevelled {
        first: Bytes,
        last: Bytes,
        level_for: Nanos,
        fullness: Share,
    }
}

impl Rule for LiveSetLevelled {
    const DEFINITION: Definition = Definition {
        diagnosis: "Not a leak",
        title: "The heap's use rose and levelled off",
        meaning: "What collections leave rose for much of the log, and then stopped rising. \
            Startup, a cache that fills and a rising load do that.",
        does_not_prove: "That nothing leaks too slowly for this log to show.",
        refuted_by: "A floor that starts to rise again under the same load.",
        stage: Stage::Caveat,
        explains: &[],
    };

    fn criteria() -> String {
        format!(
            "The floor of the heap rises by {UNCONFIRMED_RISE} of the heap over {NOTABLE_CAUSE} \
             of the log or more, and then stays level. Always a note."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let &HeapTrend { trend: Trend::Level { rise, until }, limit, filled: None } =
            context.heap_trend()
        else {
            return None;
        };
        let lasted = rise.span().length().share_of(until - rise.first.at)?;
        let looks_like_a_leak =
            rise.growth().share_of(limit)? >= UNCONFIRMED_RISE && lasted >= NOTABLE_CAUSE;
        let facts = Self {
            first: rise.first.size,
            last: rise.last.size,
            level_for: until - rise.last.at,
            fullness: rise.last.size.share_of(limit)?,
        };
        let is_told = || context.has_problem(TightHeap);
        let found = context.detection(Severity::Note, facts, &[rise.first.place, rise.last.place]);
        (looks_like_a_leak && context.is_timed() && !is_told()).then(|| found.during(rise.span()))
    }

    fn tell(&self, words: &mut Words) {
        let rise = from_to(self.first, self.last, words.span().map(Span::length));
        let level = self.level_for;
        words.open(format!(
            "use after collections rose {rise} and then stayed level for {level}, unlike a leak"
        ));
        words.say(format!("It holds about {} of the heap.", roughly(self.fullness)));
        words.advise(&[WATCH_COUNTERS]);
    }
}
