use crate::findings::prelude::*;

/// The heap is aligned to regions, and the memory is logged in whole units.
const ROUNDING: Share = Share(0.01);

facts! {
    struct DefaultHeap {
        max_heap: Bytes,
        limit: Bytes,
    }
}

impl Rule for DefaultHeap {
    const DEFINITION: Definition = Definition {
        diagnosis: "Default heap size",
        title: "The heap is a quarter of the memory, by default",
        meaning: "With no maximum given, the JVM takes a quarter of the memory that it sees. In a \
            container of its own, most of the rest goes unused.",
        does_not_prove: "That the rest is free: other processes or native memory may need it.",
        refuted_by: "A flag that sets this size on purpose.",
        stage: Stage::Setting,
        explains: &[
            TightHeap,
            HeapExhaustion,
            AllocationStall,
            DegeneratedGc,
            OomHeap,
            OomGcOverhead,
        ],
    };

    fn criteria() -> String {
        format!(
            "The maximum heap is {DEFAULT_HEAP} of the memory, and no flag is known to set it. A \
             warning when the heap runs short, and otherwise a note in a known container."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let (max_heap, limit) = (context.jvm.max_heap?, context.report.setup.memory_limit?);
        let quarter = (max_heap.share_of(limit)?.0 - DEFAULT_HEAP.0).abs() <= ROUNDING.0;
        let chosen =
            ["MaxHeapSize", "MaxRAMPercentage"].iter().any(|name| context.was_chosen(name));
        let short = context.shortage();
        (quarter && !chosen && (short.is_some() || context.jvm.container.is_some())).then(|| {
            let facts = Self { max_heap, limit };
            Detection::undated(warning_if(short.is_some()), facts, context.settings())
                .citing(context.locate(short.as_slice()))
        })
    }

    fn tell(&self, words: &mut Words) {
        let Self { max_heap, limit } = *self;
        words.open(format!("the heap had only {max_heap}, the default quarter of {limit}"));
        words.advise(&[HEAP_SHARE]);
    }
}
