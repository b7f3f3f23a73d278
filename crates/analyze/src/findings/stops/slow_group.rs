//! Long pauses that do the same kind of work, and what their own numbers say of why they are long.

use std::cmp::Reverse;

use crate::findings::prelude::*;

pub(super) struct Group<'a> {
    /// The kind in it that cost most.
    pub kind: PauseKind,
    pub pauses: Vec<&'a Pause>,
    pub longest: &'a Pause,
    pub lost: Nanos,
}

pub(super) struct Reason<'a> {
    /// The phase that took most of the time, if any took much of it.
    pub phase: Option<(&'a str, Nanos)>,
    /// What a usual pause had to copy or mark, or the longest if it is `beyond_its_work`.
    pub work: Option<Bytes>,
    pub cpus: Option<u64>,
    pub beyond_its_work: bool,
    /// A usual young pause used far more CPU time than copying that much takes.
    pub copies_slowly: bool,
    pub survivors_overflow: bool,
}

impl<'a> Group<'a> {
    /// Young, marking and Full pauses, the most harmful first. An outage outweighs any number of
    /// shorter pauses only where it is a good part of what they all cost.
    pub fn by_harm(pauses: &[&'a Pause]) -> Vec<Self> {
        let class = |kind: PauseKind| match kind {
            PauseKind::Young | PauseKind::Mixed => 0,
            kind if kind.is_part_of_cycle() => 1,
            _ => 2,
        };
        let of_class = |wanted| {
            let pauses: Vec<_> =
                pauses.iter().copied().filter(|it| class(it.kind) == wanted).collect();
            let (kind, _) = heaviest(pauses.iter().map(|it| (it.kind, it.duration.0)))?;
            let longest = pauses.iter().rev().max_by_key(|pause| pause.duration)?;
            Some(Self { kind, longest, lost: pauses.iter().map(|it| it.duration).sum(), pauses })
        };
        let mut groups: Vec<_> = (0..3).filter_map(of_class).collect();
        let all: Nanos = groups.iter().map(|group| group.lost).sum();
        groups.stable_sort_by_key(|group| {
            let is_outage = group.longest.duration >= OUTAGE_STOP.max(all.scaled(NOTABLE_CAUSE.0));
            Reverse((is_outage, group.lost))
        });
        groups
    }

    pub fn has_other_kinds(&self) -> bool {
        self.pauses.iter().any(|pause| pause.kind != self.kind)
    }

    pub fn reason(&self) -> Reason<'a> {
        let phases = self.pauses.iter().flat_map(|pause| pause.phases());
        let phase = heaviest(phases.map(|phase| (&*phase.name, phase.duration.0)));
        let phase = phase.map(|(name, time)| (name, Nanos(time)));
        let phase = phase.filter(|&(_, time)| time >= self.lost.scaled(MAIN_PHASE.0));
        let usual = |of: fn(&Pause) -> Option<f64>| {
            median(self.pauses.iter().filter_map(|pause| of(pause)).collect())
        };
        let cpus = usual(|pause| pause.cpu().and_then(|it| Some(it.user.share_of(it.real)?.0)));
        // A phase that names other work, such as references, is explanation enough.
        let is_named = phase.is_some_and(|(name, _)| name.to_lowercase().contains("ref"));
        let beyond_its_work = !is_named && is_beyond_its_work(self.longest) == Some(true);
        let work = match beyond_its_work {
            true => work(self.longest),
            false => usual(|pause| Some(work(pause)?.0 as f64)).map(|size| Bytes(size as u64)),
        };
        let copying = usual(|pause| {
            let time = pause.cpu().map_or(pause.duration, |cpu| cpu.user + cpu.sys);
            Some(self::work(pause)?.per_second(time)?.0 as f64)
        });
        // A phase other than copying says by itself where the time went.
        let is_copying =
            phase.is_none_or(|(name, _)| name.contains("Copy") || name.starts_with("Evacuate"));
        Reason {
            phase,
            work,
            cpus: cpus.map(|cpus| cpus.round().max(1.0) as u64),
            beyond_its_work,
            copies_slowly: self.kind != PauseKind::Full
                && is_copying
                && copying.is_some_and(|rate| rate < SLOWEST_COPYING.0 as f64),
            survivors_overflow: self.survivors_overflow(),
        }
    }

    /// Where the log gives no survivor space, a full one shows as the same figure again and again.
    fn survivors_overflow(&self) -> bool {
        let left = |pause: &Pause| Some(pause.young()?.after());
        let most =
            self.pauses.iter().filter_map(|pause| left(pause)).max().filter(|&it| it > Bytes::ZERO);
        let at_most = |pause: &Pause| {
            self.pauses.len() as u64 >= RECURRING
                && promoted(pause) > Some(Bytes::ZERO)
                && most.is_some_and(|most| left(pause) >= Some(most.scaled(FULL_SPACE.0)))
        };
        let overflows =
            self.pauses.iter().filter(|it| survivors_overflowed(it).unwrap_or_else(|| at_most(it)));
        Share::of_counts(overflows.count(), self.pauses.len()) > Some(MOST)
    }
}

/// The live data that a pause had to copy or compact, where the log shows it.
fn work(pause: &Pause) -> Option<Bytes> {
    match pause.kind {
        PauseKind::Full => heap_after(pause),
        PauseKind::Young | PauseKind::Mixed => {
            let (young, heap) = (pause.young()?, pause.heap?);
            Some(young.after() + promoted(pause).unwrap_or(young.freed() - heap.freed()))
        }
        _ => None,
    }
}

fn is_beyond_its_work(pause: &Pause) -> Option<bool> {
    let gib = |size: Bytes| size.mib() / 1024.0;
    let live = work(pause)?;
    let slowest = SLOWEST_PAUSE_BASE
        + SLOWEST_LIVE_GIB.scaled(gib(live))
        + SLOWEST_HEAP_GIB.scaled(gib(pause.heap?.before()));
    Some(pause.duration > slowest)
}
