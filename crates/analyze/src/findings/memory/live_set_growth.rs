use super::growth::*;
use crate::findings::prelude::*;

facts! {
    struct LiveSetGrowth {
        first: Bytes,
        last: Bytes,
        ceiling: Option<Bytes>,
        over: Option<Nanos>,
        /// The time to a full heap at the faster of the overall and the recent rate, and the slower.
        soonest: Option<Nanos>,
        latest: Option<Nanos>,
        during_startup: bool,
        /// Too little was seen, or too early, to call it a trend.
        tentative: bool,
        /// It went on until the heap was exhausted.
        filled: bool,
        /// How long the live set had been level when the rise began.
        level_before: Option<Nanos>,
        /// It took minutes, in a JVM that had been running for far longer.
        sudden: bool,
        slowing: bool,
    }
}

impl Rule for LiveSetGrowth {
    const DEFINITION: Definition = Definition {
        diagnosis: "Likely memory leak",
        title: "The live set keeps growing",
        meaning: "What survives collections of the old generation keeps rising, as it does in a \
            leak. A cache that levels off, and an old generation that fills and is reclaimed, do \
            not count.",
        does_not_prove: "That it is a leak: a cache that is still filling and a rising load look \
            the same. The log does not say which objects grow.",
        refuted_by: "A floor that stays level for as long again under the same load.",
        stage: Stage::Cause,
        explains: SYMPTOMS_OF_A_FULL_HEAP,
    };

    fn criteria() -> String {
        format!(
            "The floor of the heap, which is the least that any later collection leaves, rises up \
             to the last old collection: by {LEAK_RISE} of the heap and above its earlier peaks, \
             and in each of {LEAK_STRETCHES} stretches at {LEAK_STEADINESS} of the overall rate or \
             more. {SLOW_LEAK_RISE} is enough over {SLOW_LEAK_TIME}, or near a full heap. Critical \
             when the heap is {TIGHT_HEAP} full, or {HALF_FULL} full and due to fill within \
             {LEAK_URGENT}. A note with fewer than {LEAK_POINTS} old collections, or in the first \
             {STARTUP} while the heap has room."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let &HeapTrend { trend: Trend::Rising(rise), limit, filled } = context.heap_trend() else {
            return None;
        };
        let (first, last, over) = (rise.first, rise.last, rise.span().length());
        // Under Serial and Parallel, the old generation is exhausted before the whole heap is.
        let filled = filled.or(context.is_during(HeapExhaustion, last.at).then_some(last.at));
        let ceiling = context.ceiling(context.live_set().last().and_then(|it| it.capacity));
        let fullness = last.size.share_of(limit);
        let is_tight = filled.is_some() || fullness >= Some(TIGHT_HEAP);
        // A heap that is still being enlarged has an unknown way to go.
        let halfway = context.live_set().iter().find(|point| point.at >= rise.span().middle());
        let enlarged = context.jvm.max_heap.is_none()
            && context.has_grown_since(halfway.and_then(|point| point.capacity));
        let can_forecast = rise.firm && context.is_timed() && !enlarged && filled.is_none();
        let room = ceiling.filter(|_| can_forecast).map(|ceiling| ceiling - last.size);
        let (soonest, latest) = room.and_then(|room| rise.time_to_gain(room)).unzip();
        let half_full = fullness >= Some(HALF_FULL);
        let urgent = is_tight || (half_full && soonest.is_some_and(|left| left <= LEAK_URGENT));
        let is_starting = context.is_timed() && context.may_be_starting(last.at);
        let has_room = !is_tight && (enlarged || (!half_full && soonest > Some(LEAK_IMMINENT)));
        let tentative = !rise.firm || (is_starting && has_room);
        let facts = Self {
            first: first.size,
            last: last.size,
            ceiling,
            over: context.is_timed().then_some(over),
            soonest,
            latest,
            during_startup: context.is_timed() && context.age_at(last.at) < LONG_LOG,
            tentative,
            filled: filled.is_some(),
            level_before: rise.level_before.filter(|_| context.is_timed()),
            sudden: context.is_timed()
                && over <= INCIDENT_GAP
                && context.age_at(first.at) >= over.scaled(SUDDEN_RISE).max(LONG_LOG),
            slowing: rise.late_pace < SLOWING_LEAK.0 && !is_tight,
        };
        let still_high = context.live_set().iter().rfind(|point| point.size >= last.size);
        let until = filled.max(still_high.map(|point| point.at));
        let severity = match (tentative, urgent) {
            (true, _) => Severity::Note,
            (false, false) => Severity::Warning,
            (false, true) => Severity::Critical,
        };
        let span = Span::new(first.at, until.unwrap_or(last.at).max(last.at));
        let found = context.detection(severity, facts, &[first.place, last.place]);
        Some(found.during(span).counting(rise.collections as u64))
    }

    fn tell(&self, words: &mut Words) {
        let rise = from_to(self.first, self.last, self.over);
        words.urgent = true;

        let due = self.soonest.zip(self.latest).map(|(soonest, latest)| forecast(soonest, latest));
        let outcome = match &due {
            _ if self.filled => ", until the heap was full".to_owned(),
            Some(due) if !self.tentative => format!(", and at that rate fills the heap {due}"),
            _ => String::new(),
        };
        words.open(format!("the live set grew {rise}{outcome}"));
        let collections = words.counted("old collection");
        if self.tentative {
            words.title = "The live set may be growing".to_owned();
            words.diagnosis = "Possible memory leak".to_owned();
            words.say(format!("That rests on {collections}: a longer log would tell if it lasts."));
            if self.during_startup {
                words.say("The JVM had only just started, so it may still have been warming up.");
            }
            return words.advise(&[WATCH_COUNTERS]);
        }
        self.tell_course(&collections, words);
        if let Some(ceiling) = self.ceiling.filter(|_| due.is_some()) {
            words.say(match words.jvm.setup.max_heap {
                Some(_) => format!("The heap holds {ceiling}."),
                None => {
                    format!("That is for the {ceiling} committed, as the maximum is not logged.")
                }
            });
        }
        if self.filled || self.soonest.is_some_and(|left| left <= Nanos::DAY) {
            words.advise(&[DUMP_THEN_RESTART]);
        }
        let remedy = if self.sudden { BOUND_THE_JOB } else { BOUND_WHAT_GROWS };
        words.advise(&[HEAP_DUMP, remedy, CLASS_HISTOGRAM, DUMP_ON_OOM]);
    }
}

impl LiveSetGrowth {
    /// Says when it began and how fast it went, and how far that proves a leak.
    fn tell_course(&self, collections: &str, words: &mut Words) {
        let pace = self.over.and_then(|over| pace(self.last - self.first, over));
        let began = words.extent.from.map(|from| words.jvm.clock.describe(from));
        words.say(match (self.level_before.zip(began), pace) {
            (Some((level, began)), Some(pace)) => {
                format!("It was flat for {level}, then grew by {pace} from {began}.")
            }
            (_, Some(pace)) => format!("That is {pace}, which {collections} did not undo."),
            (_, None) => format!("It kept rising through {collections}."),
        });
        if self.sudden {
            words.diagnosis = "Sudden memory growth".to_owned();
            words.takeaway = Some(
                "So quick a rise suggests one large request, job or backlog more than a slow leak.",
            );
        } else if self.filled && words.extent.count >= MANY_LEAK_POINTS as u64 {
            words.diagnosis = "Memory leak".to_owned();
        }
        if self.during_startup {
            words.say(
                "The JVM had only just started, and data that is still loading looks the same.",
            );
        } else if self.slowing {
            words.say("The growth is slowing, as that of a cache does before it levels off.");
        } else if !self.filled {
            words.say("A cache that is still filling looks the same.");
        }
    }
}
