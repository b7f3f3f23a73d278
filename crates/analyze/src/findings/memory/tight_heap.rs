use super::growth::SYMPTOMS_OF_A_FULL_HEAP;
use crate::findings::prelude::*;
use crate::metrics::{Basis, LivePoint, freed_next_to_nothing};

facts! {
    struct TightHeap {
        live: Bytes,
        ceiling: Bytes,
        /// How long the live set stayed at that size, where nothing shows it growing.
        level_for: Option<Nanos>,
        /// What the live set fell back to, where only peaks of load fill the heap.
        between_peaks: Option<Bytes>,
        /// Given where it is the old generation that is full, while the young one has room.
        old_capacity: Option<Bytes>,
    }
}

impl Rule for TightHeap {
    const DEFINITION: Definition = Definition {
        diagnosis: "Heap too small",
        title: "Live data nearly fills the heap",
        meaning: "Collections of the old generation leave the heap nearly full, always or at peaks \
            of load, though the live set is not growing. The collector has no room to work in.",
        does_not_prove: "That all of it is needed: soft references are kept until the last moment, \
            and a concurrent cycle leaves some garbage. A leak too slow for this log looks level.",
        refuted_by: "A Full GC that leaves well under three quarters of the heap in use.",
        stage: Stage::Cause,
        explains: SYMPTOMS_OF_A_FULL_HEAP,
    };

    fn criteria() -> String {
        format!(
            "The last {RECURRING} or more old collections each leave {TIGHT_HEAP} of the heap in \
             use, or {HIGH_OLD} of an old generation that cannot grow; or {RECURRING} Full GCs do \
             at separate peaks, between which the live set falls. No growth is reported."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        if context.has_problem(LiveSetGrowth) {
            return None;
        }
        let points: Vec<_> = context.reliable_live_set().copied().collect();
        lasting(context, &points).or_else(|| at_peaks(context, &points))
    }

    fn tell(&self, words: &mut Words) {
        let Self { live, ceiling, .. } = *self;
        let space = match self.old_capacity {
            Some(old) => format!("an old generation of {old}"),
            None => format!("a {ceiling} heap"),
        };
        let collections = words.counted("old collection");
        if let Some(low) = self.between_peaks {
            words.diagnosis = "Heap too small for the peaks".to_owned();
            words
                .open(format!("live data reached {live} of {space}, and fell to {low} in between"));
            words.takeaway = Some("The memory is given back, so this is load and not a leak.");
            words.say(format!("{} found it about as full.", capitalised(&collections)));
        } else {
            let level = self.level_for.map(|level| format!(" for {level}, and did not grow"));
            words.open(format!("live data held {live} of {space}{}", level.unwrap_or_default()));
            words.say(format!("The last {collections} all left it about as full."));
        }
        let has_regions = [Collector::G1, Collector::Zgc, Collector::Shenandoah];
        let (factor, reason) = match has_regions.iter().any(|&it| words.uses(it)) {
            false => (2.5, "2.5 times the live data, which leaves 40% of the old generation free"),
            true => (2.0, "twice the live data, which leaves the collector half of it to work in"),
        };
        let enough = round_up(live.scaled(factor).max(ceiling.scaled(1.25)));
        words.seen.insert(1, format!("A heap of {enough} would do: about {reason}."));
        words.advise_size(LARGER_HEAP, Some(enough));
        words.advise(&[HEAP_DUMP]);
    }
}

/// The capacity of the old generation, if the point fills it and it has stopped growing.
fn full_old_generation(context: &Context, point: &LivePoint) -> Option<Bytes> {
    let old = point.old.filter(|old| old.fullness_after() >= Some(HIGH_OLD))?;
    // With most of the heap free, it is the split between the generations that is wrong.
    let is_of_heap = context.fullness(point) >= Some(HALF_FULL);
    old.capacity().filter(|_| is_of_heap && context.ceiling(point.capacity) == point.capacity)
}

fn is_tight(context: &Context, point: &LivePoint) -> bool {
    context.fullness(point) >= Some(TIGHT_HEAP)
}

fn lasting(context: &Context, points: &[LivePoint]) -> Option<Detection<TightHeap>> {
    let last = points.last()?;
    let old_capacity = full_old_generation(context, last).filter(|_| !is_tight(context, last));
    let is_alike = |point: &&LivePoint| match old_capacity {
        Some(_) => full_old_generation(context, point) == old_capacity,
        None => is_tight(context, point),
    };
    let tight = &points[points.len() - points.iter().rev().take_while(is_alike).count()..];
    let span = Span::new(tight.first()?.at, last.at);
    // An exhausted heap is level whatever filled it. It is too small only if the application
    // went on working at that level, for a good part of the log.
    if context.has_problem(HeapExhaustion) {
        let heaps = context.pauses_in(span).iter().filter(|it| is_collection(it));
        let working = heaps.filter_map(|it| it.heap).filter(|&it| !freed_next_to_nothing(it));
        let is_level = matches!(context.heap_trend().trend, Trend::Level { .. });
        let share = span.length().share_of(context.span?.length());
        if working.count() < MANY_LEAK_POINTS || share < Some(LEAK_PERSISTENCE) || !is_level {
            return None;
        }
    }
    let is_rising = matches!(context.heap_trend().trend, Trend::Rising(_));
    let facts = TightHeap {
        live: last.old.filter(|_| old_capacity.is_some()).map_or(last.size, |old| old.after()),
        ceiling: context.ceiling(last.capacity)?,
        level_for: Some(span.length()).filter(|_| context.is_timed() && !is_rising),
        between_peaks: None,
        old_capacity,
    };
    found(context, tight, facts)
}

fn at_peaks(context: &Context, points: &[LivePoint]) -> Option<Detection<TightHeap>> {
    // Only a Full GC shows that a peak was live data, and not garbage that a cycle had yet to find.
    let is_peak = |point: &LivePoint| point.basis == Basis::FullGc && is_tight(context, point);
    let peaks: Vec<_> = points.iter().copied().filter(is_peak).collect();
    let highest = peaks.iter().max_by_key(|point| point.size)?;
    let among = Span::new(peaks.first()?.at, peaks.last()?.at);
    let lowest = points.iter().filter(|it| among.contains(it.at)).map(|it| it.size).min()?;
    let facts = TightHeap {
        live: highest.size,
        ceiling: context.ceiling(highest.capacity)?,
        level_for: None,
        between_peaks: Some(lowest),
        old_capacity: None,
    };
    // A heap that empties only when an OutOfMemoryError ends the work has shown nothing of load.
    let threw = context.ran_out_of_heap();
    found(context, &peaks, facts).filter(|_| lowest <= highest.size.scaled(GROWN_HEAP.0) && !threw)
}

fn found(context: &Context, tight: &[LivePoint], facts: TightHeap) -> Option<Detection<TightHeap>> {
    let (first, last, count) = (tight.first()?, tight.last()?, tight.len() as u64);
    let found = context.detection(Severity::Warning, facts, &[first.place, last.place]);
    (count >= RECURRING).then(|| found.during(Span::new(first.at, last.at)).counting(count))
}
