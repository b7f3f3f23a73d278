use pausetrail_model::SpaceSize;

use crate::findings::lifetime::Lifetime;
use crate::findings::prelude::*;

facts! {
    struct HeapReading {
        used: Option<Bytes>,
        max: Option<Bytes>,
        /// Where the old generation has a boundary of its own.
        old_fullness: Option<Share>,
        young: Option<Bytes>,
        /// Since the JVM started, from jstat.
        full_gcs: Option<u64>,
        full_gc_time: Option<Nanos>,
        nearly_full: bool,
    }
}

const OTHER_QUESTIONS: [EvidenceKind; 4] = [
    EvidenceKind::ThreadDump,
    EvidenceKind::HeapDump,
    EvidenceKind::Histogram,
    EvidenceKind::NativeMemory,
];

impl Rule for HeapReading {
    const DEFINITION: Definition = Definition {
        diagnosis: "Heap may be full",
        title: "One reading of the heap",
        meaning: "A tool or a monitor looked once at how much of the heap is in use. The figure \
            includes garbage that no collection has come to yet.",
        does_not_prove: "That the data is live, or that it grows.",
        refuted_by: "A far lower reading after the old generation has been collected.",
        stage: Stage::Symptom,
        explains: &[],
    };

    fn criteria() -> String {
        format!(
            "There is a reading of the heap, and no log that shows its collections. A warning when \
             the heap or its old generation is {FULL_SPACE} full, or {HIGH_OLD} of the heap is \
             old; from jstat, only if Full GCs also took most of the time in GC. Otherwise, or \
             beside an OutOfMemoryError, a note."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let has_died = super::crashes(context).next().is_some();
        if context.report.is_logged() || has_died || context.has_problem(HeapExhaustion) {
            return None;
        }
        let (facts, place) = measured(context).or_else(|| counted(context))?;
        let severity = warning_if(facts.nearly_full && !context.ran_out_of_heap());
        // A heap with room is no news beside evidence that was taken for another question.
        let is_aside = context.run.layers.iter().any(|kind| OTHER_QUESTIONS.contains(kind));
        let is_told = facts.nearly_full || !is_aside;
        is_told.then(|| context.detection(severity, facts, &[place]))
    }

    fn tell(&self, words: &mut Words) {
        let fullness = self.used.zip(self.max).and_then(|(used, max)| used.share_of(max));
        let of_max = phrase(" of ", self.max);
        let sizes = self.used.map(|used| format!("{used}{of_max}"));
        words.open(match (self.old_fullness, fullness, &sizes) {
            (Some(old), ..) => format!("one reading shows the old generation {old} full"),
            (_, Some(all), Some(sizes)) => {
                format!("one reading shows the heap {all} full, {sizes}")
            }
            _ => format!("one reading shows {} of heap in use", sizes.as_deref().unwrap_or("some")),
        });
        if let Some((count, time)) = self.full_gcs.zip(self.full_gc_time) {
            let fulls = plural(count, "Full GC");
            words.clause.push_str(&format!(", after {fulls}"));
            words.say(format!("Since the JVM started, {fulls} took {time}."));
        } else if let Some(sizes) = sizes.filter(|_| self.old_fullness.is_some()) {
            words.say(format!("In the whole heap, {sizes} is in use."));
        } else if let Some(young) = self.young {
            words.say(format!("The young generation holds {young} of that."));
        }
        const LIMITS: &str = "That may include garbage, and one reading cannot show growth: what \
            stays after Full GCs or marking would tell.";
        words.say(LIMITS);
        words.takeaway = Some(LIMITS);
        words.advise(&[WATCH_COUNTERS]);
        if self.nearly_full {
            words.advise(&[CLASS_HISTOGRAM]);
            words.advise_more_heap(self.max);
        }
    }
}

fn measured(context: &Context) -> Option<(HeapReading, Place)> {
    let reported = context.signals.iter().rev().find_map(|signal| match signal.kind {
        SignalKind::ReportedHeap { used, max } => {
            let heap = SpaceSize { used, committed: None, max };
            Some((HeapUse { heap, ..HeapUse::default() }, signal.place))
        }
        _ => None,
    });
    let taken = context.run.snapshots_of::<HeapUse>().next_back().map(|it| (*it.content, it.place));
    let (HeapUse { heap, old, young }, place) = taken.or(reported)?;
    let max = heap.max.or(context.jvm.max_heap);
    let share = |size: Bytes| size.share_of(max?);
    let old_fullness = old.and_then(SpaceSize::fullness);
    let nearly_full = old_fullness.or(share(heap.used)) >= Some(FULL_SPACE)
        || young.and_then(|young| share(heap.used - young)) >= Some(HIGH_OLD);
    let used = Some(heap.used);
    let facts = HeapReading { used, max, old_fullness, young, nearly_full, ..Default::default() };
    Some((facts, place))
}

/// jstat gives shares of committed space, which only Full GCs show to be all that there is.
fn counted(context: &Context) -> Option<(HeapReading, Place)> {
    let life = Lifetime::of(context).filter(|_| context.run.jstat.len() < RECURRING as usize)?;
    let (old, full) = (life.row.old.fullness?, life.full);
    let is_mostly_full_gcs = full.count >= RECURRING && full.time > life.paused.time.scaled(MOST.0);
    let facts = HeapReading {
        old_fullness: Some(old),
        full_gcs: life.row.full.map(|full| full.count),
        full_gc_time: life.row.has_times.then_some(full.time),
        nearly_full: old >= FULL_SPACE && is_mostly_full_gcs,
        ..Default::default()
    };
    (facts.nearly_full || context.run.jstat.len() == 1).then_some((facts, life.row.place))
}
