use pausetrail_model::Guard;

use crate::findings::prelude::*;

facts! {
    struct MemoryGuard {
        guard: Option<Guard>,
        used: Option<Bytes>,
        limit: Option<Bytes>,
        requested: Option<Bytes>,
        field_data: Option<Bytes>,
        fatal: bool,
        error_seen: bool,
    }
}

/// Enough for most builds, where Gradle has not said what it has. Its default is 512 MiB.
pub(in crate::findings) const ROOMY_BUILD: Bytes = Bytes::from_gib(4);

impl Rule for MemoryGuard {
    const DEFINITION: Definition = Definition {
        diagnosis: "Short of memory",
        title: "The application's own guard refuses work for lack of memory",
        meaning: "Elasticsearch's circuit breakers, Gradle's check of its daemon and Spark's memory \
            manager each give up before the JVM would throw an OutOfMemoryError.",
        does_not_prove: "A leak. What the guard measures may include garbage.",
        refuted_by: "Collections at the same time that leave most of the heap free.",
        stage: Stage::Exhaustion,
        explains: &[OomHeap, OomGcOverhead, OomMetaspace],
    };

    fn criteria() -> String {
        format!(
            "The application reports that such a guard acted. Critical when it stopped the JVM or \
             acted {RECURRING} times, and otherwise a warning."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let (signals, trips): (Vec<_>, Vec<_>) = (context.signals.iter())
            .filter_map(|&signal| match &signal.kind {
                SignalKind::Guard(trip) => Some((signal, **trip)),
                _ => None,
            })
            .unzip();
        let worst = trips.iter().max_by_key(|trip| (trip.used, trip.limit, trip.guard))?;
        let facts = Self {
            guard: Some(worst.guard),
            used: worst.used,
            limit: worst.limit,
            requested: worst.requested,
            field_data: worst.field_data,
            fatal: trips.iter().any(|trip| trip.fatal),
            error_seen: !context.ooms.is_empty(),
        };
        // Gradle repeats its warning until the build ends.
        let is_gradle = matches!(worst.guard, Guard::GradleHeap | Guard::GradleMetaspace);
        let is_critical = facts.fatal || (trips.len() as u64 >= RECURRING && !is_gradle);
        let severity = if is_critical { Severity::Critical } else { Severity::Warning };
        super::of_signals(context, severity, facts, &signals)
    }

    fn tell(&self, words: &mut Words) {
        match self.guard {
            Some(Guard::GradleHeap | Guard::GradleMetaspace) => self.tell_gradle(words),
            Some(Guard::SparkExecution) => {
                words.diagnosis = "Spark task out of memory".to_owned();
                words.title = "A Spark task got no execution memory".to_owned();
                words.open("a sort, join or aggregation got none, and could not spill".to_owned());
                words
                    .say("Spark's memory manager refused it: the executor's tasks share one pool.");
                words.advise(&[SPARK_TASKS, SPARK_MEMORY]);
            }
            _ => self.tell_breaker(words),
        }
    }
}

impl MemoryGuard {
    fn tell_gradle(&self, words: &mut Words) {
        let is_heap = self.guard == Some(Guard::GradleHeap);
        let space = if is_heap { "heap" } else { "metaspace" };
        let size = phrase(" of ", self.limit);
        words.diagnosis = format!("Gradle daemon out of {space}");
        words.title = format!("The Gradle daemon ran out of {space}");
        words.open(match self.fatal {
            true => format!(
                "Gradle stopped it, with its {space}{size} full and the collector thrashing"
            ),
            false => format!("its {space}{size} stayed nearly full, so Gradle is retiring it"),
        });
        words.say(
            "Its size comes from org.gradle.jvmargs, and not from JAVA_OPTS or the IDE's own.",
        );
        let doubled = self.limit.map(|limit| round_up(limit.scaled(2.0)));
        words.advise(&[STOP_DAEMONS]);
        if is_heap {
            words.advise(&[FEWER_WORKERS]);
            words.advise_size(GRADLE_HEAP, doubled.or(Some(ROOMY_BUILD)));
        } else {
            words.advise_size(GRADLE_METASPACE, doubled.or(Some(ROOMY_BUILD.scaled(0.25))));
        }
    }

    fn tell_breaker(&self, words: &mut Words) {
        let is_large = |part: Option<Bytes>| {
            part.zip(self.used).is_some_and(|(part, used)| part >= used.scaled(DRIVING_CAUSE.0))
        };
        let is_field_data =
            self.guard == Some(Guard::FieldDataBreaker) || is_large(self.field_data);
        let (diagnosis, breaker, what) = match self.guard {
            Some(Guard::ParentBreaker) if is_large(self.requested) => {
                ("Request too large", "parent", "in use")
            }
            Some(Guard::ParentBreaker) => ("Heap nearly full", "parent", "in use"),
            Some(Guard::FieldDataBreaker) => ("Too much field data", "field data", "wanted"),
            _ => ("Requests too large", "request", "wanted"),
        };
        words.diagnosis = diagnosis.to_owned();
        words.title = "A circuit breaker of Elasticsearch or OpenSearch tripped".to_owned();
        let used = self.used.map(|used| format!(", with {used} {what}")).unwrap_or_default();
        let limit = phrase(" against a limit of ", self.limit);
        words.open(format!("the {breaker} circuit breaker refused requests{used}{limit}"));
        if let Some(size) = self.field_data.filter(|_| is_field_data) {
            words.say(format!("Field data holds {size} of that."));
        }
        if let Some(size) = self.requested {
            words.say(format!("The request itself needed {size}."));
        }
        if !self.error_seen {
            words.takeaway =
                Some("No OutOfMemoryError was thrown: the breaker is there to prevent one.");
        }
        words.advise(match is_field_data {
            true => &[CLEAR_FIELD_DATA, FIELD_DATA_BY_FIELD, USE_KEYWORD_FIELDS],
            false => &[EASE_THE_LOAD, NODE_HEAPS, LARGER_NODES],
        });
    }
}
