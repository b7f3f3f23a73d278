//! Gives each piece to the run with which it scores best.

use std::collections::BTreeSet;
use std::mem;

use pausetrail_model::{Ambiguity, Axis, Name, Nanos, Source, StableSort};

use super::alignment::{self, Alignment};
use super::identity::Role;
use super::piece::Piece;
use super::score::{Relation, Score, score};
use super::{Attachment, merge};

/// How many runs on either side of a piece, in each order, it is tried against.
const NEAREST: usize = 32;

/// A run's name or none, a number to order it by, and its index.
type Key = (Name, i64, usize);

/// The runs so far.
#[derive(Default)]
pub(super) struct Runs {
    pub all: Vec<Piece>,
    pub ambiguities: Vec<Ambiguity>,
    /// The runs that may be joined: by name, by start time and by place in the input.
    orders: [BTreeSet<Key>; 3],
}

impl Runs {
    pub fn new(runs: Vec<Piece>) -> Self {
        let mut new = Self::default();
        runs.into_iter().for_each(|run| new.add(run));
        new
    }

    /// Joins each piece to the one run that fits it best. One that fits none is a run itself, and
    /// so is one that fits several, until the user chooses.
    pub fn attach(&mut self, pieces: Vec<Piece>, sources: &[Source], attachments: &[Attachment]) {
        for piece in pieces {
            let source = piece.identity.place.source;
            let chosen =
                attachments.iter().rfind(|it| it.source_name == sources[source.0 as usize].name);
            let mut best = match chosen.and_then(|it| self.chosen(it, &piece)) {
                Some(chosen) => vec![chosen],
                None => self.best(&piece, Relation::Accompanies).1,
            };
            match best.len() {
                0 => self.add(piece),
                1 => {
                    let (at, alignment) = best.remove(0);
                    merge::into(&mut self.all[at], piece, &alignment);
                }
                _ => {
                    let candidates = best.into_iter().map(|(at, _)| at).collect();
                    self.ambiguities.push(Ambiguity { source, candidates });
                    self.all.push(piece);
                }
            }
        }
    }

    /// Puts first the recordings and readings that say most about their JVM, since each that joins
    /// a run may rule the others out.
    pub fn sort_by_weight(&self, pieces: &mut [Piece], sources: &[Source]) {
        pieces.stable_sort_by_cached_key(|piece| {
            let (run, clock) = (&piece.run, &piece.run.clock);
            let is_sure = self.best(piece, Relation::Accompanies).0.is_some_and(Score::is_sure);
            // Of several forms of one recording, the most exact should be the one that is kept.
            let vagueness =
                (clock.axis != Axis::Uptime, !clock.is_timed(), clock.utc_offset_secs.is_none());
            let taken = run.snapshots.first().map(|snapshot| snapshot.taken);
            // A shell lists `after.txt` ahead of `before.txt`, which may be all there is to go by.
            let name = sources[piece.identity.place.source.0 as usize].name.to_lowercase();
            let turn = i8::from(name.contains("after")) - i8::from(name.contains("before"));
            (piece.identity.role, run.layers.first().copied(), !is_sure, vagueness, taken, turn)
        });
    }

    fn add(&mut self, run: Piece) {
        for (order, key) in self.orders.iter_mut().zip(keys(&run, self.all.len())) {
            order.insert(key);
        }
        self.all.push(run);
    }

    /// The best score, and the runs that have it.
    fn best(&self, piece: &Piece, relation: Relation) -> (Option<Score>, Vec<(usize, Alignment)>) {
        let mut near = Vec::new();
        for (order, key) in self.orders.iter().zip(keys(piece, usize::MAX)) {
            let is_alike = |other: &&Key| other.0 == key.0;
            let before = order.range(..&key).rev().take(NEAREST).take_while(is_alike);
            let after = order.range(&key..).take(NEAREST).take_while(is_alike);
            near.extend(before.chain(after).map(|key| key.2));
        }
        near.stable_sort();
        near.dedup();
        let scores =
            near.into_iter().filter_map(|at| Some((at, score(&self.all[at], piece, relation)?)));
        let scores: Vec<_> = scores.collect();
        let best = scores.iter().map(|(_, (score, _))| *score).max();
        let tied = scores.into_iter().filter(|(_, (score, _))| Some(*score) == best);
        (best, tied.map(|(at, (_, alignment))| (at, alignment)).collect())
    }

    /// The run that the user named, whatever speaks against it.
    fn chosen(&self, attachment: &Attachment, piece: &Piece) -> Option<(usize, Alignment)> {
        let at = self.all.iter().position(|run| attachment.names(&run.run))?;
        let run = &self.all[at];
        let alignment = match score(run, piece, Relation::Accompanies) {
            Some((_, alignment)) => alignment,
            None if piece.identity.role < Role::Recording => alignment::of_log(run, piece)?,
            None => alignment::by_clocks(&run.run, &piece.run),
        };
        Some((at, alignment))
    }
}

fn keys(piece: &Piece, index: usize) -> [Key; 3] {
    let jvm_start = piece.jvm_start(piece.first_moment()).map_or(i64::MIN, |jvm_start| jvm_start.0);
    let place = piece.identity.place;
    let place = (i64::from(place.source.0) << 32) + i64::from(place.line_number());
    let nameless = Name::default();
    [
        (piece.identity.name.clone(), jvm_start, index),
        (nameless.clone(), jvm_start, index),
        (nameless, place, index),
    ]
}

/// Joins the pieces of each log. Those of one name go first: two pods that started together each
/// have files that could follow the other's, but their whole logs overlap.
pub(super) fn end_to_end(mut pieces: Vec<Piece>) -> Vec<Piece> {
    pieces.stable_sort_by(|a, b| a.identity.name.cmp(&b.identity.name));
    let mut logs = Vec::new();
    let mut pieces = pieces.into_iter().peekable();
    while let Some(name) = pieces.peek().map(|piece| piece.identity.name.clone()) {
        let same_name = std::iter::from_fn(|| pieces.next_if(|it| it.identity.name == name));
        logs.extend(chain(same_name.collect()));
    }
    chain(logs)
}

fn chain(mut pieces: Vec<Piece>) -> Vec<Piece> {
    if pieces.len() < 2 {
        return pieces;
    }
    pieces.stable_sort_by_cached_key(|piece| {
        let first = piece.run.pauses.first().map_or(piece.first_moment(), |pause| pause.start);
        (first, !piece.identity.started, piece.identity.place)
    });
    let mut runs = Runs::default();
    for piece in pieces {
        match runs.best(&piece, Relation::Continues).1.pop() {
            Some((at, alignment)) => {
                runs.all[at].identity.place = piece.identity.place;
                merge::into(&mut runs.all[at], piece, &alignment);
            }
            None => runs.add(piece),
        }
    }
    runs.all
}

/// The first line of an excerpt may have lost its prefix and its clock, and so stand alone. `runs`
/// are in the order of the input.
pub(super) fn cut_first_lines(runs: &mut Vec<Piece>) {
    runs.dedup_by(|rest, first| {
        let [pause] = &first.run.pauses[..] else { return false };
        let next_id = rest.run.pauses.first().and_then(|it| it.gc_id);
        // A cycle may have taken the id between the two.
        let is_next = pause.gc_id.zip(next_id).is_none_or(|(id, next)| {
            next.wrapping_sub(id) <= 2
                && rest.identity.ids.map(|it| it.0) != first.identity.ids.map(|it| it.0)
        });
        let has_lost_time = first.axis() != rest.axis() || first.axis() == Axis::Order;
        let has_lost_date = first.run.clock.anchors.is_empty()
            && !rest.run.clock.anchors.is_empty()
            && pause.start < rest.first_moment();
        let is_cut = pause.place.line.is_some_and(|line| line.get() == 1)
            && first.identity.place.source == rest.identity.place.source
            && (has_lost_time || has_lost_date)
            && first.identity.stream.is_empty()
            && is_next
            && !rest.identity.started
            && !rest.contradicts(first);
        if is_cut {
            mem::swap(first, rest);
            let start = first.first_moment();
            rest.run.clock.anchors.clear();
            rest.map_moments(&|at| if has_lost_time { start - Nanos(1) } else { at });
            first.absorb(mem::take(rest));
        }
        is_cut
    });
}
