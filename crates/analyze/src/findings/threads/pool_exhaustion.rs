use super::*;

facts! {
    struct PoolExhaustion {
        kind: BottleneckKind,
        /// The most at one time.
        waiters: u64,
        family: Option<PrivateName>,
        wait: Activity,
        /// The frame that lends from the pool.
        lender: Option<PrivateName>,
        site: Option<PrivateName>,
        is_whole_pool: bool,
        ownership: Ownership,
        users: u64,
        user_activity: Option<Activity>,
        user_site: Option<PrivateName>,
        in_dumps: InDumps,
        in_recording: InRecording,
    }
}

impl Rule for PoolExhaustion {
    const DEFINITION: Definition = Definition {
        diagnosis: "Pool exhausted",
        title: "A pool has nothing left to give",
        meaning: "Every connection, permit or worker is taken, so further work waits. Usually \
            those who have one keep it too long, or never give it back.",
        does_not_prove: "That the pool is too small: a larger one may only move the queue to the \
            system behind it. A dump also shows only the moment at which it was taken.",
        refuted_by: "The pool's own counters showing free members during the trouble.",
        stage: Stage::Cause,
        explains: &[LockContention, ThreadGrowth],
    };

    fn criteria() -> String {
        "Threads wait for a pool, a semaphore or room in a queue, weighed as for lock-contention. \
         Or a server's workers wait at one place and none is idle, or none of them moves. Or \
         every carrier of virtual threads is pinned."
            .to_owned()
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let view = view(context)?;
        let found = view.bottlenecks.iter().find(|it| it.kind != BottleneckKind::Lock)?;
        let users = found.holders.first();
        let facts = Self {
            kind: found.kind,
            waiters: found.waiters,
            family: private(&found.family),
            wait: found.activity,
            lender: private(&found.resource),
            site: private(&found.site),
            is_whole_pool: found.is_whole_pool,
            ownership: found.ownership,
            users: users.map_or(0, |it| it.threads),
            user_activity: users.and_then(|it| it.activity),
            user_site: users.and_then(|it| private(&it.site)),
            in_dumps: InDumps::of(found, view),
            in_recording: InRecording::of(found),
        };
        Some(of_bottleneck(found, facts))
    }

    fn can_follow(&self, _: FindingId) -> bool {
        self.user_activity.is_some_and(Activity::waits_for_lock)
    }

    fn tell(&self, words: &mut Words) {
        match self.kind {
            BottleneckKind::Workers => self.tell_workers(words),
            BottleneckKind::Carriers => self.tell_carriers(words),
            _ if self.wait == Activity::QueueRoom => self.tell_queue(words),
            _ => self.tell_pool(words),
        }
        self.in_recording.tell(words);
        self.in_dumps.tell(words);
        self.in_dumps.advise(&self.in_recording, words);
    }
}

impl PoolExhaustion {
    fn waiters(&self) -> String {
        self.in_dumps.waiters(self.waiters, &self.family)
    }

    fn tell_pool(&self, words: &mut Words) {
        let (lender, site) = (text(&self.lender), text(&self.site));
        let permit = if self.wait == Activity::Permit { " for a permit" } else { "" };
        let queue = format!("{}{permit}{}", wait(self.waiters), in_method(lender));
        let is_leak = self.ownership == Ownership::Nobody;
        let users = match (self.user_activity, self.in_dumps.seen_in, self.users) {
            (None, ..) => None,
            (Some(doing), 0, _) => Some(format!("its users are {}", doing.label())),
            (Some(doing), _, 1) => Some(format!("its one user is {}", doing.label())),
            (Some(doing), _, users) => {
                Some(format!("its {} users are {}", Count(users), doing.label()))
            }
        };
        let choices = match &users {
            Some(users) => vec![
                format!("{queue}, while {users}{}", in_method(text(&self.user_site))),
                format!("{queue}, while {users}"),
                queue,
            ],
            None if is_leak => vec![format!("{queue}, yet no thread is using the pool"), queue],
            None => vec![queue],
        };
        set_gist(words, &choices);
        words.clause =
            format!("{} waited{permit}{}", plural(self.waiters, "thread"), in_method(lender));
        let called = if site == lender { String::new() } else { called_from(site) };
        words.say(format!("{} waited{permit}{}{called}.", self.waiters(), at_line(lender)));
        if let Some(doing) = self.user_activity {
            let place = at_line(text(&self.user_site));
            words.say(format!("Those that had got past it were {}{place}.", doing.label()));
        } else if is_leak {
            words.say("No thread had got past it, so what was borrowed has probably never been given back.");
        }
        match self.user_activity {
            Some(Activity::Network | Activity::Selector) => {
                words.advise(&[CHECK_DEPENDENCY, BORROW_BRIEFLY])
            }
            None if is_leak => words.advise(&[RESTART_STUCK, RETURN_IN_FINALLY]),
            _ => words.advise(&[SPREAD_LOAD, BORROW_BRIEFLY]),
        }
    }

    fn tell_queue(&self, words: &mut Words) {
        let lender = text(&self.lender);
        words.diagnosis = "Queue full".to_owned();
        words.title = "Threads wait for room in a queue".to_owned();
        words.gist = Some(format!("{} for room{}", wait(self.waiters), in_method(lender)));
        words.clause = format!("{} waited for room in a queue", plural(self.waiters, "thread"));
        words.say(format!("{} waited for room in a queue{}.", self.waiters(), at_line(lender)));
        words.advise(&[SPREAD_LOAD, FIX_CONSUMER]);
    }

    fn tell_workers(&self, words: &mut Words) {
        let (doing, site) = (self.wait.label(), text(&self.site));
        words.diagnosis =
            if self.is_whole_pool { "Thread pool exhausted" } else { "Workers stuck" }.to_owned();
        words.title = "Workers are tied up in one wait".to_owned();
        let workers = threads(self.waiters, text(&self.family));
        let all = format!("are {doing}{}", in_method(site));
        set_gist(
            words,
            &[format!("{workers} {all}"), format!("{} {all}", plural(self.waiters, "thread"))],
        );
        words.clause = format!("{} were {doing}", plural(self.waiters, "worker"));
        let rest = if self.is_whole_pool { ", and no other of their pool was idle" } else { "" };
        words.say(format!("{workers} were {doing}{}{rest}.", at_line(site)));
        match self.wait {
            Activity::Network | Activity::Selector => {
                words.advise(&[CHECK_DEPENDENCY, SET_TIMEOUTS])
            }
            Activity::Result if self.in_dumps.is_stuck => {
                words.advise(&[RESTART_STUCK, SEPARATE_EXECUTORS])
            }
            _ => words.advise(&[SPREAD_LOAD, SET_TIMEOUTS]),
        }
    }

    fn tell_carriers(&self, words: &mut Words) {
        let site = text(&self.user_site);
        words.diagnosis = "Carriers pinned".to_owned();
        words.title = "No carrier is free for virtual threads".to_owned();
        let doing = phrase(", ", self.user_activity.map(Activity::label));
        let all =
            format!("virtual threads hold on to all {}{doing}", plural(self.waiters, "carrier"));
        words.gist = Some(format!("{all}{}", in_method(site)));
        words.clause = "no carrier was free to run a virtual thread".to_owned();
        words.say(format!("No other virtual thread could run, since {all}{}.", at_line(site)));
        if self.user_activity.is_none() {
            words.advise(&[DUMP_VIRTUAL_THREADS]);
        }
        words.advise(&[SPREAD_LOAD, UNPIN]);
    }
}
