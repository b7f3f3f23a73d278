use pausetrail_model::OomKind;

use crate::findings::prelude::*;
use crate::findings::triggered::Triggered;
use crate::vocabulary::is_metaspace;

facts! {
    struct MetaspacePressure {
        first_used: Option<Bytes>,
        peak_used: Option<Bytes>,
        /// The collector went on to its last resort.
        exhausted: bool,
        only_startup: bool,
    }
}

impl Rule for MetaspacePressure {
    const DEFINITION: Definition = Definition {
        id: "metaspace-pressure",
        title: "Class metadata drives collections",
        meaning: "Collections run to unload classes, not because the heap is full. A few while an \
            application starts are normal; later they mean that classes keep being made.",
        does_not_prove: "A leak of class loaders, unless metaspace keeps rising after these \
            collections. A larger heap does not help either way.",
        refuted_by: "A count of loaded classes that levels off, and the collections with it.",
        stage: Stage::Cause,
    };

    fn criteria() -> String {
        format!(
            "Critical when the collector clears soft references for metadata. A warning when \
             {RECURRING} such collections come after the first {STARTUP} and more than one an \
             hour, or when {STARTUP_METADATA_COLLECTIONS} make up {METADATA_DOMINANCE} of all \
             collections and go on to the end. Otherwise a note, from two."
        )
    }

    fn check(case: &Case) -> Option<Detection<Self>> {
        let triggered = Triggered::gather(case, &is_for_metadata, &is_metaspace);
        let late = triggered.hits.iter().filter(|hit| !case.may_be_starting(hit.span.from)).count();
        let last = triggered.hits.last()?.span.to;
        let toll = Toll::new(case, triggered.hits)?;
        let last_resort = |cause: &Option<Cause>| {
            matches!(cause, Some(Cause::MetadataClearSoftReferences | Cause::LastDitch))
        };
        let exhausted = case.pauses.iter().any(|pause| last_resort(&pause.cause))
            || case.cycles.iter().any(|cycle| last_resort(&cycle.cause))
            || case.threw(&[OomKind::Metaspace, OomKind::ClassSpace]);
        let recurs =
            late as u64 >= RECURRING && !case.frame.is_rarer_than(late as u64, RARE_INTERVAL);
        let goes_on = case.span.is_some_and(|span| span.to - last <= span.length().scaled(MOST.0));
        let dominates = toll.count >= STARTUP_METADATA_COLLECTIONS
            && Share::of_counts(triggered.collections, triggered.all) >= Some(METADATA_DOMINANCE)
            && goes_on;
        let severity = match (exhausted, late) {
            (true, _) => Severity::Critical,
            // Nobody waits for an application that is still starting.
            (false, 0) => warning_if(dominates),
            (false, _) => toll.harm_or_warning_if(recurs || dominates),
        };
        let used = case.report.metrics.metaspace;
        let facts = Self {
            first_used: used.map(|used| used.first),
            peak_used: used.map(|used| used.peak),
            exhausted,
            only_startup: late == 0 && severity == Severity::Note,
        };
        (toll.count >= 2 || severity > Severity::Note).then(|| toll.finding(severity, facts))
    }

    fn tell(&self, words: &mut Words) {
        words.open(format!("class metadata forced {}", words.counted("collection")));
        if let Some((first, peak)) = self.first_used.zip(self.peak_used) {
            words.say(match peak > first.scaled(1.0 + FUTILE_FREED.0) {
                true => format!("Its use grew from {first} to {peak}."),
                false => format!("Its use stood at about {peak}."),
            });
        }
        let roomy = self.peak_used.map(|peak| round_up(peak.scaled(2.0).max(Bytes::from_mib(128))));
        if self.only_startup {
            words.title = "Class loading started collections at startup".to_owned();
            words.say("That is normal while an application loads.");
        } else {
            words.advise(&[CLASS_LOADERS]);
        }
        if self.exhausted {
            words.say("Unloading classes did not free enough: the space had reached its limit.");
            words.advise_more_metaspace(self.peak_used);
        } else {
            words.advise_size(HIGHER_METASPACE_MARK, roomy.or(Some(Bytes::from_mib(256))));
        }
    }
}
