use super::*;
use crate::threads::{bottleneck_criteria, recorded_criteria};

facts! {
    struct LockContention {
        /// The most at one time.
        waiters: u64,
        family: Option<PrivateName>,
        wait: Activity,
        /// The class of the lock.
        lock: Option<PrivateName>,
        site: Option<PrivateName>,
        ownership: Ownership,
        owner: Option<PrivateName>,
        owners: u64,
        /// The thread at the end of the chain, if the owner waits for another lock.
        root: Option<PrivateName>,
        /// What that thread, or else the owner, was doing and where.
        root_activity: Option<Activity>,
        root_site: Option<PrivateName>,
        in_dumps: InDumps,
        dumps_name_owners: bool,
        in_recording: InRecording,
    }
}

impl Rule for LockContention {
    const DEFINITION: Definition = Definition {
        diagnosis: "Lock contention",
        title: "Threads queue for one lock",
        meaning: "Only one thread at a time gets past a lock, so whatever its owner does there sets \
            the pace for all. More threads, CPUs or heap do not help.",
        does_not_prove: "That the lock is the first cause: its owner may be held up by another \
            system. A dump also shows only the moment at which it was taken.",
        refuted_by: "Dumps taken during the trouble in which few threads wait here.",
        stage: Stage::Cause,
        explains: &[PoolExhaustion, ThreadGrowth],
    };

    fn criteria() -> String {
        format!("{} {}", bottleneck_criteria(), recorded_criteria())
    }

    fn check(context: &Context) -> Option<Detection<Self>> {
        let view = view(context)?;
        let found = view.bottlenecks.iter().find(|it| it.kind == BottleneckKind::Lock)?;
        let (owner, root) = (found.holders.first(), found.holders.last());
        let facts = Self {
            waiters: found.waiters,
            family: private(&found.family),
            wait: found.activity,
            lock: private(&found.resource),
            site: private(&found.site),
            ownership: found.ownership,
            owner: owner.and_then(|it| private(&it.name)),
            owners: owner.map_or(0, |it| it.threads),
            root: root.filter(|_| found.holders.len() > 1).and_then(|it| private(&it.name)),
            root_activity: root.and_then(|it| it.activity),
            root_site: root.and_then(|it| private(&it.site)),
            in_dumps: InDumps::of(found, view),
            dumps_name_owners: view.dumps.iter().any(|it| it.names_lock_owners),
            in_recording: InRecording::of(found),
        };
        Some(of_bottleneck(found, facts))
    }

    fn can_follow(&self, cause: FindingId) -> bool {
        match cause {
            HotThread => self.root_activity == Some(Activity::Running) && self.in_dumps.is_stuck,
            _ => self.root_activity.is_some_and(Activity::waits_for_resource),
        }
    }

    fn tell(&self, words: &mut Words) {
        let (class, site) = (text(&self.lock), text(&self.site));
        let lock = lock(class, self.wait);
        let place = if specific_class(class).is_some() { String::new() } else { in_method(site) };
        let queue = format!("{} for {lock}{place}", wait(self.waiters));
        let root_site = in_method(text(&self.root_site));
        let doing = self.root_activity.filter(|_| self.root.is_none()).map(Activity::label);
        let held = match (self.ownership, text(&self.owner)) {
            (Ownership::Nobody, _) => ", which was never unlocked".to_owned(),
            (_, "") => String::new(),
            (Ownership::Inferred, owner) => format!(", probably held by {owner}"),
            (_, owner) if self.owners > 1 => format!(", held in turn by {owner}"),
            (_, owner) => format!(", held by {owner}"),
        };
        let held_while = format!("{queue}{held}{}", phrase(" while ", doing));
        let elsewhere = if root_site == place || doing.is_none() { "" } else { &root_site };
        set_gist(
            words,
            &[format!("{held_while}{elsewhere}"), held_while, format!("{queue}{held}"), queue],
        );
        words.clause = format!("{} waited for {lock}{place}", plural(self.waiters, "thread"));

        let waiters = self.in_dumps.waiters(self.waiters, &self.family);
        words.say(format!("{waiters} waited{} for {lock}.", at_line(site)));
        words.seen.extend(self.owner_sentence());
        if self.hides_owner() && self.root_activity == Some(Activity::Lock) {
            words.say("The dump does not name the owner of that lock, so this may be a deadlock.");
        }
        self.in_recording.tell(words);
        self.in_dumps.tell(words);
        self.advise(words);
    }
}

impl LockContention {
    fn is_leaked(&self) -> bool {
        self.ownership == Ownership::Nobody || self.root_activity == Some(Activity::Idle)
    }

    fn hides_owner(&self) -> bool {
        let is_unnamed = self.ownership != Ownership::Named && self.wait == Activity::Lock;
        self.in_dumps.seen_in > 0
            && !self.dumps_name_owners
            && (is_unnamed || self.root_activity == Some(Activity::Lock))
    }

    fn owner_sentence(&self) -> Option<String> {
        let owner = threads(self.owners, text(&self.owner));
        let doing = self
            .root_activity
            .map(|it| format!("{}{}", it.label(), at_line(text(&self.root_site))));
        let subject = match self.ownership {
            Ownership::Nobody => {
                return Some(
                    "No thread in the dump owns it, so its owner ended without unlocking it."
                        .to_owned(),
                );
            }
            Ownership::Unknown if self.hides_owner() => {
                return Some("A dump without -l does not name its owner.".to_owned());
            }
            Ownership::Unknown => {
                return Some("The evidence does not show who holds it.".to_owned());
            }
            Ownership::Inferred => format!("No owner is named, but {owner} had got past it and"),
            Ownership::Named if self.owners > 1 => format!("{owner} held it in turn, and"),
            Ownership::Named => format!("Its owner, {owner},"),
        };
        let was = if self.owners > 1 { "were" } else { "was" };
        Some(match (doing, &self.root) {
            _ if self.is_leaked() => {
                format!("{subject} {was} idle, so it went on without unlocking.")
            }
            (Some(doing), Some(PrivateName(root))) => {
                format!("{subject} waited in turn for {root}, which was {doing}.")
            }
            (Some(doing), None) => format!("{subject} {was} {doing}."),
            (None, _) => format!("It was held by {owner}."),
        })
    }

    fn advise(&self, words: &mut Words) {
        use Activity::*;
        match self.root_activity {
            _ if self.is_leaked() => words.advise(&[RESTART_STUCK]),
            Some(Network | Selector) => words.advise(&[CHECK_DEPENDENCY]),
            _ if self.in_dumps.is_stuck => words.advise(&[RESTART_STUCK]),
            _ => words.advise(&[SPREAD_LOAD]),
        }
        if self.hides_owner() {
            words.advise(&[LOCK_OWNERS]);
        }
        self.in_dumps.advise(&self.in_recording, words);
        words.advise(&[match self.root_activity {
            _ if self.is_leaked() => UNLOCK_IN_FINALLY,
            _ if self.wait == ClassInit => UNTANGLE_INITIALISERS,
            Some(Running | Native | Unknown) | None => HOLD_BRIEFLY,
            Some(_) => WAIT_OUTSIDE_LOCK,
        }]);
    }
}
