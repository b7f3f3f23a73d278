use crate::findings::prelude::*;
use crate::findings::triggered::Triggered;

facts! {
    struct CodeCachePressure {
        full_gcs: u64,
    }
}

impl Rule for CodeCachePressure {
    const DEFINITION: Definition = Definition {
        id: FindingId::CodeCachePressure,
        diagnosis: "Code cache full",
        title: "The code cache is nearly full",
        meaning: "Collections run to unload compiled code. If the cache fills, the compiler stops \
            and new code stays interpreted.",
        does_not_prove: "Anything about the heap.",
        refuted_by: "Collections that keep this cause with a larger code cache.",
        stage: Stage::Cause,
        explains: &[],
    };

    fn criteria() -> String {
        format!(
            "A collection has the cause CodeCache GC Aggressive. A warning when {RECURRING} or \
             more come one every {FREQUENT_INTERVAL} or sooner, and otherwise by their harm."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let Triggered { occurrences, full_gcs, .. } =
            Triggered::by(context, &|cause| *cause == Cause::CodeCacheAggressive);
        let impact = Impact::new(context, occurrences)?;
        Some(impact.finding(impact.harm_or_warning_if(impact.is_frequent()), Self { full_gcs }))
    }

    fn tell(&self, words: &mut Words) {
        words.open(format!("a nearly full code cache forced {}", words.counted("collection")));
        words.say_full_gcs(self.full_gcs);
        words.advise(&[MORE_CODE_CACHE]);
    }
}
