//! The threads of one dump, grouped by stack.

use std::cmp::Reverse;

use pausetrail_model::frame::{self, Origin};
use pausetrail_model::{Activity, Name, StableSort};
use pausetrail_report::{Bottleneck, GroupFrame, Severity, StackGroup, ThreadGrowth, ThreadsView};

use super::dump::{Dump, Seen};
use super::{grouped, names};
use crate::scope::Scope;

const MOST_GROUPS: usize = 40;
/// The top of a stack says how a thread waits. Below it, only the application's frames are kept.
const TOP_FRAMES: usize = 12;
const MOST_FRAMES: usize = 24;

/// `view` has all else that was found.
pub(super) fn by_stack(scope: &Scope, dump: &Dump, view: &ThreadsView) -> Vec<StackGroup> {
    let mut owns = vec![false; dump.seen.len()];
    dump.threads().filter_map(Seen::owner).for_each(|owner| owns[owner] = true);
    let groups = grouped(dump.threads().zip(owns), |(it, _)| (it.activity, &it.thread.stack));
    let mut groups: Vec<(bool, Vec<Seen>)> = (groups.into_iter())
        .map(|group| {
            let is_involved = group.iter().any(|&(_, owns)| owns) || is_cited(group[0].0, view);
            (is_involved, group.into_iter().map(|(thread, _)| thread).collect())
        })
        .collect();
    groups.stable_sort_by_key(|(is_involved, group)| {
        let first = group[0];
        // A large idle pool is a part of the picture, and comes before one of the JVM's own threads.
        let is_jvms = group.len() == 1 && frame::innermost(&first.stack, Origin::Library).is_none();
        (!is_involved, is_jvms, first.is_idle(), Reverse(group.len()), first.activity)
    });
    let described = groups.iter().take(MOST_GROUPS).map(|(is_involved, group)| {
        let first = group[0];
        let (_, named) = names::shared(group.iter().map(|it| &*it.thread.name));
        StackGroup {
            name: names::of(group),
            threads: group.len() as u64,
            others: (group.len() - named) as u64,
            activity: first.activity,
            site: first.site().to_owned(),
            is_involved: *is_involved,
            frames: frames(&first.stack),
            location: Some(scope.location(first.place)),
        }
    });
    described.collect()
}

fn is_cited(thread: Seen, view: &ThreadsView) -> bool {
    let is_at =
        |site: &str| thread.stack.iter().any(|frame| frame::method(frame) == frame::method(site));
    let is_in = |found: &Bottleneck| {
        (found.activity == thread.activity && is_at(&found.site))
            || found
                .holders
                .iter()
                .any(|it| it.activity == Some(thread.activity) && is_at(&it.site))
    };
    let has_grown = |it: &ThreadGrowth| {
        it.severity > Severity::Note && names::family(&it.family) == names::family(&thread.name)
    };
    thread.activity.waits_for_lock()
        || view.bottlenecks.iter().any(is_in)
        || view.busy.iter().any(|it| {
            is_at(&it.site) && matches!(thread.activity, Activity::Running | Activity::Native)
        })
        || view.growth.as_ref().is_some_and(has_grown)
}

fn frames(stack: &[Name]) -> Vec<GroupFrame> {
    let mut kept: Vec<GroupFrame> = Vec::new();
    for (depth, frame) in stack.iter().enumerate() {
        let origin = frame::origin(frame);
        let is_wanted =
            depth < TOP_FRAMES || (origin == Origin::Application && kept.len() < MOST_FRAMES);
        match kept.last_mut() {
            Some(last) if !is_wanted => last.skipped += 1,
            _ => kept.push(GroupFrame { frame: frame.to_string(), origin, skipped: 0 }),
        }
    }
    kept
}
