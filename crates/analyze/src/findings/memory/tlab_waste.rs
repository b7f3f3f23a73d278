use crate::findings::prelude::*;

facts! {
    struct TlabWaste {
        threads: u64,
        wasted: Bytes,
        of_eden: Option<Share>,
    }
}

impl Rule for TlabWaste {
    const DEFINITION: Definition = Definition {
        diagnosis: "Too many threads",
        title: "Idle threads waste eden",
        meaning: "Many threads each take an allocation buffer and use little of it, so eden fills \
            with empty space and young collections come sooner. A high percentage with few \
            threads is no problem.",
        does_not_prove: "That it costs latency: it makes pauses more frequent, not longer.",
        refuted_by: "Young collections that come as often with fewer threads or smaller buffers.",
        stage: Stage::Cause,
        explains: &[GcOverhead],
    };

    fn criteria() -> String {
        "The TLAB view finds that waste matters: many threads leave a real share of eden unused, \
         collection after collection."
            .to_owned()
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let view = context.report.tlab.as_ref().filter(|view| view.matters)?;
        let (first, last) = (context.tlabs.first()?, context.tlabs.last()?);
        let worst = context.tlabs.iter().max_by_key(|tlab| tlab.usage.wasted())?;
        let facts = Self {
            threads: view.median_threads.into(),
            wasted: view.median_wasted,
            of_eden: view.median_eden_share,
        };
        let found = context.detection(Severity::Warning, facts, &[worst.place, last.place]);
        Some(found.during(Span::new(first.at, last.at)).counting(view.collections))
    }

    fn tell(&self, words: &mut Words) {
        let (threads, wasted) = (plural(self.threads, "thread"), self.wasted);
        let share = self.of_eden.map(|share| format!(" ({} of eden)", roughly(share)));
        let share = share.unwrap_or_default();
        words.takeaway = Some("That brings young collections sooner; fewer threads would help.");
        words.open(format!("{threads} left {wasted}{share} of TLABs unused at each collection"));
        words.say(format!("Those are the medians over {}.", words.counted("collection")));
        words.advise(&[FEWER_THREADS, SMALL_TLABS, TLAB_LOG]);
    }
}
