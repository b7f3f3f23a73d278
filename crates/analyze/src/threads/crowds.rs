//! The threads that wait for one thing in one dump.

use pausetrail_model::frame::{self, Origin};
use pausetrail_model::{Activity, Name};
use pausetrail_report::BottleneckKind;

use super::dump::{Dump, Seen, caller, serves};
use super::{commonest, grouped, holders, names};

/// In a dump without states, so many threads at one line are blocked there rather than running.
const TOO_MANY_TO_BE_RUNNING: usize = 5;
/// The frame on top of a carrier that runs a virtual thread.
const CARRIES: &str = "jdk.internal.vm.Continuation.run";

/// What stays the same from dump to dump, and in a recording. The addresses of locks do not.
pub(super) type Key<'a> = (BottleneckKind, &'a str);

pub(super) struct Crowd<'a> {
    pub dump: usize,
    pub key: Key<'a>,
    pub resource: &'a str,
    /// Never empty. The first is at the commonest site.
    pub waiters: Vec<Seen<'a>>,
    /// They only take turns at waiting for work.
    pub is_idle: bool,
    pub is_whole_pool: bool,
}

impl<'a> Crowd<'a> {
    fn new(dump: &Dump, key: Key<'a>, resource: &'a str, waiters: Vec<Seen<'a>>) -> Self {
        let waiters = grouped(waiters.into_iter(), |it| it.site()).concat();
        let pool = names::pool(&waiters[0].thread.name);
        let of_pool = |it: &Seen| names::pool(&it.name) == pool;
        let mut members = dump.threads().filter(of_pool);
        let is_whole_pool = !waiters[0].is_virtual
            && dump.snapshot.content.is_whole
            && waiters.iter().filter(|it| of_pool(it)).count() * 2
                >= members.clone().count().max(3)
            && !members.any(Seen::is_idle);
        Self { dump: dump.index, key, resource, waiters, is_idle: false, is_whole_pool }
    }

    pub fn kind(&self) -> BottleneckKind {
        self.key.0
    }

    pub fn first(&self) -> Seen<'a> {
        self.waiters[0]
    }
}

pub(super) fn find<'a>(dump: &Dump<'a>) -> Vec<Crowd<'a>> {
    let mut crowds = at_locks(dump);
    crowds.extend(at_pools(dump).into_iter().chain(of_workers(dump)).chain(of_carriers(dump)));
    crowds
}

/// The largest few of many groups are enough, and each costs a pass over the dump.
fn largest<T>(groups: Vec<T>) -> impl Iterator<Item = T> {
    groups.into_iter().take(20)
}

fn at_locks<'a>(dump: &Dump<'a>) -> Vec<Crowd<'a>> {
    let free = dump.threads().zip(&dump.deadlock_of).filter(|(_, deadlock)| deadlock.is_none());
    let may_wait = |it: &Seen| {
        it.activity.waits_for_lock() || (it.activity == Activity::Unknown && !carries(*it))
    };
    let groups = grouped(free.map(|(it, _)| it).filter(may_wait), |it| match &it.thread.blocker {
        Some(lock) => (lock.id, Some(&lock.class)),
        None => (0, it.thread.stack.first()),
    });
    let crowds = largest(groups).filter_map(|waiters| {
        let typical = commonest(waiters.iter().copied(), |it| caller(&it.thread.stack))[0];
        if typical.activity == Activity::Unknown && waiters.len() < TOO_MANY_TO_BE_RUNNING {
            return None;
        }
        let class = typical.thread.blocker.as_ref().map_or("", |lock| &lock.class);
        let crowd = Crowd::new(dump, lock_key(class, &typical.thread.stack), class, waiters);
        Some(Crowd { is_idle: take_turns_at_idling(dump, typical), ..crowd })
    });
    crowds.collect()
}

/// Many locks are of one class, such as `Object`, so the code that takes one tells it apart.
pub(super) fn lock_key<'a>(class: &'a str, stack: &'a [Name]) -> Key<'a> {
    let is_specific = !class.is_empty() && frame::origin(class) != Origin::Jdk;
    (BottleneckKind::Lock, if is_specific { class } else { frame::class_and_name(caller(stack)).0 })
}

/// One thread waits for work while it holds the lock, and the others queue to do the same.
fn take_turns_at_idling(dump: &Dump, waiter: Seen) -> bool {
    let method = frame::method(caller(&waiter.thread.stack));
    let idles_there =
        |it: Seen| it.is_idle() && it.stack.iter().any(|frame| frame::method(frame) == method);
    !waiter.is_serving()
        && dump.owner(waiter).map_or_else(|| dump.threads().any(idles_there), idles_there)
}

fn at_pools<'a>(dump: &Dump<'a>) -> Vec<Crowd<'a>> {
    let waiting = dump.threads().filter(|it| it.activity.waits_for_resource());
    // Workers that each wait at a semaphore of their own are no crowd.
    let semaphore =
        |it: &Seen| it.blocker.as_ref().filter(|_| it.activity == Activity::Permit).map(|it| it.id);
    let groups = grouped(waiting, |it| (pool_key(&it.thread.stack), semaphore(it)));
    let crowds = largest(groups).map(|waiters| {
        let stack = &waiters[0].thread.stack;
        let crowd = Crowd::new(dump, pool_key(stack), lender(stack), waiters);
        let is_wanted = crowd.first().is_serving() || !holders::users(dump, &crowd).is_empty();
        Crowd { is_idle: !borrows(crowd.first().activity, stack, is_wanted), ..crowd }
    });
    crowds.collect()
}

pub(super) fn pool_key(stack: &[Name]) -> Key<'_> {
    (BottleneckKind::Pool, frame::method(lender(stack)))
}

/// The frame that names a pool best. Those above it are its inner workings.
pub(super) fn lender(stack: &[Name]) -> &str {
    let callers = stack.iter().filter(|it| frame::origin(it) != Origin::Jdk);
    let mut inner = callers.take_while(|it| frame::origin(it) == Origin::Library).take(5);
    let named = inner
        .find(|it| frame::short(it).split('.').next().is_some_and(|class| class.contains("Pool")));
    named.map_or(caller(stack), |frame| frame)
}

/// Whether a wait at a semaphore is for a resource, since one may also signal that work has come.
pub(super) fn borrows(activity: Activity, stack: &[Name], is_wanted: bool) -> bool {
    const CONSUMES: [&str; 6] = ["take", "poll", "next", "receive", "dequeue", "await"];
    let (class, name) = frame::class_and_name(caller(stack));
    let is_called_by_other =
        |it: &Name| frame::origin(it) != Origin::Jdk && frame::class_and_name(it).0 != class;
    let is_loop = name == "run" || name.starts_with("lambda$");
    activity != Activity::Permit
        || serves(stack)
        || (!CONSUMES.iter().any(|verb| name.starts_with(verb))
            && (is_wanted || (!is_loop && stack.iter().any(is_called_by_other))))
}

fn of_workers<'a>(dump: &Dump<'a>) -> Vec<Crowd<'a>> {
    use Activity::*;
    let is_tied_up = |it: &Seen| match it.activity {
        Result if it.is_worker() && !it.has_frame("CountDownLatch.await") => true,
        Result | Network | File | Sleep | Signal | Selector => it.is_serving(),
        _ => false,
    };
    let groups = grouped(dump.threads().filter(is_tied_up), |it| {
        (names::pool(&it.thread.name), it.activity, frame::method(it.site()))
    });
    let crowds = largest(groups).map(|waiters| {
        Crowd::new(dump, (BottleneckKind::Workers, frame::method(waiters[0].site())), "", waiters)
    });
    crowds.collect()
}

fn carries(thread: Seen) -> bool {
    thread.stack.first().is_some_and(|top| top.starts_with(CARRIES))
}

fn of_carriers<'a>(dump: &Dump<'a>) -> Option<Crowd<'a>> {
    let carriers: Vec<Seen> = dump.threads().filter(|&it| carries(it)).collect();
    let pool = names::pool(&carriers.first()?.thread.name);
    let is_any_free = dump.threads().any(|it| names::pool(&it.name) == pool && !carries(it));
    (!is_any_free).then(|| Crowd::new(dump, (BottleneckKind::Carriers, ""), "", carriers))
}
