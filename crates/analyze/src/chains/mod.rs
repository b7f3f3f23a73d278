//! A failed allocation climbs a ladder, and leaves it at the first rung that frees enough.
//! This finds each climb, and folds those that are alike into chains.

mod climb;
mod concurrent;
mod oom;
mod stop_the_world;
mod words;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use pausetrail_model::StableSort;
use pausetrail_report::{Chain, Rung, Trigger};

pub(crate) use self::climb::{Climb, Reached};
pub(crate) use self::stop_the_world::{is_ergonomic_full, overtaken_cycle};
pub(crate) use self::words::narrate;
use crate::excerpt::Excerpt;

pub(crate) fn climbs<'a>(excerpt: &Excerpt<'a>) -> Vec<Climb<'a>> {
    let mut climbs = stop_the_world::climbs(excerpt);
    climbs.extend(concurrent::stalls(excerpt));
    climbs.extend(concurrent::requested_cycles(excerpt));
    climbs.stable_sort_by_key(|climb| climb.span().from);
    oom::join(excerpt, &mut climbs);
    climbs
}

/// One chain for each shape of climb, those that got furthest first.
pub(crate) fn fold(excerpt: &Excerpt, climbs: &[Climb]) -> Vec<Chain> {
    let mut alike: BTreeMap<_, Vec<&Climb>> = BTreeMap::new();
    for climb in climbs {
        let top = climb.top();
        let tool = top.cause.filter(|_| climb.trigger == Trigger::Diagnostic);
        let shape = (climb.trigger, tool, top.step, climb.soft_references, climb.end, climb.oom);
        alike.entry(shape).or_default().push(climb);
    }
    let mut chains: Vec<_> = alike.values().filter_map(|climbs| chain(excerpt, climbs)).collect();
    chains.stable_sort_by_key(|chain| Reverse((chain.end, chain.paused)));
    chains
}

fn chain(excerpt: &Excerpt, climbs: &[&Climb]) -> Option<Chain> {
    let worst = climbs.iter().max_by_key(|climb| climb.lost())?;
    Some(Chain {
        trigger: worst.trigger,
        count: climbs.len() as u64,
        span: climbs.iter().map(|climb| climb.span()).reduce(|all, span| all.union(span))?,
        paused: climbs.iter().map(|climb| climb.paused()).sum(),
        rungs: worst.rungs().map(|reached| rung(excerpt, reached)).collect(),
        soft_references: worst.soft_references,
        end: worst.end,
        oom: worst.oom,
        title: String::new(),
        outcome: String::new(),
    })
}

fn rung(excerpt: &Excerpt, reached: &Reached) -> Rung {
    Rung {
        step: reached.step,
        repeats: reached.repeats,
        gc_id: reached.gc_id,
        cause: reached.cause.map(ToString::to_string),
        span: reached.span,
        before: reached.heap.map(|heap| heap.before()),
        after: reached.heap.map(|heap| heap.after()),
        capacity: reached.heap.and_then(|heap| heap.capacity()),
        lost: reached.lost,
        location: excerpt.location(reached.place),
        label: String::new(),
    }
}
