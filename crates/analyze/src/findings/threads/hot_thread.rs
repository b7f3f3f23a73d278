use pausetrail_model::three_digits;

use super::*;
use crate::threads::busy_criteria;

facts! {
    struct HotThread {
        thread: Option<PrivateName>,
        threads: u64,
        /// Of one CPU, summed over the threads.
        cpu: Option<Share>,
        dumps: u64,
        site: Option<PrivateName>,
        top: Option<PrivateName>,
        /// They are carriers, and the dump does not show their virtual threads.
        carries: bool,
    }
}

impl Rule for HotThread {
    const DEFINITION: Definition = Definition {
        diagnosis: "Hot thread",
        title: "A thread keeps a CPU busy",
        meaning: "A thread runs without a break in one piece of code, as in a loop that never ends \
            or a regular expression that backtracks. It serves nobody else, and takes CPU from those \
            who do.",
        does_not_prove: "That the work is wasted: a batch job looks the same. Dumps also find a \
            thread only at safepoint polls, so trust the method more than the line.",
        refuted_by: "A profile that spreads this thread's time over its ordinary work.",
        stage: Stage::Cause,
        explains: &[LockContention],
    };

    fn criteria() -> String {
        busy_criteria()
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let found = view(context)?.busy.first()?;
        let facts = Self {
            thread: private(&found.name),
            threads: found.threads,
            cpu: found.cpu,
            dumps: found.dumps,
            site: private(&found.site),
            top: private(&found.top),
            carries: found.top.starts_with("jdk.internal.vm.Continuation."),
        };
        Some(Detection::undated(found.severity, facts, found.evidence.clone()).during(found.span))
    }

    fn tell(&self, words: &mut Words) {
        let (who, site, top) =
            (threads(self.threads, text(&self.thread)), text(&self.site), text(&self.top));
        let is_one = self.threads == 1;
        let cpu = self.cpu.map(|cpu| match cpu.0 {
            ..1.05 => format!("{} of a CPU", roughly(Share(cpu.0.min(1.0)))),
            cpus => format!("{} CPUs", three_digits((cpus * 10.0).round() / 10.0)),
        });
        let (uses, keeps) = if is_one { ("uses", "keeps") } else { ("use", "keep") };
        let (present, past) = match &cpu {
            Some(cpu) => (format!("{uses} {cpu}"), format!("used {cpu}")),
            None => (format!("{keeps} running"), "kept running".to_owned()),
        };
        let place = in_method(site);
        let unnamed = some(self.threads, "thread");
        set_gist(words, &[&who, &unnamed].map(|who| format!("{who} {present}{place}")));
        words.clause = format!("{who} {past}{place}");
        let subject = if is_one { format!("The thread {who}") } else { who };
        let (dumps, line) = (plural(self.dumps, "dump"), at_line(site));
        let them = if is_one { "it" } else { "them" };
        let seen = match (cpu.is_some(), self.dumps) {
            (true, ..=1) => format!("{past} on average since it started, and was running{line}"),
            (true, _) if site.is_empty() => format!("{past} across {dumps}"),
            (true, _) => format!("{past} across {dumps}, each of which shows {them}{line}"),
            (false, _) => format!("was running{line} in each of {dumps}, which give no CPU times"),
        };
        words.say(format!("{subject} {seen}."));
        if !self.carries && frame::method(top) != frame::method(site) {
            words.say(format!("The top frame was {top}."));
        }
        if self.dumps < 2 {
            words.say("One dump is one moment: it cannot show that the time goes to this code.");
            words.advise(&[DUMP_SERIES]);
        }
        if self.carries {
            words.advise(&[DUMP_VIRTUAL_THREADS]);
        }
        words.advise(&[RESTART_SPINNING, CPU_PROFILE, BOUND_THE_LOOP]);
    }
}
