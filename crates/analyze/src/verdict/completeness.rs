//! Whether the evidence is whole enough to call a JVM healthy, or to pass a gate.
//!
//! Readers only report what they lost. This is the one place that decides what a loss rules out.

use pausetrail_model::{
    Collector, EvidenceKind, Loss, LossKind, Marks, PauseKind, Place, SourceId, UnknownLine,
};
use pausetrail_report::{Finding, FindingId, Status};

use crate::excerpt::{losses, may_lie_in_window};
use crate::metrics::paused_share;
use crate::scope::Scope;
use crate::thresholds::*;

/// Somewhere that a harmful stop could be, unseen.
#[derive(Clone, Copy)]
pub(crate) enum Hole<'a> {
    Lost(&'a Loss),
    /// A line that looks like a pause or a stop, and that no rule reads.
    UnreadLine(Place),
    DamagedFile(SourceId),
}

impl Hole<'_> {
    pub fn place(self) -> Place {
        match self {
            Self::Lost(loss) => loss.place,
            Self::UnreadLine(place) => place,
            Self::DamagedFile(source) => Place { source, line: None },
        }
    }
}

/// The status of a JVM in which nothing above a note is found.
pub(super) fn best_status(scope: &Scope, findings: &[Finding]) -> Status {
    let is_elsewhere = |finding: &Finding| finding.id == FindingId::ContainerRestarted;
    let is_whole =
        !findings.iter().any(|it| shows_loss(it) || is_elsewhere(it) || awaits_readings(it));
    if is_whole && is_enough(scope) { Status::Healthy } else { Status::Inconclusive }
}

/// Whether a finding says that stops may be missing from the input, or longer than it shows.
pub(crate) fn shows_loss(finding: &Finding) -> bool {
    use FindingId::{DroppedLines, MissingEvidence, UnfinishedStop};
    matches!(finding.id, MissingEvidence | DroppedLines | UnfinishedStop)
}

/// Whether a finding has seen what may be a native leak, for too short a time to tell.
pub(super) fn awaits_readings(finding: &Finding) -> bool {
    use FindingId::{LargeDirectMemory, NativeGrowth, UntrackedNativeMemory};
    matches!(finding.id, NativeGrowth | UntrackedNativeMemory | LargeDirectMemory)
}

/// All the holes in one JVM's evidence, within the window.
pub(crate) fn holes<'a>(scope: &Scope<'a>) -> Vec<Hole<'a>> {
    let (evidence, run) = (scope.evidence, scope.run);
    // A file that gave nothing at all may be any JVM's.
    let may_be_ours = |id: SourceId| {
        run.sources.contains(&id) || evidence.sources[id.0 as usize].layers.is_empty()
    };
    let lost = losses(scope).filter(|loss| !is_end_of_live_log(loss)).map(Hole::Lost);
    let unread = evidence.unknown_lines.iter().filter(|line| {
        may_be_ours(line.place.source)
            && is_unread_stop(scope, line)
            && may_lie_in_window(scope, line.place)
    });
    let mut damaged: Vec<SourceId> = evidence.problems.iter().map(|it| it.source).collect();
    damaged.retain(|&id| evidence.sources[id.0 as usize].is_damaged && may_be_ours(id));
    damaged.dedup();
    lost.chain(unread.map(|line| Hole::UnreadLine(line.place)))
        .chain(damaged.into_iter().map(Hole::DamagedFile))
        .collect()
}

/// Any copy of a live log may end inside an ordinary pause, and says nothing against it.
fn is_end_of_live_log(loss: &Loss) -> bool {
    let LossKind::EndsInPause { kind, lasted, .. } = loss.kind else { return false };
    !matches!(kind, PauseKind::Full | PauseKind::Degenerated) && lasted < Some(NOTICEABLE_STOP)
}

fn is_unread_stop(scope: &Scope, line: &UnknownLine) -> bool {
    let (evidence, run) = (scope.evidence, scope.run);
    let number = line.place.line.map_or(0, |number| u64::from(number.get()));
    let is_last = number >= evidence.sources[line.place.source.0 as usize].lines.total();
    // A torn line is told once, as the loss that it is.
    let is_told = run.losses.iter().any(|loss| {
        loss.place == line.place || (is_last && matches!(loss.kind, LossKind::EndsInPause { .. }))
    });
    // An excerpt may begin in the middle of a line.
    let is_cut_off = number == 1 && !line.text.contains("Full");
    line.may_be_stop() && !is_told && !is_cut_off
}

/// Whether there is enough to give a picture of the ordinary collections.
fn is_enough(scope: &Scope) -> bool {
    let first_hand = scope.pauses.iter().filter(|it| !it.marks.contains(Marks::SECOND_HAND));
    let ordinary = first_hand.filter(|pause| !pause.is_full());
    // Where young collections do most of the work, one cycle and its pauses are no picture.
    let cycles_aside = matches!(scope.collector(), Some(Collector::G1 | Collector::Cms));
    let ordinary = ordinary.filter(|pause| !(cycles_aside && pause.kind.is_part_of_cycle()));
    let events = ordinary.take(HEALTHY_EVENTS).count() + scope.cycles.len();
    let from_start = scope.run.jvm.collector_stated && scope.run.gaps.is_empty();
    let needed = if from_start { HEALTHY_EVENTS_FROM_START } else { HEALTHY_EVENTS };
    let is_logged = scope.run.has(EvidenceKind::GcLog) || scope.run.has(EvidenceKind::Jfr);
    let is_glimpse =
        scope.is_timed() && scope.span.is_some_and(|span| span.length() < SHORTEST_WINDOW);
    // Too few pauses to report overhead are also too few to rule it out.
    let is_busy = paused_share(scope) >= Some(OVERHEAD_SHARE);
    is_logged && events >= needed && !is_glimpse && !is_busy
}
