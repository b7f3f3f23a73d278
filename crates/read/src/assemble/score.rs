//! The one judgement of whether a piece is of the same JVM as a run.

use pausetrail_model::{EvidenceKind, LossKind, Moment, Nanos, Place, Span};

use super::alignment::{self, Alignment, is_counters};
use super::continuation;
use super::identity::{Role, StartTimes, heaps_differ, settings_differ};
use super::piece::Piece;

/// How a piece may stand to a run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Relation {
    /// It is more of the same log: a rotated file, or another paste. This must be shown.
    Continues,
    /// It is other evidence of the same JVM. This is assumed unless something speaks against it.
    Accompanies,
}

/// What speaks for one JVM. Each field outweighs all that follow it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Score {
    same_pid: bool,
    /// Both show the same pauses or safepoints.
    same_events: bool,
    ids_run_on: bool,
    same_start: bool,
    settings_agree: bool,
    same_stream: bool,
    same_source: bool,
    /// Where the run stands, if it was writing before the piece's first line. The last one wins.
    writer: Option<Place>,
    same_name: bool,
    same_folder: bool,
    same_time: bool,
}

impl Score {
    /// Whether something ties the two together, beyond where they were found.
    pub fn is_sure(self) -> bool {
        self.same_pid || self.same_events || self.same_start
    }
}

/// `None` if the two are not one JVM. Otherwise also how the piece's times fall on the run's axis.
pub(super) fn score(run: &Piece, piece: &Piece, relation: Relation) -> Option<(Score, Alignment)> {
    if run.contradicts(piece) || is_other_stream(run, piece, relation) {
        return None;
    }
    let (ours, theirs) = (&run.identity, &piece.identity);
    let same_source = run.run.sources.contains(&theirs.place.source);
    let is_named = !(ours.shares_stream || theirs.shares_stream);
    let same_stream = is_named && !theirs.stream.is_empty() && ours.stream == theirs.stream;
    // Whoever pastes counters below a log says nothing by that. A JVM prints its own errors.
    let is_own_output = theirs.role < Role::Recording
        || (ours.stream == theirs.stream && theirs.tool_pid.is_none() && !is_counters(&piece.run));
    let is_above = ours.place.source == theirs.place.source && ours.place <= theirs.place;
    let score = Score {
        same_pid: has_same_pid(run, piece),
        settings_agree: !settings_differ(&run.run.jvm, &piece.run.jvm),
        same_stream,
        same_source,
        writer: (relation == Relation::Accompanies && is_named && is_own_output && is_above)
            .then_some(ours.place),
        same_name: is_named && ours.name == theirs.name,
        same_folder: ours.folder == theirs.folder,
        ..Score::default()
    };
    match (relation, theirs.role) {
        (Relation::Continues, _) => Some((of_continuation(run, piece, score)?, Alignment::Same)),
        (_, Role::Collections | Role::Stops | Role::Notes) => of_other_log(run, piece, score),
        (_, Role::Recording | Role::Readings) => of_tool(run, piece, score),
    }
}

/// Whether their prefixes name two pods, containers or hosts.
fn is_other_stream(run: &Piece, piece: &Piece, relation: Relation) -> bool {
    let (ours, theirs) = (&run.identity, &piece.identity);
    let differ = !ours.stream.is_empty() && !theirs.stream.is_empty() && ours.name != theirs.name;
    // The kernel reports a kill under the name of the JVM's host and its own.
    let is_other_host = || ours.stream.split(' ').next() != theirs.stream.split(' ').next();
    // Readings may be named by the command above them, which is no prefix.
    let is_prefix = theirs.tool_pid.is_none() && piece.run.jvm.host.is_none();
    differ
        && (relation == Relation::Continues
            || (is_prefix && is_other_host() && run.run.sources.contains(&theirs.place.source)))
}

fn has_same_pid(run: &Piece, piece: &Piece) -> bool {
    let killed = piece.ooms.iter().filter_map(|(_, oom)| oom.pid);
    killed.chain(piece.run.jvm.pid).any(|pid| {
        let in_prefix = run.identity.stream.rsplit_once(' ').and_then(|(_, it)| it.parse().ok());
        [run.identity.own_pid, run.identity.tool_pid, in_prefix].contains(&Some(pid))
    })
}

fn of_continuation(run: &Piece, piece: &Piece, score: Score) -> Option<Score> {
    let (ours, theirs) = (&run.identity, &piece.identity);
    if run.axis() != piece.axis() || heaps_differ(&run.run.jvm, &piece.run.jvm) {
        return None;
    }
    let start_times = run.start_times(piece);
    let score = Score { same_start: start_times == Some(StartTimes::Same), ..score };
    if continuation::repeats(run, piece) {
        return Some(Score { same_events: true, ..score });
    }
    // In a container every JVM has the same pid, so only the JVM's own decorators vouch for one.
    let same_pid = ours.own_pid.is_some() && ours.own_pid == theirs.own_pid;
    // A header that has no time may have been moved, or printed again.
    let is_same_life = score.same_start
        || theirs.reordered
        || (same_pid && start_times != Some(StartTimes::Apart));
    if theirs.started && !is_same_life {
        return None;
    }
    let follows = continuation::follows(run, piece);
    if !follows && !continuation::fits_between(run, piece, score.same_start) {
        return None;
    }
    let next_id = ours.highest_id.map(|id| id.saturating_add(1));
    let ids_run_on = follows && theirs.ids.zip(next_id).is_some_and(|(ids, next)| ids.0 <= next);
    let is_shown = match start_times {
        // Only one JVM at a time writes under a name, so the wall clock must have been set.
        Some(StartTimes::Apart) => {
            score.same_name && follows && (ids_run_on || continuation::runs_on(run, piece))
        }
        Some(StartTimes::Close) => {
            score.same_name || same_pid || (ids_run_on && !ours.shares_stream)
        }
        Some(StartTimes::Same) => {
            let same_file_name = ours.file_name() == theirs.file_name();
            score.same_name || same_file_name || ids_run_on || theirs.ids.is_none()
        }
        None => {
            ids_run_on
                || (same_pid && ours.name == theirs.name)
                || (score.same_name && !continuation::steps_back(run, piece))
        }
    };
    is_shown.then_some(Score { ids_run_on, ..score })
}

/// A safepoint log, errors or settings.
fn of_other_log(run: &Piece, piece: &Piece, score: Score) -> Option<(Score, Alignment)> {
    let (ours, theirs) = (&run.identity, &piece.identity);
    let losses = run.losses.iter().map(|(_, loss)| loss).chain(&run.run.losses);
    let is_in_order = !{ losses }.any(|loss| loss.kind == LossKind::OutOfOrder);
    let is_restart = theirs.started
        && is_in_order
        && score.same_source
        && ours.stream == theirs.stream
        && ours.place <= theirs.place;
    if is_restart || !continuation::may_be_simultaneous(run, piece) {
        return None;
    }
    let mut failures = piece.ooms.iter().filter_map(|(stamp, _)| run.moment(*stamp));
    let score = Score {
        same_events: continuation::stops_hold_pauses(run, piece),
        same_start: run.start_times(piece) == Some(StartTimes::Same),
        same_time: failures.any(|at| is_in_time_of(run, at)),
        ..score
    };
    Some((score, alignment::of_log(run, piece)?))
}

/// A recording, jstat rows or snapshots.
fn of_tool(run: &Piece, piece: &Piece, score: Score) -> Option<(Score, Alignment)> {
    let (ours, theirs) = (&run.run, &piece.run);
    let same_start = alignment::same_start(ours, theirs);
    if ours.jvm.native_image || same_start == Some(false) || run.has_other_subject(piece) {
        return None;
    }
    let score = Score { same_start: same_start == Some(true), ..score };
    if theirs.has(EvidenceKind::Jfr) {
        ours.jvm.jdk.intersection(theirs.jvm.jdk)?;
        let alignment = alignment::of_recording(ours, theirs, score.same_start)?;
        let same_events = matches!(alignment, Alignment::Paired(_));
        return Some((Score { same_events, ..score }, alignment));
    }
    let alignment = alignment::by_clocks(ours, theirs);
    if !alignment::counts_only_rise(ours, theirs, &alignment)
        || alignment::is_before_start(ours, theirs, &alignment)
    {
        return None;
    }
    // An uptime fits every JVM that ran for as long. A date picks one of several restarts.
    let is_dated = !(ours.clock.anchors.is_empty() || theirs.clock.anchors.is_empty());
    let taken = theirs.span.and_then(|span| Some(span.from + alignment.shift()?));
    let same_time = is_dated && taken.is_some_and(|at| is_in_time_of(run, at));
    let same_events = alignment::counts_match_pauses(ours, theirs);
    Some((Score { same_events, same_time, ..score }, alignment))
}

fn is_in_time_of(run: &Piece, at: Moment) -> bool {
    /// A JVM may die, or be looked at, a little after its last collection.
    const AFTERMATH: Nanos = Nanos::from_secs(60);
    run.run.span.is_some_and(|span| Span::new(span.from, span.to + AFTERMATH).contains(at))
}
