use crate::findings::prelude::*;

facts! {
    struct GcLocker {
        /// Of the collections in the worst stretch.
        share: Option<Share>,
        gave_up: u64,
    }
}

impl Rule for GcLocker {
    const DEFINITION: Definition = Definition {
        diagnosis: "GCLocker",
        title: "JNI critical sections hold collections up",
        meaning: "While a thread is in a JNI critical section, as in compression or crypto, no \
            collection may start, and threads that need memory wait. After a few tries an \
            allocation fails, even with heap to spare.",
        does_not_prove: "How long threads waited, which no pause includes, or which library it is.",
        refuted_by: "Collections that keep this cause when the native calls are taken out.",
        stage: Stage::Cause,
        explains: &[OomHeap, OomGcOverhead],
    };

    fn criteria() -> String {
        format!(
            "A warning when an allocation gives up waiting, or when {DOMINANT_CAUSE} of the \
             collections were put off and one comes every {FREQUENT_INTERVAL} or sooner. A note \
             from {NOTABLE_CAUSE}."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let retries = context.signalled(|kind| matches!(kind, SignalKind::GcLockerGaveUp { .. }));
        let (gave_up, cited) =
            (retries.len() as u64, retries.first().map(|occurrence| occurrence.place));
        let Some(impact) = Impact::of_pauses(context, |pause| pause.cause == Some(Cause::GcLocker))
        else {
            let facts = Self { share: None, gave_up };
            return Some(Impact::new(context, retries)?.finding(Severity::Warning, facts));
        };
        let share = impact.share_of_collections(context)?;
        let severity = warning_if(gave_up > 0 || (share >= DOMINANT_CAUSE && impact.is_frequent()));
        let notable = gave_up > 0 || (share >= NOTABLE_CAUSE && impact.count >= RECURRING);
        let mut found = impact.finding(severity, Self { share: Some(share), gave_up });
        // The collections were due anyway. What the wait for them cost is not logged.
        (found.extent.lost, found.extent.longest) = (None, None);
        notable.then(|| found.citing(context.locate(cited.as_slice())))
    }

    fn tell(&self, words: &mut Words) {
        let gave_up = format!("{} gave up waiting", plural(self.gave_up, "allocation"));
        match self.share.map(roughly) {
            Some(share) => {
                let collections = words.counted("collection");
                words.open_plainly(format!("JNI critical sections held up {collections}"));
                words.say(format!("They were {share} of the collections at the time."));
                words.takeaway =
                    Some("Threads that need memory wait meanwhile, which no pause shows.");
            }
            None => words.open_plainly(format!("{gave_up} for JNI critical sections")),
        }
        if self.gave_up > 0 {
            words.takeaway = Some("An allocation that gives up fails even with heap to spare.");
            words.say(format!("{gave_up}, which throws OutOfMemoryError however much is free."));
            words.advise(&[MORE_LOCKER_RETRIES]);
        }
        words.advise(&[SHORTER_CRITICAL_SECTIONS, APPLICATION_PROFILE]);
    }
}
