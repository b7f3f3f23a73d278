use pausetrail_model::{LoaderSign, StepKind};

use super::{advise_about, cited, failed_defining_a_class, own_name, subject, worst_of};
use crate::findings::prelude::*;

/// Fewer copies may be as many plug-ins or tenants, all in use.
const MANY_COPIES: u64 = 10;

facts! {
    struct ClassLoaderLeak {
        loader_class: Option<PrivateName>,
        loaders: u64,
        classes: u64,
        example: Option<PrivateName>,
        pinned_by: Option<PrivateName>,
        pin_kind: HolderKind,
        /// The thread at the start of the path.
        thread: Option<PrivateName>,
        stopped: bool,
        /// Their classes differ by a number.
        generated: bool,
        /// How many more look unwanted, and are kept in other ways.
        others: u64,
        is_sure: bool,
    }
}

impl Rule for ClassLoaderLeak {
    const DEFINITION: Definition = Definition {
        diagnosis: "Class loader leak",
        title: "Old class loaders are kept alive",
        meaning: "A heap dump has class loaders that were stopped, or that define the same classes \
            again, and one reference from outside keeps each with all of its classes and statics.",
        does_not_prove: "That nothing else keeps them: only the shortest path is shown. A loader \
            for each tenant or plug-in looks the same.",
        refuted_by: "A number of loaders that does not rise with each redeployment.",
        stage: Stage::Cause,
        explains: &[
            HeapHolder,
            ClassLoaderCopies,
            MetaspacePressure,
            NativeGrowth,
            OomMetaspace,
            OomClassSpace,
        ],
    };

    fn criteria() -> String {
        format!(
            "Three or more strongly reachable loaders define the same classes, or classes that \
             differ by a number, and are kept in one way; or Tomcat has stopped one. A warning for \
             a stopped loader or {MANY_COPIES} copies, and as severe as any trouble with metaspace."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let dumps = &context.report.heap_dumps;
        let (group, others) = dumps.last()?.pinned_loaders.split_first()?;
        let metaspace = &Self::DEFINITION.explains[1..];
        let is_many = group.loaders >= MANY_COPIES;
        let is_plain =
            group.sign == LoaderSign::Stopped || group.sign == LoaderSign::Copies && is_many;
        let failure = failed_defining_a_class(dumps.last()?).then_some(Severity::Critical);
        let trouble = worst_of(context, ClassLoaderLeak, metaspace).max(failure);
        let trouble = trouble.filter(|_| is_plain || is_many);
        let severity = trouble.unwrap_or(warning_if(is_plain));
        let thread = group.path.first().filter(|step| step.kind == StepKind::Thread);
        let facts = Self {
            loader_class: Some(PrivateName(group.loader_class.clone())),
            loaders: group.loaders,
            classes: group.classes,
            example: Some(PrivateName(group.example.clone())),
            pinned_by: own_name(&group.pinned_by, group.pin_kind),
            pin_kind: group.pin_kind,
            thread: thread.map(|step| PrivateName(step.name.clone())),
            stopped: group.sign == LoaderSign::Stopped,
            generated: group.sign == LoaderSign::Generated,
            others: others.iter().filter(|it| it.sign == group.sign).map(|it| it.loaders).sum(),
            is_sure: severity > Severity::Note,
        };
        Some(Detection::undated(severity, facts, cited(dumps)))
    }

    fn tell(&self, words: &mut Words) {
        let is_context = text(&self.pinned_by) == "Thread.contextClassLoader";
        let by_thread =
            is_context || matches!(self.pin_kind, HolderKind::Threads | HolderKind::Local);
        let pin = match &self.thread {
            Some(thread) if by_thread && self.loaders == 1 => format!("thread {}", thread.0),
            Some(thread) if by_thread => format!("a thread such as {}", thread.0),
            _ => subject(self.pinned_by.as_ref(), self.pin_kind),
        };
        let noun = if self.stopped { "stopped class loader" } else { "class loader" };
        let classes = if self.classes == 1 { "class" } else { "classes" };
        let (loaders, count) = (plural(self.loaders, noun), Count(self.classes));
        words.clause = format!("{pin} keeps {loaders} alive, with {count} {classes}");
        words.say(format!("In the heap dump, {}.", words.clause));
        let (loader, example) = (text(&self.loader_class), text(&self.example));
        let defines = match self.generated {
            true => format!("classes such as {example}"),
            false => format!("its own copy of {example}"),
        };
        let each = if self.loaders == 1 { "It" } else { "Each" };
        words.say(format!("{each} is of class {}, and has {defines}.", simple_class(loader)));
        if is_context {
            words.say("The thread has it as its context class loader.");
        }
        if self.others > 0 {
            words.say(format!("Other references keep {} more.", Count(self.others)));
        }
        if !self.is_sure {
            words.diagnosis = "Many class loaders".to_owned();
            words.title = "Class loaders may be piling up".to_owned();
            return words.advise(&[CLASS_LOADERS]);
        }
        words.urgent = true;
        let (confirm, fix) = match self.pin_kind {
            _ if by_thread => (THREAD_DUMP, STOP_THE_THREADS),
            HolderKind::ThreadLocal => (READ_THE_HOLDER, CLEAR_THE_THREAD_LOCAL),
            _ => (READ_THE_HOLDER, UNPIN_THE_LOADER),
        };
        advise_about(words, &[RESTART_LEAKING, confirm, fix], &pin);
    }
}
