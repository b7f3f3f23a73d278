//! Where async-profiler found threads running.

use std::cmp::Reverse;

use pausetrail_model::frame::{self, Origin};
use pausetrail_model::{Name, Profile, ProfileScope, ProfiledStack, Share, StableSort};
use pausetrail_report::{ProfileView, StackRow};

use super::{grouped, names};
use crate::scope::Scope;

const MOST_ROWS: usize = 8;

pub(super) fn measure(scope: &Scope) -> Option<ProfileView> {
    let profiles = scope.run.snapshots_of::<Profile>().map(|snapshot| {
        // The user says how the profiler was run by the name of its file.
        let is_named =
            scope.evidence.source_name(snapshot.place.source).to_lowercase().contains("ttsp");
        match snapshot.content.scope {
            ProfileScope::Unstated if is_named => {
                (ProfileScope::BeforeSafepoints, snapshot.content)
            }
            stated => (stated, snapshot.content),
        }
    });
    let (kind, profile) = profiles.max_by_key(|&(kind, _)| kind)?;
    let sum = |stacks: &[&ProfiledStack]| {
        stacks.iter().fold(0u64, |sum, it| sum.saturating_add(it.samples))
    };
    let mut sites = grouped(profile.stacks.iter(), |it| {
        top(&it.stack).iter().map(|it| frame::method(it)).collect::<Vec<_>>()
    });
    sites.stable_sort_by_key(|stacks| Reverse(sum(stacks)));
    let samples = sum(&sites.concat());
    let heaviest = |stacks: &[&ProfiledStack]| {
        stacks.iter().max_by_key(|it| it.samples).map(|it| (it.stack.clone(), it.place))
    };
    let rows = sites.iter().take(MOST_ROWS).filter_map(|stacks| {
        let threads = stacks.iter().filter_map(|it| it.thread.as_deref());
        Some(StackRow {
            subject: threads.clone().next().map(|_| names::shared(threads).0).unwrap_or_default(),
            frames: top(&heaviest(stacks)?.0).iter().map(Name::to_string).collect(),
            samples: sum(stacks),
            weight: None,
            share: Share::of(sum(stacks) as f64, samples as f64).unwrap_or_default(),
        })
    });
    Some(ProfileView {
        is_of_safepoints: (kind != ProfileScope::Unstated)
            .then_some(kind == ProfileScope::BeforeSafepoints),
        samples,
        rows: rows.collect(),
        longest_wait: profile.waits.iter().copied().max(),
        location: heaviest(sites.first()?).map(|(_, place)| scope.location(place)),
    })
}

/// The frames down to the first that is not the JDK's.
fn top(stack: &[Name]) -> &[Name] {
    &stack[..frame::innermost(stack, Origin::Library).map_or(1, |own| own + 1).min(stack.len())]
}
