use std::cmp::Reverse;

use super::pace::*;
use crate::findings::prelude::*;

/// A process that is sized to fit may sit just under this for good.
const AT_LIMIT: Share = Share(0.95);
/// A last reading below this share of the limit does not show why the process was killed.
const BEFORE_A_KILL: Share = Share(0.75);

facts! {
    struct MemoryLimit {
        used: Bytes,
        limit: Bytes,
        /// The three largest parts.
        first: Option<MemoryPart>,
        first_size: Bytes,
        second: Option<MemoryPart>,
        second_size: Bytes,
        third: Option<MemoryPart>,
        third_size: Bytes,
        /// What the heap may still take.
        heap_to_come: Option<Bytes>,
    }
}

impl Rule for MemoryLimit {
    const DEFINITION: Definition = Definition {
        diagnosis: "Memory limit reached",
        title: "The parts of the process fill its memory limit",
        meaning: "The heap and the memory outside it come to nearly all that the container or the \
            machine allows. Past that, the kernel kills the process with no exception and no dump.",
        does_not_prove: "That any part leaks. The limit may simply be too low for this heap.",
        refuted_by: "A higher limit than the one in the input.",
        stage: Stage::Exhaustion,
        explains: &[OomKilled, KilledBySignal, OomNative],
    };

    fn criteria() -> String {
        format!(
            "Resident memory, less mapped files, is {AT_LIMIT} of the limit, or was {BEFORE_A_KILL} \
             of it at the last reading before a kill. Always a warning."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let native = context.native();
        // The kernel's figure at a kill is the limit, and adds nothing to the kill itself.
        let last = native.last().filter(|last| !last.at_kill && last.remainder().is_some())?;
        let (used, limit) = (last.charged()?, native.limit?);
        let was_killed = context.threw(&[OomKind::Killed]);
        // Mapped files fill any limit, and are dropped as it nears.
        let is_sure = last.mapped_files.is_some() || was_killed;
        let least = if was_killed { BEFORE_A_KILL } else { AT_LIMIT };
        (is_sure && used.share_of(limit)? >= least).then_some(())?;
        let mut parts = last.parts();
        parts.retain(|&(part, _)| part != MemoryPart::MappedFiles);
        parts.stable_sort_by_key(|&(_, size)| Reverse(size));
        let heap = parts.iter().find(|it| it.0 == MemoryPart::Heap).map(|it| it.1);
        let [(first, first_size), (second, second_size), (third, third_size)] =
            [0, 1, 2].map(|rank| {
                parts.get(rank).map_or((None, Bytes::ZERO), |&(part, size)| (Some(part), size))
            });
        let heap_to_come = context.jvm.max_heap.zip(heap).map(|(most, now)| most - now);
        let facts = Self {
            used,
            limit,
            first,
            first_size,
            second,
            second_size,
            third,
            third_size,
            heap_to_come,
        };
        let readings = [last.taken].into_iter().chain(last.tracking);
        Some(of_readings(context, Severity::Warning, facts, readings))
    }

    fn tell(&self, words: &mut Words) {
        let Self { used, limit, .. } = *self;
        let largest = [
            (self.first, self.first_size),
            (self.second, self.second_size),
            (self.third, self.third_size),
        ];
        let named =
            largest.iter().filter_map(|&(part, size)| Some(format!("{} {size}", part?.label())));
        let named = listed(&named.collect::<Vec<_>>());
        words.open_plainly(format!("the process held {used} of its {limit} limit"));
        words.gist = Some(format!("{used} of {limit} in use, with {named}"));
        words.say(format!("The largest parts were {named}."));
        if let Some(more) = self.heap_to_come.filter(|&more| more > limit - used) {
            words.say(format!("The heap may still take {more} more, which does not fit."));
        }
        words.advise(&[FIT_THE_LIMIT]);
        if self.first == Some(MemoryPart::Heap) {
            let outside = used - self.first_size;
            let room = limit.scaled(NEAR_LIMIT.0) - outside;
            let heap = Bytes(room.0 >> 24 << 24);
            words.advise_size(SMALLER_HEAP, Some(heap).filter(|&heap| heap > Bytes::ZERO));
        }
    }
}
