//! Families of platform threads that grow from dump to dump, or have already grown very large.

use pausetrail_model::frame;
use pausetrail_model::{Activity, OomKind};
use pausetrail_report::{Severity, ThreadGrowth};

use super::dump::{Dump, Seen};
use super::{commonest, grouped, names};
use crate::scope::Scope;

/// Fewer new threads than this are the ebb and flow of any server.
const NEW_THREADS: usize = 20;
/// New executors that were left idle are a leak from a smaller number.
const NEW_EXECUTORS: usize = 10;
/// No design needs this many executors or timers of one kind.
const TOO_MANY_EXECUTORS: usize = 100;
/// More than the largest pool that anyone sets on purpose.
const TOO_MANY_THREADS: usize = 2_000;

pub(crate) fn criteria() -> String {
    format!(
        "A family gains {NEW_EXECUTORS} idle executors or timers between dumps, or gains \
         {NEW_THREADS} threads and grows by a quarter. That is only a note when they are the idle \
         workers of one pool. With one dump, it has {TOO_MANY_EXECUTORS} executors or \
         {TOO_MANY_THREADS} threads."
    )
}

pub(super) fn find(scope: &Scope, dumps: &[Dump]) -> Option<ThreadGrowth> {
    let last = dumps.iter().rfind(|dump| dump.snapshot.content.is_whole).or(dumps.last())?;
    let is_comparable = |dump: &&Dump| {
        dump.snapshot.content.is_whole && last.threads().any(|it| dump.same(it).is_some())
    };
    let earlier: Vec<&Dump> = dumps[..last.index].iter().filter(is_comparable).collect();
    // A recording's first dump may be from before the application had started.
    let earlier = earlier.get(usize::from(last.snapshot.content.is_routine)..).unwrap_or_default();
    let families =
        grouped(last.threads().filter(|it| !it.is_virtual), |it| names::family(&it.name));
    let found = families.iter().take_while(|it| it.len() >= NEW_EXECUTORS);
    let found = found.filter_map(|family| judge(scope, family, last, earlier));
    found.max_by_key(|it| (it.severity, it.threads - it.before.unwrap_or(0).min(it.threads)))
}

fn judge(scope: &Scope, now: &[Seen], last: &Dump, earlier: &[&Dump]) -> Option<ThreadGrowth> {
    let family = names::family(&now[0].name);
    fn members<'a>(dump: &Dump<'a>, family: &str) -> Vec<Seen<'a>> {
        dump.threads().filter(|it| !it.is_virtual && names::family(&it.name) == family).collect()
    }
    let before = earlier.first().map(|dump| members(dump, &family));
    let middle = earlier.get(earlier.len().div_ceil(2)).map(|dump| members(dump, &family).len());
    let typical = commonest(now.iter().copied(), |it| (it.activity, frame::method(it.site())))[0];
    let executors = idle_executors(now);
    let has_peaked = middle.is_some_and(|middle| middle > now.len());
    let grown = before.as_deref().filter(|before| now.len() > before.len() && !has_peaked);
    let leaks_executors =
        grown.is_some_and(|before| executors >= idle_executors(before) + NEW_EXECUTORS);
    let grows =
        grown.is_some_and(|before| now.len() - before.len() >= NEW_THREADS.max(before.len() / 4));
    let is_one_pool =
        executors < NEW_EXECUTORS && (typical.is_worker() || typical.activity == Activity::Idle);
    let was_refused = scope.ooms.iter().any(|it| it.kind == OomKind::NativeThread);
    let is_too_many = executors >= TOO_MANY_EXECUTORS
        || now.len() >= TOO_MANY_THREADS
        || (was_refused && now.len() >= TOO_MANY_EXECUTORS);
    let severity = match () {
        () if leaks_executors || is_too_many => Severity::Warning,
        // A pool grows to its bound under load. If its threads are held up, other findings say so.
        () if grows && is_one_pool && now.len() < TOO_MANY_THREADS / 4 => Severity::Note,
        () if grows => Severity::Warning,
        () => return None,
    };
    let first = earlier.first().filter(|_| grown.is_some());
    let newest = now.iter().max_by_key(|it| it.id)?;
    Some(ThreadGrowth {
        severity,
        family: names::of(now),
        before: grown.map(|before| before.len() as u64),
        threads: now.len() as u64,
        over: first.and_then(|first| last.since(first)),
        executors: (executors >= NEW_EXECUTORS).then_some(executors as u64),
        activity: typical.activity,
        site: typical.site().to_owned(),
        evidence: vec![scope.location(newest.place)],
    })
}

/// The idle workers of one pool share its name and wait on one queue.
fn idle_executors(threads: &[Seen]) -> usize {
    let idle =
        || threads.iter().filter(|it| matches!(it.activity, Activity::Idle | Activity::Selector));
    let by_name = grouped(idle(), |it| names::pool(&it.name)).len();
    // Some other pools give each worker a queue of its own.
    let queued = idle().filter(|it| {
        it.has_frame("java.util.concurrent.ThreadPoolExecutor.getTask")
            || it.has_frame("TimerThread")
    });
    let queues =
        queued.filter_map(|it| it.blocker.as_ref()).filter(|it| !it.class.contains("Synchronous"));
    by_name.max(grouped(queues, |queue| queue.id).len())
}
