use super::{advise_about, cited, worst_of};
use crate::findings::prelude::*;

/// Less is worth a word only if the JVM is short of direct memory.
const NOTABLE: Bytes = Bytes::from_mib(64);

facts! {
    struct DirectBufferHolder {
        holder: Option<PrivateName>,
        buffers: u64,
        capacity: Bytes,
        /// Of all direct buffers, reachable or not.
        total: Bytes,
        blamed: bool,
    }
}

impl Rule for DirectBufferHolder {
    const DEFINITION: Definition = Definition {
        diagnosis: "Direct memory is held",
        title: "What keeps the direct buffers",
        meaning: "A heap dump shows who keeps the direct buffers. They take next to nothing in the \
            heap, and their capacity outside it.",
        does_not_prove: "That the buffers are unwanted: a pool keeps them on purpose. Memory from \
            Unsafe, JNI or an Arena is not in a heap dump.",
        refuted_by: "Direct memory that runs short just the same once this holder is bounded.",
        stage: Stage::Cause,
        explains: &[OomDirectBuffer, BufferLeak, LargeDirectMemory, NativeGrowth],
    };

    fn criteria() -> String {
        format!(
            "One holder keeps half of the capacity of all direct buffers. A note from {NOTABLE}, \
             and as severe as any trouble with direct memory."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let dumps = &context.report.heap_dumps;
        let dump = dumps.last()?;
        let total = dump.buffer_bytes + dump.dead_buffer_bytes;
        let holder = dump.buffer_holders.first().filter(|it| it.bytes >= total.scaled(0.5))?;
        // A dump from before the trouble, or from after the buffers were freed, shows no culprit.
        let limit = context
            .ooms
            .iter()
            .filter(|oom| oom.kind == OomKind::DirectBuffer)
            .find_map(|oom| oom.limit);
        let shows_culprit = holder.bytes >= limit.map_or(NOTABLE, |limit| limit.scaled(0.25));
        let trouble = worst_of(context, DirectBufferHolder, Self::DEFINITION.explains)
            .filter(|_| shows_culprit);
        let facts = Self {
            holder: Some(PrivateName(holder.name.clone())),
            buffers: holder.count,
            capacity: holder.bytes,
            total,
            blamed: trouble.is_some(),
        };
        let severity = trouble.or((holder.bytes >= NOTABLE).then_some(Severity::Note))?;
        Some(Detection::undated(severity, facts, cited(dumps)))
    }

    fn tell(&self, words: &mut Words) {
        let name = self.holder.as_ref().map_or("one holder", |name| &name.0);
        let buffers = some(self.buffers, "direct buffer");
        words.clause = format!("{name} keeps {} outside the heap, in {buffers}", self.capacity);
        words.say(format!("In the heap dump, {}.", words.clause));
        words.say(format!("All direct buffers come to {}.", self.total));
        if self.blamed {
            words.urgent = true;
            words.diagnosis = "Direct memory is full".to_owned();
            advise_about(words, &[RESTART_LEAKING, READ_THE_HOLDER, RELEASE_THE_BUFFERS], name);
        }
    }
}
