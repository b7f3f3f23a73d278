//! Cycles of threads that wait for each other. The JVM's own search is lost when a dump is cut
//! short, and covers neither virtual threads nor static initialisers.

use std::cmp::Reverse;

use pausetrail_model::StableSort;
use pausetrail_report::{Deadlock, DeadlockedThread};

use super::dump::{Dump, Seen};
use crate::scope::Scope;

const MOST_SHOWN: usize = 20;

/// The cycles, and for each thread the one that it is in or waits behind.
pub(super) fn find(threads: &[Seen]) -> (Vec<Vec<usize>>, Vec<Option<usize>>) {
    let (mut cycles, mut deadlock_of) = (Vec::new(), vec![None; threads.len()]);
    let mut is_visited = vec![false; threads.len()];
    for start in 0..threads.len() {
        let (mut path, mut next) = (Vec::new(), Some(start));
        while let Some(at) = next.filter(|&at| !is_visited[at]) {
            is_visited[at] = true;
            path.push(at);
            next = threads[at].owner();
        }
        let Some(end) = next else { continue };
        if let Some(first) = path.iter().position(|&at| at == end) {
            deadlock_of[end] = Some(cycles.len());
            cycles.push(path[first..].to_vec());
        }
        let deadlock = deadlock_of[end];
        path.iter().for_each(|&at| deadlock_of[at] = deadlock);
    }
    (cycles, deadlock_of)
}

pub(super) fn describe(scope: &Scope, dump: &Dump) -> Vec<Deadlock> {
    let member = |&at: &usize| {
        let thread = dump.seen[at];
        DeadlockedThread {
            name: super::names::shown(thread).into_owned(),
            activity: thread.activity,
            lock: thread.blocker.as_ref().map(|lock| lock.class.to_string()).unwrap_or_default(),
            site: thread.site().to_owned(),
            location: Some(scope.location(thread.place)),
        }
    };
    let described = dump.cycles.iter().take(MOST_SHOWN).enumerate().map(|(index, cycle)| {
        let caught = dump.deadlock_of.iter().filter(|&&it| it == Some(index)).count();
        Deadlock {
            cycle: cycle.iter().map(member).collect(),
            behind: (caught - cycle.len()) as u64,
        }
    });
    let mut described: Vec<Deadlock> = described.collect();
    described.stable_sort_by_key(|it| Reverse(it.cycle.len() as u64 + it.behind));
    described
}
