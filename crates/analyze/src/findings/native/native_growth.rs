use super::pace::*;
use crate::findings::prelude::*;
use crate::native::series::Series;
use crate::native::trend::Rise;

/// Classes, threads and the collector's tables take up to this while an application starts.
const WARM_UP: Bytes = Bytes::from_mib(256);
/// One large compilation takes hundreds of MiB, and gives them back.
const COMPILATION: Bytes = Bytes::from_mib(512);
const OF_ITS_SIZE: Share = Share(0.1);
/// Remembered sets grow with the heap, up to about this share of it.
const COLLECTOR_OF_HEAP: Share = Share(0.2);

facts! {
    struct NativeGrowth {
        /// Missing where only the resident size is known, and not that of the heap.
        part: Option<MemoryPart>,
        /// The category of Native Memory Tracking that grew most in it.
        category: Option<Term>,
        first: Bytes,
        last: Bytes,
        over: Option<Nanos>,
        time_left: Option<Nanos>,
        /// It was seen to rise more than once.
        steady: bool,
        /// Too little so far to call it more than a lead.
        slight: bool,
        near_limit: bool,
    }
}

impl Rule for NativeGrowth {
    const DEFINITION: Definition = Definition {
        diagnosis: "Native memory grows",
        title: "A part of the memory outside the heap grows",
        meaning: "Direct buffers, metaspace, thread stacks or the JVM's own tables keep growing. \
            The heap's limit does not bound them, so the process grows until it is killed or one \
            of them meets a limit of its own.",
        does_not_prove: "A leak. A pool that is filling looks the same, and so do direct buffers \
            and classes that are garbage but have not yet been collected.",
        refuted_by: "Later readings, under the same load, in which the part has levelled off.",
        stage: Stage::Cause,
        explains: &[
            LargeDirectMemory,
            UntrackedNativeMemory,
            MemoryLimit,
            OomKilled,
            KilledBySignal,
            OomNative,
            OomDirectBuffer,
        ],
    };

    fn criteria() -> String {
        format!(
            "A part grows by {GROWTH} and by {OF_ITS_SIZE} of its size and, with three readings or \
             more, is still rising at the end. Metaspace and stacks need {WARM_UP} unless the JVM \
             is known to be past its first {STARTUP}. Critical at {NEAR_LIMIT} of the memory limit, \
             or within {SOON} of it. A note for {QUICK_GROWTH} within {QUICK}, and for resident \
             memory that rises beside a heap of unknown size."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        use MemoryPart::*;
        let native = context.native();
        let tracked =
            [DirectBuffers, Metaspace, Threads, Collector, Compiler, JvmInternals].map(|part| {
                let sizes = native
                    .summaries
                    .iter()
                    .filter(|(_, it)| it.is_whole() || it.committed(part) > Bytes::ZERO);
                (part, sizes.map(|&(taken, summary)| (taken, summary.committed(part).0)).collect())
            });
        let grown = tracked
            .iter()
            .chain(&native.pools)
            .filter_map(|(part, series)| weigh(context, *part, series));
        let worst =
            grown.rev().max_by_key(|found| (found.severity, found.facts.last - found.facts.first));
        worst.or_else(|| resident_alone(context))
    }

    fn can_follow(&self, cause: FindingId) -> bool {
        self.part
            == Some(match cause {
                ClassLoaderCopies | ClassLoaderLeak => MemoryPart::Metaspace,
                ThreadGrowth => MemoryPart::Threads,
                _ => MemoryPart::DirectBuffers,
            })
    }

    fn tell(&self, words: &mut Words) {
        let Self { first, last, .. } = *self;
        let growth = format!("grew from {first} to {last}{}", phrase(" in ", self.over));
        if self.slight {
            words.diagnosis = "Native memory may be growing".to_owned();
        }
        let Some(part) = self.part else {
            words.diagnosis = "Too little to judge".to_owned();
            words.title = "Resident memory rises".to_owned();
            words.open_plainly(format!("resident memory {growth}"));
            words.say("A heap that is filling its pages does that too, and its size is not known.");
            return words.advise(&[COLLECT_MEMORY]);
        };
        let category = self.category.as_ref().map(|Term(category)| category);
        words.open_plainly(match category.filter(|_| part == MemoryPart::JvmInternals) {
            Some(category) => format!("the JVM's {category} memory {growth}"),
            None => format!("{} {growth}", part.label()),
        });
        words.takeaway = Some("This is outside the heap, so a larger heap will not help.");
        words.urgent = true;
        say_time_left(words, self.time_left);
        if let Some(category) = category.filter(|_| part == MemoryPart::DirectBuffers) {
            words.say(format!(
                "Native Memory Tracking counts them under {category}, with other users of Unsafe."
            ));
        }
        if !self.steady {
            words.say("Two readings cannot show whether it goes on.");
        }
        if self.near_limit || self.time_left.is_some_and(|left| left <= SOON) {
            words.advise(&[RESTART_BEFORE_THE_LIMIT]);
        }
        if self.slight {
            words.advise(&[COLLECT_AGAIN]);
        }
        words.advise(match part {
            MemoryPart::DirectBuffers => &[DUMP_FOR_THE_HOLDER, RELEASE_DIRECT_BUFFERS],
            MemoryPart::Metaspace => &[DUMP_FOR_THE_HOLDER, RELEASE_LOADERS],
            MemoryPart::Threads => &[THREAD_DUMP, BOUND_THREADS],
            _ => &[UPDATE_THE_JDK],
        });
        if !self.slight && !self.steady {
            words.advise(&[COLLECT_AGAIN]);
        }
    }
}

fn weigh(
    context: &Context,
    part: MemoryPart,
    series: &Series<u64>,
) -> Option<Detection<NativeGrowth>> {
    let signed: Vec<_> = series.iter().map(|&(taken, size)| (taken, size.cast_signed())).collect();
    let rise = Rise::of(&signed)?;
    let (&(from, first), &(to, last)) = (&series[rise.from], series.last()?);
    let (first, last, over) = (Bytes(first), Bytes(last), to.since(&from));
    let is_warm = from.uptime >= Some(STARTUP);
    let native = context.native();
    let least = match part {
        MemoryPart::Metaspace | MemoryPart::Threads if !is_warm => WARM_UP,
        MemoryPart::Collector => {
            let heap = native.summaries.last()?.1.committed(MemoryPart::Heap);
            WARM_UP.max(heap.scaled(COLLECTOR_OF_HEAP.0))
        }
        MemoryPart::Compiler => COMPILATION,
        _ => GROWTH,
    };
    // A part that ran into its own limit has stopped for that reason.
    let ran_out = part == MemoryPart::DirectBuffers && context.threw(&[OomKind::DirectBuffer]);
    let rounding = native.summaries.last().map_or(Bytes::ZERO, |(_, it)| it.memory.unit);
    let is_large = rise.amount - rounding >= least.max(first.scaled(OF_ITS_SIZE.0))
        && (rise.may_go_on() || ran_out);
    let is_quick = least == GROWTH && is_quick(&rise, rise.amount, over);
    let time_left = time_left(context, rise.amount, over).filter(|_| is_large);
    let severity = match () {
        () if is_large || (is_quick && last >= GROWTH.scaled(2.0)) => {
            severity_of_growth(context, time_left)
        }
        () if is_quick => Severity::Note,
        () => return None,
    };
    let facts = NativeGrowth {
        part: Some(part),
        category: category_that_grew(context, part),
        first,
        last,
        over,
        time_left,
        steady: rise.is_steady,
        slight: !is_large,
        near_limit: is_near_limit(context),
    };
    Some(of_readings(context, severity, facts, [from, to]))
}

fn category_that_grew(context: &Context, wanted: MemoryPart) -> Option<Term> {
    let summaries = &context.native().summaries;
    let (first, last) = (summaries.first()?.1, summaries.last()?.1);
    let before = |name| first.categories().find(|it| it.0 == name).map_or(Bytes::ZERO, |it| it.2);
    let of_part = last.categories().filter(|&(_, part, _)| part == wanted);
    of_part
        .max_by_key(|&(name, _, size)| size - before(name))
        .map(|(name, ..)| Term(name.to_owned()))
}

/// Resident memory rises, and nothing says how much of that may be the heap.
fn resident_alone(context: &Context) -> Option<Detection<NativeGrowth>> {
    let balances = context.native().balances.iter().filter(|it| it.remainder().is_none());
    let series: Vec<_> =
        balances.filter_map(|it| Some((it.taken, it.resident?.0.cast_signed()))).collect();
    let rise = Rise::of(&series).filter(|rise| rise.may_go_on() && rise.amount >= GROWTH)?;
    let (&(from, first), &(to, last)) = (&series[rise.from], series.last()?);
    let facts = NativeGrowth {
        first: Bytes(first.cast_unsigned()),
        last: Bytes(last.cast_unsigned()),
        over: to.since(&from),
        ..Default::default()
    };
    Some(of_readings(context, Severity::Note, facts, [from, to]))
}
