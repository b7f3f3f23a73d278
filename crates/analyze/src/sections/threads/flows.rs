//! A wait as a row of boxes: the threads, what they wait for, and who has it.

use pausetrail_model::{Activity, frame};

use crate::sections::prelude::*;
use crate::threads::words::{in_method, lock};

/// A longer cycle is drawn in part.
const MOST_IN_CYCLE: usize = 6;

fn stop(
    arrow: &'static str,
    title: impl Into<String>,
    detail: impl AsRef<str>,
    tone: Tone,
) -> FlowStop {
    FlowStop { arrow, title: title.into(), detail: detail.as_ref().trim().to_owned(), tone }
}

fn counted(threads: u64, name: &str) -> String {
    if threads == 1 { name.to_owned() } else { format!("{} × {name}", Count(threads)) }
}

pub(super) fn deadlock(deadlock: &Deadlock) -> Block {
    let behind = (deadlock.behind > 0)
        .then(|| stop("", plural(deadlock.behind, "more thread"), "", Tone::Warning));
    let cycle = deadlock.cycle.iter().take(MOST_IN_CYCLE).enumerate().map(|(index, thread)| {
        let arrow = if index == 0 { "wait behind" } else { "waits for" };
        let detail =
            format!("wants {}{}", lock(&thread.lock, thread.activity), in_method(&thread.site));
        stop(arrow, &thread.name, detail, Tone::Critical)
    });
    let left_out = deadlock.cycle.len().saturating_sub(MOST_IN_CYCLE) as u64;
    let left_out = (left_out > 0)
        .then(|| stop("waits for", plural(left_out, "more thread"), "", Tone::Critical));
    let again = deadlock
        .cycle
        .first()
        .map(|first| stop("waits for", &first.name, "which closes the cycle", Tone::Note));
    Block::Flow(behind.into_iter().chain(cycle).chain(left_out).chain(again).collect())
}

pub(super) fn bottleneck(found: &Bottleneck) -> Block {
    let waiters =
        stop("", counted(found.waiters, &found.family), in_method(&found.site), Tone::Warning);
    let waits = if found.waiters == 1 { "waits for" } else { "wait for" };
    let (wanted, held) = match found.kind {
        BottleneckKind::Lock => {
            (Some(stop(waits, lock(&found.resource, found.activity), "", Tone::Note)), "held by")
        }
        BottleneckKind::Pool => {
            let what = match found.activity {
                Activity::QueueRoom => "room in its queue",
                Activity::Permit => "a permit",
                _ => "a member of its pool",
            };
            (Some(stop(waits, frame::short(&found.resource), what, Tone::Note)), "used by")
        }
        BottleneckKind::Workers => {
            let detail = if found.is_whole_pool { "no other worker is idle" } else { "" };
            (Some(stop("are", found.activity.label(), detail, Tone::Critical)), "")
        }
        BottleneckKind::Carriers => (None, "pinned by"),
    };
    let is_guess = found.ownership == Ownership::Inferred && found.kind == BottleneckKind::Lock;
    let holders = found.holders.iter().enumerate().map(|(index, holder)| {
        let arrow = match index {
            0 if is_guess => "probably held by",
            0 if found.kind == BottleneckKind::Lock && holder.threads > 1 => "held in turn by",
            0 => held,
            _ => "waits for",
        };
        let doing = holder.activity.map_or("", Activity::label);
        let tone = if index + 1 == found.holders.len() { Tone::Critical } else { Tone::Warning };
        let detail = format!("{doing}{}", in_method(&holder.site));
        stop(arrow, counted(holder.threads, &holder.name), detail, tone)
    });
    let nobody = (found.ownership == Ownership::Nobody)
        .then(|| stop(held, "no thread in the dump", "taken and never given back", Tone::Critical));
    Block::Flow([waiters].into_iter().chain(wanted).chain(holders).chain(nobody).collect())
}
