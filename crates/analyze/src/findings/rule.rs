//! What every finding must provide, and the registry's view of one.

use pausetrail_model::{Moment, Nanos, Span};
use pausetrail_report::{Finding, FindingId, Location, NamedFact, Severity};

use super::context::Context;
use super::facts::{FactKind, Facts, facts};
use super::words::Words;

/// A finding, implemented on the struct of its facts, which is named after its id.
pub(super) trait Rule: Facts {
    const DEFINITION: Definition;

    /// When it is raised, written from the thresholds.
    fn criteria() -> String;

    fn check(context: &Context) -> Option<Detection<Self>>;

    /// Whether this occurrence can be the work of `cause`, whose definition explains it.
    fn can_follow(&self, _cause: FindingId) -> bool {
        true
    }

    /// Writes what was seen and the next steps. The facts may come from a link, so any value
    /// is possible.
    fn tell(&self, words: &mut Words);
}

/// What is true of a finding wherever it is raised.
#[derive(Debug)]
pub struct Definition {
    /// The few words that open a headline, as people say them: "Memory leak".
    pub diagnosis: &'static str,
    pub title: &'static str,
    pub meaning: &'static str,
    pub does_not_prove: &'static str,
    pub refuted_by: &'static str,
    pub(crate) stage: Stage,
    /// The findings that can be its symptoms, when they come at about the same time.
    pub explains: &'static [FindingId],
}

/// Where a finding stands between the root of an incident and its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    Cause,
    Setting,
    Failure,
    Fallback,
    Exhaustion,
    Symptom,
    Outcome,
    /// About the evidence, not about the JVM.
    Caveat,
}

facts! {
    /// The facts that every finding has, ahead of its own. So this list can never grow.
    struct Extent {
        from: Option<Moment>,
        to: Option<Moment>,
        /// The events that the finding counts, in the whole window.
        count: u64,
        /// How many of them lie between `from` and `to`, unless all do.
        count_in_span: Option<u64>,
        lost: Option<Nanos>,
        longest: Option<Nanos>,
        /// The heap was exhausted at the time, which no tuning cures.
        heap_exhausted: bool,
    }
}

impl Extent {
    pub fn of(finding: &Finding) -> Self {
        Self::read(&mut finding.facts.iter())
    }

    pub fn undated(count: u64) -> Self {
        Self { count, ..Self::default() }
    }

    pub fn during(span: Span) -> Self {
        Self { from: Some(span.from), to: Some(span.to), ..Self::undated(1) }
    }

    pub fn span(&self) -> Option<Span> {
        Some(Span::new(self.from?, self.to?))
    }
}

pub(super) struct Detection<F> {
    pub severity: Severity,
    pub facts: F,
    pub extent: Extent,
    pub evidence: Vec<Location>,
}

impl<F> Detection<F> {
    /// A finding with no time yet. One that rests on settings or readings stays that way.
    pub fn undated(severity: Severity, facts: F, evidence: Vec<Location>) -> Self {
        Self { severity, facts, extent: Extent::undated(1), evidence }
    }

    pub fn during(self, span: impl Into<Option<Span>>) -> Self {
        let (from, to) = span.into().map(|span| (span.from, span.to)).unzip();
        self.between(from, to)
    }

    /// Dates it by its first and its last event, either of which may have no time.
    pub fn between(mut self, first: Option<Moment>, last: Option<Moment>) -> Self {
        (self.extent.from, self.extent.to) = (first, last.or(first));
        self
    }

    pub fn counting(mut self, count: u64) -> Self {
        self.extent.count = count;
        self
    }

    pub fn citing(mut self, more: Vec<Location>) -> Self {
        for location in more {
            if !self.evidence.contains(&location) {
                self.evidence.push(location);
            }
        }
        self
    }
}

impl<R: Rule> Detection<R> {
    pub fn into_finding(self, id: FindingId) -> Finding {
        let Self { severity, extent, evidence, .. } = self;
        let mut facts = Vec::new();
        extent.write("", &mut facts);
        self.facts.write("", &mut facts);
        Finding { id, severity, facts, evidence, span: extent.span(), ..Finding::default() }
    }
}

/// One entry of the registry.
#[derive(Debug)]
pub struct FindingKind {
    pub id: FindingId,
    pub definition: Definition,
    declare: fn(&'static str, &mut Vec<(&'static str, FactKind)>),
    criteria: fn() -> String,
    pub(super) can_follow: fn(&[NamedFact], FindingId) -> bool,
    pub(super) tell: fn(&[NamedFact], &mut Words),
}

impl FindingKind {
    pub(super) const fn of<R: Rule>(id: FindingId) -> Self {
        Self {
            id,
            definition: R::DEFINITION,
            declare: R::declare,
            criteria: R::criteria,
            can_follow: |facts, cause| own_facts::<R>(facts).can_follow(cause),
            tell: |facts, words| own_facts::<R>(facts).tell(words),
        }
    }

    /// The name and kind of each fact, in order. Releases only add to the end.
    pub fn facts(&self) -> impl Iterator<Item = (&'static str, FactKind)> {
        let mut kinds = Vec::new();
        Extent::declare("", &mut kinds);
        (self.declare)("", &mut kinds);
        kinds.into_iter()
    }

    /// When the finding is raised, with today's thresholds.
    pub fn criteria(&self) -> String {
        (self.criteria)()
    }
}

/// A finding's own facts, which follow its [`Extent`].
pub(super) fn own_facts<R: Rule>(facts: &[NamedFact]) -> R {
    let mut facts = facts.iter();
    Extent::read(&mut facts);
    R::read(&mut facts)
}

pub(super) fn check<R: Rule>(id: FindingId, context: &Context) -> Option<Finding> {
    let mut found = R::check(context)?;
    let is_symptom =
        matches!(R::DEFINITION.stage, Stage::Failure | Stage::Fallback | Stage::Symptom);
    let exhausted = |to| context.is_during(FindingId::HeapExhaustion, to);
    found.extent.heap_exhausted = is_symptom && found.extent.to.is_some_and(exhausted);
    Some(found.into_finding(id))
}
