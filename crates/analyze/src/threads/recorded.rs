//! The waits that a recording timed. Unlike a dump, it shows how long and how often threads wait.

use pausetrail_model::frame;
use pausetrail_model::{Moment, Nanos, RecordedWait, SampleKind, Span, StableSort, StackSample};
use pausetrail_report::{Bottleneck, BottleneckKind, Holder, Ownership, RecordedWaits, Severity};

use super::bottlenecks::{FEW, Found, MANY};
use super::crowds::{self, Crowd, Key};
use super::dump::{caller, site};
use super::{grouped, holders, names};
use crate::scope::Scope;

/// Waits that add up to less are not worth a word, and one wait of this length is felt.
const NOTABLE: Nanos = Nanos::from_secs(1);
/// How many threads must wait on average, over the worst stretch of this length.
const COSTLY: f64 = 0.5;
const STRETCH: Nanos = Nanos::from_secs(60);
const SHORTEST_STRETCH: Nanos = Nanos::from_secs(5);

pub(crate) fn criteria() -> String {
    format!(
        "In a recording, a warning when {FEW} threads wait at once, and one waits {NOTABLE} or \
         {COSTLY} threads wait on average over {STRETCH}."
    )
}

#[derive(Clone, Copy)]
struct Wait<'a> {
    sample: &'a StackSample,
    wait: &'a RecordedWait,
}

impl<'a> Wait<'a> {
    fn span(self) -> Span {
        Span::starting(self.sample.at, self.wait.duration)
    }

    fn class(self) -> &'a str {
        self.wait.class.as_deref().unwrap_or_default()
    }

    fn thread(self) -> &'a str {
        self.wait.thread.as_deref().unwrap_or_default()
    }

    /// What it waited for, if that was a lock or a pool.
    fn key(self) -> Option<Key<'a>> {
        let (stack, activity) = (&self.sample.stack, self.wait.activity);
        match () {
            () if activity.waits_for_lock() => Some(crowds::lock_key(self.class(), stack)),
            () if activity.waits_for_resource() && crowds::borrows(activity, stack, false) => {
                Some(crowds::pool_key(stack))
            }
            () => None,
        }
    }
}

fn all<'a>(scope: &Scope<'a>) -> impl Iterator<Item = Wait<'a>> {
    let waits = scope.run.samples.iter().filter_map(|sample| match &sample.kind {
        SampleKind::Wait(wait) => Some(Wait { sample, wait }),
        _ => None,
    });
    waits.filter(|it| scope.window.is_none_or(|window| window.intersection(it.span()).is_some()))
}

/// The waits for locks and pools. One that spans a collection is the collection's doing.
fn queued<'a>(scope: &Scope<'a>) -> impl Iterator<Item = Wait<'a>> {
    all(scope).filter(|wait| wait.key().is_some()).filter(|wait| {
        let stopped = scope.pauses_in(wait.span()).iter().map(|it| it.span().overlap(wait.span()));
        stopped.sum::<Nanos>() < wait.wait.duration.scaled(0.5)
    })
}

/// Each wait for a lock or a pool with its method, in order of their starts.
pub(crate) fn queued_waits<'a>(scope: &Scope<'a>) -> Vec<(Span, &'a str)> {
    queued(scope).map(|it| (it.span(), frame::method(site(&it.sample.stack)))).collect()
}

/// Adds what the recording shows to the bottlenecks of the dumps, or as new ones.
pub(super) fn add<'a>(scope: &Scope<'a>, crowds: &[Crowd<'a>], found: &mut Vec<Found<'a>>) {
    for waits in grouped(queued(scope), |wait| wait.key()) {
        let Some(key) = waits[0].key() else { continue };
        let is_idle = crowds.iter().any(|crowd| crowd.key == key && crowd.is_idle);
        let Some(recorded) = judge(scope, key.0, &waits).filter(|_| !is_idle) else { continue };
        match found.iter_mut().find(|it| it.key == key) {
            Some(Found { bottleneck: seen, .. }) if seen.severity >= recorded.severity => {
                seen.recorded = recorded.recorded
            }
            Some(Found { bottleneck: seen, .. }) if !seen.holders.is_empty() => {
                let Bottleneck { ownership, holders, seen_in, .. } = std::mem::take(seen);
                *seen = Bottleneck { ownership, holders, seen_in, ..recorded };
            }
            Some(Found { bottleneck: seen, .. }) => *seen = recorded,
            None => found.push(Found { key, worst_dump: None, bottleneck: recorded }),
        }
    }
}

/// `waits` are in order of their starts.
fn judge(scope: &Scope, kind: BottleneckKind, waits: &[Wait]) -> Option<Bottleneck> {
    let total = Some(sum(waits)).filter(|&total| total >= NOTABLE)?;
    let longest = *waits.iter().max_by_key(|it| it.wait.duration)?;
    let span = waits.iter().map(|it| it.span()).reduce(Span::union)?;
    let (at_once, mean) = (most_at_once(waits), worst_mean(scope, waits));
    let severity = match at_once >= FEW {
        true if mean >= MANY as f64 => Severity::Critical,
        true if mean >= COSTLY || longest.wait.duration >= NOTABLE => Severity::Warning,
        _ => Severity::Note,
    };
    let typical = heaviest(grouped(waits.iter().copied(), |it| site(&it.sample.stack)))?[0];
    let stack = &typical.sample.stack;
    let (resource, site) = match kind {
        BottleneckKind::Pool => {
            (crowds::lender(stack), holders::borrower(stack, crowds::lender(stack)))
        }
        _ => (typical.class(), site(stack)),
    };
    let code = if kind == BottleneckKind::Pool { site } else { caller(stack) };
    let (ownership, holder) = holder(scope, waits, span, frame::class_and_name(code).0);
    Some(Bottleneck {
        kind,
        severity,
        activity: typical.wait.activity,
        resource: resource.to_owned(),
        site: site.to_owned(),
        family: names::shared(waits.iter().map(|it| it.thread())).0,
        waiters: at_once as u64,
        ownership,
        holders: holder.into_iter().collect(),
        recorded: Some(RecordedWaits {
            waits: waits.len() as u64,
            total,
            longest: longest.wait.duration,
        }),
        span: Some(span),
        evidence: vec![scope.location(longest.sample.place)],
        ..Bottleneck::default()
    })
}

/// The threads that sat on a socket, a file or the clock inside `class` while others waited, or
/// else those that the JVM names as the last owner.
fn holder(scope: &Scope, waits: &[Wait], span: Span, class: &str) -> (Ownership, Option<Holder>) {
    let owners = grouped(waits.iter().filter_map(|it| it.wait.owner.as_deref()), |&name| name);
    let inside = all(scope).filter(|it| {
        !(it.wait.activity.waits_for_lock() || it.wait.activity.waits_for_resource())
            && span.intersection(it.span()).is_some()
            && it.sample.stack.iter().any(|frame| frame::class_and_name(frame).0 == class)
            && (owners.is_empty() || owners.iter().any(|names| names[0] == it.thread()))
    });
    let inside =
        heaviest(grouped(inside, |it| (it.wait.activity, frame::method(site(&it.sample.stack)))));
    let longest = waits.iter().map(|it| it.wait.duration).max().unwrap_or_default();
    let inside = inside.filter(|inside| sum(inside) >= longest.scaled(0.5));
    let threads = match &inside {
        Some(inside) => grouped(inside.iter().map(|it| it.thread()), |&name| name),
        None => owners.clone(),
    };
    let typical = inside.map(|inside| inside[0]);
    let holder = Holder {
        name: names::shared(threads.iter().map(|names| names[0])).0,
        threads: threads.len() as u64,
        activity: typical.map(|it| it.wait.activity),
        site: typical.map_or("", |it| site(&it.sample.stack)).to_owned(),
    };
    match () {
        () if threads.is_empty() => (Ownership::Unknown, None),
        () if owners.is_empty() => (Ownership::Inferred, Some(holder)),
        () => (Ownership::Named, Some(holder)),
    }
}

fn sum(waits: &[Wait]) -> Nanos {
    waits.iter().map(|it| it.wait.duration).sum()
}

fn heaviest(groups: Vec<Vec<Wait<'_>>>) -> Option<Vec<Wait<'_>>> {
    groups.into_iter().max_by_key(|group| sum(group))
}

fn most_at_once(waits: &[Wait]) -> usize {
    let mut ends: Vec<Moment> = waits.iter().map(|it| it.span().to).collect();
    ends.stable_sort();
    let waiting = |(before, wait): (usize, &Wait)| {
        (before + 1).saturating_sub(ends.partition_point(|&end| end <= wait.sample.at))
    };
    waits.iter().enumerate().map(waiting).max().unwrap_or(0)
}

/// How many threads waited on average, in the stretch where most did.
fn worst_mean(scope: &Scope, waits: &[Wait]) -> f64 {
    let stretch = scope.span.map_or(STRETCH, |span| span.length().clamp(SHORTEST_STRETCH, STRETCH));
    let (mut first, mut within, mut most) = (0, Nanos::ZERO, Nanos::ZERO);
    for wait in waits {
        within += wait.wait.duration.min(stretch);
        while wait.sample.at - waits[first].sample.at > stretch {
            within = within - waits[first].wait.duration.min(stretch);
            first += 1;
        }
        most = most.max(within);
    }
    most.secs() / stretch.secs()
}
