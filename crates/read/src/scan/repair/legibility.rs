//! The one measure of how well a text reads, by which every repair is judged.

use std::cmp::Reverse;
use std::mem;

use pausetrail_model::{Axis, CycleOutcome, Moment, Nanos, OomKind, Pause, WallTime};
use rustc_hash::FxHashMap;

use crate::assemble::{Piece, Track};
use crate::scan::pass::Pass;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Legibility {
    /// Records, and the parts of them that damage would lose.
    facts: usize,
    /// What no JVM writes: steps back in time, events that come twice, clocks that alternate.
    pub flaws: usize,
    losses: usize,
    streams: usize,
    unknown_lines: u64,
}

impl Legibility {
    pub fn of(passes: impl IntoIterator<Item = Pass>) -> Self {
        let mut all = Self::default();
        for pass in passes {
            all.unknown_lines += pass.counts.unknown;
            pass.router.finish().for_each(|track| all.add(&track));
        }
        all
    }

    /// Higher is better. A repair that finds more streams than the text `as_given` pays for them,
    /// since a wrong joint makes half a record look like the prefix of another JVM.
    pub fn rank(self, as_given: Self) -> impl Ord + Copy {
        let new_streams = self.streams.saturating_sub(as_given.streams.max(1));
        let faults = self.flaws + self.losses + new_streams;
        (self.facts as i64 - faults as i64, Reverse(self.unknown_lines))
    }

    fn add(&mut self, track: &Track) {
        self.streams += usize::from(track.pieces().any(|piece| !piece.run.layers.is_empty()));
        self.flaws += track.steps_back();
        // Each event counts once, by the fullest of its copies.
        let mut events = FxHashMap::default();
        let mut count = |event, facts: usize| {
            let known: &mut usize = events.entry(event).or_default();
            self.flaws += usize::from(mem::replace(known, facts.max(*known)) > 0);
        };
        for piece in track.pieces() {
            let is_timed = piece.axis() != Axis::Order;
            let mut above: Option<&Pause> = None;
            for pause in &piece.run.pauses {
                // A pause inside another was parted from it, or is another JVM's.
                let is_inside = above.replace(pause).is_some_and(|it| {
                    is_timed
                        && it.span().contains(pause.span().middle())
                        && it.duration > Nanos::from_millis(1)
                });
                let before = pause.heap.map_or(0, |heap| heap.before().0 as i64);
                let mark = if is_timed { pause.start.0 } else { before };
                count(
                    (true, mark, pause.duration, pause.gc_id),
                    if is_inside { 1 } else { facts_of(pause) },
                );
            }
            for stop in &piece.run.safepoints {
                let has_parts = stop.waiting.is_some_and(|waiting| waiting < stop.total);
                let facts =
                    if stop.waiting == Some(stop.total) { 1 } else { 2 + usize::from(has_parts) };
                count((false, stop.start.0, stop.total, None), facts);
            }
        }
        self.facts += events.values().sum::<usize>();
        for piece in track.pieces() {
            self.facts = (self.facts + other_facts(piece)).saturating_sub(piece.untimed_pauses);
            self.flaws += alternations(piece);
            self.losses += piece.losses.len();
        }
    }
}

/// Its length, its time and its details, unless these are plainly another pause's.
fn facts_of(pause: &Pause) -> usize {
    const CPU_ROUNDING: Nanos = Nanos::from_millis(15);
    let most = pause.duration.scaled(1.02);
    let phases_fit = pause.phases().iter().map(|it| it.duration).sum::<Nanos>()
        <= most + Nanos::from_micros(500);
    let cpu_fits =
        pause.cpu().is_none_or(|cpu| pause.duration <= cpu.real.scaled(1.02) + CPU_ROUNDING);
    2 + usize::from(pause.is_full()) + if phases_fit && cpu_fits { pause.details() } else { 0 }
}

fn other_facts(Piece { run, ooms, .. }: &Piece) -> usize {
    let failures = ooms.iter().filter(|(_, oom)| oom.kind != OomKind::Unknown);
    run.stalls.len()
        + run.jstat.len()
        + run.cycles.iter().filter(|it| it.live.is_some()).count()
        + run.cycles.iter().filter(|it| it.outcome == CycleOutcome::Completed).count()
        + failures.map(|(_, oom)| 1 + usize::from(!oom.frames.is_empty())).sum::<usize>()
}

/// How often the JVM's start time goes back and forth between two values.
fn alternations(piece: &Piece) -> usize {
    let jvm_start = |&(at, wall): &(Moment, WallTime)| wall - Nanos(at.0);
    let is_same = |a, b| (jvm_start(a) - jvm_start(b)).abs() <= Nanos::from_millis(3);
    let fours = piece.run.clock.anchors.windows(4);
    fours.filter(|it| is_same(&it[0], &it[2]) && is_same(&it[1], &it[3])).count()
}
