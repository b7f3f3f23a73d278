//! One run in the chosen window, with what several sections and findings need worked out once.
//!
//! `metrics` and `chains` work from the bare [`Excerpt`], and know nothing of this.

use std::ops::Deref;

use pausetrail_model::{Evidence, Run, Span};

use crate::chains::{self, Climb};
use crate::excerpt::Excerpt;
pub(crate) use crate::excerpt::{location, touching};
use crate::metrics::{Derived, Flow, HeapTrend, LivePoint, MetaspaceTrend};
use crate::native::NativeMemory;

pub(crate) struct Scope<'a> {
    excerpt: Excerpt<'a>,
    climbs: Vec<Climb<'a>>,
    pub derived: Derived,
    native: NativeMemory<'a>,
}

impl<'a> Deref for Scope<'a> {
    type Target = Excerpt<'a>;

    fn deref(&self) -> &Self::Target {
        &self.excerpt
    }
}

impl<'a> Scope<'a> {
    pub fn new(evidence: &'a Evidence, run: &'a Run, window: Option<Span>) -> Self {
        let excerpt = Excerpt::new(evidence, run, window);
        let (derived, native) = (Derived::of(&excerpt), NativeMemory::of(&excerpt));
        Self { climbs: chains::climbs(&excerpt), derived, native, excerpt }
    }

    pub fn native(&self) -> &NativeMemory<'a> {
        &self.native
    }

    /// Every climb towards a Full GC, and every requested collection, in order of time.
    pub fn climbs(&self) -> &[Climb<'a>] {
        &self.climbs
    }

    /// What was left after each collection of the old generation, in order of time.
    pub fn live_set(&self) -> &[LivePoint] {
        &self.derived.live_set
    }

    pub fn allocation(&self) -> &[Flow] {
        &self.derived.allocation
    }

    pub fn promotion(&self) -> &[Flow] {
        &self.derived.promotion
    }

    pub fn heap_trend(&self) -> &HeapTrend {
        &self.derived.heap_trend
    }

    pub fn metaspace_trend(&self) -> &MetaspaceTrend {
        &self.derived.metaspace_trend
    }
}
