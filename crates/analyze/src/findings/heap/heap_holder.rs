use pausetrail_model::{Holder, Origin};

use super::culprit::{self, ChosenBy, GROWTH, LARGE_HOLDER};
use super::{
    HEAP_TROUBLE, advise_about, cited, failed_defining_a_class, objects, own_name, subject,
    worst_of,
};
use crate::findings::prelude::*;

const LONGEST_TASK: Nanos = Nanos::from_secs(600);

facts! {
    struct HeapHolder {
        holder: Option<PrivateName>,
        kind: HolderKind,
        retained: Bytes,
        /// All that is strongly reachable.
        held: Bytes,
        /// What it retained in the first of several dumps, and how long before.
        earlier: Option<Bytes>,
        interval: Option<Nanos>,
        grew: bool,
        /// It is what fills the heap, in a JVM that is short of heap.
        blamed: bool,
        incomplete: bool,
        references: u64,
        collection: Option<PrivateName>,
        entries: Option<u64>,
        class: Option<PrivateName>,
        instances: u64,
        /// A class further in that retains most of it, and is the application's own.
        inner_class: Option<PrivateName>,
        /// The field before it on the path from a root.
        reached_by: Option<PrivateName>,
        shared_with: Option<PrivateName>,
        /// The method and the thread, if only a local variable leads to it.
        method: Option<PrivateName>,
        thread: Option<PrivateName>,
        threads: u64,
        /// That method is a piece of work, and not the thread's own loop.
        in_task: bool,
        /// The field is a framework's or the JDK's.
        in_library: bool,
        /// Each leaked class loader has a copy of it.
        in_loaders: bool,
        failed_thread: Option<PrivateName>,
        failed_in: Option<PrivateName>,
        /// Set if soft references keep more than strong ones do.
        soft_holder: Option<PrivateName>,
        soft: Bytes,
    }
}

impl Rule for HeapHolder {
    const DEFINITION: Definition = Definition {
        diagnosis: "Largest holder",
        title: "What holds the heap",
        meaning: "A heap dump shows which field, ThreadLocal or running method keeps the most \
            alive or, with two dumps, which grew. In a heap with room that is a fact, not a fault.",
        does_not_prove: "That the objects are unwanted: a cache with no limit looks the same as a \
            leak. One dump shows size, not growth.",
        refuted_by: "A heap that fills just the same once this holder is bounded.",
        stage: Stage::Cause,
        explains: &[
            LiveSetGrowth,
            HeapExhaustion,
            TightHeap,
            OldGenerationHigh,
            HeapReading,
            EvacuationFailure,
            FullGcFallback,
            OomHeap,
            OomGcOverhead,
        ],
    };

    fn criteria() -> String {
        format!(
            "A note for any heap dump. A warning if a holder grew by {GROWTH} of the heap between \
             two dumps, unless a GC log shows room. As severe as the heap's trouble if the dump is \
             from that time, and the holder grew or has {LARGE_HOLDER} of what is reachable. \
             Critical in a dump that the JVM wrote on OutOfMemoryError."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let dumps = &context.report.heap_dumps;
        let dump = dumps.last()?;
        let (holder, chosen_by) = culprit::choose(context, dump)?;
        // A JVM writes a dump when metaspace runs out too.
        let elsewhere = [OomMetaspace, OomClassSpace, OomArraySize];
        let failed =
            dump.failed_thread.is_some() && !elsewhere.iter().any(|&id| context.has_problem(id));
        let is_defining = failed_defining_a_class(dump);
        let trouble = worst_of(context, HeapHolder, HEAP_TROUBLE)
            .max((failed && !is_defining).then_some(Severity::Critical));
        let is_large =
            holder.retained_bytes.share_of(dump.reachable.strongly) >= Some(LARGE_HOLDER);
        let blamed = trouble.is_some()
            && (is_large || chosen_by != ChosenBy::Size)
            && culprit::shows_the_trouble(context, dump, chosen_by);
        let has_room =
            context.ceiling(None).is_some_and(|it| dump.reachable.strongly < it.scaled(0.5));
        // A method that has been gathering for long is no piece of work that will end.
        let growth = context.finding(LiveSetGrowth).and_then(|it| it.span);
        let is_lasting =
            chosen_by == ChosenBy::Growth || growth.is_some_and(|it| it.length() > LONGEST_TASK);
        let mut facts = Self::of(dump, holder, chosen_by);
        facts.failed_thread.take_if(|_| !failed);
        facts.in_loaders |= is_defining && !blamed;
        let facts = Self { blamed, in_task: facts.in_task && !is_lasting, ..facts };
        let severity = match trouble {
            Some(severity) if blamed => severity,
            // Nothing else tells of the error.
            _ if failed && !context.has_problem(OomHeap) => Severity::Critical,
            _ => warning_if(chosen_by == ChosenBy::Growth && !has_room),
        };
        let compared = dumps.iter().find(|earlier| earlier.is_earlier_look_at(dump));
        let interval = compared.and_then(|earlier| Some(dump.taken? - earlier.taken?));
        Some(Detection::undated(severity, Self { interval, ..facts }, cited(dumps)))
    }

    fn can_follow(&self, _cause: FindingId) -> bool {
        self.in_loaders
    }

    fn tell(&self, words: &mut Words) {
        let name = subject(self.holder.as_ref(), self.kind);
        let place = phrase(" in ", self.failed_in.as_ref());
        let failure =
            self.failed_thread.as_ref().map(|it| format!("thread {it} ran out of memory{place}"));
        words.urgent = self.blamed || self.grew;
        words.diagnosis = self.diagnosis().to_owned();
        words.title = format!("What holds the heap: {name}");
        let holding = self.holding(&name);
        match (&failure, &self.soft_holder) {
            (Some(failure), _) if !self.blamed => {
                words.open_plainly(format!("{failure}, with {} of heap in use", self.held));
                words.say(format!(
                    "No holder explains that, so it may have asked for too much at once, or for metaspace; the \
                     largest is {name}, with {}.",
                    self.retained
                ));
                let place = self.failed_in.as_ref().map_or("the thread's code", |it| &it.0);
                return advise_about(words, &[READ_THE_CALLERS, GC_LOG], place);
            }
            (None, Some(cache)) if !words.urgent => {
                let (soft, all) = (self.soft, self.soft + self.held);
                let clause = format!("soft references keep {soft} of {all}, most in {}", cache.0);
                words.open_plainly(clause);
                words.say("That is no leak: the JVM clears them when it needs the room.");
                words.say(format!("Of the rest, {holding}."));
            }
            _ => {
                // The name keeps its own case at the start of the sentence.
                words.say(format!("In the heap dump, {holding}."));
                words.clause = holding;
                words.say(self.anatomy());
            }
        }
        self.tell_the_rest(words, failure);
        self.advise(words, &name);
    }
}

impl HeapHolder {
    fn of(dump: &HeapDump, holder: &Holder, chosen_by: ChosenBy) -> Self {
        let private = PrivateName::new;
        let (stack, collection) = (holder.stack.as_ref(), holder.collection.as_ref());
        let mut inner = holder.contents.iter().skip(1).map(|class| class.name.as_str());
        let is_own = |class: &&str| class.contains('.') && Origin::of(class) == Origin::Application;
        let before = holder.path.split_last().filter(|_| holder.kind == HolderKind::Field);
        let reached_by = before.map(|(_, before)| pausetrail_model::PathStep::holder_of(before));
        let is_field = |kind| matches!(kind, HolderKind::Static | HolderKind::Field);
        let last_step = holder.path.last();
        let failed_in = dump.failed_thread.as_ref().and_then(|thread| {
            let frames: Vec<_> = thread.frames.iter().map(|it| it.as_str().into()).collect();
            frame::site(&frames).map(|site| private(frame::short(site)))
        });
        let loaders = dump.pinned_loaders.first().map(|group| group.loaders);
        let is_per_class = matches!(holder.kind, HolderKind::Static | HolderKind::Classes);
        let is_soft = dump.reachable.softly > dump.reachable.strongly;
        Self {
            holder: own_name(&holder.name, holder.kind),
            kind: holder.kind,
            retained: holder.retained_bytes,
            held: dump.reachable.strongly,
            earlier: holder.earlier_bytes,
            grew: chosen_by != ChosenBy::Size,
            incomplete: dump.incomplete,
            references: holder.references,
            collection: collection.map(|it| private(&it.class)),
            entries: collection.and_then(|it| it.entries),
            class: holder.contents.first().map(|class| private(&class.name)),
            instances: holder.contents.first().map_or(0, |class| class.count),
            inner_class: inner.find(is_own).map(private),
            reached_by: reached_by.filter(|it| is_field(it.0)).map(|it| private(it.1)),
            shared_with: holder.shared_with.as_deref().map(private),
            method: stack.map(|it| private(&it.method)),
            thread: stack.map(|it| private(&it.thread)),
            threads: stack.map_or(0, |it| it.threads),
            in_task: stack.is_some_and(|it| {
                !it.outermost && (holder.kind == HolderKind::Local || it.thread != "main")
            }),
            in_library: last_step.is_some_and(|it| Origin::of(&it.name) < Origin::Application),
            in_loaders: loaders.is_some_and(|loaders| {
                is_per_class && holder.references >= loaders.max(2)
                    || dump.pinned_loaders.iter().any(|group| group.pinned_by == holder.name)
            }),
            failed_thread: dump.failed_thread.as_ref().map(|thread| private(&thread.name)),
            failed_in,
            soft_holder: dump.soft_holders.first().filter(|_| is_soft).map(|it| private(&it.name)),
            soft: dump.reachable.softly,
            ..Self::default()
        }
    }

    fn is_queue(&self) -> bool {
        self.collection.as_ref().is_some_and(|class| class.0.ends_with("Queue"))
    }

    fn diagnosis(&self) -> &'static str {
        match (self.blamed, self.grew) {
            (false, _) if self.failed_thread.is_some() => "Out of memory",
            (false, false) => Self::DEFINITION.diagnosis,
            _ if self.in_task && self.threads > 1 => "Running tasks fill the heap",
            _ if self.in_task => "One task fills the heap",
            _ if self.is_queue() || self.kind == HolderKind::Finalizer => "Backlog",
            (true, true) => "Memory leak",
            (false, true) => "Likely memory leak",
            (true, false) => "Heap is full",
        }
    }

    /// Such as "Store.sessions holds 27 MiB of 30 MiB, in 180,000 Session objects".
    fn holding(&self, name: &str) -> String {
        let Self { retained, held, .. } = *self;
        let place = match (&self.thread, self.threads) {
            (Some(thread), 1) => format!(" on thread {}", thread.0),
            (Some(_), threads) => format!(" on {}", plural(threads, "thread")),
            (None, _) => String::new(),
        };
        let size = match self.earlier.filter(|_| self.grew) {
            Some(earlier) => format!("grew from {earlier} to {retained} of {held}"),
            None if self.incomplete => format!("holds at least {retained} of the {held} read"),
            None => format!("holds {retained} of {held}"),
        };
        let is_plain =
            |class: &PrivateName| class.0.ends_with("[]") || class.0 == "java.lang.String";
        let contents = match (&self.class, self.entries.filter(|&entries| entries > 1)) {
            (Some(class), Some(entries)) if is_plain(class) => {
                Some(format!("{} entries", Count(entries)))
            }
            (Some(class), _) => Some(objects(self.instances, class)),
            (None, entries) => entries.map(|entries| format!("{} entries", Count(entries))),
        };
        format!("{name}{place} {size}{}", phrase(", in ", contents))
    }

    /// What the holder is, and how it is reached.
    fn anatomy(&self) -> String {
        let mut sentence = match self.kind {
            HolderKind::Static if self.references > 1 => {
                format!("It is a static field, in {} copies of its class", Count(self.references))
            }
            HolderKind::Static => "It is a static field".to_owned(),
            HolderKind::Field => match self.reached_by.as_ref().or(self.method.as_ref()) {
                Some(before) => format!("It is a field, reached from {}", before.0),
                None => "It is a field".to_owned(),
            },
            HolderKind::ThreadLocal => {
                format!("It has a value in {}", some(self.references, "thread"))
            }
            HolderKind::Local => "It is that method's own data".to_owned(),
            HolderKind::Finalizer => "These objects are dead, and wait for finalize()".to_owned(),
            _ => "No field of the application keeps this".to_owned(),
        };
        if let Some(class) = &self.collection {
            let entries = self.entries.map(|count| format!(" of {} entries", Count(count)));
            let (class, entries) = (simple_class(&class.0), entries.unwrap_or_default());
            let article = if class.starts_with(['A', 'E', 'I', 'O']) { "an" } else { "a" };
            sentence += &match self.kind == HolderKind::ThreadLocal && self.references > 1 {
                true if entries.is_empty() => format!(", each {article} {class}"),
                true => format!(", each {article} {class}, with a total{entries}"),
                false => format!(", with {article} {class}{entries}"),
            };
        }
        if let Some(class) = &self.inner_class {
            sentence += &format!(", mostly filled by {}", simple_class(&class.0));
        }
        if let Some(other) = &self.shared_with {
            sentence += &format!("; {} keeps the same objects, so both must let go", other.0);
        }
        sentence + "."
    }

    fn tell_the_rest(&self, words: &mut Words, failure: Option<String>) {
        if self.incomplete {
            words.say("The dump is incomplete, so a larger holder may be missing.");
        }
        let apart = self.interval.map(|time| format!(" {time} apart")).unwrap_or_default();
        match (self.earlier, self.grew) {
            (Some(_), true) => words.say(format!("Nothing grew more between the dumps{apart}.")),
            (Some(_), false) => words.say(format!("Nothing grew much between the dumps{apart}.")),
            (None, true) => {}
            (None, false) if self.in_task || self.soft_holder.is_some() => {}
            (None, false) => {
                words.say("One dump shows size, not growth, so this need not be a leak.")
            }
        }
        let is_own =
            self.failed_thread.as_ref().map(|it| &it.0) == self.thread.as_ref().map(|it| &it.0);
        let victim = if is_own { "" } else { ", and may only have been the last to ask" };
        if let Some(failure) = failure {
            words.say(format!("The dump was written when {failure}{victim}."));
        }
    }

    fn advise(&self, words: &mut Words, name: &str) {
        let has_log = words.jvm.layers.contains(&EvidenceKind::GcLog);
        if !words.urgent {
            words.advise(if has_log { &[] } else { &[GC_LOG_NOW] });
            let is_large = self.retained.share_of(self.held + self.soft) >= Some(LARGE_HOLDER);
            let is_read = is_large && self.holder.is_some() && self.method.is_none();
            return advise_about(words, if is_read { &[READ_THE_HOLDER] } else { &[] }, name);
        }
        let (advice, name): (&[&Advice], _) = match (self.kind, &self.method, &self.class) {
            (_, Some(method), _) if self.in_task => {
                (&[HOLD_BACK_TASK, READ_THE_CALLERS, STREAM_THE_WORK], method.0.as_str())
            }
            (HolderKind::Finalizer, _, Some(class)) => {
                (&[RESTART_LEAKING, THREAD_DUMP, CLOSE_THE_FINALIZABLE], simple_class(&class.0))
            }
            (HolderKind::Threads, ..) => (&[RESTART_LEAKING, THREAD_DUMP], name),
            (HolderKind::Classes, ..) => (&[RESTART_LEAKING, CLASS_LOADERS], name),
            (HolderKind::ThreadLocal, ..) => {
                (&[RESTART_LEAKING, READ_THE_HOLDER, CLEAR_THE_THREAD_LOCAL], name)
            }
            _ if self.is_queue() => (&[RESTART_LEAKING, THREAD_DUMP, BOUND_THE_QUEUE], name),
            _ if self.in_library => {
                (&[RESTART_LEAKING, READ_THE_HOLDER, CONFIGURE_THE_HOLDER], name)
            }
            _ if self.grew => (&[RESTART_LEAKING, READ_THE_HOLDER, BOUND_THE_HOLDER], name),
            _ => (&[READ_THE_HOLDER, SHRINK_THE_HOLDER], name),
        };
        advise_about(words, advice, name);
    }
}
