use pausetrail_model::ClassHistogram;

use super::pace::*;
use crate::findings::prelude::*;
use crate::native::Balance;
use crate::native::series::{Taken, snapshots};
use crate::native::trend::{Rise, level_for};

/// Beyond what a sound JVM holds, this much that is also this share of the process needs a cause.
const LARGE: Bytes = Bytes::from_mib(128);
const LARGE_SHARE: Share = Share(0.4);
/// The share that matters to a process at its limit.
const SHARE_AT_LIMIT: Share = Share(0.2);
/// Growth that is less of the whole process is lost in the error of the other parts.
const GROWTH_SHARE: Share = Share(0.05);

/// Classes that hold native memory until they are closed, and about how much each.
const OWNERS: [(&str, Bytes); 5] = [
    ("java.util.zip.Deflater", Bytes::from_kib(256)),
    ("java.util.zip.Inflater", Bytes::from_kib(40)),
    ("com.github.luben.zstd.ZstdOutputStreamNoFinalizer", Bytes::from_kib(1024)),
    ("com.github.luben.zstd.ZstdInputStreamNoFinalizer", Bytes::from_kib(256)),
    ("com.sun.imageio.plugins.jpeg.JPEGImageReader", Bytes::from_kib(64)),
];
/// They are named if they can hold this share of the memory.
const OWNED_SHARE: Share = Share(0.33);

facts! {
    struct UntrackedNativeMemory {
        /// At the least.
        size: Bytes,
        resident: Bytes,
        /// Native Memory Tracking measured the JVM's own parts. Without it they are estimated.
        tracked: bool,
        grew_by: Option<Bytes>,
        over: Option<Nanos>,
        time_left: Option<Nanos>,
        /// The reading does not tell mapped files from the rest.
        may_be_files: bool,
        may_be_direct: bool,
        /// What the C allocator has had back and keeps, if that is most of it.
        retained: Option<Bytes>,
        /// A class of the JDK or of a known library, and its instances in a histogram.
        owner: Option<Term>,
        owners: u64,
        near_limit: bool,
        at_kill: bool,
        slight: bool,
    }
}

impl Rule for UntrackedNativeMemory {
    const DEFINITION: Definition = Definition {
        diagnosis: "Untracked native memory",
        title: "Resident memory that the JVM does not account for",
        meaning: "The process holds far more than its heap and the JVM's own parts. The rest was \
            taken with malloc by native code, such as zlib or a JNI library, or is kept by the C \
            allocator. No JVM flag limits it.",
        does_not_prove: "A leak, or which library it is. A native cache, such as RocksDB's, is \
            meant to be large.",
        refuted_by: "Resident memory that stays level, near the sum of what was configured.",
        stage: Stage::Cause,
        explains: &[MemoryLimit, OomKilled, KilledBySignal, OomNative],
    };

    fn criteria() -> String {
        format!(
            "Resident memory, less the heap, the measured parts and an allowance for the others, \
             grows by {GROWTH} and {GROWTH_SHARE} of the process. Or it is {LARGE}, is \
             {LARGE_SHARE} of the process and has not been level for {SETTLED}. At {NEAR_LIMIT} of \
             the memory limit, {GROWTH} and {SHARE_AT_LIMIT} are enough, and growth is critical. A \
             note for {QUICK_GROWTH} within {QUICK}."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let last = context.native().last()?;
        let (size, resident) = (last.remainder()?, last.resident?);
        let excess = size - last.allowance;
        let share = size.share_of(resident - last.mapped_files.unwrap_or_default())?;
        let history = History::up_to(context, last);
        let growth = history.growth(excess);
        let over = growth.and_then(|(first, ..)| last.taken.since(&first.taken));
        let grows = growth
            .is_some_and(|(_, _, amount)| amount >= GROWTH.max(resident.scaled(GROWTH_SHARE.0)));
        let is_quick = growth.is_some_and(|(_, rise, amount)| is_quick(&rise, amount, over));
        let near_limit = is_near_limit(context);
        let is_large = match near_limit {
            true => excess >= GROWTH && share >= SHARE_AT_LIMIT,
            false => {
                excess >= LARGE
                    && share >= LARGE_SHARE
                    && level_for(&history.series, QUICK_GROWTH) < Some(SETTLED)
            }
        };
        let growth = growth.filter(|_| grows || is_quick);
        let time_left = growth.and_then(|(.., amount)| time_left(context, amount, over));
        let severity = match () {
            () if grows || (is_quick && excess >= GROWTH) => severity_of_growth(context, time_left),
            () if is_large => Severity::Warning,
            () if is_quick => Severity::Note,
            () => return None,
        };
        let owner = owner(context, excess);
        let facts = Self {
            size,
            resident,
            tracked: last.tracking.is_some(),
            grew_by: growth.map(|(.., amount)| amount),
            over: growth.and(over),
            time_left,
            may_be_files: last.mapped_files.is_none() && !last.at_kill,
            may_be_direct: last.own.iter().all(|(part, _)| *part != MemoryPart::DirectBuffers),
            retained: last.allocator_retained.filter(|&kept| kept >= size.scaled(0.5)),
            owner: owner.map(|(class, _)| Term(class.to_owned())),
            owners: owner.map_or(0, |(_, count)| count),
            near_limit,
            at_kill: last.at_kill,
            slight: severity == Severity::Note,
        };
        let readings = [growth.map(|(first, ..)| first.taken), Some(last.taken), last.tracking];
        Some(of_readings(context, severity, facts, readings.into_iter().flatten()))
    }

    fn can_follow(&self, _cause: FindingId) -> bool {
        // Without tracking, the remainder includes the parts that other findings are about.
        !self.tracked
    }

    fn tell(&self, words: &mut Words) {
        let Self { size, resident, .. } = *self;
        let outside = if self.tracked { "what the JVM tracks" } else { "the heap" };
        words.open_plainly(match self.grew_by {
            Some(amount) => {
                let over = phrase(" in ", self.over);
                format!("memory outside {outside} grew by {amount} or more{over}, to {size}")
            }
            None if self.at_kill => {
                format!("at the kill, {size} of its {resident} lay outside {outside}")
            }
            None => format!("{size} of the {resident} resident is outside {outside}"),
        });
        words.diagnosis = match self.grew_by {
            Some(_) if self.slight => "Native memory may be growing",
            Some(_) if self.may_be_files => "Native memory grows",
            Some(_) => "Likely native leak",
            None if self.retained.is_some() => "Memory kept by the C allocator",
            None => "Possible native leak",
        }
        .to_owned();
        if let Some(Term(class)) = &self.owner {
            let owners =
                plural(self.owners, &format!("open {}", class.rsplit('.').next().unwrap_or(class)));
            words.diagnosis = "Native leak".to_owned();
            words.gist = Some(format!("{owners} hold much of the {size} outside {outside}"));
        }
        words.urgent = self.grew_by.is_some() || self.owner.is_some();
        words.say(self.suspects());
        say_time_left(words, self.time_left);
        if self.may_be_files {
            words.say("These readings also count mapped files, which do no harm.");
        }
        if !self.at_kill
            && self.grew_by.is_some()
            && (self.near_limit || self.time_left.is_some_and(|left| left <= SOON))
        {
            words.advise(&[RESTART_BEFORE_THE_LIMIT]);
        }
        self.advise(words);
    }
}

impl UntrackedNativeMemory {
    fn suspects(&self) -> String {
        match (self.retained, &self.owner) {
            (Some(kept), _) => format!("The C allocator keeps {kept} that was already freed."),
            (_, Some(_)) => "Each holds native memory until it is closed.".to_owned(),
            _ if self.may_be_direct => "That is more than the JVM's own parts take, which leaves direct \
                buffers, a native library or the C allocator.".to_owned(),
            _ => "The suspects are a native library, such as zlib under unclosed streams, and the C allocator.".to_owned(),
        }
    }

    fn advise(&self, words: &mut Words) {
        if self.owner.is_some() {
            return words.advise(&[DUMP_FOR_THE_HOLDER, CLOSE_NATIVE_OWNERS]);
        }
        if self.retained.is_some() {
            return words.advise(&[FEWER_ARENAS, COLLECT_AGAIN]);
        }
        if self.slight || self.may_be_files {
            words.advise(&[if self.slight { COLLECT_AGAIN } else { COLLECT_MEMORY }]);
        }
        if !self.at_kill {
            words.advise(&[COUNT_NATIVE_OWNERS]);
        }
        if self.grew_by.is_none() && !self.at_kill {
            words.advise(&[COLLECT_AGAIN]);
        }
        if !self.tracked {
            words.advise(&[NATIVE_MEMORY_TRACKING]);
        }
        words.advise(&[FIND_NATIVE_LEAK, FEWER_ARENAS]);
    }
}

/// The balances that were drawn up in the same way as the last, and so can be compared with it.
struct History<'b> {
    balances: Vec<&'b Balance>,
    series: Vec<(Taken, i64)>,
}

impl<'b> History<'b> {
    fn up_to(context: &'b Context, last: &Balance) -> Self {
        let method = |it: &Balance| {
            (it.at_kill, it.tracking.is_some(), it.mapped_files.is_some(), it.heap.is_exact())
        };
        let alike = context.native().balances.iter().filter(|it| method(it) == method(last));
        let (balances, series) =
            alike.filter_map(|it| Some((it, (it.taken, it.remainder_at_most()?)))).unzip();
        Self { balances, series }
    }

    /// The first balance of a rise, and as much of the rise as cannot be the heap or a warm-up.
    fn growth(&self, excess: Bytes) -> Option<(&'b Balance, Rise, Bytes)> {
        let rise = Rise::of(&self.series).filter(Rise::may_go_on)?;
        let heap = self.balances.last()?.heap;
        let first_touched = if heap.at_least.is_some() { Bytes::ZERO } else { heap.at_most? };
        Some((self.balances[rise.from], rise, (rise.amount - first_touched).min(excess)))
    }
}

fn owner(context: &Context, excess: Bytes) -> Option<(&'static str, u64)> {
    let (_, histogram) = snapshots::<ClassHistogram>(context).pop()?;
    let held = OWNERS.iter().filter_map(|&(class, each)| {
        let count = histogram.classes.iter().find(|it| *it.class == *class)?.instances;
        Some((each.scaled(count as f64), class, count))
    });
    held.max()
        .filter(|&(size, ..)| size >= excess.scaled(OWNED_SHARE.0))
        .map(|(_, class, count)| (class, count))
}
