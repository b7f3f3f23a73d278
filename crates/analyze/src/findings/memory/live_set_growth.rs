use pausetrail_model::OomKind;

use super::rise::{Rise, rate};
use crate::findings::prelude::*;
use crate::metrics::LivePoint;

facts! {
    struct LiveSetGrowth {
        first: Bytes,
        last: Bytes,
        ceiling: Option<Bytes>,
        over: Option<Nanos>,
        /// The time to a full heap at the fastest rate of any stretch, and at the slowest.
        soonest: Option<Nanos>,
        latest: Option<Nanos>,
        during_startup: bool,
        /// Too little was seen, or too early, to call it a trend.
        tentative: bool,
    }
}

impl Rule for LiveSetGrowth {
    const DEFINITION: Definition = Definition {
        id: FindingId::LiveSetGrowth,
        diagnosis: "Likely memory leak",
        title: "The live set keeps growing",
        meaning: "What survives collections of the old generation keeps rising, as it does in a \
            leak. A cache that levels off, and an old generation that fills and is reclaimed, do \
            not count.",
        does_not_prove: "That it is a leak: a cache that is still filling and a rising load look \
            the same. The log does not say which objects grow.",
        refuted_by: "A floor that stays level for as long again under the same load.",
        stage: Stage::Cause,
        explains: &[
            FindingId::HeapExhaustion,
            FindingId::EvacuationFailure,
            FindingId::PromotionFailure,
            FindingId::PromotionGuarantee,
            FindingId::ConcurrentModeFailure,
            FindingId::FullGcFallback,
            FindingId::AbortedMarking,
            FindingId::AllocationStall,
            FindingId::AllocationPacing,
            FindingId::DegeneratedGc,
            FindingId::ConstantMarking,
            FindingId::LongPauses,
            FindingId::GcOverhead,
            FindingId::OomHeap,
            FindingId::OomGcOverhead,
        ],
    };

    fn criteria() -> String {
        format!(
            "Over {LEAK_POINTS} or more old collections, the floor rises by {LEAK_RISE} of the \
             heap, in each of up to {LEAK_STRETCHES} stretches at no less than {LEAK_STEADINESS} \
             of the overall rate. {SLOW_LEAK_RISE} is enough if it grows by half over \
             {SLOW_LEAK_TIME} or more, or fills the heap. Two old collections are enough if use \
             after all collections rose like that, and they did not undo it. Critical when the \
             heap is {TIGHT_HEAP} full, or {HALF_FULL} full and due to fill within {LEAK_URGENT}. \
             A note with fewer collections, or in the first {STARTUP} while the heap has room."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let Rise { floors, newest, old_collections, firm } = Rise::find(context)?;
        let (first, last) = (floors.first()?, floors.last()?);
        let (ceiling, fullness) = (context.ceiling(newest.capacity), context.fullness(last));
        let is_tight = |point: &LivePoint| context.fullness(point) >= Some(TIGHT_HEAP);
        let filled = is_tight(last)
            || context.live_set().iter().any(|point| point.at > last.at && is_tight(point))
            || context.threw(&[OomKind::Heap, OomKind::GcOverhead]);
        // A heap that is still being enlarged has an unknown way to go.
        let enlarged = context.jvm.max_heap.is_none() && context.has_grown_since(first.capacity);
        let room = ceiling.filter(|_| firm && context.is_timed() && !enlarged && !filled);
        let left = |rate: f64| Some(Nanos::from_secs_f64((room? - last.size).0 as f64 / rate));
        let rates = || floors.windows(2).map(|pair| rate(&pair[0], &pair[1]));
        let soonest = rates().reduce(f64::max).and_then(left);
        let half_full = fullness >= Some(HALF_FULL);
        let urgent = half_full && soonest.is_some_and(|left| left <= LEAK_URGENT);
        let during_startup = context.is_timed() && !filled && context.may_be_starting(last.at);
        let has_room = enlarged || (!half_full && soonest > Some(LEAK_IMMINENT));
        let tentative = !firm || (during_startup && has_room);
        let facts = Self {
            first: first.size,
            last: last.size,
            ceiling,
            over: context.is_timed().then(|| last.at - first.at),
            soonest,
            latest: rates().reduce(f64::min).and_then(left),
            during_startup,
            tentative,
        };
        let places: Vec<_> = floors.iter().map(|point| point.place).collect();
        Some(Detection {
            severity: match (tentative, urgent || is_tight(last)) {
                (true, _) => Severity::Note,
                (false, false) => Severity::Warning,
                (false, true) => Severity::Critical,
            },
            facts,
            extent: Extent {
                count: old_collections as u64,
                ..Extent::during(Span::new(first.at, newest.at))
            },
            evidence: context.locate(&places),
        })
    }

    fn tell(&self, words: &mut Words) {
        let Self { first, last, .. } = *self;
        words.urgent = true;
        let over = self.over.map(|over| format!(" in {over}")).unwrap_or_default();
        words.open(format!("the live set grew from {first} to {last}{over}"));
        words.moral = Some("That looks like a leak, or a cache that has not levelled off.");
        if self.during_startup {
            words.say("The JVM had not long started, so it may still have been warming up.");
        }
        let collections = words.counted("old collection");
        if self.tentative {
            words.title = "The live set may be growing".to_owned();
            words.say(format!("That rests on {collections}: a longer log would tell if it lasts."));
            return words.advise(&[WATCH_COUNTERS]);
        }
        words.say(format!("The floor kept rising through {collections}."));
        if let Some(rate) = self.over.and_then(|over| pace(last - first, over)) {
            words.say(format!("That is about {rate}."));
        }
        if let Some(((soonest, latest), ceiling)) = self.soonest.zip(self.latest).zip(self.ceiling)
        {
            let (soonest, latest) = (soonest.scaled(0.8), latest.scaled(1.2));
            let heap = match words.jvm.setup.max_heap {
                Some(_) => format!("the heap of {ceiling}"),
                None => format!("the {ceiling} committed so far (the maximum is not logged)"),
            };
            words.say(format!("If it goes on, {heap} fills in another {soonest} to {latest}."));
            words.clause.push_str(&format!(" (heap full in {soonest} to {latest} at that rate)"));
        }
        words.advise(&[CLASS_HISTOGRAM, HEAP_DUMP, DUMP_ON_OOM]);
    }
}

/// Growth in the unit of time that suits how long it was watched.
fn pace(growth: Bytes, over: Nanos) -> Option<String> {
    const UNITS: [(f64, &str); 4] =
        [(86_400.0, "a day"), (3_600.0, "an hour"), (60.0, "a minute"), (1.0, "a second")];
    let (secs, unit) = UNITS.into_iter().find(|&(secs, _)| secs <= over.secs().max(1.0))?;
    Some(format!("{} {unit}", growth.per_second(over.scaled(1.0 / secs))?))
}
