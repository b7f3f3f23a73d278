use crate::findings::prelude::*;

facts! {
    struct HeapExhaustion {
        after: Option<Bytes>,
        ceiling: Option<Bytes>,
        most_freed: Option<Bytes>,
        /// Given where the old generation, rather than the whole heap, is what was full.
        old_fullness: Option<Share>,
        error_seen: bool,
        from_counters: bool,
        /// What Full GCs took of the uptime, where one row of jstat is all there is.
        share_of_life: Option<Share>,
        /// What old collections usually left until then, where that was far less and no leak shows.
        usual_before: Option<Bytes>,
        has_exited: bool,
        heap_dumped: bool,
    }
}

impl Rule for HeapExhaustion {
    const DEFINITION: Definition = Definition {
        diagnosis: "Heap full",
        title: "The heap is exhausted",
        meaning: "Collections of the whole heap run one after another and free next to nothing. \
            That calls for less retained data or more heap, not for tuning.",
        does_not_prove: "That it is a leak: the heap may be too small for the load, or one request \
            too large. Nor do the collections alone prove an OutOfMemoryError.",
        refuted_by: "Full GCs under the same load that leave most of the heap free.",
        stage: Stage::Exhaustion,
        explains: &[
            EvacuationFailure,
            PromotionFailure,
            PromotionGuarantee,
            ConcurrentModeFailure,
            FullGcFallback,
            AbortedMarking,
            AllocationStall,
            AllocationPacing,
            DegeneratedGc,
            ConstantMarking,
            LongPauses,
            LongVmOperation,
            GcOverhead,
            OomHeap,
            OomGcOverhead,
            OomUnknown,
        ],
    };

    fn criteria() -> String {
        format!(
            "Two or more unrequested Full GCs in a row each free under {FUTILE_FREED} of what was \
             in use and leave the heap {FULL_HEAP} full, or leave a full old generation as it \
             was. Before an OutOfMemoryError, Shenandoah's degenerated pauses count too. Only a \
             warning when most of the heap is free. Also when ZGC reports a failed allocation; when \
             counters show only Full GCs, or Full GCs for {OVERHEAD_SHARE} of the JVM's life, and \
             an old generation that stays {FULL_SPACE} full; or when a monitor finds the heap \
             {HIGH_OLD} full after Full GCs in a row."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let mut found = futile_fulls(context)
            .or_else(|| failed_allocations(context))
            .or_else(|| super::exhaustion_second_hand::check(context))?;
        let dumps = context.signalled(|kind| matches!(kind, SignalKind::HeapDumped { .. }));
        found.facts.error_seen = context.ran_out_of_heap();
        found.facts.has_exited = context.ooms.iter().any(|oom| oom.fatal);
        found.facts.heap_dumped = !dumps.is_empty();
        Some(found)
    }

    fn tell(&self, words: &mut Words) {
        words.urgent = true;
        words.takeaway = Some(super::TUNING_WILL_NOT_HELP);
        let shenandoah = words.uses(Collector::Shenandoah);
        let fulls = words.counted(if shenandoah { "last-resort collection" } else { "Full GC" });
        let fullness = self.after.zip(self.ceiling).and_then(|(after, all)| after.share_of(all));
        let clause = match (self.old_fullness.map(roughly), fullness.map(roughly)) {
            _ if words.uses(Collector::Zgc) => {
                format!("ZGC gave up on an allocation {}", words.times())
            }
            (Some(old), _) if self.share_of_life.is_some() => format!(
                "the old generation is {old} full, and Full GCs took {} of the JVM's life",
                roughly(self.share_of_life.unwrap_or_default())
            ),
            (Some(old), _) => format!("{fulls} left the old generation {old} full"),
            (_, Some(full)) if full >= FULL_HEAP => format!("{fulls} left the heap {full} full"),
            _ => format!("{fulls} freed next to nothing"),
        };
        words.open(clause);
        if self.share_of_life.is_some() {
            words.say(format!("That is jstat's total for {fulls}, and cannot say when it began."));
        }
        if let Some(usual) = self.usual_before {
            words.say(format!(
                "Until then old collections usually left {usual}, so something new filled it."
            ));
        }
        if let Some(after) = self.after {
            let of = phrase(" of ", self.ceiling);
            let freed = self.most_freed.map(|freed| match freed {
                Bytes::ZERO => ", and the log shows nothing freed".to_owned(),
                freed => format!(", and none freed more than {freed}"),
            });
            words.say(format!("{after}{of} stayed in use{}.", freed.unwrap_or_default()));
        }
        if self.old_fullness.is_none() && fullness.is_some_and(|full| full < FULL_HEAP) {
            words.say(
                "The heap was not full by that count, so what did not fit was one large \
                 allocation, or the space was lost to the ends of regions.",
            );
        }
        if self.old_fullness.is_some() && fullness.is_some_and(|full| full < HALF_FULL) {
            const LOPSIDED: &str =
                "Most of the heap is young generation and free, so check the flags that size it.";
            words.title = "The old generation is exhausted".to_owned();
            words.takeaway = Some(LOPSIDED);
            words.say(LOPSIDED);
            return words.advise(&[REVIEW_FLAGS]);
        }
        if self.from_counters {
            words.say(
                "This is from counters, in which Full GCs had taken over from young collections.",
            );
        }
        if !self.error_seen {
            words.say("No OutOfMemoryError is in the input.");
            // A monitor's lines are the application's own output.
            let is_monitored = words.jvm.layers.contains(&EvidenceKind::SecondHand);
            words.advise(&[if is_monitored { PROTECT_REPLICAS } else { APPLICATION_OUTPUT }]);
        }
        words.advise(&[match (self.heap_dumped, self.has_exited) {
            (true, _) => ADD_THE_DUMP,
            (false, true) => DUMP_ON_OOM,
            (false, false) => HEAP_DUMP,
        }]);
        words.advise_more_heap(self.ceiling.or(self.after));
    }
}

fn futile_fulls(context: &Context) -> Option<Detection<HeapExhaustion>> {
    let (threw, shenandoah) = (context.ran_out_of_heap(), context.uses(Collector::Shenandoah));
    // A degenerated pause keeps what was allocated during its cycle, so alone it proves little.
    let last_resort = |pause: &Pause| {
        is_forced_full(pause)
            || pause.marks.contains(Marks::UPGRADED_TO_FULL)
            || (threw && is_degenerated(pause))
    };
    let fulls: Vec<_> =
        context.pauses.iter().enumerate().filter(|(_, it)| last_resort(it)).collect();
    let in_a_row = fulls.chunk_by(|&(at, first), &(next_at, next)| {
        // Shenandoah tries whole cycles in between, and cannot use the ends of its regions.
        let gave_up = shenandoah && threw && next.start - first.end() <= BUSY_WINDOW;
        (gave_up && freed_nothing(first) && freed_nothing(next))
            || (next_at - at <= PAUSES_BETWEEN_FULLS + 1
                && is_futile_pair(context, first, next, next_at - at))
    });
    let in_a_row = in_a_row.filter(|fulls| fulls.len() >= 2).flatten();
    let futile: Vec<&Pause> = in_a_row.map(|&(_, pause)| pause).collect();
    let impact = Impact::of(context, futile.iter().copied())?;
    let last = futile.iter().rfind(|pause| pause.start <= impact.incident_span().to)?;
    let heap = last.heap?;
    let whole_heap_full = freed_nothing(last) && context.is_heap_full_after(last) != Some(false);
    let freed = futile.iter().filter_map(|pause| Some(pause.heap?.freed())).max();
    let facts = HeapExhaustion {
        after: Some(heap.after()),
        ceiling: context.ceiling(heap.capacity()),
        usual_before: usual_before(context, impact.incident_span().from, heap.after()),
        most_freed: freed.filter(|_| futile.iter().all(|pause| freed_nothing(pause))),
        old_fullness: stuck_old(context, last).filter(|_| !whole_heap_full),
        ..Default::default()
    };
    let mostly_free = heap.fullness_after().is_some_and(|full| full < HALF_FULL);
    let only_old = facts.old_fullness.is_some() && mostly_free && !threw;
    Some(impact.finding(if only_old { impact.failure() } else { Severity::Critical }, facts))
}

fn usual_before(context: &Context, began: Moment, full: Bytes) -> Option<Bytes> {
    let earlier = context.reliable_live_set().filter(|point| point.at < began);
    let sizes: Vec<_> = earlier.map(|point| point.size.0 as f64).collect();
    let is_known = sizes.len() >= MANY_LEAK_POINTS && !context.may_be_starting(began);
    let usual = Bytes(median(sizes)? as u64);
    let is_leak = matches!(context.heap_trend().trend, Trend::Rising(_));
    (is_known && !is_leak && usual < full.scaled(FULL_HEAP.0)).then_some(usual)
}

fn is_futile_pair(context: &Context, first: &Pause, next: &Pause, distance: usize) -> bool {
    let futile = |pause: &Pause| {
        (freed_nothing(pause) && context.is_heap_full_after(pause) != Some(false))
            || (distance == 1 && stuck_old(context, pause).is_some())
    };
    // The collector's two last tries for one allocation, which may be larger than the free space.
    let last_tries = distance == 1
        && first.cause.is_some()
        && first.cause != Some(Cause::GcLocker)
        && next.heap.map(|heap| heap.before()) <= heap_after(first)
        && freed_nothing(next)
        && (freed_nothing(first) || context.ran_out_of_heap())
        && (context.uses(Collector::G1) || context.ran_out_of_heap());
    (futile(first) && futile(next)) || last_tries
}

fn freed_nothing(pause: &Pause) -> bool {
    let freed = pause.heap.and_then(|heap| heap.freed().share_of(heap.before()));
    freed.is_some_and(|freed| freed < FUTILE_FREED)
}

/// With a full old generation every collection is a Full GC, though each still empties eden.
fn stuck_old(context: &Context, pause: &Pause) -> Option<Share> {
    let old = pause.old().filter(|_| !context.uses(Collector::G1))?;
    let capacity = pause.heap?.capacity();
    let cannot_grow = context.ceiling(capacity) == capacity;
    let stuck = old.freed().share_of(old.before())? < FUTILE_FREED;
    old.fullness_after().filter(|&full| full >= FULL_SPACE && stuck && cannot_grow)
}

fn failed_allocations(context: &Context) -> Option<Detection<HeapExhaustion>> {
    let failures = context.signalled(|kind| matches!(kind, SignalKind::AllocationFailed { .. }));
    let impact = Impact::new(context, failures).filter(|_| context.uses(Collector::Zgc))?;
    let live = context.reliable_live_set().max_by_key(|point| point.size);
    let facts = HeapExhaustion {
        after: live.map(|point| point.size),
        ceiling: context.ceiling(live.and_then(|point| point.capacity)),
        ..Default::default()
    };
    Some(impact.finding(Severity::Critical, facts))
}
