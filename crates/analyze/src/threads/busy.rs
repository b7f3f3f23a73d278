//! Threads that keep a CPU busy, by the CPU time between dumps.

use std::cmp::Reverse;

use pausetrail_model::frame::{self, Origin};
use pausetrail_model::{Activity, Name, Nanos, Share, StableSort};
use pausetrail_report::{BusyThreads, Severity};

use super::dump::{Dump, Seen};
use super::{grouped, names};
use crate::scope::Scope;

/// A thread that uses this much can do no more, wherever its time goes.
const SATURATED: Share = Share(0.8);
/// Threads that spin get less where they compete for CPUs or are throttled. The more dumps find
/// them running in one method, the less likely that is chance.
const SPINNING_IN_TWO: Share = Share(0.4);
const SPINNING_IN_MORE: Share = Share(0.1);
/// A thread that uses less is found running only by chance, or in a native wait that is not known.
const LEAST_OF_ONE: Share = Share(0.02);
/// Without CPU times, so many dumps must find a thread running in one method.
const DUMPS_WITHOUT_TIMES: usize = 3;
/// A mean over a shorter life may be the work of starting up.
const LONG_LIFE: Nanos = Nanos::from_secs(60);
/// CPU time is counted in ticks, which blur a shorter interval.
const SHORTEST_INTERVAL: Nanos = Nanos::from_millis(500);
const MOST_DUMPS: usize = 5;
const MOST_SHOWN: usize = 5;

pub(crate) fn criteria() -> String {
    format!(
        "A thread uses {SATURATED} of a CPU between dumps, or threads that are running in one method \
         in every dump use {SPINNING_IN_MORE} together ({SPINNING_IN_TWO} with two dumps). Without CPU times, {DUMPS_WITHOUT_TIMES} dumps must \
         find it running there. With one dump, it must have averaged {SATURATED} over {LONG_LIFE}. \
         Only a note in the dumps that a recording takes by itself."
    )
}

#[derive(Clone, Copy)]
struct Busy<'a> {
    thread: Seen<'a>,
    cpu: Option<Share>,
    site: &'a str,
    first_dump: usize,
}

pub(super) fn find(scope: &Scope, dumps: &[Dump]) -> Vec<BusyThreads> {
    // Other forms of the same moments would break the series.
    let is_timed = |dump: &&Dump| dump.threads().any(|it| it.cpu.is_some());
    let mut series: Vec<&Dump> = dumps.iter().filter(is_timed).collect();
    if series.len() < 2 && dumps.len() >= DUMPS_WITHOUT_TIMES {
        series = dumps.iter().collect();
    }
    let series = &series[series.len().saturating_sub(MOST_DUMPS)..];
    let Some((last, earlier)) = series.split_last() else { return Vec::new() };
    let severity =
        if last.snapshot.content.is_routine { Severity::Note } else { Severity::Warning };
    let busy = last.threads().filter(|it| it.cpu.is_some() || it.activity == Activity::Running);
    let groups =
        grouped(busy.filter_map(|it| follow(it, last, earlier)), |it| frame::method(it.site));
    let described = groups.iter().filter_map(|group| {
        let (first, threads) = (group[0], group.iter().map(|it| it.thread).collect::<Vec<_>>());
        let cpu = group.iter().map(|it| it.cpu.map(|cpu| cpu.0)).sum::<Option<f64>>().map(Share);
        let since = series.iter().position(|dump| dump.index == first.first_dump)?;
        let least = if series.len() - since > 2 { SPINNING_IN_MORE } else { SPINNING_IN_TWO };
        cpu.is_none_or(|cpu| cpu >= least).then_some(BusyThreads {
            severity,
            name: names::of(&threads),
            threads: threads.len() as u64,
            cpu,
            dumps: (series.len() - since) as u64,
            site: first.site.to_owned(),
            top: first.thread.stack.first()?.to_string(),
            span: last.span_from(series[since]),
            evidence: threads.iter().take(3).map(|it| scope.location(it.place)).collect(),
        })
    });
    let mut described: Vec<BusyThreads> = described.collect();
    described
        .stable_sort_by_key(|it| Reverse((it.cpu.map(|cpu| (cpu.0 * 1e3) as i64), it.threads)));
    described.truncate(MOST_SHOWN);
    described
}

/// Looks for a thread of the last dump in the earlier ones. `None` unless it is busy.
fn follow<'a>(thread: Seen<'a>, last: &Dump, earlier: &[&Dump<'a>]) -> Option<Busy<'a>> {
    let mut before: Vec<(usize, Seen)> =
        earlier.iter().filter_map(|dump| Some((dump.index, dump.same(thread)?))).collect();
    let is_apart = |then: &Seen| {
        thread.elapsed.zip(then.elapsed).is_none_or(|(now, then)| now - then >= SHORTEST_INTERVAL)
    };
    before.retain(|(_, then)| is_apart(then));
    let runs =
        |it: Seen| matches!(it.activity, Activity::Running | Activity::Native | Activity::Unknown);
    let Some(&(first_dump, first)) = before.first() else {
        let cpu = thread.cpu?.share_of(thread.elapsed.filter(|&life| life >= LONG_LIFE)?)?;
        let busy = Busy { thread, cpu: Some(cpu), site: thread.site(), first_dump: last.index };
        return (cpu >= SATURATED && runs(thread)).then_some(busy);
    };
    let cpu = thread.cpu_since(first);
    if cpu.is_some_and(|cpu| cpu < LEAST_OF_ONE) {
        return None;
    }
    let is_in_all = |frame: &&Name| {
        before.iter().all(|(_, it)| {
            it.stack.iter().any(|other| frame::method(other) == frame::method(frame))
        })
    };
    let common = |origin| {
        thread.thread.stack.iter().filter(|it| frame::origin(it) == origin).find(is_in_all)
    };
    let site = common(Origin::Application).or_else(|| common(Origin::Library));
    // A server's own frames are under every request, and so say nothing.
    let stays = site.is_some_and(|it| {
        frame::origin(it) == Origin::Application
            || frame::method(it) == frame::method(thread.site())
    });
    let spins = stays && runs(thread) && before.iter().all(|&(_, it)| runs(it));
    let is_busy = match cpu {
        Some(cpu) => cpu >= SATURATED || spins,
        None => {
            spins
                && before.len() + 1 >= DUMPS_WITHOUT_TIMES
                && before.iter().all(|(_, it)| it.activity == Activity::Running)
        }
    };
    is_busy.then(|| Busy { thread, cpu, site: site.map_or("", |frame| frame), first_dump })
}
