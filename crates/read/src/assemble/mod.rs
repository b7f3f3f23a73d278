//! Sorts records out by JVM.
//!
//! A [`Track`] cuts each stream into pieces. Each piece then joins the run with which it has the
//! best [score](score::Score), or starts a run of its own.

mod alignment;
mod continuation;
mod disorder;
mod finish;
mod identity;
mod join;
mod losses;
mod merge;
mod pairing;
mod piece;
mod placement;
mod recording;
mod score;
mod track;
mod undated;

use std::collections::BTreeMap;

use pausetrail_model::{Evidence, Name, Run, StableSort};

use self::identity::Role;
use self::join::Runs;
pub(crate) use self::piece::{Piece, differ};
pub(crate) use self::track::Track;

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

pub(crate) fn into_runs(
    mut pieces: Vec<Piece>,
    attachments: &[Attachment],
    evidence: &mut Evidence,
) {
    let sources = &evidence.sources;
    pieces.iter_mut().for_each(|piece| piece.identify(sources));
    let unowned = pieces.extract_if(.., |piece| piece.run.layers.is_empty()).collect();
    let mut take = |role| pieces.extract_if(.., |it| it.identity.role == role).collect::<Vec<_>>();

    let mut logs = join::end_to_end(take(Role::Collections));
    logs.stable_sort_by_key(|log| log.identity.place);
    join::cut_first_lines(&mut logs);
    label(&mut logs);
    let mut runs = Runs::new(logs);
    let mut companions = join::end_to_end(take(Role::Stops));
    companions.extend(take(Role::Notes));
    runs.attach(companions, sources, attachments);
    losses::share(unowned, &mut runs.all);
    label(&mut runs.all);

    // Recordings and readings are compared with whole logs, which have no repeats left.
    runs.all.iter_mut().chain(&mut pieces).for_each(finish::settle);
    label(&mut pieces);
    runs.sort_by_weight(&mut pieces, sources);
    runs.attach(pieces, sources, attachments);

    evidence.ambiguities = runs.ambiguities;
    evidence.runs = runs.all.into_iter().map(finish::into_run).collect();
    number_repeated_labels(&mut evidence.runs);
}

/// Labels each run, and numbers those that share a label in the order in which they ran.
fn label(runs: &mut [Piece]) {
    let mut order: Vec<usize> = (0..runs.len()).collect();
    order.stable_sort_by_key(|&at| {
        let run = &runs[at];
        (run.run.clock.anchors.is_empty(), run.run.clock.wall_time(run.first_moment()))
    });
    let mut counts: BTreeMap<(Name, bool), u32> = BTreeMap::new();
    for at in order {
        let Piece { run, identity, .. } = &mut runs[at];
        let count = counts.entry((identity.name.clone(), identity.shares_stream)).or_default();
        // JVMs that wrote to one stream at once are no restarts of each other.
        (run.label, run.restart) = match identity.shares_stream {
            true => (format!("{} (JVM {})", identity.name, *count + 1).into(), 0),
            false => (identity.name.clone(), *count),
        };
        *count += 1;
    }
}

/// Readings or a recording that joined no run may share a label with one.
fn number_repeated_labels(runs: &mut [Run]) {
    let mut order: Vec<usize> = (0..runs.len()).collect();
    order.stable_sort_by_key(|&at| runs[at].restart);
    let mut counts: BTreeMap<Name, u32> = BTreeMap::new();
    for at in order {
        let count = counts.entry(runs[at].label.clone()).or_default();
        runs[at].restart = *count;
        *count += 1;
    }
}
