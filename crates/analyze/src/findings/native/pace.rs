//! How much growth matters, and how soon it meets the limit.

use crate::findings::prelude::*;
use crate::native::series::Taken;
use crate::native::trend::Rise;

/// Less than this is within what pools and the allocator take and give back.
pub(super) const GROWTH: Bytes = Bytes::from_mib(64);
/// Unless it comes without a break, in the few seconds for which `collect` watches.
pub(super) const QUICK_GROWTH: Bytes = Bytes::from_mib(16);
pub(super) const QUICK: Nanos = Nanos::from_secs(60);
/// A size that stays level for this long is not leaking at a pace that matters.
pub(super) const SETTLED: Nanos = Nanos::from_secs(600);
/// A process this close to its limit is killed by one burst.
pub(super) const NEAR_LIMIT: Share = Share(0.9);
/// Too soon for a fix to be out.
pub(super) const SOON: Nanos = Nanos::from_secs(3_600);

pub(super) fn is_quick(rise: &Rise, amount: Bytes, over: Option<Nanos>) -> bool {
    rise.is_steady && amount >= QUICK_GROWTH && over.is_some_and(|over| over <= QUICK)
}

/// What the process may still take before it is killed.
pub(super) fn room(context: &Context) -> Option<Bytes> {
    let native = context.native();
    Some(native.limit? - native.last()?.charged()?)
}

pub(super) fn is_near_limit(context: &Context) -> bool {
    let used = room(context)
        .zip(context.native().limit)
        .and_then(|(room, limit)| (limit - room).share_of(limit));
    used >= Some(NEAR_LIMIT) || context.threw(&[OomKind::Killed, OomKind::NativeCrash])
}

/// How long the room lasts at the pace of this growth. Seconds of readings give no such forecast.
pub(super) fn time_left(context: &Context, amount: Bytes, over: Option<Nanos>) -> Option<Nanos> {
    let over = over.filter(|&over| over > QUICK && !context.threw(&[OomKind::Killed]))?;
    Some(over.scaled(room(context)?.share_of(amount)?.0))
}

pub(super) fn severity_of_growth(context: &Context, left: Option<Nanos>) -> Severity {
    match is_near_limit(context) || left.is_some_and(|left| left <= SOON) {
        true => Severity::Critical,
        false => Severity::Warning,
    }
}

/// Readings are looks at a state, which began before them and outlasts them. So they date nothing.
pub(super) fn of_readings<F>(
    context: &Context,
    severity: Severity,
    facts: F,
    readings: impl IntoIterator<Item = Taken>,
) -> Detection<F> {
    let places: Vec<_> = readings.into_iter().map(|taken| taken.place).collect();
    context.detection(severity, facts, &places)
}

pub(super) fn say_time_left(words: &mut Words, left: Option<Nanos>) {
    if let Some(left) = left.filter(|&left| left <= Nanos::DAY.scaled(30.0)) {
        words.say(format!("At this pace it reaches its memory limit in about {left}."));
    }
}
