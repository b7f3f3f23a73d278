use pausetrail_model::Name;

use pausetrail_report::{StackQuestion, StackRow};

use crate::findings::prelude::*;
use crate::threads::words::{at_line, called_from, in_method};

/// A method is named from this many samples, if they are this share of all.
const LATE_SAMPLES: u64 = 5;
const LATE_SHARE: Share = Share(0.3);

facts! {
    struct SlowSafepoint {
        /// The work done in the stop that waited longest.
        working: Option<Nanos>,
        late_thread: Option<PrivateName>,
        /// How many threads a timeout report named, or else how many were running at the start.
        late_threads: Option<u64>,
        named_by_timeout: bool,
        /// The flag for polls in counted loops, if it was seen.
        loops_poll: Option<bool>,
        /// The method that a profile finds running while safepoints wait, and its share of that.
        late_code: Option<PrivateName>,
        late_share: Option<Share>,
        /// The first frame below it that is not the JDK's, if it is the JDK's itself.
        late_caller: Option<PrivateName>,
        /// Nothing says that the profile was taken with `--ttsp`.
        is_ttsp_assumed: Option<bool>,
    }
}

impl Rule for SlowSafepoint {
    const DEFINITION: Definition = Definition {
        diagnosis: "Slow time to safepoint",
        title: "Threads are slow to reach safepoints",
        meaning: "Every stop waits for the last thread to arrive, while the others already stand \
            still. GC logs, jstat and the MXBeans all leave that wait out, and GC tuning cannot \
            shorten it.",
        does_not_prove: "Without a profile, which code was late, or that it was code and not the \
            machine. The operation that asked for the stop is not to blame.",
        refuted_by: "Long stops whose time to safepoint is short, which would be the operation's \
            own work.",
        stage: Stage::Symptom,
        explains: &[SlowRequests],
    };

    fn criteria() -> String {
        format!(
            "A time to safepoint of {SLOW_WAIT} or a SafepointTimeout report is a failure. A note \
             from {NOTABLE_WAIT}."
        )
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let waits = |least: Nanos| {
            let slow = context.safepoints.iter().filter(|stop| stop.waiting >= Some(least));
            Impact::of(context, slow.map(waiting))
        };
        let timeouts =
            context.signalled(|kind| matches!(kind, SignalKind::SafepointTimeout { .. }));
        let reported = timeouts.first().map(|occurrence| occurrence.place);
        let logged = waits(SLOW_WAIT)
            .map(|slow| (slow.failure(), slow))
            .or_else(|| waits(NOTABLE_WAIT).map(|notable| (notable.harm(), notable)))
            .or_else(|| Impact::new(context, timeouts).map(|impact| (Severity::Warning, impact)));
        let profile = context.report.threads.as_ref().and_then(|view| view.profile.as_ref());
        let profile = profile.filter(|it| it.is_of_safepoints != Some(false));
        let late_code = profile.map_or_else(|| recorded_late_code(context), |it| it.rows.first());
        let late_code =
            late_code.filter(|row| row.samples >= LATE_SAMPLES && row.share >= LATE_SHARE);
        let frames = late_code.map_or(&[][..], |row| &row.frames);
        let worst = context.safepoints.iter().filter(|stop| stop.waiting >= Some(NOTABLE_WAIT));
        let worst = worst.max_by_key(|stop| stop.waiting);
        let named: Vec<&[Name]> = context.signals.iter().filter_map(|it| late(&it.kind)).collect();
        let usually_late = heaviest(named.iter().copied().flatten().map(|name| (name, 1)));
        let most_named = named.iter().map(|names| names.len() as u64).max();
        let facts = Self {
            working: worst.map(Safepoint::working),
            late_thread: usually_late.map(|(name, _)| PrivateName(name.to_string())),
            late_threads: most_named.or(worst.and_then(|stop| stop.running_threads.map(u64::from))),
            named_by_timeout: most_named.is_some(),
            loops_poll: context.jvm.switch("UseCountedLoopSafepoints"),
            late_code: frames.first().cloned().map(PrivateName),
            late_share: late_code.map(|row| row.share),
            late_caller: frames.last().filter(|_| frames.len() > 1).cloned().map(PrivateName),
            is_ttsp_assumed: profile.map(|it| it.is_of_safepoints.is_none()),
        };
        let profiled = profile.and_then(|it| it.location.clone()).into_iter().collect();
        let Some((severity, impact)) = logged else {
            // The profiler's own recording times each wait.
            let longest = profile?.longest_wait.filter(|&wait| wait >= SLOW_WAIT);
            let extent = Extent { longest: Some(longest?), ..Extent::undated(1) };
            let severity = Severity::Warning;
            return Some(Detection { severity, facts, extent, evidence: profiled });
        };
        let found = impact.finding(severity, facts);
        Some(found.citing(context.locate(reported.as_slice())).citing(profiled))
    }

    fn tell(&self, words: &mut Words) {
        words.takeaway = Some("The wait comes before any GC work, so GC tuning will not help.");
        let stops = words.counted("safepoint");
        match words.extent.longest {
            Some(_) => words.open(format!("{stops} waited {} for threads to stop", words.up_to())),
            None => words.open(format!("{stops} timed out waiting for threads to stop")),
        }
        self.tell_code(words);
        if let Some(working) = self.working.filter(|&working| working > Nanos::ZERO) {
            words.say(format!("After its wait, the worst of them took {working}."));
        }
        words.say("GC tuning will not help: the wait comes before any collection starts.");
        self.tell_who(words);
        let many_late = self.named_by_timeout && self.late_threads >= Some(RECURRING);
        let polls = self.loops_poll.or_else(|| polls_by_default(words));
        let machine = [THROTTLING, SWAP, PAGE_FAULTS];
        let fixes = [POLL_IN_LOOPS, LONG_COUNTER, CHUNK_THE_LOOP];
        match polls {
            Some(true) if self.late_code.is_some() => words.say(
                "Counted loops already poll here, so look there for a large array copy or fill, or \
                 for reads of a mapped file.",
            ),
            Some(true) => {
                words.say("Counted loops already poll here, so suspect the machine first.")
            }
            Some(false) => words.say("Here, a loop with an int counter can run on without a poll."),
            None => words.say(
                "A loop with an int counter runs without a poll on JDK 8, and under Serial, \
                 Parallel and CMS on any JDK.",
            ),
        }
        if polls == Some(true) || many_late {
            words.advise(&machine);
        }
        if self.late_code.is_none() || self.is_ttsp_assumed == Some(true) {
            words.advise(&[LATE_CODE]);
        }
        if !self.named_by_timeout && self.late_code.is_none() {
            words.advise(&[LATE_THREADS]);
        }
        if polls != Some(true) {
            words.advise(&fixes);
        }
        if polls == Some(true) && self.late_code.is_some() {
            words.advise(&[SMALLER_PIECES]);
        }
        if polls != Some(true) && !many_late && self.late_code.is_none() {
            words.advise(&[THROTTLING]);
        }
        if self.late_code.is_none() {
            words.advise(&[GRAPH_WAITING_APART]);
        }
    }
}

impl SlowSafepoint {
    fn tell_code(&self, words: &mut Words) {
        let Some(PrivateName(code)) = &self.late_code else { return };
        let caller = text(&self.late_caller);
        let place = at_line(code) + &called_from(caller);
        let share = roughly(self.late_share.unwrap_or_default());
        let is_assumed = self.is_ttsp_assumed == Some(true);
        let own = in_method(self.late_caller.as_ref().map_or(code, |caller| &caller.0));
        let probably = if is_assumed { ", probably" } else { "" };
        words.clause =
            format!("{}{probably}{own}", words.clause.replace("threads to stop", "a thread"));
        words.say(match is_assumed {
            true => format!("The profile has {share} of its samples{place}, which is the late code if it was taken with --ttsp."),
            false => format!("While they waited, {share} of the samples were{place}."),
        });
    }

    fn tell_who(&self, words: &mut Words) {
        if let Some(PrivateName(thread)) = &self.late_thread {
            words.say(format!("The timeout report names the thread \"{thread}\"."));
        }
        match self.late_threads {
            Some(1) => words.say("One late thread suggests code rather than the machine."),
            Some(late @ RECURRING..) if self.named_by_timeout => {
                words.say(format!("{} late threads at once suggest the machine.", Count(late)));
            }
            _ => {}
        }
    }
}

/// The commonest stack that a flight recording sampled during slow waits.
fn recorded_late_code<'c>(context: &'c Context) -> Option<&'c StackRow> {
    let mut answers = context.report.evidence.stacks.iter();
    answers
        .find(|it| it.question == StackQuestion::BeforeSlowSafepoints && !it.circumstantial)?
        .rows
        .first()
}

fn waiting(stop: &Safepoint) -> Occurrence {
    Occurrence::lasting(stop.start, stop.waiting.unwrap_or_default(), stop.place)
}

fn late(kind: &SignalKind) -> Option<&[Name]> {
    match kind {
        SignalKind::SafepointTimeout { late_threads } if !late_threads.is_empty() => {
            Some(late_threads)
        }
        _ => None,
    }
}

/// Loop strip mining came with JDK 10, and is on only for the low-pause collectors.
fn polls_by_default(words: &Words) -> Option<bool> {
    let jdk = words.jvm.setup.jdk;
    match words.jvm.collector {
        _ if jdk.surely_at_most(9) => Some(false),
        Some(Collector::Serial | Collector::Parallel | Collector::Cms) => Some(false),
        Some(_) if jdk.surely_at_least(9) => Some(true),
        _ => None,
    }
}
