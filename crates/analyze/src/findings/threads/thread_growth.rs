use super::*;
use crate::threads::growth_criteria;

facts! {
    struct ThreadGrowth {
        family: Option<PrivateName>,
        before: Option<u64>,
        threads: u64,
        over: Option<Nanos>,
        executors: Option<u64>,
        activity: Activity,
        site: Option<PrivateName>,
    }
}

impl Rule for ThreadGrowth {
    const DEFINITION: Definition = Definition {
        diagnosis: "Thread leak",
        title: "A family of threads keeps growing",
        meaning: "Threads are started faster than they end. Each takes memory outside the heap, \
            until the container is killed or the system refuses another.",
        does_not_prove: "That it will go on: a burst of load looks the same for a while. A dump \
            does not say who started a thread.",
        refuted_by: "A later dump in which the family has shrunk or levelled off.",
        stage: Stage::Cause,
        explains: &[NativeGrowth, ThreadStartFailure, OomNativeThread],
    };

    fn criteria() -> String {
        growth_criteria()
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let found = view(context)?.growth.as_ref()?;
        let facts = Self {
            family: private(&found.family),
            before: found.before,
            threads: found.threads,
            over: found.over,
            executors: found.executors,
            activity: found.activity,
            site: private(&found.site),
        };
        // Threads that were leaked stay, so this explains a failure at any time.
        Some(Detection::undated(found.severity, facts, found.evidence.clone()))
    }

    fn can_follow(&self, _: FindingId) -> bool {
        self.activity.waits_for_lock() || self.activity.waits_for_resource()
    }

    fn tell(&self, words: &mut Words) {
        let (family, site, now) = (text(&self.family), text(&self.site), Count(self.threads));
        let over = phrase(" in ", self.over);
        words.clause = match self.before {
            Some(before) => {
                format!("threads named {family} grew from {} to {now}{over}", Count(before))
            }
            None => format!("{now} threads were named {family}"),
        };
        let count = words.clause.replacen("were named", "are named", 1);
        let reason = match self.executors {
            Some(executors) if executors == self.threads => {
                ", each left idle in an executor or timer of its own".to_owned()
            }
            Some(executors) => format!(", left idle in {} executors or timers", Count(executors)),
            None => format!(", mostly {}{}", self.activity.label(), in_method(site)),
        };
        set_gist(words, &[format!("{count}{reason}"), count]);
        words.open_plainly(words.clause.clone());
        if let Some(executors) = self.executors {
            words.say(format!(
                "They idle in {} separate executors or timers, so some code makes one each time and never shuts it down.",
                Count(executors)
            ));
        } else if self.activity == Activity::Idle {
            words.diagnosis = "Growing pool".to_owned();
            words.say(
                "They are the idle workers of one pool, which may only be growing to its limit.",
            );
        } else {
            words.diagnosis = "Threads pile up".to_owned();
            words.say(format!("Most were {}{}.", self.activity.label(), at_line(site)));
        }
        words.advise(&[RESTART_BEFORE_LIMIT]);
        if self.before.is_none() {
            words.say("It takes dumps some time apart to show that they are still growing.");
        }
        words.advise(&[if self.executors.is_some() { SHARE_EXECUTOR } else { BOUND_THREADS }]);
    }
}
