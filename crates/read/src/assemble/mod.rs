//! Sorts records out by JVM.
//!
//! A [`Track`] cuts each stream into pieces. Pieces of one log are chained, sources that name no
//! JVM join the run that they fit, and counters and recordings join last.

mod chain;
mod finish;
mod guests;
mod layers;
mod losses;
mod piece;
mod track;

use std::collections::BTreeMap;

use pausetrail_model::{Evidence, Name, Run, Source, StableSort};

pub(crate) use self::piece::{Piece, differ};
pub(crate) use self::track::Track;

/// How many runs on either side of a source in the input it is tried against.
const NEARBY: usize = 64;

/// The user's answer to an ambiguity.
#[derive(Clone)]
pub(crate) struct Attachment {
    pub source_name: Name,
    pub jvm_label: Name,
}

impl Attachment {
    fn names(&self, run: &Run) -> bool {
        let number = u64::from(run.restart) + 1;
        (run.restart == 0 && run.label == self.jvm_label)
            || format!("{}#{number}", run.label) == *self.jvm_label
    }
}

pub(crate) fn into_runs(pieces: Vec<Piece>, attachments: &[Attachment], evidence: &mut Evidence) {
    let sources = &evidence.sources;
    let (unowned, pieces): (Vec<_>, Vec<_>) =
        pieces.into_iter().partition(|it| it.run.layers.is_empty());
    let (logs, mut others): (Vec<_>, Vec<_>) = pieces.into_iter().partition(Piece::is_log);
    let (logs, notes): (Vec<_>, Vec<_>) =
        logs.into_iter().partition(|it| it.has_events() && !it.is_second_hand());
    let (collections, stops): (Vec<_>, Vec<_>) =
        logs.into_iter().partition(|it| it.has_collections() || it.reversed);

    let mut runs = chain::join(collections, sources);
    runs.stable_sort_by_key(|run| run.place);
    chain::join_cut_lines(&mut runs);
    name(&mut runs, sources);
    let mut guests = chain::join(stops, sources);
    guests.extend(notes);
    evidence.ambiguities = guests::join(&mut runs, guests, sources, attachments);
    losses::share(unowned, &mut runs, sources);
    name(&mut runs, sources);

    name(&mut others, sources);
    evidence.runs = runs.into_iter().chain(others).map(finish::into_run).collect();
    layers::join(evidence, attachments);
    separate_namesakes(&mut evidence.runs);
}

/// Labels each run, and numbers those that share a label in the order in which they ran.
fn name(runs: &mut [Piece], sources: &[Source]) {
    let mut order: Vec<usize> = (0..runs.len()).collect();
    order.stable_sort_by_key(|&at| {
        let run = &runs[at];
        (run.run.clock.anchors.is_empty(), run.run.clock.wall_time(run.first_moment()))
    });
    let mut counts: BTreeMap<Name, u32> = BTreeMap::new();
    for at in order {
        let label: Name = chain::family(&runs[at], sources).into();
        let count = counts.entry(label.clone()).or_default();
        (runs[at].run.label, runs[at].run.restart) = (label, *count);
        *count += 1;
    }
}

/// Counters or a recording that joined no run may share a label with one.
fn separate_namesakes(runs: &mut [Run]) {
    let mut order: Vec<usize> = (0..runs.len()).collect();
    order.stable_sort_by_key(|&at| runs[at].restart);
    let mut counts: BTreeMap<Name, u32> = BTreeMap::new();
    for at in order {
        let count = counts.entry(runs[at].label.clone()).or_default();
        runs[at].restart = *count;
        *count += 1;
    }
}
