use crate::findings::prelude::*;

facts! {
    struct ContainerHeadroom {
        max_heap: Bytes,
        limit: Bytes,
    }
}

impl Rule for ContainerHeadroom {
    const DEFINITION: Definition = Definition {
        diagnosis: "Heap too large for its container",
        title: "The heap leaves too little of the memory limit",
        meaning: "A JVM needs memory beyond its heap: metaspace, stacks, compiled code, direct \
            buffers and the collector's own tables. When the sum passes the limit, the kernel \
            kills it with no exception and no dump.",
        does_not_prove: "That the heap ever grows that large.",
        refuted_by: "Resident memory that stays well under the limit with the heap fully \
            committed.",
        stage: Stage::Setting,
        explains: &[OomKilled, OomNative],
    };

    fn criteria() -> String {
        format!(
            "The maximum heap is {HEAP_OF_LIMIT} of the memory limit, and leaves under \
             {AMPLE_HEADROOM}. A warning when the process was killed or the heap alone reaches a \
             container's limit."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let (max_heap, limit) = (context.jvm.max_heap?, context.report.setup.memory_limit?);
        let tight = max_heap.share_of(limit)? >= HEAP_OF_LIMIT && limit - max_heap < AMPLE_HEADROOM;
        let killed = context.threw(&[OomKind::Killed, OomKind::NativeCrash]);
        let severity = warning_if(killed || (max_heap >= limit && context.jvm.container.is_some()));
        tight.then(|| Detection::undated(severity, Self { max_heap, limit }, context.settings()))
    }

    fn tell(&self, words: &mut Words) {
        let Self { max_heap, limit } = *self;
        words.open(format!("the heap was allowed {max_heap} of a {limit} memory limit"));
        words.say(format!("That leaves {} for everything else in the process.", limit - max_heap));
        words.advise_size(SMALLER_HEAP, Some(limit.scaled(0.75)));
        words.advise(&[NATIVE_MEMORY_TRACKING]);
    }
}
