use super::*;

facts! {
    struct Deadlock {
        /// The first two threads of the cycle, where each waits, and the class of its lock.
        first: Option<PrivateName>,
        first_site: Option<PrivateName>,
        first_lock: Option<PrivateName>,
        first_wait: Activity,
        second: Option<PrivateName>,
        second_site: Option<PrivateName>,
        second_lock: Option<PrivateName>,
        second_wait: Activity,
        third: Option<PrivateName>,
        threads: u64,
        /// Other threads that wait for these.
        behind: u64,
        deadlocks: u64,
        /// A later dump shows none.
        has_ended: bool,
        is_dump_incomplete: bool,
    }
}

impl Rule for Deadlock {
    const DEFINITION: Definition = Definition {
        diagnosis: "Deadlock",
        title: "Threads are deadlocked",
        meaning: "Each thread of a cycle holds a lock that the next one needs, so none can ever go \
            on, and any thread that asks for one of those locks stops too.",
        does_not_prove: "That there is no other: no dump shows who holds a read lock, a permit or \
            the work behind a future.",
        refuted_by: "A later dump in which these threads have moved, as when they wait with a timeout.",
        stage: Stage::Cause,
        explains: &[PoolExhaustion, ThreadGrowth],
    };

    fn criteria() -> String {
        "A dump shows a cycle of threads that wait for each other's monitors, locks or static \
         initialisers. Critical, unless a later dump shows that it ended."
            .to_owned()
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let view = view(context)?;
        let worst = view.deadlocks.first()?;
        let [first, second, rest @ ..] = &worst.cycle[..] else { return None };
        let (dump, later) = view.dumps.get(view.grouped_dump?..)?.split_first()?;
        // Without owners, a dump may not show a cycle that is still there.
        let has_ended = later.iter().any(|it| it.is_whole && it.names_lock_owners);
        let facts = Self {
            first: private(&first.name),
            first_site: private(&first.site),
            first_lock: private(&first.lock),
            first_wait: first.activity,
            second: private(&second.name),
            second_site: private(&second.site),
            second_lock: private(&second.lock),
            second_wait: second.activity,
            third: rest.first().and_then(|third| private(&third.name)),
            threads: worst.cycle.len() as u64,
            behind: worst.behind,
            deadlocks: view.deadlocks.len() as u64,
            has_ended,
            is_dump_incomplete: !dump.is_whole,
        };
        let cited: Vec<_> =
            worst.cycle.iter().take(4).filter_map(|it| it.location.clone()).collect();
        let severity = if has_ended { Severity::Warning } else { Severity::Critical };
        Some(Detection::undated(severity, facts, cited))
    }

    fn tell(&self, words: &mut Words) {
        let (first, second, third) = (text(&self.first), text(&self.second), text(&self.third));
        let who = match self.threads {
            ..=2 => format!("{first} and {second}"),
            3 => format!("{first}, {second} and {third}"),
            threads => format!("{first}, {second} and {} more threads", Count(threads - 2)),
        };
        let (here, there) = (in_method(text(&self.first_site)), in_method(text(&self.second_site)));
        let is_class_init = self.first_wait == Activity::ClassInit;
        let what = if is_class_init { "static initialisers" } else { "locks" };
        let placed = match self.threads {
            ..=2 if here != there => {
                format!("{first}{here} and {second}{there} wait for each other's {what}")
            }
            _ => format!("{who} wait for each other's {what}{here}"),
        };
        set_gist(words, &[placed, format!("{who} wait for each other's {what}")]);
        words.clause = format!("{who} were deadlocked");
        words.urgent = !self.has_ended;
        let waits = |thread: &str, site, class, wait, owner: &str| {
            let lock = lock(text(class), wait);
            format!("{thread} waits{} for {lock}, which {owner} holds", at_line(text(site)))
        };
        let next = if self.threads > 2 { third } else { first };
        let one = waits(first, &self.first_site, &self.first_lock, self.first_wait, second);
        let other = waits(second, &self.second_site, &self.second_lock, self.second_wait, next);
        words.say(format!("The thread {one}, and {other}."));
        if self.has_ended {
            words
                .say("A later dump no longer shows it, so one of them gave up or was interrupted.");
        }
        if self.deadlocks > 1 {
            words.say(format!("The dump has {} in all.", plural(self.deadlocks, "deadlock")));
        }
        if self.behind > 0 {
            words.say(format!("Behind them, {}.", wait(self.behind).replacen(' ', " more ", 1)));
        }
        if self.is_dump_incomplete {
            words.say(
                "The dump is incomplete, but the lines of these threads show the whole cycle.",
            );
        }
        if !self.has_ended {
            words.advise(&[RESTART_STUCK]);
        }
        words.advise(&[if is_class_init { UNTANGLE_INITIALISERS } else { ORDER_LOCKS }]);
    }
}
