use crate::findings::prelude::*;

facts! {
    struct CounterproductiveFlags {
        fixed_young_size: bool,
        tight_pause_goal: bool,
        too_many_workers: bool,
        no_ageing: bool,
        explicit_gc_disabled: bool,
        no_class_unloading: bool,
        wide_pointers: bool,
    }
}

impl Rule for CounterproductiveFlags {
    const DEFINITION: Definition = Definition {
        diagnosis: "Harmful flags",
        title: "Flags work against this workload",
        meaning: "A setting is known to cause the kind of trouble that the evidence shows. A flag \
            alone is never reported.",
        does_not_prove: "That the flag is the only cause, or that it had no good reason.",
        refuted_by: "The same trouble, under the same load, without the flag.",
        stage: Stage::Setting,
        explains: &[
            EvacuationFailure,
            PrematurePromotion,
            OomMetaspace,
            OomClassSpace,
            OomDirectBuffer,
        ],
    };

    fn criteria() -> String {
        format!(
            "A fixed young size under G1 with failed evacuations or long pauses; a pause goal \
             under {TIGHT_PAUSE_GOAL} with heavy overhead; more GC threads than CPUs with long \
             pauses; no ageing with Full GCs; DisableExplicitGC with a direct buffer error; no \
             class unloading with a metaspace error; or a heap just too large for compressed \
             pointers that is short of room. A note, but a warning when evacuations fail in a heap \
             that has room and is mostly a fixed young generation."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let g1 = context.uses(Collector::G1);
        let troubled = |ids: &[FindingId]| ids.iter().any(|&id| context.has_problem(id));
        let cpus = context.jvm.container.as_ref().and_then(|it| it.cpu_limit_millis);
        let cpus = cpus.map(|millis| millis.div_ceil(1000)).or(context.jvm.cpus).map(f64::from);
        let (narrow, worthwhile) = WIDE_POINTER_HEAPS;
        let mut flags = Flags { context, cited: Vec::new() };
        let facts = Self {
            fixed_young_size: g1
                && troubled(&[EvacuationFailure, LongPauses])
                && (flags.number("NewSize", &|_| true) || flags.number("NewRatio", &|_| true)),
            tight_pause_goal: g1
                && troubled(&[GcOverhead, PrematurePromotion])
                && flags.number("MaxGCPauseMillis", &|goal| goal < TIGHT_PAUSE_GOAL.millis()),
            too_many_workers: troubled(&[LongPauses, CpuStarvation, GcOverhead])
                && flags.number("ParallelGCThreads", &|it| cpus.is_some_and(|cpus| it > cpus)),
            no_ageing: troubled(&[PromotionFailure, PromotionGuarantee, ConcurrentModeFailure])
                && flags.number("MaxTenuringThreshold", &|age| age == 0.0),
            explicit_gc_disabled: context.threw(&[OomKind::DirectBuffer])
                && flags.switch("DisableExplicitGC", true),
            no_class_unloading: context.ran_out_of_metaspace()
                && flags.switch("ClassUnloading", false),
            wide_pointers: !context.uses(Collector::Zgc)
                && context.shortage().is_some()
                && flags
                    .number("MaxHeapSize", &|it| (narrow..worthwhile).contains(&Bytes(it as u64))),
        };
        let young = context.jvm.number("NewSize").map(|size| Bytes(size as u64));
        let young_share = young.zip(context.jvm.max_heap).and_then(|(it, heap)| it.share_of(heap));
        let leaves_no_room = facts.fixed_young_size
            && young_share >= Some(MOST)
            && context.has_problem(EvacuationFailure)
            && context.shortage().is_none();
        let severity = warning_if(leaves_no_room);
        (!flags.cited.is_empty()).then(|| context.detection(severity, facts, &flags.cited))
    }

    fn tell(&self, words: &mut Words) {
        let settings = [
            (
                self.fixed_young_size,
                "A fixed young size (Xmn, NewSize or NewRatio) keeps G1 from shrinking eden to \
                 meet its pause goal or to keep regions free.",
                FREE_YOUNG_SIZE,
            ),
            (
                self.tight_pause_goal,
                "A very low MaxGCPauseMillis makes G1 collect a tiny young generation, and \
                 promote early.",
                USUAL_PAUSE_GOAL,
            ),
            (
                self.too_many_workers,
                "ParallelGCThreads exceeds the CPUs available, so GC threads wait for each \
                 other.",
                USUAL_GC_THREADS,
            ),
            (
                self.no_ageing,
                "A MaxTenuringThreshold of 0 promotes everything that survives one collection.",
                LET_OBJECTS_AGE,
            ),
            (
                self.explicit_gc_disabled,
                "DisableExplicitGC removes the collection by which the JDK frees dead direct \
                 buffers at their limit.",
                ALLOW_EXPLICIT_GC,
            ),
            (
                self.no_class_unloading,
                "With class unloading off, no collection can free metaspace.",
                UNLOAD_CLASSES,
            ),
            (
                self.wide_pointers,
                "From 32 GiB pointers double in size, so this heap may hold less than one of 31 \
                 GiB.",
                COMPRESSED_POINTERS,
            ),
        ];
        let settings: Vec<_> = settings.into_iter().filter(|&(seen, ..)| seen).collect();
        words.open(format!("{} may have made this worse", some(settings.len() as u64, "setting")));
        if self.fixed_young_size {
            words.gist = Some("a fixed young size (Xmn) keeps G1 from shrinking eden".to_owned());
        }
        for (_, effect, remedy) in settings {
            words.say(effect);
            words.advise(&[remedy]);
        }
        words.advise(&[REVIEW_FLAGS]);
    }
}

/// Looks up flags that someone may have chosen, and keeps the places of those that match.
struct Flags<'c, 's, 'a> {
    context: &'c Context<'s, 'a>,
    cited: Vec<Place>,
}

impl Flags<'_, '_, '_> {
    fn number(&mut self, name: &str, harmful: &dyn Fn(f64) -> bool) -> bool {
        self.context.jvm.number(name).is_some_and(harmful) && self.cite(name)
    }

    fn switch(&mut self, name: &str, harmful: bool) -> bool {
        self.context.jvm.switch(name) == Some(harmful) && self.cite(name)
    }

    fn cite(&mut self, name: &str) -> bool {
        let flag = self.context.jvm.flags.get(name).filter(|flag| flag.set_by_user != Some(false));
        self.cited.extend(flag.map(|flag| flag.place));
        flag.is_some()
    }
}
