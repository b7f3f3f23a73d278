//! The ways of reading rows that are out of order, repeated or mixed, and the choice among them.

use std::collections::hash_map::Entry;

use pausetrail_model::{SourceId, StableSort};
use rustc_hash::{FxHashMap, FxHashSet};

use super::legibility::Legibility;
use super::position::{LateFigures, Position, opens_pause};
use super::symptoms::{is_newest_first, mostly_falls};
use super::writers::Writers;
use crate::scan::pass::Pass;
use crate::scan::rows::{Row, Rows};

/// How many rows, by their size, a plan is tried on.
const SAMPLE: usize = 512 << 10;

/// The default reads rows as they are.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Plan {
    pub order: Order,
    pub drops_copies: bool,
    pub separates_writers: bool,
    /// Time runs backwards in the source.
    pub is_newest_first: bool,
    /// Lines without a time were parted from their records, and no order brings them back.
    pub tears_records: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Order {
    #[default]
    AsGiven,
    Reversed,
    /// By a log shipper's times. Rows of one time stay as they are.
    Shipped,
    /// By the JVM's own times. Rows of one time stay as they are.
    Written,
    /// The same, where the order within a millisecond was lost too.
    WrittenThenById,
}

/// A row to read, and the pass that reads it.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub row: u32,
    /// How many lines of the source it stands for, its copies included.
    lines: u32,
    pass: u8,
}

impl Step {
    pub fn of(self, rows: &Rows) -> Row<'_> {
        Row { lines: self.lines, ..rows.get(self.row as usize) }
    }
}

impl Plan {
    /// The plan by which the rows around `first_symptom` read best. Each repair is kept only if it
    /// reads better than all before it, and the simplest come first.
    pub fn choose(rows: &Rows, first_symptom: usize) -> Self {
        let sample = sample(rows, first_symptom);
        let read = |plan: Self| {
            let mut passes = Vec::new();
            read(&sample, &plan.apply(&sample, &mut Writers::default()), SourceId(0), &mut passes);
            Legibility::of(passes)
        };
        let mut best = Self::default();
        // An export's own times show its order, even where no line is of a GC log.
        if is_newest_first(rows.iter()) {
            best.order = Order::Reversed;
        }
        let as_given = read(best);
        let (positions, mut late) = (positions(&sample), LateFigures::default());
        let has_late_figures = positions.iter().filter(|it| late.are_in(it)).count() >= 2;
        if as_given.flaws < 2 && !has_late_figures && !best.reorders() {
            return best;
        }
        let openings =
            positions.iter().filter(|it| opens_pause(it.record) || it.heading.gc_id.is_some());
        let falls = best.order == Order::Reversed
            || mostly_falls(openings.filter_map(Position::time)) == Some(true);
        let orders = orders(&positions, falls);
        let separated = |plan| Self { separates_writers: true, ..plan };

        let mut reading = as_given;
        let mut attempt = |change: &dyn Fn(Self) -> Self| {
            let plan = change(best);
            if plan != best && (reading.flaws > 0 || has_late_figures || best.reorders()) {
                let tried = read(plan);
                if tried.rank(as_given) > reading.rank(as_given) {
                    (best, reading) = (plan, tried);
                }
            }
        };
        attempt(&|plan| Self { drops_copies: true, ..plan });
        attempt(&separated);
        orders.into_iter().for_each(|order| attempt(&|plan| Self { order, ..plan }));
        attempt(&separated);

        let is_sorted = matches!(best.order, Order::Written | Order::WrittenThenById);
        let pauses = positions.iter().filter(|it| opens_pause(it.record)).count();
        // A few steps back are whole pastes in the wrong order.
        let is_shuffled = !falls && as_given.flaws * 20 >= pauses;
        best.tears_records =
            is_sorted && is_shuffled && positions.iter().any(Position::is_loose_figures);
        best.is_newest_first = best.order == Order::Reversed || (falls && best.reorders());
        best
    }

    pub fn reorders(self) -> bool {
        self.order != Order::AsGiven
    }

    pub fn apply(self, rows: &Rows, writers: &mut Writers) -> Vec<Step> {
        let step = |(at, row): (u32, Row<'_>)| Step { row: at, lines: row.lines, pass: 0 };
        let mut steps: Vec<Step> = (0..).zip(rows.iter()).map(step).collect();
        let is_simple = matches!(self.order, Order::AsGiven | Order::Reversed)
            && !self.drops_copies
            && !self.separates_writers;
        let positions = if is_simple { Vec::new() } else { positions(rows) };
        if self.drops_copies {
            drop_copies(&mut steps, &positions);
        }
        match self.order {
            Order::AsGiven => {}
            Order::Reversed => steps.reverse(),
            order => sort(&mut steps, &positions, order),
        }
        if self.separates_writers {
            writers.learn(&positions);
            let mut writer = 0;
            for step in &mut steps {
                writer = writers.of(&positions[step.row as usize]).unwrap_or(writer);
                step.pass = writer as u8 + 1;
            }
        }
        steps
    }

    /// How many of the first steps are the end of a record that begins in the next window.
    pub fn unfinished(self, rows: &Rows, steps: &[Step]) -> usize {
        const LONGEST_RECORD: usize = 2_000;
        let mut oldest =
            steps.iter().take(LONGEST_RECORD.min(steps.len() / 2)).filter(|_| self.is_newest_first);
        oldest.position(|step| opens_pause(step.of(rows).text)).unwrap_or(0)
    }
}

pub(super) fn read(rows: &Rows, steps: &[Step], source: SourceId, passes: &mut Vec<Pass>) {
    for step in steps {
        while passes.len() <= usize::from(step.pass) {
            let mut pass = Pass::new(source);
            pass.shares_stream = !passes.is_empty();
            passes.push(pass);
        }
        passes[usize::from(step.pass)].read_row(step.of(rows));
    }
}

fn sample(rows: &Rows, first_symptom: usize) -> Rows {
    const ROWS_ABOVE: usize = 200;
    let from = if rows.size() <= SAMPLE { 0 } else { first_symptom.saturating_sub(ROWS_ABOVE) };
    let mut sample = Rows::default();
    for row in rows.iter().skip(from) {
        if sample.size() > SAMPLE && sample.len() > 2 * ROWS_ABOVE {
            break;
        }
        sample.push(row);
    }
    sample
}

fn positions(rows: &Rows) -> Vec<Position<'_>> {
    let mut label = Vec::new();
    rows.iter().map(|row| Position::of(row, &mut label)).collect()
}

/// The orders worth trying.
fn orders(positions: &[Position<'_>], falls: bool) -> Vec<Order> {
    let placed = || positions.iter().filter(|it| it.is_placed());
    let has_ids = placed().any(|it| it.heading.gc_id.is_some());
    let records: Vec<_> = placed().map(|it| it.record).collect();
    // `sort` passes over punctuation in most locales.
    let letters = |record: &'_ [u8]| -> Vec<u8> {
        record.iter().take(12).copied().filter(u8::is_ascii_alphanumeric).collect()
    };
    let is_sorted_as_text = records.is_sorted() || records.is_sorted_by_key(|it| letters(it));
    // Bare uptimes could as well be of a JVM that keeps restarting, which sorting would blend.
    let is_one_life =
        falls || has_ids || is_sorted_as_text || placed().any(|it| it.heading.stamp.wall.is_some());
    let orders = [
        (Order::Reversed, true),
        (Order::Shipped, positions.iter().any(|it| it.shipped.is_some())),
        (Order::Written, is_one_life),
        (Order::WrittenThenById, has_ids),
    ];
    orders.into_iter().filter_map(|(order, is_worth)| is_worth.then_some(order)).collect()
}

/// A row without a time goes with the one above it.
fn sort(steps: &mut Vec<Step>, positions: &[Position<'_>], order: Order) {
    let (mut time, mut turn) = (None, (0, 0));
    let keyed = steps.iter().map(|&step| {
        let position = &positions[step.row as usize];
        let own = match order {
            Order::Shipped => position.shipped.map(|wall| wall.0),
            _ => position.time().map(|time| time.0),
        };
        time = own.or(time);
        if order == Order::WrittenThenById && own.is_some() {
            turn = position.turn();
        }
        ((time, turn), step)
    });
    let mut keyed: Vec<_> = keyed.collect();
    keyed.stable_sort_by_key(|(key, _)| *key);
    *steps = keyed.into_iter().map(|(_, step)| step).collect();
}

/// A line with a time is never written twice. Others may be, so they are dropped only from
/// a text that is doubled throughout.
fn drop_copies(steps: &mut Vec<Step>, positions: &[Position<'_>]) {
    let key = |at: usize| (positions[at].stream, positions[at].record);
    let doubled: FxHashSet<_> =
        (1..positions.len()).filter(|&at| key(at - 1) == key(at)).map(key).collect();
    let distinct: FxHashSet<_> = (0..positions.len()).map(key).collect();
    let is_doubled = doubled.len() >= 3 && doubled.len() * 3 >= distinct.len();

    let (mut kept, mut first) = (Vec::<Step>::new(), FxHashMap::default());
    for (at, step) in steps.iter().enumerate() {
        let original = match positions[at].heading.stamp.is_empty() {
            true => kept.len().checked_sub(1).filter(|_| is_doubled && key(at - 1) == key(at)),
            false => match first.entry(key(at)) {
                Entry::Occupied(original) => Some(*original.get()),
                Entry::Vacant(place) => {
                    place.insert(kept.len());
                    None
                }
            },
        };
        match original {
            Some(original) => {
                kept[original].lines = kept[original].lines.saturating_add(step.lines)
            }
            None => kept.push(*step),
        }
    }
    *steps = kept;
}
