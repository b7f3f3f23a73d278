use pausetrail_model::OldObjects;

use super::{HEAP_TROUBLE, advise_about, own_name, subject, worst_of};
use crate::findings::prelude::*;

/// Fewer samples under one holder may be chance.
const FEWEST_SAMPLES: u64 = 5;

facts! {
    struct SampledHolder {
        holder: Option<PrivateName>,
        kind: HolderKind,
        samples: u64,
        /// All samples that have a path, and are not from the start.
        of: u64,
        class: Option<PrivateName>,
        allocated_in: Option<PrivateName>,
        blamed: bool,
        grew: bool,
    }
}

impl Rule for SampledHolder {
    const DEFINITION: Definition = Definition {
        diagnosis: "Where old objects gather",
        title: "What keeps the sampled old objects",
        meaning: "A recording with paths to GC roots has samples of objects that are still alive. \
            Most of those that were allocated after its first quarter are kept in one place.",
        does_not_prove: "How many bytes it holds: these are samples. A cache that is still filling \
            looks the same as a leak.",
        refuted_by: "A heap dump in which this holder is small.",
        stage: Stage::Cause,
        explains: HEAP_TROUBLE,
    };

    fn criteria() -> String {
        format!(
            "With no heap dump, one holder keeps {FEWEST_SAMPLES} or more OldObjectSample events, \
             and half of those that have a path. A note, or as severe as the heap's trouble."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let snapshot = context.run.snapshots_of::<OldObjects>().next_back()?;
        let holders = &snapshot.content.holders;
        let of = holders.iter().map(|holder| holder.samples).sum();
        let first =
            holders.first().filter(|it| it.samples >= FEWEST_SAMPLES && 2 * it.samples >= of)?;
        if context.run.has(EvidenceKind::HeapDump) {
            return None;
        }
        let trouble = worst_of(context, SampledHolder, HEAP_TROUBLE);
        let facts = Self {
            holder: own_name(&first.name, first.kind),
            kind: first.kind,
            samples: first.samples,
            of,
            class: first.class.clone().map(PrivateName),
            allocated_in: first.allocated_in.clone().map(PrivateName),
            blamed: trouble.is_some(),
            grew: context.has_problem(LiveSetGrowth),
        };
        Some(context.detection(trouble.unwrap_or(Severity::Note), facts, &[snapshot.place]))
    }

    fn tell(&self, words: &mut Words) {
        let name = subject(self.holder.as_ref(), self.kind);
        let (samples, of) = (Count(self.samples), Count(self.of));
        words.clause = format!("{name} keeps {samples} of the {of} old objects that JFR sampled");
        words.say(format!("In the recording, {}.", words.clause));
        let class = self.class.as_ref().map(|it| format!(" a {}", simple_class(&it.0)));
        if let Some(method) = &self.allocated_in {
            let part = phrase(", as part of", class);
            words.say(format!("They were most often allocated in {}{part}.", method.0));
        }
        if !self.blamed {
            return;
        }
        words.urgent = true;
        words.diagnosis = if self.grew { "Memory leak" } else { "Heap is full" }.to_owned();
        let is_local = self.kind == HolderKind::ThreadLocal;
        let fix = if is_local { CLEAR_THE_THREAD_LOCAL } else { BOUND_THE_HOLDER };
        advise_about(words, &[RESTART_LEAKING, HEAP_DUMP, fix], &name);
    }
}
