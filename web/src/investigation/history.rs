//! Every earlier state of the investigation. Back, Forward and Undo all move through it.
//!
//! Browsers write their history to disk, so an entry there holds only the id of a state here.

use std::collections::BTreeMap;
use std::mem::{Discriminant, discriminant, take};

use super::{Action, Investigation};

/// A pause this long ends a run of small changes.
const LULL_MS: u64 = 800;

/// How a change counts in the history.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    New,
    /// One of many small changes, such as a turn of the wheel, which Back undoes together.
    Gradual,
}

/// Where a region stood in the window. Unlike a scroll offset, it holds when those above resize.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ScrollPosition {
    pub region: String,
    pub top: f64,
}

#[derive(Debug)]
pub(crate) struct History {
    id: u64,
    now: Investigation,
    /// Ids are taken from the clock, so they are in the browser's order even across a reload.
    others: BTreeMap<u64, (Investigation, ScrollPosition)>,
    last_gradual: Option<(Discriminant<Action>, u64)>,
}

impl History {
    pub fn new(id: u64) -> Self {
        Self { id, now: Investigation::default(), others: BTreeMap::new(), last_gradual: None }
    }

    pub fn now(&self) -> &Investigation {
        &self.now
    }

    /// For changes that are no step of their own.
    pub fn amend(&mut self) -> &mut Investigation {
        &mut self.now
    }

    pub fn can_undo(&self) -> bool {
        self.others.first_key_value().is_some_and(|(&id, _)| id < self.id)
    }

    pub fn can_redo(&self) -> bool {
        self.others.last_key_value().is_some_and(|(&id, _)| id > self.id)
    }

    /// If the action makes a new step, `push` is asked to add its entry to the browser's history.
    /// It gives where the page is scrolled to, or `None` if the browser refused.
    pub fn act(
        &mut self,
        action: Action,
        now_ms: u64,
        push: impl FnOnce(u64, &Investigation) -> Option<ScrollPosition>,
    ) {
        let is_gradual = matches!(action, Action::Type(_) | Action::Look(_, Step::Gradual));
        let kind = is_gradual.then_some(discriminant(&action));
        let before = self.now.clone();
        self.now.apply(action);
        if self.now == before {
            return;
        }
        let continues = |(last, at_ms): (_, u64)| kind == Some(last) && now_ms < at_ms + LULL_MS;
        let id = self.next_id(now_ms);
        if !self.last_gradual.is_some_and(continues)
            && let Some(position) = push(id, &self.now)
        {
            self.advance(id, before, position);
        }
        self.last_gradual = kind.map(|kind| (kind, now_ms));
    }

    /// Follows the browser to an entry that it made itself, and gives that entry's id.
    pub fn branch(&mut self, now_ms: u64, position: ScrollPosition) -> u64 {
        self.advance(self.next_id(now_ms), self.now.clone(), position);
        self.id
    }

    /// Follows the browser to one of our entries. One from before a reload is empty, and has no
    /// position. Going back never takes away what was written, or changes the clock.
    pub fn arrive(&mut self, id: u64, left_at: ScrollPosition) -> Option<ScrollPosition> {
        let (notebook, clock) = (take(&mut self.now.notebook), self.now.clock);
        self.others.insert(self.id, (take(&mut self.now), left_at));
        let (state, position) = self.others.remove(&id).unzip();
        self.now = Investigation { notebook, clock, ..state.unwrap_or_default() };
        (self.id, self.last_gradual) = (id, None);
        position
    }

    fn next_id(&self, now_ms: u64) -> u64 {
        (self.id + 1).max(now_ms * 1_000)
    }

    fn advance(&mut self, id: u64, before: Investigation, position: ScrollPosition) {
        self.others.split_off(&self.id);
        self.others
            .insert(self.id, (Investigation { notebook: Default::default(), ..before }, position));
        (self.id, self.last_gradual) = (id, None);
    }
}
