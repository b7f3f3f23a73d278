use crate::findings::prelude::*;
use crate::findings::triggered::Triggered;

facts! {
    struct CodeCachePressure {
        full_gcs: u64,
        /// The JVM said that the cache was full, and stopped compiling.
        compiler_stopped: bool,
    }
}

impl Rule for CodeCachePressure {
    const DEFINITION: Definition = Definition {
        diagnosis: "Code cache full",
        title: "The code cache is nearly full",
        meaning: "Collections run to unload compiled code. If the cache fills, the compiler stops \
            and new code stays interpreted.",
        does_not_prove: "Anything about the heap.",
        refuted_by: "Collections that keep this cause with a larger code cache.",
        stage: Stage::Cause,
        explains: &[OomCodeCache],
    };

    fn criteria() -> String {
        format!(
            "The JVM warns that the cache is full, which is always a warning. Or a collection has \
             the cause CodeCache GC Aggressive: a warning when {RECURRING} or more come one every \
             {FREQUENT_INTERVAL} or sooner, and otherwise by their harm."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let Triggered { occurrences, full_gcs, .. } =
            Triggered::by(context, &|cause| *cause == Cause::CodeCacheAggressive);
        let warnings = context.signalled(|kind| *kind == SignalKind::CodeCacheFull);
        let facts = Self { full_gcs, compiler_stopped: !warnings.is_empty() };
        // The JVM warns once, in its log and on its console.
        let first = warnings.into_iter().take(1).collect();
        let impact =
            Impact::new(context, if facts.compiler_stopped { first } else { occurrences })?;
        let is_lasting = facts.compiler_stopped || impact.is_frequent();
        Some(impact.finding(impact.harm_or_warning_if(is_lasting), facts))
    }

    fn tell(&self, words: &mut Words) {
        if self.compiler_stopped {
            words.title = "The code cache is full".to_owned();
            words.open("the JVM switched its compiler off".to_owned());
            words.say("New code stays interpreted, and so runs many times slower.");
            words.takeaway = Some("That has nothing to do with the heap.");
        } else {
            words.open(format!("a nearly full code cache forced {}", words.counted("collection")));
            words.say_full_gcs(self.full_gcs);
        }
        words.advise(&[WATCH_CODE_CACHE, MORE_CODE_CACHE]);
    }
}
