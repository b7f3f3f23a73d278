//! Who has what a crowd waits for, and what they are doing with it.

use pausetrail_model::frame::{self, Origin};
use pausetrail_model::{Activity, Name};
use pausetrail_report::{BottleneckKind, Holder, Ownership};

use super::crowds::Crowd;
use super::dump::{Dump, Seen, caller, site};
use super::{commonest, names};

const LONGEST_CHAIN: usize = 6;

#[derive(Default)]
pub(super) struct Holders<'a> {
    pub ownership: Ownership,
    /// Those that hold it, and then whom they wait for in turn.
    pub chain: Vec<Vec<Seen<'a>>>,
}

impl<'a> Holders<'a> {
    pub fn of(dump: &Dump<'a>, crowd: &Crowd<'a>) -> Self {
        let named = crowd.waiters.iter().find_map(|&it| dump.owner(it));
        let (holders, may_be_nobody) = match (crowd.kind(), named) {
            (BottleneckKind::Lock, Some(owner)) => (vec![owner], false),
            (BottleneckKind::Lock, None) if would_name_owner(dump, crowd) => (Vec::new(), true),
            (BottleneckKind::Lock, None) => (inside_same_class(dump, crowd), false),
            (BottleneckKind::Pool, _) => {
                (users(dump, crowd), crowd.first().activity != Activity::QueueRoom)
            }
            (BottleneckKind::Carriers, _) => (pinned(dump), false),
            (BottleneckKind::Workers, _) => (Vec::new(), false),
        };
        let holders = commonest(holders.into_iter(), |it| (it.activity, frame::method(it.site())));
        let Some(&first) = holders.first() else {
            let is_nobody = may_be_nobody && dump.snapshot.content.is_whole;
            let ownership = if is_nobody { Ownership::Nobody } else { Ownership::Unknown };
            return Self { ownership, chain: Vec::new() };
        };
        let further = std::iter::successors(dump.owner(first), |&it| dump.owner(it));
        let ownership = if named.is_some() { Ownership::Named } else { Ownership::Inferred };
        let chain = std::iter::once(holders).chain(further.map(|it| vec![it]));
        Self { ownership, chain: chain.take(LONGEST_CHAIN).collect() }
    }

    pub fn first(&self) -> Option<Seen<'a>> {
        Some(self.chain.first()?[0])
    }

    /// The thread at the end of the chain, which holds up all the others.
    pub fn root(&self) -> Option<Seen<'a>> {
        Some(self.chain.last()?[0])
    }

    pub fn describe(&self) -> Vec<Holder> {
        let holders = self.chain.iter().map(|threads| Holder {
            name: names::of(threads),
            threads: threads.len() as u64,
            activity: Some(threads[0].activity),
            site: threads[0].site().to_owned(),
        });
        holders.collect()
    }
}

/// No dump names the readers of a read-write lock, and few name a virtual thread.
fn would_name_owner(dump: &Dump, crowd: &Crowd) -> bool {
    dump.snapshot.content.names_lock_owners
        && crowd.resource.contains("ReentrantLock$")
        && !dump.hides_virtual_threads()
}

/// A lock is nearly always private to one class, so its owner is inside that class too.
fn inside_same_class<'a>(dump: &Dump<'a>, crowd: &Crowd<'a>) -> Vec<Seen<'a>> {
    let (class, _) = frame::class_and_name(caller(&crowd.first().thread.stack));
    let is_inside = |thread: &Seen| match crowd.first().activity {
        Activity::ClassInit => thread.has_frame(".<clinit>"),
        _ => {
            let can_hold = !thread.is_idle() && !is_among(*thread, crowd);
            can_hold && thread.stack.iter().any(|it| frame::class_and_name(it).0 == class)
        }
    };
    let inside: Vec<Seen> = dump.threads().filter(is_inside).collect();
    // Several at different places are no answer, unless they can all be readers.
    if inside.len() == 1 || crowd.resource.contains("ReadWriteLock") { inside } else { Vec::new() }
}

/// The threads that came the same way as those who wait for a pool, and are past the wait.
pub(super) fn users<'a>(dump: &Dump<'a>, crowd: &Crowd<'a>) -> Vec<Seen<'a>> {
    let waiter = crowd.first();
    if waiter.activity == Activity::QueueRoom {
        return Vec::new();
    }
    let busy = || dump.threads().filter(|&it| !it.is_idle() && !it.activity.waits_for_resource());
    let method = frame::method(borrower(&waiter.thread.stack, crowd.resource));
    let is_of_database = waiter.has_frame("DataSource");
    let came_same_way = |it: &Seen| {
        it.stack.iter().any(|frame| {
            frame::method(frame) == method || (is_of_database && frame.contains(".jdbc"))
        })
    };
    let users: Vec<Seen> = busy().filter(came_same_way).collect();
    if users.is_empty() && waiter.activity == Activity::Pool {
        return busy().filter(|it| names::pool(&it.name) == names::pool(&waiter.name)).collect();
    }
    users
}

/// The application's frame that asks a pool for a member.
pub(super) fn borrower<'a>(stack: &'a [Name], lender: &str) -> &'a str {
    let (pool, _) = frame::class_and_name(lender);
    let is_outside = |it: &&Name| {
        frame::origin(it) == Origin::Application && frame::class_and_name(it).0 != pool
    };
    // Code that takes a permit for itself is its own borrower.
    stack
        .iter()
        .find(is_outside)
        .filter(|_| frame::lends(lender))
        .map_or(site(stack), |frame| frame)
}

fn pinned<'a>(dump: &Dump<'a>) -> Vec<Seen<'a>> {
    dump.threads()
        .filter(|it| it.is_virtual && it.has_frame("VirtualThread.parkOnCarrierThread"))
        .collect()
}

fn is_among(thread: Seen, crowd: &Crowd) -> bool {
    let first = crowd.first();
    let lock = |it: Seen| it.blocker.as_ref().map(|lock| lock.id);
    thread.activity == first.activity && lock(thread) == lock(first)
}
