//! Undoes what was done to a log on its way here: escaping, wrapping, reordering, repeating, and
//! mixing with another JVM's.
//!
//! A few lines of every block are looked at for [symptoms]. Where there are some, each way of
//! reading the block is tried and judged by one measure, its [legibility]. The best is then applied
//! to a window of bounded size. Windows that follow each other are joined as rotated files are.

mod escapes;
mod legibility;
mod plan;
mod position;
mod symptoms;
#[cfg(test)]
mod tests;
mod wrap;
mod writers;

use std::borrow::Cow;
use std::mem;

use pausetrail_model::{LossKind, SourceId, StableSort};

use self::plan::Plan;
use self::wrap::{Unwrapper, Wrap};
use self::writers::Writers;
use super::pass::Pass;
use super::rows::{self, Decode, Row, Rows};

/// How much is put in order at a time.
const WINDOW: usize = 32 << 20;
/// How many rows, by their size, are looked at together for symptoms.
const BATCH: usize = 2 << 20;

#[derive(Default)]
pub(super) struct Repair<'a> {
    pub decode: Option<Decode<'a>>,
    source: SourceId,
    /// The first reads all lines, but those of JVMs that had to be told apart.
    passes: Vec<Pass>,
    writers: Writers,
    /// The number of the last line that was taken.
    last_line: u32,
    /// A block with a JVM's log has been seen, and with it how the text is wrapped.
    has_seen_log: bool,
    is_escaped: bool,
    unwrapper: Option<Unwrapper>,
    held: Rows,
    /// How the held rows will be read. Without one, they are yet to be looked at.
    plan: Option<Plan>,
    window: usize,
    /// The last window needed repair, so what follows it is suspect.
    was_damaged: bool,
    /// Some sound logs show symptoms throughout. After each false alarm, more blocks go unchecked.
    false_alarms: u32,
    blocks_to_skip: u32,
}

impl Repair<'_> {
    pub fn new(source: SourceId) -> Self {
        Self { source, passes: vec![Pass::new(source)], window: WINDOW, ..Self::default() }
    }

    pub fn events(&self) -> usize {
        self.passes.iter().map(|pass| pass.router.events()).sum()
    }

    /// Takes whole lines.
    pub fn take_block(&mut self, block: &[u8]) {
        let is_first = self.last_line == 0;
        let is_new_log = !self.has_seen_log && symptoms::first_log_line(block).is_some();
        self.has_seen_log |= is_new_log;
        if self.decode.is_none() && (is_first || is_new_log) {
            self.is_escaped |= escapes::are_in(block);
            self.unwrapper =
                self.unwrapper.take().or_else(|| Wrap::detect(block).map(Unwrapper::new));
        }
        let must_hold = self.held.len() > 0
            || self.was_damaged
            || self.unwrapper.is_some()
            || (is_first && self.decode.is_some());
        if must_hold || self.has_symptoms(block, is_first || is_new_log) {
            self.hold_lines(block);
            self.settle(false);
        } else {
            let block =
                if self.is_escaped { Cow::Owned(escapes::undo(block)) } else { block.into() };
            self.last_line = self.passes[0].read_text(&block, self.last_line, self.decode);
        }
    }

    pub fn take_row(&mut self, row: Row<'_>) {
        self.held.push(row);
        if self.held.size() >= BATCH {
            self.settle(false);
        }
    }

    pub fn finish(mut self) -> impl Iterator<Item = Pass> {
        if let Some(unwrapper) = &mut self.unwrapper {
            unwrapper.flush(&mut |row| hold(&mut self.held, row, self.is_escaped));
        }
        self.settle(true);
        self.passes.into_iter()
    }

    fn has_symptoms(&mut self, block: &[u8], is_thorough: bool) -> bool {
        if self.blocks_to_skip > 0 {
            self.blocks_to_skip -= 1;
            return false;
        }
        symptoms::are_in_text(block, is_thorough, self.decode)
    }

    fn hold_lines(&mut self, block: &[u8]) {
        let keep = &mut |row: Row<'_>| hold(&mut self.held, row, self.is_escaped);
        for line in rows::lines(block) {
            self.last_line = self.last_line.saturating_add(1);
            let row = Row::plain(line, self.last_line);
            match (&mut self.unwrapper, self.decode) {
                (Some(unwrapper), _) => unwrapper.take(row, keep),
                (None, Some(decode)) => decode(row, keep),
                (None, None) => keep(row),
            }
        }
    }

    /// Reads the held rows, unless they need repair and the window has room for more.
    fn settle(&mut self, is_last: bool) {
        let plan = self.plan.take().unwrap_or_else(|| self.choose_plan());
        if !is_last && plan != Plan::default() && self.held.size() < self.window {
            self.plan = Some(plan);
            return;
        }
        let mut rows = mem::take(&mut self.held);
        let mut steps = plan.apply(&rows, &mut self.writers);
        if !is_last {
            // The oldest rows of a newest-first window are the end of a record in the next.
            let mut unfinished: Vec<_> = steps.drain(..plan.unfinished(&rows, &steps)).collect();
            unfinished.stable_sort_by_key(|step| step.row);
            unfinished.iter().for_each(|step| self.held.push(step.of(&rows)));
        }
        plan::read(&rows, &steps, self.source, &mut self.passes);
        for pass in &mut self.passes {
            pass.reordered |= plan.reorders();
            pass.had_copies |= plan.drops_copies;
        }
        if plan.tears_records {
            let place = self.passes[0].place(rows.get(0).number);
            self.passes[0].router.loss(place, LossKind::OutOfOrder);
        }
        self.was_damaged = plan != Plan::default();
        // The memory serves for the next window.
        rows.clear();
        self.held.iter().for_each(|row| rows.push(row));
        self.held = rows;
    }

    fn choose_plan(&mut self) -> Plan {
        let Some(first) = symptoms::first_in_rows(&self.held) else { return Plan::default() };
        let plan = Plan::choose(&self.held, first);
        if plan == Plan::default() {
            self.false_alarms += 1;
            self.blocks_to_skip = self.false_alarms;
        }
        plan
    }
}

fn hold(held: &mut Rows, row: Row<'_>, is_escaped: bool) {
    match is_escaped {
        true => held.push(Row { text: &escapes::undo(row.text), ..row }),
        false => held.push(row),
    }
}
