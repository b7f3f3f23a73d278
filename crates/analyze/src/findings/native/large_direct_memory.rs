use super::pace::*;
use crate::findings::prelude::*;
use crate::native::trend::level_for;

const LARGE: Bytes = Bytes::from_mib(128);

facts! {
    struct LargeDirectMemory {
        size: Bytes,
        /// The limit on direct memory, if they are near it.
        limit: Option<Bytes>,
    }
}

impl Rule for LargeDirectMemory {
    const DEFINITION: Definition = Definition {
        diagnosis: "Direct memory nearly full",
        title: "Direct buffers hold more than the heap",
        meaning: "Direct buffers are a large part of the process, and the readings are too few or \
            too close together to tell a pool from a slow leak.",
        does_not_prove: "Anything wrong. Netty, Kafka and off-heap caches are meant to hold this \
            much, and buffers that are garbage count until they are collected.",
        refuted_by: "Readings ten minutes apart, under load, that show the same size.",
        stage: Stage::Exhaustion,
        explains: &[OomDirectBuffer],
    };

    fn criteria() -> String {
        format!(
            "Direct buffers hold {LARGE} and have not been level for {SETTLED}. A warning at \
             {NEAR_LIMIT} of their limit. Otherwise a note, if they hold more than the heap, and \
             the verdict is then inconclusive."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let native = context.native();
        let size_in = |parts: &[(MemoryPart, Bytes)]| {
            parts.iter().find(|it| it.0 == MemoryPart::DirectBuffers).map(|it| it.1)
        };
        let series = native
            .balances
            .iter()
            .filter_map(|it| Some((it.taken, size_in(&it.own)?.0.cast_signed())));
        let series: Vec<_> = series.collect();
        let last = native.balances.last()?;
        let size = size_in(&last.own).filter(|&size| size >= LARGE)?;
        // Readings without times were taken on purpose, some time apart.
        let is_level = match level_for(&series, QUICK_GROWTH) {
            Some(time) => time >= SETTLED,
            None => {
                series.len() > 1
                    && last.taken.time.is_none()
                    && size - Bytes(series[0].1.cast_unsigned()) < QUICK_GROWTH
            }
        };
        let stated = context.jvm.number("MaxDirectMemorySize");
        let limit = stated.and_then(|limit| {
            if limit > 0.0 { Some(Bytes(limit as u64)) } else { context.jvm.max_heap }
        });
        // Buffers from Unsafe count towards no limit, and can pass it.
        let limit = limit
            .filter(|&limit| (limit.scaled(NEAR_LIMIT.0)..=limit + QUICK_GROWTH).contains(&size));
        let exceeds_heap = last.heap.at_most.is_some_and(|heap| size > heap);
        let stands_out =
            limit.is_some() || (exceeds_heap && context.finding(NativeGrowth).is_none());
        let readings = [last.tracking.unwrap_or(last.taken)];
        (stands_out && !is_level).then(|| {
            of_readings(context, warning_if(limit.is_some()), Self { size, limit }, readings)
        })
    }

    fn tell(&self, words: &mut Words) {
        let size = self.size;
        match self.limit {
            Some(limit) => {
                words.title = "Direct buffers are near their limit".to_owned();
                words.open_plainly(format!(
                    "direct buffers held {size} of the {limit} that they may"
                ));
                words.say(
                    "At the limit the JVM forces a collection, and throws if that frees none.",
                );
                words.advise(&[DUMP_FOR_THE_HOLDER, RELEASE_DIRECT_BUFFERS]);
            }
            None => {
                words.open_plainly(format!(
                    "direct buffers hold {size}, which is more than the heap"
                ));
                words
                    .say("That is a pool or a slow leak, and only a later reading can tell which.");
                words.advise(&[COLLECT_AGAIN]);
            }
        }
    }
}
