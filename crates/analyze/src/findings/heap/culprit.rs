//! Which of a dump's holders to name: what grew, and only failing that what is largest.

use pausetrail_model::{Axis, Holder};

use crate::findings::prelude::*;

/// Growth between two dumps counts from this share of the later one.
pub(super) const GROWTH: Share = Share(0.05);
/// With less of the heap, a holder is one of many.
pub(super) const LARGE_HOLDER: Share = Share(0.25);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ChosenBy {
    /// It grew between two dumps.
    Growth,
    /// Its size is what the GC log saw the live set grow by.
    GcLog,
    Size,
}

pub(super) fn choose<'a>(context: &Context, dump: &'a HeapDump) -> Option<(&'a Holder, ChosenBy)> {
    let known = dump.holders.iter().filter(|holder| holder.kind != HolderKind::Lost);
    let growth = |holder: &Holder| {
        holder.retained_bytes - holder.earlier_bytes.unwrap_or(holder.retained_bytes)
    };
    let grown = known.clone().max_by_key(|holder| growth(holder))?;
    if growth(grown).share_of(dump.reachable.strongly) >= Some(GROWTH) {
        return Some((grown, ChosenBy::Growth));
    }
    let largest = known.clone().next()?;
    let Some((floor, from_start)) = floor_before_growth(context) else {
        return Some((largest, ChosenBy::Size));
    };
    let growth = dump.reachable.strongly - floor;
    let fits =
        |holder: &&Holder| growth > Bytes::ZERO && holder.retained_bytes >= growth.scaled(0.5);
    // What is larger than the whole heap once was has grown. Anything else may always have been
    // there, and only a log from the start bounds the size of the leak.
    let fitting = match largest.retained_bytes > floor {
        true => Some(largest).filter(fits),
        false => {
            let distance = |holder: &&Holder| holder.retained_bytes.0.abs_diff(growth.0);
            known.filter(|_| from_start).filter(fits).min_by_key(distance)
        }
    };
    Some(fitting.map_or((largest, ChosenBy::Size), |holder| (holder, ChosenBy::GcLog)))
}

/// The live set where the log shows it to start growing, and whether the JVM had just started.
fn floor_before_growth(context: &Context) -> Option<(Bytes, bool)> {
    let Trend::Rising(rise) = context.heap_trend().trend else { return None };
    let from_start =
        context.run.clock.axis == Axis::Uptime && context.may_be_starting(rise.first.at);
    context.has_problem(LiveSetGrowth).then_some((rise.first.size, from_start))
}

/// Whether the dump shows the heap as it was in its trouble. One from before it does not, nor one
/// that was written because a single request was too large for a heap with room.
pub(super) fn shows_the_trouble(context: &Context, dump: &HeapDump, chosen_by: ChosenBy) -> bool {
    let held = dump.reachable.strongly;
    let half_full = context.ceiling(None).map(|ceiling| held >= ceiling.scaled(0.5));
    let as_logged = context.live_set().last().is_some_and(|last| held >= last.size.scaled(0.5));
    let is_growing = context.has_problem(LiveSetGrowth);
    chosen_by != ChosenBy::Size
        || (is_growing && as_logged)
        || half_full.unwrap_or(!dump.seems_roomy)
}
