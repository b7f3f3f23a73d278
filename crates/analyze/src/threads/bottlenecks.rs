//! Follows each crowd through a series of dumps, and judges it.
//!
//! Any busy JVM has a few threads at a lock at some moment. What makes trouble is many of them,
//! or the same wait in dump after dump.

use pausetrail_model::{Activity, Nanos, Share};
use pausetrail_report::{Bottleneck, BottleneckKind, Holder, Ownership, Severity};

use super::crowds::{Crowd, Key};
use super::dump::{Dump, Seen};
use super::holders::{self, Holders};
use super::{grouped, names};
use crate::scope::Scope;

/// The fewest threads that make a queue.
pub(super) const FEW: usize = 3;
/// A queue that even one look should not find, and a short hold of a lock does not make.
const SEVERAL: usize = 5;
/// A good part of a server's workers.
pub(super) const MANY: usize = 10;
/// So many are trouble even if only one dump of several shows them.
const VERY_MANY: usize = 20;
/// A pool that grows with demand is often fully busy. One of this size is probably at its limit.
const FULL_SIZED_POOL: usize = 100;
/// A thread that uses less of a CPU than this is not getting requests done.
const NO_PROGRESS: Share = Share(0.0005);
/// A carrier that always has a virtual thread and uses less CPU than this is waiting with it.
const QUIET_CARRIER: Share = Share(0.02);
/// Dumps that are nearer in time may show one ordinary wait twice.
const LEAST_STUCK: Nanos = Nanos::from_secs(1);

pub(crate) fn criteria() -> String {
    format!(
        "A warning when {FEW} threads wait in successive dumps ({SEVERAL} if the owner is running), \
         when the same thread is stuck from dump to dump, when {SEVERAL} wait in the only dump, or \
         {VERY_MANY} in any. Critical when {MANY} keep waiting."
    )
}

pub(super) struct Found<'a> {
    pub key: Key<'a>,
    pub worst_dump: Option<usize>,
    pub bottleneck: Bottleneck,
}

/// One crowd in each of the dumps that show it, oldest first.
struct Track<'s, 'a> {
    dumps: &'s [Dump<'a>],
    crowds: Vec<&'s Crowd<'a>>,
}

pub(super) fn track<'a>(scope: &Scope, dumps: &[Dump<'a>], crowds: &[Crowd<'a>]) -> Vec<Found<'a>> {
    let tracks = grouped(crowds.iter().filter(|it| !it.is_idle), |crowd| crowd.key);
    let found = tracks.into_iter().filter_map(|mut crowds| {
        // A dump's crowds come largest first.
        crowds.dedup_by_key(|crowd| crowd.dump);
        Track { dumps, crowds }.judge(scope)
    });
    found.collect()
}

impl<'s, 'a> Track<'s, 'a> {
    fn judge(&self, scope: &Scope) -> Option<Found<'a>> {
        let worst = *self.crowds.iter().max_by_key(|crowd| crowd.waiters.len())?;
        let (dump, first) = (&self.dumps[worst.dump], worst.first());
        let holders = Holders::of(dump, worst);
        let streak = self.streak(1);
        let is_stuck = self.is_stuck(streak);
        let severity = match worst.kind() {
            BottleneckKind::Lock | BottleneckKind::Pool => {
                self.weigh_queue(worst, &holders, is_stuck)
            }
            BottleneckKind::Workers => self.weigh_workers(worst, is_stuck),
            BottleneckKind::Carriers => self.weigh_carriers(&holders),
        }?;
        let places =
            [Some(first), holders.first(), holders.root()].into_iter().flatten().map(|it| it.place);
        let mut evidence: Vec<_> = places.map(|place| scope.location(place)).collect();
        evidence.dedup();
        // Between one owner and the next, a lock has none.
        let is_doubtful = holders.ownership == Ownership::Nobody
            && !is_stuck
            && worst.kind() == BottleneckKind::Lock;
        let site = match worst.kind() {
            BottleneckKind::Pool => holders::borrower(&first.thread.stack, worst.resource),
            _ => first.site(),
        };
        let bottleneck = Bottleneck {
            kind: worst.kind(),
            severity,
            activity: first.activity,
            resource: worst.resource.to_owned(),
            site: site.to_owned(),
            family: names::of(&worst.waiters),
            waiters: worst.waiters.len() as u64,
            is_whole_pool: worst.is_whole_pool,
            ownership: if is_doubtful { Ownership::Unknown } else { holders.ownership },
            holders: self.in_turn(worst, holders.describe()),
            seen_in: self.crowds.len() as u64,
            is_stuck,
            recorded: None,
            span: self.dumps[self.crowds.last()?.dump].span_from(&self.dumps[self.crowds[0].dump]),
            evidence,
        };
        Some(Found { key: worst.key, worst_dump: Some(worst.dump), bottleneck })
    }

    /// Names all the owners of a lock that changes hands between dumps.
    fn in_turn(&self, worst: &Crowd, mut holders: Vec<Holder>) -> Vec<Holder> {
        if let (BottleneckKind::Lock, [owner]) = (worst.kind(), &mut holders[..]) {
            let owners =
                self.crowds.iter().filter_map(|it| Holders::of(&self.dumps[it.dump], it).first());
            let owners: Vec<Seen> =
                grouped(owners, |it| (it.id, &it.thread.name)).iter().map(|it| it[0]).collect();
            if owners.len() > 1 {
                (owner.name, owner.threads) = (names::of(&owners), owners.len() as u64);
            }
        }
        holders
    }

    /// The longest run of successive dumps in which at least `least` threads wait.
    fn streak(&self, least: usize) -> &[&'s Crowd<'a>] {
        let is_enough = |crowd: &Crowd| crowd.waiters.len() >= least;
        let runs =
            self.crowds.chunk_by(|a, b| a.dump + 1 == b.dump && is_enough(a) && is_enough(b));
        runs.filter(|run| is_enough(run[0])).max_by_key(|run| run.len()).unwrap_or_default()
    }

    fn persists(&self, least: usize) -> bool {
        let showing = self.crowds.iter().filter(|crowd| crowd.waiters.len() >= least).count();
        self.streak(least).len() >= 2 || (showing >= 2 && showing * 2 > self.dumps.len())
    }

    /// A part of a dump that lacks the crowd does not speak against it.
    fn is_only_look(&self) -> bool {
        let mut others = self.dumps.iter().filter(|dump| dump.index != self.crowds[0].dump);
        self.crowds.len() == 1 && !others.any(|dump| dump.snapshot.content.is_whole)
    }

    /// Whether most who waited as the streak began have not moved by its end.
    fn is_stuck(&self, streak: &[&Crowd<'a>]) -> bool {
        let [first, .., last] = streak else { return false };
        let (then, now) = (&self.dumps[first.dump], &self.dumps[last.dump]);
        let stayed = first.waiters.iter().filter(|&&before| {
            let Some(after) = now.same(before).filter(|after| after.stack == before.stack) else {
                return false;
            };
            match after.cpu_since(before) {
                Some(cpu) => cpu < NO_PROGRESS,
                // Without CPU times, only an owner that stays shows that nobody had a turn.
                None => match (then.owner(before), now.owner(after)) {
                    (Some(earlier), Some(later)) => later.continues(&earlier),
                    _ => streak.len() >= FEW,
                },
            }
        });
        now.since(then).is_none_or(|time| time >= LEAST_STUCK)
            && stayed.count() * 2 > first.waiters.len()
    }

    fn weigh_queue(&self, worst: &Crowd, holders: &Holders, is_stuck: bool) -> Option<Severity> {
        let waiters = worst.waiters.len();
        let is_held_briefly = holders.root().is_some_and(|it| it.activity == Activity::Running);
        let is_last = worst.dump + 1 == self.dumps.len();
        // A lone thread that waits to acquire something may be a standby, and a lone producer waits
        // for its consumer by design.
        let is_needed = worst.kind() == BottleneckKind::Lock
            || worst.first().is_serving()
            || worst.resource.contains("Pool");
        let is_harmful = self.persists(if is_held_briefly { SEVERAL } else { FEW })
            || (is_stuck && is_needed)
            || (self.is_only_look() && waiters >= SEVERAL)
            || (is_last && !is_held_briefly && waiters >= MANY)
            || waiters >= VERY_MANY;
        if self.persists(MANY) || (self.is_only_look() && waiters >= VERY_MANY) {
            Some(Severity::Critical)
        } else if is_harmful {
            Some(Severity::Warning)
        } else {
            (waiters >= FEW).then_some(Severity::Note)
        }
    }

    /// Workers wait for other systems all day. That is trouble once none is left, or none returns.
    fn weigh_workers(&self, worst: &Crowd, is_stuck: bool) -> Option<Severity> {
        let waiters = worst.waiters.len();
        let is_timed = worst.first().cpu.is_some();
        if !worst.is_whole_pool {
            return (is_stuck && is_timed && waiters >= MANY).then_some(Severity::Warning);
        }
        let is_lasting =
            self.is_only_look() || self.crowds.iter().filter(|it| it.is_whole_pool).count() >= 2;
        let gets_on = is_timed && !self.is_only_look();
        match waiters {
            MANY.. if is_stuck && is_timed => Some(Severity::Critical),
            FEW.. if is_stuck => Some(Severity::Warning),
            _ if !is_lasting => None,
            FULL_SIZED_POOL.. => Some(Severity::Warning),
            VERY_MANY.. if !gets_on => Some(Severity::Warning),
            SEVERAL.. => Some(Severity::Note),
            _ => None,
        }
    }

    /// Carriers that are all at work are a matter of CPU. Those that all wait are pinned.
    fn weigh_carriers(&self, holders: &Holders) -> Option<Severity> {
        let [first, .., last] = self.streak(1) else {
            return holders.first().map(|_| Severity::Note);
        };
        let is_quiet = |it: &Seen| {
            let cpu = self.dumps[first.dump].same(*it).and_then(|before| it.cpu_since(before));
            cpu.is_some_and(|cpu| cpu < QUIET_CARRIER)
        };
        (holders.first().is_some() || last.waiters.iter().all(is_quiet))
            .then_some(Severity::Warning)
    }
}
